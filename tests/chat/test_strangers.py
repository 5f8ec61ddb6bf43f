"""Every route in the tables, tried by everyone who should get nothing from it."""

import inspect
import json

import pytest
from sqlalchemy import select

from bot.chat.routes import BUTTONS, COMMANDS, Access
from storage.models import Base
from tests.world import in_order

SECRETS = ["Secret Alpha", "Secret Beta", "Secret Gamma", "Secret Delta"]
WORDS = ["", "Alpha", "Alpha, Beta", "Alpha 4/5", "off"]


@pytest.fixture
async def victims(world):
    """Board 1, made first, so that ids 1 and 2 of every table are its rows."""
    ann, bob = await world.board(SECRETS, "secret one, secret two", ["Bob"], name="Secret board")
    await ann.answer(3, in_order(SECRETS))
    await ann.send("/add Secret Epsilon, Secret Zeta")
    await ann.send("Secret draft")
    await ann.send("/ask", await world.group(ann, board="Secret board"))
    return ann, bob


def everything_of_the_board(world):
    """Its rows in every table, but not the drafts and prompts of a conversation."""
    with world.work() as work:
        queries = {
            name: select(table).where(table.c["id" if name == "boards" else "board_id"] == 1)
            for name, table in Base.metadata.tables.items()
            if name == "boards" or ("board_id" in table.c and name != "drafts")
        }
        return {
            name: sorted(map(repr, work.session.execute(query))) for name, query in queries.items()
        }


def forgeries(board_id, routes=lambda route: True):
    """Button data for every route, with numbers that name the victims' rows."""
    yield from (f"/{name}:{board_id}" for name, route in COMMANDS.items() if routes(route))
    for name, route in BUTTONS.items():
        count = len(inspect.signature(route.handler).parameters) - 1
        for odd_one in range(-1, count) if routes(route) else []:
            numbers = (2 if place == odd_one else 1 for place in range(count))
            yield ":".join(map(str, [name, board_id, *numbers]))


async def leaks(world, intruder, message, data, commands=()):
    """The calls that mention the board while the intruder tries all of this."""
    start = len(world.telegram.calls)
    for each in data:
        intruder.user.tap_data(message, each)
    for command in commands:
        intruder.user.send(command, message.chat)
    await world.settle()
    sent = [call for call in list(world.telegram.calls)[start:] if call.method != "getUpdates"]
    return [call for call in sent if "secret" in json.dumps(call.parameters, default=repr).lower()]


def typed_commands():
    return [f"/{name} {words}" for name in COMMANDS for words in WORDS]


async def test_the_forgeries_do_work_for_the_admin(world, victims):
    ann, _ = victims
    before = everything_of_the_board(world)
    harmless_first = sorted(
        forgeries(1, lambda route: route.access is Access.ADMIN), key=lambda data: "delete" in data
    )
    assert len(await leaks(world, ann, ann.chat.last, harmless_first)) > 0
    assert everything_of_the_board(world) != before


@pytest.mark.parametrize("who", ["non-member", "removed member"])
async def test_an_outsider_reads_and_changes_nothing(world, victims, who):
    ann, bob = victims
    eve = bob if who == "removed member" else world.friend("Eve")
    await eve.send("/ask")
    if eve is bob:
        await ann.forge(ann.chat.last, "remove:1:2:1:1")
    replayed = [
        button.data
        for chat in (ann.chat, eve.chat)
        for message in chat.bot_messages
        for row in message.buttons
        for button in row
        if button.data
    ]
    before = everything_of_the_board(world)
    own_affairs = "forget"  # erasing oneself is anyone's right
    data = [each for each in [*replayed, *forgeries(1), *forgeries(0)] if own_affairs not in each]
    links = [f"/start go-{name}-1" for name in COMMANDS] + ["/start place-1-1", "/start attach-1"]
    assert await leaks(world, eve, eve.chat.last, data, typed_commands() + links) == []
    assert everything_of_the_board(world) == before


async def test_another_group_reads_and_changes_nothing_even_through_a_member(world, victims):
    _, bob = victims
    elsewhere = await world.group(bob, board=None)
    before = everything_of_the_board(world)
    data = [each for each in forgeries(1) if not each.startswith(("template", "/new"))]
    assert await leaks(world, bob, elsewhere.last, data, ["/start@tossup_bot attach-1"]) == []
    assert everything_of_the_board(world) == before


async def test_the_admin_of_another_board_cannot_reach_rows_by_their_numbers(world, victims):
    await world.restart(open=True)
    eve = world.friend("Eve")
    await eve.send("/new Own")
    await eve.send("/add One, Two, Three")
    before = everything_of_the_board(world)
    ends_her_board = ("leave", "delete", "forget")
    data = sorted(forgeries(2), key=lambda each: each.startswith(ends_her_board))
    assert await leaks(world, eve, eve.chat.last, data) == []
    assert everything_of_the_board(world) == before


async def test_a_member_has_no_admins_powers_and_no_use_of_anothers_cards(world, victims):
    ann, bob = victims
    await ann.send("/history")
    await ann.send("/history")
    await ann.tap(ann.chat.last.buttons[0][0])
    personal = ("respond", "undo", "review", "change", "add_whole", "add_kept")
    anns = [
        button.data
        for message in ann.chat.bot_messages
        for row in message.buttons
        for button in row
        if (button.data or "").startswith(personal)
    ]
    assert {data.partition(":")[0] for data in anns} == set(personal)
    before = everything_of_the_board(world)
    data = [*anns, *forgeries(1, lambda route: route.access is Access.ADMIN)]
    assert await leaks(world, bob, bob.chat.last, data) == []
    assert everything_of_the_board(world) == before


async def test_a_prompt_is_checked_again_when_its_text_arrives(world, victims):
    ann, bob = victims
    await bob.send("/add")
    await ann.forge(ann.chat.last, "remove:1:2:1:1")
    before = everything_of_the_board(world)
    assert "not open" in (await bob.send("Parting shot")).text
    assert everything_of_the_board(world) == before
