"""Which of a board's items a file means."""

from collections import Counter
from collections.abc import Callable, Iterable
from operator import attrgetter

from rapidfuzz import fuzz

from bot import names
from bot.formats.contents import OF_THE_WORK, QUALIFIERS, BadFile, Entry, quoted, written
from bot.formats.entries import differ
from storage.models import Item

FEWEST_SUSPECT_RENAMES = 3


class Matcher:
    """`items` includes the archived and the merged: a file may still know them."""

    def __init__(self, items: list[Item]) -> None:
        self.found: dict[Entry, Item] = {}
        self.by_id: set[Entry] = set()
        self._taken: set[Item] = set()
        self._ids = {id: item for item in items for id in item.imported.get("ids", ())}
        self._ids |= {item.key: item for item in items}
        keys: list[Callable[[str], str]] = [names.folded, names.likeness]
        self._named = {key: _index(items, key) for key in keys}

    def match(self, entries: list[Entry]) -> None:
        """By id; then by name, the surest matches first, so that a guess never takes their item."""
        for entry in entries:
            if item := self._ids.get(entry.possible_id):
                self._take(entry, item)
                self.by_id.add(entry)
        self._refuse_unrelated_numbering()
        namesakes = Counter(names.folded(entry.name) for entry in entries)
        for key, index in self._named.items():
            for is_sure in (True, False):
                for entry in entries:
                    if index and entry not in self.found:
                        is_alone = namesakes[names.folded(entry.name)] == 1
                        self._by_name(entry, key, is_sure, is_alone)

    def _by_name(
        self, entry: Entry, key: Callable[[str], str], is_sure: bool, is_alone: bool
    ) -> None:
        def free(name: str) -> list[Item]:
            named = self._named[key].get(key(name), [])
            return [item for item in named if entry.is_mention or item not in self._taken]

        given = entry.qualifiers
        if is_sure:
            candidates = [item for item in free(entry.name) if _agrees(item, given)]
            candidates += [item for name in qualified_names(entry) for item in free(name)]
        elif is_alone:  # a place may have moved, but a film of another year is another film
            fixed = {name: given[name] for name in OF_THE_WORK if name in given}
            candidates = [item for item in free(entry.name) if not differ(_said(item), fixed)]
        else:
            return
        known_as = _name_in_files if is_sure else attrgetter("name")
        exact = [c for c in candidates if names.folded(known_as(c)) == names.folded(entry.name)]
        candidates = sorted(exact or candidates, key=lambda item: bool(item.merged_into_id))
        if not (is_sure or exact) and len({i.merged_into_id or i.id for i in candidates}) > 1:
            choices = " or ".join(quoted(item.name) for item in candidates[:3])
            raise BadFile(entry.where, f"{quoted(entry.name)} may be {choices}. Write which.")
        if candidates:
            self._take(entry, candidates[0])

    def _take(self, entry: Entry, item: Item) -> None:
        self.found[entry] = item
        if not entry.is_mention:
            self._taken.add(item)

    def _refuse_unrelated_numbering(self) -> None:
        """Any two spreadsheets may number their rows 1, 2, 3; that must not rename a board."""
        numbered = [e for e in self.found if e.id and e.id.isdecimal() and not e.is_mention]
        renamed = [entry for entry in numbered if not _resembles(entry, self.found[entry])]
        if len(renamed) >= FEWEST_SUSPECT_RENAMES and 2 * len(renamed) > len(numbered):
            entry = renamed[0]
            raise BadFile(
                entry.where,
                f"the id {entry.id} is {quoted(entry.name)} here and"
                f" {quoted(self.found[entry].name)} on the board, and most others differ too. If"
                " this is another list, remove its id column.",
            )


def qualified_names(entry: Entry) -> list[str]:
    return [f"{entry.name} ({written(value)})" for value in entry.qualifiers.values()]


def _index(items: Iterable[Item], key: Callable[[str], str]) -> dict[str, list[Item]]:
    index: dict[str, list[Item]] = {}
    for item in items:
        for name in {key(name) for name in (item.name, item.imported.get("name")) if name}:
            index.setdefault(name, []).append(item)
    return index


def _name_in_files(item: Item) -> str:
    return item.imported.get("name") or item.name


def _said(item: Item) -> dict[str, str | float]:
    """Its qualifiers as files last gave them, which a correction in chat does not change."""
    attributes = item.attributes | item.imported.get("attributes", {})
    return {name: attributes[name] for name in QUALIFIERS if name in attributes}


def _agrees(item: Item, qualifiers: dict[str, str | float]) -> bool:
    said = _said(item)
    return bool(said.keys() & qualifiers) and not differ(said, qualifiers)


def _resembles(entry: Entry, item: Item) -> bool:
    known = _name_in_files(item)
    return known == entry.id or fuzz.partial_ratio(known, entry.name, processor=names.folded) >= 70
