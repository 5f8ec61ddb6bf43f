"""/remind and /digest, and the stop button of every push."""

from bot import timetable
from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_typed
from bot.errors import Gone, Mistake, NoBoard
from bot.timetable import USUAL_TIME, Timetable
from bot.usecases import reminders
from bot.views import reminders as views
from storage.models import EVERY_DAY, Reminder


def _reminder(chat: Chat, is_digest: int) -> Reminder:
    if chat.group:
        return reminders.of_group(chat.work, chat.group, bool(is_digest))
    if not chat.boards():
        raise NoBoard
    if is_digest:
        raise Mistake("The weekly digest is for groups. Send /digest in one that has a board.")
    return reminders.of_person(chat.work, chat.person)


def _board_id(chat: Chat) -> int:
    return chat.board.id if chat.group else 0


@on_command(
    "remind",
    Access.CHAT,
    Help(Section.YOU, "⏰ Reminders", "when I send a question", "weekdays 18:00"),
)
def remind(chat: Chat, words: str) -> None:
    _typed(chat, words, is_digest=False)


@on_command("digest", Access.CHAT, Help(Section.YOU, "📰 Digest", "weekly news", for_groups=True))
def digest(chat: Chat, words: str) -> None:
    _typed(chat, words, is_digest=True)


def _typed(chat: Chat, words: str, is_digest: bool) -> None:
    if not words:
        show(chat, is_digest)
    elif words.lower() in ("off", "stop", "never", "no"):
        turn_off(chat, is_digest)
    else:
        _change(chat, is_digest, timetable.parse(words))


@on_button("remind", Access.CHAT)
def show(chat: Chat, is_digest: int) -> None:
    chat.show(views.settings(_reminder(chat, is_digest), _board_id(chat)))


def _change(chat: Chat, is_digest: int, wish: Timetable) -> None:
    reminders.change(chat.work, _reminder(chat, is_digest), wish, chat.thread_id)
    show(chat, is_digest)


@on_button("remind_on", Access.CHAT)
def turn_on(chat: Chat, is_digest: int) -> None:
    _change(chat, is_digest, Timetable())


@on_button("remind_off", Access.CHAT)
def turn_off(chat: Chat, is_digest: int) -> None:
    reminders.turn_off(_reminder(chat, is_digest))
    show(chat, is_digest)


@on_button("stop", Access.CHAT)
def stop(chat: Chat, is_digest: int) -> None:
    """The push stays as it is, so that its question can still be answered."""
    reminders.turn_off(_reminder(chat, is_digest))
    chat.toast(f"Stopped. /{'digest' if is_digest else 'remind'} turns them on again.", alert=True)


@on_button("remind_days", Access.CHAT)
def set_days(chat: Chat, is_digest: int, days: int) -> None:
    if days & EVERY_DAY:
        _change(chat, is_digest, Timetable(days=days & EVERY_DAY))
    else:
        turn_off(chat, is_digest)


@on_button("remind_at", Access.CHAT)
def set_time(chat: Chat, is_digest: int, minute: int) -> None:
    if minute > USUAL_TIME:
        raise Gone
    _change(chat, is_digest, Timetable(minute=minute))
    if minute != USUAL_TIME and _reminder(chat, is_digest).zone is None and not chat.group:
        ask_for_zone(chat, is_digest)  # a time means little without its zone


@on_button("remind_zone", Access.CHAT)
def ask_for_zone(chat: Chat, is_digest: int) -> None:
    chat.prompt(views.ask_for_zone(_board_id(chat), bool(is_digest)), "remind_zone", is_digest)


@on_typed("remind_zone", Access.CHAT)
def set_zone(chat: Chat, typed: str, is_digest: int) -> None:
    _change(chat, is_digest, Timetable(zone=timetable.zone(typed)))
