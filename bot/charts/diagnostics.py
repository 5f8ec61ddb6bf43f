"""How a refit went: the sampler's traces and energy, and the check of the five answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.charts import lettering, style

Tally = tuple[str, int, int, int]  # the answer, how often given, and the range expected

CHAIN_COLOURS = (style.BLUE, style.ORANGE, "#3a9b6a", "#8a63b8")
TRACE_ROW = 0.55
ENERGY_BODY = 1.7
TALLY_ROW = 0.36


def traces(title: str, quantities: Mapping[str, Sequence[Sequence[float]]]) -> bytes:
    """Each quantity is chains x draws."""
    rows = len(quantities)
    sheet = style.Sheet(
        title, "A colour a chain. They should overlap, like noise.", rows * TRACE_ROW
    )
    axes = sheet.axes()
    for row, (name, chains) in enumerate(quantities.items()):
        low, middle, high = np.quantile(chains, [0, 0.5, 1])
        y = style.HEADER + TRACE_ROW * row + 0.05
        sheet.write(style.MARGIN, y, name.replace("_", " "), style.NOTE_SIZE)
        sheet.note(style.WIDTH - style.MARGIN, y, f"median {middle:.3g}", align="right")
        for chain, draws in enumerate(chains):
            height = (np.array(draws) - low) / (high - low or 1)
            colour = CHAIN_COLOURS[chain % len(CHAIN_COLOURS)]
            axes.plot(row + 0.88 - 0.64 * height, color=colour, linewidth=0.45, alpha=0.8)
    axes.set(ylim=(rows, 0), xmargin=0)
    sheet.name_ends("first draw", "last draw")
    return sheet.png()


def energy(
    title: str, edges: Sequence[float], levels: Sequence[float], steps: Sequence[float]
) -> bytes:
    sheet = style.Sheet(title, "The changes should be about as wide, or wider.", ENERGY_BODY)
    axes = sheet.axes()
    series = [("energy", levels, style.BLUE), ("change per draw", steps, style.ORANGE)]
    for row, (label, shares, colour) in enumerate(series):
        axes.stairs(shares, edges, color=colour, fill=True, alpha=0.2)
        axes.stairs(shares, edges, color=colour, linewidth=1.2, linestyle=("-", "--")[row])
        key = f"{'━╍'[row]} {label}"
        sheet.write(style.MARGIN, style.HEADER + 0.06 + 0.18 * row, key, style.NOTE_SIZE, colour)
    axes.set(xmargin=0, ylim=(0, 1.25 * max(*levels, *steps)))
    sheet.name_ends("below its mean", "above")
    return sheet.png()


def answers(title: str, tallies: Sequence[Tally]) -> bytes:
    rows = len(tallies)
    note = "Dot: how often given. Bar: the model's 95% range."
    sheet = style.Sheet(title, note, rows * TALLY_ROW)
    left = sheet.name_rows([name for name, *_ in tallies])
    labels = [f"{given:,} ({low:,}–{high:,})" for _, given, low, high in tallies]
    edge = style.WIDTH - style.MARGIN
    axes = sheet.axes(left, edge - max(lettering.width(each, style.NOTE_SIZE) for each in labels))
    largest = max(max(given, high) for _, given, _, high in tallies) or 1
    for row, (_, given, low, high) in enumerate(tallies):
        axes.plot([0, largest], [row, row], color=style.FAINT, linewidth=1)
        axes.plot(
            [low, high], [row, row], color=style.PALE_BLUE, linewidth=8, solid_capstyle="round"
        )
        axes.plot(given, row, "o", color=style.BLUE if low <= given <= high else style.ORANGE, ms=5)
        sheet.note(edge, sheet.row_middle(row, rows), labels[row], align="right")
    axes.set(xlim=(-0.06 * largest, 1.12 * largest), ylim=(rows - 0.5, -0.5))
    sheet.name_ends("never", "often", left)
    return sheet.png()
