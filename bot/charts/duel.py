"""Two items side by side: where each one's score may lie."""

import numpy as np

from bot.charts import lettering, style

Belief = tuple[str, float, float]  # name, mean, standard deviation

BODY = 1.9
KEY_ROW = 0.2
REACH = 3.5  # standard deviations shown on each side


def densities(title: str, first: Belief, second: Belief) -> bytes:
    sheet = style.Sheet(title, "Where each score may lie. More overlap, a closer call.", BODY)
    axes = sheet.axes()
    beliefs = first, second
    labels = lettering.fit_all([first[0], second[0]], style.NAME_SIZE, style.INNER_WIDTH - 0.2)
    # A score that is all but certain is drawn as a narrow peak, and leaves the other visible.
    narrowest = max(first[2], second[2], abs(first[1] - second[1]) / 8, 1e-9) / 12
    steps = np.linspace(-REACH, REACH, 141)
    for row, colour in enumerate((style.BLUE, style.ORANGE)):
        _, mean, sd = beliefs[row]
        sd = max(sd, narrowest)
        scores, density = mean + sd * steps, np.exp(-(steps**2) / 2) / sd
        axes.fill_between(scores, density, color=colour, alpha=0.22, linewidth=0)
        axes.plot(scores, density, color=colour, linewidth=1.6, linestyle=("-", "--")[row])
        y = style.HEADER + KEY_ROW * (row + 0.3)
        sheet.write(style.MARGIN, y, ("━", "╍")[row], style.NAME_SIZE, colour)
        sheet.write(style.MARGIN + 0.2, y, labels[row], style.NAME_SIZE, colour)
    axes.axhline(0, color=style.GREY, linewidth=1, clip_on=False)
    axes.set_ylim(0, axes.get_ylim()[1] * BODY / (BODY - 2 * KEY_ROW))
    axes.set_xmargin(0)
    sheet.name_ends("worse", "better")
    return sheet.png()
