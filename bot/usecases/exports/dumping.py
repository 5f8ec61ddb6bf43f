"""A whole board, with its history, members and groups, as one value."""

from typing import Any

from sqlalchemy import select

from bot.formats.archive import Archive
from bot.usecases import people
from bot.usecases.labels import Roll
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import (
    Answer,
    Attachment,
    Base,
    Board,
    Departure,
    Fit,
    Group,
    Item,
    Observation,
    Rating,
    Reminder,
    TriedMark,
)


def dump(work: Work, board: Board) -> Archive:
    session, roll = work.session, Roll(work, board.id)
    items = session.scalars(select(Item).where(Item.board_id == board.id).order_by(Item.id)).all()
    criteria = boards.criteria(session, board.id, archived=None)
    keys: dict[int | None, str] = {item.id: item.key for item in items}
    references: dict[str, tuple[str, dict[Any, str]]]
    references = {"member_id": ("person", roll.labels), "item_id": ("item", keys)}
    references |= {"first_id": ("first", keys), "last_id": ("last", keys)}
    references |= {"criterion_id": ("criterion", {each.id: each.name for each in criteria})}

    def history(kind: type[Observation]) -> list[dict[str, Any]]:
        query = select(kind).where(kind.board_id == board.id).order_by(kind.id)
        named = [(column, *to) for column, to in references.items() if hasattr(kind, column)]
        return [
            row
            | {field: names[row[column]] for column, field, names in named}
            | {"imported": row["import_id"] is not None}
            for row in (each._asdict() for each in observations.rows(session, kind, query))
        ]

    return Archive.model_validate(
        {
            "tossup": 1,
            "board": board,
            "criteria": [_columns(each) | {"number": each.id} for each in criteria],
            "items": [
                _columns(item)
                | {"number": item.id, "id": item.key, "imported": item.imported or None}
                | {"merged_into": keys.get(item.merged_into_id)}
                for item in items
            ],
            "members": _members(work, board, roll),
            "groups": _groups(work, board, roll),
            "answers": history(Answer),
            "ratings": history(Rating),
            "tried": history(TriedMark),
            "fit": session.get(Fit, board.id),
        }
    )


def _members(work: Work, board: Board, roll: Roll) -> list[dict[str, Any]]:
    owner = people.owner(work)
    chats: dict[int | None, int] = {g.id: g.chat_id for g in _attached(work, board).values()}
    theirs = Reminder.person_id.in_(member.person_id for member in roll.members)
    reminders = {
        each.person_id: each for each in work.session.scalars(select(Reminder).where(theirs))
    }
    return [
        _columns(member.person)
        | _columns(member)
        | {
            "number": member.id,
            "person": roll.labels[member.id],
            "is_owner": member.person is owner,
            "is_creator": member.person_id == board.creator_id,
            "via_group": chats.get(member.via_group_id),
            "reminder": reminders.get(member.person_id),
        }
        for member in roll.members
    ]


def _groups(work: Work, board: Board, roll: Roll) -> list[dict[str, Any]]:
    scalars = work.session.scalars
    labels = {member.person_id: roll.labels[member.id] for member in roll.members}
    groups = []
    for attachment, group in _attached(work, board).items():
        departed = scalars(select(Departure.person_id).where(Departure.group_id == group.id))
        reminders = scalars(select(Reminder).where(Reminder.group_id == group.id)).all()
        groups.append(
            _columns(group)
            | {"recency": attachment.recency, "reminders": reminders}
            | {"departed": [labels[person] for person in departed if person in labels]}
        )
    return groups


def _attached(work: Work, board: Board) -> dict[Attachment, Group]:
    query = select(Attachment, Group).join(Group).where(Attachment.board_id == board.id)
    return dict(work.session.execute(query).all())


def _columns(row: Base) -> dict[str, Any]:
    return {column.key: getattr(row, column.key) for column in row.__table__.columns}
