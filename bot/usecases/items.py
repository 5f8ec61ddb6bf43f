"""Keeping a board's list."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from sqlalchemy import delete, exists, select, update

from bot import names
from bot.errors import Gone, Mistake
from bot.formats.lists import ListedItem
from bot.usecases.limits import require_room
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Criterion, Item, Rating, TriedMark

MOST_ATTRIBUTES = 30
_BETWEEN_ITEMS = re.compile(r",| (?:vs\.?|or) ", re.IGNORECASE)


@dataclass
class Addition:
    """What became of each name in a list."""

    added: list[Item] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    too_long: list[str] = field(default_factory=list)
    lookalikes: list[tuple[ListedItem, str]] = field(
        default_factory=list
    )  # and the name it is like
    total: int = 0


def find(work: Work, board_id: int, typed: str, archived: bool | None = False) -> Item:
    items = boards.items(work.session, board_id, archived)
    return names.find(typed, {item.name: item for item in items}, "item")


def called(work: Work, board_id: int, name: str) -> Item | None:
    present = boards.items(work.session, board_id, archived=None)
    return next((item for item in present if names.folded(item.name) == names.folded(name)), None)


def with_criterion(work: Work, board_id: int, typed: str) -> tuple[Item, Criterion | None]:
    """Read `item[, criterion]`. The item's name may have commas of its own."""
    (item,), criterion = find_several(work, board_id, typed, 1)
    return item, criterion


def find_several(
    work: Work, board_id: int, typed: str, most: int
) -> tuple[list[Item], Criterion | None]:
    """Read `A[, B][, criterion]`, where `vs` or `or` may stand for the comma between two items."""
    named = {item.name: item for item in boards.items(work.session, board_id)}
    criteria = {each.name: each for each in boards.criteria(work.session, board_id)}
    exact = set(map(names.likeness, named))
    typed, criterion = names.tidy(typed), None

    def readings(text: str) -> list[list[str]]:
        marks = list(_BETWEEN_ITEMS.finditer(text))[:20] if most > 1 else []
        return [[text[: mark.start()], text[mark.end() :]] for mark in marks] + [[text]]

    def exactness(parts: list[str]) -> tuple[bool, int]:
        hits = sum(names.likeness(part) in exact for part in parts)
        return hits == len(parts), hits

    head, _, tail = typed.rpartition(",")
    is_whole = any(exactness(parts)[0] for parts in readings(typed))
    if (
        head
        and not is_whole
        and len(readings(head)[0]) == most
        and names.matches(tail.strip(), list(criteria))
    ):
        typed, criterion = head, names.find(tail, criteria, "criterion")
    parts = [part for part in max(readings(typed), key=exactness) if part.strip()] or [typed]
    return [names.find(part, named, "item") for part in parts], criterion


def listed(work: Work, board_id: int, item_id: int) -> Item:
    """An item from a button: active or archived, but not merged away."""
    item = work.part(Item, item_id, board_id)
    if item.merged_into_id:
        raise Gone(f"“{names.shorten(item.name, 60)}” has been merged into another item.")
    return item


def active(work: Work, board_id: int, item_id: int) -> Item:
    item = listed(work, board_id, item_id)
    if item.is_archived:
        raise Gone(f"“{names.shorten(item.name, 60)}” has been archived.")
    return item


def add(
    work: Work, board_id: int, wanted: Sequence[ListedItem], even_if_alike: bool = False
) -> Addition:
    work.revise(board_id, layout=True)
    present = boards.items(work.session, board_id, archived=None)
    same = {names.folded(item.name): item for item in present}
    alike = {names.likeness(item.name): item for item in present}
    keys = set(work.session.scalars(select(Item.key).where(Item.board_id == board_id)))
    result = Addition()
    for entry in wanted:
        name = names.tidy(entry.name)
        if not name:
            continue
        if len(name) > work.settings.max_name_length:
            result.too_long.append(name)
        elif twin := same.get(names.folded(name)):
            (result.archived if twin.is_archived else result.duplicates).append(twin.name)
        elif not even_if_alike and (twin := alike.get(names.likeness(name))):
            result.lookalikes.append((entry, twin.name))
        else:
            item = Item(board_id=board_id, key=new_key(name, keys), name=name, link=entry.link)
            keys.add(item.key)
            same[names.folded(name)] = alike[names.likeness(name)] = item
            result.added.append(item)
    require_room(work.settings, len(same), len(boards.criteria(work.session, board_id)))
    work.session.add_all(result.added)
    work.session.flush()
    result.total = sum(not item.is_archived for item in same.values())
    return result


def new_key(name: str, taken: Container[str]) -> str:
    """An id for files, made from the name."""
    stem = re.sub(r"\W+", "_", name.casefold()).strip("_")[:60] or "item"
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}_{number}"
    return key


def take_back(work: Work, board_id: int, item_ids: list[int]) -> None:
    """Delete items that were just added, unless someone has said something about one."""
    work.revise(board_id, layout=True)
    mentions = (
        Answer.first_id.in_(item_ids) | Answer.last_id.in_(item_ids),
        Rating.item_id.in_(item_ids),
        Item.merged_into_id.in_(item_ids),
    )
    if any(work.session.scalar(select(exists().where(mention))) for mention in mentions):
        raise Mistake("Those items have answers by now. Rename, merge or archive them in /items.")
    work.session.execute(delete(Item).where(Item.board_id == board_id, Item.id.in_(item_ids)))


def rename(work: Work, item: Item, name: str) -> None:
    name = names.checked(name, work.settings.max_name_length)
    work.revise(item.board_id)
    for other in boards.items(work.session, item.board_id, archived=None):
        if other is not item and names.folded(other.name) == names.folded(name):
            raise Mistake(f"“{other.name}” is already on the board. An admin can merge the two.")
    item.name = name


def describe(work: Work, item: Item, details: dict[str, str]) -> None:
    """Set attributes, and the link under the name `link`. An empty value removes one."""
    work.revise(item.board_id, layout=True)
    longest = work.settings.max_name_length
    siblings = boards.items(work.session, item.board_id, archived=None)
    spelling = {names.folded(name): name for other in siblings for name in other.attributes}
    attributes = dict(item.attributes)
    for typed, value in details.items():
        name = spelling.get(names.folded(typed)) or names.checked(typed, longest)
        if names.folded(name) == "link":
            item.link = _link(value)
        elif not value:
            attributes.pop(name, None)
        else:
            used = [other.attributes[name] for other in siblings if name in other.attributes]
            attributes[name] = _attribute_value(names.checked(value, longest), used)
    if len(attributes) > max(MOST_ATTRIBUTES, len(item.attributes)):
        raise Mistake(f"An item can have {MOST_ATTRIBUTES} attributes.")
    item.attributes = attributes


def _link(text: str) -> str | None:
    if text and not re.fullmatch(r"https?://\S{1,2000}", names.tidy(text)):
        raise Mistake("A link starts with https:// and has no spaces.")
    return names.tidy(text) or None


def _attribute_value(text: str, used: list[str | float]) -> str | float:
    """A number, or the spelling that the board already uses for this value."""
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        whole, fraction = text.split(",")
        raise Mistake(
            f"“{text}” can be read two ways. Write {whole}{fraction} or {whole}.{fraction}."
        )
    if re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d{1,9})?", text):  # 02139 is a code, not a number
        return float(text.replace(",", "."))
    return next((v for v in used if names.likeness(str(v)) == names.likeness(text)), text)


def set_archived(work: Work, item: Item, archived: bool) -> None:
    """An archived item is neither asked about nor shown; its answers still inform the rest."""
    work.revise(item.board_id, layout=True)
    item.is_archived = archived


def merge(work: Work, item: Item, heir: Item) -> None:
    """Give all that was said of `item` to `heir`. Answers between the two mean nothing now."""
    if item is heir:
        raise Mistake("Choose another item to merge it into.")
    work.revise(item.board_id, layout=True)
    between = observations.involving(item.id) & observations.involving(heir.id)
    work.session.execute(delete(Answer).where(between))
    for each in (item, heir):  # or a withdrawal on one would cancel what stands on the other
        observations.drop_withdrawn(work.session, Answer, observations.involving(each.id))
        observations.drop_withdrawn(work.session, Rating, Rating.item_id == each.id)
        observations.drop_withdrawn(work.session, TriedMark, TriedMark.item_id == each.id)
    for column in (
        Answer.first_id,
        Answer.last_id,
        Rating.item_id,
        TriedMark.item_id,
        Item.merged_into_id,
    ):
        work.session.execute(
            update(column.class_).where(column == item.id).values({column: heir.id})
        )
    heir.attributes = item.attributes | heir.attributes
    heir.link = heir.link or item.link
    item.is_archived, item.merged_into_id = True, heir.id
