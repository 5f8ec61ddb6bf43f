"""Importing, exporting and being forgotten."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.formats.contents import Kind
from bot.usecases.forgetting import Footprint
from bot.usecases.imports.applying import Result
from bot.usecases.imports.planning import Plan
from bot.usecases.imports.undoing import Undone
from bot.views import accounts, text, welcome
from bot.views.screen import Button, Screen, button, danger, grid, more
from storage.models import Board, Criterion

MOST_PEOPLE = 40
MOST_SOURCES = 3
LONGEST_ACCOUNT = 3000  # leaves room for the rest in Telegram's 4,096


def how_to_import(most_mb: float) -> Screen:
    return Screen(
        "<b>Send me a file</b> in this chat. I'll show what I understood before anything changes."
        "\n\n• A list, one name a line"
        "\n• A spreadsheet (xlsx or CSV) with a <i>name</i> column. A <i>rating</i> column becomes"
        " your ratings, and other columns describe the items"
        "\n• Letterboxd: Settings → Data → Export, the whole zip or one file"
        "\n• Goodreads: My Books → Import and export"
        "\n• BoardGameGeek: Collection → Download"
        "\n• Google Maps: Google Takeout → Saved"
        "\n• Comparisons: columns <i>winner</i> and <i>loser</i>"
        "\n• Anything from /export, edited or not"
        f"\n\nUp to {most_mb:g} MB. Reviews, notes and comments are not stored."
    )


class Choices(NamedTuple):
    """What the buttons under a preview carry."""

    draft_id: int
    only_present: int = 0
    speaker: int = 0  # counts the file's people from 1; with 0 the sender's name may tell
    criterion_id: int = 0  # for rows that name none


def preview(
    board: Board | None,
    criteria: Sequence[Criterion],
    new_name: str,
    plan: Plan,
    choices: Choices,
    obstacle: str | None,
) -> Screen:
    """`new_name` is that of the board that the file could become; `obstacle` a limit in the way."""

    def key(label: str, step: str = "preview", **changes: int) -> Button:
        route = (step, board.id) if board else (f"{step}_new", 0)
        return button(label, *route, *choices._replace(**changes))

    title = text.heading(board) if board else f"A new board, <b>{text.name(new_name)}</b>"
    people = plan.contents.people if len(plan.contents.people) > 1 else []
    paragraphs = [f"{title}\n{_account(plan, with_sources=True)}"]
    if people:
        own = plan.options.person
        paragraphs.append(
            f"This file speaks for {len(people):,} people, and I can take only yours. "
            + (f"I take you to be {text.name(own)}." if own else "<b>Which one are you?</b>")
        )
    if obstacle:
        paragraphs.append(f"⚠️ {text.escape(obstacle)}")
    elif not plan.is_empty:
        paragraphs.append(_visibility(plan))
    elif plan.options.person or not people:
        paragraphs.append("There is nothing new to import.")
    options = [
        key(f"I'm {text.fit(name, 10)}", speaker=number)
        for number, name in enumerate(people[:MOST_PEOPLE], 1)
        if name != plan.options.person
    ]
    said = (each.said for each in plan.to_write)
    is_open = any(each.criterion is None and each.kind is not Kind.TRIED for each in said)
    if criteria[1:] and (is_open or choices.criterion_id):
        paragraphs.append(
            "The file doesn't say which criterion it is about. Choose one below if you like."
        )
        options += [
            key(
                f"{'✓ ' * (each.id == choices.criterion_id)}For {text.fit(each.name, 10)}",
                criterion_id=each.id,
            )
            for each in criteria
        ]
    rows = [[] if obstacle or plan.is_empty else [key("✅ Import", "import")], *grid(options, 3)]
    if choices.only_present:
        rows.append([key("Take the new items too", only_present=False)])
    elif plan.listing.added and plan.listing.present:
        rows.append([key("Only items already on the board", only_present=True)])
    afresh = Choices(choices.draft_id, speaker=choices.speaker)
    last_row = [button("As a new board", "preview_new", 0, *afresh)] if board else []
    last_row.append(button("Cancel", "import_cancel", 0, choices.draft_id))
    return Screen("\n\n".join(paragraphs), [*rows, last_row])


def _account(plan: Plan, with_sources: bool) -> str:
    def show(said: str) -> str:
        return text.name(said, 250)

    sources = plan.contents.sources if with_sources else []
    files = [f"📄 {text.lines(*accounts.of_source(s, show))}" for s in sources[:MOST_SOURCES]]
    outcome = text.lines(*(f"• {line}" for line in accounts.of_plan(plan, show)))
    while files and len(Screen(text.lines(*files, outcome)).plain_text) > LONGEST_ACCOUNT:
        files.pop()
    if rest := sources[len(files) :]:
        rows = text.count(sum(source.rows for source in rest), "row")
        files.append(f"📄 {text.count(len(rest), 'more file')}, {rows}")
    return text.lines(*files, "" if files else None, outcome)


def _visibility(plan: Plan) -> str:
    items = [*plan.listing.added.values(), *plan.listing.updated.values()]
    seen = []
    if items:
        details = ["links"] * any(item["link"] for item in items)
        details += dict.fromkeys(name for item in items for name in item["attributes"])
        seen.append(
            f"Other members will see {text.listing([item['name'] for item in items], 4)}"
            + (f", with {text.listing(details, 6, 20)}." if details else ".")
        )
    if plan.to_write:
        seen.append(
            "Answers and ratings become yours. They count towards the group's ranking, and are"
            " never shown as yours."
        )
    return f"👀 {' '.join(seen)}" if seen else "Only criteria are added."


def imported(result: Result) -> Screen:
    board, record = result.board, result.record
    if record is None:
        return welcome.home(board, "All of that is here already. Nothing was changed.")
    return Screen(
        f"{text.heading(board)}\n✅ Imported.\n{_account(result.plan, with_sources=False)}",
        [
            [button("▶️ Answer questions", "/ask", board.id)],
            [
                button("🏆 Ranking", "/top", board.id),
                more(board.id),
                button("↩ Undo", "import_undo", board.id, record.id),
            ],
        ],
    )


def undone(board: Board, result: Undone) -> Screen:
    return welcome.home(board, accounts.of_undo(result))


def cancelled() -> Screen:
    return Screen("Nothing was imported.")


def export_caption(board: Board, about: str) -> Screen:
    return Screen(f"{text.heading(board)} · {about}")


def _said(answers: int, ratings: int) -> str:
    counts = {"answer": answers, "rating": ratings}
    return " and ".join(text.count(number, what) for what, number in counts.items() if number)


def claimed(board: Board, answers: int, ratings: int, is_admin: bool) -> Screen:
    said = _said(answers, ratings)
    role = (
        "You're this board's admin; /invite brings your friends in." if is_admin else "You're in!"
    )
    owned = f" Yours from the import: {said}." if said else ""
    return welcome.home(board, f"{role}{owned}\n\n<i>{welcome.PRIVACY}</i>")


def confirm_forgetting(found: Footprint, draft_id: int) -> Screen:
    said = _said(found.answers, found.ratings)
    own = [board.name for board in found.own_boards]
    shared = text.count(
        len(found.shared_boards), "shared board"
    )  # unnamed: they may have left some
    return Screen(
        text.lines(
            "<b>Erase everything about you?</b>",
            f"Your name and reminders go for good{f', with your {said}' if said else ''}.",
            f"You leave {shared}; items that you added stay." if found.shared_boards else None,
            f"Nobody else is on {text.listing(own)}, so that is deleted too." if own else None,
            "This can't be undone. /export first if you want a copy.",
        ),
        [
            [
                button("Keep it all", "keep_me", 0, draft_id),
                danger("🗑 Erase me", "forget", 0, draft_id),
            ]
        ],
    )


def forgotten() -> Screen:
    return Screen("Done: I've forgotten you. Delete this chat to clear it from Telegram too.")


def not_forgotten() -> Screen:
    return Screen("Nothing was erased.")
