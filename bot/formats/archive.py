"""The JSON export: a whole board with its history, from which it can be restored."""

from collections.abc import Container, Hashable, Iterable
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from bot.formats.columns import is_link
from bot.formats.contents import (
    WEIGHTS,
    BadFile,
    Contents,
    Entry,
    Kind,
    Limits,
    Source,
    Statement,
    quoted,
)
from bot.names import folded, tidy


def _name(text: str, info: ValidationInfo) -> str:
    longest = info.context.name_length if info.context else len(text)
    if not 0 < len(name := tidy(text)) <= longest:
        raise ValueError(f"should have 1 to {longest} characters")
    return name


def _weight(weight: float) -> float:
    if weight not in WEIGHTS:
        raise ValueError("should be 1, 0.5, 0, -0.5 or -1")
    return weight


def _recent(moment: Any) -> Any:
    if not 1900 <= moment.year < 9999:
        raise ValueError("should be from 1900 on")
    return moment


Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, AfterValidator(tidy), Field(min_length=1, max_length=1000)]
Link = Annotated[str, AfterValidator(lambda text: text if is_link(text) else None)]
Moment = Annotated[AwareDatetime, AfterValidator(_recent)]
Count = Annotated[int, Field(ge=0, lt=2**30)]
TelegramId = Annotated[int, Field(gt=-(2**62), lt=2**62)]
Number = Annotated[float, Field(gt=-1e16, lt=1e16)]
Scale = Annotated[float, Field(ge=1e-6, lt=1e16)]


class Part(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False)


class Reminder(Part):
    thread_id: Count | None
    is_digest: bool
    days: Annotated[int, Field(ge=0, lt=128)]
    minute: Annotated[int, Field(ge=0, lt=24 * 60)] | None
    zone: Text | None
    due_at: Moment | None


class Board(Part):
    name: Text
    created_at: Moment
    invite_token: Text


class Criterion(Part):
    number: Count  # what the stored fit calls it; likewise for items and members
    name: Name
    wording: Text | None = None
    is_archived: bool = False


class Imported(Part):
    ids: list[Text] = []
    name: Text | None = None
    shown_as: Text | None = None
    link: Link | None = None
    attributes: dict[Text, Text | Number] = {}


class Item(Part):
    number: Count | None = None
    id: Text
    name: Name
    link: Link | None = None
    attributes: dict[Name, Name | Number] = {}
    is_archived: bool = False
    merged_into: Text | None = None
    imported: Imported | None = None


class Member(Part):
    number: Count
    person: Text  # unlike `name`, no two are the same
    name: Text
    key: Text | None
    telegram_id: TelegramId | None
    reachable: bool
    is_owner: bool
    is_creator: bool
    joined_at: Moment
    is_admin: bool
    is_active: bool
    barred_token: Text | None
    via_group: TelegramId | None
    recency: Count
    rating_scale: Scale | None
    shares_taste: bool
    reminder: Reminder | None


class Group(Part):
    chat_id: TelegramId
    doubted_before: Moment | None
    reachable: bool
    recency: Count
    departed: list[Text]
    reminders: list[Reminder]


class Said(Part):
    """One row of the history. Without a value it withdraws the one before."""

    person: str
    at: Moment
    revision: Count = 0
    imported: bool = False


class Answer(Said):
    criterion: str
    first: str
    last: str
    weight: Annotated[float, AfterValidator(_weight)] | None


class Rating(Said):
    criterion: str
    item: str
    value: Number | None
    scale: Scale


class TriedMark(Said):
    item: str
    tried: bool | None


class Fit(Part):
    at: Moment
    hyperparameters: dict[str, Any]


class Archive(Part):
    tossup: Literal[1]  # the format's version
    board: Board
    criteria: list[Criterion]
    items: list[Item]
    members: list[Member]
    groups: list[Group]
    answers: list[Answer]
    ratings: list[Rating]
    tried: list[TriedMark]
    fit: Fit | None


def read(text: str, file: str, limits: Limits) -> Contents:
    limits.check_table(file, text.count("{") + text.count("["), text.count(","))
    try:
        archive = Archive.model_validate_json(text, context=limits)
    except ValidationError as error:
        problem = error.errors()[0]
        path = " ".join(str(p + 1) if isinstance(p, int) else p[:40] for p in problem["loc"][:3])
        cause = problem["msg"].removeprefix("Value error, ")
        if path == "tossup":
            cause = "a newer Tossup wrote this export. Upgrade to read it"
        raise BadFile(f"{file}, {tidy(path)}".rstrip(", "), f"{cause}.") from None
    _check(archive, file)
    return _standing(archive, file)


def _check(archive: Archive, file: str) -> None:
    """Everything that is referred to is there, once."""

    def distinct(what: str, keys: Iterable[Any]) -> set[Any]:
        seen = set()
        for key in keys:
            if key in seen:
                raise BadFile(file, f"the {what} {quoted(str(key))} is there twice.")
            seen.add(key)
        return seen

    def require(section: str, rows: list[Any], field: str, known: Container[Any]) -> None:
        for number, row in enumerate(rows, 1):
            if (value := getattr(row, field)) is not None and value not in known:
                raise BadFile(f"{file}, {section} {number}", f"{quoted(value)} is not listed.")

    distinct("id", (item.id for item in archive.items))
    distinct("item", (folded(item.name) for item in archive.items if not item.merged_into))
    distinct("criterion", (folded(criterion.name) for criterion in archive.criteria))
    distinct("Telegram id", filter(None, (member.telegram_id for member in archive.members)))
    distinct("group", (group.chat_id for group in archive.groups))
    people = distinct("person", (member.person for member in archive.members))
    items = {item.id for item in archive.items if not item.merged_into}
    criteria = {criterion.name for criterion in archive.criteria}
    if all(criterion.is_archived for criterion in archive.criteria):
        raise BadFile(file, "a board needs a criterion that is not archived.")
    require("items", archive.items, "merged_into", items)
    known = {"person": people, "criterion": criteria, "item": items, "first": items, "last": items}
    for section in ("answers", "ratings", "tried"):
        rows = getattr(archive, section)
        for field in known.keys() & (type(rows[0]).model_fields if rows else ()):
            require(section, rows, field, known[field])
    for number, answer in enumerate(archive.answers, 1):
        if answer.first == answer.last:
            raise BadFile(f"{file}, answers {number}", "an item is compared with itself.")


def _standing(archive: Archive, file: str) -> Contents:
    """The export as any other file: for a board that exists, or for one member's own part."""
    entries = {
        item.id: Entry(
            item.name, file, item.id, item.link, {**item.attributes}, False, item.is_archived
        )
        for item in archive.items
        if not item.merged_into
    }
    latest: dict[Hashable, tuple[Any, ...]] = {}
    for a in archive.answers:
        said = Kind.ANSWER, a.person, a.criterion, entries[a.first], a.weight, entries[a.last]
        latest[said[:3], frozenset((a.first, a.last))] = *said, None, a.at
    for r in archive.ratings:
        rated = Kind.RATING, r.person, r.criterion, entries[r.item]
        latest[rated] = *rated, r.value, None, r.scale, r.at
    for t in archive.tried:
        marked = Kind.TRIED, t.person, None, entries[t.item]
        latest[marked] = *marked, t.tried, None, None, t.at
    statements = [said for said in map(Statement._make, latest.values()) if said.value is not None]
    history = len(archive.answers) + len(archive.ratings) + len(archive.tried)
    source = Source(file, "a Tossup export", "record", len(archive.items) + history)
    if past := source.rows - len(statements) - len(entries):
        source.notes.append(f"History: {past:,} of these were since changed, withdrawn or merged.")
    criteria = {each.name: each.wording for each in archive.criteria if not each.is_archived}
    return Contents(list(entries.values()), statements, criteria, [source], archive)
