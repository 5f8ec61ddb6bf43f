"""Whose taste is alike, which items are, and which attributes matter."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.usecases import filters
from bot.usecases.suggestions import Kinship
from bot.views import text
from bot.views.rankings import criterion_buttons
from bot.views.screen import Screen, button, grid, more
from storage.models import Board, Criterion, Item

if TYPE_CHECKING:
    from ranking import Driver, Similar

TWINS = SIMILAR = 5
DRIVERS = 8
LEANING = 0.8


def twins_text(board: Board, kinship: Kinship, criterion: Criterion | None) -> str:
    heading = f"{text.heading(board, criterion)}\nWhose taste is most like yours?\n"
    if not kinship.has_taste:
        return f"{heading}\nAnswer a round first, so that I know your taste."
    if not kinship.candidates:
        return f"{heading}\nI name only friends who allow it, and nobody else has yet."
    if not kinship.twins:
        return f"{heading}\nYou and the others have too few items in common so far."
    closest, twin = kinship.twins[0]
    name = f"<b>{text.name(closest.person.name, 40)}</b>"
    if twin.high < 0.5:
        verdict = "Nobody here shares your taste."
    elif twin.low <= 0.5:
        verdict = "No clear twin so far."
    elif len(kinship.twins) == 1:
        verdict = f"Your taste is like that of {name}."
    else:
        verdict = f"Your closest match is {name} ({text.percent(twin.chance_closest)} sure)."
    rows = (
        f"{text.name(member.person.name, 40)}: {text.percent(each.agreement)}"
        f" (likely {100 * each.low:.0f}–{each.high:.0%})"
        for member, each in kinship.twins[:TWINS]
    )
    return text.lines(heading, verdict, "\nHow often you would choose alike:", *rows)


def twins(board: Board, kinship: Kinship, criterion: Criterion | None, is_shared: bool) -> Screen:
    if is_shared:
        label, state = "🙈 Hide my name", "Friends can see how close their taste is to yours."
    else:
        label = "👋 Let friends see me"
        state = (
            "You are hidden. If you allow it, friends see your name here, and so can guess some"
            " of what you like."
        )
    switch = button(label, "share_taste", board.id, criterion.id if criterion else 0, not is_shared)
    return Screen(
        f"{twins_text(board, kinship, criterion)}\n\n<i>{state}</i>",
        [[switch], [button("▶️ Answer", "/ask", board.id), more(board.id)]],
    )


def similar_text(
    board: Board, item: Item, criterion: Criterion, found: Sequence[tuple[Item, "Similar"]]
) -> str:
    heading, name = text.heading(board, criterion), f"<b>{text.item(item)}</b>"
    if not found:
        return (
            f"{heading}\nNothing clearly goes with {name} yet. It takes three people who have"
            " tried it, or attributes to compare."
        )
    opening = {
        "liked": f"Those who like {name} most also like:",
        "tried": f"Those who tried {name} also tried:",
        "attributes": f"By their attributes alone, these are like {name}:",
    }[found[0][1].basis]
    rows = [
        " · ".join(filter(None, [f"{rank}. {text.item(other)}", _grounds(each)]))
        for rank, (other, each) in enumerate(found, 1)
    ]
    return text.lines(heading, f"{opening}\n", *rows)


def _grounds(similar: "Similar") -> str | None:
    if similar.chance is not None:
        return f"{text.percent(similar.chance)} sure"
    return f"{similar.people} tried both" if similar.people else None


def similar(
    board: Board,
    item: Item,
    criterion: Criterion,
    found: Sequence[tuple[Item, "Similar"]],
    criteria: Sequence[Criterion],
) -> Screen:
    labels = text.fit_apart([other.name for other, _ in found], text.HALF_BUTTON - 3)
    details = (
        button(f"ℹ️ {label}", "item", board.id, other.id)
        for label, (other, _) in zip(labels, found, strict=True)
    )
    return Screen(
        similar_text(board, item, criterion, found),
        [
            *grid(details, 2),
            *criterion_buttons(criteria, criterion, "similar", item.id),
            [button("🔎 Another item", "similar", board.id, criterion.id), more(board.id)],
        ],
    )


def drivers_text(board: Board, criterion: Criterion, found: "Sequence[Driver] | None") -> str:
    heading = text.heading(board, criterion)
    if found is None:
        return (
            f"{heading}\nGive the items attributes, such as a price or an area, and I can tell"
            " which of them matter."
        )
    likely = [each for each in found if each.chance >= LEANING]
    rest = [filters.shown(each.attribute) for each in found if each.chance < LEANING]
    opening = "What goes with a high score:" if likely else "No attribute clearly matters so far."
    return "\n\n".join(
        [
            f"{heading}\n{opening}",
            *map(_driver, likely[:DRIVERS]),
            *[f"And {len(likely) - DRIVERS} more, which matter less."] * (len(likely) > DRIVERS),
            *[f"No clear sign for: {text.listing(rest)}."] * bool(rest),
        ]
    )


def _driver(driver: "Driver") -> str:
    best, worst = (text.name(filters.shown(value), 40) for value in (driver.best, driver.worst))
    way = {
        "levels": f"Best: {best}. Worst: {worst}.",
        "higher": "Higher is better.",
        "lower": "Lower is better.",
        "middle": f"Best around {best}.",
        "ends": f"Worst around {worst}.",
    }[driver.shape]
    name, share = text.name(filters.shown(driver.attribute), 40), text.percent(driver.share)
    return text.lines(
        f"<b>{name}</b> · {text.percent(driver.chance)} sure that it matters",
        way,
        f"It explains {share} of the differences.",
    )


def drivers(
    board: Board,
    criterion: Criterion,
    found: "Sequence[Driver] | None",
    criteria: Sequence[Criterion],
) -> Screen:
    if found is None:
        rows = [[button("✏️ Items", "/items", board.id), more(board.id)]]
    else:
        answer = button("▶️ Answer", "round", board.id, criterion.id)
        rows = [*criterion_buttons(criteria, criterion, "drivers"), [answer, more(board.id)]]
    return Screen(drivers_text(board, criterion, found), rows)
