"""Choosing an item by buttons."""

from collections.abc import Sequence

from bot import names
from bot.views import text
from bot.views.screen import Button, Screen, button, grid, last_page, more, pager
from storage.models import Board, Item

PAGE = 14


def items(
    board: Board,
    question: str,
    choices: Sequence[Item],
    page: int,
    name: str,
    *args: int,
    typed: str = "",
    extra: Sequence[Button] = (),
) -> Screen:
    """For a route that takes (*args, item_id=0, page=0). `question` is HTML; `typed` is a command
    that does the same, for long lists."""
    if not choices:
        add = button("➕ Add items", "/add", board.id)
        return Screen(f"{text.heading(board)}\nThere are no items to choose from.", [[add], extra])
    page = min(page, last_page(len(choices), PAGE))
    shown = sorted(choices, key=lambda item: names.folded(item.name))[page * PAGE :][:PAGE]
    labels = text.fit_apart([item.name for item in shown])
    buttons = [
        button(label, name, board.id, *args, item.id)
        for label, item in zip(labels, shown, strict=True)
    ]
    hint = f"\nOr type <code>{typed}</code>." if typed and len(choices) > PAGE else ""
    return Screen(
        f"{text.heading(board)}\n{question}{hint}",
        [
            *grid(buttons, 2),
            pager(page, len(choices), PAGE, name, board.id, *args, 0),
            [*extra, more(board.id)],
        ],
    )
