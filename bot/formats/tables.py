"""Rows of text, and finding the header that says what they mean."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from bot.formats.contents import BadFile, quoted
from bot.formats.layouts import FACTS, ITEM_TABLE, LAYOUTS, Layout, Shape
from bot.formats.numbers import is_blank, looks_numeric

HEADER_SEARCH_ROWS = 30
# As in "Rating (out of 10)", "Score /10" or "Laptop (1-5)".
_SCALE = re.compile(r"\s?[(\[]?(?:out of |/ ?|\b[01] ?(?:-|–|to) ?)([1-9]\d{0,2})[)\]]?$", re.I)
_HEADINGS = {
    heading
    for layout in LAYOUTS
    for names in (layout.signs, *layout.roles.values())
    for heading in names
} - FACTS


class Row(NamedTuple):
    number: int
    cells: list[str]  # stripped, and without the empty ones at the end


@dataclass
class Table:
    file: str
    unit: str  # line, row or record
    rows: list[Row]  # none of them empty
    heads: list[str] | None = None  # where the format itself names the columns
    decimal_mark: str | None = None  # where the format settles it

    def where(self, row: Row) -> str:
        return f"{self.file}, {self.unit} {row.number}"


class Header(NamedTuple):
    layout: Layout
    heads: list[str]
    roles: dict[str, list[int]]  # the columns that may fill each role, the preferred first
    start: int  # index of the first row of data
    guess: str | None = None


def row_of(number: int, cells: list[str]) -> Row:
    stripped = [cell if type(cell) is not str else cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return Row(number, stripped)


def word(text: str) -> str:
    """A heading or keyword without case or punctuation."""
    plain = unicodedata.normalize("NFKC", text[:200]).casefold()
    return " ".join(re.sub(r"[\s_\-.:*?()\ufeff]", " ", plain).split())


def without_scale(head: str) -> tuple[str, float | None]:
    found = _SCALE.search(head[:200])
    return (head[: found.start()], float(found[1])) if found and found.start() else (head, None)


def known_header(table: Table) -> Header | None:
    """The header of a known layout, which may have a title and other tables above it."""
    if table.heads is not None:
        return _recognise(table.heads, 0)
    sample = table.rows[:HEADER_SEARCH_ROWS]
    found = [h for at, row in enumerate(sample, 1) if (h := _recognise(row.cells, at))]
    for header in found:
        if header.layout.signs or header.layout.only is not None:
            return header
    for header in found:
        above, below = sample[: header.start - 1], table.rows[header.start :][:HEADER_SEARCH_ROWS]
        # One known word proves little: "Dune,Film" is data, and "Title,My list" a caption.
        is_data = any(len(row.cells) >= len(header.heads) for row in above)
        is_caption = _usual_width(below) > len(header.heads)
        if len(header.roles) > 1 or not (is_data or is_caption):
            return header
    return found[0] if found and found[0].start == 1 else None


def header_of(table: Table) -> Header:
    """A known header; failing that, names in the first column, if that is beyond doubt."""
    if header := known_header(table):
        return header
    heads, start = table.heads, 0
    if heads is None:
        width = _usual_width(table.rows)
        start = next(at for at, row in enumerate(table.rows) if len(row.cells) >= width)
        heads = table.rows[start].cells
        if all(len(row.cells) == 1 for row in table.rows):
            return Header(ITEM_TABLE, ["name"], {"name": [0]}, 0)
        if _is_names_and_ratings(table.rows[start:]):
            # A name without a rating looks like a title, but has no empty row below it.
            start = start if start and table.rows[start].number > start + 1 else 0
            return Header(ITEM_TABLE, ["name", "rating"], {"name": [0], "rating": [1]}, start)
        start += 1
    roles = _roles(ITEM_TABLE, heads)
    has_numbers = any(looks_numeric(c) for row in table.rows[start:][:50] for c in row.cells[1:])
    is_header = table.heads or ((roles or has_numbers) and not any(map(looks_numeric, heads)))
    if len(heads) == 2 and not (table.heads or _has_meaning(heads[1])):
        is_header = False  # as likely a first name whose rating has a slip in it
    if is_header and heads[0] and not _has_meaning(heads[0]):
        guess = f"Names are taken from the column {quoted(heads[0])}."
        return Header(ITEM_TABLE, heads, roles | {"name": [0]}, start, guess)
    raise BadFile(
        table.where(table.rows[max(start - 1, 0)]),
        f"I found {', '.join(map(quoted, heads[:6]))}, but no column of names. A table of items"
        " needs one headed “name”; comparisons need “first”, “last” and “weight”, or “winner”"
        " and “loser”. A plain list should be saved as .txt.",
    )


def _recognise(heads: list[str], start: int) -> Header | None:
    words = {word(head) for head in heads} - {""}
    for layout in LAYOUTS:
        if layout.signs and words.isdisjoint(layout.signs):
            continue
        roles = _roles(layout, heads)
        if not all(role in roles for role in layout.needs):
            continue
        others = words - {heading for names in layout.roles.values() for heading in names}
        if layout.only is not None and not others <= set(layout.only):
            continue
        if layout.shape is Shape.GRID and (len(others) < 2 or any(map(_has_meaning, others))):
            continue
        return Header(layout, heads, roles, start)
    return None


def _roles(layout: Layout, heads: list[str]) -> dict[str, list[int]]:
    words = [word(without_scale(head)[0]) for head in heads]
    roles = {role: columns(words, headings) for role, headings in layout.roles.items()}
    return {role: found for role, found in roles.items() if found}


def columns(words: list[str], headings: tuple[str, ...]) -> list[int]:
    return [words.index(heading) for heading in headings if heading in words]


def has_role(head: str) -> bool:
    """Whether some layout gives a column of this heading a part to play."""
    return word(without_scale(head)[0]) in _HEADINGS


def _has_meaning(head: str) -> bool:
    return word(head) in FACTS or (len(head) > 1 and has_role(head))


def _is_names_and_ratings(rows: list[Row]) -> bool:
    """resorter's input: no header, and an optional rating after each name."""
    seconds = [row.cells[1] for row in rows if len(row.cells) > 1]
    is_narrow = _usual_width(rows) <= 2
    return is_narrow and bool(seconds) and (looks_numeric(seconds[0]) or is_blank(seconds[0]))


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)
