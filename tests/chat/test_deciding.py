"""/recommend, /twins, /similar, /popular and /drivers."""

import re
from datetime import timedelta

from sqlalchemy import select

from bot.usecases import answers, items, ratings
from storage import boards
from storage.models import Member, Person
from tests.world import CAFES, labels, ranked

FRIENDS = ["Bob", "Cy", "Di"]
USUAL = dict(zip(CAFES, [9, 8, 7, 3, 2, 1], strict=True))


def plant(world, opinions=None, tried=None, attributes=None, days_ago=0):
    """Ratings out of 10 and ticks, by the friend's name, written as the handlers would."""
    with world.work() as work:
        work.now -= timedelta(days=days_ago)
        member = dict(work.session.execute(select(Person.name, Member).join(Member)).all())
        item = {each.name: each for each in boards.items(work.session, 1)}
        criterion = boards.criteria(work.session, 1)[0]
        for name, details in (attributes or {}).items():
            items.describe(work, item[name], details)
        for who, own in (opinions or {}).items():
            for name, value in own.items():
                ratings.record(work, member[who], criterion, item[name], value, 10)
        for who, own in (tried or {}).items():
            answers.mark_tried(work, member[who], [item[name].id for name in own], True)


async def test_recommendations_are_untried_give_a_reason_and_can_be_ticked_off(world):
    ann, *_, di = await world.board(friends=FRIENDS)
    plant(world, {"Ann": {"Kettle": 9, "Lantern": 1}, "Bob": USUAL, "Cy": USUAL})
    plant(world, tried={"Ann": ["Mill"]})
    advice = await ann.send("/recommend")
    assert ranked(advice) == ["Harbour", "Slow Pour"]
    assert "2nd in the group's ranking" in advice.text
    await ann.tap("Tried Harbour")
    assert ranked(advice) == ["Slow Pour"]

    favourites, _, much_tried = (await di.send("/recommend")).text.partition("much tried")
    assert re.findall(r"\d\. (.+?)(?: ·|\n)", favourites) == CAFES[:3]
    assert much_tried.split("\n")[1:3] == ["Mill · 3 people", "Lantern · 3 people"]
    assert "Attic" not in much_tried  # two have tried it


async def test_a_board_that_knows_only_who_has_tried_what_still_answers(world):
    ann, *_ = await world.board(friends=FRIENDS)
    assert "three people" in (await ann.send("/popular")).text
    assert "only guesses" in (await ann.send("/recommend")).text
    plant(world, tried={"Ann": ["Attic"], "Bob": ["Attic", "Kettle"]}, days_ago=40)
    plant(world, tried={"Cy": ["Attic", "Kettle"], "Di": ["Attic"]}, days_ago=40)
    plant(world, tried={name: ["Mill"] for name in FRIENDS})

    advice = await ann.send("/recommend")
    assert ranked(advice)[:2] == ["Mill", "Kettle"]
    assert re.findall(r"Tried by \d", advice.text) == ["Tried by 3"]
    await ann.send("/similar")
    await ann.tap("Mill")
    assert "Attic · 3 tried both" in ann.chat.last.text
    assert ranked(ann.chat.last) == ["Attic"]
    ever = await ann.send("/popular")
    assert ever.photo and "Attic (4 people)" in ever.text
    await ann.tap("Lately")
    assert "Mill (3 people)" in ann.chat.last.text


async def test_twins_name_only_those_who_allow_it_for_as_long_as_they_do(world):
    ann, bob, cy = await world.board(friends=FRIENDS[:2])
    opposite = {name: 10 - value for name, value in USUAL.items()}
    plant(world, {"Ann": USUAL, "Bob": USUAL, "Cy": opposite})
    assert not re.search("Bob|Cy|%", (await ann.send("/twins")).text)
    await cy.send("/twins")
    await cy.tap("Let friends see me")
    seen = (await ann.send("/twins")).text
    assert "Cy:" in seen and "Bob" not in seen and "Nobody here shares" in seen
    await bob.send("/twins")
    await bob.tap("Let friends see me")
    assert "closest match is Bob" in (await ann.send("/twins")).text
    await bob.tap("Hide my name")
    assert "Bob" not in (await ann.send("/twins")).text


async def test_personal_replies_never_go_to_a_group(world):
    [ann] = await world.board()
    plant(world, {"Ann": {"Kettle": 9, "Mill": 3}})
    group = await world.group(ann)
    for command in "/recommend", "/twins", "/rate Attic 4/5":
        assert "in private" in (await ann.send(command, group)).text
    for name in "Kettle", "Attic":
        page = await ann.send(f"/item {name}", group)
        assert "/10" not in page.text and "Rate" not in labels(page)
    for data in "recommend:1:1", "pick_here:1:1:0:0", "ratings:1", "share_taste:1:0:1":
        assert "private" in (await ann.forge(group.last, data)).text


async def test_drivers_name_the_attribute_that_matters(world):
    names = [f"Café {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    [ann] = await world.board(names)
    assert "Give the items attributes" in (await ann.send("/drivers")).text
    attributes = {
        name: {"price": str(k), "door": ["red", "blue"][k % 4 in (1, 2)]}
        for k, name in enumerate(names)
    }
    plant(world, {"Ann": {name: 9 - k / 2 for k, name in enumerate(names)}}, None, attributes)
    said = (await ann.send("/drivers")).text
    assert re.search(r"price · .* matters\nLower is better", said)
    assert "No clear sign for: door" in said


async def test_the_longest_names_stay_text_and_fit(world):
    """The stand-in refuses a message that is too long or badly marked up."""
    names = [f"<b>&{letter} " + "😀𝕏" * 97 for letter in "abcdefghijkl"]
    long = "<i>" + "y" * 197
    ann, *_ = await world.board(names, f"{long[:-1]}1, {long[:-1]}2", FRIENDS[:2], name=long)
    attributes = {
        name: {f"{n}{long[:-1]}": f"{long[:-1]}{k % 2}" for n in range(9)}
        for k, name in enumerate(names)
    }
    opinions = {name: 9 - 7 * (k % 2) for k, name in enumerate(names)}
    mine = dict(list(opinions.items())[6:])
    plant(world, {"Ann": mine, "Bob": opinions, "Cy": opinions}, None, attributes)
    for command in (
        "/recommend",
        "/pick",
        "/popular",
        *(f"/{c} {names[0]}" for c in ("similar", "item", "rate")),
    ):
        assert "<b>&" in (await ann.send(command)).text, command
    assert "<i>y" in (await ann.send("/drivers")).text
    await ann.forge(ann.chat.last, "ratings:1")
    assert len(ranked(ann.chat.last)) == 6
