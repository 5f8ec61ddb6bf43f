"""Which pairs have been compared, laid out like a road atlas's table of distances."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray

from bot.charts import lettering, style

MOST_NAMED = 30
MOST_CELLS = 60  # along a side; past this, a cell stands for several items
WIDEST_CELL = 0.26
NAME_ROOM = 1.2
SHADES = LinearSegmentedColormap.from_list("compared", [style.PALE_BLUE, style.BLUE]).with_extremes(
    under=style.FAINT
)


def compared(title: str, names: Sequence[str], pairs: Iterable[tuple[int, int]]) -> bytes:
    """`pairs` index `names`, in either order; one that is given twice counts once."""
    items = len(names)
    distinct = np.array(list({(max(pair), min(pair)) for pair in pairs}), int).reshape(-1, 2)
    possible = items * (items - 1) // 2
    note = (
        f"{len(distinct):,} of {possible:,} pair{'' if possible == 1 else 's'} compared, in blue."
    )
    if items <= MOST_NAMED:
        return _named(style.Sheet(title, note, style.rows_height(items), 0.14), names, distinct)
    sheet = style.Sheet(title, note, style.INNER_WIDTH)
    side = math.ceil(items / MOST_CELLS)
    _draw_cells(sheet, distinct // side, math.ceil(items / side), style.INNER_WIDTH, side > 1)
    first, last = lettering.fit_all([names[0], names[-1]], style.NOTE_SIZE, NAME_ROOM)
    sheet.name_ends(first, last)
    if side > 1:
        key = f"A square is {side} × {side} items.", "Darker: more of its pairs."
        for line, text in enumerate(key):
            sheet.note(style.WIDTH - style.MARGIN, style.HEADER + 0.15 * (line + 1), text, "right")
    return sheet.png()


def _named(sheet: style.Sheet, names: Sequence[str], pairs: NDArray[np.int_]) -> bytes:
    """Each name ends its own row and heads its own column."""
    items = max(len(names), 1)
    cell = min(WIDEST_CELL, (style.INNER_WIDTH - NAME_ROOM) / items)
    _draw_cells(sheet, pairs, items, cell * items, diagonal=False)
    room = style.INNER_WIDTH - cell * (items - 1) - 0.03
    for row, label in enumerate(lettering.fit_all(names, style.NAME_SIZE, room)):
        x = style.MARGIN + cell * row + 0.03
        sheet.write(x, sheet.row_middle(row, items), label, style.NAME_SIZE)
    return sheet.png()


def _draw_cells(
    sheet: style.Sheet, pairs: NDArray[np.int_], cells: int, inches: float, diagonal: bool
) -> None:
    counts = np.zeros((cells, cells))
    np.add.at(counts, tuple(pairs.T), 1)
    hidden = ~np.tri(cells, k=0 if diagonal else -1, dtype=bool)
    axes = sheet.axes(right=style.MARGIN + inches)
    axes.pcolormesh(
        np.ma.masked_array(counts, hidden),
        cmap=SHADES,
        vmin=0.5,
        vmax=max(counts.max(), 1),
        edgecolors="white",
        linewidth=min(1, 15 / cells),
    )
    axes.invert_yaxis()
