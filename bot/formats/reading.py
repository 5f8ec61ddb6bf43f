"""The one way in: files' names and bytes, to what they say."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import chardet

from bot.formats import delimited, packed, records, shapes
from bot.formats.contents import BadFile, Contents, Entry, Limits, Source, quoted
from bot.formats.entries import Catalogue, unified
from bot.formats.lists import parse_list
from bot.formats.tables import Row, Table, header_of, known_header
from bot.formats.writing import SECTION, TABLES
from bot.names import shorten, tidy

_KINDS = "CSV, TSV, xlsx, JSON, YAML, a zip of those, or a plain list"
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around text copied from a chat
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in text copied from a terminal


def read(files: Sequence[tuple[str, bytes]], limits: Limits) -> Contents:
    """Raises BadFile or OverLimit. Files may refer to each other's items, in any order."""
    parts = []
    for name, data in files:
        file = shown_name(name)
        limits.check_size(file, len(data))
        found = list(_read_file(file, data, limits))
        if not any(part.entries or part.archive for part in found):
            raise BadFile(file, "there are no items or answers in this file.")
        limits.check_items(file, sum(len(part.entries) for part in found))
        parts += found
    if len(parts) == 1:
        return parts[0]
    contents = Contents()
    for part in parts:
        contents.extend(part)
    return unified(contents)


def shown_name(name: str) -> str:
    path = PurePosixPath(tidy(name))
    return shorten(path.stem, 60) + path.suffix[:10] or "The file"


def _read_file(file: str, data: bytes, limits: Limits) -> Iterator[Contents]:
    if not packed.is_zip(data):
        yield from _read_text(file, data, limits)
    elif packed.is_workbook(data, file, limits):
        yield from _read_sheets(packed.sheets(data, file, limits), limits)
    else:
        rows = 0
        for name, content in packed.members(data, file, limits):
            for part in _read_text(shown_name(name), content, limits):
                rows += part.sources[0].rows
                limits.check_table(file, rows)
                yield part


def _read_text(file: str, data: bytes, limits: Limits) -> Iterator[Contents]:
    text = _COLOUR_CODE.sub("", _FENCE.sub("", _decoded(data, file)))
    suffix, start = PurePosixPath(file).suffix.lower(), text.lstrip()[:100]
    if not start:
        return
    if start[0] == "{" and re.search(r'"tossup"\s*:\s*\d', text):
        from bot.formats import archive  # pydantic takes a while to build its models

        yield archive.read(text, file, limits)
    elif suffix in (".yaml", ".yml"):
        yield from _read_table(records.from_yaml(text, file, limits), limits)
    elif suffix in (".json", ".jsonl", ".ndjson", ".geojson") or re.match(r'\[?\s*{\s*"', start):
        yield from _read_table(records.from_json(text, file, limits), limits)
    elif re.match(r"<(\?xml|!doctype|html)|{\\rtf", start, re.IGNORECASE):
        raise BadFile(file, f"I cannot read web pages, XML or rich text. Use {_KINDS}.")
    elif suffix in (".csv", ".tsv", ".tab") or delimited.has_header(text):
        yield from _read_table(delimited.table(text, file, limits), limits)
    else:
        yield _read_list(text, file, limits)


def _decoded(data: bytes, file: str) -> str:
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise BadFile(file, f"this is not text, or it has control characters. Use {_KINDS}.")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (UnicodeError, LookupError):
        raise BadFile(file, "its text is damaged. Save it again as UTF-8.") from None


def _read_list(text: str, file: str, limits: Limits) -> Contents:
    limits.check_table(file, sum(map(text.count, "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029")))
    lines = text.splitlines()
    limits.check_items(file, sum(map(bool, lines)))
    for number, line in enumerate(lines, 1):
        if len(line) > limits.name_length + 2000:  # room for a link
            raise _too_long(f"{file}, line {number}", line, limits)
    listed = parse_list(text)
    catalogue, source = Catalogue(), Source(file, "a list", "line", len(listed))
    for item in listed:
        entry = Entry(item.name, f"{file}, line {item.line}", link=item.link)
        if len(item.name) > limits.name_length:
            raise _too_long(entry.where, item.name, limits)
        if catalogue.add(entry) is not entry:
            source.duplicates.append(item.name)
    return Contents(catalogue.entries, sources=[source])


def _too_long(where: str, name: str, limits: Limits) -> BadFile:
    return BadFile(where, f"{quoted(name)} is longer than {limits.name_length} characters.")


def _read_sheets(sheets: list[Table], limits: Limits) -> Iterator[Contents]:
    """The sheets with a known header, or else the first."""
    known = [sheet for sheet in sheets if known_header(sheet)] or sheets[:1]
    unread = [sheet.file for sheet in sheets if not any(sheet is each for each in known)]
    for sheet in known:
        for part in _read_table(sheet, limits):
            part.sources[0].notes += [f"Passed over {name}: no header." for name in unread]
            unread = []
            yield part


def _read_table(table: Table, limits: Limits) -> Iterator[Contents]:
    for section in _sections(table):
        if section.rows:
            yield shapes.read(section, header_of(section), limits)


def _sections(table: Table) -> list[Table]:
    """Our CSV export stacks several tables, and names each row's in its first column."""
    if table.heads or not table.rows or table.rows[0].cells[0].lower() != SECTION:
        return [table]
    heads, grouped = table.rows[0].cells, dict[str, list[Row]]()
    for row in table.rows[1:]:
        grouped.setdefault(row.cells[0], []).append(row)
    if not grouped.keys() <= set(TABLES) or any(len(row.cells) > len(heads) for row in table.rows):
        return [table]
    sections = []
    for name, rows in grouped.items():
        filled = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell} - {0})
        rows = [Row(n, [cells[at] for at in filled if at < len(cells)]) for n, cells in rows]
        file = f"{table.file} ({name})"
        sections.append(Table(file, table.unit, rows, [heads[at] for at in filled], "."))
    return sections
