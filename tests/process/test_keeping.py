"""Backups, pruning and logs."""

import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from bot import logs
from bot.jobs import housekeeping
from bot.settings import Settings
from bot.usecases.work import Services
from storage import inbox
from storage.inbox import Letter
from storage.models import Board, InboxEntry
from tests.databases import empty_database, lacking
from tests.process.running import Deployment, crosswise, eventually, once, only


def permissions(path):
    return path.stat().st_mode & 0o777


@crosswise
async def test_a_backup_taken_amid_taps_restores_to_a_working_bot(deployment, ann, tmp_path):
    kind = "sqlite" if deployment.database.file else "postgresql"
    if kind == "postgresql" and not shutil.which("pg_dump"):
        lacking("pg_dump is not installed")
    await deployment.start()
    await ann.open()
    await ann.answer(2)
    backing_up = deployment.command("backup")
    while backing_up.is_alive and len(ann.given) < 40:
        await ann.answer()
    assert await backing_up.exit_code() == 0, backing_up.output
    await deployment.settle()
    await deployment.bot.stop()
    backup = tmp_path / backing_up.output.strip()
    assert (permissions(backup), permissions(backup.parent)) == (0o600, 0o700)

    (folder := tmp_path / "restored").mkdir()
    with empty_database(kind, folder) as url:
        if kind == "sqlite":
            shutil.copyfile(backup, folder / "tossup.db")
        else:
            restore = ["pg_restore", "--no-owner", "--single-transaction", "--dbname", url, backup]
            subprocess.run(restore, check=True)  # noqa: ASYNC221
        async with Deployment(deployment.telegram, folder, url) as restored:
            await restored.start()
            await restored.settle()  # the backup may hold a tap that was still waiting
            kept = ann.stored(restored)
            assert len(kept) >= 2 and kept == ann.given[: len(kept)]
            await ann.open()
            await ann.answer()
            assert len(ann.stored(restored)) == len(kept) + 1
            assert kind != "sqlite" or (folder / "tossup.db-wal").exists()


@once
async def test_a_backup_neither_overwrites_a_file_nor_invents_a_database(deployment, ann, tmp_path):
    (tmp_path / "precious").write_text("mine")
    for sign, run in {
        "exists already": deployment.command("backup", "precious"),
        "no database": deployment.command("backup", database_url="sqlite:///absent.db"),
        "Cannot write": deployment.command("backup", "precious/inside"),
    }.items():
        assert await run.exit_code() == 1
        (line,) = run.output.splitlines()
        assert sign in line
    assert (tmp_path / "precious").read_text() == "mine"
    assert not (tmp_path / "absent.db").exists()


@once
async def test_sqlite_is_backed_up_daily_and_automatic_backups_last_a_week(deployment, tmp_path):
    def named(age, occasion="daily"):
        return f"tossup.db.{datetime.now(UTC).date() - timedelta(days=age)}.{occasion}"

    kept = {named(6), named(6, "before-0002"), "tossup-2020-01-01-120000.db", "notes.txt"}
    (folder := tmp_path / "backups").mkdir()
    for name in (*kept, named(7), named(7, "before-0002"), named(400)):
        (folder / name).touch()
    await deployment.start(tick_seconds=0.05)
    await eventually(lambda: {file.name for file in folder.iterdir()} == {named(0), *kept}, 20)
    assert permissions(folder / named(0)) == 0o600


@crosswise
async def test_old_inbox_rows_are_pruned_but_never_one_that_waits(deployment, ann):
    endings = {1: inbox.finish, 2: inbox.set_aside, 3: lambda *_: None}
    services = Services(Settings.exactly(database_url=deployment.database_url))
    with services.work() as work:
        for days in (1, 3, 7):
            for number, end in endings.items():
                letter = Letter(10 * days + number, 1, "{}")
                inbox.store(work.session, [letter], work.now - timedelta(days=days))
                end(work.session, letter.update_id)
    housekeeping.prune(services)
    services.close()
    left = sorted(row.update_id for row in deployment.rows(select(InboxEntry.update_id)))
    assert left == [11, 12, 13, 32, 33, 73]


@crosswise
async def test_the_fullest_log_holds_no_token_invite_or_answer(deployment, ann):
    telegram = deployment.telegram
    bot = await deployment.start(log_level="debug")
    link = re.search(r"https://t\.me/\S+", (await ann.send("/invite")).text)[0]
    invite = link.rpartition("=")[2]
    await ann.open()
    telegram.faults.fail("editMessageText", 400, f"Bad Request: /bot{telegram.token}/ {link}")
    tap = ann.tap()
    telegram.updates.add_raw({"message": {"text": f"/start {invite} Café 3"}})
    await bot.says("set aside")
    await bot.says("refused a message")
    await bot.says(f"Update {tap.update_id} took")
    for secret in (telegram.token.partition(":")[2], invite, "Café", "respond", "Ann"):
        assert secret not in bot.output


@only(("postgresql", "polling"))
def test_a_row_that_the_database_quotes_is_not_logged(deployment, ann):
    with pytest.raises(IntegrityError) as refusal, deployment.database.session.begin() as session:
        session.get(Board, 1).created_at = None
    assert "Board 0" in str(refusal.value)
    assert "Board 0" not in logs.redact(str(refusal.value))
