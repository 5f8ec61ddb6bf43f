"""The durable inbox: an update is stored once, and finished in the transaction of its effect."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from storage.models import InboxEntry, InboxState


@dataclass(frozen=True)
class Letter:
    update_id: int
    sender_id: int | None
    payload: str


def store(session: Session, letters: list[Letter], at: datetime) -> None:
    """Keep the letters that are not here yet."""
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    session.connection().execute(
        dialect.insert(InboxEntry).on_conflict_do_nothing(index_elements=["update_id"]),
        [asdict(letter) | {"state": InboxState.WAITING, "received_at": at} for letter in letters],
    )


def waiting(session: Session, among: list[int] | None = None) -> list[Letter]:
    """The unfinished letters, in the order that they arrived."""
    query = select(InboxEntry.update_id, InboxEntry.sender_id, InboxEntry.payload)
    query = query.where(InboxEntry.state == InboxState.WAITING).order_by(InboxEntry.id)
    if among is not None:
        query = query.where(InboxEntry.update_id.in_(among))
    return [Letter(*row) for row in session.execute(query)]


def finish(session: Session, update_id: int) -> bool:
    """Mark a letter done and forget its content. False if it was not waiting."""
    return _close(session, update_id, state=InboxState.DONE, payload=None, sender_id=None)


def set_aside(session: Session, update_id: int) -> bool:
    """Give up on a letter, keeping its content for the operator."""
    return _close(session, update_id, state=InboxState.SET_ASIDE)


def prune(session: Session, state: InboxState, before: datetime) -> None:
    session.execute(
        delete(InboxEntry).where(InboxEntry.state == state, InboxEntry.received_at < before)
    )


def _close(session: Session, update_id: int, **values: str | None) -> bool:
    unfinished = (InboxEntry.update_id == update_id) & (InboxEntry.state == InboxState.WAITING)
    result = session.connection().execute(update(InboxEntry).where(unfinished).values(values))
    return result.rowcount == 1
