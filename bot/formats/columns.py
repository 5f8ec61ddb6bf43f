"""A table under its header, read a column at a time: a column settles what a cell leaves open."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from unicodedata import normalize

from bot.formats import numbers, times
from bot.formats.contents import BadFile, Limits, Source, quoted
from bot.formats.tables import Header, Row, Table, word
from bot.names import folded, tidy

_ROW_INSIDE = re.compile(r"^[^\n,;\t]*[,;\t][^\n]*\n")
LONGEST_LINK = 2000
_TOTALS = ("total", "totals", "grand total", "sum", "average", "summe", "gesamt")
_LINK = re.compile(r"https?://[^\s/<>\"]+[^\s<>\"]*", re.IGNORECASE)


class Columns:
    def __init__(self, table: Table, header: Header, limits: Limits) -> None:
        self.table, self.limits = table, limits
        self.layout, self.heads, self.roles = header.layout, header.heads, header.roles
        self.rows = table.rows[header.start :]
        self.source = Source(table.file, self.layout.title, table.unit, len(self.rows))
        self.used: set[int] = set()
        limits.check_table(table.file, len(self.rows), len(self.rows) * len(self.heads))
        if header.guess:
            self.note(header.guess)
        if above := [row for row in table.rows[: header.start] if row.cells is not self.heads]:
            self.note(f"Passed over above the table: {quoted(' '.join(above[0].cells[:9]))}.")
        self._check_shape()

    def note(self, text: str) -> None:
        self.source.notes.append(text)

    def error(self, row: Row, cause: str) -> BadFile:
        return BadFile(self.table.where(row), cause)

    def drop(self, rows: list[Row], why: str) -> None:
        if rows:
            gone = {id(row) for row in rows}
            self.rows = [row for row in self.rows if id(row) not in gone]
            more = f" and {len(rows) - 1} more" if rows[1:] else ""
            self.note(f"Passed over {self.table.unit} {rows[0].number}{more}: {why}.")

    def column(self, role: str) -> int | None:
        return self.roles[role][0] if role in self.roles else None

    def others(self) -> list[int]:
        """The columns that hold something, and that nothing has read yet."""
        return [at for at in range(len(self.heads)) if at not in self.used and any(self.peek(at))]

    def peek(self, at: int | None) -> list[str]:
        if at is None:
            return [""] * len(self.rows)
        return [row.cells[at] if at < len(row.cells) else "" for row in self.rows]

    def cells(self, at: int | None) -> list[str]:
        if at is not None:
            self.used.add(at)
        return self.peek(at)

    def texts(self, at: int | None) -> list[str]:
        """Tidy, and no longer than a name."""
        cells, longest = self.cells(at), self.limits.name_length
        tidied = {cell: tidy(cell[: 4 * longest]) for cell in set(cells)}
        for row, cell in self._distinct(cells):
            if len(tidied[cell]) > longest or len(cell) > 4 * longest:
                raise self.error(row, f"{quoted(cell)} is longer than {longest} characters.")
        return [tidied[cell] for cell in cells]

    def labels(self, at: int | None) -> list[str]:
        """Texts in which "Old Town" and "old town." are both spelled as the first was."""
        texts, first = self.texts(at), dict[str, str]()
        keys = {text: folded(normalize("NFKC", text)).rstrip(".") for text in dict.fromkeys(texts)}
        spelled = {text: first.setdefault(key, text) if key else text for text, key in keys.items()}
        return [spelled[text] for text in texts]

    def links(self, at: int | None) -> list[str | None]:
        cells = [f"https://{cell}" if cell[:4] == "www." else cell for cell in self.cells(at)]
        links = [cell if is_link(cell) else None for cell in cells]
        for row, cell, link in zip(self.rows, cells, links, strict=True):
            if cell and not link:
                self.note(
                    "Links that are not web addresses are left out, such as"
                    f" {quoted(cell)} in {self.table.unit} {row.number}."
                )
                break
        return links

    def numbers(self, at: int | None, cells: list[str] | None = None) -> list[float | None]:
        """The column's numbers, or those of `cells` that were made from it."""
        cells = self.cells(at) if cells is None else cells
        mark = numbers.decimal_mark(cells)
        values: dict[str, float | None] = {}
        for row, cell in self._distinct(cells):
            values[cell] = None if numbers.is_blank(cell) else self._number(row, at, cell, mark)
        return [values[cell] for cell in cells]

    def odd_one(self, cells: list[str]) -> tuple[Row, str] | None:
        """The first cell that is neither a number nor blank."""
        for row, cell in self._distinct(cells):
            if not (numbers.looks_numeric(cell) or numbers.is_blank(cell)):
                return row, cell
        return None

    def times(self, at: int | None) -> list[datetime | None]:
        cells = self.cells(at)
        day_first = times.day_comes_first(set(cells))
        moments: dict[str, datetime | None] = {}
        for row, cell in self._distinct(cells):
            if day_first is None and times.is_ambiguous(cell):
                raise self.error(
                    row,
                    f"I cannot tell the day from the month in {quoted(cell)}. Write dates as"
                    " 2024-01-31.",
                )
            moments[cell] = times.moment(cell, bool(day_first)) if cell else None
            if moments[cell] is None and not numbers.is_blank(cell):
                raise self.error(row, f"{self.show(at, cell)} is not a date such as 2024-01-31.")
        return [moments[cell] for cell in cells]

    def show(self, at: int | None, cell: str) -> str:
        return quoted(cell) if at is None else f"{quoted(cell)} under {quoted(self.heads[at])}"

    def _number(self, row: Row, at: int | None, cell: str, mark: str | None) -> float:
        found = numbers.readings(cell)
        if not found:
            raise self.error(row, f"{self.show(at, cell)} is not a number.")
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        # A comma may be a decimal mark even in a format whose own mark is the point.
        if (
            mark := mark
            or self._shown_mark
            or ("," not in cell and self.table.decimal_mark)
            or None
        ):
            return found[mark]
        whole, part = sorted(found.values(), key=abs, reverse=True)
        raise self.error(
            row,
            f"{self.show(at, cell)} may be {whole:g} or {part:g}. Write it without a thousands"
            " separator, or with a fourth decimal.",
        )

    @cached_property
    def _shown_mark(self) -> str | None:
        return numbers.decimal_mark(cell for row in self.rows for cell in row.cells)

    def _distinct(self, cells: list[str]) -> Iterator[tuple[Row, str]]:
        seen = set()
        for row, cell in zip(self.rows, cells, strict=True):
            if cell not in seen:
                seen.add(cell)
                yield row, cell

    def _check_shape(self) -> None:
        words = [word(head) for head in self.heads]
        seen: set[str] = set()
        for head, plain in zip(self.heads, words, strict=True):
            if plain and plain in seen:
                raise BadFile(self.table.file, f"two columns are headed {quoted(head)}.")
            seen.add(plain)
        for row in self.rows:
            if len(row.cells) > len(self.heads):
                raise self.error(
                    row,
                    f"this has {len(row.cells)} cells, and the header {len(self.heads)}. Give each"
                    " column a heading, and put quotes around text that holds a separator.",
                )
        if self.table.heads is not None:
            return
        for row, name in zip(self.rows, self.peek(self.column("name")), strict=True):
            if "\n" in name and _ROW_INSIDE.search(name):
                raise self.error(
                    row, "this runs over several lines. Is a quotation mark left open?"
                )
        self.drop([row for row in self.rows if row.cells == self.heads], "the header again")
        if len(self.heads) > 1 and self.rows[1:]:
            label, *rest = filter(None, self.rows[-1].cells)
            if word(label) in _TOTALS and all(map(numbers.looks_numeric, rest)):
                self.drop(self.rows[-1:], "totals")


def is_link(text: str) -> bool:
    return len(text) <= LONGEST_LINK and text.isprintable() and _LINK.fullmatch(text) is not None
