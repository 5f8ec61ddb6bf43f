"""The ratings that members would give, on their own scales."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import func

from bot.errors import Mistake
from bot.usecases import privacy, ratings
from bot.usecases.rankers import COMMON_SCALE
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Criterion, Item, Member, Rating


class Estimate(NamedTuple):
    predicted: float
    low: float  # of the 80% interval
    high: float
    scale: float


def _on_scale(common: tuple[float, ...], scale: float, is_signed: bool) -> Estimate:
    """Files may bring ratings below zero; only then can a prediction be."""
    floor = -scale if is_signed else 0
    predicted, low, high = (min(max(v * scale / COMMON_SCALE, floor), scale) for v in common)
    return Estimate(predicted, low, high, scale)


def of_item(
    work: Work, viewer: Member | None, item: Item
) -> list[tuple[Criterion, Rating | Estimate]]:
    """The viewer's rating on each criterion, or else a prediction. One made from the ratings of
    just one or two others would give theirs away."""
    if viewer is None or item.is_archived:
        return []
    query = observations.standing(Rating, Rating.board_id == item.board_id).order_by(None)
    raters = work.session.execute(
        query.with_only_columns(
            Rating.criterion_id, Rating.member_id, func.min(Rating.value), func.max(Rating.scale)
        ).group_by(Rating.criterion_id, Rating.member_id)
    ).all()
    if not raters:
        return []
    scale = ratings.usual_scale(work, viewer) or Counter(r[3] for r in raters).most_common()[0][0]
    is_signed = any((lowest or 0) < 0 for _, _, lowest, _ in raters)
    found: list[tuple[Criterion, Rating | Estimate]] = []
    for criterion in boards.criteria(work.session, item.board_id):
        members = [row.member_id for row in raters if row.criterion_id == criterion.id]
        if viewer.id in members and (own := ratings.standing(work, viewer, criterion, item)):
            found.append((criterion, own))
        elif viewer.id in members or privacy.enough(len(members)):
            with work.ranker(item.board_id) as ranker:
                common = ranker.predict_rating(str(viewer.id), str(criterion.id), str(item.id))
            found.append((criterion, _on_scale(common, scale, is_signed)))
    return found


def most_rated(work: Work, board_id: int) -> Criterion:
    def count(criterion: Criterion) -> int:
        query = observations.standing(Rating, Rating.criterion_id == criterion.id)
        return observations.count(work.session, query)

    return max(boards.criteria(work.session, board_id), key=count)


class Line(NamedTuple):
    member_id: int
    item: Item
    actual: float | None
    estimate: Estimate  # where there is an actual rating, made without it
    baseline: float | None = None


@dataclass(frozen=True)
class Report:
    lines: list[Line]
    folds: int
    scale: float  # the commonest, in which the errors are given

    @property
    def tested(self) -> list[Line]:
        return [line for line in self.lines if line.actual is not None]

    def error(self, of_baseline: bool = False) -> float:
        """The mean absolute error."""
        return self.scale * fmean(
            abs((baseline if of_baseline else estimate.predicted) - actual) / estimate.scale
            for _, _, actual, estimate, baseline in self.lines
            if actual is not None and baseline is not None
        )

    @property
    def coverage(self) -> float:
        return fmean(e.low <= (actual or 0) <= e.high for _, _, actual, e, _ in self.tested)


def report(
    work: Work, criterion: Criterion, member: Member | None, folds: int, refit: bool
) -> Report:
    """Everybody's ratings beside their predictions, or one member's. That member, or the only
    rater, also gets a prediction for each item that they have not rated."""
    work.hold_still()
    query = observations.standing(Rating, Rating.criterion_id == criterion.id)
    rows = {(r.member_id, r.item_id): r for r in observations.rows(work.session, Rating, query)}
    if len(rows) < 2:
        raise Mistake(f"“{criterion.name}” needs at least two ratings to test predictions on.")
    raters = {member_id for member_id, _ in rows}
    member = member or (work.get(Member, min(raters)) if len(raters) == 1 else None)
    items = {item.id: item for item in boards.items(work.session, criterion.board_id, None)}
    scale = Counter(row.scale for row in rows.values()).most_common()[0][0]
    scale = (ratings.usual_scale(work, member) if member else None) or scale
    is_signed = any(row.value < 0 for row in rows.values())
    with work.ranker(criterion.board_id) as ranker:
        validation = ranker.cross_validate(str(criterion.id), folds, refit)
        lines = []
        for item in items.values():
            if member and not item.is_archived and (member.id, item.id) not in rows:
                common = ranker.predict_rating(str(member.id), str(criterion.id), str(item.id))
                lines.append(Line(member.id, item, None, _on_scale(common, scale, is_signed)))
    for person, key, _, predicted, low, high, baseline in validation.rows:
        row = rows.get((int(person), int(key)))
        if row and (member is None or row.member_id == member.id):
            estimate = _on_scale((predicted, low, high), row.scale, is_signed)
            usual = baseline * row.scale / COMMON_SCALE
            lines.append(Line(row.member_id, items[row.item_id], row.value, estimate, usual))
    lines.sort(key=lambda line: (line.actual is None, line.member_id, -line.estimate.predicted))
    return Report(lines, validation.folds, scale)
