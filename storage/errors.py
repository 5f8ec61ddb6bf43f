"""Why a database cannot be used, and whether waiting will help."""

import sqlite3

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

LONGEST_CAUSE = 400  # a proxy's whole error page can come as one line
_SQLITE_PASSING = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
}
_POSTGRES_TOO_BIG = "54"  # the class of "program limit exceeded"
_POSTGRES_READ_ONLY = "25006"


class UnusableDatabase(Exception):
    """The text names the cause, and holds no password."""


def is_transient(error: BaseException) -> bool:
    """Whether the database is at fault (locked, full, away), rather than what was asked of it."""
    if not isinstance(error, DBAPIError):
        return isinstance(error, PoolTimeout)
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in _SQLITE_PASSING
    state = getattr(error.orig, "sqlstate", None) or ""
    is_outage = error.connection_invalidated or isinstance(error, OperationalError | InterfaceError)
    return state == _POSTGRES_READ_ONLY or (is_outage and not state.startswith(_POSTGRES_TOO_BIG))


def cause(error: BaseException) -> str:
    """One line for a log, without the statement or its values."""
    plain = error.orig if isinstance(error, DBAPIError) else getattr(error, "strerror", None)
    text = str(plain or error)
    return text.splitlines()[0][:LONGEST_CAUSE] if text else type(error).__name__
