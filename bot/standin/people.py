"""What a person can do in Telegram. Each action returns at once; the bot hears of it later."""

from __future__ import annotations

import mimetypes
import re
from typing import TYPE_CHECKING, Any

from bot.standin import markup
from bot.standin.calls import File, Json
from bot.standin.chats import Chat
from bot.standin.messages import Button, Message, Tap

if TYPE_CHECKING:
    from bot.standin.world import World

DEEP_LINK = re.compile(
    r"(?:https?://)?t\.me/(?P<bot>\w+)/?(?:\?(?P<kind>start|startgroup)(?:=(?P<payload>[\w-]{0,64}))?)?",
    re.ASCII,
)


class User:
    def __init__(self, world: World, id: int, first_name: str, **profile: Any) -> None:
        self.world = world
        self.id = id
        self.first_name = first_name
        self.username: str | None = profile.get("username")
        self._profile = {name: value for name, value in profile.items() if value is not None}
        self.chat = Chat(world, id, "private", first_name)
        self.chat.statuses[self] = "member"

    def __repr__(self) -> str:
        return f"User({self.id}, {self.first_name!r})"

    def to_json(self) -> Json:
        return {"id": self.id, "is_bot": False, "first_name": self.first_name, **self._profile}

    def send(self, text: str, chat: Chat | None = None, **where: Any) -> Message:
        """Send text; `where` is reply_to, topic or anonymous. Of a long paste, the last part."""
        parts = [markup.read(part) for part in markup.split_paste(text)]
        if not parts:
            raise ValueError("Telegram's apps do not send an empty message.")
        sent = [self._post(chat, text=part, entities=found, **where) for part, found in parts]
        return sent[-1]

    def send_document(
        self, name: str, content: bytes, chat: Chat | None = None, caption: str = "", **where: Any
    ) -> Message:
        file = File(name, content)
        document = self.world.store(file) | {"file_name": name}
        if mime_type := mimetypes.guess_type(name)[0]:
            document["mime_type"] = mime_type
        text, entities = markup.read(caption)
        return self._post(
            chat,
            text=text,
            entities=entities,
            document=file,
            content={"document": document},
            **where,
        )

    def send_venue(
        self,
        title: str,
        address: str,
        chat: Chat | None = None,
        latitude: float = 55.95,
        longitude: float = -3.19,
        **where: Any,
    ) -> Message:
        location = {"latitude": latitude, "longitude": longitude}
        venue = {"location": location, "title": title, "address": address}
        return self._post(chat, content={"venue": venue, "location": location}, **where)

    def edit(self, message: Message, text: str) -> Message:
        message.text, message.entities = markup.read(text)
        message.edit_date = int(self.world.now())
        message.chat.pass_on("edited_message", message)
        return message

    def tap(self, button: Button, inaccessible: bool = False) -> Tap:
        if button.data is None:
            raise ValueError(f"{button.text!r} is a link: use open(button.url).")
        return self.tap_data(button.message, button.data, inaccessible)

    def tap_data(self, message: Message, data: str, inaccessible: bool = False) -> Tap:
        """Send any callback data from a message, as a modified app can."""
        chat = message.chat
        tap = self.world.new_tap()
        if inaccessible or not chat.find(message.id):
            shown = {"chat": chat.to_json(), "message_id": message.id, "date": 0}
        else:
            shown = message.to_json()
        query = {"id": tap.id, "from": self.to_json(), "message": shown, "data": data}
        query["chat_instance"] = str(chat.id)
        tap.update_id = self.world.updates.add("callback_query", query)
        return tap

    def open(self, link: str, group: Chat | None = None) -> Message:
        """Follow a link to the bot and press Start; a startgroup link needs the chosen group."""
        bot = self.world.bot
        match = DEEP_LINK.fullmatch(link)
        if not match or match["bot"].lower() != str(bot.username).lower():
            raise ValueError(f"{link} does not lead to the bot.")
        payload = match["payload"] or ""
        if match["kind"] != "startgroup":
            return self.send(f"/start {payload}")
        if group is None:
            raise ValueError("A startgroup link needs a group.")
        if not group.has(bot):
            self.add(bot, group)
        return self.send(f"/start@{bot.username} {payload}", group)

    def block(self) -> None:
        self.chat.set_status(self.world.bot, "kicked", by=self)

    def unblock(self) -> None:
        self.chat.set_status(self.world.bot, "member", by=self)

    def join(self, group: Chat) -> Message:
        return self.add(self, group)

    def leave(self, group: Chat) -> Message:
        return self.remove(self, group)

    def add(self, user: User, group: Chat) -> Message:
        """Add a person, or the bot, to a group."""
        group.set_status(user, "member", by=self)
        return self._post(group, content={"new_chat_members": [user.to_json()]})

    def remove(self, user: User, group: Chat) -> Message:
        group.set_status(user, "left" if user is self else "kicked", by=self)
        return group.post(Message(group, self, content={"left_chat_member": user.to_json()}))

    def promote(self, user: User, group: Chat) -> None:
        group.set_status(user, "administrator", by=self)

    def open_topic(self, forum: Chat, name: str) -> int:
        created = {"name": name, "icon_color": 7322096}
        return self._post(forum, content={"forum_topic_created": created}).id

    def _post(self, chat: Chat | None, **fields: Any) -> Message:
        if replied := fields.get("reply_to"):
            chat, fields["topic"] = replied.chat, replied.topic
        chat = chat or self.chat
        if not chat.has(self) or chat.migrated_to:
            raise ValueError(f"{self} cannot write in {chat}.")
        if chat is self.chat and chat.statuses.setdefault(self.world.bot, "member") == "kicked":
            self.unblock()
        return chat.post(Message(chat, self, **fields))
