"""An item's score over time."""

from collections.abc import Sequence
from datetime import datetime

from bot.charts import Drawing
from bot.usecases.trends import Point
from bot.views import text
from bot.views.rankings import criterion_buttons
from bot.views.screen import Screen, button, more
from storage.models import Board, Criterion, Item


def too_soon(
    board: Board, item: Item, criterion: Criterion, criteria: Sequence[Criterion]
) -> Screen:
    return Screen(
        f"{text.heading(board, criterion)}\nThere is no trend for {text.item(item)} yet:"
        " that takes answers about it from an earlier day.",
        [
            *criterion_buttons(criteria, criterion, "trend", item.id),
            [button("▶️ Answer", "/ask", board.id), more(board.id)],
        ],
    )


def trend(
    board: Board,
    item: Item,
    criterion: Criterion,
    points: Sequence[Point],
    criteria: Sequence[Criterion],
) -> tuple[Drawing, Screen]:
    first, last = points[0], points[-1]
    drawing = Drawing(
        "trend.over_time",
        f"{board.name} · {text.criterion_label(criterion)}",
        item.name,
        [(text.ordinal(p.rank), p.standing.score, p.standing.low, p.standing.high) for p in points],
        _day(first.at),
        "today",
    )
    caption = (
        f"{text.heading(board, criterion)}\n{text.item(item)} was {text.ordinal(first.rank)} for"
        f" the group on {_day(first.at)}, and is {text.ordinal(last.rank)} of {last.of} now."
        " Each point uses only the answers given by then."
    )
    rows = [*criterion_buttons(criteria, criterion, "trend", item.id), [more(board.id)]]
    return drawing, Screen(caption, rows)


def _day(at: datetime) -> str:
    return f"{at.day} {at:%B %Y}"
