"""A list as people paste it: one item a line."""

import re
from dataclasses import dataclass

from bot.names import tidy

# A dash, a star or a number marks a list only when a space follows: "-273" and "*NSYNC" are names.
_BULLET = re.compile(r"(?:[•◦‣⁃▪▫●○■□·☐☑✓✔]\ufe0f?\s*|[-–—*+](?:\s+|$))?(?:\[[ xX]?\]\s+)?")
_NUMBER = re.compile(r"(?:\d{1,3}[.)]|\(\d{1,3}\))(?:\s+|$)|\d{1,3}\)|\d{1,3}\.(?=[^\W\d_]{2})")
_LONG_NUMBER = re.compile(r"(\d{4})[.)]\s+")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\((https?://\S+)\)", re.IGNORECASE)
_LINK = re.compile(r"([(<]?)(https?://[^\s<>]+)>?", re.IGNORECASE)


@dataclass(frozen=True)
class ListedItem:
    name: str
    link: str | None = None
    line: int = 0


def parse_list(text: str) -> list[ListedItem]:
    """The lines' names, without bullets and numbering. Duplicates are kept."""
    items: list[ListedItem] = []
    counted = 0
    for line, written in enumerate(text.splitlines(), 1):
        rest = tidy(written)
        rest = rest[_end(_BULLET, rest) :]
        # Four digits are a year, as in "1984. A novel", unless the list has counted that far.
        long_number = _LONG_NUMBER.match(rest)
        if long_number and counted >= 999:
            rest = rest[long_number.end() :]
        elif end := _end(_NUMBER, rest):
            rest = rest[end:]
            counted += 1
        if rest.strip("-–—*_= "):
            items.append(ListedItem(*_name_and_link(rest), line))
    return items


def _end(marker: re.Pattern[str], text: str) -> int:
    found = marker.match(text)
    return found.end() if found else 0


def _name_and_link(text: str) -> tuple[str, str | None]:
    if found := _MARKDOWN_LINK.search(text):
        return tidy(text[: found.start()] + found[1] + text[found.end() :]), found[2]
    if found := _LINK.search(text):
        link = found[2].rstrip(".,;")
        link = link.removesuffix(")") if found[1] == "(" else link
        before, after = text[: found.start()].rstrip(" -–—:,;|"), text[found.end() :]
        return tidy(f"{before} {after.lstrip(' -–—:,;|')}") or link, link
    return text, None
