"""A member's ratings: reading one as typed, recording, changing and withdrawing it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from bot import names
from bot.errors import Mistake
from bot.usecases import items
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Criterion, Item, Member, Rating

LARGEST_SCALE = 1000
MOST_READINGS = 20
_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"
_MARK = re.compile(
    rf"(?:^|,? |(?<!\d),)([-−]?{_NUMBER})(?: ?(?:/|out of) ?({_NUMBER}))?(?:,? |$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Typed:
    item: Item
    criterion: Criterion | None
    value: float | None = None
    scale: float | None = None


def read(work: Work, board_id: int, words: str) -> Typed:
    """Read `A[, criterion] [4.5[/5]]` or `A 4.5[/5] criterion`. Names may end in numbers."""
    words = names.tidy(words)
    criteria = {each.name: each for each in boards.criteria(work.session, board_id)}
    listed = work.session.scalars(
        select(Item.name).where(Item.board_id == board_id, ~Item.is_archived)
    )
    head, _, tail = words.rpartition(",")
    wholes = [words, head] if names.matches(tail.strip(), list(criteria)) else [words]
    is_a_name = not set(map(names.folded, listed)).isdisjoint(map(names.folded, wholes))
    marks = filter(None, (_MARK.match(words, start) for start in range(1, len(words))))
    # The last first, and of those that end together the longest: "9 out of 10" before "10".
    for mark in [] if is_a_name else sorted(marks, key=lambda mark: -mark.end())[:MOST_READINGS]:
        before, after = words[: mark.start()].rstrip(","), words[mark.end() :]
        if after and not names.matches(after, list(criteria)):
            continue
        item, criterion = items.with_criterion(work, board_id, before)
        value, scale = (_number(text) if text else None for text in mark.groups())
        criterion = names.find(after, criteria, "criterion") if after else criterion
        return Typed(item, criterion, value, scale)
    return Typed(*items.with_criterion(work, board_id, words))


def _number(text: str) -> float:
    number = round(float(text.replace(",", ".").replace("−", "-")), 2)
    if not 0 <= number <= LARGEST_SCALE:
        raise Mistake(f"A rating runs from 0 to its scale, which is at most {LARGEST_SCALE:,}.")
    return number


def usual_scale(work: Work, member: Member) -> float | None:
    """The scale that they chose, or else that of their latest rating, as from a file."""
    latest = select(Rating.scale).where(Rating.member_id == member.id).order_by(Rating.id.desc())
    scale = member.rating_scale or work.session.scalar(latest.limit(1))
    return scale if scale and scale <= LARGEST_SCALE else None


def choose_scale(member: Member, scale: float) -> None:
    member.rating_scale = _checked(scale)


def _checked(scale: float) -> float:
    if not 1 <= scale <= LARGEST_SCALE:
        raise Mistake(f"A scale is between 1 and {LARGEST_SCALE:,}, such as the 5 of 4.5/5.")
    return scale


def record(
    work: Work, member: Member, criterion: Criterion, item: Item, value: float, scale: float
) -> Rating:
    """Replace the member's rating. The first scale that they use becomes their usual one."""
    if value > _checked(scale):
        raise Mistake(
            f"{value:g} is more than {scale:g}, the top of the scale. For another scale, write it"
            " out, as in 7/10."
        )
    member.rating_scale = usual_scale(work, member) or scale
    before = standing(work, member, criterion, item)
    if before and (before.value, before.scale) == (value, scale):
        return before
    return _append(work, member, criterion, item, value, scale)


def withdraw(work: Work, member: Member, criterion: Criterion, item: Item) -> bool:
    """Returns whether there was a rating."""
    if before := standing(work, member, criterion, item):
        _append(work, member, criterion, item, None, before.scale)
    return before is not None


def standing(work: Work, member: Member, criterion: Criterion, item: Item) -> Rating | None:
    subject = Rating.criterion_id == criterion.id, Rating.item_id == item.id
    own = Rating.member_id == member.id
    return work.session.scalar(observations.standing(Rating, own, *subject))


class Rated(NamedTuple):
    item: Item
    criterion: Criterion
    rating: Rating


def history(work: Work, member: Member, start: int, size: int) -> tuple[list[Rated], int]:
    """Some of a member's standing ratings, newest first, and how many there are."""
    query = observations.standing(Rating, Rating.member_id == member.id)
    page = query.order_by(None).order_by(Rating.id.desc()).offset(start).limit(size)
    rows = work.session.scalars(page).all()
    named = boards.items_by_id(work.session, (row.item_id for row in rows))
    rated = [Rated(named[r.item_id], work.get(Criterion, r.criterion_id), r) for r in rows]
    return rated, observations.count(work.session, query)


def _append(
    work: Work, member: Member, criterion: Criterion, item: Item, value: float | None, scale: float
) -> Rating:
    return work.add(
        Rating(
            board_id=member.board_id,
            member_id=member.id,
            at=work.now,
            revision=work.revise(member.board_id),
            criterion_id=criterion.id,
            item_id=item.id,
            value=value,
            scale=scale,
        )
    )
