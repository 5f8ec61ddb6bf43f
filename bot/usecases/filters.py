"""Narrowing a board by attributes, as in `/top laptop university` or `/top price<4`."""

import operator
import re
from dataclasses import dataclass

from bot import names
from bot.errors import Mistake, UnclearName
from bot.usecases.work import Work
from storage import boards
from storage.models import Criterion, Item

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(r"(.+?)\s*(<=|>=|<|>|=|:)\s*(.+)")


@dataclass(frozen=True)
class Selection:
    label: str  # typed again, it selects the same
    items: list[Item]


def shown(value: str | float) -> str:
    """An attribute's value as people would write it."""
    return value.replace("_", " ") if isinstance(value, str) else f"{value:.10g}"


def select(items: list[Item], typed: str) -> Selection:
    """The items that have a value, meet a condition, or meet several set apart by commas."""
    if not any(item.attributes for item in items):
        raise Mistake(
            f"I can't narrow this board by “{names.shorten(typed, 60)}”: its items have no"
            " attributes yet. Give them some in /items."
        )
    parts = [typed] if _is_value(items, typed) else re.split(r",\s+", typed)
    selections = [_select_one(items, part) for part in parts]
    kept = set.intersection(*({item.id for item in each.items} for each in selections))
    label = ", ".join(each.label for each in selections)
    if not kept:
        raise Mistake(f"No item matches “{names.shorten(label, 100)}”.")
    return Selection(label, [item for item in items if item.id in kept])


def criterion_and_filter(
    work: Work, board_id: int, typed: str
) -> tuple[Criterion, Selection | None]:
    """Read `[criterion] [filter]`; either may be several words, or absent."""
    criteria = {each.name: each for each in boards.criteria(work.session, board_id)}
    words = typed.split()
    cuts = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(min(len(words), 20), 0, -1)]
    keys = [names.likeness(name) for name in criteria]
    cut = next((c for c in cuts if any(k.startswith(names.likeness(c[0])) for k in keys)), None)
    items = boards.items(work.session, board_id) if words and not (cut and not cut[1]) else []
    if cut is None and not (_is_value(items, typed) or _CONDITION.fullmatch(typed)):
        cut = next((c for c in cuts if names.matches(c[0], list(criteria))), None)
        if cut is None and words and not names.matches(typed, _values(items)):
            cut = cuts[-1]
    head, rest = cut or (next(iter(criteria)), " ".join(words))
    return names.find(head, criteria, "criterion"), select(items, rest) if rest else None


def _values(items: list[Item], attribute: str | None = None) -> list[str]:
    spellings = {
        _key(shown(value)): shown(value)
        for item in items
        for name, value in item.attributes.items()
        if attribute in (None, name)
    }
    return list(spellings.values())


def _is_value(items: list[Item], typed: str) -> bool:
    return _key(typed) in map(_key, _values(items))


def _select_one(items: list[Item], typed: str) -> Selection:
    condition = _CONDITION.fullmatch(typed)
    if condition is None or _is_value(items, typed):
        return _with_value(items, None, typed)
    known = {name: name for item in items for name in item.attributes}
    attribute, sign, wanted = names.find(condition[1], known, "attribute"), *condition.group(2, 3)
    if sign not in _COMPARISONS:
        return _with_value(items, attribute, wanted)
    if not re.fullmatch(r"-?\d+([.,]\d+)?", wanted):
        raise UnclearName(f"After “{sign}” I need a number, as in price<4.", wanted, [])
    limit = float(wanted.replace(",", "."))
    values = [(item, item.attributes.get(attribute)) for item in items]
    kept = [i for i, v in values if isinstance(v, int | float) and _COMPARISONS[sign](v, limit)]
    return Selection(f"{attribute}{sign}{wanted}", kept)


def _with_value(items: list[Item], attribute: str | None, typed: str) -> Selection:
    value = names.find(typed, {each: each for each in _values(items, attribute)}, "filter")
    kept = [item for item in items if _key(value) in map(_key, _values([item], attribute))]
    return Selection(f"{attribute}={value}" if attribute else value, kept)


def _key(value: str) -> str:
    # Likeness drops the point, which would make 3.2 and 32 alike.
    return value if re.fullmatch(r"[-\d.]+", value) else names.likeness(value)
