"""/diagnose and /trend."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.errors import Gone
from bot.usecases import criteria, diagnoses, items, trends
from bot.views import diagnoses as views
from bot.views import pickers
from bot.views import trends as trend_views
from storage import boards


@on_command("trend", Access.VIEWER, Help(Section.RESULTS, "📈 Trend", "an item over time", "A"))
def trend(chat: Chat, words: str) -> None:
    if words:
        item, criterion = items.with_criterion(chat.work, chat.board.id, words)
        trend_button(chat, criterion.id if criterion else 0, item.id)
    else:
        trend_button(chat, 0)


@on_button("trend", Access.VIEWER)
def trend_button(chat: Chat, criterion_id: int, item_id: int = 0, page: int = 0) -> None:
    work, board = chat.work, chat.board
    if not item_id:
        choices = boards.items(work.session, board.id)
        question = "Which item's trend?"
        chat.show(
            pickers.items(board, question, choices, page, "trend", criterion_id, typed="/trend A")
        )
        return
    available = boards.criteria(work.session, board.id)
    item = items.active(work, board.id, item_id)
    criterion = criteria.active(work, board.id, criterion_id or available[0].id)
    if points := trends.of_item(work, item, criterion):
        chat.draw(*trend_views.trend(board, item, criterion, points, available))
    else:
        chat.show(trend_views.too_soon(board, item, criterion, available))


@on_command("diagnose", Access.VIEWER, Help(Section.RESULTS, "🩺 Diagnose", "does the model fit?"))
def diagnose(chat: Chat, words: str) -> None:
    diagnosis = diagnoses.of_board(chat.work, chat.board, chat.viewer)
    chat.show(views.verdict(chat.board, diagnosis, in_private=chat.viewer is not None))


@on_button("fit_figures", Access.VIEWER)
def figures(chat: Chat) -> None:
    diagnosis = diagnoses.of_board(chat.work, chat.board, chat.viewer)
    if diagnosis.diagnostics is None:
        raise Gone
    chat.show(views.figures(chat.board, diagnosis.diagnostics, diagnosis.may_count))


@on_button("fit_picture", Access.VIEWER)
def picture(chat: Chat, position: int) -> None:
    diagnosis = diagnoses.of_board(chat.work, chat.board, chat.viewer)
    on_offer = views.pictures_on_offer(diagnosis.may_count)
    if diagnosis.diagnostics is None or position >= len(on_offer):
        raise Gone
    chat.draw(*views.picture(chat.board, diagnosis.diagnostics, on_offer[position], on_offer))


@on_button("surprises", Access.MEMBER, private=True)
def surprises(chat: Chat) -> None:
    chat.show(views.surprises(chat.board, diagnoses.surprises(chat.work, chat.member)))
