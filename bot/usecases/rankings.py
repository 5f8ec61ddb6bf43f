"""A board's ranking: the group's, or one member's own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.usecases import privacy
from bot.usecases.filters import Selection
from bot.usecases.work import Work
from storage import boards
from storage.models import Criterion, Item, Member

if TYPE_CHECKING:
    from ranking import Standing


@dataclass(frozen=True)
class Place:
    rank: int
    item: Item
    standing: "Standing"

    @property
    def record(self) -> dict[str, str | float]:
        """As exports and `tossup top --json` give it."""
        scores = {name: round(getattr(self.standing, name), 4) for name in ("score", "low", "high")}
        return {"rank": self.rank, "id": self.item.key, "name": self.item.name, **scores}


@dataclass(frozen=True)
class Ranking:
    criterion: Criterion
    filter: str | None
    is_own: bool
    places: list[Place]  # best first; only the stretch that was asked for
    total: int
    is_blank: bool  # nothing is known that would order the items
    may_count: bool  # enough people have contributed for counts to give nobody away


def ranking(
    work: Work,
    criterion: Criterion,
    member: Member | None = None,
    selection: Selection | None = None,
    start: int = 0,
    size: int | None = None,
) -> Ranking:
    among = [str(item.id) for item in selection.items] if selection else None
    with work.ranker(criterion.board_id) as ranker:
        standings = ranker.standings(str(criterion.id), str(member.id) if member else None, among)
        contributors = len(ranker.people)
    if size and start >= len(standings):  # the list has shrunk since the button was drawn
        start = max(len(standings) - 1, 0) // size * size
    stretch = standings[start : size and start + size]
    named = boards.items_by_id(work.session, (int(each.item) for each in stretch))
    return Ranking(
        criterion=criterion,
        filter=selection.label if selection else None,
        is_own=member is not None,
        places=[
            Place(rank, named[int(each.item)], each) for rank, each in enumerate(stretch, start + 1)
        ],
        total=len(standings),
        is_blank=all(each.guess and abs(each.score) < 1e-9 for each in standings),
        may_count=privacy.enough(contributors),
    )


def leaders(work: Work, board_id: int, member: Member | None, size: int) -> list[Ranking]:
    """The head of the ranking on each criterion."""
    criteria = boards.criteria(work.session, board_id)
    return [ranking(work, criterion, member, size=size) for criterion in criteria]
