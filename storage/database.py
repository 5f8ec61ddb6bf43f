"""Opening a database: SQLite by default, or PostgreSQL."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import sessionmaker

from storage import backups, schema
from storage.claim import Claim, FileClaim, ServerClaim
from storage.errors import UnusableDatabase, cause

LOCK_WAIT_SECONDS = 20
# Without these, a server that vanished would be waited for until the system gave up on it.
_POSTGRES_PATIENCE = {"connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000}


class Database:
    """Touches nothing until it is prepared or backed up."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        is_sqlite = self.url.get_backend_name() == "sqlite"
        self.file = Path(self.url.database or "").resolve() if is_sqlite else None
        self.engine = _sqlite(self.file) if self.file else _postgresql(self.url)
        self.session = sessionmaker(self.engine, expire_on_commit=False)

    def prepare(self) -> None:
        """Create it, or bring its schema up to date."""
        try:
            if self.file and not self.file.exists():
                self.file.touch(mode=0o600)  # SQLite gives its side files the same permissions
            found, newest = schema.known_version(self.engine), schema.versions()[-1]
            if self.file:
                self._settle(self.file)
            if found is None:
                schema.upgrade(self.engine)
            elif found != newest:
                self._migrate(newest)
        except (DBAPIError, OSError) as error:
            self.close()
            raise UnusableDatabase(f"Cannot use the database {self}: {cause(error)}") from None

    def claim(self) -> Claim:
        """What a running bot holds. The command line needs none."""
        return FileClaim(self.file) if self.file else ServerClaim(self.engine)

    def back_up(self, target: Path) -> None:
        if self.file and not self.file.exists():
            raise UnusableDatabase(f"There is no database at {self.file} to back up.")
        backups.write(self.file or self.url, target)

    def close(self) -> None:
        self.engine.dispose()

    def __str__(self) -> str:
        """Where it is, without the password."""
        public = self.url.set(drivername="postgresql").difference_update_query(["password"])
        return str(self.file or public)

    def _settle(self, file: Path) -> None:
        """A restored backup comes with neither the permissions nor the journal that it needs."""
        for part in (file, Path(f"{file}-wal"), Path(f"{file}-shm")):
            with suppress(FileNotFoundError, PermissionError):
                part.chmod(part.stat().st_mode & 0o700)
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def _migrate(self, version: str) -> None:
        with closing(self.claim()) as claim:
            claim.hold()  # an older release must not have the tables changed under it
            if self.file:
                today = datetime.now(UTC).date()
                self.back_up(backups.automatic(self.file, today, f"before-{version}"))
            schema.upgrade(self.engine)


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UnusableDatabase(
        "Bad setting database_url: write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
    )


def _sqlite(file: Path) -> Engine:
    # The driver begins a transaction at the first write, so reading never holds the lock.
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": LOCK_WAIT_SECONDS},
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    try:
        engine = create_engine(
            url,
            connect_args=_POSTGRES_PATIENCE,
            pool_size=10,
            max_overflow=20,
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError:
        raise UnusableDatabase(
            'PostgreSQL needs the postgres extra: pip install ".[postgres]" in the checkout.'
        ) from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # A wait without end would look like health.
        connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")
        connection.commit()

    return engine
