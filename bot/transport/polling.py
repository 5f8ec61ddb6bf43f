"""Fetching updates as raw JSON, so that one which the library cannot parse blocks no other."""

import asyncio
import json
from typing import Any
from urllib.parse import urlencode

from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.chat.dispatch import UPDATE_KINDS
from bot.health import RECEIVING, Health
from bot.transport.inbox import Inbox, is_update
from bot.transport.pacing import asked_pause, pauses

LONG_POLL = 25
_RIVAL = "Another program is taking this bot's updates. Run one copy for each token"


async def poll(bot: Bot, inbox: Inbox, health: Health) -> None:
    """Runs until cancelled, or the token is revoked. The offset moves only past what is stored."""
    offset, seconds, waits = 0, LONG_POLL, pauses()
    while True:
        try:
            updates = await _fetch(bot, offset, seconds)
            # Ids can start again lower after an idle week; a confirmed offset need not be repeated.
            offset = 0
            if updates:
                await inbox.accept(updates)
                offset = updates[-1]["update_id"] + 1
            health.working(RECEIVING)
            seconds, waits = LONG_POLL, pauses()
        except InvalidToken:
            raise
        except RetryAfter as error:
            await asyncio.sleep(asked_pause(error))
        except Conflict:
            # The next poll is a long one too: a short one would succeed in spite of the rival.
            health.failing(RECEIVING, TelegramError(_RIVAL))
            await asyncio.sleep(next(waits))
        except Exception as error:
            health.failing(RECEIVING, error)
            seconds = 0  # to learn at once when it works again
            await asyncio.sleep(next(waits))


async def _fetch(bot: Bot, offset: int, seconds: int) -> list[dict[str, Any]]:
    query = {"offset": offset, "timeout": seconds, "allowed_updates": json.dumps(UPDATE_KINDS)}
    batch: Any = await bot.request.post(
        f"{bot.base_url}/getUpdates?{urlencode(query)}", read_timeout=seconds + 10.0
    )
    return list(filter(is_update, batch))
