"""When a person or a group hears from the bot."""

from collections import Counter
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select

from bot.errors import Mistake
from bot.timetable import USUAL_TIME, Timetable
from bot.usecases.work import Work
from storage.models import EVERY_DAY, Answer, Group, Member, Person, Question, Reminder

SUNDAY = 1 << 6
HABIT_ANSWERS = 100
# A day, less the hour that the clocks may go forward and the minutes that sending may take.
SHORTEST_GAP = timedelta(hours=22, minutes=30)


def of_person(work: Work, person: Person) -> Reminder:
    """A person's one reminder, for all their boards. It starts on, tomorrow at this time."""
    found = work.session.scalar(select(Reminder).where(Reminder.person_id == person.id))
    return found or work.add(Reminder(person_id=person.id, due_at=work.now + timedelta(days=1)))


def of_group(work: Work, group: Group, is_digest: bool) -> Reminder:
    """A group's scheduled question or its digest. Both start off."""
    found = work.session.scalar(
        select(Reminder).where(Reminder.group_id == group.id, Reminder.is_digest == is_digest)
    )
    days = SUNDAY if is_digest else EVERY_DAY
    return found or work.add(Reminder(group_id=group.id, is_digest=is_digest, days=days))


def change(work: Work, reminder: Reminder, wish: Timetable, thread_id: int | None) -> None:
    """Turn a reminder on, with whatever `wish` names."""
    if reminder.is_digest and wish.days and wish.days.bit_count() > 1:
        raise Mistake("The digest is weekly: choose one day.")
    reminder.days, reminder.zone = wish.days or reminder.days, wish.zone or reminder.zone
    if wish.minute is not None:
        reminder.minute = None if wish.minute == USUAL_TIME else wish.minute
    reminder.thread_id, reminder.ignored = thread_id, 0
    reschedule(work, reminder)


def turn_off(reminder: Reminder) -> None:
    reminder.due_at = None


def reschedule(work: Work, reminder: Reminder) -> None:
    """Set the next due time, by the clock on the wall where they are."""
    zone = ZoneInfo(reminder.zone or "UTC")
    minute = _usual_minute(work, reminder, zone) if reminder.minute is None else reminder.minute
    earliest = max(work.now, reminder.sent_at + SHORTEST_GAP) if reminder.sent_at else work.now
    days = (earliest.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    slots = (
        datetime.combine(day, time(*divmod(minute, 60)), zone).astimezone(UTC)
        for day in days
        if reminder.days >> day.weekday() & 1
    )
    reminder.due_at = next(slot for slot in slots if slot > earliest)


def answer_times(work: Work, reminder: Reminder, most: int) -> list[datetime]:
    """When the person, or anyone on the group's cards, last answered; newest first."""
    query = select(Answer.at).join(Question, Answer.question_id == Question.id)
    if reminder.person_id:
        query = query.join(Member, Answer.member_id == Member.id)
        query = query.where(Member.person_id == reminder.person_id)
    else:
        query = query.where(Question.group_id == reminder.group_id)
    return list(work.session.scalars(query.order_by(Answer.id.desc()).limit(most)))


def _usual_minute(work: Work, reminder: Reminder, zone: ZoneInfo) -> int:
    """The start of the hour in which they have answered on most days; else the time it has now."""
    moments = [at.astimezone(zone) for at in answer_times(work, reminder, HABIT_ANSWERS)]
    sittings = dict.fromkeys((at.date(), at.hour) for at in moments)
    if sittings:
        return 60 * Counter(hour for _, hour in sittings).most_common(1)[0][0]
    fallback = (reminder.due_at or work.now).astimezone(zone)
    return 60 * fallback.hour + fallback.minute
