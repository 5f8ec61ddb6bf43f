"""The question card, in private and in a group, and the end of a round."""

from collections.abc import Callable

from bot.usecases import criteria, filters
from bot.usecases.answers import Pair, Response
from bot.usecases.group_questions import GroupCard
from bot.usecases.payoffs import Payoff
from bot.usecases.rounds import Card, Step
from bot.views import text, welcome
from bot.views.screen import Button, Screen, button, more
from storage.models import Board, Item

LEGEND = "👍👍 <i>clearly better</i>   👍 <i>a bit better</i>"
MEDALS = "🥇🥈🥉"

Key = Callable[[str, Response], Button]


def answer_keys(pair: Pair, key: Key) -> list[list[Button]]:
    first, last = text.fit_apart([pair.first.name, pair.last.name], text.HALF_BUTTON - 5)
    return [
        [key(f"👍👍 {first}", Response.FIRST_CLEARLY), key(f"👍👍 {last}", Response.LAST_CLEARLY)],
        [key(f"👍 {first}", Response.FIRST_A_BIT), key(f"👍 {last}", Response.LAST_A_BIT)],
        [key("≈ About the same", Response.SAME)],
    ]


def _all_keys(pair: Pair, key: Key) -> list[list[Button]]:
    first, last = text.fit_apart([pair.first.name, pair.last.name], text.HALF_BUTTON - 9)
    not_tried = [
        key(f"Not tried: {first}", Response.FIRST_NOT_TRIED),
        key(f"Not tried: {last}", Response.LAST_NOT_TRIED),
    ]
    return [*answer_keys(pair, key), not_tried]


def question(pair: Pair) -> str:
    wording = text.name(criteria.wording(pair.criterion), 300)
    return f"{wording}\n\n{_contender(pair.first)}\nor {_contender(pair.last)}\n\n{LEGEND}"


def _contender(item: Item) -> str:
    """With one attribute, to help tell two branches or two remakes apart."""
    values = [value for value in item.attributes.values() if isinstance(value, str)]
    hint = next((filters.shown(value) for value in values if len(value) <= 30), "")
    is_news = hint and hint.casefold() not in item.name.casefold()
    return f"<b>{text.item(item, 300)}</b>" + (f" ({text.name(hint)})" if is_news else "")


def verdict(pair: Pair, weight: float, show: Callable[[str], str]) -> str:
    """An answer in words; `show` renders a name."""
    winner, loser = (pair.first, pair.last) if weight >= 0 else (pair.last, pair.first)
    if weight == 0:
        return f"{show(winner.name)} and {show(loser.name)} about the same"
    strength = "clearly" if abs(weight) == 1 else "a bit"
    return f"{show(winner.name)} over {show(loser.name)}, {strength}"


def noted(pair: Pair, response: Response, earlier_weight: float | None = None) -> str:
    """A toast that says what now stands."""
    if response.weight is not None:
        return f"✓ {verdict(pair, response.weight, lambda name: text.fit(name, 40))}"
    unknown = pair.first if response is Response.FIRST_NOT_TRIED else pair.last
    kept = (
        ""
        if earlier_weight is None
        else f". Your answer stays: {verdict(pair, earlier_weight, text.fit)}"
    )
    return f"✓ You haven't tried {text.fit(unknown.name, 60)}{kept}"


def step(board: Board, shown: Step) -> Screen:
    return card(board, shown) if isinstance(shown, Card) else payoff(board, shown)


def card(board: Board, shown: Card) -> Screen:
    def key(label: str, response: Response) -> Button:
        return button(label, "respond", board.id, shown.question.id, response)

    heading = text.heading(board, shown.pair.criterion, f"{shown.position} of {shown.round.length}")
    is_fresh_push = shown.round.is_pushed and shown.position == 1
    return Screen(
        f"{heading}\n{question(shown.pair)}",
        [
            *_all_keys(shown.pair, key),
            [key("Skip ›", Response.SKIP), _undo(board, shown)],
            _checklist(board, shown),
            [stop_button(0, is_digest=False)] if is_fresh_push else [],
        ],
    )


def stop_button(board_id: int, is_digest: bool) -> Button:
    return button("🔕 Stop these", "stop", board_id, is_digest)


def _undo(board: Board, shown: Step) -> Button:
    return button("↩ Undo", "undo", board.id, shown.undoable.id if shown.undoable else 0)


def _checklist(board: Board, shown: Step) -> list[Button]:
    offer = button("☑️ Faster: tick what you've tried", "/tried", board.id)
    return [offer] if shown.often_not_tried else []


def payoff(board: Board, end: Payoff) -> Screen:
    paragraphs = [f"{text.heading(board, end.criterion)}\n{_thanks(end)}"]
    if placing := end.placing:
        paragraphs.append(
            f"📍 <b>{text.item(placing.item)}</b> comes {text.ordinal(placing.own_place)} of"
            f" {placing.of} for you, and {text.ordinal(placing.group_place)} for the group."
        )
    if end.leaders:
        podium = [
            f"{medal} {text.item(item)}" + f" · {text.GUESS}" * (item.id in end.guesses)
            for medal, item in zip(MEDALS, end.leaders, strict=False)
        ]
        paragraphs.append(text.lines("The group's favourites so far:", *podium))
    if end.climb and not end.placing:
        item, was, now = end.climb
        paragraphs.append(
            f"📈 {text.item(item)} climbed from {text.ordinal(was)} to {text.ordinal(now)}."
        )
    if not end.ran_out and not end.worth_more:
        paragraphs.append("More answers from you would change little now. New items would!")
    is_finished = end.ran_out and not (end.round.criterion_id or end.round.about_item_id)
    ranking = ("top", board.id, end.criterion.id) if end.criterion else ("/top", board.id)
    carry_on = button(
        "▶️ Keep going", "round", board.id, 0 if end.ran_out else end.round.criterion_id or 0
    )
    return Screen(
        "\n\n".join(paragraphs),
        [
            [button("➕ Add items", "/add", board.id) if is_finished else carry_on],
            [button("🏆 Ranking", *ranking), more(board.id), _undo(board, end)],
            _checklist(board, end),
        ],
    )


def _thanks(end: Payoff) -> str:
    added = f"You added {text.count(end.answered, 'answer')}. " if end.answered else ""
    if not end.ran_out:
        return f"🎉 Round done! {added}".strip()
    topic = " here" if end.round.criterion_id or end.round.about_item_id else ""
    return f"✅ All done: I have nothing more to ask you{topic} for now. {added}".strip()


def group_card(board: Board, shown: GroupCard, is_pushed: bool = False) -> Screen:
    def key(label: str, response: Response) -> Button:
        return button(label, "vote", board.id, shown.question.id, response)

    pinned = shown.pair.criterion.id if shown.is_pinned else 0
    heading = text.heading(board, shown.pair.criterion, "everyone answers for themselves")
    return Screen(
        f"{heading}\n{question(shown.pair)}",
        [
            *_all_keys(shown.pair, key),
            [
                button("Next question ›", "next", board.id, shown.question.id, pinned),
                welcome.private_round(board),
            ],
            [stop_button(board.id, is_digest=False)] if is_pushed else [],
        ],
    )


def group_done(board: Board) -> Screen:
    return Screen(
        f"{text.heading(board)}\n✅ I have nothing new to ask this group for now.",
        [[button("🏆 Ranking", "/top", board.id), welcome.private_round(board)]],
    )
