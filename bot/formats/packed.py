"""Zip files, and the workbooks that are zip files too."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import PurePosixPath
from typing import Any

from bot.errors import Mistake
from bot.formats.contents import BadFile, Limits
from bot.formats.layouts import ZIP_LAYOUTS
from bot.formats.numbers import Exact
from bot.formats.tables import Row, Table, row_of

MOST_FILES = 50
_READABLE = (".csv", ".tsv", ".txt", ".json", ".geojson", ".jsonl", ".yaml", ".yml")
_LAST_ROW = 2**20  # a spreadsheet's


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(data: bytes, file: str, limits: Limits) -> bool:
    with _opened(data, file, limits) as archive:
        return "xl/workbook.xml" in archive.namelist()


def members(data: bytes, file: str, limits: Limits) -> list[tuple[str, bytes]]:
    """The names and contents of the files worth reading."""
    with _opened(data, file, limits) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist()]
        paths = [p for p in paths if p.suffix.lower() in _READABLE and p.name[0] != "."]
        shallowest = {p.name: p for p in sorted(paths, key=lambda path: -len(path.parts))}
        for names in ZIP_LAYOUTS:
            if all(name in shallowest for name in names):
                paths = [shallowest[name] for name in names]
        if not 0 < len(paths) <= MOST_FILES:
            raise BadFile(
                file,
                f"this holds {len(paths)} CSV, JSON, YAML or text files; I read 1 to {MOST_FILES}."
                " Save a spreadsheet as .xlsx or .csv.",
            )
        limits.check_size(
            f"{file}, unpacked,", sum(archive.getinfo(str(p)).file_size for p in paths)
        )
        return [(path.name, _unpacked(archive, str(path))) for path in paths]


def sheets(data: bytes, file: str, limits: Limits) -> list[Table]:
    """The visible sheets that hold anything."""
    import openpyxl  # slow to import

    with _opened(data, file, limits) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(_stored(archive), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        tables, rows, cells = [], 0, 0
        for sheet in visible[:MOST_FILES]:
            table = Table(f"{file} ({sheet.title})" if len(visible) > 1 else file, "row", [])
            sheet.reset_dimensions()  # what a sheet declares is often wrong
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells += len(values)
                limits.check_table(file, number if number > _LAST_ROW else rows, cells)
                if values and (row := _row(number, values)).cells:
                    table.rows.append(row)
                    rows += 1
            tables.append(table)
        return [table for table in tables if table.rows]


@contextmanager
def _opened(data: bytes, file: str, limits: Limits) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.unpacked_size:
                megabytes = limits.unpacked_size / 2**20
                raise limits.exceeded(file, f"unpacks to more than {megabytes:g} MB")
            yield archive
    except Mistake:
        raise
    except Exception:  # zipfile, zlib and openpyxl each fail in ways of their own
        raise BadFile(file, "this file is damaged, or locked with a password.") from None


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the declared size, which a bomb may understate."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # other methods cannot be unpacked a piece at a time
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _stored(archive: zipfile.ZipFile) -> io.BytesIO:
    """An uncompressed copy, in which nothing can grow."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as plain:
        for name in set(archive.namelist()):
            plain.writestr(name, _unpacked(archive, name))
    return copy


def _row(number: int, values: tuple[Any, ...]) -> Row:
    return row_of(number, [_cell(value) for value in values])


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return Exact(f"{value:.15g}")
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value)
