"""/vs, /item, /divisive and /stats."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import Mistake
from bot.usecases import answers, criteria, evidence, items, predictions
from bot.usecases.answers import Pair, Response
from bot.views import cards, pickers, ratings, text
from bot.views import evidence as views
from storage import boards

DIVISIVE_SHOWN = 10


@on_command(
    "vs", Access.VIEWER, Help(Section.RESULTS, "⚖️ Compare", "which does the group prefer?", "A, B")
)
def versus(chat: Chat, words: str) -> None:
    found, criterion = (
        items.find_several(chat.work, chat.board.id, words, 2) if words else ([], None)
    )
    versus_button(chat, criterion.id if criterion else 0, *(item.id for item in found))


@on_button("vs", Access.VIEWER)
def versus_button(
    chat: Chat, criterion_id: int, first_id: int = 0, last_id: int = 0, page: int = 0
) -> None:
    work, board = chat.work, chat.board
    if first_id and last_id:
        available = chat.criteria()
        pair = Pair.active(work, board.id, criterion_id or available[0].id, first_id, last_id)
        chat.show(views.versus(board, evidence.versus(work, pair, chat.viewer), available))
        return
    choices = [item for item in boards.items(work.session, board.id) if item.id != first_id]
    if first_id:
        question = f"Compare {text.name(items.active(work, board.id, first_id).name)} with…"
        chat.show(
            pickers.items(
                board, question, choices, page, "vs", criterion_id, first_id, typed="/vs A, B"
            )
        )
    else:
        first_choice(chat, criterion_id)


@on_button("vs_first", Access.VIEWER)
def first_choice(chat: Chat, criterion_id: int, item_id: int = 0, page: int = 0) -> None:
    if item_id:
        versus_button(chat, criterion_id, item_id)
    else:
        choices = boards.items(chat.work.session, chat.board.id)
        question = "Compare which two? Choose the first."
        chat.show(
            pickers.items(
                chat.board, question, choices, page, "vs_first", criterion_id, typed="/vs A, B"
            )
        )


@on_button("vs_answer", Access.MEMBER)
def own_answer(chat: Chat, criterion_id: int, first_id: int, last_id: int, key: int) -> None:
    pair = Pair.active(chat.work, chat.board.id, criterion_id, first_id, last_id)
    response = Response.of(key, last=Response.LAST_CLEARLY)
    answers.respond(chat.work, chat.member, pair, response)
    chat.toast(cards.noted(pair, response))
    if not chat.group:  # there, an edit would show everyone which way this tap went
        versus_button(chat, criterion_id, first_id, last_id)


@on_button("vs_chart", Access.VIEWER)
def densities(chat: Chat, criterion_id: int, first_id: int, last_id: int) -> None:
    pair = Pair.active(chat.work, chat.board.id, criterion_id, first_id, last_id)
    chat.draw(*views.densities(chat.board, evidence.versus(chat.work, pair, None)))


@on_command("item", Access.VIEWER, Help(Section.RESULTS, "ℹ️ One item", "all about one item", "A"))
def item(chat: Chat, words: str) -> None:
    item_button(chat, items.find(chat.work, chat.board.id, words, archived=None).id if words else 0)


@on_button("item", Access.VIEWER)
def item_button(chat: Chat, item_id: int = 0, page: int = 0) -> None:
    if item_id:
        shown = items.listed(chat.work, chat.board.id, item_id)
        records = evidence.records(
            chat.work, shown, chat.viewer, most=3 if len(chat.criteria()) <= 6 else 2
        )
        rated = ratings.of_item(predictions.of_item(chat.work, chat.viewer, shown))
        chat.show(views.item(chat.board, shown, records, rated, may_rate=not chat.group))
    else:
        choices = boards.items(chat.work.session, chat.board.id)
        chat.show(
            pickers.items(chat.board, "Which item?", choices, page, "item", typed="/item NAME")
        )


@on_command(
    "divisive", Access.VIEWER, Help(Section.RESULTS, "⚡ Divisive", "where the group splits")
)
def divisive(chat: Chat, words: str) -> None:
    divisive_button(chat, criteria.find(chat.work, chat.board.id, words).id)


@on_button("divisive", Access.VIEWER)
def divisive_button(chat: Chat, criterion_id: int) -> None:
    criterion = criteria.active(chat.work, chat.board.id, criterion_id)
    splitters = evidence.divisive(chat.work, criterion, DIVISIVE_SHOWN)
    chat.show(views.divisive(chat.board, criterion, splitters, chat.criteria()))


@on_command("stats", Access.VIEWER, Help(Section.RESULTS, "📶 Progress", "how far along we are"))
def stats(chat: Chat, words: str) -> None:
    chat.show(views.progress(chat.board, evidence.progress(chat.work, chat.board.id, chat.viewer)))


@on_button("pairs", Access.VIEWER)
def pairs(chat: Chat, criterion_id: int) -> None:
    criterion = criteria.active(chat.work, chat.board.id, criterion_id)
    coverage = evidence.coverage(chat.work, criterion, chat.viewer)
    if not coverage.pairs:
        raise Mistake("That picture needs answers from three people here, or in private your own.")
    chat.draw(*views.pairs(chat.board, criterion, coverage, chat.criteria()))
