"""Dates and times as files give them. Those without a zone are taken as UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from dateutil import parser

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether a column has 31/01/2024 or 1/31/2024, if it shows one of them alone."""
    shown = set()
    for found in filter(None, map(_DAY_AND_MONTH.match, cells)):
        if int(found[1]) > 12 or found[2] == ".":
            shown.add(True)
        if int(found[3]) > 12:
            shown.add(False)
    return shown.pop() if len(shown) == 1 else None


def is_ambiguous(cell: str) -> bool:
    found = _DAY_AND_MONTH.match(cell)
    return found is not None and int(found[1]) != int(found[3])


def moment(cell: str, day_first: bool) -> datetime | None:
    """None if the cell is not a date from 1900 on."""
    try:
        found = _parse(cell[:60], day_first)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None
    return found if found.year >= 1900 else None


def _parse(cell: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(86400 * float(cell.replace(",", "."))))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", cell):
        seconds = float(cell)
        return _UNIX_EPOCH + timedelta(seconds=seconds / 1000 if seconds > 1e11 else seconds)
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        return parser.parse(
            cell,
            default=datetime(1, 1, 1, tzinfo=UTC),  # so a cell without a year is refused
            dayfirst=day_first and _DAY_AND_MONTH.match(cell) is not None,
            tzinfos=lambda _, offset: offset or 0,
        )
