"""tossup diagnose."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.table import Table

from bot.cli import progress
from bot.cli.showing import terminal
from bot.errors import Mistake
from bot.usecases import diagnoses, fits
from bot.usecases.work import Services
from bot.views import fit_words, text
from ranking import Snapshot
from ranking.refit import Diagnostics
from storage import boards
from storage.models import Board

FEWEST_TO_COMPARE = 10


def diagnose(
    services: Services, board: Board, compare: bool, draws: Path | None, charts: Path | None
) -> None:
    """Of the fit in use, or of a fresh one if there is none or its draws are wanted."""
    if draws and (draws.is_dir() or not draws.parent.is_dir()):
        raise Mistake(f"Cannot write {draws}: give a file in a folder that exists.")
    with services.work() as work:
        order, stored = fits.order(work, board.id), diagnoses.of_board(work, board, None)
    if order.is_empty:
        print(f"{board.name}: no answers yet, so there is no fit to diagnose.")
        return
    try:
        if stored.diagnostics and not draws:
            diagnostics, source = stored.diagnostics, f"the fit of {stored.at:%Y-%m-%d %H:%M} UTC"
            source += ", from before the latest changes" * stored.has_changed
        else:
            diagnostics, source = _fresh(services, order, draws), "a fresh fit, which is not kept"
        _print(f"{board.name} · {source}", diagnostics, stored.problem)
        if charts:
            _save_charts(board, diagnostics, charts)
        if compare:
            _compare(order.snapshot, services.settings.refit_budget_seconds)
    except TimeoutError:
        raise Mistake(f"{board.name}: {fit_words.OUT_OF_TIME}") from None


def _fresh(services: Services, order: fits.Order, file: Path | None) -> Diagnostics:
    with services.work() as work:
        items = {str(i.id): i.key for i in boards.items(work.session, order.board_id, None)}
        criteria = {str(c.id): c.name for c in boards.criteria(work.session, order.board_id, None)}
    with progress.shown() as report:
        from ranking.refit import archive, fitting

        budget = services.settings.refit_budget_seconds
        run = fitting.run(order.snapshot, order.revision, budget, report)
        diagnostics = fitting.summarise(run).diagnostics
        if file:
            with _writing(file):
                file.touch(mode=0o600)  # it holds everybody's answers
                archive.save(run, file, items, criteria)
    if file:
        print(f"Saved the draws in {file}.")
    return diagnostics


def _print(title: str, diagnostics: Diagnostics, problem: str | None) -> None:
    console = terminal()
    console.print(title, style="bold")
    verdict = [
        fit_words.verdict(diagnostics),
        fit_words.left_out(diagnostics.board, diagnostics.used),
        problem and f"The latest refit was not used: {problem}.",
    ]
    sampling = [*fit_words.figures(diagnostics), *fit_words.effort(diagnostics)]
    for lines in (verdict, sampling, fit_words.tallies(diagnostics)):
        console.print(text.lines(*lines), end="\n\n", soft_wrap=True)


def _save_charts(board: Board, diagnostics: Diagnostics, folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, drawing in fit_words.pictures(board.name, diagnostics).items():
            (file := folder / f"{name}.png").write_bytes(drawing.render())
            print(f"Saved {file}.")


def _compare(snapshot: Snapshot, budget: float) -> None:
    if len(snapshot.answers) < FEWEST_TO_COMPARE:
        print(f"Comparing models takes at least {FEWEST_TO_COMPARE} answers.")
        return
    with progress.shown() as report:
        from ranking.refit import comparison

        result = comparison.compare(snapshot, seconds=budget, progress=report)
    table = Table("Model", "elpd", "se", "behind", "se", "p_loo", "high k", box=None)
    for column in table.columns[1:]:
        column.justify = "right"
    for each in result.contenders:
        figures = each.elpd, each.se, each.behind, each.behind_se, each.parameters
        table.add_row(each.name, *(f"{figure:.1f}" for figure in figures), str(each.high_k))
    console = terminal()
    console.print(f"PSIS-LOO on {result.used.answers:,} answers, without ratings", style="bold")
    console.print(fit_words.conclusion(result), table, sep="\n")
    for note in filter(
        None, [fit_words.left_out(result.board, result.used), *fit_words.warnings(result)]
    ):
        console.print(note, soft_wrap=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Mistake(f"Cannot write {path}: {error.strerror}.") from None
