"""Private chats, groups and forums: who is in them, and what the bot may see and do there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.standin.calls import Json, bad_request, forbidden
from bot.standin.messages import Message

if TYPE_CHECKING:
    from bot.standin.people import User
    from bot.standin.world import World

PRESENT = ("creator", "administrator", "member")
ADMIN_RIGHTS = (
    "can_manage_chat can_delete_messages can_manage_video_chats can_restrict_members "
    "can_promote_members can_change_info can_invite_users can_post_stories can_edit_stories "
    "can_delete_stories"
)


class Chat:
    def __init__(self, world: World, id: int, kind: str, title: str, forum: bool = False) -> None:
        self.world = world
        self.id = id
        self.kind = kind  # private, group or supergroup
        self.title = title
        self.forum = forum
        self.statuses: dict[User, str] = {}
        self.topics: dict[int, bool] = {}  # whether each is open
        self.migrated_to: Chat | None = None
        self.bot_muted = False
        self.bot_posted_last = False  # among bots: set it to False to play another bot's post
        self._messages: dict[int, Message] = {}
        self._last_id = 0
        world.chats[id] = self

    def __repr__(self) -> str:
        return f"Chat({self.id}, {self.title!r})"

    @property
    def messages(self) -> list[Message]:
        return list(self._messages.values())

    @property
    def bot_messages(self) -> list[Message]:
        return [message for message in self._messages.values() if message.from_bot]

    @property
    def last(self) -> Message:
        """The bot's latest message here."""
        for message in reversed(self._messages.values()):
            if message.from_bot:
                return message
        raise LookupError(f"The bot has said nothing in {self}")

    def find(self, message_id: int | None) -> Message | None:
        return self._messages.get(message_id or 0)

    def delete(self, message: Message) -> None:
        del self._messages[message.id]

    def post(self, message: Message) -> Message:
        """Show a message here, and pass it to the bot if Telegram would."""
        self._last_id += 1
        message.id, message.date = self._last_id, int(self.world.now())
        self._messages[message.id] = message
        if "forum_topic_created" in message.content:
            message.topic = message.id
            self.topics[message.id] = True
        if message.from_bot:
            self.bot_posted_last = True
        else:
            self.pass_on("message", message)
        return message

    def pass_on(self, kind: str, message: Message) -> None:
        if self._reaches_bot(message):
            message.update_id = self.world.updates.add(kind, message.to_json())

    def has(self, user: User) -> bool:
        return self.statuses.get(user) in PRESENT

    def set_status(self, user: User, status: str, by: User) -> None:
        """Change someone's standing here, and tell the bot if Telegram would."""
        before = self.member_json(user)
        self.statuses[user] = status
        bot = self.world.bot
        if user is bot or self.statuses.get(bot) == "administrator":
            change = {
                "chat": self.to_json(),
                "from": by.to_json(),
                "date": int(self.world.now()),
                "old_chat_member": before,
                "new_chat_member": self.member_json(user),
            }
            self.world.updates.add("my_chat_member" if user is bot else "chat_member", change)

    def migrate(self) -> Chat:
        """Turn this group into a supergroup, which has a new id and none of the old messages."""
        creator = next(iter(self.statuses))
        new = Chat(self.world, self.world.new_group_id("supergroup"), "supergroup", self.title)
        new.statuses = dict(self.statuses)
        self.migrated_to = new
        self.post(Message(self, creator, content={"migrate_to_chat_id": new.id}))
        new.post(Message(new, creator, content={"migrate_from_chat_id": self.id}))
        return new

    def require_bot(self) -> None:
        """Refuse as Telegram does where the bot cannot act."""
        if self.migrated_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise bad_request(reason, migrate_to_chat_id=self.migrated_to.id)
        status = self.statuses.get(self.world.bot)
        if status in PRESENT:
            return
        if self.kind == "private":
            if status == "kicked":
                raise forbidden("bot was blocked by the user")
            raise forbidden("bot can't initiate conversation with a user")
        if status is None:
            raise bad_request("chat not found")
        problem = "was kicked from" if status == "kicked" else "is not a member of"
        raise forbidden(f"bot {problem} the {self.kind} chat")

    def to_json(self) -> Json:
        name = "first_name" if self.kind == "private" else "title"
        chat = {"id": self.id, "type": self.kind, name: self.title}
        return chat | {"is_forum": True} if self.forum else chat

    def member_json(self, user: User) -> Json:
        status = self.statuses.get(user, "left")
        member: Json = {"status": status, "user": user.to_json()}
        if status in ("creator", "administrator"):
            member["is_anonymous"] = False
        if status == "administrator":
            member |= dict.fromkeys(ADMIN_RIGHTS.split(), True) | {"can_be_edited": False}
        if status == "kicked":
            member["until_date"] = 0
        return member

    def _reaches_bot(self, message: Message) -> bool:
        """Privacy mode, giving only what Telegram promises."""
        bot = self.world.bot
        if not self.has(bot):
            return message.content.get("left_chat_member", {}).get("id") == bot.id
        if self.kind == "private" or self.statuses[bot] == "administrator":
            return True
        if message.reply_to and message.reply_to.from_bot:
            return True
        if message.content:
            return message.content.keys().isdisjoint({"document", "venue"})
        first = message.entities[0] if message.entities else {}
        if first.get("type") != "bot_command" or first["offset"]:
            return False
        addressee = message.text[: first["length"]].partition("@")[2]
        return addressee.lower() == str(bot.username).lower() if addressee else self.bot_posted_last
