"""Columns of ratings, and the scale that they are on."""

import re
from typing import NamedTuple

from bot.formats import numbers
from bot.formats.columns import Columns
from bot.formats.tables import without_scale

USUAL_SCALES = (5.0, 10.0, 20.0, 100.0)
_OUT_OF = re.compile(r"(.{1,20}?) ?(?:/|out of) ?([1-9]\d{0,2})", re.IGNORECASE)
_STARS = re.compile(r"([★⭐]{0,5})(½?)☆*")


class Rated(NamedTuple):
    value: float
    scale: float


def holds_ratings(columns: Columns, at: int) -> bool:
    """Whether a column is mostly numbers; its other cells are then mistakes."""
    cells = [_split(cell)[0] for cell in columns.peek(at) if not numbers.is_blank(cell)]
    return bool(cells) and 2 * sum(map(numbers.looks_numeric, cells)) >= len(cells)


def read(columns: Columns, rating_columns: list[int]) -> dict[int, list[Rated | None]]:
    """A scale that no cell, heading or layout states is guessed from all the ratings together."""
    stated = {at: _stated(columns, at) for at in rating_columns}
    bare = [
        abs(v) for cells in stated.values() for v, scale in cells if v is not None and not scale
    ]
    highest = max(bare, default=0.0)
    guess = next((scale for scale in USUAL_SCALES if highest <= scale), highest)
    if bare:
        columns.note(
            f"Ratings are taken to be out of {guess:g}. If not, say so in the heading, as in"
            f" “rating (out of {100 if guess == 10 else 10})”."
        )
    return {
        at: [None if value is None else Rated(value, scale or guess) for value, scale in cells]
        for at, cells in stated.items()
    }


def _stated(columns: Columns, at: int) -> list[tuple[float | None, float | None]]:
    cells = columns.cells(at)
    parts = {cell: _split(cell) for cell in set(cells)}
    values = columns.numbers(at, [parts[cell][0] for cell in cells])
    usual = without_scale(columns.heads[at])[1] or columns.layout.scale
    stated: list[tuple[float | None, float | None]] = []
    scales = columns.numbers(columns.column("scale"))
    for row, cell, value, scale in zip(columns.rows, cells, values, scales, strict=True):
        scale = parts[cell][1] or scale or usual
        if value is not None and scale and abs(value) > scale:
            raise columns.error(row, f"{columns.show(at, cell)} is not a rating out of {scale:g}.")
        stated.append((None if value == 0 and columns.layout.zero_is_blank else value, scale))
    return stated


def _split(cell: str) -> tuple[str, float | None]:
    """The number in "4.5/5" or "★★★★½", and its scale."""
    if found := _OUT_OF.fullmatch(cell):
        return found[1], float(found[2])
    if cell and (found := _STARS.fullmatch(cell[:20].replace("\ufe0f", ""))):
        return str(len(found[1]) + len(found[2]) / 2), 5.0
    return cell, None
