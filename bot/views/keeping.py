"""Adding and editing items and criteria."""

from collections.abc import Sequence

from bot.usecases import criteria as criteria_cases
from bot.usecases import filters
from bot.usecases.items import Addition
from bot.views import text
from bot.views.screen import Button, Screen, button, danger, grid, more
from storage.models import Board, Criterion, Item

SEND_ITEMS = "the things to rank, one on each line."


def ask_for_items(board: Board, is_new: bool) -> Screen:
    opening = "Your board is ready. Now send me" if is_new else "Send me"
    return Screen(
        f"{text.heading(board)}\n{opening} {SEND_ITEMS}"
        " A pasted list or a shared place works too, and in private a file.",
        [] if is_new else [[button("Cancel", "home", board.id)]],
    )


def offer_to_add(board: Board, names: Sequence[str], draft_id: int) -> Screen:
    label = "➕ Add it" if len(names) == 1 else f"➕ Add these {len(names)}"
    return Screen(
        f"{text.heading(board)}\nShall I add <b>{text.listing(names)}</b> to this board?",
        [[button(label, "add_kept", board.id, draft_id), button("No", "home", board.id)]],
    )


def addition(
    board: Board,
    result: Addition,
    whole_id: int,
    alike_id: int,
    stopped_at: str | None,
    card_follows: bool,
) -> Screen:
    """`whole_id` and `alike_id` are drafts for the two second thoughts, or 0."""
    added = [item.name for item in result.added]
    alike = [
        f"{text.name(new.name, 40)} (like {text.name(old, 40)})" for new, old in result.lookalikes
    ]
    alike[5:] = [f"and {len(alike) - 5} more"] * (len(alike) > 5)
    notes = {
        f"Added {len(added):,}" if len(added) > 1 else "Added": text.listing(added),
        f"Already there ({len(result.duplicates)})": text.listing(result.duplicates, 5),
        f"Archived, an admin can restore ({len(result.archived)})": text.listing(
            result.archived, 5
        ),
        f"Not added, as they look like repeats ({len(result.lookalikes)})": ", ".join(alike),
        f"Not added, as the name is too long ({len(result.too_long)})": text.listing(
            result.too_long, 3
        ),
    }
    body = [f"{label}: {names}." for label, names in notes.items() if names]
    body.append(f"The board has {text.count(result.total, 'item')}.")
    if stopped_at:
        body.append(
            f"Telegram splits long messages, and this one ended at {text.name(stopped_at)}."
            " Send any that follow with /add."
        )
    if len(added) == 1 and result.total > 3:
        onward = button("📍 Find its place", "place", board.id, 0, result.added[0].id)
    else:
        onward = button("▶️ Start answering", "/ask", board.id)
    return Screen(
        text.lines(text.heading(board), *body),
        [
            [button("No, that was one name", "add_whole", board.id, whole_id)] if whole_id else [],
            [button("They are different: add them", "add_alike", board.id, alike_id)]
            if alike_id
            else [],
            [onward] if result.total > 1 and not card_follows else [],
            [button("➕ Add more", "/add", board.id), button("💌 Invite", "/invite", board.id)],
        ],
    )


def item_editor(board: Board, item: Item, note: str = "What would you like to change?") -> Screen:
    def action(label: str, name: str, *args: int) -> Button:
        return button(label, name, board.id, item.id, *args)

    shelf = (
        action("♻️ Restore", "shelve", 0) if item.is_archived else action("🗄 Archive", "shelve", 1)
    )
    return Screen(
        f"{text.heading(board)}\n<b>{text.item(item, 300)}</b>\n{note}",
        [
            [action("✏️ Rename", "rename_item"), action("🏷 Attributes, link", "describe")],
            [shelf, action("🔀 Merge into…", "merge")],
            [action("ℹ️ About it", "item"), button("‹ All items", "/items", board.id)],
        ],
    )


def ask_for(board: Board, question: str, back: Button) -> Screen:
    return Screen(f"{text.heading(board)}\n{question}", [[back]])


def _attribute_lines(item: Item) -> list[str]:
    return [f"{name}: {filters.shown(value)}" for name, value in list(item.attributes.items())[:10]]


def attributes_saved(item: Item) -> str:
    return text.lines("Saved.", *map(text.name, _attribute_lines(item)))


def attributes_question(item: Item) -> str:
    now = _attribute_lines(item)
    return text.lines(
        f"Send attributes for <b>{text.name(item.name)}</b>, one on each line, like this:",
        "<code>location: old town\nprice: 3.20\nlink: https://example.org</code>",
        "\nIt has these; an empty value removes one:" if now else None,
        *map(text.name, now),
    )


def confirm_merge(board: Board, item: Item, heir: Item) -> Screen:
    return Screen(
        f"{text.heading(board)}\nMerge <b>{text.name(item.name)}</b>"
        f" into <b>{text.name(heir.name)}</b>?"
        " Its answers move over. This can't be undone.",
        [
            [
                button("Cancel", "edit_item", board.id, item.id),
                danger("Merge", "merge_now", board.id, item.id, heir.id),
            ]
        ],
    )


def criteria(board: Board, every: Sequence[Criterion], note: str | None = None) -> Screen:
    active = [each for each in every if not each.is_archived]
    rows = [
        f"<b>{text.name(text.criterion_label(each), 40)}</b>:"
        f" {text.name(criteria_cases.wording(each), 120)}"
        for each in active
    ]
    shown = (active + [each for each in reversed(every) if each.is_archived])[:60]
    buttons = [
        button(
            f"{'🗄' if each.is_archived else '✏️'} {text.fit(text.criterion_label(each), 16)}",
            "criterion",
            board.id,
            each.id,
        )
        for each in shown
    ]
    return Screen(
        text.lines(text.heading(board), note, "I ask about:\n", *rows),
        [
            *grid(buttons, 2),
            [button("➕ Add criteria", "add_criteria", board.id), more(board.id)],
        ],
    )


def criterion_editor(board: Board, criterion: Criterion) -> Screen:
    def action(label: str, name: str, *args: int) -> Button:
        return button(label, name, board.id, criterion.id, *args)

    state = (
        "\nArchived: its answers are kept, but it is not asked or shown." * criterion.is_archived
    )
    wording = text.name(criteria_cases.wording(criterion), 300)
    shelf = "♻️ Restore" if criterion.is_archived else "🗄 Archive"
    return Screen(
        f"{text.heading(board, criterion)}\n{wording}{state}",
        [
            [action("✏️ Rename", "rename_criterion"), action("💬 Reword", "reword")],
            [
                action(shelf, "shelve_criterion", not criterion.is_archived),
                button("‹ All criteria", "/criteria", board.id),
            ],
        ],
    )
