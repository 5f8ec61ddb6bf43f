"""Columns that describe items."""

import re

from bot.formats import numbers, tables
from bot.formats.columns import Columns
from bot.formats.contents import Attributes, BadFile, quoted
from bot.formats.layouts import ATTRIBUTE_PREFIX, PRIVATE_WORDS
from bot.names import folded

MOST_ATTRIBUTES = 100
_CODE = re.compile(r"0\d+")  # 007 is not 7

Values = list[str | float | None]


def read(columns: Columns, candidates: list[int]) -> list[Attributes]:
    """Each row's attributes: those that the layout lists, or else these columns."""
    if columns.layout.attributes is None:
        named = {_name(columns.heads[at]): [at] for at in candidates if _is_public(columns, at)}
    else:
        words = [tables.word(head) for head in columns.heads]
        named = {n: tables.columns(words, heads) for n, heads in columns.layout.attributes.items()}
    if len(named) > MOST_ATTRIBUTES:
        raise BadFile(columns.table.file, f"items can have at most {MOST_ATTRIBUTES} attributes.")
    rows: list[Attributes] = [{} for _ in columns.rows]
    for name, alternatives in named.items():
        for at in alternatives:
            for attributes, value in zip(rows, _values(columns, at), strict=True):
                if attributes.get(name) is None:
                    attributes[name] = value
    return rows


def is_private(head: str) -> bool:
    """Whether a heading is that of reviews, notes or comments, which are never stored."""
    return not PRIVATE_WORDS.isdisjoint(tables.word(head).split())


def is_marked(head: str) -> bool:
    return tables.word(head).startswith(ATTRIBUTE_PREFIX)


def _name(head: str) -> str:
    name = folded(head[:200])
    return name[len(ATTRIBUTE_PREFIX) :].lstrip(": ") if is_marked(head) else name


def _is_public(columns: Columns, at: int) -> bool:
    head = columns.heads[at]
    is_prose = any(len(cell) > columns.limits.name_length for cell in columns.peek(at))
    return bool(_name(head)) and not is_prose and (is_marked(head) or not is_private(head))


def _values(columns: Columns, at: int) -> Values:
    cells = columns.cells(at)
    odd = columns.odd_one(cells)
    numeric = sum(map(numbers.looks_numeric, cells))
    if numeric and not odd and not any(map(_CODE.fullmatch, cells)):
        blank = 0 if columns.layout.zero_is_blank else None
        return [None if value == blank else value for value in columns.numbers(at)]
    if odd and 2 * numeric >= sum(map(bool, cells)):
        row, cell = odd
        columns.note(
            f"{quoted(columns.heads[at])} is read as text, not as numbers, because"
            f" {columns.table.unit} {row.number} has {quoted(cell)}."
        )
    return [label or None for label in columns.labels(at)]
