"""Rankers as a cache of the rows: built on demand, caught up by revision, and evicted."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row, bindparam, select
from sqlalchemy.orm import Session

from bot.errors import Gone
from storage import boards, observations
from storage.models import Answer, Board, Fit, Rating, TriedMark

if TYPE_CHECKING:
    from ranking import Ranker

COMMON_SCALE = 10  # so that 4.5/5 and 9/10 from one member mean the same
EVER = datetime.max.replace(tzinfo=UTC)

_REVISIONS = select(Board.revision, Board.layout_revision).where(Board.id == bindparam("board"))
_NEWS = {
    kind: observations.latest(
        kind,
        kind.board_id == bindparam("board"),
        kind.revision > bindparam("after"),
        kind.revision <= bindparam("until"),
        kind.at <= bindparam("at"),
    ).with_only_columns(*kind.__table__.columns)
    for kind in (Answer, Rating, TriedMark)
}


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    ranker: "Ranker | None" = None
    revision: int = -1
    size: int = 0
    used_at: float = 0


class Rankers:
    def __init__(self, budget_bytes: int) -> None:
        self._budget = budget_bytes
        self._entries: OrderedDict[int, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def open(self, session: Session, board_id: int) -> Iterator["Ranker"]:
        with self._lock:
            entry = self._entries.setdefault(board_id, _Entry())
            self._entries.move_to_end(board_id)
            entry.used_at = time.monotonic()
        with entry.lock:
            revisions = session.execute(_REVISIONS, {"board": board_id}).first()
            if revisions is None:
                self.forget(board_id)
                raise Gone
            # Out of the cache while it changes, so that a failure leaves nothing half done.
            ranker, entry.ranker = entry.ranker, None
            if ranker is None or entry.revision < revisions.layout_revision:
                del ranker  # a large one should not be held twice
                # Not from the caller's objects, which may be older than this revision.
                with Session(session.connection()) as fresh:
                    ranker = build(fresh, board_id, revisions.revision)
            elif entry.revision < revisions.revision:
                _replay(session, ranker, board_id, entry.revision, revisions.revision)
            session.commit()  # hands the connection back while the ranker computes
            entry.revision = revisions.revision
            yield ranker
            entry.ranker, grown = ranker, ranker.nbytes - entry.size
            entry.size += grown
        if grown > 0:
            self._evict()

    def forget(self, board_id: int) -> None:
        with self._lock:
            self._entries.pop(board_id, None)

    def forget_idle(self, seconds: float) -> bool:
        """Whether any had gone unused for this long."""
        long_ago = time.monotonic() - seconds
        with self._lock:
            idle = [board for board, entry in self._entries.items() if entry.used_at < long_ago]
        for board_id in idle:
            self.forget(board_id)
        return bool(idle)

    def _evict(self) -> None:
        with self._lock:
            total = sum(entry.size for entry in self._entries.values())
            while total > self._budget and len(self._entries) > 1:
                total -= self._entries.popitem(last=False)[1].size


def build(session: Session, board_id: int, revision: int, at: datetime = EVER) -> "Ranker":
    """A new ranker from the board's rows up to `revision`, as they stood at some time."""
    from ranking import Ranker  # NumPy is slow to import, and many commands need no ranking

    items = boards.items(session, board_id, archived=None)
    fit = session.get(Fit, board_id)
    ranker = Ranker(
        [str(item.id) for item in items],
        [str(criterion.id) for criterion in boards.criteria(session, board_id)],
        attributes={str(item.id): item.attributes for item in items if item.attributes},
        seed=board_id + revision,
        hyperparameters=fit.hyperparameters if fit else None,
        retired=[str(item.id) for item in items if item.is_archived],
    )
    _replay(session, ranker, board_id, -1, revision, at)
    return ranker


def _replay(
    session: Session, ranker: "Ranker", board_id: int, after: int, until: int, at: datetime = EVER
) -> None:
    span = {"board": board_id, "after": after, "until": until, "at": at}
    connection = session.connection()
    news = [(kind, row) for kind, query in _NEWS.items() for row in connection.execute(query, span)]
    news.sort(key=lambda each: each[1].revision)
    items, criteria = set(ranker.items), set(ranker.criteria)
    for kind, row in news:
        # Rows on an archived criterion are left out, as are those of a layout newer than ours.
        if kind is TriedMark:
            if str(row.item_id) in items:
                ranker.mark_tried(str(row.member_id), str(row.item_id), row.tried, at=row.at)
        elif str(row.criterion_id) not in criteria:
            continue
        elif kind is Answer:
            if str(row.first_id) in items and str(row.last_id) in items:
                _replay_answer(ranker, row)
        elif str(row.item_id) in items:
            _replay_rating(ranker, row)


def _replay_answer(ranker: "Ranker", row: Row[Any]) -> None:
    subject = str(row.member_id), str(row.criterion_id), str(row.first_id), str(row.last_id)
    if row.weight is None:
        ranker.withdraw(*subject)
    else:
        ranker.record(*subject, row.weight, at=row.at)


def _replay_rating(ranker: "Ranker", row: Row[Any]) -> None:
    subject = str(row.member_id), str(row.criterion_id), str(row.item_id)
    if row.value is None:
        ranker.withdraw_rating(*subject)
    else:
        ranker.rate(*subject, COMMON_SCALE * row.value / row.scale, at=row.at)
