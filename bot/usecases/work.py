"""One unit of work: a transaction, a time, and access to the rankers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy.orm import Session

from bot.errors import Gone
from bot.settings import Settings
from bot.usecases.rankers import Rankers
from storage import boards
from storage.database import Database
from storage.models import Answer, Base, Criterion, Item, Member, Question

if TYPE_CHECKING:
    from ranking import Ranker

Row = TypeVar("Row", bound=Base)
Part = TypeVar("Part", Answer, Criterion, Item, Member, Question)


class Services:
    """What lives as long as the process. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.database_url)
        self.database.prepare()
        self.rankers = Rankers(settings.cache_mb * 2**20)

    @contextmanager
    def work(self, seal: Callable[["Work"], None] | None = None) -> Iterator["Work"]:
        """Commits when the block ends, unless it raises. `seal` runs once, in the transaction
        that holds the work's effect."""
        with self.database.session() as session:
            work = Work(self, session, seal)
            yield work
            work.commit()

    def close(self) -> None:
        self.database.close()


class Work:
    def __init__(
        self, services: Services, session: Session, seal: Callable[["Work"], None] | None
    ) -> None:
        self.settings = services.settings
        self.session = session
        self.now = datetime.now(UTC)
        self._rankers = services.rankers
        self._seal = seal
        self.has_revised = False

    def get(self, kind: type[Row], row_id: int) -> Row:
        row = self.session.get(kind, row_id)
        if row is None:
            raise Gone
        return row

    def part(self, kind: type[Part], row_id: int, board_id: int) -> Part:
        """A row whose id came from outside, and so may be another board's."""
        row = self.get(kind, row_id)
        if row.board_id != board_id:
            raise Gone
        return row

    def add(self, row: Row) -> Row:
        """Insert a row now, so that it has its id."""
        self.session.add(row)
        self.session.flush()
        return row

    def revise(self, board_id: int, layout: bool = False) -> int:
        """Call before a write that bears on a ranking; it locks the board until the commit.

        `layout` is for anything but appending observations: items, criteria, attributes, the fit,
        or observations deleted or moved.
        """
        revision = boards.revise(self.session, board_id, self.now, layout)
        if revision is None:
            raise Gone
        self.has_revised = True
        return revision

    @contextmanager
    def ranker(self, board_id: int) -> Iterator["Ranker"]:
        """The board's up-to-date ranker, to read from. Its keys are row ids, as text.

        This commits first: a ranker sees only committed rows, and no database lock is held while
        it computes. So write the effect before, and keep SQL out of the block.
        """
        if self.has_revised:
            self.commit()
        else:
            self.session.commit()
        with self._rankers.open(self.session, board_id) as ranker:
            yield ranker

    def hold_still(self) -> None:
        """Until the next commit, all reads see one moment, whatever others write."""
        self.session.commit()
        connection = self.session.connection()
        is_sqlite = connection.dialect.name == "sqlite"
        connection.exec_driver_sql(
            "BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )

    def commit(self) -> None:
        if self._seal:
            self._seal(self)
        self.session.commit()
        self._seal = None

    def rollback(self) -> None:
        self.session.rollback()
        self.has_revised = False
