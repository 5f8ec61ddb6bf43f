"""Opening a database: SQLite by default, or PostgreSQL."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import sessionmaker

from storage import schema
from storage.errors import UnusableDatabase

LOCK_WAIT_SECONDS = 20


class Database:
    """An open database whose schema is up to date."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.file = Path(self.url.database or "").resolve() if self.is_sqlite else None
        self.engine = _sqlite(self.file) if self.file else _postgresql(self.url)
        self.session = sessionmaker(self.engine, expire_on_commit=False)
        try:
            schema.upgrade(self.engine)
        except DBAPIError as error:
            reason = str(error.orig).splitlines()[0]
            raise UnusableDatabase(f"Cannot use the database {self}: {reason}") from None

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    def close(self) -> None:
        self.engine.dispose()

    def __str__(self) -> str:
        """Where it is, without the password."""
        public = self.url.set(drivername="postgresql").difference_update_query(["password"])
        return str(self.file or public)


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
    try:
        # SQLite gives its side files the permissions of the main one.
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise UnusableDatabase(f"Cannot create the database {file}: {error.strerror}.") from None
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
        return create_engine(
            url,
            connect_args={"connect_timeout": 10},
            pool_size=10,
            max_overflow=20,
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError:
        raise UnusableDatabase(
            'PostgreSQL needs the postgres extra: pip install ".[postgres]" in the checkout.'
        ) from None
