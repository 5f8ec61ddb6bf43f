"""Consistent copies of a database in use, readable by their owner alone."""

import os
import secrets
import sqlite3
import subprocess
from contextlib import closing
from datetime import date, timedelta
from glob import escape
from pathlib import Path

from sqlalchemy import URL

from storage.errors import UnusableDatabase, cause

FOLDER = "backups"


def write(source: Path | URL, target: Path) -> None:
    """Copy a SQLite file, or dump a PostgreSQL database. `target` appears only when whole."""
    draft = target.with_name(f"{target.name}.{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        try:
            if isinstance(source, Path):
                _copy(source, draft)
            else:
                _dump(source, draft)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"Cannot write the backup {target}: {cause(error)}") from None


def automatic(file: Path, day: date, occasion: str) -> Path:
    """Where a SQLite file's backup goes, if the bot makes it by itself."""
    return file.parent / FOLDER / f"{file.name}.{day}.{occasion}"


def expire(file: Path, today: date, days: int) -> None:
    """Delete the automatic backups that are `days` old, and what a crash left of any."""
    oldest_kept = automatic(file, today - timedelta(days=days - 1), "")
    for backup in oldest_kept.parent.glob(f"{escape(file.name)}.????-??-??.*"):
        if backup.name < oldest_kept.name:
            backup.unlink()


def _copy(file: Path, target: Path) -> None:
    """Unlike a copy of the file's pages, this takes nothing deleted along."""
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("VACUUM INTO ?", [str(target)])


def _dump(url: URL, target: Path) -> None:
    # Other users can read a command's arguments, but not its environment.
    password = url.password or url.normalized_query.get("password", [""])[0]
    query = url.difference_update_query(["password"]).query
    address = URL.create("postgresql", url.username, None, url.host, url.port, url.database, query)
    try:
        done = subprocess.run(
            ["pg_dump", "--format=custom", "--no-password", f"--file={target}", str(address)],
            env=os.environ | ({"PGPASSWORD": password} if password else {}),
            capture_output=True,
            text=True,
        )
    except FileNotFoundError:
        raise OSError("pg_dump is not installed; it comes with PostgreSQL's client") from None
    if done.returncode:
        raise OSError(done.stderr)
