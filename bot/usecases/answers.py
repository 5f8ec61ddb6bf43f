"""Recording what a member says, and taking it back."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from sqlalchemy import select

from bot.errors import Gone, Mistake
from bot.usecases import criteria, items
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Criterion, Item, Member, Question, TriedMark


class Response(IntEnum):
    """The keys of a card. Buttons carry these numbers."""

    FIRST_CLEARLY = 1
    FIRST_A_BIT = 2
    SAME = 3
    LAST_A_BIT = 4
    LAST_CLEARLY = 5
    FIRST_NOT_TRIED = 6
    LAST_NOT_TRIED = 7
    SKIP = 8

    @classmethod
    def of(cls, number: int, last: "Response") -> "Response":
        """From a button of a card whose keys go up to `last`."""
        if not cls.FIRST_CLEARLY <= number <= last:
            raise Gone
        return cls(number)

    @property
    def weight(self) -> float | None:
        return (Response.SAME - self) / 2 if self <= Response.LAST_CLEARLY else None


@dataclass(frozen=True)
class Pair:
    criterion: Criterion
    first: Item
    last: Item

    @classmethod
    def of(cls, work: Work, row: Question | Answer) -> "Pair":
        return cls.active(work, row.board_id, row.criterion_id, row.first_id, row.last_id)

    @classmethod
    def active(cls, work: Work, board_id: int, criterion: int, first: int, last: int) -> "Pair":
        """Raises Gone if any part has been archived or merged."""
        if first == last:
            raise Mistake("Choose two different items.")
        return cls(
            criteria.active(work, board_id, criterion),
            items.active(work, board_id, first),
            items.active(work, board_id, last),
        )


def respond(
    work: Work, member: Member, pair: Pair, response: Response, question: Question | None = None
) -> None:
    if response.weight is not None:
        record(work, member, pair, response.weight, question)
    elif response is not Response.SKIP:
        unknown = pair.first if response is Response.FIRST_NOT_TRIED else pair.last
        mark_tried(work, member, [unknown.id], False, question)


def record(
    work: Work, member: Member, pair: Pair, weight: float | None, question: Question | None = None
) -> None:
    """Replace the member's answer on the pair; with no weight, withdraw it."""
    work.session.add(
        Answer(
            **_stamp(work, member, question),
            criterion_id=pair.criterion.id,
            first_id=pair.first.id,
            last_id=pair.last.id,
            weight=weight,
        )
    )


def mark_tried(
    work: Work,
    member: Member,
    item_ids: Iterable[int],
    tried: bool | None,
    question: Question | None = None,
) -> None:
    stamp = _stamp(work, member, question)
    work.session.add_all(TriedMark(**stamp, item_id=item, tried=tried) for item in item_ids)


def standing_weight(work: Work, member: Member, pair: Pair) -> float | None:
    """The member's answer on the pair, as seen from its first item."""
    on_pair = observations.on_pair(pair.criterion.id, pair.first.id, pair.last.id)
    answer = work.session.scalar(
        observations.standing(Answer, Answer.member_id == member.id, on_pair)
    )
    return _seen_from(pair, answer) if answer else None


def revert(work: Work, member: Member, question: Question) -> None:
    """Bring back what stood before this question, unless the member has changed it since."""
    for kind, value in ((Answer, "weight"), (TriedMark, "tried")):
        own = select(kind.__table__).where(kind.member_id == member.id).order_by(kind.id.desc())
        said = work.session.execute(own.where(kind.question_id == question.id)).first()
        if said is None:
            continue
        if kind is Answer:  # by the row's items, not the question's: one may have been merged
            subject = observations.on_pair(said.criterion_id, said.first_id, said.last_id)
        else:
            subject = TriedMark.item_id == said.item_id
        latest, *before = work.session.execute(own.where(subject).limit(2)).mappings()
        if latest["id"] == said.id:
            earlier = {**before[0]} if before else {**latest, value: None, "question_id": None}
            revision = work.revise(member.board_id)
            work.session.add(kind(**earlier | {"id": None, "revision": revision}))


@dataclass(frozen=True)
class Given:
    answer: Answer
    pair: Pair
    weight: float  # seen from the pair's first item


def history(work: Work, member: Member, start: int, size: int) -> tuple[list[Given], int]:
    """Some of a member's standing answers, newest first, and how many there are."""
    query = observations.standing(Answer, Answer.member_id == member.id)
    page = query.order_by(None).order_by(Answer.id.desc()).offset(start).limit(size)
    answers = work.session.scalars(page).all()
    return [given(work, answer) for answer in answers], observations.count(work.session, query)


def own(work: Work, member: Member, answer_id: int) -> Given:
    """One of the member's answers as it stands now, from a button that may be old."""
    shown = work.get(Answer, answer_id)
    on_pair = observations.on_pair(shown.criterion_id, shown.first_id, shown.last_id)
    query = observations.standing(Answer, Answer.member_id == member.id, on_pair)
    answer = work.session.scalar(query) if shown.member_id == member.id else None
    if answer is None:
        raise Gone("That answer has been withdrawn.")
    pair = given(work, shown).pair
    return Given(answer, pair, _seen_from(pair, answer))


def given(work: Work, answer: Answer) -> Given:
    """An answer with its names, archived or not: a member can always withdraw what they said."""
    named = boards.items_by_id(work.session, (answer.first_id, answer.last_id))
    criterion = work.get(Criterion, answer.criterion_id)
    pair = Pair(criterion, named[answer.first_id], named[answer.last_id])
    return Given(answer, pair, _seen_from(pair, answer))


def _seen_from(pair: Pair, answer: Answer) -> float:
    return (answer.weight or 0) * (1 if answer.first_id == pair.first.id else -1)


def _stamp(work: Work, member: Member, question: Question | None) -> dict[str, object]:
    return {
        "board_id": member.board_id,
        "member_id": member.id,
        "at": work.now,
        "revision": work.revise(member.board_id),
        "question_id": question.id if question else None,
    }
