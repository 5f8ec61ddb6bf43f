"""Forgetting what is no longer needed."""

from datetime import timedelta

from bot.usecases import drafts
from bot.usecases.work import Services
from storage import inbox
from storage.models import InboxState

# Telegram repeats an update for a day at most, and reuses ids only after an idle week.
KEEP = {InboxState.DONE: timedelta(days=2), InboxState.SET_ASIDE: timedelta(days=6)}


def prune(services: Services) -> None:
    with services.work() as work:
        for state, time in KEEP.items():
            inbox.prune(work.session, state, work.now - time)
        drafts.prune(work)
