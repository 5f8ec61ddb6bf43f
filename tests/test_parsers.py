import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import names, timetable
from bot.errors import Mistake
from bot.timetable import Timetable
from bot.views import text
from bot.views.screen import Action

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
ids = st.integers(0, 2**31 - 1)
tidy_names = st.text("ab (漢1", min_size=1, max_size=40).map(names.tidy).filter(bool)


@seeded
@given(st.from_regex(r"[a-z_]{1,12}", fullmatch=True), ids, st.lists(ids, max_size=4))
def test_an_action_survives_its_button(name, board_id, args):
    action = Action(name, board_id, tuple(args))
    assert Action.parse(str(action)) == action


@seeded
@given(st.text(":0123456789/ab-١\n", max_size=64))
def test_button_data_is_read_as_database_ids_or_not_at_all(data):
    action = Action.parse(data)
    assert action is None or all(0 <= n < 2**31 for n in (action.board_id, *action.args))


@seeded
@given(tidy_names, tidy_names, tidy_names, st.sampled_from([11, 15, 19]))
def test_two_names_stay_apart_on_buttons_however_alike_they_start(stem, one, other, width):
    pair = [stem + one, stem + other]
    labels = text.fit_apart(pair, width)
    assert (labels[0] == labels[1]) == (one == other)
    assert all(len(label) <= width for label in labels)


def test_branches_of_one_chain_show_what_differs():
    pair = ["Copper Kettle (Harbour)", "Copper Kettle (Old Town)"]
    assert text.fit_apart(pair, 15) == ["…(Harbour)", "…(Old Town)"]


@seeded
@given(st.text(st.characters(), max_size=30))
def test_a_tidy_name_is_stable_storable_and_finds_itself(typed):
    name = names.tidy(typed)
    assert names.tidy(name) == name
    assert b"\0" not in name.encode()
    assert names.matches(name, ["other", name]) == [name]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("weekdays 18:30 Europe/London", Timetable(0b0011111, 1110, "Europe/London")),
        ("Mon, wed and FRIDAYS at 6:30 pm", Timetable(0b0010101, 1110)),
        ("fri - mon 12am new york", Timetable(0b1110001, 0, "America/New_York")),
        ("every day 9.15 UTC+2", Timetable(0b1111111, 555, "Etc/GMT-2")),
        ("são paulo", Timetable(zone="America/Sao_Paulo")),
        ("mon to fri New Delhi", Timetable(0b0011111, zone="Asia/Kolkata")),
        ("9am EST", Timetable(minute=540, zone="America/New_York")),
        ("usual time", Timetable(minute=timetable.USUAL_TIME)),
    ],
)
def test_a_timetable_is_read_as_people_type_it(typed, expected):
    assert timetable.parse(typed) == expected


@pytest.mark.parametrize("typed", ["24:00", "13pm", "9 18", "UTC+20", "soon", "../etc/passwd"])
def test_what_is_no_timetable_is_refused(typed):
    with pytest.raises(Mistake):
        timetable.parse(typed)
