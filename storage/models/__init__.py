"""The tables."""

from storage.models.base import Base
from storage.models.boards import Attachment, Board, Criterion, Import, Item, Member
from storage.models.conversation import (
    Draft,
    Guest,
    InboxEntry,
    InboxState,
    Outcome,
    Prompt,
    Question,
    Round,
)
from storage.models.observations import Answer, Observation, Rating, TriedMark
from storage.models.people import EVERY_DAY, Departure, Group, Owner, Person, Reminder
from storage.models.refits import Fit, Refit, Surprise

__all__ = [
    "EVERY_DAY",
    "Answer",
    "Attachment",
    "Base",
    "Board",
    "Criterion",
    "Departure",
    "Draft",
    "Fit",
    "Group",
    "Guest",
    "Import",
    "InboxEntry",
    "InboxState",
    "Item",
    "Member",
    "Observation",
    "Outcome",
    "Owner",
    "Person",
    "Prompt",
    "Question",
    "Rating",
    "Refit",
    "Reminder",
    "Round",
    "Surprise",
    "TriedMark",
]
