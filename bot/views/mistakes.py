"""Replies for when something cannot be done as asked."""

from bot import names
from bot.errors import Mistake, TooFewItems, UnclearName
from bot.views import text
from bot.views.screen import Button, Screen, button, grid
from storage.models import Board

LONGEST = 3000
FAILED = "Something went wrong on my side, sorry. Please try that again."
FAILED_AFTER_SAVING = "That is saved, but I could not show the result. Sorry."


def plain(mistake: Mistake, board: Board | None) -> Screen:
    said = text.escape(names.shorten(str(mistake), LONGEST))
    return Screen(text.lines(text.heading(board) if board else None, said))


def choices(unclear: UnclearName, board: Board | None, draft_id: int) -> Screen:
    is_short = all(len(choice) <= text.HALF_BUTTON for choice in unclear.choices)
    labels = text.fit_apart(unclear.choices, 2 * text.HALF_BUTTON)
    buttons = [button(label, "rerun", 0, draft_id, index) for index, label in enumerate(labels)]
    return Screen(plain(unclear, board).text, grid(buttons, 2 if is_short else 1))


def too_few_items(board: Board) -> Screen:
    return Screen(
        f"{text.heading(board)}\n{TooFewItems()}",
        [[button("➕ Add items", "/add", board.id)]],
    )


def anonymous(draft_id: int) -> Screen:
    return Screen(
        "I can't see who sent that. Tap below to do it as yourself.",
        [[button("Go ahead", "rerun", 0, draft_id, 0)]],
    )


def personal(command: str, board_id: int, draft_id: int, link: str) -> Screen:
    label = "🔒 Open in private"
    # With a board, a tap comes first: it shows that they are in the group, and joins them.
    way = button(label, "in_private", board_id, draft_id) if board_id else Button(label, url=link)
    return Screen(f"<code>/{command}</code> is personal, so I answer it in private.", [[way]])


def unknown_command(typed: str, known: list[str]) -> Screen:
    near = names.matches(typed, known)[:3]
    hint = f" Did you mean {' or '.join('/' + name for name in near)}?" if near else ""
    return Screen(f"I don't know that command.{hint} /help lists them all.")


def unreadable_message() -> Screen:
    return Screen("I can read text, files and shared places. /help lists what I can do.")
