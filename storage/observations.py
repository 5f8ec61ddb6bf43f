"""Reading the history of answers, ratings and tried marks."""

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Row, Select, delete, func, insert, select, tuple_
from sqlalchemy.orm import Session

from storage.models import Answer, Observation, Rating, TriedMark

Kind = TypeVar("Kind", bound=Observation)

# What a row is about. The sum and the gap of two ids name their pair in either order.
_SUBJECT: dict[type[Observation], tuple[Any, ...]] = {
    Answer: (
        Answer.criterion_id,
        Answer.first_id + Answer.last_id,
        func.abs(Answer.first_id - Answer.last_id),
    ),
    Rating: (Rating.criterion_id, Rating.item_id),
    TriedMark: (TriedMark.item_id,),
}
_VALUE: dict[type[Observation], Any] = {
    Answer: Answer.weight,
    Rating: Rating.value,
    TriedMark: TriedMark.tried,
}


def latest(kind: type[Kind], *where: ColumnElement[bool]) -> Select[Any]:
    """Each member's last word on each subject, withdrawals included, oldest first."""
    newest = select(func.max(kind.id)).where(*where).group_by(kind.member_id, *_SUBJECT[kind])
    return select(kind).where(kind.id.in_(newest.correlate(None))).order_by(kind.id)


def standing(kind: type[Kind], *where: ColumnElement[bool]) -> Select[Any]:
    """The rows that stand, oldest first. `where` must keep or drop whole subjects."""
    return latest(kind, *where).where(_VALUE[kind].is_not(None))


def rows(session: Session, kind: type[Kind], query: Select[Any]) -> Sequence[Row[Any]]:
    """A query's result as plain rows, several times faster to read in bulk than objects."""
    return session.execute(query.with_only_columns(*kind.__table__.columns)).all()


def count(session: Session, query: Select[Any]) -> int:
    return session.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0


def append(session: Session, kind: type[Kind], new_rows: list[dict[str, Any]]) -> None:
    """Insert many rows at once, in order."""
    if new_rows:
        session.connection().execute(insert(kind), new_rows)


def drop_overlap(session: Session, kind: type[Kind], member_id: int, other_id: int) -> None:
    """Delete a member's rows on the subjects on which another has spoken."""
    spoken = select(*_SUBJECT[kind]).where(kind.member_id == other_id).correlate(None)
    session.connection().execute(
        delete(kind).where(kind.member_id == member_id, tuple_(*_SUBJECT[kind]).in_(spoken))
    )


def drop_withdrawn(session: Session, kind: type[Kind], where: ColumnElement[bool]) -> None:
    """Delete the whole history of the subjects on which the last word is a withdrawal."""
    subject = kind.member_id, *_SUBJECT[kind]
    withdrawn = latest(kind, where).where(_VALUE[kind].is_(None)).order_by(None)
    subjects = withdrawn.with_only_columns(*subject).correlate(None)
    session.connection().execute(delete(kind).where(where, tuple_(*subject).in_(subjects)))


def on_pair(criterion_id: int, one: int, other: int) -> ColumnElement[bool]:
    pair = (one, other)
    return (
        (Answer.criterion_id == criterion_id) & Answer.first_id.in_(pair) & Answer.last_id.in_(pair)
    )


def involving(item_id: int) -> ColumnElement[bool]:
    return (Answer.first_id == item_id) | (Answer.last_id == item_id)


def tried_items(session: Session, member_id: int) -> dict[int, bool]:
    """Whether a member has tried each item that they have said anything about."""
    said = [
        (answer.revision, 0, item_id, True)
        for answer in rows(session, Answer, standing(Answer, Answer.member_id == member_id))
        for item_id in (answer.first_id, answer.last_id)
    ]
    said += [
        (rating.revision, 0, rating.item_id, True)
        for rating in rows(session, Rating, standing(Rating, Rating.member_id == member_id))
    ]
    marks = rows(session, TriedMark, standing(TriedMark, TriedMark.member_id == member_id))
    said += [(mark.revision, 1, mark.item_id, mark.tried) for mark in marks]
    return {item_id: tried for _, _, item_id, tried in sorted(said)}


def answers_by_member(session: Session, board_id: int) -> dict[int, int]:
    """How many standing answers each contributor has."""
    query = standing(Answer, Answer.board_id == board_id).order_by(None).group_by(Answer.member_id)
    counts = session.execute(query.with_only_columns(Answer.member_id, func.count()))
    return {row[0]: row[1] for row in counts}


def unspoken(session: Session, criterion_id: int, item_ids: Collection[int]) -> set[int]:
    """Those of the items that have no standing answer or rating on the criterion."""
    involved = Answer.first_id.in_(item_ids) | Answer.last_id.in_(item_ids)
    answers = standing(Answer, Answer.criterion_id == criterion_id, involved)
    ratings = standing(Rating, Rating.criterion_id == criterion_id, Rating.item_id.in_(item_ids))
    pairs = session.execute(answers.with_only_columns(Answer.first_id, Answer.last_id))
    rest = set(item_ids).difference(*pairs)
    return rest and rest - set(session.scalars(ratings.with_only_columns(Rating.item_id)))
