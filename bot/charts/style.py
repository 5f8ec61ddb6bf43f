"""The look that all charts share: a sheet as wide as a phone, laid out in inches from the top."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.charts import lettering

INK = "#1c2733"
MUTED = "#66727f"
FAINT = "#e6ebf0"
BLUE = "#1f74c4"
PALE_BLUE = "#a9cdee"
ORANGE = "#d9730d"
GREY = "#cfd6dd"

# A chat shows a picture about 330 points wide, so type of size 9 here reads as 11.5 there.
WIDTH = 3.6
MARGIN = 0.14
INNER_WIDTH = WIDTH - 2 * MARGIN
HEADER = 0.64
TITLE_SIZE = 12.5
NAME_SIZE = 9
NOTE_SIZE = 8
WIDEST_NAME = 1.55
GAP = 0.1


class Sheet:
    """A title, a line that says how to read the chart, a body, and a footer for the axis."""

    def __init__(self, title: str, note: str, body: float, footer: float = 0.32) -> None:
        self._body = body
        self._height = HEADER + body + footer
        self._figure = Figure((WIDTH, self._height), dpi=lettering.DPI, facecolor="white")
        title = lettering.fit(title, TITLE_SIZE, INNER_WIDTH, keep_end=True)
        self.write(MARGIN, 0.22, title, TITLE_SIZE)
        self.note(MARGIN, 0.45, lettering.fit(note, NOTE_SIZE, INNER_WIDTH))

    def write(
        self, x: float, y: float, text: str, size: float, colour: str = INK, align: str = "left"
    ) -> None:
        """Write our own words, or a name that `lettering` has fitted, centred on y."""
        baseline = y + 0.35 * size / 72
        options: dict[str, Any] = {"ha": align, "va": "baseline", "parse_math": False}
        position = x / WIDTH, 1 - baseline / self._height
        self._figure.text(*position, text, font=lettering.font(size), color=colour, **options)

    def note(self, x: float, y: float, text: str, align: str = "left") -> None:
        self.write(x, y, text, NOTE_SIZE, MUTED, align)

    def axes(self, left: float = MARGIN, right: float = WIDTH - MARGIN) -> Axes:
        """Bare axes over the body."""
        bottom = 1 - (HEADER + self._body) / self._height
        box = left / WIDTH, bottom, (right - left) / WIDTH, self._body / self._height
        axes = self._figure.add_axes(box)
        axes.set_axis_off()
        return axes

    def name_rows(self, names: Sequence[str], colours: Sequence[str] | None = None) -> float:
        """Write a name for each row of the body; returns where the rest of the rows can start."""
        labels = lettering.fit_all(names, NAME_SIZE, WIDEST_NAME)
        for row, label in enumerate(labels):
            y = self.row_middle(row, len(labels))
            self.write(MARGIN, y, label, NAME_SIZE, colours[row] if colours else INK)
        widest = max((lettering.width(label, NAME_SIZE) for label in labels), default=0)
        return MARGIN + widest + GAP

    def row_middle(self, row: int, rows: int) -> float:
        return HEADER + self._body * (row + 0.5) / rows

    def name_ends(self, low: str, high: str, left: float = MARGIN) -> None:
        """Say in words what the two ends of the horizontal axis mean."""
        y = HEADER + self._body + 0.14
        self.note(left, y, f"← {low}")
        self.note(WIDTH - MARGIN, y, f"{high} →", align="right")

    def png(self) -> bytes:
        content = io.BytesIO()
        self._figure.savefig(content, format="png", dpi=lettering.DPI, facecolor="white")
        return content.getvalue()


def rows_height(rows: int) -> float:
    """Rows close up as they grow many, since a chat shrinks a tall picture."""
    return max(0.5, min(0.26 * rows, 3.1), 0.175 * rows)
