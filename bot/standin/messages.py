"""Messages, their buttons, and taps on them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.standin.calls import File, Json

if TYPE_CHECKING:
    from bot.standin.chats import Chat
    from bot.standin.people import User

ANONYMOUS_ADMIN = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}


@dataclass(frozen=True, slots=True)
class Button:
    """A button as it was when read: it keeps its data after the message is edited."""

    message: Message = field(repr=False)
    text: str
    data: str | None
    url: str | None
    style: str | None


@dataclass(eq=False, slots=True)
class Message:
    """A message as people see it now. An edit changes it in place."""

    chat: Chat = field(repr=False)
    sender: User = field(repr=False)
    text: str = ""  # or the caption
    entities: list[Json] = field(default_factory=list, repr=False)
    html: str = field(default="", repr=False)  # as the bot sent it
    markup: Json = field(default_factory=dict, repr=False)
    photo: File | None = None
    document: File | None = None
    reply_to: Message | None = field(default=None, repr=False)
    topic: int | None = None
    anonymous: bool = False
    silent: bool = False
    content: Json = field(default_factory=dict, repr=False)  # further fields of the API's Message
    id: int = 0
    date: int = 0
    edit_date: int | None = None
    update_id: int | None = None  # None unless it was passed to the bot

    @property
    def from_bot(self) -> bool:
        return self.sender is self.chat.world.bot

    @property
    def forces_reply(self) -> bool:
        return bool(self.markup.get("force_reply"))

    @property
    def buttons(self) -> list[list[Button]]:
        return [
            [
                Button(
                    self, key["text"], key.get("callback_data"), key.get("url"), key.get("style")
                )
                for key in row
            ]
            for row in self.markup.get("inline_keyboard", ())
        ]

    def button(self, label: str) -> Button:
        """The button with this label, or else the first whose label contains it."""
        buttons = [button for row in self.buttons for button in row]
        matches = [button for button in buttons if label.casefold() in button.text.casefold()]
        if not matches:
            raise LookupError(f"No button {label!r} among {[button.text for button in buttons]}")
        return min(matches, key=lambda button: button.text != label)

    def to_json(self, with_reply: bool = True) -> Json:
        message = {
            "message_id": self.id,
            "date": self.date,
            "chat": self.chat.to_json(),
            "from": ANONYMOUS_ADMIN if self.anonymous else self.sender.to_json(),
            **self.content,
        }
        if self.anonymous:
            message["sender_chat"] = message["chat"]
        captioned = self.photo or self.document
        if self.text:
            message["caption" if captioned else "text"] = self.text
        if self.entities:
            message["caption_entities" if captioned else "entities"] = self.entities
        if "inline_keyboard" in self.markup:
            message["reply_markup"] = self.markup
        if self.edit_date:
            message["edit_date"] = self.edit_date
        replied = self.reply_to
        if self.topic:
            message |= {"message_thread_id": self.topic, "is_topic_message": True}
            if self.id != self.topic:
                replied = replied or self.chat.find(self.topic)
        elif replied and self.chat.kind == "supergroup":
            # An ordinary thread of replies has an id too, though it is no topic.
            message["message_thread_id"] = replied.id
        if replied and with_reply:
            message["reply_to_message"] = replied.to_json(with_reply=False)
        return message


@dataclass(eq=False, slots=True)
class Tap:
    """A tap on a button, and the bot's answer once it has come."""

    id: str
    date: float
    update_id: int | None = None
    answered: bool = False
    text: str = ""
    alert: bool = False
    url: str | None = None
