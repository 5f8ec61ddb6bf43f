"""What files say, whatever their format: plain values that can cross to another process."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from bot.errors import Mistake, OverLimit
from bot.names import shorten, tidy

if TYPE_CHECKING:
    from bot.formats.archive import Archive

WEIGHTS = (1.0, 0.5, 0.0, -0.5, -1.0)
# Attributes that tell apart two things of one name, the most telling first.
OF_THE_WORK = ("year", "author", "artist")
QUALIFIERS = (*OF_THE_WORK, "address", "location", "city")

Attributes = dict[str, str | float | None]  # None: the file has the column, and this cell is empty


class BadFile(Mistake):
    """A file is wrong or ambiguous. The text says where and why."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(where, cause)

    def __str__(self) -> str:
        return ": ".join(self.args)


@dataclass(frozen=True)
class Limits:
    file_mb: float = 10
    name_length: int = 200
    items: int = 50_000

    @property
    def size(self) -> int:
        return int(self.file_mb * 2**20)

    @property
    def unpacked_size(self) -> int:
        return 4 * self.size

    @property
    def rows(self) -> int:
        return int(max(self.file_mb, 1) * 20_000)

    @property
    def cells(self) -> int:
        return 10 * self.rows

    def check_size(self, file: str, size: int) -> None:
        if size > self.size:
            raise self.exceeded(file, f"is larger than {self.file_mb:g} MB")

    def check_table(self, file: str, rows: int, cells: int = 0) -> None:
        if rows > self.rows:
            raise self.exceeded(file, f"has more than {self.rows:,} rows")
        if cells > self.cells:
            raise self.exceeded(file, f"has more than {self.cells:,} cells")

    def check_items(self, file: str, items: int) -> None:
        if items > self.items:
            raise OverLimit(
                f"{file} lists more than {self.items:,} items, far more than a board holds."
            )

    def exceeded(self, file: str, how: str) -> OverLimit:
        return OverLimit(f"{file} {how}, which is the limit (the setting max_file_mb).")


@dataclass(eq=False)
class Entry:
    """An item as a file gives it."""

    name: str
    where: str
    id: str | None = None
    link: str | None = None
    attributes: Attributes = field(default_factory=dict)
    is_mention: bool = False  # only referred to, as in a comparison; `name` may be an id
    is_archived: bool = False

    @property
    def possible_id(self) -> str | None:
        """A bare mention may be a name or an id."""
        return self.id or (self.name if self.is_mention and not self.qualifiers else None)

    @property
    def qualifiers(self) -> dict[str, str | float]:
        found = {name: self.attributes.get(name) for name in QUALIFIERS}
        return {name: value for name, value in found.items() if value is not None}


class Kind(StrEnum):
    ANSWER = "answer"
    RATING = "rating"
    TRIED = "tried mark"


class Statement(NamedTuple):
    """Someone's answer, rating or tried mark."""

    kind: Kind
    person: str | None  # None: whoever imports the file
    criterion: str | None  # None: the file names none
    item: Entry
    value: float  # a weight, a rating, or whether the item was tried
    other: Entry | None = None  # an answer's last item
    scale: float | None = None
    at: datetime | None = None


@dataclass
class Source:
    """How one table or list was understood."""

    file: str
    layout: str
    unit: str  # what its rows are called: line, row or record
    rows: int = 0
    duplicates: list[str] = field(default_factory=list)  # names that an earlier row has
    left_out: list[str] = field(default_factory=list)  # columns that are not stored
    notes: list[str] = field(default_factory=list)  # rows passed over, and guesses made


@dataclass
class Contents:
    entries: list[Entry] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    criteria: dict[str, str | None] = field(default_factory=dict)  # declared: name to wording
    sources: list[Source] = field(default_factory=list)
    archive: "Archive | None" = None  # if all this came from one whole-board export

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(said.person for said in self.statements if said.person))

    def extend(self, other: "Contents") -> None:
        self.entries += other.entries
        self.statements += other.statements
        self.criteria |= other.criteria
        self.sources += other.sources


def quoted(text: str) -> str:
    """A piece of a file, fit to stand in a message."""
    return f"“{shorten(tidy(text[:200]), 40)}”"


def written(value: str | float) -> str:
    """A value as people write it: 1984, not 1984.0."""
    return value if isinstance(value, str) else repr(value).removesuffix(".0")
