"""The one place that decides who may use a route on which board."""

from bot.chat.context import Chat
from bot.chat.routes import Access
from bot.errors import NoBoard, NotAllowed, Removed
from bot.usecases import groups, membership
from storage import boards
from storage.models import Board

# The same words whether the board exists or not.
_CLOSED = "That board is not open to you here. It may have been deleted, or you may need an invite."


def grant(chat: Chat, access: Access, board_id: int) -> None:
    """Set the chat's board and member, or refuse. Board 0 means the chat's current one."""
    chat.granted_board = chat.granted_member = None
    work, group, person = chat.work, chat.group, chat.sender
    if group and person:
        groups.require_inside(work, group, person, chat.tapped_date)
    if access in (Access.PUBLIC, Access.PERSON) or (access is Access.CHAT and not chat.group):
        return
    board = work.session.get(Board, board_id) if board_id else _current(chat)
    if board is None or (group and not groups.attachment(work, group, board)):
        raise NotAllowed(_CLOSED)
    member = boards.member(work.session, board.id, person.id) if person else None
    if not (member and member.is_active):
        if group is None:
            raise NotAllowed(_CLOSED)
        if member and member.barred_token:
            raise Removed
        member = None
        if access in (Access.MEMBER, Access.CHAT):
            member = membership.admit(work, board, chat.person, via=group)
            chat.has_just_joined = True
    if access is Access.ADMIN and not (member and member.is_admin):
        raise NotAllowed("Only the board's admins can do that.")
    chat.granted_board, chat.granted_member = board, member


def _current(chat: Chat) -> Board:
    if available := chat.boards():
        return available[0]
    raise NoBoard
