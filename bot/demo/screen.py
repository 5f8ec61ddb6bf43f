"""What one person sees of one chat, as the page's script wants it."""

from bot.standin import Chat, Message, User
from bot.standin.calls import Json

SHOWN_MESSAGES = 100


def screen(chat: Chat, viewer: User) -> Json:
    telegram = chat.world
    private = chat.kind == "private"
    return {
        "title": telegram.bot.first_name if private else chat.title,
        "subtitle": "bot" if private else f"{sum(map(chat.has, chat.statuses))} members",
        "description": telegram.description,
        "addressee": "" if private else f"@{telegram.username}",
        "menu": telegram.menu(chat),
        "prompt": _open_prompt(chat, viewer),
        "messages": [_message(message, viewer) for message in chat.messages[-SHOWN_MESSAGES:]],
    }


def _message(message: Message, viewer: User) -> Json:
    replied = message.reply_to
    return {
        "id": message.id,
        "date": message.date,
        "sender": message.sender.first_name,
        "mine": message.sender is viewer,
        "notice": _notice(message),
        "text": message.text,
        "entities": message.entities,
        "keyboard": message.markup.get("inline_keyboard", []),
        "placeholder": message.markup.get("input_field_placeholder"),
        "photo": message.content["photo"][-1] if message.photo else None,
        "document": message.content.get("document"),
        "quote": {"sender": replied.sender.first_name, "text": replied.text} if replied else None,
    }


def _notice(message: Message) -> str | None:
    added = message.content.get("new_chat_members")
    return f"{message.sender.first_name} added {added[0]['first_name']}" if added else None


def _open_prompt(chat: Chat, viewer: User) -> int | None:
    """The message to which the app would have opened a reply: one not yet written past."""
    for message in reversed(chat.messages):
        if message.sender is viewer:
            break
        if message.forces_reply and _is_aimed_at(message, viewer):
            return message.id
    return None


def _is_aimed_at(message: Message, viewer: User) -> bool:
    if message.chat.kind == "private" or not message.markup.get("selective"):
        return True
    mentioned = any(entity.get("url") == f"tg://user?id={viewer.id}" for entity in message.entities)
    return mentioned or bool(message.reply_to and message.reply_to.sender is viewer)
