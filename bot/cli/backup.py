"""`tossup backup`."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options
from bot.errors import Mistake


def backup(
    target: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A new file, or a folder [default: backups/]."),
    ] = None,
    config: options.Config = None,
) -> None:
    """Copy the database, also while the bot runs. Prints the copy's path."""
    from bot import settings
    from storage import backups
    from storage.database import Database

    # Not prepared: a backup before an upgrade must not be what migrates the database.
    with closing(Database(settings.load(config).database_url)) as database:
        if target is None or target.is_dir():
            folder = target or (database.file.parent if database.file else Path()) / backups.FOLDER
            kind = "db" if database.file else "dump"
            target = folder / f"tossup-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.{kind}"
        if target.exists():
            raise Mistake(f"{target} exists already. Name a new file.")
        database.back_up(target)
    typer.echo(target)
