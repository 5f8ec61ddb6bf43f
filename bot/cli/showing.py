"""tossup top and tossup boards."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text
from sqlalchemy import select

from bot.charts import Drawing
from bot.errors import Mistake
from bot.usecases import boards, filters, rankings
from bot.usecases.rankings import Place, Ranking
from bot.usecases.work import Services
from bot.views import rankings as views
from bot.views import text
from storage import boards as parts
from storage import observations
from storage.models import Answer, Board, Rating

NARROWEST_BAR, WIDEST_BAR = 11, 41


def terminal() -> Console:
    """Users' names are never markup, and no table is cut to a width that a pipe does not have."""
    width = None if sys.stdout.isatty() else 1000
    return Console(markup=False, emoji=False, highlight=False, width=width)


def top(
    services: Services, name: str, words: str, as_json: bool, chart: Path | None, notebook: bool
) -> None:
    with services.work() as work:
        board = boards.require_named(work, name)
        criterion, selection = filters.criterion_and_filter(work, board.id, words)
        ranking = rankings.ranking(work, criterion, selection=selection)
        others = [c.name for c in parts.criteria(work.session, board.id) if c.id != criterion.id]
    if notebook:
        from bot.cli import refitting

        ranking = refitting.by_notebook_model(services, ranking)
    if chart:
        _save_chart(board, ranking, chart)
    if as_json:
        records = [place.record | {"answers": place.standing.answers} for place in ranking.places]
        print(json.dumps(records, indent=1))
    elif notebook and not chart:
        _print_notebook_table(board, ranking)
    elif not chart:
        _print_table(board, ranking, [] if words else others)


def list_boards(services: Services) -> None:
    table = Table("#", "Board", "Items", "Members", "Answers", "Ratings", "Criteria", box=None)
    for column in table.columns[2:6]:
        column.justify = "right"
    with services.work() as work:
        session = work.session
        for board in session.scalars(select(Board).order_by(Board.id)).all():
            sizes = [len(parts.items(session, board.id)), len(parts.members(session, board.id))]
            for query in (
                observations.standing(Answer, Answer.board_id == board.id),
                observations.standing(Rating, Rating.board_id == board.id),
            ):
                sizes.append(observations.count(session, query))
            criteria = ", ".join(each.name for each in parts.criteria(session, board.id))
            table.add_row(str(board.id), board.name, *(f"{size:,}" for size in sizes), criteria)
    terminal().print(table if table.rows else f"There are no boards in {services.database}.")


def save_png(drawing: Drawing, file: Path) -> None:
    if file.suffix.lower() != ".png":
        raise Mistake("The chart is a PNG picture: give a file name that ends in .png.")
    picture = drawing.render()
    try:
        file.write_bytes(picture)
    except OSError as error:
        raise Mistake(f"Cannot write {file}: {error.strerror}.") from None


def _save_chart(board: Board, ranking: Ranking, file: Path) -> None:
    shown = ranking.places[: views.CHARTED]
    save_png(views.drawing(board, replace(ranking, places=shown)), file)
    print(f"Saved the top {len(shown)} of {ranking.total:,} in {file}.", file=sys.stderr)


def _print_table(board: Board, ranking: Ranking, others: list[str]) -> None:
    console, places = terminal(), ranking.places
    title = " · ".join(filter(None, [board.name, ranking.criterion.name, ranking.filter]))
    console.print(f"{title} · the group's ranking", style="bold")
    if not places:
        console.print("This board has no items yet.")
        return
    longest = max(Text(place.item.name).cell_len for place in places)
    width = min(max(console.width - longest - 26, NARROWEST_BAR), WIDEST_BAR)
    name_width = max(min(longest, console.width - width - 26), 4)
    span = min(p.standing.low for p in places), max(p.standing.high for p in places)
    digits = len(str(len(places)))
    ends = "worse" + "better".rjust(width - 5)
    lines = [Text(f"{'':{digits}}  {'Item':{name_width}}  Score  {ends}  Answers", "dim")]
    for before, place in zip([places[0], *places], places, strict=False):
        standing, name = place.standing, Text(place.item.name)
        name.truncate(name_width, overflow="ellipsis", pad=True)
        lines += [Text()] * (standing.tier != before.standing.tier)
        bar = _bar(place, span, width), "dim" if standing.guess else "cyan"
        rank, score = f"{place.rank:{digits}}  ", f"  {standing.score:+z5.2f}  "
        lines.append(Text.assemble(rank, name, score, bar, f"  {standing.answers:7,}"))
    console.print(Text("\n").join(lines), soft_wrap=True)
    legend = "● best estimate, ─ 95% range. Between gaps the order is unsure."
    guesses = sum(place.standing.guess for place in places)
    console.print(
        legend + f" ○ a guess: {text.count(guesses, 'item')}." * bool(guesses), style="dim"
    )
    if others:
        console.print(f"Other criteria: {', '.join(others)}", style="dim")


def _print_notebook_table(board: Board, ranking: Ranking) -> None:
    table = Table("", "Item", "Median", "95% HDI", "Answers", box=None)
    for column in (table.columns[0], *table.columns[2:]):
        column.justify = "right"
    for place in ranking.places:
        each = place.standing
        figures = (
            f"{each.score:+z.2f}",
            f"{each.low:+z.2f} to {each.high:+z.2f}",
            f"{each.answers:,}",
        )
        table.add_row(str(place.rank), place.item.name, *figures)
    title = " · ".join(filter(None, [board.name, ranking.criterion.name, ranking.filter]))
    terminal().print(Text(f"{title} · the notebook model", "bold"), table)


def _bar(place: Place, span: tuple[float, float], width: int) -> str:
    standing, (least, most) = place.standing, span
    low, score, high = (
        round((value - least) / (most - least or 1) * (width - 1))
        for value in (standing.low, standing.score, standing.high)
    )
    dot = "○" if standing.guess else "●"
    return (" " * low + "─" * (score - low) + dot + "─" * (high - score)).ljust(width)
