"""A ranking: each item's median score and its 95% interval."""

from collections.abc import Sequence

from bot.charts import style

Row = tuple[str, float, float, float, bool]  # name, score, low, high, whether it is a guess


def intervals(title: str, rows: Sequence[Row]) -> bytes:
    """Best on top; equal scores keep the order given."""
    rows = sorted(rows, key=lambda row: -row[1])
    note = "Dot: best estimate. Bar: 95% range."
    if any(guess for *_, guess in rows):
        note += " Hollow: a guess."
    sheet = style.Sheet(title, note, style.rows_height(len(rows)))
    colours = [style.MUTED if guess else style.INK for *_, guess in rows]
    left = sheet.name_rows([name for name, *_ in rows], colours)
    axes = sheet.axes(left)
    for place, (_, score, low, high, guess) in enumerate(rows):
        axes.axhline(place, color=style.FAINT, linewidth=0.5, zorder=0)
        bar, dot = (style.GREY, style.MUTED) if guess else (style.PALE_BLUE, style.BLUE)
        axes.plot([low, high], [place, place], color=bar, linewidth=5.5, solid_capstyle="round")
        axes.plot(score, place, "o", color=dot, markersize=5.5, mfc="white" if guess else dot)
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    sheet.name_ends("worse", "better", left)
    return sheet.png()
