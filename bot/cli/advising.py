"""Recommendations in the terminal. The operator sees everything, so no count is held back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bot.cli import options
from bot.cli.showing import save_png
from bot.errors import Mistake, UnclearName
from bot.usecases import boards, criteria, filters, items, labels, outings, suggestions
from bot.usecases.work import Work
from bot.views import likeness
from bot.views import outings as outing_views
from bot.views import suggestions as views
from bot.views.screen import Screen
from storage import boards as parts
from storage.models import Board, Item, Member

ANY_NUMBER = 1  # of people behind a count


class Result(NamedTuple):
    html: str
    records: list[dict[str, Any]]

    def print(self, as_json: bool) -> None:
        print(json.dumps(self.records, indent=1) if as_json else Screen(self.html).plain_text)


def member_called(roll: labels.Roll, name: str | None) -> Member:
    """Without a name, the importer or the only member."""
    if member := roll.find(name or labels.IMPORTER):
        return member
    if name is None and len(roll.members) == 1:
        return roll.members[0]
    said = f"No member is called “{name}”." if name else "Say which member, with --as."
    raise UnclearName(said, name or "", list(roll.labels.values())[:20])


def record(item: Item, /, **figures: Any) -> dict[str, Any]:
    figures.pop("item", None)  # the ranker's key for it
    return {"id": item.key, "name": item.name, **rounded(figures)}


def rounded(figures: dict[str, Any]) -> dict[str, Any]:
    return {name: round(v, 4) if isinstance(v, float) else v for name, v in figures.items()}


@contextmanager
def opened(config: Path | None, name: str) -> Iterator["Desk"]:
    with options.services(config) as services, services.work() as work:
        board = boards.require_named(work, name)
        if not parts.items(work.session, board.id):
            raise Mistake(f"“{board.name}” has no items yet.")
        yield Desk(work, board, labels.Roll(work, board.id))


@dataclass(frozen=True)
class Desk:
    work: Work
    board: Board
    roll: labels.Roll

    def recommend(self, person: str | None, words: str, most: int) -> Result:
        scope = filters.criterion_and_filter(self.work, self.board.id, words)
        member = member_called(self.roll, person)
        advice = suggestions.recommend(self.work, member, *scope, most, ANY_NUMBER)
        records = [
            record(
                each.item,
                chance=each.why.chance,
                guess=each.why.guess,
                reason=Screen(views.reason(each) or "").plain_text or None,
            )
            for each in advice.suggestions
        ]
        return Result(views.advice_text(self.board, advice), records)

    def pick(self, people: list[str], words: str, new: bool) -> Result:
        scope = filters.criterion_and_filter(self.work, self.board.id, words)
        party = list(dict.fromkeys(member_called(self.roll, name) for name in people))
        whom = f"for {outing_views.party_names(party)}" if party else "for everyone"
        party = party or parts.members(self.work.session, self.board.id)
        pick = outings.pick(self.work, party, *scope, new, ANY_NUMBER)
        records = [record(item, **asdict(choice)) for item, choice in pick.choices]
        return Result(outing_views.pick_text(self.board, pick, whom), records)

    def twins(self, person: str | None, typed: str) -> Result:
        criterion = criteria.find(self.work, self.board.id, typed) if typed else None
        member = member_called(self.roll, person)
        kinship = suggestions.twins(self.work, member, criterion, consenting_only=False)
        if not kinship.candidates:
            raise Mistake("The board has no other member to compare with.")
        records = [
            rounded(asdict(twin) | {"person": self.roll.labels[other.id]})
            for other, twin in kinship.twins
        ]
        return Result(likeness.twins_text(self.board, kinship, criterion), records)

    def similar(self, name: str, typed: str, most: int) -> Result:
        item = items.find(self.work, self.board.id, name)
        criterion = criteria.find(self.work, self.board.id, typed)
        found = suggestions.similar(self.work, item, criterion, most, ANY_NUMBER)
        records = [record(other, **asdict(each)) for other, each in found]
        return Result(likeness.similar_text(self.board, item, criterion, found), records)

    def popular(self, lately: bool, most: int, chart: Path | None) -> Result:
        counts = suggestions.popular(self.work, self.board.id, lately, most, ANY_NUMBER)
        if chart:
            save_png(views.popular_drawing(self.board, counts[: views.CHARTED], lately), chart)
        said = views.popular_text(self.board, counts, lately) + "\nNothing so far." * (not counts)
        return Result(said, [record(item, people=people) for item, people in counts])

    def drivers(self, typed: str) -> Result:
        criterion = criteria.find(self.work, self.board.id, typed)
        found = suggestions.drivers(self.work, criterion)
        records = [rounded(asdict(each)) for each in found or []]
        return Result(likeness.drivers_text(self.board, criterion, found), records)
