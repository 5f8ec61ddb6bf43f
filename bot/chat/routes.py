"""The table of commands, buttons and typed replies, with who may use each."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TypeVar

Handler = TypeVar("Handler", bound=Callable[..., None])


class Access(Enum):
    PUBLIC = auto()  # needs neither a person nor a board
    PERSON = auto()  # needs no board
    CHAT = auto()  # the chat's own settings: in private anyone, in a group a member
    VIEWER = auto()  # a member, or anyone in a group that has the board
    MEMBER = auto()  # in a group that has the board, using this joins it
    ADMIN = auto()


class Section(Enum):
    ANSWER = "Answer"
    RESULTS = "Results"
    DECIDE = "Decide"
    KEEP = "Board"
    YOU = "You"


@dataclass(frozen=True)
class Help:
    """A command's line in /help, and its button in the menu (none without a label)."""

    section: Section
    label: str
    about: str
    usage: str = ""
    for_groups: bool = False  # not listed in private


@dataclass(frozen=True)
class Route:
    name: str
    handler: Callable[..., None]
    access: Access
    private: bool  # its reply is personal, so never goes to a group
    help: Help | None = None

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.handler)

    def takes(self, *args: object) -> bool:
        try:
            self._signature.bind(None, *args)
        except TypeError:
            return False
        return True


COMMANDS: dict[str, Route] = {}  # handler(chat, words)
BUTTONS: dict[str, Route] = {}  # handler(chat, *numbers)
TYPED: dict[str, Route] = {}  # handler(chat, text, *numbers), for the text that follows a prompt
RECEIVED: dict[str, Route] = {}  # handler(chat, message), for "text", "venue" and "document"


def _register(
    table: dict[str, Route], name: str, access: Access, private: bool, help: Help | None = None
) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        if name in table:
            raise ValueError(f"Two routes are called {name}")
        table[name] = Route(name, handler, access, private, help)
        return handler

    return add


def on_command(
    name: str, access: Access, help: Help | None, private: bool = False
) -> Callable[[Handler], Handler]:
    return _register(COMMANDS, name, access, private, help)


def on_button(name: str, access: Access, private: bool = False) -> Callable[[Handler], Handler]:
    return _register(BUTTONS, name, access, private)


def on_typed(name: str, access: Access, private: bool = False) -> Callable[[Handler], Handler]:
    return _register(TYPED, name, access, private)


def on_received(kind: str, access: Access, private: bool = False) -> Callable[[Handler], Handler]:
    return _register(RECEIVED, kind, access, private)
