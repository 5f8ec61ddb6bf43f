"""What refits have learned, and when each board is due another."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, MappedColumn, mapped_column

from storage.models.base import Base


def _one_for_each(table: str) -> MappedColumn[int]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


class Fit(Base):
    """What the latest good refit of a board learned."""

    __tablename__ = "fits"

    board_id: Mapped[int] = _one_for_each("boards")
    revision: Mapped[int]
    at: Mapped[datetime]
    hyperparameters: Mapped[dict[str, Any]]
    diagnostics: Mapped[dict[str, Any]]


class Surprise(Base):
    """An answer that the latest good refit found unlikely."""

    __tablename__ = "surprises"

    answer_id: Mapped[int] = _one_for_each("answers")
    chance: Mapped[float]


class Refit(Base):
    """A board's place in the queue, and how its latest refit ended."""

    __tablename__ = "refits"

    board_id: Mapped[int] = _one_for_each("boards")
    revision: Mapped[int] = mapped_column(default=0)  # changes up to this one have had their refit
    due_at: Mapped[datetime | None]  # at the latest, if the board never falls quiet
    started_at: Mapped[datetime | None]
    running_until: Mapped[datetime | None]  # a lease, which lapses if its holder dies
    crashes: Mapped[int] = mapped_column(default=0)  # in a row
    problem: Mapped[str | None]  # why the latest refit was not adopted
