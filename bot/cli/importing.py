"""tossup import."""

from pathlib import Path

from bot.errors import Mistake
from bot.formats import reading
from bot.formats.contents import Contents
from bot.settings import Settings
from bot.usecases import boards
from bot.usecases.imports import applying, planning, undoing
from bot.usecases.imports.planning import Options, Plan
from bot.usecases.labels import Roll
from bot.usecases.work import Services, Work
from bot.views import accounts
from bot.views.text import count
from storage.models import Board, Member


def read(paths: list[Path], settings: Settings) -> Contents:
    files, limits = [], planning.limits_of(settings)
    for path in paths:
        try:
            with path.open("rb") as file:
                files.append((path.name, file.read(limits.size + 1)))
        except OSError as error:
            raise Mistake(f"Cannot read {path}: {error.strerror}.") from None
    return reading.read(files, limits)


def run(services: Services, contents: Contents, name: str, options: Options) -> list[str]:
    """Returns the lines to print."""
    with services.work() as work:
        board = boards.named(work, name)
        if board is None and contents.archive and options == Options():
            from bot.usecases.exports.restoring import restore

            board = restore(work, name, contents.archive)
            lines = [*_sources(contents), f"Restored “{board.name}” in {services.database}."]
            return [*lines, *_codes(work, board, None)]
        if board:
            result = applying.onto(work, board, contents, options)
        else:
            result = applying.onto_new_board(work, name, None, contents, options)
        done = "Imported into" if board else "Created"
        return [
            *_account(result.plan),
            f"{done if result.record else 'Nothing to change on'} “{result.board.name}”"
            f" in {services.database}.",
            *_codes(work, result.board, list(result.plan.speakers.values())),
        ]


def preview(services: Services, contents: Contents, name: str, options: Options) -> list[str]:
    with services.work() as work:
        plan = planning.plan(work, boards.named(work, name), contents, options)
        plan.require_room(work.settings)
        return [*_account(plan), "This was a dry run: nothing was changed."]


def undo(services: Services, name: str) -> list[str]:
    with services.work() as work:
        record = undoing.latest(work, boards.require_named(work, name))
        return [accounts.of_undo(undoing.undo(work, record)), f"Database: {services.database}"]


def _sources(contents: Contents) -> list[str]:
    return ["\n  ".join(accounts.of_source(source, str)) for source in contents.sources]


def _account(plan: Plan) -> list[str]:
    return [*_sources(plan.contents), "", *accounts.of_plan(plan, str), ""]


def _codes(work: Work, board: Board, among: list[Member | None] | None) -> list[str]:
    """The admin's code comes last, where it cannot scroll away."""
    roll = Roll(work, board.id)
    waiting = [m for m in roll.members if m.claim_code and (among is None or m in among)]
    if len(waiting) == 1 and waiting[0].is_admin:
        return [
            "To become the board's admin, and make the imported answers yours, send the bot this"
            " one-time code:",
            f"  /start {waiting[0].claim_code}",
        ]
    if not waiting:
        return []
    has_admin = any(member.is_admin for member in roll.members)
    return [
        f"{count(len(waiting), 'one-time code')}. Whoever sends one to the bot joins the board with"
        f" that person's answers.{'' if has_admin else ' The first to do so becomes its admin.'}",
        *(
            f"  {roll.labels[each.id]}{' (admin)' * each.is_admin}: /start {each.claim_code}"
            for each in sorted(waiting, key=lambda member: member.is_admin)
        ),
    ]
