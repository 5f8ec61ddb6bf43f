import pytest

from storage.models import Item
from tests.world import CAFES, in_order, labels, pair_on, ranked

AWKWARD = ["M*A*S*H", "[REC]", "<b>&", "@a_b", "/start", "=1+1", "🍿 night", "وجدة", "花樣年華"]


def names(world):
    return [item.name for item in world.rows(Item)]


def long_titles():
    return [
        f"The Remarkably Long Title of Film Number {n} & " + "More " * 25 + "End"
        for n in range(200)
    ]


async def test_two_hundred_pasted_lines_get_one_summary(world):
    (ann,) = await world.board(items=None)
    marks = ["- ", "• ", "12. ", "3) ", ""]
    lines = [f"{marks[n % 5]}Film {n % 180}" + "\n" * (n % 50 == 0) for n in range(200)]
    before = len(ann.chat.bot_messages)
    summary = await ann.send("/add " + "\n".join(lines))
    assert len(ann.chat.bot_messages) == before + 1
    assert "Added 180" in summary.text and "Already there (20)" in summary.text
    assert sorted(names(world)) == sorted(f"Film {n}" for n in range(180))


async def test_a_paste_that_telegram_splits_is_added_whole_and_never_overflows_a_message(world):
    titles = long_titles()
    (ann,) = await world.board(items=titles)
    assert sorted(names(world)) == sorted(titles)
    card = await ann.send("/ask")
    assert card.buttons[0][0].text != card.buttons[0][1].text
    await ann.tap(card.buttons[0][0])
    for command in ("/top", "/mytop", "/tried", "/history", "/items", "/vs", f"/item {titles[7]}"):
        assert (await ann.send(command)).text.startswith("Cafés")


async def test_in_a_group_the_bot_says_where_a_split_paste_stopped(world):
    (ann,) = await world.board(items=None)
    group = await world.group(ann)
    summary = await ann.send("/add " + "\n".join(long_titles()), group)
    assert f"ended at {names(world)[-1][:50]}" in summary.text


async def test_likely_repeats_are_noticed_and_numbers_are_kept(world):
    distinct = ["BrewLab", "Amélie", "Dune (1984)", "Dune (2021)", "1917", "12 Angry Men"]
    (ann,) = await world.board(items=distinct)
    summary = await ann.send("/add brew lab\nAmelie\nBREWLAB")
    assert "brew lab (like BrewLab), Amelie (like Amélie)" in summary.text
    assert names(world) == distinct
    await ann.tap("They are different", times=2)
    assert names(world) == [*distinct, "brew lab", "Amelie"]


async def test_a_line_with_commas_is_a_list_unless_one_says_otherwise(world):
    (ann,) = await world.board(items=None)
    await ann.send("/add Heat, Up (2009, Pixar), 20,000 Leagues")
    await ann.send("/add I, Tonya")
    await ann.tap("one name")
    await ann.send("/add I, Tonya")
    assert names(world) == ["Heat", "Up (2009, Pixar)", "20,000 Leagues", "I, Tonya"]
    assert "I, Tonya\nvs Heat" in (await ann.send("/vs I, Tonya, heat")).text


async def test_a_shared_venue_becomes_an_item_that_links_to_its_place(world):
    (ann,) = await world.board(items=["Mill"])
    ann.user.send_venue("Harbour Café", "1 Quay Street")
    assert '">Harbour Café</a>' in (await ann.send("/ask")).html


async def test_text_out_of_the_blue_is_added_only_on_a_tap(world):
    (ann,) = await world.board(items=["Kettle"])
    await ann.send("Mill\nAttic")
    assert names(world) == ["Kettle"]
    await ann.tap("Add these 2")
    assert names(world) == ["Kettle", "Mill", "Attic"]


async def test_names_show_as_typed_and_stay_text(world):
    (ann,) = await world.board(items=AWKWARD, name="<i>Us & them", criteria="<u>")
    await ann.answer(1, lambda name: AWKWARD.index(name.strip("\u200e")))
    ranking = await ann.send("/top")
    assert ranking.text.startswith("<i>Us & them · <u>")
    assert sorted(name.strip("\u200e") for name in ranked(ranking)) == sorted(AWKWARD)
    assert "<code>/start</code>" in ranking.html and "<code>@a_b</code>" in ranking.html
    assert set(AWKWARD) <= set(labels(await ann.send("/items")).split(" | "))


@pytest.mark.parametrize("typed", ["slow", "SLOW POUR", "Slwo Pour", "pour"])
async def test_a_name_is_found_by_prefix_part_or_despite_a_typo(world, typed):
    (ann,) = await world.board()
    assert "Slow Pour" in (await ann.send(f"/item {typed}")).text


async def test_an_ambiguous_name_gets_buttons(world):
    (ann,) = await world.board(items=["Dune (1984)", "Dune (2021)", "Heat"])
    reply = await ann.send("/vs dune, dune")
    await ann.tap("2021")
    await ann.tap("1984")
    assert "Dune (2021)\nvs Dune (1984)" in reply.text


async def test_a_renamed_item_keeps_its_answers_even_across_a_restart_mid_rename(world):
    (ann,) = await world.board(items=CAFES[:3])
    await ann.answer(3, in_order(CAFES))
    await ann.send("/items kettle")
    await ann.tap("Rename")
    await world.restart()
    assert "already on the board" in (await ann.send("harbour")).text
    await ann.send("Copper Kettle")
    assert ranked(await ann.send("/top"))[0] == "Copper Kettle"


async def test_archiving_hides_an_item_and_restoring_brings_back_its_place(world):
    ann, bob = await world.board(friends=["Bob"])
    await ann.answer(15, in_order(CAFES))
    await bob.send("/items kettle")
    assert "admins" in (await bob.tap("Archive")).text
    editor = await ann.send("/items kettle")
    await ann.tap("Archive")
    assert ranked(await ann.send("/top")) == CAFES[1:]
    await ann.tap(editor.button("Restore"))
    assert ranked(await ann.send("/top")) == CAFES


async def test_merging_keeps_the_answers_of_both_and_the_latest_stands(world):
    (ann,) = await world.board(items=["Mill", "The Mill", "Attic", "Kettle"])
    for pair in ("Attic,Mill", "The Mill,Attic", "The Mill,Kettle", "Mill,The Mill"):
        await ann.say_prefers(*pair.split(","))
    await ann.send("/items The Mill")
    for label in ("Merge into", "Mill", "Merge"):
        await ann.tap(label)
    history = (await ann.send("/history")).text
    assert "Your 2 answers" in history
    assert "Mill over Attic" in history and "Mill over Kettle" in history


async def test_criteria_can_be_renamed_reworded_and_archived(world):
    (ann,) = await world.board(criteria="laptop, reading")
    await ann.answer(2, in_order(CAFES), "/ask laptop")
    await ann.send("/criteria")
    await ann.tap("Laptop")
    for action, typed in (("Rename", "work"), ("Reword", "Where do you get more done?")):
        await ann.tap(action)
        editor = await ann.send(typed)
    assert "Where do you get more done?" in (await ann.send("/ask work")).text
    await ann.tap(editor.button("Archive"))
    assert "No answers yet" in (await ann.send("/top")).text
    await ann.send("/criteria")
    await ann.tap("Reading")
    assert "needs one criterion" in (await ann.tap("Archive")).text
    await ann.tap(editor.button("Restore"))
    assert len(ranked(await ann.send("/top work"))) == len(CAFES)


async def test_attributes_show_on_cards_and_narrow_a_ranking(world):
    (ann,) = await world.board(items=CAFES[:3], criteria="laptop, meet")
    details = {
        "Kettle": "Area: Old Town\nprice: 3,20",
        "Harbour": "area: old town\nprice = 4.5",
        "Slow Pour": "area: university",
    }
    for name, typed in details.items():
        await ann.send(f"/items {name}")
        await ann.tap("Attributes")
        await ann.send(typed)
    card = await ann.send("/ask")
    assert "(Old Town)" in card.text and len(pair_on(card)) == 2
    await ann.answer(6, in_order(CAFES))
    for words, expected in {
        "laptop old town": CAFES[:2],
        "uni": ["Slow Pour"],
        "meet price<4": ["Kettle"],
        "old town, price>=4.5": ["Harbour"],
    }.items():
        assert ranked(await ann.send(f"/top {words}")) == expected
    await ann.tap("Meet")
    assert ranked(ann.chat.last) == ["Harbour"]


@pytest.mark.parametrize("command", ["/cancel", "/invte"])
async def test_a_command_is_never_taken_for_the_text_that_was_asked_for(world, command):
    (ann,) = await world.board(items=None)
    await ann.send(command)
    assert names(world) == []


async def test_a_typed_code_keeps_its_zeros(world):
    (ann,) = await world.board()
    await ann.send("/items Mill")
    await ann.tap("Attributes")
    assert "zip: 02139" in (await ann.send("zip: 02139")).text
