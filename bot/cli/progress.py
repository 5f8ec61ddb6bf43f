"""Progress of a long command, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from ranking.refit import results


@contextmanager
def shown() -> Iterator[results.Progress]:
    """A bar in a terminal; elsewhere, a line for each stage."""
    console = Console(stderr=True, highlight=False)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
    bar = Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )

    def report(stage: str, share: float | None) -> None:
        if not bar.tasks or bar.tasks[0].description != stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=None if share is None else 1)
            if bar.disable:
                console.print(f"{stage}…")
        bar.update(bar.task_ids[0], completed=share)

    with bar:
        report("Loading PyMC", None)
        yield report
