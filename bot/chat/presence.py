"""Following who is where: blocks, joins, departures, and groups that become supergroups."""

from telegram import ChatMember, ChatMemberUpdated, Message, User

from bot.chat.context import Chat
from bot.usecases import groups, people
from bot.usecases.work import Work
from bot.views import welcome


def follow_migration(work: Work, message: Message) -> bool:
    if message.migrate_to_chat_id:
        groups.migrate(work, message.chat_id, message.migrate_to_chat_id)
    elif message.migrate_from_chat_id:
        groups.migrate(work, message.migrate_from_chat_id, message.chat_id)
    return bool(message.migrate_to_chat_id or message.migrate_from_chat_id)


def follow_members(chat: Chat, message: Message) -> None:
    if message.left_chat_member:
        _note(chat, message.left_chat_member, is_present=False)
    elif chat.group:
        chat.group.reachable = True
        for user in filter(None, (message.from_user, *message.new_chat_members)):
            _note(chat, user, is_present=True)
        is_added = any(user.id == chat.bot.bot_id for user in message.new_chat_members)
        if (is_added or message.group_chat_created) and not chat.boards():
            chat.say(welcome.group_without_board(chat.bot.username))


def follow_status(chat: Chat, change: ChatMemberUpdated) -> None:
    user, is_present = change.new_chat_member.user, _is_in(change.new_chat_member)
    if user.id != chat.bot.bot_id:
        _note(chat, user, is_present)
    elif target := chat.group or people.find(chat.work, chat.chat_id):
        target.reachable = is_present


def _is_in(member: ChatMember) -> bool:
    is_out = member.status in (ChatMember.LEFT, ChatMember.BANNED)
    return not is_out and getattr(member, "is_member", True)


def _note(chat: Chat, user: User, is_present: bool) -> None:
    if chat.group is None or user.is_bot:
        return
    if not is_present:
        person = people.meet(chat.work, user.id, user.full_name, in_private=False)
        groups.note_departure(chat.work, chat.group, person)
    elif known := people.find(chat.work, user.id):
        groups.note_presence(chat.work, chat.group, known)
