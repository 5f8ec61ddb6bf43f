"""What to try next, and what is popular."""

from collections.abc import Sequence

from bot.charts import Drawing
from bot.usecases import filters
from bot.usecases.suggestions import LATELY, Advice, Suggestion
from bot.views import text
from bot.views.rankings import criterion_buttons
from bot.views.screen import Button, Screen, button, grid, more
from storage.models import Board, Criterion, Item

RECOMMENDED = 4
POPULAR = 15
CHARTED = 30


def advice_text(board: Board, advice: Advice) -> str:
    heading = text.heading(board, advice.criterion, advice.filter)
    if not advice.suggestions:
        return f"{heading}\nYou have tried everything here. Time to add something new?"
    if not advice.has_opinions:
        opening = "Nobody has said what they like yet, so I go by who has tried what."
        if all(each.why.reason.kind == "none" for each in advice.suggestions):
            opening = "I know too little yet, so these are only guesses."
    elif not advice.has_taste:
        opening = "I don't know your taste yet, so here are the group's favourites."
    elif advice.suggestions[0].why.chance < 0.5:
        opening = "Nothing left looks like your thing. This comes closest."
    else:
        opening = "What to try next, with the chance that you'll like it:"
    blocks = [_suggestion(rank, each, advice) for rank, each in enumerate(advice.suggestions, 1)]
    if advice.most_tried:
        counts = (f"{text.item(item)} · {count} people" for item, count in advice.most_tried)
        blocks.append(text.lines("<b>Also much tried</b>", *counts))
    return "\n\n".join([f"{heading}\n{opening}", *blocks])


def _suggestion(rank: int, suggestion: Suggestion, advice: Advice) -> str:
    notes = [text.percent(suggestion.why.chance)] if advice.has_taste else []
    notes += [text.GUESS] if suggestion.why.guess else []
    title = " · ".join([f"{rank}. <b>{text.item(suggestion.item)}</b>", *notes])
    return text.lines(title, reason(suggestion))


def reason(suggestion: Suggestion) -> str | None:
    why = suggestion.why.reason
    companion = text.name(suggestion.companion.name) if suggestion.companion else ""
    attribute = text.name(filters.shown(why.attribute or ""), 30)
    value = text.name(filters.shown(why.value or ""), 40)
    trait = f"it when {attribute} is {value}"
    return {
        "liked": f"It goes with {companion}, which you liked.",
        "own attribute": f"You tend to like {trait}.",
        "group attribute": f"The group tends to like {trait}.",
        "group": f"It is {text.ordinal(why.number or 0)} in the group's ranking.",
        "tried with": f"{why.number} who tried {companion}, as you did, tried this too.",
        "tried": f"Tried by {why.number}.",
        "none": None,
    }[why.kind]


def advice(board: Board, shown: Advice, criteria: Sequence[Criterion], filter_id: int) -> Screen:
    items, criterion = [each.item for each in shown.suggestions], shown.criterion
    labels = text.fit_apart([item.name for item in items], text.HALF_BUTTON - 6)
    ticks = [
        button(f"Tried {label}", "been", board.id, criterion.id, filter_id, item.id)
        for label, item in zip(labels, items, strict=True)
    ]
    if items:
        onward = button("▶️ Answer", "round", board.id, criterion.id)
    else:
        onward = button("➕ Add items", "/add", board.id)
    return Screen(
        advice_text(board, shown) + "\n\n<i>Tried one already? Tell me below.</i>" * bool(items),
        [
            *grid(ticks, 2),
            *criterion_buttons(criteria, criterion, "recommend", filter_id),
            [onward, more(board.id)],
        ],
    )


def period(lately: bool) -> str:
    return f"Newly tried in the last {LATELY.days} days" if lately else "The most tried"


def popular_text(board: Board, counts: Sequence[tuple[Item, int]], lately: bool) -> str:
    rows = (
        f"{rank}. {text.item(item)} · {text.count(people, 'person', 'people')}"
        for rank, (item, people) in enumerate(counts, 1)
    )
    return text.lines(text.heading(board), f"{period(lately)}\n", *rows)


def _other_period(board: Board, lately: bool) -> list[Button]:
    label = "🕰 All time" if lately else "🆕 Lately"
    return [button(label, "popular", board.id, not lately), more(board.id)]


def nothing_popular(board: Board, lately: bool, in_group: bool) -> Screen:
    tick = [] if in_group else [button("☑️ Tick what you have tried", "/tried", board.id)]
    said = "I show counts once three people have tried the same thing"
    return Screen(
        f"{text.heading(board)}\n{said}{f' in the last {LATELY.days} days' * lately}.",
        [tick, _other_period(board, lately)],
    )


def popular_drawing(board: Board, counts: Sequence[tuple[Item, int]], lately: bool) -> Drawing:
    label = f"in the last {LATELY.days} days" if lately else "so far"
    rows = [(item.name, people) for item, people in counts]
    return Drawing("bars.counts", board.name, rows, f"How many have tried each {label}")


def popular_caption(board: Board, counts: Sequence[tuple[Item, int]], lately: bool) -> Screen:
    most = counts[0][1]
    leaders = text.listing([item.name for item, people in counts if people == most], most=3)
    return Screen(
        f"{text.heading(board)}\n{period(lately)}: {leaders} ({most} people).",
        [_other_period(board, lately)],
    )
