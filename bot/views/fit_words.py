"""How a refit went, as plain lines for chat and terminal alike. None holds a user's text."""

from bot.charts import Drawing
from bot.views import text
from ranking.refit import results
from ranking.refit.results import Comparison, Diagnostics

ANSWERS = {
    1.0: "First, clearly",
    0.5: "First, a bit",
    0.0: "About the same",
    -0.5: "Second, a bit",
    -1.0: "Second, clearly",
}
OUT_OF_TIME = "no attempt ended within the time budget, refit_budget_seconds."
CLEAR_GAP = 2  # standard errors
SMALL_GAP = 4  # in elpd; below this its standard error is itself unreliable


def verdict(diagnostics: Diagnostics) -> str:
    if diagnostics.convergence.problems:
        return "The fit failed its checks, so it should not be relied on."
    same = next(tally for tally in diagnostics.tallies if tally.weight == 0)
    if same.is_as_expected:
        return "The model fits well: it passed every check."
    how = "more" if same.given > same.high else "less"
    return f"The fit is sound, but “about the same” is given {how} often than it predicts."


def left_out(board: results.Size, used: results.Size) -> str | None:
    less = board.less(used)
    return f"To keep to its time budget, the fit left out {less}." if less else None


def figures(diagnostics: Diagnostics) -> list[str]:
    """The gate's four figures, each beside its limit."""
    worst = diagnostics.convergence
    return [
        f"R-hat: at most {worst.rhat:.3f} (needs under {results.MOST_RHAT})",
        f"Bulk ESS: at least {worst.ess:,.0f} (needs over {results.LEAST_ESS})",
        f"Divergences: {worst.divergences:,} of {worst.draws:,} draws"
        f" (needs under {results.MOST_DIVERGENT:.0%})",
        f"BFMI: at least {worst.bfmi:.2f} (needs over {results.LEAST_BFMI})",
    ]


def effort(diagnostics: Diagnostics) -> list[str]:
    took = f"It took {diagnostics.seconds:.1f} s"
    if diagnostics.compile_seconds >= 0.5:
        took += f", after {diagnostics.compile_seconds:.0f} s of compiling"
    return [*(f"One attempt failed: {setback}." for setback in diagnostics.setbacks), f"{took}."]


def tallies(diagnostics: Diagnostics) -> list[str]:
    return [
        f"{ANSWERS[each.weight]}: given {text.count(each.given, 'time')},"
        f" expected {each.low:,} to {each.high:,}"
        for each in diagnostics.tallies
    ]


def conclusion(comparison: Comparison) -> str:
    best, *others = comparison.contenders
    close = [o.name for o in others if o.behind < max(CLEAR_GAP * o.behind_se, SMALL_GAP)]
    if close:
        return f"{best.name} predicts best, but too narrowly to tell from {' or '.join(close)}."
    return f"{best.name} predicts left-out answers clearly best."


def warnings(comparison: Comparison) -> list[str]:
    lines = []
    for each in comparison.contenders:
        if each.high_k:
            answers = text.count(each.high_k, "answer")
            lines.append(
                f"{each.name}: Pareto k is high for {answers}, so its elpd may be too high."
            )
        if problems := each.convergence.problems:
            lines.append(f"{each.name}: the fit failed its checks ({', '.join(problems)}).")
    return lines


def pictures(board_name: str, diagnostics: Diagnostics) -> dict[str, Drawing]:
    energy = diagnostics.energy
    rows = [(ANSWERS[t.weight], t.given, t.low, t.high) for t in diagnostics.tallies]
    return {
        "traces": Drawing("diagnostics.traces", f"{board_name} · Traces", diagnostics.traces),
        "energy": Drawing(
            "diagnostics.energy",
            f"{board_name} · Energy",
            energy.edges,
            energy.levels,
            energy.steps,
        ),
        "answers": Drawing("diagnostics.answers", f"{board_name} · The five answers", rows),
    }
