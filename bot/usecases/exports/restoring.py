"""Making a new board from a whole-board export."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import exists, select, update

from bot.formats import archive as exported
from bot.formats.archive import Archive
from bot.formats.contents import BadFile
from bot.usecases import boards, claims, people
from bot.usecases.imports.applying import insert_items
from bot.usecases.limits import require_room
from bot.usecases.work import Work
from storage import observations
from storage.models import (
    Answer,
    Attachment,
    Base,
    Board,
    Criterion,
    Departure,
    Fit,
    Group,
    Import,
    Item,
    Member,
    Owner,
    Person,
    Rating,
    Reminder,
    TriedMark,
)


def restore(work: Work, name: str, archive: Archive) -> Board:
    """People and groups that the database already knows keep their own settings."""
    require_room(
        work.settings,
        sum(not item.merged_into for item in archive.items),
        sum(not criterion.is_archived for criterion in archive.criteria),
    )
    board = boards.create(work, name, None, {})
    board.created_at = archive.board.created_at
    if not _has(work, Board.invite_token == archive.board.invite_token):
        board.invite_token = archive.board.invite_token
    criteria = {
        each.name: work.add(Criterion(board_id=board.id, **_fields(each, Criterion))).id
        for each in archive.criteria
    }
    items = _items(work, board, archive.items)
    groups = {each.chat_id: _group(work, board, each) for each in archive.groups}
    members = {each.person: _member(work, board, each, groups) for each in archive.members}
    for each in archive.groups:
        for label in members.keys() & each.departed:
            person_id = members[label].person_id
            work.session.merge(Departure(group_id=groups[each.chat_id], person_id=person_id))
    member_ids = {label: member.id for label, member in members.items()}
    _history(work, board, archive, member_ids, criteria, items)
    if archive.fit:
        hyperparameters = _renamed(
            archive.fit.hyperparameters,
            items={str(each.number): str(items[each.id]) for each in archive.items},
            criteria={str(each.number): str(criteria[each.name]) for each in archive.criteria},
            people={str(each.number): str(member_ids[each.person]) for each in archive.members},
        )
        fit = {"at": archive.fit.at, "hyperparameters": hyperparameters, "diagnostics": {}}
        work.add(Fit(board_id=board.id, revision=0, **fit))
    return board


def _items(work: Work, board: Board, items: list[exported.Item]) -> dict[str, int]:
    rows = [
        _fields(item, Item)
        | {"board_id": board.id, "key": item.id}
        | {"imported": item.imported.model_dump() if item.imported else {}}
        for item in items
    ]
    ids = insert_items(work, board, rows)
    for item in items:
        if item.merged_into:
            merged = {"merged_into_id": ids[item.merged_into], "is_archived": True}
            work.session.execute(update(Item).where(Item.id == ids[item.id]).values(merged))
    return ids


def _group(work: Work, board: Board, given: exported.Group) -> int:
    group = work.session.scalar(select(Group).where(Group.chat_id == given.chat_id))
    if group is None:
        group = work.add(Group(**_fields(given, Group)))
        for reminder in {each.is_digest: each for each in given.reminders}.values():
            work.add(Reminder(group_id=group.id, **_fields(reminder, Reminder)))
    work.add(Attachment(group_id=group.id, board_id=board.id, recency=given.recency))
    return group.id


def _member(work: Work, board: Board, given: exported.Member, groups: dict[int, int]) -> Member:
    person = people.find(work, given.telegram_id) if given.telegram_id else None
    if person is None:
        person = work.add(Person(**_fields(given, Person)))
        if given.reminder:
            work.add(Reminder(person_id=person.id, **_fields(given.reminder, Reminder)))
    if given.is_owner and work.session.get(Owner, 1) is None:
        work.add(Owner(person_id=person.id))
    if given.is_creator:
        board.creator_id = person.id
    return work.add(
        Member(
            board_id=board.id,
            person_id=person.id,
            via_group_id=groups.get(given.via_group or 0),
            claim_code=claims.new_code() if given.is_active and not given.telegram_id else None,
            **_fields(given, Member),
        )
    )


def _history(
    work: Work,
    board: Board,
    archive: Archive,
    members: dict[str, int],
    criteria: dict[str, int],
    items: dict[str, int],
) -> None:
    record = work.add(Import(board_id=board.id, at=work.now, changes={"restored": True}))
    references = {"person": ("member_id", members), "criterion": ("criterion_id", criteria)}
    references |= {field: (f"{field}_id", items) for field in ("item", "first", "last")}
    sections: dict[Any, Sequence[exported.Said]] = {
        Answer: archive.answers,
        Rating: archive.ratings,
        TriedMark: archive.tried,
    }
    newest = 0
    for table, history in sections.items():
        rows = [said.model_dump() for said in history]
        for row in rows:
            for field in references.keys() & row:
                column, ids = references[field]
                row[column] = ids[row.pop(field)]
            row |= {"board_id": board.id, "import_id": record.id if row.pop("imported") else None}
            row["at"], newest = min(row["at"], work.now), max(newest, row["revision"])
        observations.append(work.session, table, rows)
    board.revision = board.layout_revision = newest + 1


def _renamed(
    stored: dict[str, Any], items: dict[str, str], criteria: dict[str, str], people: dict[str, str]
) -> dict[str, Any]:
    """A fit knows things by their row ids, which are new here."""
    from ranking.renaming import renamed  # loads NumPy

    try:
        return renamed(stored, items, criteria, people)
    except (TypeError, ValueError, AttributeError):
        raise BadFile("The export's fit", "it is damaged. Set “fit” to null.") from None


def _fields(part: exported.Part, table: type[Base]) -> dict[str, Any]:
    """The part's values that are columns of the table."""
    return part.model_dump(include=set(table.__table__.columns.keys()) - {"id"})


def _has(work: Work, condition: Any) -> bool:
    return bool(work.session.scalar(select(exists().where(condition))))
