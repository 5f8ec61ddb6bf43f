"""Numbers as people write them: 3.2, 3,20, 1 234,5, £4, −7."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_BLANK = re.compile(r"|n/?a|nan|null|none|[-–—?]+|#(?:n/a|[a-z/0]+[!?])", re.IGNORECASE)
_UNIT = re.compile(r"^[$€£¥₹]\s?|\s?[$€£¥₹%]$")
_WRITTEN = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[-+]?\d{1,3})?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, groups in ((".", ","), (",", "."))
}
LARGEST = 1e15


class Exact(str):
    """A number that its file stored as one, so that its point is surely a decimal point."""


def is_blank(cell: str) -> bool:
    """Whether a cell among numbers or dates says that there is none."""
    return _BLANK.fullmatch(cell) is not None


def looks_numeric(cell: str) -> bool:
    return bool(readings(cell))


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    found = _readings(str(cell)) if len(cell) <= 40 else {}
    return dict.fromkeys(".,", found["."]) if isinstance(cell, Exact) and found else found


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells show to be in use, if they show one alone."""
    marks = {mark for cell in set(cells) if len(found := readings(cell)) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


@lru_cache(maxsize=4096)
def _readings(cell: str) -> dict[str, float]:
    text = _UNIT.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-"))
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):  # as accountants write them
        text = f"-{negative[1] or negative[2]}"
    values = {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        for mark, pattern in _WRITTEN.items()
        if pattern.fullmatch(text)
    }
    return {mark: v for mark, v in values.items() if math.isfinite(v) and abs(v) < LARGEST}
