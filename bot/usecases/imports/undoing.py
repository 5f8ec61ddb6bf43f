"""Taking an import back."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, exists, select

from bot import names
from bot.errors import Gone
from bot.formats.contents import Kind
from bot.usecases import criteria
from bot.usecases.imports.statements import TABLES
from bot.usecases.templates import OVERALL
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Board, Criterion, Import, Item, Member, Person, Rating


@dataclass(frozen=True)
class Undone:
    statements: dict[Kind, int]
    items_removed: int
    items_kept: int  # others have answered on them since


def latest(work: Work, board: Board) -> Import:
    query = select(Import).where(Import.board_id == board.id).order_by(Import.id.desc())
    record = work.session.scalar(query.limit(1))
    if record and not record.changes.get("restored"):
        return record
    raise Gone(f"There is no import to undo on “{board.name}”.")


def undo(work: Work, record: Import) -> Undone:
    """Remove what an import brought. Whatever has been said or changed since stays."""
    session, board_id, changes = work.session, record.board_id, record.changes
    work.revise(board_id, layout=True)
    statements = {
        kind: session.connection()
        .execute(delete(table).where(table.import_id == record.id))
        .rowcount
        for kind, table in TABLES.items()
    }
    added = Item.import_id == record.id
    heirs = select(Item.merged_into_id).where(Item.merged_into_id.is_not(None)).correlate(None)
    unused = [
        ~exists().where(c == Item.id) for c in (Answer.first_id, Answer.last_id, Rating.item_id)
    ]
    gone = session.connection().execute(delete(Item).where(added, Item.id.not_in(heirs), *unused))
    kept = observations.count(session, select(Item).where(added))
    _restore_items(work, board_id, changes.get("items", []))
    _restore_criteria(work, board_id, changes)
    for member_id in changes.get("members", []):
        member = session.get(Member, member_id)
        has_spoken = (exists().where(table.member_id == member_id) for table in TABLES.values())
        if member and member.claim_code and not any(session.scalar(select(q)) for q in has_spoken):
            session.execute(delete(Person).where(Person.id == member.person_id))
    session.delete(record)
    return Undone(statements, gone.rowcount, kept)


def _restore_items(work: Work, board_id: int, changes: list[Any]) -> None:
    items = {item.id: item for item in boards.items(work.session, board_id, archived=None)}
    taken = {names.folded(item.name): item for item in items.values()}
    for item_id, before, written in reversed(changes):
        if item := items.get(item_id):
            if (
                item.name == written["name"]
                and taken.get(names.folded(before["name"]), item) is item
            ):
                taken.pop(names.folded(item.name))
                item.name = before["name"]
                taken[names.folded(item.name)] = item
            for name in ("link", "imported"):
                if getattr(item, name) == written[name]:
                    setattr(item, name, before[name])
            old, new, now = before["attributes"], written["attributes"], item.attributes
            merged = {k: (old if now.get(k) == new.get(k) else now).get(k) for k in old | now}
            item.attributes = {name: value for name, value in merged.items() if value is not None}


def _restore_criteria(work: Work, board_id: int, changes: dict[str, Any]) -> None:
    for criterion in boards.criteria(work.session, board_id, archived=None):
        if criterion.id in changes.get("criteria", []) and criteria.is_unused(work, criterion):
            work.session.delete(criterion)
    if not boards.criteria(work.session, board_id):
        left = {names.folded(c.name): c for c in boards.criteria(work.session, board_id, None)}
        for name, wording in (changes.get("displaced") or {OVERALL: None}).items():
            criterion = left.get(names.folded(name)) or work.add(
                Criterion(board_id=board_id, name=name, wording=wording)
            )
            criterion.is_archived = False
