"""The commands that bring a board in, take it out, show it and answer on it."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from bot.cli import options


class Format(StrEnum):
    JSON = "json"
    CSV = "csv"
    JSONL = "jsonl"
    YAML = "yaml"


class Model(StrEnum):
    TOSSUP = "tossup"
    NOTEBOOK = "notebook"


class Table(StrEnum):
    ITEMS = "items"
    RANKING = "ranking"
    ANSWERS = "answers"
    RATINGS = "ratings"
    TRIED = "tried"


def import_files(
    board: options.BoardName,
    files: Annotated[list[Path] | None, Argument(metavar="FILE...", show_default=False)] = None,
    person: Annotated[
        str | None, Option("--as", metavar="PERSON", help="Whose are the rows that name nobody.")
    ] = None,
    criterion: Annotated[
        str | None, Option(metavar="NAME", help="The criterion of rows that name none.")
    ] = None,
    only_existing: Annotated[
        bool, Option("--only-existing", help="Take only items already on the board.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would happen.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the board's latest import.")] = False,
    config: options.Config = None,
) -> None:
    """Import lists, tables and exports. Creates the board if it is new."""
    if bool(files) == undo or (undo and dry_run):
        raise BadParameter("give the files to import, or --undo alone.")
    from bot.cli import importing
    from bot.usecases.imports.planning import Options

    with options.services(config) as services:
        if files:
            wishes = Options(person=person, criterion=criterion, only_present=only_existing)
            act = importing.preview if dry_run else importing.run
            lines = act(services, importing.read(files, services.settings), board, wishes)
        else:
            lines = importing.undo(services, board)
    print(*lines, sep="\n")


def export(
    board: options.BoardName,
    format: Annotated[
        Format,
        Option(
            help="json: everything, to restore. csv: for a spreadsheet. jsonl: the standing"
            " answers. yaml: the items."
        ),
    ] = Format.JSON,
    table: Annotated[Table | None, Option(help="With csv: this table alone.")] = None,
    config: options.Config = None,
) -> None:
    """Write a board to standard output."""
    if table and format is not Format.CSV:
        raise BadParameter("--table goes with --format csv.")
    from bot.cli import exporting

    with options.services(config) as services:
        sys.stdout.buffer.write(exporting.export(services, board, format, table))


def top(
    board: options.BoardName,
    words: Annotated[
        list[str] | None, Argument(metavar="[CRITERION] [FILTER]", show_default=False)
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    chart: Annotated[Path | None, Option(metavar="FILE.png", help="Save the chart.")] = None,
    model: Annotated[
        Model, Option(help="notebook: the pooled baseline's medians and 95% HDIs, by NUTS.")
    ] = Model.TOSSUP,
    config: options.Config = None,
) -> None:
    """Show the group's ranking."""
    from bot.cli import showing

    with options.services(config) as services:
        showing.top(services, board, " ".join(words or []), as_json, chart, model is Model.NOTEBOOK)


def ask(
    board: options.BoardName,
    criterion: Annotated[str, Argument(metavar="[CRITERION]", show_default=False)] = "",
    person: Annotated[str | None, Option("--as", metavar="PERSON", help="Who answers.")] = None,
    config: options.Config = None,
) -> None:
    """Answer questions with single keys."""
    from bot.cli import asking

    with options.services(config) as services:
        asking.ask(services, board, person, criterion)


def boards(config: options.Config = None) -> None:
    """List the boards."""
    from bot.cli import showing

    with options.services(config) as services:
        showing.list_boards(services)
