"""From a table's rows to items and what people said of them."""

import hashlib
import re
from datetime import datetime

from bot.formats import attributes, numbers, ratings, times
from bot.formats.columns import Columns
from bot.formats.comparisons import read_comparisons
from bot.formats.contents import BadFile, Contents, Entry, Kind, Limits, Statement, quoted
from bot.formats.entries import Catalogue
from bot.formats.layouts import FACTS, NO, YES, Shape
from bot.formats.tables import Header, Table, without_scale, word
from bot.names import shorten, tidy


def read(table: Table, header: Header, limits: Limits) -> Contents:
    if header.layout.shape is Shape.ITEMS:
        limits.check_items(table.file, len(table.rows) - header.start)
    columns = Columns(table, header, limits)
    reader = {Shape.COMPARISONS: read_comparisons, Shape.GRID: _grid}.get(header.layout.shape)
    contents = (reader or _items)(columns)
    columns.source.left_out = [
        shorten(tidy(columns.heads[at][:200]), 40) or f"column {at + 1}" for at in columns.others()
    ]
    contents.sources.append(columns.source)
    return contents


def _items(columns: Columns) -> Contents:
    """A row is an item, and perhaps someone's visit to it."""
    is_visits = columns.layout.shape is Shape.VISITS
    names = _names(columns)
    ids, links = _ids_and_links(columns)
    people = columns.labels(columns.column("person"))
    tried = _tried(columns)
    archived = columns.cells(columns.column("archived"))
    rating = columns.column("rating")
    if rating is not None and not columns.layout.scale and _holds_words(columns, rating):
        columns.note(f"{quoted(columns.heads[rating])} holds words, so it is not read as ratings.")
        rating = None  # such as PG-13
    criteria = {} if rating is None else {rating: columns.labels(columns.column("criterion"))}
    moments = _moments(columns, is_needed=is_visits or bool(criteria) or tried != [None] * len(ids))
    spoken_for = [*criteria, columns.column("row"), columns.column("scale") if criteria else None]
    others = [at for at in columns.others() if at not in spoken_for]
    if is_visits:
        for at in others:
            if _is_criterion(columns, at):
                criteria[at] = [_heading(columns, at)] * len(names)
        others = [at for at in others if _is_fact(columns.heads[at])]
    rated = ratings.read(columns, list(criteria))
    described = attributes.read(columns, others)

    catalogue, said = Catalogue(), []
    may_repeat = is_visits or not columns.roles.keys().isdisjoint(("criterion", "rewatch"))
    for i, row in enumerate(columns.rows):
        if is_visits and not people[i]:
            raise columns.error(row, "the person is missing.")
        entry = Entry(names[i], columns.table.where(row), ids[i], links[i], described[i], is_visits)
        entry.is_archived = bool(archived[i] and _mark(archived[i]))
        item = catalogue.add(entry)
        if item is not entry and not may_repeat:
            columns.source.duplicates.append(entry.name)
        person, when = people[i] or None, moments[i]
        given = [(criteria[c][i] or None, found) for c in criteria if (found := rated[c][i])]
        said += [
            Statement(Kind.RATING, person, criterion, item, value, scale=scale, at=when)
            for criterion, (value, scale) in given
        ]
        mark = True if is_visits and tried[i] is None else tried[i]
        if mark is not None and not given:  # a rating says as much
            said.append(Statement(Kind.TRIED, person, None, item, mark, at=when))
    return Contents(catalogue.entries, said)


def _grid(columns: Columns) -> Contents:
    """A row is a person, and each other column an item."""
    people = columns.labels(columns.column("person"))
    moments = _moments(columns, is_needed=True)
    candidates = [at for at in columns.others() if not attributes.is_private(columns.heads[at])]
    for at in candidates:
        if _holds_words(columns, at):
            cause = f"if {quoted(columns.heads[at])} holds the items' names, head it “item”."
            raise BadFile(columns.table.file, cause)
    columns.note("No column is headed “item”, so each column is taken to be an item.")
    rated = ratings.read(columns, candidates)
    if "" in people:
        raise columns.error(columns.rows[people.index("")], "the person is missing.")
    items = {at: Entry(_heading(columns, at), columns.table.file, is_mention=True) for at in rated}
    said = [
        Statement(Kind.RATING, person, None, items[at], found.value, None, found.scale, moment)
        for at, cells in rated.items()
        for person, moment, found in zip(people, moments, cells, strict=True)
        if found
    ]
    return Contents(list(items.values()), said)


def _names(columns: Columns) -> list[str]:
    # A service may put the name in one of several columns, and have none for a dropped pin.
    is_lenient = columns.layout.skips_nameless
    heading = quoted(columns.heads[columns.roles["name"][0]])
    if columns.roles["name"][1:] and not is_lenient:
        columns.note(f"Names are taken from the column {heading}.")
    candidates = [columns.texts(at) for at in columns.roles["name"][: None if is_lenient else 1]]
    names = [next(filter(None, texts), "") for texts in zip(*candidates, strict=True)]
    nameless = [row for row, name in zip(columns.rows, names, strict=True) if not name]
    has_names = any(names)
    for row in nameless:
        # A subheading in a sheet, or a column filled too far down.
        is_stray = columns.table.heads is None and sum(map(bool, row.cells)) == 1
        if not ((is_lenient or is_stray) and has_names):
            raise columns.error(row, f"there is nothing under {heading}.")
    columns.drop(nameless, "no name")
    return [name for name in names if name]


def _ids_and_links(columns: Columns) -> tuple[list[str | None], list[str | None]]:
    layout = columns.layout
    ids, links = columns.texts(columns.column("id")), columns.links(columns.column("link"))
    if layout.link:
        ids = [re.sub(r"^(\d+)\.0$", r"\1", id) for id in ids]  # after a trip through pandas
        links = [layout.link.format(id) if id.isdecimal() else None for id in ids]
    if layout.link_is_id:
        ids = [f"place-{hashlib.sha256(k.encode()).hexdigest()[:12]}" if k else "" for k in links]
    return [layout.id_prefix + id if id else None for id in ids], links


def _tried(columns: Columns) -> list[bool | None]:
    if (plays := columns.column("plays")) is not None:
        # Few people log every play, so none logged does not mean never played.
        return [True if count else None for count in columns.numbers(plays)]
    if (at := columns.column("tried")) is not None:
        marks = {cell: _mark(cell) for cell in columns.peek(at)}
        if unknown := [
            cell for cell in marks if marks[cell] is None and not numbers.is_blank(cell)
        ]:
            columns.note(f"{columns.show(at, unknown[0])} is taken as neither tried nor not tried.")
        return [marks[cell] for cell in columns.cells(at)]
    file = columns.table.file.lower()
    by_name = (tried for part, tried in columns.layout.tried_by_file_name.items() if part in file)
    return [next(by_name, None)] * len(columns.rows)


def _mark(cell: str) -> bool | None:
    if counts := numbers.readings(cell):
        return any(counts.values())
    if word(cell) in NO:
        return False
    return True if word(cell) in YES or times.moment(cell, day_first=True) else None


def _moments(columns: Columns, is_needed: bool) -> list[datetime | None]:
    """When each row was said. A table may have both a date and a time of day, or a duration."""
    candidates = columns.roles.get("time", []) if is_needed else []
    dated = [at for at in candidates if any(times.moment(c, True) for c in columns.peek(at)[:50])]
    return columns.times(dated[0] if dated else None)


def _holds_words(columns: Columns, at: int) -> bool:
    return not (ratings.holds_ratings(columns, at) or all(map(numbers.is_blank, columns.peek(at))))


def _is_fact(head: str) -> bool:
    return word(head) in FACTS or attributes.is_marked(head)


def _is_criterion(columns: Columns, at: int) -> bool:
    head = columns.heads[at]
    is_other = _is_fact(head) or attributes.is_private(head) or word(head).split()[-1:] == ["id"]
    return bool(word(head)) and not is_other and ratings.holds_ratings(columns, at)


def _heading(columns: Columns, at: int) -> str:
    name, longest = tidy(without_scale(columns.heads[at])[0]), columns.limits.name_length
    if not 0 < len(name) <= longest:
        raise BadFile(
            columns.table.file, f"column {at + 1} needs a heading of 1 to {longest} characters."
        )
    return name
