"""Handing a board to a refit, and keeping what comes back."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from enum import Enum, auto
from typing import TYPE_CHECKING

from sqlalchemy import delete, select

from bot.errors import Mistake
from bot.settings import Settings
from bot.usecases import rankers
from bot.usecases.work import Work
from storage import observations, refits
from storage.models import Answer, Board, Fit, Refit, Surprise

if TYPE_CHECKING:
    from ranking import Snapshot, refit

PATIENCE = 15  # a board that never falls quiet waits this many times `refit_after_seconds`
STARTING_SECONDS = 600  # on top of the budget: a first compilation, at low priority
MOST_CRASHES = 3  # after which a board waits for its next change


@dataclass(frozen=True)
class Order:
    """A board as it stood when its refit began."""

    board_id: int
    revision: int
    snapshot: "Snapshot"

    @property
    def is_empty(self) -> bool:
        return not (self.snapshot.answers or self.snapshot.ratings)


class Ending(Enum):
    ADOPTED = auto()
    REJECTED = auto()  # by the gate
    OUTDATED = auto()


def time_limit(settings: Settings) -> float:
    """Seconds after which a refit counts as hung."""
    return settings.refit_budget_seconds + STARTING_SECONDS


def plan(work: Work) -> None:
    refits.enrol(work.session)
    longest = timedelta(seconds=PATIENCE * work.settings.refit_after_seconds)
    refits.set_due(work.session, work.now + longest)


def take_next(work: Work) -> int | None:
    """Lease the board whose turn it is."""
    quiet_since = work.now - timedelta(seconds=work.settings.refit_after_seconds)
    while board_id := refits.next_due(work.session, work.now, quiet_since):
        if _lease(work, board_id):
            return board_id
    return None


def take(work: Work, board: Board) -> None:
    """Lease a board out of turn."""
    refits.enrol(work.session)
    if not _lease(work, board.id):
        raise Mistake(f"“{board.name}” is being refitted already. Try again in a few minutes.")


def release(work: Work, board_id: int) -> None:
    refits.release(work.session, Refit.board_id == board_id)


def order(work: Work, board_id: int) -> Order:
    """From the rows, not from the cached ranker, for which taps would have to wait."""
    revision = work.get(Board, board_id).revision
    return Order(board_id, revision, rankers.build(work.session, board_id, revision).snapshot())


def finish(work: Work, order: Order, result: "refit.Fit") -> Ending:
    """Adopt a result if it passed the gate and still fits its board. Raises Gone if that is gone.

    Newer answers are no obstacle. Any other change is: the result may hold what was learned from
    a member who has since been erased, or be older than a fit adopted meanwhile.
    """
    if not result.passed:
        _close(work, order, ", ".join(result.diagnostics.convergence.problems))
        return Ending.REJECTED
    before = work.revise(order.board_id) - 1  # takes the lock
    layout = select(Board.layout_revision).where(Board.id == order.board_id)
    if work.session.scalars(layout).one() > order.revision:
        work.rollback()
        return Ending.OUTDATED
    after = work.revise(order.board_id, layout=True)
    work.session.merge(
        Fit(
            board_id=order.board_id,
            revision=order.revision,
            at=work.now,
            hyperparameters=result.hyperparameters,
            diagnostics=asdict(result.diagnostics),
        )
    )
    _replace_surprises(work, order, result)
    state = _close(work, order, None)
    if before == order.revision:
        state.revision = after  # adopting a fit is no reason for another
    return Ending.ADOPTED


def pass_over(work: Work, order: Order) -> None:
    """There is nothing to learn from, so whatever was learned before no longer applies."""
    state = _close(work, order, None)
    if work.session.get(Fit, order.board_id):
        work.revise(order.board_id, layout=True)
        work.session.execute(delete(Fit).where(Fit.board_id == state.board_id))


def note_crash(work: Work, board_id: int, problem: str) -> None:
    """The board stays in the queue, unless this keeps happening."""
    state = work.get(Refit, board_id)
    state.crashes, state.problem = state.crashes + 1, problem
    if state.crashes >= MOST_CRASHES:
        state.revision = work.get(Board, board_id).revision


def _lease(work: Work, board_id: int) -> bool:
    until = work.now + timedelta(seconds=time_limit(work.settings))
    return refits.lease(work.session, board_id, work.now, until)


def _close(work: Work, order: Order, problem: str | None) -> Refit:
    state = work.get(Refit, order.board_id)
    state.revision = max(state.revision, order.revision)
    state.due_at, state.crashes, state.problem = None, 0, problem
    return state


def _replace_surprises(work: Work, order: Order, result: "refit.Fit") -> None:
    on_board = Answer.board_id == order.board_id
    work.session.execute(
        delete(Surprise).where(Surprise.answer_id.in_(select(Answer.id).where(on_board)))
    )
    chances = {
        (int(each.person), int(each.criterion), frozenset({int(each.first), int(each.last)})): (
            each.chance
        )
        for each in result.surprises
    }
    fitted = observations.standing(Answer, on_board, Answer.revision <= order.revision)
    for row in observations.rows(work.session, Answer, fitted):
        subject = row.member_id, row.criterion_id, frozenset({row.first_id, row.last_id})
        if subject in chances:
            work.session.add(Surprise(answer_id=row.id, chance=chances[subject]))
