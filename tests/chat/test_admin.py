import pytest
from sqlalchemy import select

from storage.models import Base, Person
from tests.world import CAFES, in_order, is_card, labels


async def tap_through(friend, command, *buttons):
    await friend.send(command)
    for label in buttons:
        await friend.tap(label)
    return friend.chat.last


@pytest.mark.parametrize(("choice", "left"), [("keep their", 3), ("delete their", 0)])
async def test_a_removed_member_needs_a_new_link_and_the_admin_decides_on_their_answers(
    world, choice, left
):
    ann, bob = await world.board(friends=["Bob"])
    group = await world.group(ann, bob)
    old_link, group_card = await ann.invite_link(), await ann.send("/ask", group)
    await bob.answer(3, in_order(CAFES))
    await tap_through(ann, "/board", "Members", "Bob", choice, "Remove")
    assert len(world.standing_answers()) == left
    assert ("No answers yet" in (await ann.send("/top")).text) == (left == 0)
    assert "removed you" in (await bob.open(old_link)).text
    assert "removed you" in (await bob.tap(group_card.buttons[0][0])).text
    await tap_through(ann, "/board", "Replace the link")
    assert "no longer works" in (await world.friend("Cy").open(old_link)).text
    await bob.open(await ann.invite_link())
    assert is_card(await bob.send("/ask"))


async def test_handing_over_moves_the_admins_powers(world):
    ann, bob = await world.board(friends=["Bob"])
    assert "Delete" not in labels(await bob.send("/board"))
    old_delete = (await ann.send("/board")).button("Delete")
    await tap_through(ann, "/board", "Members", "Bob", "Hand the board", "Hand over")
    assert "admins" in (await ann.tap(old_delete)).text
    assert "Delete" in labels(await bob.send("/board"))


async def test_a_board_whose_only_admin_leaves_gets_another(world):
    ann, bob = await world.board(friends=["Bob"])
    await tap_through(ann, "/board", "Leave", "Leave")
    assert "In charge: Bob" in (await bob.send("/board")).text


async def test_deleting_a_board_leaves_nothing_of_it_and_its_buttons_reach_no_later_board(world):
    (ann,) = await world.board()
    await ann.answer(3, in_order(CAFES))
    old_key = ann.chat.last.buttons[0][0]
    await tap_through(ann, "/board", "Delete", "Delete for good")
    with world.work() as work:
        filled = {
            name
            for name, table in Base.metadata.tables.items()
            if work.session.execute(select(table)).first()
        }
    assert filled == {"people", "owner", "reminders", "inbox"}
    await ann.send("/new Films")
    await ann.send("/add Dune, Heat")
    assert "not open" in (await ann.tap(old_key)).text


async def test_namesakes_stay_two_people(world):
    ann, one, other = await world.board(friends=["Sam", "Sam"])
    await one.say_prefers("Mill", "Attic")
    await other.say_prefers("Attic", "Mill")
    assert len(world.standing_answers()) == 2
    assert "Sam | Sam (2)" in labels(await tap_through(ann, "/board", "Members"))


async def test_each_limit_is_refused_clearly_and_changes_nothing(world):
    await world.restart(
        max_scores=12, max_criteria=2, max_members=2, max_boards=1, max_name_length=20
    )
    ann, _ = await world.board(friends=["Bob"], criteria="a, b")
    assert "can have 2" in (await ann.send("/criteria c")).text
    assert "can have 12" in (await ann.send("/add One more")).text
    assert "the most" in (await ann.send("/new Another")).text
    assert "too long" in (await ann.send("/add " + "x" * 21)).text
    assert "is full" in (await ann.invite("Cy")).chat.last.text
    assert "6 items, 2 members" in (await ann.send("/stats")).text


async def test_being_forgotten_lifts_neither_a_removal_nor_a_departure(world):
    ann, bob = await world.board(friends=["Bob"])
    cy = world.friend("Cy")
    group = await world.group(ann, cy)
    old_link, old_card = await ann.invite_link(), await ann.send("/ask", group)
    await tap_through(ann, "/board", "Members", "Bob", "keep their", "Remove")
    ann.user.remove(cy.user, group)
    await world.settle()
    for friend in (bob, cy):
        await tap_through(friend, "/forget", "Erase me")
    assert "no longer works" in (await bob.open(old_link)).text
    assert "too old" in (await cy.tap(old_card.buttons[0][0])).text
    assert "✓" in (await ann.tap(old_card.buttons[0][0])).text


async def test_the_owner_can_be_forgotten_block_the_bot_and_start_again(world):
    (ann,) = await world.board()
    await tap_through(ann, "/forget", "Erase me")
    ann.user.block()
    await world.settle()
    assert world.rows(Person) == []
    ann.user.unblock()
    assert "ready" in (await ann.send("/new Pubs")).text


async def test_whoever_joins_a_board_without_an_admin_becomes_one(world):
    (ann,) = await world.board()
    link = await ann.invite_link()
    await tap_through(ann, "/board", "Leave", "Leave")
    await ann.open(link)
    assert "In charge: Ann" in (await ann.send("/board")).text


async def test_someone_who_left_first_can_still_be_removed(world):
    ann, bob = await world.board(friends=["Bob"])
    await bob.answer(2, in_order(CAFES))
    await tap_through(bob, "/board", "Leave", "Leave")
    await tap_through(ann, "/board", "Members", "Bob (left)", "delete their", "Remove")
    assert world.standing_answers() == []
