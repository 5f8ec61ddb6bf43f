"""Rules that hold for any sequence of files, however their names and ids collide."""

import itertools

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from bot.names import folded
from tests.commands import Refused

NAME = st.sampled_from(["Dune", "dune", "Dune (1984)", "Düne", "Up", "up", "a", "Dune (2)"])
CELLS = {
    "name": NAME,
    "winner": NAME,
    "loser": NAME,
    "id": st.sampled_from(["", "a", "dune", "1", "Up"]),
    "year": st.sampled_from(["", "1984", "2021"]),
    "location": st.sampled_from(["", "north", "South"]),
    "rating": st.sampled_from(["", "2", "9"]),
    "tried": st.sampled_from(["", "yes", "no"]),
    "person": st.sampled_from(["Ann", "ann", "me", "Ann (1)"]),
    "criterion": st.sampled_from(["overall", "Meet", "meet"]),
    "date": st.sampled_from(["", "2020-01-01", "2021-01-01", "2999-01-01"]),
}
BOARDS = (f"board {number}" for number in itertools.count())


@st.composite
def tables(draw):
    needed, optional = draw(
        st.sampled_from(
            [
                (["name"], ["id", "year", "location", "rating", "tried", "date", "person"]),
                (["winner", "loser"], ["person", "criterion", "date"]),
            ]
        )
    )
    heads = needed + draw(st.lists(st.sampled_from(optional), unique=True))
    rows = draw(st.lists(st.tuples(*(CELLS[head] for head in heads)), min_size=1, max_size=4))
    return "\n".join(",".join(row) for row in [heads, *rows])


def state(tossup, board):
    whole = tossup.whole(board)
    return whole | {"criteria": [each["name"] for each in whole["criteria"]]}


@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(tables(), min_size=1, max_size=3))
@example(["winner,loser\nDüne,Up", "name,id\nDune,1"])
@example(["name,location,person\nDune,north,Ann\nDune,South,Ann"])
def test_an_import_is_all_or_nothing_repeats_harmlessly_and_can_be_undone(tossup, files):
    board = next(BOARDS)
    tossup.bring("name\nSeed", board=board)
    for content in files:
        before = state(tossup, board)
        try:
            output = tossup.bring(content, board=board)
        except Refused:
            assert state(tossup, board) == before
            continue
        listed = [folded(name) for name in tossup.items(board)]
        assert len(set(listed)) == len(listed)
        assert "Nothing to change" in tossup.bring(content, board=board)
        if "Nothing to change" not in output:
            tossup("import", "--undo", "--board", board)
            assert state(tossup, board) == before
            tossup.bring(content, board=board)
