"""tossup refit, and tossup top with the notebook model."""

import sys
from dataclasses import replace

from sqlalchemy import select

from bot.cli import progress
from bot.errors import Mistake
from bot.usecases import boards, fits
from bot.usecases.fits import Ending
from bot.usecases.rankings import Place, Ranking
from bot.usecases.work import Services
from bot.views import fit_words
from ranking.refit import fit
from storage.models import Board


def chosen(services: Services, name: str | None, only_one: bool = False) -> list[Board]:
    with services.work() as work:
        if name is not None:
            return [boards.require_named(work, name)]
        every = list(work.session.scalars(select(Board).order_by(Board.id)))
    if not every:
        raise Mistake(f"There are no boards in {services.database}.")
    if only_one and len(every) > 1:
        raise Mistake("There are several boards. Say which, with --board NAME.")
    return every


def refit(services: Services, board: Board) -> bool:
    """Refit in this process, and say how it went. False if a result was wanted and not had."""
    try:
        with services.work() as work:
            fits.take(work, board)
    except Mistake as busy:
        print(busy)
        return False
    try:
        return _refit(services, board)
    except TimeoutError:
        print(f"{board.name}: {fit_words.OUT_OF_TIME} The last good fit stays.")
        return False
    finally:
        with services.work() as work:
            fits.release(work, board.id)


def _refit(services: Services, board: Board) -> bool:
    with services.work() as work:
        order = fits.order(work, board.id)
        if order.is_empty:
            fits.pass_over(work, order)
            print(f"{board.name}: no answers to learn from yet.")
            return True
    with progress.shown() as report:
        result = fit(order.snapshot, order.revision, services.settings.refit_budget_seconds, report)
    with services.work() as work:
        ending = fits.finish(work, order, result)
    diagnostics = result.diagnostics
    problems = ", ".join(diagnostics.convergence.problems)
    outcome = {
        Ending.ADOPTED: f"refitted. {fit_words.verdict(diagnostics)}",
        Ending.REJECTED: f"the fit failed its checks ({problems}). The last good fit stays.",
        Ending.OUTDATED: "the board was edited meanwhile, so the fit was not used. Try again.",
    }[ending]
    notes = fit_words.left_out(diagnostics.board, diagnostics.used), *fit_words.effort(diagnostics)
    print(f"{board.name}: {outcome}", *filter(None, notes), sep="\n")
    return ending is Ending.ADOPTED


def by_notebook_model(services: Services, ranking: Ranking) -> Ranking:
    """The same items, with the notebook model's medians and 95% HDIs for scores and intervals."""
    criterion = ranking.criterion
    with services.work() as work:
        snapshot = fits.order(work, criterion.board_id).snapshot
    if not any(answer.criterion == str(criterion.id) for answer in snapshot.answers):
        raise Mistake(f"The notebook model needs answers on “{criterion.name}”, and has none.")
    with progress.shown() as report:
        from ranking.refit import notebook

        estimates, convergence = notebook.estimate(snapshot, str(criterion.id), progress=report)
    if convergence.problems:
        print(f"The fit failed its checks: {', '.join(convergence.problems)}.", file=sys.stderr)
    listed = {place.standing.item: place for place in ranking.places}
    places = []
    for rank, each in enumerate((each for each in estimates if each.item in listed), start=1):
        place = listed[each.item]
        standing = replace(place.standing, score=each.median, low=each.low, high=each.high)
        places.append(
            Place(rank, place.item, replace(standing, tier=0, guess=not standing.answers))
        )
    return replace(ranking, places=places)
