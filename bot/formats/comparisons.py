"""Tables in which a row is an answer."""

from bot.formats.columns import Columns
from bot.formats.contents import WEIGHTS, BadFile, Contents, Entry, Kind, Statement, quoted
from bot.formats.entries import Catalogue
from bot.formats.layouts import FIRST_WINS, LAST_WINS, TIES, YES
from bot.formats.tables import Row, word
from bot.names import folded


def read_comparisons(columns: Columns) -> Contents:
    catalogue = Catalogue()
    firsts, lasts = (_side(columns, side, catalogue) for side in ("first", "last"))
    people = columns.labels(columns.column("person"))
    criteria = columns.labels(columns.column("criterion"))
    _check_filled(columns, people, "person")
    _check_filled(columns, criteria, "criterion")
    moments = columns.times(columns.column("time"))
    weights = _weights(columns, firsts, lasts)
    said = []
    for row, first, last, weight, person, criterion, at in zip(
        columns.rows, firsts, lasts, weights, people, criteria, moments, strict=True
    ):
        if first is last:
            raise columns.error(row, f"{quoted(first.name)} is compared with itself.")
        said.append(
            Statement(Kind.ANSWER, person or None, criterion or None, first, weight, last, at=at)
        )
    return Contents(catalogue.entries, said)


def _check_filled(columns: Columns, cells: list[str], what: str) -> None:
    if any(cells) and not all(cells):
        raise columns.error(columns.rows[cells.index("")], f"the {what} is missing.")


def _side(columns: Columns, side: str, catalogue: Catalogue) -> list[Entry]:
    names, ids = columns.texts(columns.column(side)), columns.texts(columns.column(f"{side}_id"))
    known: dict[tuple[str, str], Entry] = {}
    for row, name, id in zip(columns.rows, names, ids, strict=True):
        if not name:
            heading = quoted(columns.heads[columns.roles[side][0]])
            raise columns.error(row, f"there is nothing under {heading}.")
        if (name, id) not in known:
            entry = Entry(name, columns.table.where(row), id or None, is_mention=True)
            known[name, id] = catalogue.add(entry)
    return [known[mention] for mention in zip(names, ids, strict=True)]


def _weights(columns: Columns, firsts: list[Entry], lasts: list[Entry]) -> list[float]:
    weight, winner = columns.column("weight"), columns.column("winner")
    if weight is None and winner is None and not columns.layout.first_wins:
        raise BadFile(
            columns.table.file,
            "comparisons need a “weight” (1 if the first is clearly better, down to -1 if the last"
            " is) or a “winner”.",
        )
    sizes = [1.0] * len(firsts) if weight is None else _given_weights(columns, weight)
    if winner is not None:
        sides = zip(columns.rows, columns.texts(winner), firsts, lasts, strict=True)
        return [abs(size) * _sign(columns, *side) for size, side in zip(sizes, sides, strict=True)]
    ties = [word(cell) in (*YES, *TIES, "1") for cell in columns.cells(columns.column("tie"))]
    return [0.0 if is_tie else size for size, is_tie in zip(sizes, ties, strict=True)]


def _given_weights(columns: Columns, at: int) -> list[float]:
    weights = []
    for row, cell, weight in zip(columns.rows, columns.peek(at), columns.numbers(at), strict=True):
        if weight is None or weight not in WEIGHTS:
            found = f"not {quoted(cell)}" if cell else "and is missing"
            raise columns.error(row, f"the weight must be 1, 0.5, 0, -0.5 or -1, {found}.")
        weights.append(weight)
    return weights


def _sign(columns: Columns, row: Row, winner: str, first: Entry, last: Entry) -> int:
    for sign, entry in ((1, first), (-1, last)):
        if folded(winner) == folded(entry.name):
            return sign
    for sign, words in ((1, FIRST_WINS), (-1, LAST_WINS), (0, TIES)):
        if word(winner) in words:
            return sign
    raise columns.error(
        row, f"the winner {quoted(winner)} is neither item's name, nor “first”, “last” or “tie”."
    )
