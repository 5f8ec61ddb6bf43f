"""Mistakes that a user can mend. Each is shown as it stands, as plain text, in chat or terminal."""

from collections.abc import Sequence


class Mistake(Exception):
    """Something that the user asked for cannot be done; the text says why."""


class BadSetting(Mistake):
    """The operator's configuration cannot be used."""


class OverLimit(Mistake):
    """A board, a name or a file is past one of the configured limits."""


class NotAllowed(Mistake):
    """The person has no right to this."""


class Removed(NotAllowed):
    def __str__(self) -> str:
        return "An admin removed you from that board. Ask them for a new link."


class Gone(Mistake):
    """An old button points at something that no longer exists."""

    def __init__(self, text: str = "That is no longer here. Nothing was changed.") -> None:
        super().__init__(text)


class NoBoard(Mistake):
    """A command needs a board, and the chat has none."""


class UnclearName(Mistake):
    """What was typed matches several names or none; `choices` are the nearest ones."""

    def __init__(self, text: str, typed: str, choices: Sequence[str]) -> None:
        super().__init__(text)
        self.typed = typed
        self.choices = list(choices)


class TooFewItems(Mistake):
    def __str__(self) -> str:
        return "There is nothing to compare yet: a board needs two items."
