"""Running a route: access first, and a user's mistake turned into a reply."""

import re
from collections.abc import Callable

from bot import names
from bot.chat import access
from bot.chat.context import Chat
from bot.chat.routes import COMMANDS, Access, Route
from bot.errors import Mistake, NoBoard, TooFewItems, UnclearName
from bot.usecases import drafts, people
from bot.views import mistakes, welcome
from bot.views.screen import Screen


def run(chat: Chat, route: Route, board_id: int, *args: object) -> None:
    is_command = COMMANDS.get(route.name) is route
    words = str(args[0]) if is_command else ""
    if route.private and chat.group:
        _point_to_private(chat, route, board_id, is_command)
    elif chat.sender is None and route.access not in (Access.PUBLIC, Access.VIEWER):
        if is_command:
            chat.say(mistakes.anonymous(_keep(chat, route, board_id, [words])))
    else:
        access.grant(chat, route.access, board_id)
        try:
            route.handler(chat, *args)
        except UnclearName as unclear:
            if not (is_command and unclear.choices):
                raise
            _offer_choices(chat, route, words, unclear)


def politely(chat: Chat, action: Callable[[], None]) -> None:
    """Do something for a chat. After a mistake nothing is changed, and the reply says why."""
    try:
        action()
    except Mistake as mistake:
        _start_over(chat)
        if isinstance(mistake, NoBoard):
            chat.say(no_board(chat))
        elif isinstance(mistake, TooFewItems):
            chat.say(mistakes.too_few_items(chat.board))
        elif chat.query_id:
            chat.toast(str(mistake), alert=True)
        else:
            chat.say(mistakes.plain(mistake, chat.granted_board))
    if chat.has_just_joined:
        _tell_of_joining(chat)


def no_board(chat: Chat) -> Screen:
    if chat.group:
        return welcome.group_without_board(chat.bot.username)
    return (
        welcome.newcomer()
        if people.may_create_boards(chat.work, chat.person)
        else welcome.stranger()
    )


def _start_over(chat: Chat) -> None:
    chat.work.rollback()
    chat.posts.clear()
    chat.answer = None
    # Joining stands only if it was committed before the mistake.
    member = chat.granted_member
    chat.has_just_joined &= bool(member and member in chat.work.session and member.is_active)
    if chat.granted_board and chat.granted_board not in chat.work.session:
        chat.granted_board = None


def _tell_of_joining(chat: Chat) -> None:
    if chat.query_id and not (chat.answer and chat.answer.url):
        noted = names.shorten(chat.answer.text, 50) if chat.answer else ""
        chat.toast(f"{noted}\n{welcome.JOINED_BY_TAP}".strip(), alert=True)
    elif not chat.query_id:
        chat.say(welcome.joined_in_group(chat.person))
        chat.posts.insert(0, chat.posts.pop())


def _point_to_private(chat: Chat, route: Route, board_id: int, is_command: bool) -> None:
    if not is_command:
        raise Mistake("That works only in a private chat with me.")
    if route.access not in (Access.PUBLIC, Access.PERSON):
        access.grant(chat, Access.VIEWER, board_id)
    board_id = chat.granted_board.id if chat.granted_board else 0
    draft_id = chat.keep("private", {"command": route.name}, for_anyone=True) if board_id else 0
    chat.say(mistakes.personal(route.name, board_id, draft_id, chat.link(f"go-{route.name}-0")))


def _offer_choices(chat: Chat, route: Route, words: str, unclear: UnclearName) -> None:
    board = chat.granted_board
    _start_over(chat)
    variants = [_with_choice(names.tidy(words), unclear.typed, each) for each in unclear.choices]
    draft_id = _keep(chat, route, board.id if board else 0, variants)
    chat.show(mistakes.choices(unclear, board, draft_id))


def _with_choice(words: str, typed: str, choice: str) -> str:
    """The command's words with `choice` for `typed`: best as a whole part between commas."""
    typed = re.escape(typed)
    patterns = rf"(?:^|(?<=,)|(?<=, )){typed}(?= ?,|$)", rf"(?<!\w){typed}(?!\w)", typed
    match = next(filter(None, (re.search(pattern, words) for pattern in patterns)), None)
    return words[: match.start()] + choice + words[match.end() :] if match else choice


def _keep(chat: Chat, route: Route, board_id: int, variants: list[str]) -> int:
    """A command for the `rerun` button, which checks access afresh."""
    content = {"command": route.name, "board": board_id, "variants": variants}
    return drafts.keep(chat.work, "command", content, chat.chat_id, None, chat.sender)
