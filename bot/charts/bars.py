"""Counts, as horizontal bars."""

from collections.abc import Sequence

from bot.charts import lettering, style


def counts(title: str, rows: Sequence[tuple[str, float]], axis_label: str) -> bytes:
    """In the order given. Values are not negative; each is written beside its bar."""
    sheet = style.Sheet(title, axis_label, style.rows_height(len(rows)), footer=0.14)
    left = sheet.name_rows([name for name, _ in rows])
    values = [value for _, value in rows]
    labels = [f"{value:,.2f}".rstrip("0").rstrip(".") for value in values]
    label_room = max((lettering.width(label, style.NOTE_SIZE) for label in labels), default=0)
    right = style.WIDTH - style.MARGIN - label_room - style.GAP / 2
    largest = max(values, default=0) or 1
    axes = sheet.axes(left, right)
    axes.barh(range(len(rows)), values, height=0.62, color=style.BLUE)
    axes.set(xlim=(0, largest), ylim=(max(len(rows), 1) - 0.5, -0.5))
    for row, (value, label) in enumerate(zip(values, labels, strict=True)):
        end = left + (right - left) * value / largest
        sheet.note(end + style.GAP / 2, sheet.row_middle(row, len(rows)), label)
    return sheet.png()
