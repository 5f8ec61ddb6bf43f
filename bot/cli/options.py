"""Options that several commands share, and opening what they name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.usecases.work import Services

CONFIG_VARIABLE = "TOSSUP_CONFIG"

Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        envvar=CONFIG_VARIABLE,
        metavar="FILE",
        help="Settings file [default: config.toml].",
    ),
]
BoardName = Annotated[str, typer.Option("--board", metavar="NAME", help="The board's name.")]


@contextmanager
def services(config: Path | None) -> Iterator["Services"]:
    from bot import settings
    from bot.usecases.work import Services

    with closing(Services(settings.load(config))) as opened:
        yield opened
