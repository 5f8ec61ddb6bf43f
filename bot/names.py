"""Names as people type them: tidying, telling which are the same, and finding one."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.errors import Mistake, OverLimit, UnclearName

Named = TypeVar("Named")

MOST_CHOICES = 8
# Controls, lone surrogates, zero-width spaces, and overrides that would reverse the text around.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff]"
)
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[\s\-‐–—_.,:;!?'’\"“”()\[\]]")


def tidy(text: str) -> str:
    """The text on one line, with single spaces and nothing unprintable."""
    printable = _UNPRINTABLE.sub("", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(printable.split()))


def checked(text: str, longest: int) -> str:
    """A tidy name, neither empty nor too long."""
    name = tidy(text)
    if not name:
        raise Mistake("That name is empty.")
    if len(name) > longest:
        raise OverLimit(
            f"“{shorten(name, 40)}” has {len(name)} characters; a name can have {longest}."
        )
    return name


def folded(name: str) -> str:
    """Equal for names that are surely the same: they differ in case or spacing between words."""
    return tidy(name).casefold()


def likeness(name: str) -> str:
    """Equal for names that are likely the same: accents, spaces and punctuation aside."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", folded(name)))
    return _SEPARATORS.sub("", plain) or plain


def shorten(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 1].rstrip() + "…"


def find(typed: str, named: Mapping[str, Named], kind: str) -> Named:
    """The one thing that `typed` means: by its name, a prefix, a part, or despite a typo."""
    typed = tidy(typed)
    found = matches(typed, list(named))
    if len(found) == 1:
        return named[found[0]]
    shown = shorten(typed, 60)
    if found:
        raise UnclearName(f"Which {kind} do you mean by “{shown}”?", typed, found[:MOST_CHOICES])
    near = process.extract(typed, list(named), scorer=fuzz.WRatio, processor=folded, limit=4)
    choices = list(named) if len(named) <= MOST_CHOICES else [name for name, _, _ in near]
    raise UnclearName(f"There is no {kind} called “{shown}”.", typed, choices)


def matches(typed: str, names: list[str]) -> list[str]:
    """The names that `typed` may mean, by the strictest rule that finds any."""
    if typed in names:
        return [typed]
    key = likeness(typed)
    if not key:
        return []
    keys = {name: likeness(name) for name in names}
    alike = [name for name in names if keys[name] == key]
    return (
        [name for name in alike if folded(name) == folded(typed)]
        or alike
        or [name for name in names if keys[name].startswith(key)]
        or [name for name in names if len(key) >= 3 and key in keys[name]]
        or _despite_typos(key, keys)
    )


def _despite_typos(key: str, keys: dict[str, str]) -> list[str]:
    allowed = 0 if len(key) < 3 else 1 if len(key) < 7 else 2
    digits = re.findall(r"\d+", key)  # a different number is another item, never a typo
    typos = {
        name: min(
            OSA.distance(key, other, score_cutoff=allowed),
            OSA.distance(key, other[: len(key)], score_cutoff=allowed) if len(key) > 3 else 9,
        )
        for name, other in keys.items()
        if not digits or re.findall(r"\d+", other) == digits
    }
    fewest = min(typos.values(), default=allowed + 1)
    return [name for name, count in typos.items() if count == fewest <= allowed]
