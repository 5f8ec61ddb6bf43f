"""Whatever arrives, the bot replies within Telegram's rules, logs no error, and goes on."""

import inspect
import random

import pytest

from bot.chat.routes import BUTTONS, COMMANDS, TYPED
from storage.models import InboxEntry, InboxState
from tests.world import CAFES, in_order, is_card

PIECES = [
    *[
        "Mill",
        "attic",
        "laptop",
        "lap",
        "off",
        "mon-fri",
        "18:30",
        "25:99",
        "UTC+99",
        "4/5",
        "0/0",
        "-1",
    ],
    *[
        ",",
        ",,",
        ":",
        "=",
        "<",
        ">=",
        " vs ",
        " or ",
        "\n",
        " ",
        ".",
        "(",
        ")",
        "-",
        "1.",
        "٣",
        "²",
    ],
    *[
        "<b>",
        "&amp;",
        "%s",
        "{0}",
        "\\",
        "'",
        '"',
        "\u200b",
        "\u202e",
        "\u0301",
        "🙂",
        "ß",
        "İ",
        "nan",
        "1e999",
    ],
    *["https://", "https://example.org/<a>", "/top", "@x", "9" * 30, "x" * 300, "price", "link:"],
]


def scribble(rng):
    return rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 5)))


@pytest.fixture
async def ann(world):
    (ann,) = await world.board(criteria="laptop, meet")
    await ann.send("/items Mill")
    await ann.tap("Attributes")
    await ann.send("price: 3\narea: old town")
    await ann.answer(4, in_order(CAFES))
    return ann


SLOW = ("chart", "mychart", "vs_chart", "pairs", "trend", "popular", "drivers")
FINAL = ("leave", "delete", "forget", "new", "template")


async def test_any_words_after_any_command(world, ann):
    rng = random.Random(0)
    for name in sorted(COMMANDS.keys() - {*SLOW, *FINAL}):
        for _ in range(8):
            ann.user.send(f"/{name} {scribble(rng)}")
    await world.settle()
    assert is_card(await ann.send("/ask"))


async def test_any_text_after_any_prompt(world, ann):
    rng = random.Random(1)
    openers = ["/add:1", "add_criteria:1", "rename_item:1:1", "describe:1:2", "reword:1:2"]
    openers += ["rename_criterion:1:2", "rename_board:1", "remind_zone:0:0"]
    assert len(openers) >= len(TYPED) - 2
    for opener in openers * 8:
        ann.user.tap_data(ann.chat.last, opener)
        ann.user.send(scribble(rng) + "x" * rng.randint(0, 1) + ".")
    await world.settle()
    assert is_card(await ann.send("/ask"))


async def test_any_numbers_on_any_button(world, ann):
    rng = random.Random(2)
    for name in sorted(BUTTONS.keys() - {*SLOW, *FINAL}):
        count = len(inspect.signature(BUTTONS[name].handler).parameters) - 1
        for _ in range(4):
            numbers = rng.choices(
                [0, 1, 2, 3, 9, 2**31 - 1], k=rng.choice([count, count, count + 1])
            )
            ann.user.tap_data(ann.chat.last, ":".join(map(str, [name, 1, *numbers])))
    for data in (
        ":",
        "respond",
        "respond:1:-1:1",
        "top:1:99999999999",
        "/:1",
        "/top:1:1",
        "top:١:1",
    ):
        assert "no longer here" in (await ann.forge(ann.chat.last, data)).text
    assert is_card(await ann.send("/ask"))


@pytest.mark.logs_errors
async def test_an_unknown_edited_or_malformed_update_is_passed_over(world, ann):
    command = ann.user.send("/top")
    await world.settle()
    before = len(ann.chat.bot_messages)
    ann.user.edit(command, "/ask")
    world.telegram.updates.add_raw({"hologram": {"from": {"id": ann.user.id}}})
    world.telegram.updates.add_raw({"message": {"from": {"id": ann.user.id}, "chat": 7}})
    assert is_card(await ann.send("/ask"))
    assert len(ann.chat.bot_messages) == before + 1
    assert len(world.rows(InboxEntry, InboxEntry.state == InboxState.SET_ASIDE)) == 1
