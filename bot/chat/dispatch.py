"""From an update to its replies, inside one unit of work."""

import re
from functools import partial

from telegram import CallbackQuery, Message, Update, User
from telegram import Chat as TelegramChat

import bot.handlers  # noqa: F401  (fills the route tables)
from bot.chat import invoke, presence
from bot.chat.context import Chat, Surroundings
from bot.chat.replies import Reply, Toast
from bot.chat.routes import BUTTONS, COMMANDS, RECEIVED, TYPED
from bot.errors import Gone
from bot.usecases import drafts, groups, people
from bot.usecases.work import Work
from bot.views import keeping, mistakes
from bot.views.screen import Action

UPDATE_KINDS = ["message", "callback_query", "my_chat_member", "chat_member"]
_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@(\w+))?(?:\s+(.*))?", re.DOTALL)
_CHAT_KINDS = (TelegramChat.PRIVATE, TelegramChat.GROUP, TelegramChat.SUPERGROUP)


def handle(work: Work, surroundings: Surroundings, update: Update) -> list[Reply]:
    where, query, message = update.effective_chat, update.callback_query, update.message
    if where is None or where.type not in _CHAT_KINDS:
        return [Toast(query.id)] if query else []
    if message and presence.follow_migration(work, message):
        return []
    if query:
        chat = _open(work, surroundings, where, query.from_user, query.message)
        chat.query_id = query.id
        tapped = query.message
        chat.tapped_date = tapped.date if tapped else None
        if tapped and (not tapped.is_accessible or getattr(tapped, "text", None)):
            chat.editable_id = tapped.message_id
        invoke.politely(chat, partial(_tap, chat, query))
    elif message:
        author = None if message.sender_chat else message.from_user
        chat = _open(work, surroundings, where, author, message)
        invoke.politely(chat, partial(_read, chat, message))
    elif change := update.my_chat_member or update.chat_member:
        chat = _open(work, surroundings, where, None, None)  # a block must not store anybody
        presence.follow_status(chat, change)
    else:
        return []
    return chat.replies()


def _open(
    work: Work, surroundings: Surroundings, where: TelegramChat, user: User | None, message: object
) -> Chat:
    in_private = where.type == TelegramChat.PRIVATE
    group = None if in_private else groups.meet(work, where.id)
    person = None
    if user and not user.is_bot:
        person = people.meet(work, user.id, user.full_name, in_private)
    work.session.commit()  # they are known from now on, even if what they ask is refused
    # Reply threads carry a thread id too, which Telegram refuses for sending.
    in_topic = isinstance(message, Message) and message.is_topic_message
    thread_id = getattr(message, "message_thread_id", None) if in_topic else None
    return Chat(work, surroundings, where.id, thread_id, group, person)


def _tap(chat: Chat, query: CallbackQuery) -> None:
    action = Action.parse(query.data or "")
    if action is None:
        raise Gone
    is_command = action.name.startswith("/") and not action.args
    route = COMMANDS.get(action.name[1:]) if is_command else BUTTONS.get(action.name)
    args = ("",) if is_command else action.args
    if route is None or not route.takes(*args):
        raise Gone
    if not chat.group:
        drafts.stop_expecting(chat.work, chat.person, chat.chat_id)
    invoke.run(chat, route, action.board_id, *args)


def _read(chat: Chat, message: Message) -> None:
    presence.follow_members(chat, message)
    command = _COMMAND.fullmatch(message.text or "")
    # A forwarded command is someone else's words, not this person's order.
    if command and not message.forward_origin:
        name, addressee, words = command[1].lower(), command[2], (command[3] or "").strip()
        if addressee and addressee.lower() != chat.bot.username.lower():
            return
        if name in COMMANDS:
            _command(chat, name, words)
        elif "\n" in (message.text or "").strip() and _answers_prompt(chat, message):
            return  # a pasted list whose first name starts with a slash
        elif addressee or not chat.group:
            chat.say(mistakes.unknown_command(name, list(COMMANDS)))
    elif not _answers_prompt(chat, message):
        _receive(chat, message)


def _command(chat: Chat, name: str, words: str) -> None:
    if chat.sender:
        people.offer_ownership(chat.work, chat.sender)
        drafts.stop_expecting(chat.work, chat.sender, chat.chat_id)
        chat.work.session.commit()
    invoke.run(chat, COMMANDS[name], 0, words)


def _answers_prompt(chat: Chat, message: Message) -> bool:
    prompt = drafts.expected(chat.work, chat.sender, chat.chat_id) if chat.sender else None
    if prompt is None or not message.text:
        return False
    if chat.group:
        quoted = _own_message_quoted(chat, message)
        if quoted is None or (quoted.text or "").split() != prompt.text.split():
            return False
    elif prompt.expires_at < chat.work.now:
        return False
    action = Action.parse(prompt.action)
    if action is None or action.name not in TYPED:
        return False
    drafts.stop_expecting(chat.work, chat.person, chat.chat_id)
    invoke.run(chat, TYPED[action.name], action.board_id, message.text, *action.args)
    return True


def _receive(chat: Chat, message: Message) -> None:
    """Text, a venue or a file out of the blue. In a group, only a reply to the bot is for it."""
    kind = next((kind for kind in RECEIVED if getattr(message, kind)), None)
    if chat.group:
        quoted = _own_message_quoted(chat, message)
        if quoted is None or (kind == "text" and keeping.SEND_ITEMS not in (quoted.text or "")):
            return
    if kind:
        invoke.run(chat, RECEIVED[kind], 0, message)
    elif message.effective_attachment and not chat.group:
        chat.say(mistakes.unreadable_message())


def _own_message_quoted(chat: Chat, message: Message) -> Message | None:
    quoted = message.reply_to_message
    return (
        quoted if quoted and quoted.from_user and quoted.from_user.id == chat.bot.bot_id else None
    )
