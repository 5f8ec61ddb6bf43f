"""/pick: in a group for those who are in, in private for oneself or the whole board."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import TooFewItems
from bot.handlers.rankings import NARROWING, Scope, tapped_scope, typed_scope
from bot.usecases import outings
from bot.views import outings as views
from storage import boards
from storage.models import Draft


@on_command("pick", Access.MEMBER, Help(Section.DECIDE, "🎯 Pick", "choose for us", NARROWING))
def pick(chat: Chat, words: str) -> None:
    _begin(chat, typed_scope(chat, words))


@on_button("pick", Access.MEMBER)
def start_over(chat: Chat, criterion_id: int, filter_id: int) -> None:
    _begin(chat, tapped_scope(chat, criterion_id, filter_id))


def _begin(chat: Chat, scope: Scope) -> None:
    if not boards.has_two_items(chat.work.session, chat.board.id):
        raise TooFewItems
    if chat.group:
        outing = chat.recall(outings.KIND, chat.keep(outings.KIND, {}, for_anyone=True))
        outings.set_in(chat.work, outing, chat.member, True)
        _gather(chat, scope, outing)
    else:
        _pick_in_private(chat, scope, for_all=False, new=False)


@on_button("gather", Access.VIEWER)
def switch_criterion(chat: Chat, criterion_id: int, filter_id: int, outing_id: int) -> None:
    outing = chat.recall(outings.KIND, outing_id)
    if outings.is_settled(outing):
        pick_for_us(chat, criterion_id, filter_id, outing_id)
    else:
        _gather(chat, tapped_scope(chat, criterion_id, filter_id), outing)


@on_button("im_in", Access.MEMBER)
def say_in(chat: Chat, criterion_id: int, filter_id: int, outing_id: int, is_in: int) -> None:
    scope, outing = (
        tapped_scope(chat, criterion_id, filter_id),
        chat.recall(outings.KIND, outing_id),
    )
    if outings.set_in(chat.work, outing, chat.member, bool(is_in)) and outings.take_redraw(outing):
        _gather(chat, scope, outing)
    chat.toast(views.noted(bool(is_in), outings.guests(chat.work, outing)))


def _gather(chat: Chat, scope: Scope, outing: Draft) -> None:
    criterion, selection, filter_id = scope
    party = outings.guests(chat.work, outing) if outings.shows_guests(outing) else None
    label, others = (
        selection.label if selection else None,
        chat.criteria(),
    )
    chat.show(views.gathering(chat.board, criterion, label, party, others, filter_id, outing.id))


@on_button("pick_for_us", Access.VIEWER)
def pick_for_us(
    chat: Chat, criterion_id: int, filter_id: int, outing_id: int, new: int = 0
) -> None:
    criterion, selection, _ = tapped_scope(chat, criterion_id, filter_id)
    party = outings.settle(chat.work, chat.recall(outings.KIND, outing_id))
    picked = outings.pick(chat.work, party, criterion, selection, bool(new and party))
    if party:
        chat.show(views.for_party(chat.board, picked, party, filter_id, outing_id))
    else:
        chat.show(views.for_too_few(chat.board, picked, filter_id, outing_id))


@on_button("pick_here", Access.MEMBER, private=True)
def pick_here(chat: Chat, criterion_id: int, filter_id: int, for_all: int, new: int = 0) -> None:
    _pick_in_private(chat, tapped_scope(chat, criterion_id, filter_id), bool(for_all), bool(new))


def _pick_in_private(chat: Chat, scope: Scope, for_all: bool, new: bool) -> None:
    """Never for a chosen few: trying one friend after another would draw out their tastes."""
    work, board, (criterion, selection, filter_id) = chat.work, chat.board, scope
    party = boards.members(work.session, board.id) if for_all else [chat.member]
    picked = outings.pick(work, party, criterion, selection, new)
    others = boards.criteria(work.session, board.id)
    chat.show(views.in_private(board, picked, for_all, others, filter_id))
