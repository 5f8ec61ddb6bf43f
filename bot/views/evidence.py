"""One pair, one item, the splits and the progress, in plain words."""

from collections.abc import Sequence

from bot.charts import Drawing
from bot.usecases import filters, privacy
from bot.usecases.answers import Response
from bot.usecases.evidence import Coverage, Progress, Record, Versus
from bot.views import cards, text
from bot.views.rankings import criterion_buttons, tried_by
from bot.views.screen import Button, Screen, button, grid, more
from storage.models import Board, Criterion, Item

ATTRIBUTES_SHOWN = 10
BAR = 10


def versus(board: Board, result: Versus, criteria: Sequence[Criterion]) -> Screen:
    pair, duel = result.pair, result.duel
    ids = pair.criterion.id, pair.first.id, pair.last.id
    first, last = text.name(pair.first.name), text.name(pair.last.name)
    ahead = first if duel.chance >= 0.5 else last
    verdict = {
        "clear": "<b>The group has a clear favourite.</b>",
        "leaning": "<b>The group leans one way.</b>",
        "disagree": "<b>The group is split:</b> some prefer one, some the other.",
        "alike": "<b>They are about as good</b> as each other.",
        "unknown": "<b>We don't know yet:</b> there are too few answers to tell.",
        "guess": "<b>We don't know yet:</b> one of them has no answers here, so this is a guess.",
        "open": "<b>It could go either way.</b>",
    }[result.verdict]
    if result.tally:
        for_first, for_neither, for_last = result.tally
        evidence = f"Head to head: {for_first} for {first}, {for_last} for {last}"
        evidence += f", {for_neither} about the same." if for_neither else "."
    else:
        evidence = "I go by all the answers together: fewer than three people compared just these."
    own = "What do you think?"
    if result.own_weight is not None:
        own = f"You said: {cards.verdict(pair, result.own_weight, text.name)}. Tap to change it."

    def key(label: str, response: Response) -> Button:
        return button(label, "vs_answer", board.id, *ids, response)

    return Screen(
        text.lines(
            text.heading(board, pair.criterion),
            f"{text.item(pair.first)}\nvs {text.item(pair.last)}\n",
            verdict,
            f"Chance that it prefers {ahead}: {text.percent(max(duel.chance, 1 - duel.chance))}.",
            f"{evidence}\n",
            own,
            cards.LEGEND,
        ),
        [
            *cards.answer_keys(pair, key),
            *criterion_buttons(criteria, pair.criterion, "vs", *ids[1:]),
            [button("📊 Picture", "vs_chart", board.id, *ids), more(board.id)],
        ],
    )


def densities(board: Board, result: Versus) -> tuple[Drawing, Screen]:
    pair, duel = result.pair, result.duel
    drawing = Drawing(
        "duel.densities",
        f"{board.name} · {text.criterion_label(pair.criterion)}",
        (pair.first.name, duel.a_mean, duel.a_sd),
        (pair.last.name, duel.b_mean, duel.b_sd),
    )
    return drawing, Screen(text.heading(board, pair.criterion))


def item(
    board: Board, shown: Item, records: Sequence[Record], extra: str | None, may_rate: bool
) -> Screen:
    details = [
        f"{text.name(name, 24)}: {text.name(filters.shown(value), 40)}"
        for name, value in list(shown.attributes.items())[:ATTRIBUTES_SHOWN]
    ]
    if len(shown.attributes) > ATTRIBUTES_SHOWN:
        details.append(f"and {len(shown.attributes) - ATTRIBUTES_SHOWN} more")
    if records and privacy.enough(records[0].standing.tried_by):
        details.append(tried_by(records[0].standing.tried_by).capitalize())
    state = "Archived: not asked about or ranked." if shown.is_archived else None
    about = text.lines(f"{text.heading(board)} · <b>{text.item(shown, 300)}</b>", state, *details)
    about += "\n\nIn the group's rankings:" * bool(records)
    room = 28 if len(records) > 6 else 40
    actions = [
        button("⚖️ Compare", "vs", board.id, 0, shown.id),
        button("📍 Place it", "place", board.id, 0, shown.id),
        button("🔎 Similar", "similar", board.id, 0, shown.id),
        *[button("⭐ Rate", "rate", board.id, 0, shown.id)] * may_rate,
    ]
    return Screen(
        "\n\n".join(filter(None, [about, *(_record(each, room) for each in records), extra])),
        [
            *([] if shown.is_archived else grid(actions, 3)),
            [button("✏️ Edit", "edit_item", board.id, shown.id), more(board.id)],
        ],
    )


def _record(record: Record, room: int) -> str:
    criterion = text.name(text.criterion_label(record.criterion), room)
    guess = f" · {text.GUESS}" if record.standing.guess else ""
    sides = ("You put it over", "You put it under") if record.is_own else ("Beat", "Lost to")
    return text.lines(
        f"<b>{criterion}</b>: {text.ordinal(record.rank)} of {record.of}{guess}",
        *(
            f"{label}: {text.listing([other.name for other in others], width=room)}"
            for label, others in zip(sides, (record.beat, record.lost_to), strict=True)
            if others
        ),
    )


def divisive(
    board: Board, criterion: Criterion, items: Sequence[Item] | None, criteria: Sequence[Criterion]
) -> Screen:
    if items is None:
        body = "I can show where the group splits once three people have answered."
    elif not items:
        body = "No clear splits so far: you agree, or there are too few answers to tell."
    else:
        rows = [f"{rank}. {text.item(each)}" for rank, each in enumerate(items, start=1)]
        body = text.lines("Where your tastes differ, the widest split first:\n", *rows)
    return Screen(
        f"{text.heading(board, criterion)}\n{body}",
        [*criterion_buttons(criteria, criterion, "divisive"), [more(board.id)]],
    )


def progress(board: Board, state: Progress) -> Screen:
    counts = [text.count(state.items, "item"), text.count(state.members, "member")]
    counts += [text.count(state.answers, "answer")] if state.answers is not None else []
    bars = []
    for criterion, certainty in state.certainty:
        settled = 2 * certainty - 1  # a coin puts half the pairs right
        filled = round(BAR * settled)
        label = text.name(text.criterion_label(criterion), 30)
        bars.append(f"{'▰' * filled}{'▱' * (BAR - filled)} {label}: {text.percent(settled)}")
    first = state.certainty[0][0]
    return Screen(
        text.lines(
            text.heading(board),
            ", ".join(counts) + ".",
            None
            if state.own_answers is None
            else f"You gave {text.count(state.own_answers, 'answer')}.",
            "\nHow settled each ranking is:",
            *bars,
            "\nMore answers will still sharpen the ranking."
            if state.worth_more
            else "\nMore answers would change little now.",
        ),
        grid(
            [
                button("🔳 Pairs compared", "pairs", board.id, first.id),
                button("▶️ Answer", "/ask", board.id),
                more(board.id),
            ],
            2,
        ),
    )


def pairs(
    board: Board, criterion: Criterion, coverage: Coverage, criteria: Sequence[Criterion]
) -> tuple[Drawing, Screen]:
    title = f"{board.name} · {text.criterion_label(criterion)}"
    who = "you have" if coverage.is_own else "the group has"
    caption = Screen(
        f"{text.heading(board, criterion)}\nThe pairs that {who} compared, best items first."
        " Most pairs never need asking.",
        criterion_buttons(criteria, criterion, "pairs"),
    )
    return Drawing("pairs.compared", title, coverage.names, coverage.pairs), caption
