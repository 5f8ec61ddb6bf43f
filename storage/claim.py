"""The claim of one bot to a database. It ends with its process, however that ends."""

from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from storage.errors import UnusableDatabase

PATIENCE = 1  # seconds; a bot that was just killed takes a moment to let go
_KEY = 0x7055_0002
_LOCK_NOT_AVAILABLE = "55P03"
# The server would otherwise keep the claim of a machine that lost power for two hours.
_TAKE = f"""
    SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET lock_timeout = '{PATIENCE}s'; SELECT pg_advisory_lock({_KEY})
"""


class Taken(UnusableDatabase):
    def __init__(self) -> None:
        super().__init__("Another Tossup is already running on this database. Stop that one first.")


class Claim(Protocol):
    def hold(self) -> None:
        """Take the claim, or make sure of it. Raises Taken if another has it."""

    def close(self) -> None: ...


class FileClaim:
    def __init__(self, database: Path) -> None:
        self._lock = FileLock(f"{database}.lock", PATIENCE, mode=0o600, thread_local=False)

    def hold(self) -> None:
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except Timeout:
            raise Taken from None
        except OSError as error:
            raise UnusableDatabase(f"Cannot use {error.filename}: {error.strerror}.") from None

    def close(self) -> None:
        self._lock.release()


class ServerClaim:
    """An advisory lock, which a restart of the server ends, and the next `hold` takes again."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def hold(self) -> None:
        if self._connection is not None:
            try:
                self._connection.exec_driver_sql("SELECT 1")
                return
            except DBAPIError:
                self.close()
        self._connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        try:
            self._connection.exec_driver_sql(_TAKE)
        except DBAPIError as error:
            self.close()
            if getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
                raise Taken from None
            raise

    def close(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()  # back in the pool, it would keep the lock
            self._connection.close()
            self._connection = None
