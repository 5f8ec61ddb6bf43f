"""A board as tables of plain records, each of which can be imported again."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from bot.formats.writing import Record, attribute_heading
from bot.usecases import rankings
from bot.usecases.labels import Roll
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Board, Member, Observation, Rating, TriedMark


class Tables:
    """With a member, the answers, ratings and tried marks are theirs alone."""

    def __init__(self, work: Work, board: Board, member: Member | None = None) -> None:
        self._work, self._board, self._member = work, board, member
        self._items = {each.id: each for each in boards.items(work.session, board.id, None)}
        self._criteria = {c.id: c.name for c in boards.criteria(work.session, board.id, None)}
        self._people = {member.id: member.person.name} if member else Roll(work, board.id).labels

    def items(self) -> list[Record]:
        return [
            {"name": item.name, "id": item.key}
            | ({"link": item.link} if item.link else {})
            | ({"archived": True} if item.is_archived else {})
            | {attribute_heading(name): value for name, value in item.attributes.items()}
            for item in self._items.values()
        ]

    def ranking(self) -> list[Record]:
        return [
            {"criterion": criterion.name} | place.record
            for criterion in boards.criteria(self._work.session, self._board.id)
            for place in rankings.ranking(self._work, criterion).places
        ]

    def answers(self) -> list[Record]:
        return [
            {
                "person": self._people[row.member_id],
                "criterion": self._criteria[row.criterion_id],
                "first": self._items[row.first_id].name,
                "last": self._items[row.last_id].name,
                "weight": row.weight,
                "time": row.at,
                "first id": self._items[row.first_id].key,
                "last id": self._items[row.last_id].key,
            }
            for row in self._standing(Answer)
        ]

    def notebook_answers(self) -> list[Record]:
        heads = {"metric": "criterion", "first": "first id", "last": "last id"}
        heads |= {"weight": "weight", "person": "person"}
        return [{new: answer[old] for new, old in heads.items()} for answer in self.answers()]

    def ratings(self) -> list[Record]:
        return [
            self._about(row)
            | {
                "criterion": self._criteria[row.criterion_id],
                "rating": row.value,
                "scale": row.scale,
            }
            for row in self._standing(Rating)
        ]

    def tried(self) -> list[Record]:
        """The marks that no later answer has overtaken."""
        marks = self._standing(TriedMark)
        session, members = self._work.session, {row.member_id for row in marks}
        now = {member: observations.tried_items(session, member) for member in members}
        return [
            self._about(row) | {"tried": row.tried}
            for row in marks
            if now[row.member_id].get(row.item_id) == row.tried
        ]

    def _about(self, row: Row[Any]) -> dict[str, Any]:
        item, person = self._items[row.item_id], self._people[row.member_id]
        return {"person": person, "item": item.name, "item id": item.key, "time": row.at}

    def _standing(self, kind: type[Observation]) -> Sequence[Row[Any]]:
        member = self._member
        whose = kind.member_id == member.id if member else kind.board_id == self._board.id
        return observations.rows(self._work.session, kind, observations.standing(kind, whose))
