"""Reading a board's parts, and raising its revision."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session, joinedload

from storage.models import Attachment, Board, Criterion, Item, Member

_REVISE = (
    update(Board)
    .where(Board.id == bindparam("board"))
    .values(revision=Board.revision + 1)
    .returning(Board.revision)
)
_REVISE_LAYOUT = _REVISE.values(layout_revision=Board.revision + 1)
_MEMBER = select(Member).where(
    Member.board_id == bindparam("board"), Member.person_id == bindparam("person")
)


def revise(session: Session, board_id: int, at: datetime, layout: bool) -> int | None:
    """Raise the revision, which also locks the board until the commit. None if it is deleted."""
    statement = _REVISE_LAYOUT if layout else _REVISE
    session.flush()
    return session.connection().scalar(statement, {"board": board_id, "changed_at": at})


def items(session: Session, board_id: int, archived: bool | None = False) -> list[Item]:
    """A board's items in the order added: active, archived, or with None both. Never merged."""
    query = select(Item).where(Item.board_id == board_id, Item.merged_into_id.is_(None))
    if archived is not None:
        query = query.where(Item.is_archived == archived)
    return list(session.scalars(query.order_by(Item.id)))


def items_by_id(session: Session, ids: Iterable[int]) -> dict[int, Item]:
    return {item.id: item for item in session.scalars(select(Item).where(Item.id.in_(set(ids))))}


def criteria(session: Session, board_id: int, archived: bool | None = False) -> list[Criterion]:
    query = select(Criterion).where(Criterion.board_id == board_id)
    if archived is not None:
        query = query.where(Criterion.is_archived == archived)
    return list(session.scalars(query.order_by(Criterion.id)))


def member(session: Session, board_id: int, person_id: int) -> Member | None:
    """A person's membership, whether active or not."""
    return session.scalar(_MEMBER, {"board": board_id, "person": person_id})


def members(session: Session, board_id: int) -> list[Member]:
    """The active members, in the order that they joined."""
    query = select(Member).where(Member.board_id == board_id, Member.is_active)
    return list(session.scalars(query.options(joinedload(Member.person)).order_by(Member.id)))


def of_person(session: Session, person_id: int) -> list[Board]:
    """A person's boards, the current one first."""
    query = select(Board).join(Member).where(Member.person_id == person_id, Member.is_active)
    return list(session.scalars(query.order_by(Member.recency.desc(), Member.id.desc())))


def of_group(session: Session, group_id: int) -> list[Board]:
    """A group's boards, the current one first."""
    query = select(Board).join(Attachment).where(Attachment.group_id == group_id)
    return list(session.scalars(query.order_by(Attachment.recency.desc())))


def has_two_items(session: Session, board_id: int) -> bool:
    second = select(Item.id).where(Item.board_id == board_id, ~Item.is_archived).offset(1).limit(1)
    return session.scalar(second) is not None
