"""/ask and /place, and the buttons of a private card."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import Gone
from bot.handlers import group_cards
from bot.usecases import criteria, items, rounds
from bot.usecases.answers import Response
from bot.views import cards, pickers, rankings
from storage import boards
from storage.models import Criterion, Item, Outcome, Question


@on_command("ask", Access.VIEWER, Help(Section.ANSWER, "▶️ Answer", "this or that?", "[criterion]"))
def ask(chat: Chat, words: str) -> None:
    _ask(chat, criteria.find(chat.work, chat.board.id, words) if words else None)


@on_button("round", Access.VIEWER)
def another_round(chat: Chat, criterion_id: int) -> None:
    _ask(chat, criteria.active(chat.work, chat.board.id, criterion_id) if criterion_id else None)


def _ask(chat: Chat, criterion: Criterion | None) -> None:
    if chat.group:
        group_cards.post(chat, chat.group, criterion)
    else:
        chat.show(cards.step(chat.board, rounds.start(chat.work, chat.member, criterion)))


@on_button("respond", Access.MEMBER, private=True)
def respond(chat: Chat, question_id: int, key: int) -> None:
    question = rounds.own_question(chat.work, chat.member, question_id)
    response = Response.of(key, last=Response.SKIP)
    if question and question.outcome is None:
        chat.toast(rounds.respond(chat.work, chat.member, question, response) or "")
    elif question is None or question.outcome == Outcome.DROPPED:
        chat.toast("That card was out of date. Here is the current one.")
    else:
        chat.toast("I already have that one.")
    _redraw(chat, question)


@on_button("undo", Access.MEMBER, private=True)
def undo(chat: Chat, question_id: int) -> None:
    if not (question := rounds.own_question(chat.work, chat.member, question_id)):
        raise Gone("There is nothing to undo.")
    chat.toast("Undone." if rounds.undo(chat.work, chat.member, question) else "Already undone.")
    _redraw(chat, question)


def _redraw(chat: Chat, question: Question | None) -> None:
    if question:
        step = rounds.current(chat.work, chat.member, rounds.round_of(chat.work, question))
    else:
        step = rounds.start(chat.work, chat.member)
    chat.show(cards.step(chat.board, step))


@on_command(
    "place",
    Access.MEMBER,
    Help(Section.ANSWER, "📍 Place one", "find one item's place in five questions", "A"),
    private=True,
)
def place(chat: Chat, words: str) -> None:
    if words:
        item, criterion = items.with_criterion(chat.work, chat.board.id, words)
        _place(chat, item, criterion)
    else:
        place_button(chat, 0)


@on_button("place", Access.MEMBER)
def place_button(chat: Chat, criterion_id: int, item_id: int = 0, page: int = 0) -> None:
    board_id = chat.board.id
    if chat.group:
        chat.toast(url=chat.link(f"place-{board_id}-{item_id}"))
    elif item_id:
        criterion = criteria.active(chat.work, board_id, criterion_id) if criterion_id else None
        _place(chat, items.active(chat.work, board_id, item_id), criterion)
    else:
        choices = boards.items(chat.work.session, board_id)
        question = "Which item shall we find a place for?"
        chat.show(
            pickers.items(chat.board, question, choices, page, "place", 0, typed="/place NAME")
        )


def _place(chat: Chat, item: Item, criterion: Criterion | None) -> None:
    available = chat.criteria()
    if criterion is None and len(available) > 1:
        chat.show(rankings.which_criterion(chat.board, item, available, "place"))
    else:
        step = rounds.start(chat.work, chat.member, criterion or available[0], about=item)
        chat.show(cards.step(chat.board, step))
