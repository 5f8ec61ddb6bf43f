"""/pick."""

from bot.usecases.outings import MOST_REDRAWS
from storage.models import Guest
from tests.chat.test_deciding import FRIENDS, plant
from tests.world import CAFES

FAN = dict(zip(CAFES, [10, 7, 6.5, 3, 2, 3], strict=True))
FOE = dict(zip(CAFES, [1, 7, 6.5, 6, 5, 6], strict=True))  # of Kettle


async def party(world):
    friends = await world.board([*CAFES, "Novel"], friends=FRIENDS)
    plant(world, {"Ann": FAN, "Bob": FAN, "Cy": FOE, "Di": FAN | {"Novel": 8}})
    return await world.group(*friends), *friends


async def test_the_pick_suits_those_who_are_in_and_survives_a_restart(world):
    group, ann, bob, cy, di = await party(world)
    card = await ann.send("/pick", group)
    for friend in bob, cy, di:
        await friend.tap(card.button("I'm in"))
    await di.tap(card.button("I'm out"))
    assert "In: Ann, Bob, Cy" in card.text
    assert not any(name in card.text for name in CAFES)  # or each join would show a taste
    late = card.button("I'm in")

    await world.restart()
    await bob.tap(card.button("Pick for us"))
    assert card.text.splitlines()[1:] == [
        "My pick for Ann, Bob, Cy:",
        "",
        "🎯 Harbour",
        "Runner-up: Slow Pour",
        "",
        "Nobody is likely to dislike it.",
    ]
    assert "picked already" in (await di.tap(late)).text
    await cy.tap(card.button("Something new"))
    assert "🎯 Novel" in card.text

    await ann.tap(card.button("Start over"))
    await bob.tap(card.button("I'm in"))
    await bob.tap(card.button("Pick for us"))
    assert card.text.splitlines()[1:4] == ["My pick for Ann, Bob:", "", "🎯 Kettle"]
    assert "dislike" not in card.text  # each of two would know whose verdict that is


async def test_one_persons_taste_is_picked_by_only_in_private(world):
    group, _, _, cy, _ = await party(world)
    card = await cy.send("/pick", group)
    await cy.tap(card.button("Pick for us"))
    assert "by the group's ranking" in card.text and "🎯 Kettle" in card.text
    own = await cy.send("/pick")
    assert "for you" in own.text and "🎯 Harbour" in own.text
    await cy.tap("For everyone")
    assert "for everyone" in own.text and "Kettle" not in own.text


async def test_a_flurry_of_taps_loses_nobody_and_makes_few_edits(world):
    group, ann, *others = await party(world)
    card = await ann.send("/pick", group)
    join, leave = card.button("I'm in"), card.button("I'm out")
    before = len(world.telegram.calls_to("editMessageText"))
    for key in [join, leave] * 4 + [join, join]:
        taps = [friend.user.tap(key) for friend in others]
    await world.settle()
    assert len(world.telegram.calls_to("editMessageText")) - before <= MOST_REDRAWS
    assert "In:" not in card.text  # a list that is no longer redrawn would mislead
    assert all("In so far" in tap.text for tap in taps)
    await ann.tap(card.button("Pick for us"))
    assert "for Ann, Bob, Cy, Di" in card.text


async def test_those_erased_or_removed_drop_out_of_a_pick(world):
    group, ann, bob, cy, di = await party(world)
    card = await ann.send("/pick", group)
    for friend in bob, cy, di:
        await friend.tap(card.button("I'm in"))
    await cy.send("/forget")
    await cy.tap("Erase")
    assert len(world.rows(Guest)) == 3
    await ann.forge(ann.chat.last, "remove:1:4:1:1")
    await ann.tap(card.button("Pick for us"))
    assert "for Ann, Bob:" in card.text


async def test_a_pick_keeps_to_its_criterion_and_filter(world):
    ann, bob = await world.board(criteria="laptop, meet", friends=["Bob"])
    areas = {name: {"area": "north" if name in CAFES[3:5] else "south"} for name in CAFES}
    plant(world, {"Ann": FAN, "Bob": FAN}, None, areas)
    card = await ann.send("/pick north", await world.group(ann, bob))
    await bob.tap(card.button("Meet"))
    await bob.tap(card.button("I'm in"))
    await bob.tap(card.button("Pick for us"))
    assert card.text.startswith("Cafés · Meet · north")
    assert "🎯 Attic · a guess\nRunner-up: Mill" in card.text
