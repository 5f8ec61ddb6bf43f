"""/start with the code that an import printed."""

from bot.chat.context import Chat
from bot.usecases import claims
from bot.views import files
from storage import observations
from storage.models import Answer, Board, Rating


def claim(chat: Chat, code: str) -> bool:
    """False if there is no such code."""
    imported = claims.claimable(chat.work, code)
    if imported is None:
        return False
    answers, ratings = (
        observations.count(chat.work.session, query)
        for query in (
            observations.standing(Answer, Answer.member_id == imported.id),
            observations.standing(Rating, Rating.member_id == imported.id),
        )
    )
    member = claims.claim(chat.work, imported, chat.person)
    board = chat.work.get(Board, member.board_id)
    chat.say(files.claimed(board, answers, ratings, member.is_admin))
    return True
