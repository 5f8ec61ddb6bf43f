"""Rounds: a short run of questions to one member, in chat or in the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, select

from bot.errors import Gone, TooFewItems
from bot.usecases import answers, payoffs
from bot.usecases.answers import Pair, Response
from bot.usecases.payoffs import Payoff
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Criterion, Item, Member, Outcome, Question, Round, TriedMark

if TYPE_CHECKING:
    import ranking

LENGTH = 7
PLACING_LENGTH = 5
LONGEST_RUN = 3  # of questions about one item
SKIPS_REST_FOR = timedelta(days=30)
NOT_TRIED_OFTEN = 3  # among the last LENGTH responses

_SETTLED = (Outcome.ANSWERED, Outcome.NOT_TRIED, Outcome.SKIPPED)
_OF_MEMBER = select(Question).where(Question.member_id == bindparam("member"))
_RECENT = (
    _OF_MEMBER.where(Question.outcome.in_(_SETTLED))
    .order_by(Question.settled_at.desc())
    .limit(LENGTH)
)
_PASSED_OVER = _OF_MEMBER.where(
    (Question.outcome == Outcome.SKIPPED) | Question.outcome.is_(None),
    Question.asked_at > bindparam("since"),
)
_OF_ROUND = select(Question).where(Question.round_id == bindparam("round")).order_by(Question.id)


@dataclass(frozen=True)
class Card:
    round: Round
    question: Question
    pair: Pair
    position: int
    undoable: Question | None
    often_not_tried: bool


Step = Card | Payoff


def start(
    work: Work,
    member: Member,
    criterion: Criterion | None = None,
    about: Item | None = None,
    pushed: bool = False,
) -> Step:
    """Begin a round; with `about`, one that finds that item's place."""
    if not boards.has_two_items(work.session, member.board_id):
        raise TooFewItems
    round_ = Round(
        member_id=member.id,
        started_at=work.now,
        length=PLACING_LENGTH if about else LENGTH,
        criterion_id=criterion.id if criterion else None,
        about_item_id=about.id if about else None,
        is_pushed=pushed,
    )
    if about and not observations.tried_items(work.session, member.id).get(about.id):
        answers.mark_tried(work, member, [about.id], True)  # they would not ask otherwise
    return current(work, member, work.add(round_))


def has_had_one(work: Work, member: Member) -> bool:
    return bool(work.session.scalar(select(Round.id).where(Round.member_id == member.id).limit(1)))


def own_question(work: Work, member: Member, question_id: int) -> Question | None:
    """None if it went with its criterion or an item."""
    question = work.session.get(Question, question_id)
    if question and question.member_id != member.id:
        raise Gone
    return question


def respond(work: Work, member: Member, question: Question, response: Response) -> str | None:
    """Settle an open question. If it can no longer be answered, store nothing and return why."""
    try:
        pair = Pair.of(work, question)
    except Gone as gone:
        return f"{gone} That answer was not stored."
    answers.respond(work, member, pair, response, question)
    question.settled_at = work.now
    if response.weight is not None:
        question.outcome = Outcome.ANSWERED
    else:
        question.outcome = Outcome.SKIPPED if response is Response.SKIP else Outcome.NOT_TRIED
    return None


def undo(work: Work, member: Member, question: Question) -> bool:
    """Take back a response and put its question again. False if there was none to take back."""
    if question.outcome not in _SETTLED:
        return False
    answers.revert(work, member, question)
    for other in work.session.scalars(_OF_ROUND, {"round": question.round_id}).all():
        if other is question or other.outcome is None:
            other.outcome = Outcome.DROPPED
    _put(work, member, round_of(work, question), _subject(question))
    return True


def round_of(work: Work, question: Question) -> Round:
    return work.get(Round, question.round_id or 0)


def current(work: Work, member: Member, round_: Round) -> Step:
    """Where a round stands: its open question, a new one, or its end."""
    asked = work.session.scalars(_OF_ROUND, {"round": round_.id}).all()
    settled = [question for question in asked if question.outcome in _SETTLED]
    recent = work.session.scalars(_RECENT, {"member": member.id}).all()
    undoable = recent[0] if recent else None
    often = _keeps_tapping_not_tried(work, member, recent)
    question = next((each for each in asked if each.outcome is None), None)
    if question and not _answerable(work, question):
        question.outcome, question = Outcome.DROPPED, None
    if question is None and len(settled) < round_.length:
        question = _choose(work, member, round_, settled, recent)
    if question is None:
        return payoffs.of_round(work, member, round_, settled, undoable, often)
    return Card(round_, question, Pair.of(work, question), len(settled) + 1, undoable, often)


def _keeps_tapping_not_tried(work: Work, member: Member, recent: Sequence[Question]) -> bool:
    """Since they last used the checklist."""
    wasted = [each.id for each in recent if each.outcome == Outcome.NOT_TRIED]
    if len(wasted) < NOT_TRIED_OFTEN:
        return False
    marks = select(TriedMark.question_id).where(TriedMark.member_id == member.id)
    return all(work.session.scalars(marks.order_by(TriedMark.id.desc()).limit(NOT_TRIED_OFTEN)))


def _answerable(work: Work, question: Question) -> bool:
    try:
        Pair.of(work, question)
    except Gone:
        return False
    return True


def _choose(
    work: Work, member: Member, round_: Round, settled: list[Question], recent: Sequence[Question]
) -> Question | None:
    passed_over = work.session.scalars(
        _PASSED_OVER, {"member": member.id, "since": work.now - SKIPS_REST_FOR}
    ).all()
    skipped = [_subject(each) for each in passed_over if each.outcome]
    # A question left open on an older card is asked again only when there is no other.
    exclusions = [[_subject(each) for each in passed_over]]
    exclusions += [skipped] * (len(skipped) < len(passed_over))
    # A round stays on one criterion while it can: switching costs the member thought.
    criteria = [round_.criterion_id or (settled[-1].criterion_id if settled else None)]
    criteria += [None] * bool(settled and not round_.criterion_id)
    run = [set(_subject(each)[1:]) for each in recent[:LONGEST_RUN]]
    worn = set.intersection(*run) if len(run) == LONGEST_RUN else set()
    about = str(round_.about_item_id) if round_.about_item_id else None

    def best(ranker: "ranking.Ranker") -> "ranking.Question | None":
        if about and (about not in ranker.items or about in ranker.retired):
            return None
        tries = (
            ranker.next_question(
                str(member.id),
                str(criterion) if criterion else None,
                exclude,
                avoid=worn - {about},
                about=about,
            )
            for criterion in criteria
            if criterion is None or str(criterion) in ranker.criteria
            for exclude in exclusions
        )
        return next(filter(None, tries), None)

    with work.ranker(member.board_id) as ranker:
        chosen = best(ranker)
        if chosen and not round_.before:
            round_.before = payoffs.baseline(ranker, chosen.criterion)
    if chosen is None:
        return None
    return _put(work, member, round_, (chosen.criterion, chosen.first, chosen.last))


def _subject(question: Question) -> tuple[str, str, str]:
    return str(question.criterion_id), str(question.first_id), str(question.last_id)


def _put(work: Work, member: Member, round_: Round, subject: tuple[str, str, str]) -> Question:
    criterion_id, first_id, last_id = map(int, subject)
    return work.add(
        Question(
            board_id=member.board_id,
            round_id=round_.id,
            member_id=member.id,
            criterion_id=criterion_id,
            first_id=first_id,
            last_id=last_id,
            asked_at=work.now,
        )
    )
