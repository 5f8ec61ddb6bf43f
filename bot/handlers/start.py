"""/start with its links, /help, and the ways from a group into a private chat."""

import re

from bot.chat import access, invoke
from bot.chat.context import Chat
from bot.chat.routes import BUTTONS, COMMANDS, Access, Help, Section, on_button, on_command
from bot.errors import Gone, NotAllowed
from bot.handlers import boards, claims
from bot.usecases import membership, people, rounds
from bot.views import welcome

_GO = re.compile(r"go-([a-z]+)-(\d{1,9})")  # a bare command, on a board
_PLACE = re.compile(r"place-(\d{1,9})-(\d{1,9})")
_ATTACH = re.compile(r"attach-(\d{1,9})")


@on_command("start", Access.PERSON, None)
def start(chat: Chat, payload: str) -> None:
    if chat.group and (attach := _ATTACH.fullmatch(payload)):
        boards.attach_by_id(chat, int(attach[1]))
    elif chat.group or not payload:
        _greet(chat)
    elif (go := _GO.fullmatch(payload)) and go[1] in COMMANDS:
        _arrive(chat, int(go[2]))
        invoke.run(chat, COMMANDS[go[1]], int(go[2]), "")
    elif place := _PLACE.fullmatch(payload):
        _arrive(chat, int(place[1]))
        invoke.run(chat, BUTTONS["place"], int(place[1]), 0, int(place[2]))
    elif board := membership.invited_to(chat.work, payload):
        membership.accept_invite(chat.work, board, chat.person)
        chat.say(welcome.joined(board))
    elif not claims.claim(chat, payload):
        raise NotAllowed("That link or code no longer works. Ask for a new one.")


def _greet(chat: Chat) -> None:
    if not (available := chat.boards()):
        chat.say(invoke.no_board(chat))
    elif chat.group:
        chat.say(welcome.group_home(available[0]))
    else:
        chat.say(welcome.home(available[0]))


def _arrive(chat: Chat, board_id: int) -> None:
    """Someone has followed a button from a group."""
    if board_id:
        access.grant(chat, Access.MEMBER, board_id)
        membership.make_current(chat.work, chat.member)
        if chat.member.via_group_id and not rounds.has_had_one(chat.work, chat.member):
            chat.say(welcome.first_private_visit(chat.board))


@on_button("in_private", Access.MEMBER)
def in_private(chat: Chat, draft_id: int = 0) -> None:
    """The tap shows that they are in the group, so the link that it opens need hold no secret."""
    command = chat.recall("private", draft_id).content["command"] if draft_id else "ask"
    chat.toast(url=chat.link(f"go-{command}-{chat.board.id}"))


@on_button("rerun", Access.PERSON)
def rerun(chat: Chat, draft_id: int, choice: int) -> None:
    """A command again, with an unclear name settled or its anonymous sender now known."""
    draft = chat.recall("command", draft_id)
    command, board_id, variants = (draft.content[key] for key in ("command", "board", "variants"))
    if choice >= len(variants):
        raise Gone
    if draft.person_id is None:
        chat.work.session.delete(draft)
    invoke.run(chat, COMMANDS[command], board_id, variants[choice])


@on_button("home", Access.VIEWER)
def home(chat: Chat) -> None:
    chat.show(welcome.group_home(chat.board) if chat.group else welcome.home(chat.board))


@on_command("cancel", Access.PUBLIC, Help(Section.YOU, "", "never mind what I asked for"))
def cancel(chat: Chat, words: str) -> None:
    """Any command ends a prompt; this one does nothing else."""
    _greet(chat)


@on_command("help", Access.PUBLIC, Help(Section.YOU, "❓ Help", "all the commands"))
def manual(chat: Chat, words: str) -> None:
    is_stranger = not (chat.group or people.may_create_boards(chat.work, chat.person))
    chat.show(welcome.manual(_described(chat), _suffix(chat), is_stranger))


@on_button("menu", Access.VIEWER)
@on_button("help", Access.PUBLIC)  # the same, before there is a board
def menu(chat: Chat, position: int = 0) -> None:
    sections = list(Section)
    chat.show(
        welcome.menu(
            chat.granted_board, _described(chat), sections[position % len(sections)], _suffix(chat)
        )
    )


def _suffix(chat: Chat) -> str:
    return f"@{chat.bot.username}" if chat.group else ""


def _described(chat: Chat) -> dict[str, Help]:
    """The commands that make sense in this kind of chat."""
    return {
        name: route.help
        for name, route in COMMANDS.items()
        if route.help and not (route.private if chat.group else route.help.for_groups)
    }
