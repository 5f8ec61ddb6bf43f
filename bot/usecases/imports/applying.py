"""Carrying out an import in one transaction."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import insert, select

from bot import names
from bot.formats.contents import Contents, Kind
from bot.usecases import boards as board_cases
from bot.usecases import claims, criteria, labels
from bot.usecases.imports import planning
from bot.usecases.imports.listing import FIELDS
from bot.usecases.imports.planning import Options, Plan
from bot.usecases.imports.statements import TABLES
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Board, Import, Item, Person


@dataclass(frozen=True)
class Result:
    board: Board
    plan: Plan
    record: Import | None  # None if there was nothing to change


def onto_new_board(
    work: Work, name: str, creator: Person | None, contents: Contents, options: Options
) -> Result:
    plan = planning.plan(work, None, contents, options)
    plan.require_room(work.settings)
    board = board_cases.create(work, name, creator, {} if plan.new_criteria else None)
    if creator:
        plan.options = replace(options, sender=boards.member(work.session, board.id, creator.id))
    return Result(board, plan, _write(work, board, plan, work.revise(board.id, layout=True)))


def onto(work: Work, board: Board, contents: Contents, options: Options) -> Result:
    """The planning is done before the board is locked, and again only if it changed meanwhile."""
    seen = work.session.scalar(select(Board.revision).where(Board.id == board.id)) or 0
    plan = planning.plan(work, board, contents, options)
    if plan.is_empty:
        _admit_speakers(work, board, plan)
        return Result(board, plan, None)
    plan.require_room(work.settings)
    revision = work.revise(board.id, layout=True)
    if revision != seen + 1:
        work.session.expire_all()
        plan = planning.plan(work, board, contents, options)
        plan.require_room(work.settings)
    return Result(board, plan, _write(work, board, plan, revision))


def _admit_speakers(work: Work, board: Board, plan: Plan) -> list[int]:
    """Make members of the people that files name, where they are needed; returns the new ones."""
    speaking = {each.member for each in plan.to_write}
    needs_admin = not any(
        each.is_admin and each.person.telegram_id for each in boards.members(work.session, board.id)
    )
    importer = names.folded(plan.options.person or labels.IMPORTER)
    added = []
    for name, member in plan.speakers.items():
        is_importer = names.folded(name) == importer
        if member is None and (name in speaking or (is_importer and needs_admin)):
            is_admin = is_importer and (needs_admin or not plan.options.person)
            member = plan.speakers[name] = claims.placeholder(work, board, name, is_admin)
            added.append(member.id)
    return added


def _write(work: Work, board: Board, plan: Plan, revision: int) -> Import:
    sender, listing = plan.options.sender, plan.listing
    record = work.add(Import(board_id=board.id, member_id=sender and sender.id, at=work.now))
    before = {each.name: each.wording for each in boards.criteria(work.session, board.id)}
    in_use = {name: None for name in plan.used_criteria if name in before}
    new = criteria.add(work, board.id, in_use | plan.new_criteria) if plan.new_criteria else []
    after = {each.name for each in boards.criteria(work.session, board.id)}
    record.changes = {
        "members": _admit_speakers(work, board, plan),
        "criteria": [criterion.id for criterion in new],
        "displaced": {name: before[name] for name in before.keys() - after},
        "items": [
            [item.id, {name: getattr(item, name) for name in FIELDS}, values]
            for item, values in listing.updated.items()
        ],
    }
    for item, values in listing.updated.items():
        for name, value in values.items():
            setattr(item, name, value)
    work.session.flush()

    stamp = {"board_id": board.id, "import_id": record.id}
    item_ids = insert_items(work, board, [values | stamp for values in listing.added.values()])
    items: dict[Any, int] = {entry: item_ids[row["key"]] for entry, row in listing.added.items()}
    named: dict[Any, int] = {criterion.name: criterion.id for criterion in new}
    members: dict[Any, int] = {name: member.id for name, member in plan.speakers.items() if member}
    members |= {labels.IMPORTER: sender.id} if sender else {}
    rows: dict[Kind, list[dict[str, Any]]] = {kind: [] for kind in Kind}
    for member, criterion, one, other, said in plan.to_write:
        row: dict[str, Any] = {"member_id": members.get(member, member), "at": said.at or work.now}
        one = items.get(one, one)
        if said.kind is Kind.TRIED:
            row |= {"item_id": one, "tried": bool(said.value)}
        elif said.kind is Kind.RATING:
            row |= {"item_id": one, "value": said.value, "scale": said.scale}
        else:
            row |= {"first_id": one, "last_id": items.get(other, other), "weight": said.value}
        if criterion is not None:
            row["criterion_id"] = named.get(criterion, criterion)
        rows[said.kind].append(row | stamp | {"revision": revision})
    for kind, table in TABLES.items():
        observations.append(work.session, table, rows[kind])
    return record


def insert_items(work: Work, board: Board, rows: list[dict[str, Any]]) -> dict[str, int]:
    """Returns the ids of all the board's items, by key."""
    if rows:
        work.session.connection().execute(insert(Item), rows)
    keyed = work.session.execute(select(Item.key, Item.id).where(Item.board_id == board.id))
    return dict(keyed.all())
