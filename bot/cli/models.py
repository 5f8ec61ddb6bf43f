"""The commands that fit a board's model and check it."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from bot.cli import options

SomeBoard = Annotated[
    str | None, Option("--board", metavar="NAME", help="The board's name [default: every board].")
]


def refit(board: SomeBoard = None, config: options.Config = None) -> None:
    """Learn a board's model afresh, now. Fails if a fit does not pass its checks."""
    from bot.cli import refitting

    with options.services(config) as services:
        adopted = [refitting.refit(services, each) for each in refitting.chosen(services, board)]
    raise Exit(0 if all(adopted) else 1)


def diagnose(
    board: SomeBoard = None,
    compare: Annotated[
        bool, Option("--compare", help="Set the model beside two simpler ones, by PSIS-LOO.")
    ] = False,
    save_draws: Annotated[
        Path | None, Option(metavar="FILE", help="Fit afresh, and save NetCDF for ArviZ.")
    ] = None,
    charts: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save the traces, energy and answers charts.")
    ] = None,
    config: options.Config = None,
) -> None:
    """Say how well a board's model fits. Changes nothing."""
    from bot.cli import diagnosing, refitting

    with options.services(config) as services:
        for each in refitting.chosen(services, board, only_one=bool(save_draws or charts)):
            diagnosing.diagnose(services, each, compare, save_draws, charts)
