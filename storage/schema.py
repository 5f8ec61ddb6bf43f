"""Bringing a database's schema up to date."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, inspect, text

from storage.errors import UnusableDatabase

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x7055_0001


def versions() -> list[str]:
    """Every schema version, oldest first. A migration's file name starts with its version."""
    return sorted(file.name.split("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


def version_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))


def known_version(engine: Engine) -> str | None:
    """None for an empty database. A newer release's is refused, having only been read."""
    with engine.connect() as connection:
        found, known = version_of(connection), versions()
    if found is not None and found not in known:
        raise UnusableDatabase(
            f"This database was written by a newer Tossup (schema {found}; this release knows"
            f" up to {known[-1]}). Upgrade Tossup. Nothing was changed."
        )
    return found


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config  # slow to import, and most starts need no migration

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(engine: Engine) -> None:
    """Run the missing migrations, all or none."""
    from alembic import command

    with engine.connect() as connection:
        try:
            if connection.dialect.name == "sqlite":
                # Altering a table means copying it, and dropping the old one must not cascade.
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            command.upgrade(alembic_config(connection), "head")
            connection.commit()
        finally:
            connection.invalidate()  # keeps a connection without foreign keys out of the pool
