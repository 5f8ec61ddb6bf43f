"""Users' names inside messages and buttons, and small phrases."""

import html
import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from bot import names
from storage.models import Board, Criterion, Item

GUESS = "<i>a guess</i>"
IN_LISTS = 60
HALF_BUTTON = 19  # narrow characters that fit on one of two buttons in a row, on a phone
LINK_BYTES_A_CHARACTER = 15  # a page of links must fit Telegram's 32 KB of markup
# Telegram would turn these into a command, a mention, a tag or a link, except inside <code>.
_TAPPABLE = re.compile(r"(?<!\w)[/@#$][^\W\d]|(?<!\w)/\d|\w[.@][^\W\d]{2}|://")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def name(text: str, width: int = IN_LISTS) -> str:
    """Something that a user typed, to be shown as typed."""
    text = names.shorten(text, width)
    return f"<code>{_isolated(text)}</code>" if _TAPPABLE.search(text) else _isolated(text)


def item(shown: Item, width: int = IN_LISTS) -> str:
    """An item's name, linked where it has a link."""
    if shown.link and len(shown.link.encode()) <= LINK_BYTES_A_CHARACTER * width:
        label = _isolated(names.shorten(shown.name, width))
        return f'<a href="{html.escape(shown.link)}">{label}</a>'
    return name(shown.name, width)


def _isolated(text: str) -> str:
    """Escaped, and kept from reordering the numbers around it if it runs right to left."""
    is_rtl = not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
    return f"\u200e{escape(text)}\u200e" if is_rtl else escape(text)


def criterion_label(criterion: Criterion) -> str:
    text = criterion.name
    return text[0].upper() + text[1:] if text.islower() else text


def heading(board: Board, *parts: str | Criterion | None) -> str:
    """The first line of a reply, which says what it is about."""
    labels = [criterion_label(p) if isinstance(p, Criterion) else p for p in parts if p]
    return " · ".join([f"<b>{name(board.name, 40)}</b>", *(name(label, 40) for label in labels)])


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """Never 0% or 100%: the model is not that sure of anything."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"


def listing(texts: Sequence[str], most: int = 8, width: int = 40) -> str:
    """A few of the users' names, and how many more there are."""
    shown = ", ".join(name(text, width) for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def lines(*parts: str | None) -> str:
    """The parts that are not None, a line each."""
    return "\n".join(part for part in parts if part is not None)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def fit(text: str, width: int = HALF_BUTTON) -> str:
    """A button's label, cut to a width on the screen."""
    if _width(text[: width + 1]) <= width:
        return text
    cut = text[: width - 1]
    while _width(cut) > width - 1:
        cut = cut[:-1]
    return cut.rstrip() + "…"


def fit_apart(texts: Sequence[str], width: int = HALF_BUTTON) -> list[str]:
    """Labels that fit, and still differ where the names start alike."""
    labels = [fit(text, width) for text in texts]
    for index, text in enumerate(texts):
        others = [other for other in texts if other != text]
        shared = max((Prefix.similarity(text, other) for other in others), default=0)
        if labels[index] == text or _width(text[:shared]) < width - 3:
            continue
        # Start at the word that differs; a name that ends there shows its last word.
        start = text.rfind(" ", 0, min(shared, len(text) - 1)) + 1
        while _width(text[start : shared + 1]) > width - 2:
            start += 1
        labels[index] = "…" + fit(text[start:], width - 1)
    return labels
