"""The queue of boards that have changed since their last refit."""

from datetime import datetime

from sqlalchemy import ColumnElement, insert, select, update
from sqlalchemy.orm import Session

from storage.models import Board, Refit

_HAS_CHANGED = Refit.revision < (
    select(Board.revision).where(Board.id == Refit.board_id).correlate(Refit).scalar_subquery()
)


def enrol(session: Session) -> None:
    """Give each new board its row."""
    new = select(Board.id).where(Board.id.not_in(select(Refit.board_id)))
    if session.scalar(new.limit(1)):  # reading first keeps an idle bot from taking the write lock
        session.execute(insert(Refit).from_select([Refit.board_id], new))


def set_due(session: Session, at: datetime) -> None:
    """Boards that have newly changed are due at `at`, at the latest."""
    for refit in session.scalars(select(Refit).where(_HAS_CHANGED, Refit.due_at.is_(None))):
        refit.due_at = at


def next_due(session: Session, now: datetime, quiet_since: datetime) -> int | None:
    """Of the changed boards that are quiet or overdue, the one whose last turn is longest ago."""
    return session.scalar(
        select(Refit.board_id)
        .join(Board)
        .where(
            _HAS_CHANGED,
            _is_free(now),
            (Board.changed_at <= quiet_since) | (Refit.due_at <= now),
            Refit.started_at.is_(None) | (Refit.started_at <= quiet_since),
        )
        .order_by(Refit.started_at.asc().nulls_first(), Refit.board_id)
        .limit(1)
    )


def lease(session: Session, board_id: int, now: datetime, until: datetime) -> bool:
    """Take a board for a refit. False if another has it."""
    taken = (
        update(Refit)
        .where(Refit.board_id == board_id, _is_free(now))
        .values(started_at=now, running_until=until, due_at=None)
    )
    return session.scalar(taken.returning(Refit.board_id)) is not None


def release(session: Session, *where: ColumnElement[bool]) -> None:
    leased = update(Refit).where(Refit.running_until.is_not(None), *where)
    session.execute(leased.values(running_until=None))


def _is_free(now: datetime) -> ColumnElement[bool]:
    return Refit.running_until.is_(None) | (Refit.running_until <= now)
