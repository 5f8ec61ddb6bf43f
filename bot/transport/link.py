"""The bot's connection to Telegram: signing in, its profile, and what handlers need of it."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from telegram import Bot, BotCommandScopeAllGroupChats, BotCommandScopeAllPrivateChats, Update
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from bot.chat import dispatch
from bot.chat.replies import Reply
from bot.errors import BadSetting, Mistake
from bot.helper import Helper
from bot.settings import Settings
from bot.transport.pacing import asked_pause, pauses
from bot.transport.request import AiohttpRequest
from bot.transport.sender import persist
from bot.usecases.work import Work
from bot.views import welcome

Result = TypeVar("Result")
log = logging.getLogger(__name__)

REFUSED_TOKEN = "Telegram refused the token. Check TOSSUP_TOKEN against what @BotFather gave you."
FEW_TRIES = 4


def require_token(settings: Settings) -> str:
    token = settings.token.get_secret_value().strip()
    if not token:
        raise BadSetting(
            "No token. Get one from @BotFather and set TOSSUP_TOKEN, or try `tossup demo` without."
        )
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise BadSetting("The token in TOSSUP_TOKEN is malformed: it should look like 123456:AbCd.")
    return token


class Link:
    def __init__(self, settings: Settings, helper: Helper) -> None:
        request = AiohttpRequest(settings.api_url)
        self.bot = Bot(
            require_token(settings),
            base_url=f"{settings.api_url}/bot",
            base_file_url=f"{settings.api_url}/file/bot",
            request=request,
            get_updates_request=request,
        )
        self._helper = helper
        self._loop = asyncio.get_running_loop()

    @property
    def username(self) -> str:
        return self.bot.username

    @property
    def bot_id(self) -> int:
        return self.bot.id

    async def insist(self, call: Callable[[], Awaitable[object]]) -> None:
        """For start-up: the network may come up after the bot does."""
        for pause in pauses(0.5, 30):
            try:
                await call()
                return
            except InvalidToken:
                raise BadSetting(REFUSED_TOKEN) from None
            except BadRequest as error:
                raise BadSetting(f"Telegram refused the settings: {error.message}") from None
            except RetryAfter as error:
                await asyncio.sleep(asked_pause(error))
            except TelegramError as error:
                log.warning("Cannot reach Telegram, and will try again: %s", error.message)
                await asyncio.sleep(pause)

    async def publish_profile(self) -> None:
        calls = (
            partial(
                self.bot.set_my_commands, welcome.PRIVATE_MENU, BotCommandScopeAllPrivateChats()
            ),
            partial(self.bot.set_my_commands, welcome.GROUP_MENU, BotCommandScopeAllGroupChats()),
            partial(self.bot.set_my_description, welcome.PITCH),
        )
        try:
            for call in calls:
                await persist(call, FEW_TRIES)
        except TelegramError as error:
            log.warning("The command menu could not be set: %s", error.message)

    def handle(self, work: Work, raw: dict[str, Any]) -> list[Reply]:
        # A tap comes with its message's whole keyboard, which is slow to parse and never read.
        raw.get("callback_query", {}).get("message", {}).pop("reply_markup", None)
        return dispatch.handle(work, self, Update.de_json(raw, self.bot))

    def download(self, file_id: str) -> bytes:
        async def fetch() -> bytes:
            return bytes(await (await self.bot.get_file(file_id)).download_as_bytearray())

        try:
            return asyncio.run_coroutine_threadsafe(persist(fetch, FEW_TRIES), self._loop).result()
        except TelegramError:
            raise Mistake("Telegram would not give me that file. Please send it again.") from None

    def offload(self, function: Callable[..., Result], *args: Any) -> Result:
        return self._helper.submit(partial(function, *args)).result()
