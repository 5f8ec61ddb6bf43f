"""A member's own checklist and history."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.usecases.answers import Given, Response
from bot.views import cards, text
from bot.views.screen import Button, Screen, button, grid, last_page, more, pager
from storage.models import Board, Item

CHECKLIST_PAGE = 16
HISTORY_PAGE = 6
WITHDRAW = 0  # in place of a Response


def checklist(board: Board, items: Sequence[Item], tried: Mapping[int, bool], page: int) -> Screen:
    page = min(page, last_page(len(items), CHECKLIST_PAGE))
    shown = items[page * CHECKLIST_PAGE :][:CHECKLIST_PAGE]
    labels = text.fit_apart([item.name for item in shown], text.HALF_BUTTON - 2)
    marks = {True: "✅", False: "❌", None: "▫️"}
    ticks = [
        button(
            f"{marks[tried.get(item.id)]} {label}",
            "tick",
            board.id,
            item.id,
            not tried.get(item.id),
            page,
        )
        for label, item in zip(labels, shown, strict=True)
    ]
    rest = [
        button(label, "tick_rest", board.id, shown[0].id, shown[-1].id, value, page)
        for label, value in (("✅ Tried the rest", True), ("❌ Not tried the rest", False))
        if any(item.id not in tried for item in shown)
    ]
    known = sum(tried.get(item.id, False) for item in items)
    return Screen(
        f"{text.heading(board)}\n✅ tried, ❌ not tried. Tap one to change it."
        f" I won't ask you about a ❌.\n\nYou have tried {known:,} of {len(items):,}.",
        [
            *grid(ticks, 2),
            rest,
            pager(page, len(items), CHECKLIST_PAGE, "checklist", board.id),
            [button("▶️ Answer questions", "/ask", board.id)],
        ],
    )


def _said(given: Given) -> str:
    return cards.verdict(given.pair, given.weight, text.name)


def history(board: Board, answers: Sequence[Given], total: int, page: int) -> Screen:
    if not total:
        return Screen(
            f"{text.heading(board)}\nYou have no answers here yet.",
            [[button("▶️ Answer questions", "/ask", board.id)]],
        )
    numbered = list(enumerate(answers, start=page * HISTORY_PAGE + 1))
    rows = []
    for criterion, run in groupby(numbered, lambda each: each[1].pair.criterion):
        rows.append(f"\n<b>{text.name(text.criterion_label(criterion), 40)}</b>")
        rows += [f"{number}. {_said(given)}" for number, given in run]
    return Screen(
        text.lines(
            text.heading(board),
            f"Your {text.count(total, 'answer')}, newest first. Tap a number to change one.",
            *rows,
        ),
        [
            [
                button(str(number), "review", board.id, given.answer.id, page)
                for number, given in numbered
            ],
            pager(page, total, HISTORY_PAGE, "history", board.id),
            [more(board.id)],
        ],
    )


def review(board: Board, given: Given, page: int) -> Screen:
    def key(label: str, response: Response | int) -> Button:
        return button(label, "change", board.id, given.answer.id, response, page)

    at = given.answer.at
    return Screen(
        f"{text.heading(board, given.pair.criterion)}\n{cards.question(given.pair)}\n\n"
        f"On {at.day} {at:%B %Y} you said: {_said(given)}.",
        [
            *cards.answer_keys(given.pair, key),
            [key("🗑 Withdraw", WITHDRAW), button("‹ Back", "history", board.id, page)],
        ],
    )
