"""Sending replies: in order for each chat, within Telegram's limits, and again after a failure."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions
from telegram.constants import ChatAction, ParseMode
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from bot.chat.replies import Post, Reply, Toast
from bot.helper import Helper
from bot.transport.lanes import Lanes
from bot.transport.pacing import Window, Windows, asked_pause, pauses
from bot.usecases import groups, people
from bot.usecases.work import Services, Work
from bot.views import mistakes
from bot.views.screen import Screen

Result = TypeVar("Result")
log = logging.getLogger(__name__)

A_SECOND = 30
IN_A_GROUP_A_MINUTE = 20
KEPT_FROM_PUSHES = 15  # of each second's messages, for replies to people
LEEWAY = 1.05  # requests do not reach Telegram exactly as spaced as they left
POST_TRIES = 30  # about two minutes
TOAST_TRIES = 4  # a late one is refused anyway
LONGEST_QUEUE = 100  # for one chat
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


async def persist(call: Callable[[], Awaitable[Result]], tries: int) -> Result:
    """Repeat a call while the failure is Telegram's or the network's."""
    for pause in islice(pauses(), tries - 1):
        try:
            return await call()
        except RetryAfter as error:
            await asyncio.sleep(asked_pause(error))
        except BadRequest:
            raise
        except NetworkError:
            await asyncio.sleep(pause)
    return await call()


class Sender:
    def __init__(self, bot: Bot, services: Services, helper: Helper) -> None:
        self._bot, self._services, self._helper = bot, services, helper
        self._overall = Window(A_SECOND, LEEWAY)
        self._in_groups = Windows(IN_A_GROUP_A_MINUTE, 60 * LEEWAY)
        self.lanes: Lanes[int | str, Reply] = Lanes(self._send)

    def deliver(self, replies: Sequence[Reply]) -> None:
        for reply in replies:
            if isinstance(reply, Toast):
                self.lanes.put(reply.query_id, reply)
            elif len(self.lanes.waiting(reply.chat_id)) < LONGEST_QUEUE:
                self.lanes.put(reply.chat_id, reply)
            else:
                log.warning("A chat has too many replies waiting; one was dropped")

    async def make_way(self) -> None:
        """Before a push: wait until it would leave room for replies to people."""
        if self._services.settings.rate_limit:
            await self._overall.wait(spare=KEPT_FROM_PUSHES)

    async def _send(self, reply: Reply) -> None:
        if isinstance(reply, Post):
            await self._post(reply, await self._render(reply))
            return
        answer = partial(
            self._bot.answer_callback_query,
            reply.query_id,
            reply.text or None,
            reply.alert or None,
            reply.url,
        )
        with suppress(TelegramError):  # the spinner stops by itself
            await persist(answer, TOAST_TRIES)

    async def _render(self, post: Post) -> bytes | None:
        if post.drawing is None:
            return None
        picture = asyncio.wrap_future(self._helper.submit(post.drawing.render))
        with suppress(TelegramError):
            await self._bot.send_chat_action(post.chat_id, ChatAction.UPLOAD_PHOTO, post.thread_id)
        try:
            return await picture
        except Exception:
            self.deliver([Post(post.chat_id, post.thread_id, Screen(mistakes.FAILED))])
            raise

    async def _post(self, post: Post, picture: bytes | None) -> None:
        try:
            await persist(partial(self._call, post, picture), POST_TRIES)
        except ChatMigrated as moved:
            await self._record(
                partial(groups.migrate, old_chat_id=post.chat_id, new_chat_id=moved.new_chat_id)
            )
            await self._post(replace(post, chat_id=moved.new_chat_id, replaces=None), picture)
        except Forbidden:
            await self._record(partial(_give_up_on, chat_id=post.chat_id))
        except BadRequest as error:
            if second_best := _second_best(post, error.message.lower()):
                await self._post(second_best, picture)
            elif "chat not found" in error.message.lower():
                await self._record(partial(_give_up_on, chat_id=post.chat_id))
            elif "not enough rights" in error.message.lower():
                log.info("The bot may not post in a group")
            elif "not modified" not in error.message.lower():
                log.error("Telegram refused a message: %s", error.message)
        except TelegramError as error:
            log.error("A message could not be sent: %s", error.message)

    async def _call(self, post: Post, picture: bytes | None) -> None:
        if self._is_overtaken(post):
            return
        if self._services.settings.rate_limit:
            if post.chat_id < 0:
                await self._in_groups.take(post.chat_id)
            await self._overall.take()
        bot, chat_id, text = self._bot, post.chat_id, post.screen.text
        common: dict[str, Any] = {"parse_mode": ParseMode.HTML, "reply_markup": _markup(post)}
        if post.replaces:
            await bot.edit_message_text(
                text, chat_id, post.replaces, link_preview_options=_NO_PREVIEW, **common
            )
            return
        common["message_thread_id"] = post.thread_id
        if picture:
            await bot.send_photo(chat_id, picture, text, filename="chart.png", **common)
        elif post.document:
            await bot.send_document(
                chat_id, post.document.content, text, filename=post.document.name, **common
            )
        else:
            await bot.send_message(chat_id, text, link_preview_options=_NO_PREVIEW, **common)

    def _is_overtaken(self, post: Post) -> bool:
        """Whether a later edit of the same message is already waiting."""
        later = (each for each in self.lanes.waiting(post.chat_id) if isinstance(each, Post))
        return post.replaces is not None and any(each.replaces == post.replaces for each in later)

    async def _record(self, change: Callable[[Work], None]) -> None:
        def commit() -> None:
            with self._services.work() as work:
                change(work)

        await asyncio.to_thread(commit)


def _give_up_on(work: Work, chat_id: int) -> None:
    """No more pushes there, until they speak to the bot again."""
    if target := groups.find(work, chat_id) if chat_id < 0 else people.find(work, chat_id):
        target.reachable = False


def _second_best(post: Post, refusal: str) -> Post | None:
    if post.replaces and any(sign in refusal for sign in ("to edit", "can't be edited")):
        return replace(post, replaces=None)
    if post.thread_id and any(sign in refusal for sign in ("thread not found", "topic_closed")):
        return replace(post, thread_id=None)
    return None


def _markup(post: Post) -> InlineKeyboardMarkup | ForceReply | None:
    if post.wants_reply:
        return ForceReply(selective=True)
    rows = [
        [
            InlineKeyboardButton(
                each.label,
                each.url,
                str(each.action) if each.action else None,
                style="danger" if each.is_dangerous else None,
            )
            for each in row
        ]
        for row in post.screen.rows
        if row
    ]
    return InlineKeyboardMarkup(rows) if rows else None
