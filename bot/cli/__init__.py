"""The command line. Commands import what they need when they run, so that --help is instant."""

import atexit
import gc
import io
import os
import sys

import typer

from bot.cli import backup, deciding, demo, files, models, options, run
from bot.errors import Mistake, UnclearName

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they print local variables, the token among them
    rich_markup_mode=None,
)


@app.callback()
def tossup(context: typer.Context, config: options.Config = None) -> None:
    """Rank things with friends, one "this or that?" at a time."""
    if config:
        os.environ[options.CONFIG_VARIABLE] = str(config)
    if context.invoked_subcommand not in ("run", "demo"):
        # A quarter of a short command's time would go on searching fresh modules for garbage.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)


app.command("run")(run.run)
app.command("demo")(demo.demo)
app.command("import")(files.import_files)
app.command("export")(files.export)
app.command("top")(files.top)
app.command("ask")(files.ask)
app.command("rate")(deciding.rate)
app.command("recommend")(deciding.recommend)
app.command("pick")(deciding.pick)
app.command("twins")(deciding.twins)
app.command("similar")(deciding.similar)
app.command("popular")(deciding.popular)
app.command("drivers")(deciding.drivers)
app.command("predict")(deciding.predict)
app.command("refit")(models.refit)
app.command("diagnose")(models.diagnose)
app.command("boards")(files.boards)
app.command("backup")(backup.backup)


def main() -> None:
    # Boards are too small to gain from threads in BLAS, which would fight the bot's own.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # names must not crash an ASCII terminal
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="tossup")
    except Mistake as mistake:
        choices = mistake.choices if isinstance(mistake, UnclearName) else []
        sys.exit(f"{mistake} Choose from: {', '.join(choices)}." if choices else str(mistake))
    except Exception as error:
        from storage.errors import UnusableDatabase, cause, is_transient

        if isinstance(error, UnusableDatabase):
            sys.exit(str(error))
        if is_transient(error):
            sys.exit(f"The database cannot be used just now: {cause(error)}")
        raise
