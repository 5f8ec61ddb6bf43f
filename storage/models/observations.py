"""What members have said. Rows are only added: the latest on a subject stands, and a row
without a value withdraws the one before."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, declared_attr

from storage.models.base import FRESH_IDS, Numbered, mention_of, part_of


class Observation(Numbered):
    __abstract__ = True

    board_id: Mapped[int] = part_of("boards", index=False)
    member_id: Mapped[int] = part_of("members")
    at: Mapped[datetime]
    revision: Mapped[int]  # the board's, when this was written
    import_id: Mapped[int | None] = mention_of("imports")
    question_id: Mapped[int | None] = mention_of("questions")

    @declared_attr.directive
    def __table_args__(cls) -> Any:
        return Index(None, "board_id", "revision"), FRESH_IDS


class Answer(Observation):
    __tablename__ = "answers"

    criterion_id: Mapped[int] = part_of("criteria")
    first_id: Mapped[int] = part_of("items")
    last_id: Mapped[int] = part_of("items")
    weight: Mapped[float | None]


class Rating(Observation):
    __tablename__ = "ratings"

    criterion_id: Mapped[int] = part_of("criteria")
    item_id: Mapped[int] = part_of("items")
    value: Mapped[float | None]
    scale: Mapped[float]  # the 5 of 4.5/5


class TriedMark(Observation):
    __tablename__ = "tried_marks"

    item_id: Mapped[int] = part_of("items")
    tried: Mapped[bool | None]
