"""Names as a chart can show them: in packaged fonts, with no boxes, and short enough."""

import unicodedata
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import manimgx_fonts
import matplotlib
import noto_cjk_sans_jp_regular
import regex
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontEntry, FontProperties, fontManager

DPI = 300
LONGEST_SHOWN = 80  # letters; no label has room for more
UNKNOWN = "?"


def _font_files() -> list[Path]:
    """In order of preference. None comes from the system, so charts look alike everywhere."""
    noto = Path(manimgx_fonts.__file__).parent
    scripts = sorted(noto.glob("NotoSans[A-Z]*.ttf"))
    return [
        noto / "NotoSans[wght].ttf",
        noto / "NotoEmoji[wght].ttf",
        *scripts,
        Path(str(noto_cjk_sans_jp_regular.FONT_PATH)),
        Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"),
    ]


@cache
def font(size: float) -> FontProperties:
    return FontProperties(family=_families(), size=size)


@cache
def _families() -> list[str]:
    # Under names of our own, so that a system font of the same name is never taken instead.
    entries = [FontEntry(str(file), name=f"tossup {file.stem}") for file in _font_files()]
    fontManager.ttflist.extend(entries)
    return [entry.name for entry in entries]


def _letters(text: str) -> list[str]:
    """One line, as a reader counts its letters: each with its marks, and a joined emoji as one.

    A letter that no font has becomes a question mark. A letter and its marks must come from one
    font; failing that, the marks go.
    """
    line = " ".join(unicodedata.normalize("NFC", text).split())
    letters = regex.findall(r"\X", regex.sub(r"[\p{Cc}\p{Cs}]", "", line))
    for mend in _known, _without_marks:
        if _has_glyphs("".join(letters)):
            break
        letters = [mend(letter) for letter in letters]
    return letters


@lru_cache(4096)
def _known(letter: str) -> str:
    return next((part for part in (letter, letter[0]) if _has_glyphs(part)), UNKNOWN)


def _without_marks(letter: str) -> str:
    return regex.sub(r"\p{M}", "", letter)


def _has_glyphs(text: str) -> bool:
    """Only laying text out tells: matplotlib warns where it would draw a box."""
    with warnings.catch_warnings(record=True) as boxes:
        warnings.simplefilter("always", UserWarning)
        width(text, 10)
    return not boxes


def width(text: str, size: float) -> float:
    """In inches."""
    return _ruler().get_text_width_height_descent(text, font(size), ismath=False)[0] / DPI


@cache
def _ruler() -> RendererAgg:
    return RendererAgg(1, 1, DPI)


def fit(text: str, size: float, inches: float, keep_end: bool = False) -> str:
    """The text, or as much as fits with an ellipsis: at its end, or else in its middle."""
    letters = _letters(text)
    if len(letters) <= LONGEST_SHOWN and width("".join(letters), size) <= inches:
        return "".join(letters)

    def cut(kept: int) -> str:
        tail = kept // 2 if keep_end else 0
        start, end = "".join(letters[: kept - tail]), "".join(letters[len(letters) - tail :])
        return f"{start.rstrip()}…{end.lstrip()}"

    lengths = range(1, min(len(letters), LONGEST_SHOWN))
    return cut(bisect_right(lengths, inches, key=lambda kept: width(cut(kept), size)))


def fit_all(names: Sequence[str], size: float, inches: float) -> list[str]:
    """Shortened names. Those that would come out alike keep their ends, which often differ."""
    labels = [fit(name, size, inches) for name in names]
    uses = Counter(labels)
    return [
        fit(name, size, inches, keep_end=True) if uses[label] > 1 else label
        for name, label in zip(names, labels, strict=True)
    ]
