"""Which of a file's answers, ratings and tried marks an import writes."""

from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from bot.formats.contents import BadFile, Entry, Kind, Statement, quoted
from bot.usecases.work import Work
from storage import observations
from storage.models import Answer, Observation, Rating, TriedMark

TABLES: dict[Kind, type[Observation]] = {
    Kind.ANSWER: Answer,
    Kind.RATING: Rating,
    Kind.TRIED: TriedMark,
}


class Fate(Enum):
    NEW = auto()
    CHANGED = auto()
    SAME = auto()
    REPLACED = auto()  # by a later row of the file
    OUTDATED = auto()  # by what the board has, from chat or a newer file
    OFF_BOARD = auto()
    NOT_YOURS = auto()


class Placed(NamedTuple):
    """A statement in the board's terms: ids, or names and entries for what is not there yet."""

    member: int | str
    criterion: int | str | None
    item: int | Entry
    other: int | Entry | None
    said: Statement

    @property
    def subject(self) -> Hashable:
        return self.said.kind, self.member, self.criterion, frozenset((self.item, self.other))


class _Stored(NamedTuple):
    item: int
    value: float | None
    scale: float | None
    at: datetime
    is_imported: bool


def sift(work: Work, placed: Iterable[Placed], fates: Counter[tuple[Kind, Fate]]) -> list[Placed]:
    """The statements to write. Each statement is counted under its fate."""
    latest: dict[Hashable, Placed] = {}
    for each in placed:
        if each.item == each.other:
            one, other = each.said.item, each.said.other or each.said.item
            raise BadFile(other.where, f"{quoted(one.name)} and {quoted(other.name)} are one item.")
        subject = each.subject
        if earlier := latest.get(subject):
            fates[each.said.kind, Fate.REPLACED] += 1
            if _is_dated_after(earlier.said, each.said):
                continue
            del latest[subject]
        latest[subject] = each
    history = _History(work, {e.member for e in latest.values() if isinstance(e.member, int)})
    fated = [(each, history.fate(subject, each)) for subject, each in latest.items()]
    fates.update((each.said.kind, fate) for each, fate in fated)
    return [each for each, fate in fated if fate in (Fate.NEW, Fate.CHANGED)]


def _is_dated_after(one: Statement, other: Statement) -> bool:
    is_visit = one.kind is Kind.TRIED  # having been there is not undone by a list of wishes
    if is_visit and other.value:
        return False
    return bool(one.at and other.at and one.at > other.at)


class _History:
    """What these members have said so far."""

    def __init__(self, work: Work, member_ids: set[int]) -> None:
        self._stored: dict[Hashable, _Stored] = {}
        self._judged: set[tuple[int, int | None]] = set()  # members and items
        self._untried: dict[Hashable, datetime] = {}  # as they said in chat
        for kind, table in TABLES.items() if member_ids else ():
            query = observations.latest(table, table.member_id.in_(member_ids))
            for row in observations.rows(work.session, table, query):
                self._learn(kind, row)

    def fate(self, subject: Hashable, each: Placed) -> Fate:
        said, stored = each.said, self._stored.get(subject)
        if stored:
            value = said.value if stored.item == each.item else -said.value
            if (value, said.scale) == (stored.value, stored.scale):
                return Fate.SAME
            if said.at < stored.at if said.at else not stored.is_imported:
                return Fate.OUTDATED
        if said.kind is not Kind.TRIED:
            for item in (each.item, each.other):
                denied = self._untried.get((each.member, item))
                if denied and not (said.at and said.at > denied):
                    return Fate.OUTDATED
        elif not said.value and (each.member, each.item) in self._judged:
            return Fate.OUTDATED
        return Fate.CHANGED if stored and stored.value is not None else Fate.NEW

    def _learn(self, kind: Kind, row: Any) -> None:
        criterion = other = scale = None
        if kind is Kind.ANSWER:
            criterion, item, other, value = row.criterion_id, row.first_id, row.last_id, row.weight
        elif kind is Kind.RATING:
            criterion, item, value, scale = row.criterion_id, row.item_id, row.value, row.scale
        else:
            item, value = row.item_id, row.tried
        member, is_imported = row.member_id, row.import_id is not None
        subject = kind, member, criterion, frozenset((item, other))
        self._stored[subject] = _Stored(item, value, scale, row.at, is_imported)
        if kind is not Kind.TRIED and value is not None:
            self._judged.update([(member, item), (member, other)])
        elif value is False and not is_imported:
            self._untried[member, item] = row.at
