"""Choosing for several people. In a group, friends first say that they are in.

A pick names only items, never who would mind them. It is made once, for a party that then stays
as it is: a pick that changed as each friend joined would show what that friend dislikes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import select, update
from sqlalchemy.orm import joinedload

from bot.errors import Gone, Mistake
from bot.usecases import privacy, suggestions
from bot.usecases.filters import Selection
from bot.usecases.work import Work
from storage.models import Criterion, Draft, Guest, Member

if TYPE_CHECKING:
    from ranking import Choice
    from storage.models import Item

KIND = "outing"
SMALLEST_PARTY = 2  # a pick for one is a personal reply
MOST_REDRAWS = 8  # Telegram allows a group 20 messages and edits a minute


@dataclass(frozen=True)
class Pick:
    criterion: Criterion
    filter: str | None
    choices: list[tuple["Item", "Choice"]]
    is_new: bool
    is_blank: bool  # nobody has answered or rated anything
    may_weigh: bool  # the risk of dislike may be stated: it points at nobody else


def pick(
    work: Work,
    party: Sequence[Member],
    criterion: Criterion,
    selection: Selection | None,
    new: bool = False,
    fewest: int = privacy.FEWEST_CONTRIBUTORS,
) -> Pick:
    """With nobody in the party, by the group's ranking."""
    people, among = [str(member.id) for member in party], suggestions.keys(selection)
    with work.ranker(criterion.board_id) as ranker:
        choices = ranker.pick(people, str(criterion.id), among, new=new, fewest=fewest)
        contributors = set(ranker.people)
    items = suggestions.named(work, (choice.item for choice in choices))
    needed = 1 if len(people) == 1 else fewest
    return Pick(
        criterion,
        selection.label if selection else None,
        [(items[choice.item], choice) for choice in choices],
        is_new=new,
        is_blank=not contributors,
        may_weigh=len(contributors.intersection(people)) >= needed,
    )


def guests(work: Work, outing: Draft) -> list[Member]:
    query = select(Member).join(Guest).where(Guest.draft_id == outing.id, Member.is_active)
    return list(work.session.scalars(query.options(joinedload(Member.person)).order_by(Member.id)))


def set_in(work: Work, outing: Draft, member: Member, is_in: bool) -> bool:
    """Returns whether anything changed."""
    _lock(work, outing)
    guest = work.session.get(Guest, (outing.id, member.id))
    if bool(guest) == is_in:
        return False
    if is_settled(outing):
        raise Mistake("I have picked already. Tap “Start over” to pick for other people.")
    if guest:
        work.session.delete(guest)
    else:
        work.session.add(Guest(draft_id=outing.id, member_id=member.id))
    work.session.flush()
    return True


def take_redraw(outing: Draft) -> bool:
    """Whether the card may be edited once more to show who is in. Call after `set_in`."""
    if not shows_guests(outing):
        return False
    outing.content = outing.content | {"redraws": outing.content.get("redraws", 0) + 1}
    return True


def shows_guests(outing: Draft) -> bool:
    """The last redraw takes the names off the card, where they would go stale."""
    return bool(outing.content.get("redraws", 0) < MOST_REDRAWS)


def settle(work: Work, outing: Draft) -> list[Member]:
    """The party, which is closed from now on; or nobody, while too few are in."""
    _lock(work, outing)
    party = guests(work, outing)
    if len(party) >= SMALLEST_PARTY:
        outing.content = outing.content | {"settled": True}
        return party
    if is_settled(outing):
        raise Gone("Some of that party have left the board. Tap “Start over”.")
    return []


def is_settled(outing: Draft) -> bool:
    return "settled" in outing.content


def _lock(work: Work, outing: Draft) -> None:
    """Friends tap at the same moment, and each is handled on a thread of their own."""
    work.session.connection().execute(update(Draft).where(Draft.id == outing.id).values(kind=KIND))
    work.session.refresh(outing)
