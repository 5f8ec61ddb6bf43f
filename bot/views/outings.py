"""Who is in, and the pick. Every action carries the criterion and then the filter."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.usecases.outings import Pick
from bot.views import text
from bot.views.rankings import criterion_buttons
from bot.views.screen import Button, Screen, button, more
from storage.models import Board, Criterion, Member

if TYPE_CHECKING:
    from ranking import Choice

NAMED = 8


def party_names(party: Sequence[Member]) -> str:
    return text.listing([member.person.name for member in party], NAMED, 24)


def noted(is_in: bool, party: Sequence[Member]) -> str:
    names = Screen(party_names(party)).plain_text or "nobody"
    return f"In so far: {names}." if is_in else f"You're out. Still in: {names}."


def _keys(board: Board, *scope: int) -> list[list[Button]]:
    return [
        [
            button("🙋 I'm in", "im_in", board.id, *scope, True),
            button("I'm out", "im_in", board.id, *scope, False),
        ],
        [button("🎯 Pick for us", "pick_for_us", board.id, *scope)],
    ]


def gathering(
    board: Board,
    criterion: Criterion,
    label: str | None,
    party: Sequence[Member] | None,
    criteria: Sequence[Criterion],
    filter_id: int,
    outing_id: int,
) -> Screen:
    """With no `party`, the card does not say who is in."""
    return Screen(
        text.lines(
            text.heading(board, criterion, label),
            "<b>Who's in?</b> I'll pick something that suits all of you.\n",
            "Tap “I'm in” to see who else is."
            if party is None
            else f"In: {party_names(party) or 'nobody yet'}",
        ),
        [
            *_keys(board, criterion.id, filter_id, outing_id),
            *criterion_buttons(criteria, criterion, "gather", filter_id, outing_id),
        ],
    )


def pick_text(board: Board, pick: Pick, whom: str, is_alone: bool = False) -> str:
    heading = text.heading(board, pick.criterion, pick.filter)
    if not pick.choices:
        who = "you" if is_alone else "enough of you"
        return f"{heading}\nNothing here is new to {who}. Time to add something?"
    (item, choice), *rest = pick.choices
    note = None
    if pick.is_blank:
        note = "\nNobody has said what they like yet. A few answers will help."
    elif pick.may_weigh and is_alone:
        note = f"\nChance that it suits you: {text.percent(choice.chance)}."
    elif pick.may_weigh:
        # No figure: set beside that of a party with one friend fewer, it would be that friend's.
        note = "\nNothing here is likely to please everyone. This comes closest."
        if choice.is_safe:
            note = "\nNobody is likely to dislike it."
            rest = [(other, second) for other, second in rest if second.is_safe]
    return text.lines(
        heading,
        f"{'Something new' if pick.is_new else 'My pick'} {whom}:\n",
        f"🎯 <b>{text.item(item, 200)}</b>{_guess(choice)}",
        *(f"Runner-up: {text.item(other)}{_guess(second)}" for other, second in rest),
        note,
    )


def _guess(choice: "Choice") -> str:
    return f" · {text.GUESS}" if choice.guess else ""


def _novelty(board: Board, pick: Pick, name: str, *args: int) -> Button:
    label = "↩️ Best overall" if pick.is_new else "✨ Something new"
    return button(label, name, board.id, pick.criterion.id, *args, not pick.is_new)


def for_party(
    board: Board, pick: Pick, party: Sequence[Member], filter_id: int, outing_id: int
) -> Screen:
    again = button("🔄 Start over", "pick", board.id, pick.criterion.id, filter_id)
    return Screen(
        pick_text(board, pick, f"for {party_names(party)}"),
        [[_novelty(board, pick, "pick_for_us", filter_id, outing_id)], [again]],
    )


def for_too_few(board: Board, pick: Pick, filter_id: int, outing_id: int) -> Screen:
    said = pick_text(board, pick, "by the group's ranking")
    return Screen(
        f"{said}\n\nOnce two of you are in, I'll go by your own tastes.",
        _keys(board, pick.criterion.id, filter_id, outing_id),
    )


def in_private(
    board: Board, pick: Pick, for_all: bool, criteria: Sequence[Criterion], filter_id: int
) -> Screen:
    said = pick_text(board, pick, "for everyone" if for_all else "for you", is_alone=not for_all)
    switch = "🙋 Just for me" if for_all else "👥 For everyone"
    return Screen(
        f"{said}\n\n<i>In a group chat, I pick for whoever is in.</i>",
        [
            [
                _novelty(board, pick, "pick_here", filter_id, for_all),
                button(switch, "pick_here", board.id, pick.criterion.id, filter_id, not for_all),
            ],
            *criterion_buttons(criteria, pick.criterion, "pick_here", filter_id, for_all),
            [more(board.id)],
        ],
    )
