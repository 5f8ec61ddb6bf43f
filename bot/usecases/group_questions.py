"""One card in a group, which everyone there answers for themselves."""

from dataclasses import dataclass

from sqlalchemy import select, update

from bot.errors import Gone, TooFewItems
from bot.usecases.answers import Pair
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Board, Criterion, Group, Member, Outcome, Question


@dataclass(frozen=True)
class GroupCard:
    question: Question
    pair: Pair
    is_pinned: bool  # the criterion was asked for, and the next card keeps to it


def ask(
    work: Work,
    group: Group,
    board: Board,
    asker: Member | None,
    criterion: Criterion | None,
) -> GroupCard | None:
    """A pair that the group has not seen and nobody has answered. When those run out, one that is
    new at least to `asker`, where None is a friend who has not joined yet."""
    if not boards.has_two_items(work.session, board.id):
        raise TooFewItems
    seen = select(Question.criterion_id, Question.first_id, Question.last_id).where(
        Question.group_id == group.id, Question.board_id == board.id
    )
    standing = observations.standing(Answer, Answer.board_id == board.id)
    taken = standing.with_only_columns(Answer.criterion_id, Answer.first_id, Answer.last_id)
    posted, answered = (
        [(str(row[0]), str(row[1]), str(row[2])) for row in work.session.execute(query)]
        for query in (seen, taken)
    )
    on = str(criterion.id) if criterion else None
    with work.ranker(board.id) as ranker:
        chosen = ranker.next_group_question(on, posted + answered)
        chosen = chosen or ranker.next_question(str(asker.id) if asker else "newcomer", on, posted)
    if chosen is None:
        return None
    question = Question(
        board_id=board.id,
        group_id=group.id,
        criterion_id=int(chosen.criterion),
        first_id=int(chosen.first),
        last_id=int(chosen.last),
        asked_at=work.now,
    )
    return GroupCard(work.add(question), Pair.of(work, question), criterion is not None)


def posted(work: Work, group: Group | None, board: Board, question_id: int) -> Question:
    question = work.part(Question, question_id, board.id)
    if group is None or question.group_id != group.id:
        raise Gone
    return question


def move_on(work: Work, question: Question) -> bool:
    """True for the first to ask for the card after this one. It can still be answered."""
    is_latest = (Question.id == question.id) & Question.outcome.is_(None)
    claim = update(Question).where(is_latest).values(outcome=Outcome.DROPPED)
    return work.session.connection().execute(claim).rowcount == 1
