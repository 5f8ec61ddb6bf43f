"""People, their group chats, and when each wants to hear from the bot."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, PrimaryKeyConstraint, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import FRESH_IDS, Base, Numbered, mention_of, part_of

EVERY_DAY = 0b1111111


class Person(Numbered):
    __tablename__ = "people"

    telegram_id: Mapped[int | None] = mapped_column(BigInteger, unique=True)
    name: Mapped[str]
    reachable: Mapped[bool] = mapped_column(default=False)  # has started the bot, not blocked it


class Owner(Base):
    """At most one row: who started the bot first, or their heir."""

    __tablename__ = "owner"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False, default=1)
    person_id: Mapped[int | None] = mention_of("people")


class Group(Numbered):
    __tablename__ = "groups"

    chat_id: Mapped[int] = mapped_column(BigInteger, unique=True)
    former_chat_id: Mapped[int | None] = mapped_column(BigInteger, index=True)
    # Someone who had left was erased at this time, so older buttons no longer show who is here.
    doubted_before: Mapped[datetime | None]
    reachable: Mapped[bool] = mapped_column(default=True)


class Departure(Base):
    """Someone who left a group: the buttons that they still see there give them nothing."""

    __tablename__ = "departures"

    group_id: Mapped[int] = part_of("groups", index=False)
    person_id: Mapped[int] = part_of("people")

    __table_args__ = (PrimaryKeyConstraint("group_id", "person_id"),)


class Reminder(Numbered):
    """When a person or a group gets a question, or a group its digest."""

    __tablename__ = "reminders"
    __table_args__ = (
        UniqueConstraint("person_id"),
        UniqueConstraint("group_id", "is_digest"),
        FRESH_IDS,
    )

    person_id: Mapped[int | None] = part_of("people", index=False)
    group_id: Mapped[int | None] = part_of("groups", index=False)
    thread_id: Mapped[int | None]  # the forum topic
    is_digest: Mapped[bool] = mapped_column(default=False)
    days: Mapped[int] = mapped_column(default=EVERY_DAY)  # bit 0 is Monday
    minute: Mapped[int | None]  # of the local day; None follows the usual time of answering
    zone: Mapped[str | None]
    due_at: Mapped[datetime | None] = mapped_column(index=True)  # None when turned off
    sent_at: Mapped[datetime | None]
    ignored: Mapped[int] = mapped_column(default=0)  # pushes in a row
    reported: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the last digest's leaders
