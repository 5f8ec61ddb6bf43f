"""/rate. Whatever is not typed is asked for with buttons: item, criterion, scale, value."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.usecases import criteria, items, ratings
from bot.views import pickers, rankings
from bot.views import ratings as views
from bot.views.ratings import HUNDREDTHS
from bot.views.screen import last_page
from storage import boards
from storage.models import Criterion, Item


@on_command(
    "rate",
    Access.MEMBER,
    Help(Section.ANSWER, "⭐ Rate", "give a rating", "A 4.5/5"),
    private=True,
)
def rate(chat: Chat, words: str) -> None:
    if not words:
        rate_button(chat, 0)
        return
    typed = ratings.read(chat.work, chat.board.id, words)
    criterion_id = typed.criterion.id if typed.criterion else 0
    if typed.value is None:
        rate_button(chat, criterion_id, typed.item.id)
    else:
        scale = () if typed.scale is None else (round(typed.scale * HUNDREDTHS),)
        rate_as(chat, criterion_id, typed.item.id, round(typed.value * HUNDREDTHS), *scale)


@on_button("rate", Access.MEMBER, private=True)
def rate_button(chat: Chat, criterion_id: int, item_id: int = 0, page: int = 0) -> None:
    work, board, member = chat.work, chat.board, chat.member
    if not item_id:
        choices, own = boards.items(work.session, board.id), [views.own_ratings(board)]
        question, typed = "Rate which?", "/rate NAME 4.5/5"
        chat.show(
            pickers.items(
                board, question, choices, page, "rate", criterion_id, typed=typed, extra=own
            )
        )
        return
    # Archived or not: a member can always withdraw what they said.
    item = items.listed(work, board.id, item_id)
    if criterion_id := criterion_id or _only_criterion(chat, item, "rate"):
        criterion = work.part(Criterion, criterion_id, board.id)
        if scale := ratings.usual_scale(work, member):
            rating = ratings.standing(work, member, criterion, item)
            chat.show(views.keypad(board, criterion, item, scale, rating))
        else:
            chat.show(views.which_scale(board, criterion, item, None))


@on_button("rate_as", Access.MEMBER, private=True)
def rate_as(
    chat: Chat, criterion_id: int, item_id: int, value: int, top: int | None = None
) -> None:
    work, board, member = chat.work, chat.board, chat.member
    item, given = items.active(work, board.id, item_id), (value,) if top is None else (value, top)
    if criterion_id := criterion_id or _only_criterion(chat, item, "rate_as", *given):
        criterion = criteria.active(work, board.id, criterion_id)
        scale = ratings.usual_scale(work, member) if top is None else top / HUNDREDTHS
        if scale is None:
            chat.show(views.which_scale(board, criterion, item, value / HUNDREDTHS))
        else:
            rating = ratings.record(work, member, criterion, item, value / HUNDREDTHS, scale)
            chat.show(views.noted(board, criterion, item, rating))


def _only_criterion(chat: Chat, item: Item, route: str, *args: int) -> int:
    """The id of the board's one criterion; or 0, having asked which is meant."""
    available = chat.criteria()
    if len(available) == 1:
        return available[0].id
    chat.show(rankings.which_criterion(chat.board, item, available, route, *args))
    return 0


@on_button("scale", Access.MEMBER, private=True)
def choose_scale(
    chat: Chat, criterion_id: int, item_id: int, scale: int = 0, value: int | None = None
) -> None:
    if not scale:
        criterion = criteria.active(chat.work, chat.board.id, criterion_id)
        item = items.active(chat.work, chat.board.id, item_id)
        chat.show(views.which_scale(chat.board, criterion, item, None))
        return
    ratings.choose_scale(chat.member, scale)
    if value is None:
        rate_button(chat, criterion_id, item_id)
    else:
        rate_as(chat, criterion_id, item_id, value)


@on_button("unrate", Access.MEMBER, private=True)
def withdraw(chat: Chat, criterion_id: int, item_id: int) -> None:
    criterion = chat.work.part(Criterion, criterion_id, chat.board.id)
    item = items.listed(chat.work, chat.board.id, item_id)
    ratings.withdraw(chat.work, chat.member, criterion, item)
    chat.show(views.noted(chat.board, criterion, item, None))


@on_button("ratings", Access.MEMBER, private=True)
def history(chat: Chat, page: int = 0) -> None:
    rated, total = ratings.history(chat.work, chat.member, page * views.PAGE, views.PAGE)
    if page and not rated:
        history(chat, last_page(total, views.PAGE))
    else:
        several = len(boards.criteria(chat.work.session, chat.board.id, archived=None)) > 1
        chat.show(views.history(chat.board, rated, total, page, several))
