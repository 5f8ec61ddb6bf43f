"""/top, /mytop and /chart."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import TooFewItems
from bot.usecases import criteria, filters, rankings
from bot.usecases.filters import Selection
from bot.views import rankings as views
from storage import boards
from storage.models import Criterion, Member

NARROWING = "[criterion] [filter]"
LEADERS = 3

Scope = tuple[Criterion, Selection | None, int]  # the last is the filter's draft, for buttons


def typed_scope(chat: Chat, words: str) -> Scope:
    criterion, selection = filters.criterion_and_filter(chat.work, chat.board.id, words)
    filter_id = chat.keep("filter", {"text": selection.label}, for_anyone=True) if selection else 0
    return criterion, selection, filter_id


def tapped_scope(chat: Chat, criterion_id: int, filter_id: int) -> Scope:
    criterion, selection = criteria.active(chat.work, chat.board.id, criterion_id), None
    if filter_id:
        label = chat.recall("filter", filter_id).content["text"]
        selection = filters.select(boards.items(chat.work.session, chat.board.id), label)
    return criterion, selection, filter_id


@on_command(
    "top", Access.VIEWER, Help(Section.RESULTS, "🏆 Ranking", "the group's ranking", NARROWING)
)
def top(chat: Chat, words: str) -> None:
    _ranking_or_leaders(chat, words, None)


@on_button("top", Access.VIEWER)
def top_page(chat: Chat, criterion_id: int, filter_id: int = 0, page: int = 0) -> None:
    _page(chat, tapped_scope(chat, criterion_id, filter_id), None, page)


@on_command(
    "mytop", Access.MEMBER, Help(Section.RESULTS, "🙋 My list", "your own", NARROWING), private=True
)
def my_top(chat: Chat, words: str) -> None:
    _ranking_or_leaders(chat, words, chat.member)


@on_button("mytop", Access.MEMBER, private=True)
def my_top_page(chat: Chat, criterion_id: int, filter_id: int = 0, page: int = 0) -> None:
    _page(chat, tapped_scope(chat, criterion_id, filter_id), chat.member, page)


@on_command("chart", Access.VIEWER, Help(Section.RESULTS, "📊 Chart", "as a picture", NARROWING))
def chart(chat: Chat, words: str) -> None:
    _chart(chat, typed_scope(chat, words), None)


@on_button("chart", Access.VIEWER)
def chart_button(chat: Chat, criterion_id: int, filter_id: int = 0) -> None:
    _chart(chat, tapped_scope(chat, criterion_id, filter_id), None)


@on_button("mychart", Access.MEMBER, private=True)
def my_chart(chat: Chat, criterion_id: int, filter_id: int = 0) -> None:
    _chart(chat, tapped_scope(chat, criterion_id, filter_id), chat.member)


def _ranking_or_leaders(chat: Chat, words: str, member: Member | None) -> None:
    if words or len(chat.criteria()) == 1:
        _page(chat, typed_scope(chat, words), member, 0)
    else:
        leaders = rankings.leaders(chat.work, chat.board.id, member, LEADERS)
        chat.show(views.leaders(chat.board, [_unless_empty(each) for each in leaders]))


def _page(chat: Chat, scope: Scope, member: Member | None, page: int) -> None:
    criterion, selection, filter_id = scope
    ranking = rankings.ranking(
        chat.work, criterion, member, selection, page * views.PAGE, views.PAGE
    )
    others = chat.criteria()
    chat.show(views.page(chat.board, _unless_empty(ranking), others, filter_id))


def _chart(chat: Chat, scope: Scope, member: Member | None) -> None:
    criterion, selection, filter_id = scope
    ranking = _unless_empty(
        rankings.ranking(chat.work, criterion, member, selection, 0, views.CHARTED)
    )
    others = chat.criteria()
    if ranking.is_blank:
        chat.show(views.page(chat.board, ranking, others, filter_id))
    else:
        caption = views.chart_caption(chat.board, ranking, others, filter_id)
        chat.draw(views.drawing(chat.board, ranking), caption)


def _unless_empty(ranking: rankings.Ranking) -> rankings.Ranking:
    if not ranking.total:
        raise TooFewItems
    return ranking
