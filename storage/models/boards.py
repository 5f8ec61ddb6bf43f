"""Boards and what they are made of."""

from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.models.base import FRESH_IDS, Numbered, mention_of, part_of
from storage.models.people import Person


class Board(Numbered):
    __tablename__ = "boards"

    name: Mapped[str]
    creator_id: Mapped[int | None] = mention_of("people")
    created_at: Mapped[datetime]
    invite_token: Mapped[str] = mapped_column(unique=True)
    # Every write that bears on the ranking raises the revision. A cache from before
    # `layout_revision` must be rebuilt; a later one only replays the newer observations.
    revision: Mapped[int] = mapped_column(default=0)
    layout_revision: Mapped[int] = mapped_column(default=0)
    changed_at: Mapped[datetime]


class Member(Numbered):
    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("board_id", "person_id"), FRESH_IDS)

    board_id: Mapped[int] = part_of("boards", index=False)
    person_id: Mapped[int] = part_of("people")
    joined_at: Mapped[datetime]
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_active: Mapped[bool] = mapped_column(default=True)  # else only their answers remain
    barred_token: Mapped[str | None]  # set when an admin removed them: the invite of that time
    via_group_id: Mapped[int | None] = mention_of("groups")
    recency: Mapped[int] = mapped_column(default=0)  # a person's highest is their current board
    key: Mapped[str | None]  # the name under which files brought their answers
    claim_code: Mapped[str | None] = mapped_column(unique=True)
    rating_scale: Mapped[float | None]
    shares_taste: Mapped[bool] = mapped_column(default=False)

    person: Mapped[Person] = relationship()


class Attachment(Numbered):
    """A board that a group chat can see and join."""

    __tablename__ = "attachments"
    __table_args__ = (UniqueConstraint("group_id", "board_id"), FRESH_IDS)

    group_id: Mapped[int] = part_of("groups", index=False)
    board_id: Mapped[int] = part_of("boards")
    recency: Mapped[int] = mapped_column(default=0)  # a group's highest is its current board


class Criterion(Numbered):
    __tablename__ = "criteria"

    board_id: Mapped[int] = part_of("boards")
    name: Mapped[str]
    wording: Mapped[str | None]
    is_archived: Mapped[bool] = mapped_column(default=False)


class Item(Numbered):
    __tablename__ = "items"
    __table_args__ = (UniqueConstraint("board_id", "key"), FRESH_IDS)

    board_id: Mapped[int] = part_of("boards", index=False)
    key: Mapped[str]  # its id in files; survives renaming
    name: Mapped[str]
    link: Mapped[str | None]
    attributes: Mapped[dict[str, Any]] = mapped_column(default=dict)  # text or numbers
    is_archived: Mapped[bool] = mapped_column(default=False)
    # A merged item stays, archived and without answers, so that its key still finds its heir.
    merged_into_id: Mapped[int | None] = mention_of("items")
    import_id: Mapped[int | None] = mention_of("imports")  # the one that added it
    # What files last said of it, to tell an edit in the file from one in chat.
    imported: Mapped[dict[str, Any]] = mapped_column(default=dict)


class Import(Numbered):
    __tablename__ = "imports"

    board_id: Mapped[int] = part_of("boards")
    member_id: Mapped[int | None] = mention_of("members")  # None from the command line
    at: Mapped[datetime]
    changes: Mapped[dict[str, Any]] = mapped_column(default=dict)  # for undo, beyond added rows
