"""tossup rate and tossup predict."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from rich.table import Table
from rich.text import Text

from bot.cli import advising, asking
from bot.cli.showing import terminal
from bot.errors import Mistake, UnclearName
from bot.formats import writing
from bot.usecases import boards, criteria, labels, predictions, ratings
from bot.usecases.predictions import Report
from bot.usecases.work import Services
from bot.views import ratings as views
from bot.views import text
from storage import boards as parts


def rate(services: Services, name: str, person: str | None, words: str, withdraw: bool) -> str:
    with services.work() as work:
        board = boards.require_named(work, name)
        typed = ratings.read(work, board.id, words)
        available = parts.criteria(work.session, board.id)
        if typed.criterion is None and len(available) > 1:
            raise UnclearName("Say on which criterion.", "", [each.name for each in available])
        criterion = typed.criterion or available[0]
        subject = f"{typed.item.name} ({criterion.name})"
        if withdraw:
            member = advising.member_called(labels.Roll(work, board.id), person)
            if not ratings.withdraw(work, member, criterion, typed.item):
                raise Mistake(f"{member.person.name} has no rating of {subject}.")
            return f"Withdrew {member.person.name}'s rating of {subject}."
        member = asking.member_or_newcomer(work, board, person)
        scale = ratings.usual_scale(work, member) if typed.scale is None else typed.scale
        if typed.value is None or scale is None:
            raise Mistake("Give the rating with its scale, as in 4.5/5 or 9/10.")
        rating = ratings.record(work, member, criterion, typed.item, typed.value, scale)
        return f"{member.person.name} rated {subject} {views.mark(rating)}."


@dataclass(frozen=True)
class Predictions:
    title: str
    report: Report
    people: dict[int, str]

    @property
    def records(self) -> list[dict[str, Any]]:
        return [
            {"person": self.people[line.member_id]}
            | advising.record(line.item, actual=line.actual, **line.estimate._asdict())
            for line in self.report.lines
        ]

    @property
    def summary(self) -> str:
        report = self.report
        if not report.tested:
            return "This member has no ratings to test the predictions on."
        return (
            f"Cross-validated on {text.count(len(report.tested), 'rating')} in {report.folds}"
            " folds: each was hidden, with all else that its rater said of the item.\n"
            f"Mean error: {report.error():.2f} out of {report.scale:g}."
            f" Always guessing the rater's median: {report.error(of_baseline=True):.2f}."
            f" Inside the 80% range: {report.coverage:.0%}."
        )

    def print_json(self) -> None:
        report = self.report
        figures = {"scale": report.scale, "folds": report.folds, "tested": len(report.tested)}
        if report.tested:
            figures["error"], figures["baseline_error"] = report.error(), report.error(True)
            figures["coverage"] = report.coverage
        print(json.dumps(advising.rounded(figures) | {"ratings": self.records}, indent=1))

    def print_csv(self) -> None:
        sys.stdout.buffer.write(writing.as_csv(self.records))
        print(self.summary, file=sys.stderr)

    def print_table(self) -> None:
        table = Table("Person", "Item", "Actual", "Predicted", "80% range", "Out of", box=None)
        for column in table.columns[2:]:
            column.justify, column.no_wrap = "right", True
        for member_id, item, actual, (predicted, low, high, scale), _ in self.report.lines:
            given = "" if actual is None else f"{actual:g}"
            figures = f"{predicted:z.2f}", f"{low:z.1f} to {high:z.1f}", f"{scale:g}"
            table.add_row(Text(self.people[member_id]), Text(item.name), given, *figures)
        console = terminal()
        console.print(self.title, style="bold")
        console.print(table, self.summary)


def predict(
    services: Services, name: str, person: str | None, typed: str, folds: int, refit: bool
) -> Predictions:
    with services.work() as work:
        board = boards.require_named(work, name)
        roll = labels.Roll(work, board.id)
        member = advising.member_called(roll, person) if person else None
        criterion = (
            criteria.find(work, board.id, typed)
            if typed
            else predictions.most_rated(work, board.id)
        )
        report = predictions.report(work, criterion, member, folds, refit)
    return Predictions(f"{board.name} · {criterion.name} · predicted ratings", report, roll.labels)
