"""What an import does to a board's list of items."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from bot import names
from bot.formats.contents import Entry
from bot.usecases.imports.matching import Matcher, qualified_names
from bot.usecases.items import new_key
from storage.models import Item

FIELDS = ("name", "link", "attributes", "imported")

Values = dict[str, Any]  # of an item's columns


@dataclass
class Listing:
    present: dict[Entry, int] = field(default_factory=dict)  # the item that each entry means
    added: dict[Entry, Values] = field(default_factory=dict)
    updated: dict[Item, Values] = field(default_factory=dict)
    left_out: int = 0  # not on the board, when only those that are were wanted
    kept: list[str] = field(default_factory=list)  # changed in chat, so not overwritten
    taken_as: list[tuple[str, str]] = field(default_factory=list)  # the file's name, the board's
    lookalikes: list[tuple[str, str]] = field(default_factory=list)  # both added


def plan(items: list[Item], entries: list[Entry], only_present: bool, longest: int) -> Listing:
    matcher, listing = Matcher(items), Listing()
    matcher.match(entries)
    spelling, naming = _Spelling(items), _Naming(items, entries, longest)
    keys = {item.key for item in items}
    reserved = keys | {entry.id for entry in entries if entry.id}
    alike: dict[str, str] = {}
    for entry in entries:
        if item := matcher.found.get(entry):
            listing.present[entry] = item.merged_into_id or item.id
            is_by_id = entry in matcher.by_id
            if not is_by_id and names.folded(entry.name) not in names.folded(item.name):
                listing.taken_as.append((entry.name, item.name))
            if not (entry.is_mention or item.merged_into_id or item in listing.updated):
                _update(listing, item, entry, is_by_id, spelling, naming)
        elif only_present:
            listing.left_out += 1
        else:
            values = listing.added[entry] = _new(entry, naming.unused(entry), spelling)
            values["key"] = entry.id or new_key(values["name"], reserved)
            reserved.add(values["key"])
            twin = alike.setdefault(names.likeness(values["name"]), values["name"])
            if twin != values["name"]:
                listing.lookalikes.append((twin, values["name"]))
    return listing


class _Spelling:
    """Attributes' names and values as the board already spells them."""

    def __init__(self, items: list[Item]) -> None:
        self._names = {names.folded(name): name for item in items for name in item.attributes}
        pairs = {pair for item in items for pair in item.attributes.items()}
        self._values = {(k, names.folded(v)): v for k, v in pairs if isinstance(v, str)}

    def of(self, entry: Entry) -> Values:
        named = {self._names.get(names.folded(k), k): v for k, v in entry.attributes.items()}
        return {
            name: self._values.get((name, names.folded(v)), v) if isinstance(v, str) else v
            for name, v in named.items()
        }


class _Naming:
    """No two items of a board share a name: "Dune" becomes "Dune (1984)", or "Dune (2)"."""

    def __init__(self, items: list[Item], entries: list[Entry], longest: int) -> None:
        self._taken = {names.folded(item.name) for item in items if not item.merged_into_id}
        self._namesakes = Counter(names.folded(entry.name) for entry in entries)
        self._namesakes.update(
            names.folded(name)
            for item in items
            if (name := item.imported.get("name")) and name != item.imported.get("shown_as")
        )
        self._numbers: dict[str, count[int]] = {}
        self._longest = longest

    def unused(self, entry: Entry, instead_of: str = "") -> str:
        self._taken.discard(names.folded(instead_of))
        qualified = [name for name in qualified_names(entry) if len(name) <= self._longest]
        is_shared = self._namesakes[names.folded(entry.name)] > 1
        stem = names.shorten(entry.name, max(self._longest - 9, 2))
        candidates = chain(
            [*qualified, entry.name] if is_shared else [entry.name, *qualified],
            (f"{stem} ({number})" for number in self._numbers.setdefault(stem, count(2))),
        )
        name = next(name for name in candidates if names.folded(name) not in self._taken)
        self._taken.add(names.folded(name))
        return name


def _new(entry: Entry, name: str, spelling: _Spelling) -> Values:
    attributes = _filled(spelling.of(entry))
    ids = [entry.possible_id] if entry.possible_id else []
    said = {"link": entry.link, "attributes": attributes}
    imported = {"ids": ids, "name": entry.name, "shown_as": name, **said}
    return {"name": name, "is_archived": entry.is_archived, "imported": imported, **said}


def _update(
    listing: Listing, item: Item, entry: Entry, is_by_id: bool, spelling: _Spelling, naming: _Naming
) -> None:
    """A three-way merge: the file's value is taken where the board still has its previous one."""
    base, is_kept = item.imported, False
    ids = base.get("ids", [])
    is_new_id = bool(entry.id) and entry.id not in (item.key, *ids)
    imported = base | {"ids": [*ids, entry.id] if is_new_id else ids}
    name = item.name
    if is_by_id and entry.name not in (item.name, base.get("name")):
        # An id made in chat comes from the name, so it shows whether that has changed since.
        is_kept = (
            item.name != base["shown_as"]
            if base.get("shown_as")
            else not item.key.startswith(new_key(item.name, ()))
        )
        if not is_kept:
            name = naming.unused(entry, instead_of=item.name)
            imported |= {"name": entry.name, "shown_as": name}
    elif is_new_id or not base.get("name"):
        imported |= {"name": entry.name, "shown_as": base.get("shown_as") or name}

    # The link is merged like an attribute, under a name that none can have.
    now = item.attributes | {"": item.link}
    before = base.get("attributes", {}) | {"": base.get("link")}
    for key, value in (spelling.of(entry) | ({"": entry.link} if entry.link else {})).items():
        current, previous = now.get(key), before.get(key)
        if value in (current, previous) or (value is None and not is_by_id):
            continue
        if current == previous or (previous is None and is_by_id and not base):
            now[key] = before[key] = value
        else:
            is_kept = True
    link = now.pop("")
    imported |= {"link": before.pop(""), "attributes": _filled(before)}
    if is_kept:
        listing.kept.append(item.name)
    values = {"name": name, "link": link, "attributes": _filled(now)}
    if is_new_id or any(getattr(item, column) != value for column, value in values.items()):
        listing.updated[item] = values | {"imported": imported}


def _filled(attributes: Values) -> Values:
    return {name: value for name, value in attributes.items() if value is not None}
