"""/tried and /history."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import TooFewItems
from bot.usecases import answers, items
from bot.usecases.answers import Response
from bot.views import own_answers as views
from bot.views.screen import last_page
from storage import boards, observations


@on_command(
    "tried",
    Access.MEMBER,
    Help(Section.ANSWER, "☑️ Tried", "tick what you have tried"),
    private=True,
)
def tried(chat: Chat, words: str) -> None:
    checklist(chat)


@on_button("checklist", Access.MEMBER, private=True)
def checklist(chat: Chat, page: int = 0) -> None:
    if not (listed := boards.items(chat.work.session, chat.board.id)):
        raise TooFewItems
    known = observations.tried_items(chat.work.session, chat.member.id)
    chat.show(views.checklist(chat.board, listed, known, page))


@on_button("tick", Access.MEMBER, private=True)
def tick(chat: Chat, item_id: int, has_tried: int, page: int) -> None:
    item = items.active(chat.work, chat.board.id, item_id)
    answers.mark_tried(chat.work, chat.member, [item.id], bool(has_tried))
    checklist(chat, page)


@on_button("tick_rest", Access.MEMBER, private=True)
def tick_rest(chat: Chat, first_id: int, last_id: int, has_tried: int, page: int) -> None:
    """Mark what is unmarked on this page, and turn to the next."""
    known = observations.tried_items(chat.work.session, chat.member.id)
    listed = boards.items(chat.work.session, chat.board.id)
    rest = [item.id for item in listed if first_id <= item.id <= last_id and item.id not in known]
    answers.mark_tried(chat.work, chat.member, rest, bool(has_tried))
    checklist(chat, page + 1)


@on_command(
    "history",
    Access.MEMBER,
    Help(Section.ANSWER, "🕘 History", "change or withdraw your answers"),
    private=True,
)
def history(chat: Chat, words: str) -> None:
    history_page(chat, 0)


@on_button("history", Access.MEMBER, private=True)
def history_page(chat: Chat, page: int) -> None:
    size = views.HISTORY_PAGE
    given, total = answers.history(chat.work, chat.member, page * size, size)
    if page and not given:
        history_page(chat, last_page(total, size))
    else:
        chat.show(views.history(chat.board, given, total, page))


@on_button("review", Access.MEMBER, private=True)
def review(chat: Chat, answer_id: int, page: int = 0) -> None:
    chat.show(views.review(chat.board, answers.own(chat.work, chat.member, answer_id), page))


@on_button("change", Access.MEMBER, private=True)
def change(chat: Chat, answer_id: int, key: int, page: int) -> None:
    given = answers.own(chat.work, chat.member, answer_id)
    weight = None if key == views.WITHDRAW else Response.of(key, last=Response.LAST_CLEARLY).weight
    answers.record(chat.work, chat.member, given.pair, weight)
    chat.toast("Withdrawn." if weight is None else "Changed. It is now the newest in your list.")
    history_page(chat, page)
