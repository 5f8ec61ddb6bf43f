"""/recommend, /similar, /popular, /twins and /drivers."""

from bot import names
from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import TooFewItems
from bot.handlers.rankings import NARROWING, Scope, tapped_scope, typed_scope
from bot.usecases import answers, criteria, items, suggestions
from bot.views import likeness, pickers
from bot.views import suggestions as views
from storage import boards
from storage.models import Criterion

PERIODS = {"ever": False, "lately": True}


@on_command(
    "recommend",
    Access.MEMBER,
    Help(Section.DECIDE, "💡 Try next", "what you should try next", NARROWING),
    private=True,
)
def recommend(chat: Chat, words: str) -> None:
    _recommend(chat, typed_scope(chat, words))


@on_button("recommend", Access.MEMBER, private=True)
def recommend_button(chat: Chat, criterion_id: int, filter_id: int = 0) -> None:
    _recommend(chat, tapped_scope(chat, criterion_id, filter_id))


@on_button("been", Access.MEMBER, private=True)
def tick_off(chat: Chat, criterion_id: int, filter_id: int, item_id: int) -> None:
    scope = tapped_scope(chat, criterion_id, filter_id)
    item = items.active(chat.work, chat.board.id, item_id)
    answers.mark_tried(chat.work, chat.member, [item.id], True)
    chat.toast(f"Tried: {names.shorten(item.name, 60)}. /tried can take that back.")
    _recommend(chat, scope)


def _recommend(chat: Chat, scope: Scope) -> None:
    criterion, selection, filter_id = scope
    if not boards.has_two_items(chat.work.session, chat.board.id):
        raise TooFewItems
    advice = suggestions.recommend(chat.work, chat.member, criterion, selection, views.RECOMMENDED)
    chat.show(views.advice(chat.board, advice, chat.criteria(), filter_id))


@on_command(
    "similar", Access.VIEWER, Help(Section.DECIDE, "🔎 Similar", "liked by the same people", "A")
)
def similar(chat: Chat, words: str) -> None:
    item, criterion = (
        items.with_criterion(chat.work, chat.board.id, words) if words else (None,) * 2
    )
    similar_button(chat, criterion.id if criterion else 0, item.id if item else 0)


@on_button("similar", Access.VIEWER)
def similar_button(chat: Chat, criterion_id: int, item_id: int = 0, page: int = 0) -> None:
    work, board = chat.work, chat.board
    if not item_id:
        choices, typed = boards.items(work.session, board.id), "/similar NAME"
        question = "Similar to which?"
        chat.show(
            pickers.items(board, question, choices, page, "similar", criterion_id, typed=typed)
        )
        return
    available, item = chat.criteria(), items.active(work, board.id, item_id)
    criterion = criteria.active(work, board.id, criterion_id or available[0].id)
    found = suggestions.similar(work, item, criterion, likeness.SIMILAR)
    chat.show(likeness.similar(board, item, criterion, found, available))


@on_command(
    "popular", Access.VIEWER, Help(Section.DECIDE, "🔥 Popular", "the most tried", "[lately]")
)
def popular(chat: Chat, words: str) -> None:
    popular_button(chat, names.find(words or "ever", PERIODS, "period"))


@on_button("popular", Access.VIEWER)
def popular_button(chat: Chat, period: int) -> None:
    board, lately = chat.board, bool(period)
    if counts := suggestions.popular(chat.work, board.id, lately, views.POPULAR):
        caption = views.popular_caption(board, counts, lately)
        chat.draw(views.popular_drawing(board, counts, lately), caption)
    else:
        chat.show(views.nothing_popular(board, lately, in_group=bool(chat.group)))


@on_command(
    "twins", Access.MEMBER, Help(Section.DECIDE, "👯 Twins", "who shares your taste"), private=True
)
def twins(chat: Chat, words: str) -> None:
    _twins(chat, criteria.find(chat.work, chat.board.id, words) if words else None)


@on_button("share_taste", Access.MEMBER, private=True)
def share_taste(chat: Chat, criterion_id: int, is_shared: int) -> None:
    # Hiding must work from any old button, even one whose criterion is gone.
    suggestions.share_taste(chat.member, bool(is_shared))
    _twins(chat, next((each for each in chat.criteria() if each.id == criterion_id), None))


def _twins(chat: Chat, criterion: Criterion | None) -> None:
    kinship = suggestions.twins(chat.work, chat.member, criterion)
    chat.show(likeness.twins(chat.board, kinship, criterion, chat.member.shares_taste))


@on_command(
    "drivers",
    Access.VIEWER,
    Help(Section.DECIDE, "🧭 Drivers", "which attributes matter", "[criterion]"),
)
def drivers(chat: Chat, words: str) -> None:
    drivers_button(chat, criteria.find(chat.work, chat.board.id, words).id)


@on_button("drivers", Access.VIEWER)
def drivers_button(chat: Chat, criterion_id: int) -> None:
    criterion = criteria.active(chat.work, chat.board.id, criterion_id)
    found = suggestions.drivers(chat.work, criterion)
    chat.show(likeness.drivers(chat.board, criterion, found, chat.criteria()))
