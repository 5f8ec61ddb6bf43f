"""What a handler is given: who is speaking, where, about which board, and ways to reply."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from bot import names
from bot.chat.replies import Document, Post, Reply, Toast
from bot.errors import NoBoard, NotAllowed
from bot.usecases import drafts
from bot.usecases.work import Work
from bot.views import text
from bot.views.screen import Action, Screen
from storage import boards
from storage.models import Board, Criterion, Draft, Group, Member, Person

if TYPE_CHECKING:
    from bot.charts import Drawing

Result = TypeVar("Result")
LONGEST_TOAST = 200


class Surroundings(Protocol):
    """What a handler may need from the running bot. The calls block, and hold up no other chat."""

    @property
    def username(self) -> str: ...

    @property
    def bot_id(self) -> int: ...

    def download(self, file_id: str) -> bytes: ...

    def offload(self, function: Callable[..., Result], *args: Any) -> Result:
        """Run a picklable function in the helper process."""


@dataclass
class Chat:
    work: Work
    bot: Surroundings
    chat_id: int
    thread_id: int | None
    group: Group | None
    sender: Person | None  # None for an anonymous admin or a channel
    query_id: str | None = None  # set on a tap
    tapped_date: datetime | None = None  # of the tapped message
    editable_id: int | None = None  # the tapped message, if it is text
    granted_board: Board | None = None
    granted_member: Member | None = None
    has_just_joined: bool = False
    posts: list[Post] = field(default_factory=list)
    answer: Toast | None = None

    @property
    def person(self) -> Person:
        if self.sender is None:
            raise NotAllowed("I can't tell who you are while you are anonymous.")
        return self.sender

    @property
    def board(self) -> Board:
        if self.granted_board is None:
            raise NoBoard
        return self.granted_board

    @property
    def member(self) -> Member:
        if self.granted_member is None:
            raise NoBoard
        return self.granted_member

    @property
    def viewer(self) -> Member | None:
        """The member, where only they can see the reply."""
        return None if self.group else self.granted_member

    def boards(self) -> list[Board]:
        """The boards of this chat, the current one first."""
        if self.group:
            return boards.of_group(self.work.session, self.group.id)
        return boards.of_person(self.work.session, self.person.id)

    def criteria(self) -> list[Criterion]:
        """The board's active criteria."""
        return boards.criteria(self.work.session, self.board.id)

    def link(self, payload: str, kind: str = "start") -> str:
        return f"https://t.me/{self.bot.username}?{kind}={payload}"

    def say(self, screen: Screen) -> None:
        """Send a new message."""
        self.posts.append(Post(self.chat_id, self.thread_id, screen))

    def show(self, screen: Screen) -> None:
        """Replace the tapped message, or else send a new one."""
        self.posts.append(Post(self.chat_id, self.thread_id, screen, replaces=self.editable_id))
        self.editable_id = None

    def draw(self, drawing: "Drawing", caption: Screen) -> None:
        self.posts.append(Post(self.chat_id, self.thread_id, caption, drawing=drawing))

    def send_file(self, name: str, content: bytes, caption: Screen) -> None:
        self.posts.append(
            Post(self.chat_id, self.thread_id, caption, document=Document(name, content))
        )

    def toast(self, plain: str = "", alert: bool = False, url: str | None = None) -> None:
        """Tell only the person who tapped. Does nothing if nobody tapped."""
        if self.query_id:
            self.answer = Toast(self.query_id, names.shorten(plain, LONGEST_TOAST), alert, url)

    def prompt(self, screen: Screen, name: str, *args: int) -> None:
        """Ask for text, which goes to the typed route `name`."""
        if self.group:
            # In privacy mode only a reply reaches the bot; the mention aims the reply box.
            who = text.escape(names.shorten(self.person.name, 40))
            mention = f'<a href="tg://user?id={self.person.telegram_id}">{who}</a>'
            screen = Screen(f"{screen.text}\n\n{mention}, reply to this message.")
            self.posts.append(Post(self.chat_id, self.thread_id, screen, wants_reply=True))
        else:
            self.show(screen)
        self.expect(name, *args, shown=screen.plain_text)

    def expect(
        self, name: str, *args: int, shown: str = "", life: timedelta = drafts.PROMPT_LIFE
    ) -> None:
        action = Action(name, self.granted_board.id if self.granted_board else 0, args)
        drafts.expect(self.work, self.person, self.chat_id, str(action), shown, life)

    def keep(self, kind: str, content: dict[str, Any], for_anyone: bool = False) -> int:
        """Store what a button needs beyond numbers; the button carries the returned id."""
        owner = None if for_anyone else self.sender
        return drafts.keep(self.work, kind, content, self.chat_id, self._board_id, owner)

    def recall(self, kind: str, draft_id: int) -> Draft:
        return drafts.recall(self.work, kind, draft_id, self.chat_id, self._board_id, self.sender)

    @property
    def _board_id(self) -> int | None:
        return self.granted_board.id if self.granted_board else None

    def replies(self) -> list[Reply]:
        """Every tap is answered, and first: the phone shows a spinner until then."""
        return [*([self.answer or Toast(self.query_id)] if self.query_id else []), *self.posts]
