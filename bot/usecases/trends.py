"""An item's score over time, from the board as it stood at past dates."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, func, select

from bot.usecases import rankers
from bot.usecases.work import Work
from storage import observations
from storage.models import Answer, Board, Criterion, Item, Rating

if TYPE_CHECKING:
    from ranking import Ranker, Standing

SHORTEST = timedelta(days=1)
MOST_DATES = 8
FEWEST_DATES = 3
ROWS_TO_READ = 24_000  # over all dates, since each is a rebuild


@dataclass(frozen=True)
class Point:
    at: datetime
    rank: int
    of: int
    standing: "Standing"


def of_item(work: Work, item: Item, criterion: Criterion) -> list[Point]:
    """From the day of the first word on the item to now; empty if that is too short to show."""
    subjects: dict[type[Answer | Rating], ColumnElement[bool]] = {
        Answer: observations.involving(item.id),
        Rating: Rating.item_id == item.id,
    }
    spans = [
        work.session.execute(
            select(
                func.min(kind.at).filter(is_about, kind.criterion_id == criterion.id), func.count()
            ).where(kind.board_id == item.board_id)
        ).one()
        for kind, is_about in subjects.items()
    ]
    start = min((first for first, _ in spans if first), default=work.now) + SHORTEST / 2
    if work.now - start < SHORTEST / 2:
        return []
    rows = sum(count for _, count in spans)
    dates = max(FEWEST_DATES, min(MOST_DATES, ROWS_TO_READ // rows, (work.now - start).days + 2))
    revision = work.get(Board, item.board_id).revision
    past = [start + (work.now - start) * step / (dates - 1) for step in range(dates - 1)]
    points = [
        _point(rankers.build(work.session, item.board_id, revision, at), at, item, criterion)
        for at in past
    ]
    with work.ranker(item.board_id) as ranker:
        return [*points, _point(ranker, work.now, item, criterion)]


def _point(ranker: "Ranker", at: datetime, item: Item, criterion: Criterion) -> Point:
    standings = ranker.standings(str(criterion.id))
    place = [each.item for each in standings].index(str(item.id))
    return Point(at, place + 1, len(standings), standings[place])
