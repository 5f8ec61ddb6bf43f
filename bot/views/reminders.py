"""The settings of a reminder."""

from zoneinfo import ZoneInfo

from bot.timetable import DAY_SETS, DAYS, USUAL_TIME
from bot.views import text
from bot.views.screen import Button, Screen, button, grid
from storage.models import Reminder

TIMES = (9 * 60, 13 * 60, 19 * 60)


def settings(reminder: Reminder, board_id: int) -> Screen:
    def action(label: str, name: str, *args: int) -> Button:
        return button(label, name, board_id, reminder.is_digest, *args)

    if reminder.is_digest:
        title = "📰 <b>Weekly digest</b>\nThe new leaders, sent only when something has changed."
    else:
        whom = "for the group" if reminder.group_id else "from your boards"
        title = (
            f"⏰ <b>Reminders</b>\nOne question a day at most {whom}, only when there is something"
            " worth asking, and rarer if ignored."
        )
    other = "⏰ Reminders" if reminder.is_digest else "📰 Weekly digest"
    switch = (
        [button(other, "remind", board_id, not reminder.is_digest)] if reminder.group_id else []
    )
    if reminder.due_at is None:
        return Screen(
            f"{title}\n\nNow: <b>off</b>.", [[action("🔔 Turn on", "remind_on"), *switch]]
        )
    due = reminder.due_at.astimezone(ZoneInfo(reminder.zone or "UTC"))
    days = [
        action(
            f"{'✓ ' * (reminder.days >> n & 1)}{day[:3].title()}",
            "remind_days",
            1 << n if reminder.is_digest else reminder.days ^ 1 << n,
        )
        for n, day in enumerate(DAYS)
    ]
    chosen = USUAL_TIME if reminder.minute is None else reminder.minute
    times = [
        action("✓ " * (minute == chosen) + _clock(minute), "remind_at", minute)
        for minute in (USUAL_TIME, *TIMES)
    ]
    when = "when you usually answer" if reminder.minute is None else f"at {_clock(reminder.minute)}"
    command = "digest sun" if reminder.is_digest else "remind weekdays"
    return Screen(
        text.lines(
            f"{title}\n",
            f"Now: <b>{_days(reminder.days)}, {when}</b>.",
            f"Next: {due:%a} {due.day} {due:%b, %H:%M} ({_zone(reminder.zone)}).\n",
            f"Or type, say, <code>/{command} 18:30 London</code>",
        ),
        [
            *grid(days, 4),
            times[:1],
            times[1:],
            [action("🌍 Time zone", "remind_zone"), action("🔕 Turn off", "remind_off")],
            switch,
        ],
    )


def _clock(minute: int) -> str:
    return "At the usual time" if minute == USUAL_TIME else f"{minute // 60}:{minute % 60:02}"


def _days(days: int) -> str:
    named = {mask: name for name, mask in DAY_SETS.items()}
    return named.get(days) or ", ".join(
        day[:3].title() for n, day in enumerate(DAYS) if days >> n & 1
    )


def _zone(zone: str | None) -> str:
    if zone and zone.startswith(("Etc/GMT+", "Etc/GMT-")):
        return f"UTC{-int(zone.removeprefix('Etc/GMT')):+}"
    return (
        f"{zone.rpartition('/')[2].replace('_', ' ')} time"
        if zone
        else "UTC; set your time zone below"
    )


def ask_for_zone(board_id: int, is_digest: bool) -> Screen:
    return Screen(
        "🌍 Which time zone? Send a big city in it, such as London or New York.",
        [[button("Cancel", "remind", board_id, is_digest)]],
    )
