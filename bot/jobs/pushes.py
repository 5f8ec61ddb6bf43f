"""Sending what is due: questions to people and groups, and digests."""

import asyncio
import logging

from bot.chat.replies import Post
from bot.transport.sender import Sender
from bot.usecases import pushes
from bot.usecases.group_questions import GroupCard
from bot.usecases.rounds import Card
from bot.usecases.work import Services
from bot.views import cards, rankings
from storage.errors import is_transient

log = logging.getLogger(__name__)


async def send_due(services: Services, sender: Sender) -> None:
    """One at a time, so that a burst of reminders stays behind people's taps."""
    for reminder_id in await asyncio.to_thread(_due, services):
        await sender.make_way()
        try:
            if post := await asyncio.to_thread(_prepare, services, reminder_id):
                sender.deliver([post])
                await asyncio.sleep(0)  # lets it take its turn before the next one looks for room
        except Exception as error:
            if is_transient(error):
                raise  # the rest are still due at the next tick
            log.exception("Reminder %s failed", reminder_id)


def _due(services: Services) -> list[int]:
    with services.work() as work:
        return pushes.due(work)


def _prepare(services: Services, reminder_id: int) -> Post | None:
    with services.work() as work:
        if (push := pushes.take(work, reminder_id)) is None:
            return None
        if isinstance(push.content, Card):
            screen = cards.card(push.board, push.content)
        elif isinstance(push.content, GroupCard):
            screen = cards.group_card(push.board, push.content, is_pushed=True)
        else:
            screen = rankings.digest(push.content)
        return Post(push.chat_id, push.thread_id, screen)
