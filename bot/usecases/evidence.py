"""Why the ranking is as it is: one pair, one item, the splits, and the progress so far."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Row

from bot.usecases import answers, privacy
from bot.usecases.answers import Pair
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Criterion, Item, Member

if TYPE_CHECKING:
    from ranking import Duel, Standing

WIDE_SPLIT = 0.6  # of the widest; with enough answers tastes demonstrably differ on everything

# Below, `viewer` is the member who is looking in private, or None where others can see.


@dataclass(frozen=True)
class Versus:
    pair: Pair
    duel: "Duel"
    verdict: str  # the duel's, or "guess", or "open"
    tally: tuple[int, int, int] | None  # members for the first, for neither, for the last
    own_weight: float | None


def versus(work: Work, pair: Pair, viewer: Member | None) -> Versus:
    ids = pair.criterion.id, pair.first.id, pair.last.id
    with work.ranker(pair.criterion.board_id) as ranker:
        duel, contributors = ranker.duel(*map(str, ids)), len(ranker.people)
    verdict: str = duel.verdict
    if observations.unspoken(work.session, ids[0], ids[1:]):
        verdict = "guess"
    elif contributors == 2 and verdict not in ("clear", "leaning"):
        verdict = "open"  # to one of two, "split" or "alike" would give away the other's answer
    weights = [_towards(pair.first, row) for row in _standing(work, observations.on_pair(*ids))]
    tally = sum(w > 0 for w in weights), weights.count(0), sum(w < 0 for w in weights)
    own_weight = answers.standing_weight(work, viewer, pair) if viewer else None
    return Versus(pair, duel, verdict, tally if privacy.enough(len(weights)) else None, own_weight)


@dataclass(frozen=True)
class Record:
    """An item on one criterion."""

    criterion: Criterion
    rank: int
    of: int
    standing: "Standing"
    beat: list[Item]  # the best first
    lost_to: list[Item]  # the worst first
    is_own: bool  # the wins are the viewer's alone, for want of contributors


def records(work: Work, item: Item, viewer: Member | None, most: int) -> list[Record]:
    if item.is_archived:
        return []
    criteria = boards.criteria(work.session, item.board_id)
    with work.ranker(item.board_id) as ranker:
        tables = [ranker.standings(str(criterion.id)) for criterion in criteria]
    rows = _standing(work, observations.involving(item.id))
    result = []
    for criterion, table in zip(criteria, tables, strict=True):
        shown, is_own = _showable([r for r in rows if r.criterion_id == criterion.id], viewer)
        margins: dict[int, float] = defaultdict(float)
        for row in shown:
            margins[row.first_id + row.last_id - item.id] += _towards(item, row)
        order = [int(standing.item) for standing in table]
        beat = [other for other in order if margins.get(other, 0) > 0][:most]
        lost_to = [other for other in reversed(order) if margins.get(other, 0) < 0][:most]
        named, place = boards.items_by_id(work.session, beat + lost_to), order.index(item.id)
        wins, losses = ([named[other] for other in side] for side in (beat, lost_to))
        result.append(Record(criterion, place + 1, len(order), table[place], wins, losses, is_own))
    return result


def divisive(work: Work, criterion: Criterion, most: int) -> list[Item] | None:
    """The items that split the group most; None while too few have answered to say."""
    with work.ranker(criterion.board_id) as ranker:
        if not privacy.enough(len(ranker.people)):
            return None
        splits = ranker.divisive(str(criterion.id))
    splits = [split for split in splits if privacy.enough(split.contributors)][:most]
    ids = [int(split.item) for split in splits if split.spread >= WIDE_SPLIT * splits[0].spread]
    named = boards.items_by_id(work.session, ids)
    return [named[item] for item in ids]


@dataclass(frozen=True)
class Progress:
    items: int
    members: int
    answers: int | None
    own_answers: int | None
    certainty: list[tuple[Criterion, float]]
    worth_more: bool


def progress(work: Work, board_id: int, viewer: Member | None) -> Progress:
    criteria, members = (
        boards.criteria(work.session, board_id),
        boards.members(work.session, board_id),
    )
    with work.ranker(board_id) as ranker:
        certainty = [(criterion, ranker.certainty(str(criterion.id))) for criterion in criteria]
        worth_more = any(ranker.worth_asking(str(member.id)) for member in members)
        items = len(ranker.items) - len(ranker.retired)
    counts = observations.answers_by_member(work.session, board_id)
    return Progress(
        items=items,
        members=len(members),
        answers=sum(counts.values()) if privacy.enough(len(counts)) else None,
        own_answers=counts.get(viewer.id, 0) if viewer else None,
        certainty=certainty,
        worth_more=worth_more,
    )


@dataclass(frozen=True)
class Coverage:
    names: list[str]  # best first
    pairs: list[tuple[int, int]]  # positions in `names`
    is_own: bool


def coverage(work: Work, criterion: Criterion, viewer: Member | None) -> Coverage:
    """Which pairs have been compared."""
    with work.ranker(criterion.board_id) as ranker:
        order = [int(standing.item) for standing in ranker.standings(str(criterion.id))]
    named = boards.items_by_id(work.session, order)
    position = {item: index for index, item in enumerate(order)}
    rows, is_own = _showable(_standing(work, Answer.criterion_id == criterion.id), viewer)
    pairs = [
        (position[row.first_id], position[row.last_id])
        for row in rows
        if row.first_id in position and row.last_id in position
    ]
    return Coverage([named[item].name for item in order], pairs, is_own)


def _standing(work: Work, where: ColumnElement[bool]) -> list[Row[Any]]:
    return list(observations.rows(work.session, Answer, observations.standing(Answer, where)))


def _showable(rows: list[Row[Any]], viewer: Member | None) -> tuple[list[Row[Any]], bool]:
    """All the answers if enough members gave them, else the viewer's own; and which it is."""
    if privacy.enough(len({row.member_id for row in rows})):
        return rows, False
    return [row for row in rows if viewer and row.member_id == viewer.id], True


def _towards(item: Item, answer: Row[Any]) -> float:
    return answer.weight if answer.first_id == item.id else -answer.weight
