"""The state of every conversation, so that each button works after a restart."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, Index, PrimaryKeyConstraint, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import FRESH_IDS, Base, Numbered, mention_of, part_of


class Round(Numbered):
    __tablename__ = "rounds"

    member_id: Mapped[int] = part_of("members")
    started_at: Mapped[datetime]
    length: Mapped[int]
    criterion_id: Mapped[int | None] = mention_of("criteria")  # if the member chose one
    about_item_id: Mapped[int | None] = mention_of("items")  # the item being placed
    is_pushed: Mapped[bool] = mapped_column(default=False)
    before: Mapped[dict[str, Any]] = mapped_column(default=dict)  # for the payoff to compare with


class Outcome(StrEnum):
    ANSWERED = "answered"
    NOT_TRIED = "not tried"
    SKIPPED = "skipped"
    DROPPED = "dropped"  # undone, overtaken, or on a group card followed by the next


class Question(Numbered):
    """A question as it was shown: to a member in a round, or to a group."""

    __tablename__ = "questions"
    __table_args__ = (Index(None, "member_id", "settled_at"), FRESH_IDS)

    board_id: Mapped[int] = part_of("boards")
    round_id: Mapped[int | None] = part_of("rounds")
    member_id: Mapped[int | None] = part_of("members", index=False)
    group_id: Mapped[int | None] = part_of("groups")
    criterion_id: Mapped[int] = part_of("criteria")
    first_id: Mapped[int] = part_of("items")
    last_id: Mapped[int] = part_of("items")
    asked_at: Mapped[datetime]
    outcome: Mapped[str | None]  # an Outcome; None while open
    settled_at: Mapped[datetime | None]


class Draft(Numbered):
    """What a button needs beyond the 64 bytes that it can carry."""

    __tablename__ = "drafts"

    person_id: Mapped[int | None] = part_of("people")
    board_id: Mapped[int | None] = part_of("boards")
    chat_id: Mapped[int] = mapped_column(BigInteger)
    kind: Mapped[str]
    content: Mapped[dict[str, Any]]
    created_at: Mapped[datetime]


class Guest(Base):
    """A member who is in for an outing, which is a draft."""

    __tablename__ = "guests"

    draft_id: Mapped[int] = part_of("drafts", index=False)
    member_id: Mapped[int] = part_of("members")

    __table_args__ = (PrimaryKeyConstraint("draft_id", "member_id"),)


class Prompt(Numbered):
    """The bot has asked someone to type something; their next text there is for `action`."""

    __tablename__ = "prompts"
    __table_args__ = (UniqueConstraint("person_id", "chat_id"), FRESH_IDS)

    person_id: Mapped[int] = part_of("people", index=False)
    chat_id: Mapped[int] = mapped_column(BigInteger)
    action: Mapped[str]
    text: Mapped[str]  # as shown, to recognise a reply to it in a group
    expires_at: Mapped[datetime]


class InboxState(StrEnum):
    WAITING = "waiting"
    DONE = "done"
    SET_ASIDE = "set aside"


class InboxEntry(Numbered):
    """An update from Telegram, stored before Telegram is told that it arrived."""

    __tablename__ = "inbox"

    update_id: Mapped[int] = mapped_column(BigInteger, unique=True)
    sender_id: Mapped[int | None] = mapped_column(BigInteger)  # cleared when done
    payload: Mapped[str | None]  # raw JSON; cleared when done
    state: Mapped[str]  # an InboxState
    received_at: Mapped[datetime]
