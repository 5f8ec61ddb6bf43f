"""The durable inbox: an update is stored once, and finished in the transaction of its effect."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib import import_module

from sqlalchemy import Insert, bindparam, delete, select, update
from sqlalchemy.orm import Session

from storage.models import InboxEntry, InboxState

# Statements on a tap's path are built once: building one costs more than running it.
_IS_WAITING = InboxEntry.state == InboxState.WAITING
_WAITING = (
    select(InboxEntry.update_id, InboxEntry.sender_id, InboxEntry.payload)
    .where(_IS_WAITING)
    .order_by(InboxEntry.id)
)
_WAITING_AMONG = _WAITING.where(InboxEntry.update_id.in_(bindparam("among")))
_CLOSE = update(InboxEntry).where(InboxEntry.update_id == bindparam("closed"), _IS_WAITING)


@dataclass(frozen=True)
class Letter:
    update_id: int
    sender_id: int | None
    payload: str


def store(session: Session, letters: list[Letter], at: datetime) -> None:
    """Keep the letters that are not here yet."""
    connection = session.connection()
    rows = [vars(letter) | {"state": InboxState.WAITING, "received_at": at} for letter in letters]
    connection.execute(_insert_new(connection.dialect.name), rows)


def waiting(session: Session, among: list[int] | None = None) -> list[Letter]:
    """The unfinished letters, in the order that they arrived."""
    query = _WAITING if among is None else _WAITING_AMONG
    rows = session.connection().execute(query, {"among": among}).mappings()
    return [Letter(**row) for row in rows]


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
    return session.connection().execute(_CLOSE, {"closed": update_id, **values}).rowcount == 1


@cache
def _insert_new(dialect: str) -> Insert:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert
    return insert(InboxEntry).on_conflict_do_nothing(index_elements=["update_id"])
