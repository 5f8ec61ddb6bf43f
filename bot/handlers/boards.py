"""/new, /invite, /boards and /attach."""

from bot import names
from bot.chat import invoke
from bot.chat.context import Chat
from bot.chat.routes import BUTTONS, Access, Help, Section, on_button, on_command, on_typed
from bot.errors import Gone, Mistake, NoBoard, NotAllowed
from bot.usecases import boards, groups, membership, people
from bot.usecases.templates import TEMPLATES
from bot.views import boards as views
from bot.views import keeping, welcome
from storage.models import Board


@on_command("new", Access.PERSON, Help(Section.KEEP, "✨ New", "start another board", "NAME"))
@on_typed("new", Access.PERSON)
def new(chat: Chat, name: str) -> None:
    if name:
        _create(chat, name, None)
    else:
        people.require_may_create_boards(chat.work, chat.person)
        chat.show(welcome.new_board())


@on_button("template", Access.PERSON)
def from_template(chat: Chat, position: int) -> None:
    if position >= len(TEMPLATES):
        raise Gone
    _create(chat, TEMPLATES[position].name, TEMPLATES[position].criteria)


@on_button("name_board", Access.PERSON)
def ask_for_name(chat: Chat) -> None:
    people.require_may_create_boards(chat.work, chat.person)
    chat.prompt(welcome.ask_for_board_name(), "new")


def _create(chat: Chat, name: str, criteria: dict[str, str] | None) -> None:
    work = chat.work
    people.offer_ownership(work, chat.person)
    people.require_may_create_boards(work, chat.person)
    # A double tap on a template must not make two boards.
    board = boards.still_empty(work, chat.person, name, chat.group) if criteria else None
    chat.granted_board = board or boards.create(work, name, chat.person, criteria)
    membership.admit(work, chat.board, chat.person)
    if chat.group:
        groups.attach(work, chat.group, chat.board)
    chat.prompt(keeping.ask_for_items(chat.board, is_new=True), "add", True)


@on_command("invite", Access.MEMBER, Help(Section.KEEP, "💌 Invite", "a link for friends"))
def invite(chat: Chat, words: str) -> None:
    if chat.group:  # a link posted here would outlast its reader's place in the group
        chat.say(welcome.invite_in_group(chat.board))
    else:
        group_link = _group_link(chat, chat.board) if chat.member.is_admin else None
        chat.say(welcome.invite(chat.board, chat.link(chat.board.invite_token), group_link))


@on_command("boards", Access.PUBLIC, Help(Section.KEEP, "🗂 Boards", "switch to another board"))
def list_boards(chat: Chat, words: str) -> None:
    if words:
        board = names.find(words, {board.name: board for board in chat.boards()}, "board")
        invoke.run(chat, BUTTONS["switch"], board.id)
    else:
        boards_page(chat, 0)


@on_button("boards", Access.PUBLIC)
def boards_page(chat: Chat, page: int) -> None:
    if not (available := chat.boards()):
        raise NoBoard
    chat.show(views.switcher(available, page, in_group=chat.group is not None))


@on_button("switch", Access.VIEWER)
def switch(chat: Chat) -> None:
    if chat.group:
        groups.attach(chat.work, chat.group, chat.board)
        chat.show(welcome.group_home(chat.board))
    else:
        membership.make_current(chat.work, chat.member)
        chat.show(welcome.home(chat.board, "This is now your current board."))


@on_command(
    "attach",
    Access.PERSON,
    Help(Section.KEEP, "", "bring one of your boards here", "NAME", for_groups=True),
)
def attach(chat: Chat, name: str) -> None:
    if not chat.group:
        attachable(chat, 0)
    elif not name:
        chat.say(views.attach_in_private(chat.link("go-attach-0")))
    else:
        # No suggestions: the names of their other boards are not for the group to see.
        own = {board.name: board for board in boards.run_by(chat.work, chat.person)}
        found = names.matches(names.tidy(name), list(own))
        attach_by_id(chat, own[found[0]].id if len(found) == 1 else 0)


@on_button("attachable", Access.PERSON, private=True)
def attachable(chat: Chat, page: int) -> None:
    if not (own := boards.run_by(chat.work, chat.person)):
        raise Mistake("Only a board's admin can bring it to a group, and you run none. Try /new.")
    chat.show(views.attachable(own, {board.id: _group_link(chat, board) for board in own}, page))


def attach_by_id(chat: Chat, board_id: int) -> None:
    board = next(
        (each for each in boards.run_by(chat.work, chat.person) if each.id == board_id), None
    )
    if board is None or chat.group is None:
        raise NotAllowed("You are not the admin of such a board. A bare /attach shows yours.")
    groups.attach(chat.work, chat.group, board)
    chat.say(welcome.group_home(board))


@on_button("detach", Access.ADMIN)
def detach(chat: Chat) -> None:
    if chat.group is None:
        raise Gone
    groups.detach(chat.work, chat.group, chat.board)
    chat.show(views.detached(chat.board))


def _group_link(chat: Chat, board: Board) -> str:
    return chat.link(f"attach-{board.id}", kind="startgroup")
