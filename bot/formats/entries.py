"""Telling which rows, in one file or several, are about the same item."""

from collections.abc import Hashable

from bot.formats.contents import BadFile, Contents, Entry, quoted, written
from bot.names import folded


class Catalogue:
    """Distinct items. Rows of one name are one item, unless an id, year or place parts them."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._by_id: dict[str, Entry] = {}
        self._by_name: dict[str, list[Entry]] = {}
        self._by_qualifiers: dict[Hashable, Entry] = {}

    def add(self, entry: Entry) -> Entry:
        """The item that this is: an earlier one, which it completes, or itself."""
        name = folded(entry.name)
        qualifiers = name, *((k, folded(written(v))) for k, v in entry.qualifiers.items())
        same = self._same(entry, name, qualifiers)
        if same is None:
            same = entry
            self.entries.append(entry)
            self._by_name.setdefault(name, []).append(entry)
        else:
            same.id, same.link = same.id or entry.id, same.link or entry.link
            given = {key: value for key, value in same.attributes.items() if value is not None}
            same.attributes = same.attributes | entry.attributes | given
        self._by_qualifiers.setdefault(qualifiers, same)
        if same.id:
            self._by_id[same.id] = same
        return same

    def meant_by(self, mention: Entry) -> Entry | None:
        """The item that a comparison or a visit refers to, by id or by name."""
        if found := self._by_id.get(mention.id or mention.name):
            return found
        named = self._by_name.get(folded(mention.name), [])
        named = [e for e in named if not differ(e.qualifiers, mention.qualifiers)]
        if len(named) > 1:
            raise BadFile(
                mention.where, f"several items are called {quoted(mention.name)}. Use their ids."
            )
        return named[0] if named else self._by_id.get(folded(mention.name))

    def _same(self, entry: Entry, name: str, qualifiers: Hashable) -> Entry | None:
        if entry.id and (same := self._by_id.get(entry.id)):
            if folded(same.name) != name:
                raise BadFile(
                    entry.where,
                    f"{quoted(entry.name)} has the id {quoted(entry.id)}, which is already that"
                    f" of {quoted(same.name)} ({same.where}).",
                )
            return same
        same = self._by_qualifiers.get(qualifiers) or self._by_name.get(name, [None])[0]
        if same is None or (same.id and entry.id) or differ(same.qualifiers, entry.qualifiers):
            return None
        return same


def differ(one: dict[str, str | float], other: dict[str, str | float]) -> bool:
    """Whether two items' attributes contradict each other."""
    return any(folded(written(one[k])) != folded(written(other[k])) for k in one.keys() & other)


def unified(contents: Contents) -> Contents:
    """The contents of several tables, with one entry for each item."""
    listed, mentioned = Catalogue(), Catalogue()
    same = {entry: listed.add(entry) for entry in contents.entries if not entry.is_mention}
    for entry in contents.entries:
        if entry.is_mention:
            same[entry] = listed.meant_by(entry) or mentioned.add(entry)
    contents.entries = listed.entries + mentioned.entries
    contents.statements = [
        said._replace(item=same[said.item], other=said.other and same[said.other])
        for said in contents.statements
    ]
    return contents
