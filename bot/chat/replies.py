"""What handling an update wants sent, as plain values: they go out after the commit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.views.screen import Screen

if TYPE_CHECKING:
    from bot.charts import Drawing


@dataclass(frozen=True)
class Toast:
    query_id: str
    text: str = ""
    alert: bool = False
    url: str | None = None


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes


@dataclass(frozen=True)
class Post:
    """A message. With a picture or a document, the screen's text is the caption."""

    chat_id: int
    thread_id: int | None
    screen: Screen
    replaces: int | None = None  # the message to edit
    wants_reply: bool = False
    drawing: "Drawing | None" = None
    document: Document | None = None


Reply = Toast | Post
