"""Empty databases for tests, on SQLite and on a real PostgreSQL server."""

import os
import uuid
from contextlib import contextmanager

import pytest

KINDS = ("sqlite", "postgresql")
POSTGRES_VARIABLE = "TOSSUP_TEST_POSTGRES"


def lacking(reason):
    """Skip a test for want of a program, except in CI, which must have it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def empty_database(kind, folder):
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'tossup.db'}"
        return
    server = os.environ.get(POSTGRES_VARIABLE) or lacking(
        f"no PostgreSQL server: install one for `make test`, or set {POSTGRES_VARIABLE}"
    )
    import psycopg

    name = f"tossup_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    yield f"{server.rpartition('/')[0]}/{name}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
