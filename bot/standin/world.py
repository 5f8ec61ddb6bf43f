"""Everything that the stand-in knows: people, chats, files, taps and the bot's profile."""

import itertools
import secrets
import time
from collections.abc import Iterable

from bot.standin.calls import File, Json
from bot.standin.chats import Chat
from bot.standin.messages import Tap
from bot.standin.people import User
from bot.standin.updates import Updates

BOT_ID = 7_000_000_001
FIRST_USER_ID = 5_000_000_001  # past 32 bits, as real ids are


class World:
    def __init__(self, username: str) -> None:
        self.chats: dict[int, Chat] = {}
        self.users: dict[int, User] = {}
        self.files: dict[str, File] = {}
        self.open_taps: dict[str, Tap] = {}
        self.commands: dict[tuple[str, int | None], list[Json]] = {}
        self.description = ""
        self.short_description = ""
        self.updates = Updates(self.now)
        self.username = username
        self.bot = User(self, BOT_ID, "Tossup", username=username, is_bot=True)
        self._skipped = 0.0
        self._serial = itertools.count(1)

    def now(self) -> float:
        return time.time() + self._skipped

    def skip(self, seconds: float) -> None:
        """Move Telegram's clock on, so that taps expire and flood limits ease."""
        self._skipped += seconds

    def user(
        self,
        first_name: str,
        last_name: str | None = None,
        username: str | None = None,
        language_code: str | None = "en",
        id: int | None = None,
    ) -> User:
        id = id or FIRST_USER_ID + len(self.users)
        self.users[id] = User(
            self,
            id,
            first_name,
            last_name=last_name,
            username=username,
            language_code=language_code,
        )
        return self.users[id]

    def group(
        self,
        title: str,
        creator: User,
        members: Iterable[User] = (),
        supergroup: bool = False,
        forum: bool = False,
    ) -> Chat:
        """A group without the bot, which someone then adds: `creator.add(telegram.bot, group)`."""
        kind = "supergroup" if supergroup or forum else "group"
        chat = Chat(self, self.new_group_id(kind), kind, title, forum)
        chat.statuses = dict.fromkeys((creator, *members), "member") | {creator: "creator"}
        return chat

    def menu(self, chat: Chat) -> list[Json]:
        """The commands that the apps offer in a chat: those of the narrowest scope that has any."""
        kind = "all_private_chats" if chat.kind == "private" else "all_group_chats"
        scopes = ("chat", chat.id), (kind, None), ("default", None)
        return next((self.commands[scope] for scope in scopes if self.commands.get(scope)), [])

    def store(self, file: File) -> Json:
        """Keep a file for download; returns the fields that every kind of file has."""
        file_id = f"file-{secrets.token_hex(12)}"
        self.files[file_id] = file
        return {"file_id": file_id, "file_unique_id": file_id[-12:], "file_size": len(file.content)}

    def new_group_id(self, kind: str) -> int:
        return -len(self.chats) - (1_002_000_000_000 if kind == "supergroup" else 4_000_000_000)

    def new_tap(self) -> Tap:
        tap = Tap(str(next(self._serial)), self.now())
        self.open_taps[tap.id] = tap
        return tap
