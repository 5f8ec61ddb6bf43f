"""CSV and its kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from bot.formats.contents import BadFile, Limits
from bot.formats.tables import HEADER_SEARCH_ROWS, Row, Table, known_header, row_of

SEPARATORS = "\t;,|"
_END = "\ue000"  # read after the last line: only a quote left open can swallow it
_RULE = re.compile(r":?-{3,}:?")  # under a Markdown table's header
_SAMPLE_LENGTH = 50_000
# Where a spreadsheet would see a formula begin; some split cells at semicolons whatever the file.
_FORMULA = r"(?=['\" ]*[=+\-@])"
_UNGUARDED, _GUARDED = re.compile(f"(^|;){_FORMULA}"), re.compile(f"(^|;)'{_FORMULA}")


def table(text: str, file: str, limits: Limits) -> Table:
    if declared := re.match(r'"?sep=([\t;,|])"?[ \t;,]*(?=\n)', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text, candidate))
    limits.check_table(file, text.count("\n"), text.count(separator))
    rows = list(_rows(text, separator, file))
    last = rows.pop()
    if last.cells != [_END]:
        raise BadFile(f"{file}, line {last.number}", "a quotation mark is opened and never closed.")
    # Where commas are decimal marks, spreadsheets separate with something else.
    return Table(file, "line", rows, decimal_mark="." if separator == "," else None)


def has_header(text: str) -> bool:
    """Whether a text file is a table rather than a list."""
    return any(_fit(text, separator)[0] > 1 for separator in SEPARATORS)


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """How well a separator explains the start of a text: greater is better."""
    sample = list(islice(_rows(text[:_SAMPLE_LENGTH], separator, ""), HEADER_SEARCH_ROWS))
    header = known_header(Table("", "line", sample))
    widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    return (
        len(header.roles) + (len(header.heads) > 1) if header else 0,
        max(widths.values(), default=0),
        separator == "," and not widths,
    )


def _rows(text: str, separator: str, file: str) -> Iterator[Row]:
    lines = chain(io.StringIO(text), [_END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            row = row_of(number, [_unguarded(cell) for cell in cells])
            if row.cells and not (separator == "|" and _RULE.fullmatch(row.cells[-1])):
                yield row
            number = reader.line_num + 1
    except csv.Error:
        raise BadFile(
            f"{file}, line {number}", "a cell is far too long. Is a quotation mark left open?"
        ) from None


def guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell. Reading takes it off again."""
    return _UNGUARDED.sub(r"\1'", text)


def _unguarded(cell: str) -> str:
    if "'" in cell:
        return _GUARDED.sub(r"\1", cell)
    return cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' else cell
