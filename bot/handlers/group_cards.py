"""The card that a whole group answers. A tap gets a private toast, and never edits the card."""

from bot.chat.context import Chat
from bot.chat.routes import Access, on_button
from bot.errors import Gone
from bot.usecases import answers, criteria, group_questions
from bot.usecases.answers import Pair, Response
from bot.views import cards
from storage.models import Criterion, Group


def post(chat: Chat, group: Group, criterion: Criterion | None) -> None:
    card = group_questions.ask(chat.work, group, chat.board, chat.granted_member, criterion)
    chat.say(cards.group_card(chat.board, card) if card else cards.group_done(chat.board))


@on_button("vote", Access.MEMBER)
def vote(chat: Chat, question_id: int, key: int) -> None:
    question = group_questions.posted(chat.work, chat.group, chat.board, question_id)
    pair, response = Pair.of(chat.work, question), Response.of(key, last=Response.LAST_NOT_TRIED)
    answers.respond(chat.work, chat.member, pair, response, question)
    stands = (
        answers.standing_weight(chat.work, chat.member, pair) if response.weight is None else None
    )
    chat.toast(cards.noted(pair, response, stands))


@on_button("next", Access.VIEWER)
def next_question(chat: Chat, question_id: int, criterion_id: int) -> None:
    """Several friends will tap this on one card; only the first tap posts."""
    question = group_questions.posted(chat.work, chat.group, chat.board, question_id)
    if chat.group is None or not group_questions.move_on(chat.work, question):
        raise Gone("The next question is already in the chat, further down.")
    post(
        chat,
        chat.group,
        criteria.active(chat.work, chat.board.id, criterion_id) if criterion_id else None,
    )
