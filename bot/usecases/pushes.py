"""Deciding what a due reminder sends, if anything."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import exists, select

from bot.usecases import group_questions, rankings, reminders, rounds
from bot.usecases.group_questions import GroupCard
from bot.usecases.rankings import Ranking
from bot.usecases.rounds import Card
from bot.usecases.work import Work
from storage import boards
from storage.models import Board, Group, Member, Outcome, Person, Question, Reminder

# After downtime a push would come at an hour that nobody chose, and all at once.
TOO_LATE = timedelta(hours=2)
DAY = timedelta(days=1)
JUST_ANSWERED = timedelta(hours=8)
MOST_IGNORED = 6
DIGEST_LEADERS = 3
DIGEST_CRITERIA = 8


@dataclass(frozen=True)
class Change:
    board: Board
    ranking: Ranking
    newcomers: set[int]  # among the leaders


@dataclass(frozen=True)
class Push:
    chat_id: int
    thread_id: int | None
    board: Board
    content: Card | GroupCard | list[Change]


def due(work: Work) -> list[int]:
    query = select(Reminder.id).where(Reminder.due_at <= work.now).order_by(Reminder.due_at)
    return list(work.session.scalars(query))


def take(work: Work, reminder_id: int) -> Push | None:
    """What to send for a due reminder. Either way it is moved on to its next time."""
    reminder = work.session.get(Reminder, reminder_id)
    if reminder is None or reminder.due_at is None or reminder.due_at > work.now:
        return None
    was_due = reminder.due_at
    reminders.reschedule(work, reminder)
    # The first time was set before they had a habit, and may be far from it.
    drift = abs((reminder.due_at - was_due + DAY / 2) % DAY - DAY / 2)
    is_untimely = work.now - was_due > TOO_LATE or (reminder.sent_at is None and drift > TOO_LATE)
    work.commit()  # a reminder that fails is not tried again on every tick
    if is_untimely or not (reminder.is_digest or _is_welcome(work, reminder)):
        return None
    push = _for_person(work, reminder) if reminder.person_id else _for_group(work, reminder)
    if push:
        reminder.sent_at, reminder.ignored = work.now, reminder.ignored + 1
    return push


def _is_welcome(work: Work, reminder: Reminder) -> bool:
    """Each push that is ignored doubles the wait for the next, until they come back."""
    answered = reminders.answer_times(work, reminder, most=1)
    if answered and reminder.minute is None and work.now - answered[0] < JUST_ANSWERED:
        return False
    if reminder.sent_at is None:
        return True
    tapped = exists().where(
        Question.member_id == Member.id,
        Member.person_id == reminder.person_id,
        Question.asked_at >= reminder.sent_at,
        Question.outcome.in_([Outcome.SKIPPED, Outcome.NOT_TRIED]),
    )
    if (answered and answered[0] >= reminder.sent_at) or work.session.scalar(select(tapped)):
        reminder.ignored = 0
    wait = timedelta(days=2 ** max(reminder.ignored - 1, 0) - 1) + reminders.SHORTEST_GAP
    return reminder.ignored < MOST_IGNORED and work.now - reminder.sent_at >= wait


def _for_person(work: Work, reminder: Reminder) -> Push | None:
    """A question from whichever of their boards would learn most from it."""
    person = work.get(Person, reminder.person_id or 0)
    if not (person.reachable and person.telegram_id):
        return None
    memberships = select(Member).where(Member.person_id == person.id, Member.is_active)
    gains = {}
    for member in work.session.scalars(memberships).all():
        with work.ranker(member.board_id) as ranker:
            if ranker.worth_asking(str(member.id)) and (
                best := ranker.next_question(str(member.id))
            ):
                gains[member] = best.gain
    for member in sorted(gains, key=gains.__getitem__, reverse=True):
        if isinstance(card := rounds.start(work, member, pushed=True), Card):
            return Push(person.telegram_id, None, work.get(Board, member.board_id), card)
    return None


def _for_group(work: Work, reminder: Reminder) -> Push | None:
    group = work.get(Group, reminder.group_id or 0)
    attached = boards.of_group(work.session, group.id) if group.reachable else []
    if reminder.is_digest:
        changes = _changes(work, reminder, attached)
        return (
            Push(group.chat_id, reminder.thread_id, changes[0].board, changes) if changes else None
        )
    for board in attached:
        members = boards.members(work.session, board.id)
        with work.ranker(board.id) as ranker:
            keen = next((each for each in members if ranker.worth_asking(str(each.id))), None)
        if keen and (card := group_questions.ask(work, group, board, keen, None)):
            return Push(group.chat_id, reminder.thread_id, board, card)
    return None


def _changes(work: Work, reminder: Reminder, attached: list[Board]) -> list[Change]:
    """The criteria whose leaders differ from those last reported."""
    changes: list[Change] = []
    reported = dict(reminder.reported)
    for board in attached:
        for ranking in rankings.leaders(work, board.id, None, DIGEST_LEADERS):
            leaders = [place.item.id for place in ranking.places]
            before = reported.get(str(ranking.criterion.id))
            is_known = not all(place.standing.guess for place in ranking.places)
            if is_known and leaders != before and len(changes) < DIGEST_CRITERIA:
                changes.append(Change(board, ranking, set(leaders) - set(before or leaders)))
                reported[str(ranking.criterion.id)] = leaders
    reminder.reported = reported
    return changes
