"""Daily backups, and forgetting what is no longer needed."""

import logging
from datetime import UTC, datetime, timedelta

from bot import tuning
from bot.helper import Helper
from bot.usecases import drafts
from bot.usecases.work import Services
from storage import backups, inbox
from storage.models import InboxState

log = logging.getLogger(__name__)

# Telegram repeats an update for a day at most, and reuses ids only after an idle week.
KEEP = {InboxState.DONE: timedelta(days=2), InboxState.SET_ASIDE: timedelta(days=6)}


def prune(services: Services) -> None:
    with services.work() as work:
        for state, time in KEEP.items():
            inbox.prune(work.session, state, work.now - time)
        drafts.prune(work)


def free_memory(services: Services, helper: Helper) -> None:
    helper.tidy()
    if services.rankers.forget_idle(60 * services.settings.cache_minutes):
        tuning.hand_back_memory()


def back_up(services: Services) -> None:
    """Today's copy of a SQLite database, unless it is there. Old ones go only once it is."""
    database, days = services.database, services.settings.backup_days
    if database.file and days:
        today = datetime.now(UTC).date()
        if not (target := backups.automatic(database.file, today, "daily")).exists():
            database.back_up(target)
            log.info("The database is backed up in %s", target)
        backups.expire(database.file, today, days)
