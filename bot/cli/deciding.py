"""The commands that say what to try, and score what nobody has."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from bot.cli import options

Narrowing = Annotated[
    list[str] | None, Argument(metavar="[CRITERION] [FILTER]", show_default=False)
]
CriterionName = Annotated[str, Argument(metavar="[CRITERION]", show_default=False)]
Person = Annotated[str | None, Option("--as", metavar="PERSON", help="Which member.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Most = Annotated[int, Option(min=1, max=100, metavar="N", help="List at most this many.")]


def recommend(
    board: options.BoardName,
    words: Narrowing = None,
    person: Person = None,
    most: Most = 5,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Say what a member should try next, and why."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.recommend(person, " ".join(words or []), most).print(as_json)


def pick(
    board: options.BoardName,
    words: Narrowing = None,
    people: Annotated[
        list[str] | None,
        Option("--for", metavar="PERSON", help="Who is in; repeat it [default: everyone]."),
    ] = None,
    new: Annotated[bool, Option("--new", help="Something that few of them have tried.")] = False,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Choose for several people: a pick and a runner-up."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.pick(people or [], " ".join(words or []), new).print(as_json)


def twins(
    board: options.BoardName,
    criterion: CriterionName = "",
    person: Person = None,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Show whose taste is most like a member's."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.twins(person, criterion).print(as_json)


def similar(
    board: options.BoardName,
    item: Annotated[str, Argument(metavar="ITEM")],
    criterion: CriterionName = "",
    most: Most = 5,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Show the items liked by the same people as this one."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.similar(item, criterion, most).print(as_json)


def popular(
    board: options.BoardName,
    lately: Annotated[bool, Option("--lately", help="In the last 30 days.")] = False,
    most: Most = 15,
    chart: Annotated[Path | None, Option(metavar="FILE.png", help="Save the chart.")] = None,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Show the most tried items."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.popular(lately, most, chart).print(as_json)


def drivers(
    board: options.BoardName,
    criterion: CriterionName = "",
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Show which attributes matter."""
    from bot.cli import advising

    with advising.opened(config, board) as desk:
        desk.drivers(criterion).print(as_json)


def rate(
    board: options.BoardName,
    words: Annotated[list[str], Argument(metavar="ITEM RATING [CRITERION]")],
    person: Person = None,
    withdraw: Annotated[
        bool, Option("--withdraw", help='Take the rating of "ITEM[, CRITERION]" back.')
    ] = False,
    config: options.Config = None,
) -> None:
    """Give a rating, such as 4.5/5, or change or withdraw one."""
    from bot.cli import rating

    with options.services(config) as services:
        print(rating.rate(services, board, person, " ".join(words), withdraw))


def predict(
    board: options.BoardName,
    criterion: CriterionName = "",
    person: Person = None,
    folds: Annotated[int, Option(min=2, metavar="N", help="Folds of the cross-validation.")] = 10,
    refit: Annotated[bool, Option("--refit", help="Refit within each fold. Slow.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    config: options.Config = None,
) -> None:
    """Write predicted beside actual ratings, with the cross-validated error."""
    if as_csv and as_json:
        raise BadParameter("give --csv or --json, not both.")
    from bot.cli import rating

    with options.services(config) as services:
        result = rating.predict(services, board, person, criterion, folds, refit)
    (result.print_csv if as_csv else result.print_json if as_json else result.print_table)()
