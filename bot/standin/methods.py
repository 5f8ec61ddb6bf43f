"""The Bot API's methods by name, and those of them that send no message."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from bot.standin.calls import Json, bad_request
from bot.standin.faults import FloodLimits
from bot.standin.messaging import Messaging, chat_of
from bot.standin.people import DEEP_LINK
from bot.standin.world import World

ANSWER_WINDOW = 15
MAX_TOAST = 200
MAX_DOWNLOAD_BYTES = 20 * 2**20
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def methods(world: World, flood_limits: FloodLimits | None) -> dict[str, Callable[[Json], Any]]:
    messaging, account = Messaging(world, flood_limits), Account(world)
    return {
        "getMe": account.get_me,
        "getUpdates": account.get_updates,
        "setWebhook": account.set_webhook,
        "deleteWebhook": account.delete_webhook,
        "getWebhookInfo": account.get_webhook_info,
        "setMyCommands": account.set_my_commands,
        "setMyDescription": account.set_my_description,
        "setMyShortDescription": account.set_my_short_description,
        "answerCallbackQuery": account.answer_callback_query,
        "getFile": account.get_file,
        "getChatMember": account.get_chat_member,
        "getChatAdministrators": account.get_chat_administrators,
        "sendMessage": messaging.send_message,
        "sendPhoto": messaging.send_photo,
        "sendDocument": messaging.send_document,
        "sendChatAction": messaging.send_chat_action,
        "editMessageText": messaging.edit_message_text,
        "editMessageReplyMarkup": messaging.edit_message_reply_markup,
        "deleteMessage": messaging.delete_message,
    }


class Account:
    def __init__(self, world: World) -> None:
        self._world = world

    def get_me(self, parameters: Json) -> Json:
        abilities = {"can_join_groups": True, "can_read_all_group_messages": False}
        return self._world.bot.to_json() | abilities

    async def get_updates(self, parameters: Json) -> list[Json]:
        updates = self._world.updates
        updates.allowed = parameters.get("allowed_updates", updates.allowed)
        limit = min(max(parameters.get("limit", 100), 1), 100)
        return await updates.poll(parameters.get("offset", 0), limit, parameters.get("timeout", 0))

    async def set_webhook(self, parameters: Json) -> bool:
        url, secret = parameters.get("url", ""), parameters.get("secret_token", "")
        if url and urlsplit(url).hostname not in LOOPBACK:
            raise bad_request("bad webhook: the stand-in delivers to loopback only")
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
            raise bad_request("secret token contains unallowed characters")
        updates = self._world.updates
        updates.allowed = parameters.get("allowed_updates", updates.allowed)
        if parameters.get("drop_pending_updates"):
            updates.drop_pending()
        await updates.set_webhook(url, secret, parameters.get("max_connections", 40))
        return True

    async def delete_webhook(self, parameters: Json) -> bool:
        return await self.set_webhook(parameters | {"url": ""})

    def get_webhook_info(self, parameters: Json) -> Json:
        updates = self._world.updates
        info = {"url": updates.webhook_url, "pending_update_count": len(updates.pending)}
        return info | {"has_custom_certificate": False} | updates.webhook_error

    def set_my_commands(self, parameters: Json) -> bool:
        commands = parameters.get("commands", [])
        if len(commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", command.get("command", "")):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 1 <= len(command.get("description", "")) <= 256:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        scope = parameters.get("scope", {"type": "default"})
        self._world.commands[scope["type"], scope.get("chat_id")] = commands
        return True

    def set_my_description(self, parameters: Json) -> bool:
        description = parameters.get("description", "")
        if len(description) > 512:
            raise bad_request("BOT_DESC_INVALID")
        self._world.description = description
        return True

    def set_my_short_description(self, parameters: Json) -> bool:
        description = parameters.get("short_description", "")
        if len(description) > 120:
            raise bad_request("BOT_SHARETEXT_INVALID")
        self._world.short_description = description
        return True

    def answer_callback_query(self, parameters: Json) -> bool:
        tap = self._world.open_taps.get(parameters.get("callback_query_id", ""))
        if tap is None or self._world.now() - tap.date > ANSWER_WINDOW:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        text, url = parameters.get("text", ""), parameters.get("url")
        if len(text) > MAX_TOAST:
            raise bad_request("MESSAGE_TOO_LONG")
        if url:
            link = DEEP_LINK.fullmatch(url)
            if not link or (link["bot"], link["kind"]) != (self._world.username, "start"):
                raise bad_request("URL_INVALID")
        del self._world.open_taps[tap.id]
        tap.answered, tap.text, tap.url = True, text, url
        tap.alert = bool(parameters.get("show_alert"))
        return True

    def get_file(self, parameters: Json) -> Json:
        file_id = parameters.get("file_id", "")
        if file_id not in self._world.files:
            raise bad_request("invalid file_id")
        size = len(self._world.files[file_id].content)
        if size > MAX_DOWNLOAD_BYTES:
            raise bad_request("file is too big")
        file = {"file_id": file_id, "file_unique_id": file_id[-12:], "file_size": size}
        return file | {"file_path": f"documents/{file_id}"}

    def get_chat_member(self, parameters: Json) -> Json:
        """Only a bot that is an admin is told about people who are not in the group."""
        chat, bot = chat_of(self._world, parameters), self._world.bot
        user_id = parameters.get("user_id", 0)
        user = bot if user_id == bot.id else self._world.users.get(user_id)
        if user is None or not (chat.has(user) or chat.statuses[bot] == "administrator"):
            raise bad_request("member not found")
        return chat.member_json(user)

    def get_chat_administrators(self, parameters: Json) -> list[Json]:
        chat = chat_of(self._world, parameters)
        if chat.kind == "private":
            raise bad_request("there are no administrators in the private chat")
        return [
            chat.member_json(user)
            for user, status in chat.statuses.items()
            if status in ("creator", "administrator")
        ]
