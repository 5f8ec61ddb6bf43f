"""Nothing is lost, and the bot recovers by itself."""

import asyncio
import math
import resource
from contextlib import contextmanager

import pytest
from sqlalchemy import select

from benchmarks import crashes
from bot.standin import StandIn
from bot.transport import request
from storage.models import InboxEntry, InboxState
from tests.process.boards import SMALL, Player, seed
from tests.process.postgres import own_server
from tests.process.running import Deployment, crosswise, eventually, once, only, spare_port

QUICK_TICKS = 0.05
NO_SPACE = """
    CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE 'No space left on device' USING ERRCODE = 'disk_full'; END $$;
    CREATE TRIGGER no_space BEFORE INSERT ON {table} EXECUTE FUNCTION no_space()
"""


@contextmanager
def full_disk(deployment, table="inbox"):
    """No write to a file succeeds; PostgreSQL raises its error for that, on one table."""
    if deployment.database.file:
        if not hasattr(resource, "prlimit"):
            pytest.skip("cannot limit another process's files here")
        limits = resource.prlimit(deployment.bot.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(deployment.bot.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        resource.prlimit(deployment.bot.pid, resource.RLIMIT_FSIZE, limits)
    else:
        with deployment.database.engine.begin() as connection:
            connection.exec_driver_sql(NO_SPACE.format(table=table))
        yield
        with deployment.database.engine.begin() as connection:
            connection.exec_driver_sql("DROP FUNCTION no_space CASCADE")


@contextmanager
def locked(database):
    with database.engine.begin() as other:
        other.exec_driver_sql("BEGIN IMMEDIATE" if database.file else "LOCK inbox")
        yield


def alerts(player):
    return [each.text for each in player.user.chat.bot_messages if "keeps failing" in each.text]


async def test_every_confirmed_tap_is_stored_exactly_once_across_kills(
    tmp_path, database_url, mode
):
    async with StandIn() as telegram, Deployment(telegram, tmp_path, database_url, mode) as made:
        outcome = await crashes.survive(made, kills=3, taps=60)
    assert outcome.stored >= 40
    assert (outcome.missing, outcome.extra) == (0, 0)


async def test_on_a_full_disk_taps_stay_with_telegram_and_the_owner_is_told_once(deployment, ann):
    bot = await deployment.start(tick_seconds=QUICK_TICKS, backup_days=0)
    await ann.open()
    assert await deployment.health() == (200, {"ok": True, "failing": []})
    with full_disk(deployment):
        tap = ann.tap()
        await deployment.telegram.until(lambda: alerts(ann), seconds=30)
        status, health = await deployment.health()
        assert status == 503 and "Receiving updates" in health["failing"]
        assert tap.update_id in deployment.telegram.updates.pending
    await ann.next_card()
    await bot.says("Receiving updates works again")
    assert ann.stored(deployment) == ann.given
    assert len(alerts(ann)) == 1
    assert bot.output.count("Receiving updates fails") == 1


@only(("postgresql", "polling"))
async def test_a_stored_tap_waits_as_long_as_the_database_is_at_fault(deployment, ann):
    await deployment.start(tick_seconds=QUICK_TICKS)
    await ann.open()
    with full_disk(deployment, "answers"):
        ann.tap()
        await deployment.telegram.until(lambda: alerts(ann), seconds=30)
        assert "Handling updates failed" in alerts(ann)[0]
    await ann.next_card()
    assert ann.stored(deployment) == ann.given


@crosswise
async def test_a_tap_is_not_confirmed_while_the_database_is_locked(deployment, ann):
    await deployment.start()
    await ann.open()
    with locked(deployment.database):
        tap = ann.tap()
        await asyncio.sleep(0.2)
        assert tap.update_id in deployment.telegram.updates.pending
    await ann.next_card()
    assert ann.stored(deployment) == ann.given


async def test_locks_and_silences_that_outlast_the_bots_patience_lose_nothing(
    world, monkeypatch, caplog
):
    monkeypatch.setattr("storage.database.LOCK_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(request, "TIMEOUT", 0.5)
    await world.restart()
    (ann,) = await world.board()
    card = await ann.send("/ask")
    world.telegram.faults.delay("editMessageText", 60)
    with locked(world.app.services.database):
        ann.user.tap(card.buttons[0][0])
        await eventually(lambda: "Receiving updates fails" in caplog.text)
    await world.settle()
    assert "2 of 7" in card.text
    assert len(world.standing_answers()) == 1


async def test_a_restarted_postgresql_loses_nothing_and_is_claimed_again(telegram, tmp_path):
    ann = Player(telegram, "Ann")
    with own_server(spare_port()) as server:
        seed(server.url, ([ann.user], SMALL))
        async with Deployment(telegram, tmp_path, server.url) as deployment:
            bot = await deployment.start(tick_seconds=QUICK_TICKS)
            await ann.open()
            await ann.answer()
            server.crash()
            ann.tap()
            await telegram.until(lambda: alerts(ann), seconds=30)
            listing = deployment.command("boards")
            assert await listing.exit_code() == 1
            assert len(listing.output.splitlines()) == 1
            server.start()
            await ann.next_card()
            await bot.says("Reaching the database works again")
            assert ann.stored(deployment) == ann.given
            second = deployment.command("run", listen_port=spare_port())
            assert await second.exit_code() == 1
            assert "already running" in second.output


@only(("postgresql", "polling"))
async def test_a_bot_that_has_lost_its_claim_to_another_stops(deployment):
    bot = await deployment.start(tick_seconds=QUICK_TICKS)
    with deployment.database.engine.connect() as rival:
        rival.exec_driver_sql(
            "SELECT pg_terminate_backend(pid), pg_advisory_lock(objid::bigint) FROM pg_locks"
            " JOIN pg_database ON oid = database AND datname = current_database()"
            " WHERE locktype = 'advisory'"
        )
        assert await bot.exit_code() == 1
    assert "already running" in bot.output.splitlines()[-1]


@crosswise
async def test_telegrams_failures_lose_no_tap_and_no_card(deployment, ann):
    await deployment.start()
    await ann.open()
    faults = deployment.telegram.faults
    for method in ("editMessageText", "answerCallbackQuery", "getUpdates"):
        faults.throttle(method, retry_after=1)
        faults.fail(method, 500, "Internal Server Error")
        faults.drop(method, when="before")
        faults.drop(method, when="after")
    await ann.answer(3)
    await deployment.settle()
    assert ann.stored(deployment) == ann.given
    throttled, next_try, *_ = deployment.telegram.calls_to("editMessageText")
    assert next_try.at - throttled.at >= 1


@only(("sqlite", "webhook"), ("postgresql", "polling"))
async def test_updates_that_always_fail_are_set_aside_and_block_nobody(deployment, ann):
    await deployment.start(tick_seconds=QUICK_TICKS)
    await ann.open()
    unreadable = {"message": {"from": {"id": ann.user.id}, "text": "with no chat and no date"}}
    bad = [deployment.telegram.updates.add_raw(unreadable) for _ in range(3)]
    ann.tap()
    await ann.next_card()
    await deployment.settle()
    set_aside = select(InboxEntry.update_id).where(InboxEntry.state == InboxState.SET_ASIDE)
    assert sorted(row.update_id for row in deployment.rows(set_aside)) == bad
    await deployment.telegram.until(lambda: alerts(ann))
    assert "set aside" in alerts(ann)[0]


@once
async def test_an_alert_waits_until_telegram_can_take_it(deployment, ann):
    telegram = deployment.telegram
    await deployment.start(tick_seconds=QUICK_TICKS)
    telegram.faults.fail(None, times=math.inf)
    telegram.updates.end_poll()
    await telegram.until(lambda: telegram.calls_to("sendMessage"))
    telegram.faults.clear()
    await telegram.until(lambda: alerts(ann))
    assert "Bad Gateway" in alerts(ann)[0]


@only(("sqlite", "webhook"))
async def test_the_owner_hears_that_telegram_cannot_reach_the_webhook(deployment, ann):
    await deployment.start(tick_seconds=QUICK_TICKS, listen_port=spare_port())
    ann.user.send("/ask")
    await deployment.telegram.until(lambda: alerts(ann))
    assert "Telegram cannot deliver" in alerts(ann)[0]
