"""/board: members, the invite link, leaving and deleting."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_typed
from bot.usecases import boards, membership
from bot.views import boards as views
from bot.views import keeping, text, welcome
from bot.views.screen import button
from storage import boards as stored


def _settings(chat: Chat, note: str | None = None) -> None:
    everyone = stored.members(chat.work.session, chat.board.id)
    chat.show(views.settings(chat.board, chat.member, everyone, note))


@on_command(
    "board",
    Access.MEMBER,
    Help(Section.KEEP, "⚙️ Settings", "members, link, leave, delete"),
    private=True,
)
def settings(chat: Chat, words: str) -> None:
    _settings(chat)


@on_button("rename_board", Access.ADMIN, private=True)
def ask_for_name(chat: Chat) -> None:
    cancel = button("Cancel", "/board", chat.board.id)
    chat.prompt(keeping.ask_for(chat.board, "Send the board's new name.", cancel), "rename_board")


@on_typed("rename_board", Access.ADMIN, private=True)
def rename(chat: Chat, name: str) -> None:
    boards.rename(chat.work, chat.board, name)
    _settings(chat, "Renamed.")


@on_button("new_link", Access.ADMIN, private=True)
def replace_link(chat: Chat) -> None:
    boards.replace_invite(chat.board)
    _settings(chat, "The old link no longer works.")
    chat.say(welcome.invite(chat.board, chat.link(chat.board.invite_token), None))


@on_button("members", Access.ADMIN, private=True)
def members(chat: Chat, page: int = 0) -> None:
    chat.show(views.members(chat.board, membership.removable(chat.work, chat.board), page))


@on_button("member", Access.ADMIN, private=True)
def member(chat: Chat, member_id: int) -> None:
    shown = membership.unless_removed(chat.work, chat.board, member_id)
    chat.show(views.member(chat.board, shown, is_self=shown is chat.member))


@on_button("promote", Access.ADMIN, private=True)
def promote(chat: Chat, member_id: int) -> None:
    membership.promote(membership.unless_removed(chat.work, chat.board, member_id))
    _settings(chat)


@on_button("hand_over", Access.ADMIN, private=True)
def hand_over(chat: Chat, member_id: int, is_sure: int = 0) -> None:
    heir = membership.unless_removed(chat.work, chat.board, member_id)
    if is_sure:
        membership.hand_over(chat.member, heir)
        _settings(chat, "Handed over.")
    else:
        question = f"Make {text.name(heir.person.name)} an admin, and stop being one yourself?"
        chat.show(views.confirm(chat.board, question, "Hand over", "hand_over", member_id))


@on_button("remove", Access.ADMIN, private=True)
def remove(chat: Chat, member_id: int, keep_answers: int, is_sure: int = 0) -> None:
    removed = membership.unless_removed(chat.work, chat.board, member_id)
    who = text.name(removed.person.name)
    if is_sure:
        membership.remove(chat.work, chat.member, removed, bool(keep_answers))
        _settings(chat, f"{who} is removed. To come back they would need a new link.")
    else:
        fate = "Their answers stay." if keep_answers else "Their answers are deleted for good."
        question = f"Remove {who}? {fate}"
        chat.show(views.confirm(chat.board, question, "Remove", "remove", member_id, keep_answers))


@on_button("leave", Access.MEMBER, private=True)
def leave(chat: Chat, is_sure: int = 0) -> None:
    if is_sure:
        membership.leave(chat.work, chat.member)
        chat.show(views.farewell(f"You have left {text.heading(chat.board)}."))
    else:
        question = "Leave this board? Your answers stay in its ranking; /forget erases them."
        chat.show(views.confirm(chat.board, question, "Leave", "leave"))


@on_button("delete", Access.ADMIN, private=True)
def delete(chat: Chat, is_sure: int = 0) -> None:
    if is_sure:
        chat.show(views.farewell(f"{text.heading(chat.board)} is deleted."))
        boards.remove(chat.work, chat.board)
    else:
        question = "Delete this board, with its items and everyone's answers? This can't be undone."
        chat.show(views.confirm(chat.board, question, "Delete for good", "delete"))
