"""Working out what an import would do, without changing anything."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlalchemy import select

from bot import names
from bot.errors import OverLimit
from bot.formats.contents import Contents, Entry, Kind, Limits
from bot.settings import Settings
from bot.usecases import criteria as criteria_of
from bot.usecases import labels
from bot.usecases.imports import listing, statements
from bot.usecases.imports.listing import Listing
from bot.usecases.imports.statements import Fate, Placed
from bot.usecases.limits import require_room
from bot.usecases.templates import OVERALL, TEMPLATES
from bot.usecases.work import Work
from storage import boards
from storage.models import Board, Item, Member


@dataclass(frozen=True)
class Options:
    """With a sender, a file speaks for them alone; otherwise for everyone that it names."""

    sender: Member | None = None
    is_from_chat: bool = False
    person: str | None = None  # from chat, whose rows are the sender's; else whose the unnamed are
    criterion: str | None = None  # for rows that name none
    only_present: bool = False


@dataclass
class Plan:
    contents: Contents
    options: Options
    listing: Listing
    item_total: int = 0
    criterion_total: int = 0
    new_criteria: dict[str, str | None] = field(default_factory=dict)  # name: wording
    used_criteria: list[str] = field(default_factory=list)
    speakers: dict[str, Member | None] = field(default_factory=dict)  # None: not a member yet
    to_write: list[Placed] = field(default_factory=list)
    fates: Counter[tuple[Kind, Fate]] = field(default_factory=Counter)

    @property
    def is_empty(self) -> bool:
        return not (
            self.listing.added or self.listing.updated or self.to_write or self.new_criteria
        )

    def require_room(self, settings: Settings) -> None:
        require_room(settings, self.item_total, self.criterion_total)


def limits_of(settings: Settings) -> Limits:
    """A library may be larger than a board, if only the items on the board are taken from it."""
    return Limits(
        settings.max_file_mb, settings.max_name_length, items=10 * max(settings.max_scores, 1000)
    )


def plan(work: Work, board: Board | None, contents: Contents, options: Options) -> Plan:
    """Without a board, what the import would put on a new one."""
    board_id = board.id if board else 0
    items = list(work.session.scalars(select(Item).where(Item.board_id == board_id)))
    longest = work.settings.max_name_length
    made = Plan(
        contents, options, listing.plan(items, contents.entries, options.only_present, longest)
    )
    made.item_total = sum(not item.merged_into_id for item in items) + len(made.listing.added)
    members = _members(work, board_id, made)
    criteria = _Criteria(work, board_id, made)
    made.to_write = statements.sift(work, _placed(work, made, members, criteria), made.fates)
    criteria.count()
    return made


def _members(work: Work, board_id: int, made: Plan) -> dict[str | None, int | str]:
    """Whose each name in the files is."""
    options, people = made.options, made.contents.people
    if options.is_from_chat:
        sender = options.sender.id if options.sender else labels.IMPORTER
        own = people if len(people) == 1 else [options.person]
        return dict.fromkeys([None, *own], sender)
    importer = names.checked(options.person or labels.IMPORTER, work.settings.max_name_length)
    has_unnamed = any(said.person is None for said in made.contents.statements)
    named: dict[str | None, str] = (
        {None: importer} if has_unnamed or options.person or not people else {}
    )
    named |= {person: person for person in people}
    roll, spelled = labels.Roll(work, board_id), dict[str, str]()
    members: dict[str | None, int | str] = {}
    for person, name in named.items():
        name = spelled.setdefault(names.folded(name), name)
        member = made.speakers[name] = roll.find(name)
        members[person] = member.id if member else name
    total = roll.active + sum(member is None for member in made.speakers.values())
    if total > work.settings.max_members:
        raise OverLimit(
            f"That would make {total:,} members; a board can have {work.settings.max_members}."
            " Nothing was changed."
        )
    return members


class _Criteria:
    def __init__(self, work: Work, board_id: int, made: Plan) -> None:
        self._work, self._made = work, made
        everything = boards.criteria(work.session, board_id, archived=None)
        self._known = {names.folded(each.name): each for each in everything}
        self._active = [each for each in everything if not each.is_archived]
        only = self._active[0].name if len(self._active) == 1 else OVERALL
        self._default = names.checked(made.options.criterion or only, work.settings.max_name_length)
        self._found: dict[str | None, int | str] = {}
        self._new: dict[str, str] = {}
        for name in () if made.options.only_present else made.contents.criteria:
            self.find(name)

    def find(self, given: str | None) -> int | str:
        if given not in self._found:
            name = given or self._default
            known = self._known.get(names.folded(name))
            name = known.name if known else self._new.setdefault(names.folded(name), name)
            self._found[given] = known.id if known else name
            if name not in self._made.used_criteria[:100]:
                self._made.used_criteria.append(name)
        return self._found[given]

    def count(self) -> None:
        made, declared = self._made, self._made.contents.criteria
        # A file with a template's criteria, such as the notebook's, gets its questions too.
        fitting = (t.criteria for t in TEMPLATES if len(self._new.keys() & t.criteria) > 1)
        wordings = next(fitting, {})
        order = [key for key in wordings if key in self._new and not declared] + list(self._new)
        for key in order:
            made.new_criteria[self._new[key]] = declared.get(self._new[key]) or wordings.get(key)
        overall = self._known.get(OVERALL)
        makes_way = (
            overall in self._active
            and self._new
            and overall.name not in made.used_criteria
            and criteria_of.is_unused(self._work, overall)
        )
        made.criterion_total = max(len(self._active) + len(self._new) - bool(makes_way), 1)


def _placed(
    work: Work, made: Plan, members: dict[str | None, int | str], criteria: _Criteria
) -> Iterator[Placed]:
    items: dict[Entry, int | Entry] = {entry: entry for entry in made.listing.added}
    items.update(made.listing.present)
    for said in made.contents.statements:
        if said.person not in members:
            made.fates[said.kind, Fate.NOT_YOURS] += 1
        elif said.item not in items or (said.other and said.other not in items):
            made.fates[said.kind, Fate.OFF_BOARD] += 1
        else:
            # A date in the future would outrank all that is said until then, so it counts as none.
            said = said._replace(at=None) if said.at and said.at > work.now else said
            criterion = None if said.kind is Kind.TRIED else criteria.find(said.criterion)
            other = items[said.other] if said.other else None
            yield Placed(members[said.person], criterion, items[said.item], other, said)
