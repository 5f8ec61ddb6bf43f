"""One item's score over time."""

from collections.abc import Sequence

from bot.charts import lettering, style

Point = tuple[str, float, float, float]  # its place in words, score, low, high

BODY = 1.9
INSET = 0.5  # in steps between points, so that the outer labels have room


def over_time(title: str, item: str, points: Sequence[Point], first: str, last: str) -> bytes:
    """The points are evenly spaced between two dates, given in words."""
    note = "Its score and place. The wider the band, the less sure."
    sheet = style.Sheet(title, note, BODY)
    name = lettering.fit(item, style.NAME_SIZE, style.INNER_WIDTH)
    sheet.write(style.MARGIN, style.HEADER + 0.04, name, style.NAME_SIZE, style.BLUE)
    places, scores, lows, highs = zip(*points, strict=True)
    steps = range(len(points))
    axes = sheet.axes()
    axes.fill_between(steps, lows, highs, color=style.BLUE, alpha=0.16, linewidth=0)
    axes.plot(steps, scores, "o-", color=style.BLUE, linewidth=1.6, markersize=3.5)
    bottom, top = min(lows), max(highs)
    room = 0.15 * (top - bottom or 1)  # for the name above and the places below
    axes.set(xlim=(-INSET, len(points) - 1 + INSET), ylim=(bottom - room, top + room))
    axes.vlines(steps, bottom, scores, color=style.GREY, linewidth=0.6, zorder=0)
    for step, place in enumerate(places):
        x = style.MARGIN + style.INNER_WIDTH * (step + INSET) / (len(points) - 1 + 2 * INSET)
        sheet.write(x, style.HEADER + BODY - 0.1, place, style.NOTE_SIZE, align="center")
    sheet.name_ends(first, last)
    return sheet.png()
