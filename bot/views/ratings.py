"""Giving a rating, one's own ratings, and predicted ones. Buttons carry hundredths."""

from collections.abc import Sequence

from bot.usecases.predictions import Estimate
from bot.usecases.ratings import LARGEST_SCALE, Rated
from bot.views import text
from bot.views.screen import Button, Screen, button, grid, more, pager
from storage.models import Board, Criterion, Item, Rating

HUNDREDTHS = 100
SCALES = (5, 10, 20, 100, LARGEST_SCALE)
PAGE = 8
PREDICTED = 4


def mark(rating: Rating) -> str:
    return f"{rating.value:g}/{rating.scale:g}"


def own_ratings(board: Board) -> Button:
    return button("⭐ My ratings", "ratings", board.id)


def which_scale(board: Board, criterion: Criterion, item: Item, value: float | None) -> Screen:
    """With a value, each choice also gives that rating."""
    given = [] if value is None else [round(value * HUNDREDTHS)]
    choices = [
        button(
            f"Out of {scale}" if value is None else f"{value:g}/{scale}",
            "scale",
            board.id,
            *(criterion.id, item.id, scale, *given),
        )
        for scale in SCALES
        if (value or 0) <= scale and (scale < LARGEST_SCALE or (value or 0) > SCALES[-2])
    ]
    question = "What do you rate out of?" if value is None else f"{value:g} out of what?"
    return Screen(
        f"{text.heading(board, criterion)}\n<b>{text.item(item)}</b>\n{question} I'll remember.",
        grid(choices, 2),
    )


def keypad(
    board: Board, criterion: Criterion, item: Item, scale: float, rating: Rating | None
) -> Screen:
    subject, top = (criterion.id, item.id), round(scale * HUNDREDTHS)
    values = [round(top * step / 10) for step in range(1, 11)]
    keys = [button(f"{v / HUNDREDTHS:g}", "rate_as", board.id, *subject, v, top) for v in values]
    is_open = not (item.is_archived or criterion.is_archived)
    said = f"You rated it {mark(rating)}." if rating else None
    question = f"{'Tap a new rating' if rating else 'Your rating'}, out of {scale:g}:"
    actions = [button("🗑 Withdraw", "unrate", board.id, *subject)] if rating else []
    actions += [button("📏 Other scale", "scale", board.id, *subject)] if is_open else []
    return Screen(
        text.lines(
            text.heading(board, criterion),
            f"<b>{text.item(item)}</b>",
            said,
            question if is_open else None,
        ),
        [*(grid(keys, 5) if is_open else []), actions, [own_ratings(board), more(board.id)]],
    )


def noted(board: Board, criterion: Criterion, item: Item, rating: Rating | None) -> Screen:
    name = f"<b>{text.item(item)}</b>"
    said = (
        f"⭐ {name}: {mark(rating)}. Noted!" if rating else f"Your rating of {name} is withdrawn."
    )
    change = button("✏️ Change" if rating else "⭐ Rate it", "rate", board.id, criterion.id, item.id)
    return Screen(
        f"{text.heading(board, criterion)}\n{said}",
        [
            [change, button("🔁 Rate another", "rate", board.id, criterion.id)],
            [own_ratings(board), more(board.id)],
        ],
    )


def history(
    board: Board, rated: Sequence[Rated], total: int, page: int, several_criteria: bool
) -> Screen:
    onward = [button("⭐ Rate an item", "/rate", board.id), more(board.id)]
    if not rated:
        return Screen(f"{text.heading(board)}\nYou have rated nothing yet.", [onward])
    numbered = list(enumerate(rated, page * PAGE + 1))
    rows = [
        f"{number}. {text.name(item.name)} · <b>{mark(rating)}</b>"
        + f" · {text.name(criterion.name, 24)}" * several_criteria
        for number, (item, criterion, rating) in numbered
    ]
    keys = [
        button(str(number), "rate", board.id, each.criterion.id, each.item.id)
        for number, each in numbered
    ]
    return Screen(
        text.lines(text.heading(board), "Your ratings. Tap a number to change one.\n", *rows),
        [*grid(keys, 4), pager(page, total, PAGE, "ratings", board.id), onward],
    )


def of_item(found: Sequence[tuple[Criterion, Rating | Estimate]]) -> str | None:
    """The viewer's ratings, given or predicted, for an item's page."""
    rows = [
        f"{text.name(text.criterion_label(criterion), 24)}: "
        + (_estimate(each) if isinstance(each, Estimate) else f"you gave it {mark(each)}")
        for criterion, each in found[:PREDICTED]
    ]
    return text.lines("⭐ <b>Your rating</b>", *rows) if rows else None


def _estimate(estimate: Estimate) -> str:
    predicted, low, high = (f"{v:z.{int(estimate.scale <= 20)}f}" for v in estimate[:3])
    return f"I expect {predicted}/{estimate.scale:g} (likely {low} to {high})"
