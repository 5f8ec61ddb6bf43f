"""A message with its buttons, and what a button carries."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

_ACTION = re.compile(r"(/?[a-z_]{1,24})((?::[0-9]{1,10}){1,8})")
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Action:
    """A route's name, a board (or 0) and whole numbers. `/top` names the bare command."""

    name: str
    board_id: int
    args: tuple[int, ...] = ()

    def __str__(self) -> str:
        return ":".join([self.name, *(str(int(number)) for number in (self.board_id, *self.args))])

    @classmethod
    def parse(cls, data: str) -> "Action | None":
        """None for anything that no button of ours could carry."""
        if not (match := _ACTION.fullmatch(data)):
            return None
        numbers = [int(number) for number in match[2][1:].split(":")]
        return (
            cls(match[1], numbers[0], tuple(numbers[1:])) if max(numbers) <= _LARGEST_ID else None
        )


@dataclass(frozen=True)
class Button:
    label: str  # plain text
    action: Action | None = None
    url: str | None = None
    is_dangerous: bool = False  # shown in red


def button(label: str, name: str, board_id: int, *args: int) -> Button:
    return Button(label, Action(name, board_id, args))


def danger(label: str, name: str, board_id: int, *args: int) -> Button:
    """For what cannot be undone. It goes to the right of Cancel."""
    return Button(label, Action(name, board_id, args), is_dangerous=True)


@dataclass(frozen=True)
class Screen:
    text: str  # Telegram's HTML
    rows: Sequence[Sequence[Button]] = field(default_factory=list)  # empty rows are left out

    @property
    def plain_text(self) -> str:
        return html.unescape(re.sub(r"<[^>]+>", "", self.text)).strip()


def grid(buttons: Iterable[Button], columns: int) -> list[list[Button]]:
    """Rows of at most `columns`, except that four buttons make two even rows."""
    flat = list(buttons)
    columns = 2 if (len(flat), columns) == (4, 3) else columns
    return [flat[start : start + columns] for start in range(0, len(flat), columns)]


def last_page(total: int, size: int) -> int:
    return max(total - 1, 0) // size


def pager(page: int, total: int, size: int, name: str, board_id: int, *args: int) -> list[Button]:
    """Back and on, round the ends. The page, counted from 0, is the action's last number."""
    pages = last_page(total, size) + 1
    if pages == 1:
        return []
    steps = {"‹": -1, f"{page + 1}/{pages}": 0, "›": 1}
    if pages > 10:
        steps = {"«": -(pages // 10 + 1), **steps, "»": pages // 10 + 1}
    return [
        button(label, name, board_id, *args, (page + step) % pages) for label, step in steps.items()
    ]


def more(board_id: int) -> Button:
    return button("☰ More", "menu", board_id)
