"""What to try next, and what is like what.

`fewest` is how many people must stand behind a count. The operator, who sees everything, passes 1.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from bot.usecases.filters import Selection
from bot.usecases.privacy import FEWEST_CONTRIBUTORS
from bot.usecases.work import Work
from storage import boards
from storage.models import Criterion, Item, Member

if TYPE_CHECKING:
    from ranking import Driver, Recommendation, Similar, Twin

LATELY = timedelta(days=30)
MOST_TRIED_FOR_A_NEWCOMER = 3


def keys(selection: Selection | None) -> list[str] | None:
    return [str(item.id) for item in selection.items] if selection else None


def named(work: Work, item_keys: Iterable[str | None]) -> dict[str, Item]:
    found = boards.items_by_id(work.session, (int(key) for key in item_keys if key))
    return {str(item_id): item for item_id, item in found.items()}


@dataclass(frozen=True)
class Suggestion:
    item: Item
    why: "Recommendation"
    companion: Item | None  # the item that the reason names


@dataclass(frozen=True)
class Advice:
    criterion: Criterion
    filter: str | None
    suggestions: list[Suggestion]
    has_taste: bool  # the member has answered or rated something
    has_opinions: bool  # somebody has
    most_tried: list[tuple[Item, int]]  # for a member without a known taste


def recommend(
    work: Work,
    member: Member,
    criterion: Criterion,
    selection: Selection | None,
    most: int,
    fewest: int = FEWEST_CONTRIBUTORS,
) -> Advice:
    person, among = str(member.id), keys(selection)
    with work.ranker(member.board_id) as ranker:
        found = ranker.recommend(person, str(criterion.id), among, most=most, fewest=fewest)
        people, listed = ranker.people, {each.item for each in found}
        wanted = set(ranker.items if among is None else among) - listed
        much_tried = [
            each
            for each in (ranker.popular() if people and person not in people else [])
            if each.people >= fewest
            and each.item in wanted
            and ranker.prob_tried(person, each.item) < 1
        ][:MOST_TRIED_FOR_A_NEWCOMER]
    items = named(work, [*listed, *(e.reason.item for e in found), *(e.item for e in much_tried)])
    return Advice(
        criterion,
        selection.label if selection else None,
        [Suggestion(items[each.item], each, items.get(each.reason.item or "")) for each in found],
        has_taste=person in people,
        has_opinions=bool(people),
        most_tried=[(items[each.item], each.people) for each in much_tried],
    )


@dataclass(frozen=True)
class Kinship:
    twins: list[tuple[Member, "Twin"]]  # the closest first
    has_taste: bool
    candidates: int  # other members who may be named


def twins(
    work: Work, member: Member, criterion: Criterion | None, consenting_only: bool = True
) -> Kinship:
    """The others are left out before any figure is computed: on a small board, an unnamed twin
    is as good as named."""
    others = {
        str(each.id): each
        for each in boards.members(work.session, member.board_id)
        if each is not member and (each.shares_taste or not consenting_only)
    }
    with work.ranker(member.board_id) as ranker:
        found = ranker.twins(str(member.id), str(criterion.id) if criterion else None, others)
        has_taste = str(member.id) in ranker.people
    return Kinship([(others[each.person], each) for each in found], has_taste, len(others))


def share_taste(member: Member, is_shared: bool) -> None:
    member.shares_taste = is_shared


def similar(
    work: Work, item: Item, criterion: Criterion, most: int, fewest: int = FEWEST_CONTRIBUTORS
) -> list[tuple[Item, "Similar"]]:
    with work.ranker(item.board_id) as ranker:
        found = ranker.similar(str(criterion.id), str(item.id), most=most, fewest=fewest)
    items = named(work, (each.item for each in found))
    return [(items[each.item], each) for each in found]


def popular(
    work: Work, board_id: int, lately: bool, most: int, fewest: int = FEWEST_CONTRIBUTORS
) -> list[tuple[Item, int]]:
    with work.ranker(board_id) as ranker:
        counts = ranker.popular(work.now - LATELY if lately else None)
    shown = [each for each in counts[:most] if each.people >= fewest]
    items = named(work, (each.item for each in shown))
    return [(items[each.item], each.people) for each in shown]


def drivers(work: Work, criterion: Criterion) -> "list[Driver] | None":
    """None if the items have no attributes."""
    with work.ranker(criterion.board_id) as ranker:
        return ranker.drivers(str(criterion.id)) if ranker.attributes else None
