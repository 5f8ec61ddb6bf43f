"""Fetching updates as raw JSON, so that one which the library cannot parse blocks no other."""

import asyncio
import json
import logging
from typing import Any
from urllib.parse import urlencode

from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter

from bot.chat.dispatch import UPDATE_KINDS
from bot.transport.inbox import Inbox, is_update
from bot.transport.pacing import asked_pause, pauses
from storage.errors import cause

log = logging.getLogger(__name__)
LONG_POLL = 25


async def poll(bot: Bot, inbox: Inbox) -> None:
    """Runs until cancelled, or the token is revoked. The offset moves only past what is stored."""
    offset, waits = 0, pauses()
    while True:
        query = urlencode(
            {"offset": offset, "timeout": LONG_POLL, "allowed_updates": json.dumps(UPDATE_KINDS)}
        )
        try:
            batch: Any = await bot.request.post(
                f"{bot.base_url}/getUpdates?{query}", read_timeout=LONG_POLL + 10.0
            )
            # Ids can start again lower after an idle week; a confirmed offset need not be repeated.
            offset = 0
            if updates := list(filter(is_update, batch)):
                await inbox.accept(updates)
                offset = updates[-1]["update_id"] + 1
            waits = pauses()
        except InvalidToken:
            raise
        except RetryAfter as error:
            await asyncio.sleep(asked_pause(error))
        except Conflict:
            log.error("Another program is taking this bot's updates. Run one copy for each token")
            await asyncio.sleep(next(waits))
        except Exception as error:
            log.warning("Cannot fetch or store updates, and will try again: %s", cause(error))
            await asyncio.sleep(next(waits))
