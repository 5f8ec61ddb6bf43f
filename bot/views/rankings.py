"""Rankings, as text and as a picture."""

from collections.abc import Sequence
from itertools import groupby

from bot.charts import Drawing
from bot.usecases import privacy
from bot.usecases.pushes import Change
from bot.usecases.rankings import Place, Ranking
from bot.views import cards, text
from bot.views.screen import Button, Screen, button, grid, more, pager
from storage.models import Board, Criterion, Item

PAGE = 15
CHARTED = 25
BLANK = "No answers yet, so no order. A round takes half a minute."


def whose(is_own: bool) -> str:
    return "Your own ranking" if is_own else "The group's ranking"


def criterion_buttons(
    criteria: Sequence[Criterion], shown: Criterion | None, name: str, *args: int
) -> list[list[Button]]:
    """The other criteria. Each is the first number of its action."""
    others = [each for each in criteria if each is not shown]
    labels = text.fit_apart([text.criterion_label(each) for each in others], 12)
    pairs = zip(labels, others, strict=True)
    return grid((button(label, name, each.board_id, each.id, *args) for label, each in pairs), 3)


def which_criterion(
    board: Board, item: Item, criteria: Sequence[Criterion], name: str, *args: int
) -> Screen:
    question = f"{text.heading(board)}\n<b>{text.item(item)}</b>: on which criterion?"
    return Screen(question, criterion_buttons(criteria, None, name, item.id, *args))


def page(board: Board, ranking: Ranking, criteria: Sequence[Criterion], filter_id: int) -> Screen:
    name, criterion = "mytop" if ranking.is_own else "top", ranking.criterion
    heading = text.lines(
        text.heading(board, criterion, ranking.filter),
        f"<i>{text.name(criterion.wording, 120)}</i>" if criterion.wording else None,
        f"{whose(ranking.is_own)}.",
    )
    if ranking.is_blank:
        return _blank(board, heading, criterion_buttons(criteria, criterion, name, filter_id))
    tiers = [list(tier) for _, tier in groupby(ranking.places, lambda place: place.standing.tier)]
    if len(tiers) == len(ranking.places):
        blocks = [text.lines(*(_line(place, ranking) for place in ranking.places))]
    else:
        blocks = [_tier(tier, ranking) for tier in tiers]
    leader = ranking.places[0]
    if leader.rank == 1 and ranking.total > 1:
        chance = text.percent(leader.standing.chance_first)
        heading += f" Chance that {text.name(leader.item.name)} really is first: {chance}."
    at = (leader.rank - 1) // PAGE
    chart = "mychart" if ranking.is_own else "chart"
    return Screen(
        "\n\n".join([heading, *blocks]),
        [
            pager(at, ranking.total, PAGE, name, board.id, criterion.id, filter_id),
            *criterion_buttons(criteria, criterion, name, filter_id),
            [
                button("📊 Chart", chart, board.id, criterion.id, filter_id),
                button("▶️ Answer", "round", board.id, criterion.id),
                more(board.id),
            ],
        ],
    )


def _blank(board: Board, heading: str, rows: list[list[Button]]) -> Screen:
    start = [button("▶️ Answer questions", "/ask", board.id), more(board.id)]
    return Screen(f"{heading}\n\n{BLANK}", [*rows, start])


def _tier(places: Sequence[Place], ranking: Ranking) -> str:
    number = places[0].standing.tier + 1
    title = f"<b>{'Top' if number == 1 else text.ordinal(number)} tier</b>"
    doubt = " <i>(order unsure)</i>" * (len(places) > 1)
    return text.lines(title + doubt, *(_line(place, ranking) for place in places))


def _line(place: Place, ranking: Ranking) -> str:
    notes = [text.GUESS] if place.standing.guess else []
    if ranking.may_count and not ranking.is_own and place.standing.tried_by:
        notes.append(tried_by(place.standing.tried_by))
    return " · ".join([f"{place.rank}. {text.item(place.item)}", *notes])


def tried_by(people: int) -> str:
    return f"{people} tried it" if privacy.enough(people) else "few tried it"


def _podium(ranking: Ranking, newcomers: frozenset[int] | set[int] = frozenset()) -> str:
    places = [
        f"{medal} {text.name(place.item.name, 40)}"
        + (" 🆕" if place.item.id in newcomers else "")
        + (f" · {text.GUESS}" if place.standing.guess else "")
        + (f" · {text.percent(place.standing.chance_first)} sure" if place.rank == 1 else "")
        for medal, place in zip(cards.MEDALS, ranking.places, strict=False)
    ]
    return "<i>No answers yet</i>" if ranking.is_blank else text.lines(*places)


def leaders(board: Board, rankings: Sequence[Ranking]) -> Screen:
    is_own = rankings[0].is_own
    heading = text.lines(
        text.heading(board), "Your own leaders" if is_own else "The group's leaders"
    )
    if all(ranking.is_blank for ranking in rankings):
        return _blank(board, heading, [])
    blocks = [
        f"<b>{text.name(text.criterion_label(each.criterion), 40)}</b>\n{_podium(each)}"
        for each in rankings
    ]
    criteria = [ranking.criterion for ranking in rankings]
    return Screen(
        "\n\n".join([heading, *blocks]),
        [
            *criterion_buttons(criteria, None, "mytop" if is_own else "top"),
            [button("▶️ Answer", "/ask", board.id), more(board.id)],
        ],
    )


def digest(changes: Sequence[Change]) -> Screen:
    blocks = [
        text.lines(
            text.heading(each.board, each.ranking.criterion), _podium(each.ranking, each.newcomers)
        )
        for each in changes
    ]
    board_id = changes[0].board.id
    return Screen(
        "\n\n".join(["📰 What changed in the group's rankings", *blocks]),
        [[button("▶️ Ask us", "/ask", board_id), cards.stop_button(board_id, is_digest=True)]],
    )


def drawing(board: Board, ranking: Ranking) -> Drawing:
    title = " · ".join(
        filter(None, [board.name, text.criterion_label(ranking.criterion), ranking.filter])
    )
    rows = [
        (p.item.name, p.standing.score, p.standing.low, p.standing.high, p.standing.guess)
        for p in ranking.places
    ]
    return Drawing("ranking.intervals", title, rows)


def chart_caption(
    board: Board, ranking: Ranking, criteria: Sequence[Criterion], filter_id: int
) -> Screen:
    own = "my" * ranking.is_own
    part = f": the top {len(ranking.places)} of {ranking.total:,}" * (ranking.total > CHARTED)
    return Screen(
        f"{text.heading(board, ranking.criterion, ranking.filter)}\n{whose(ranking.is_own)}{part}.",
        [
            *criterion_buttons(criteria, ranking.criterion, f"{own}chart", filter_id),
            [
                button("🏆 As a list", f"{own}top", board.id, ranking.criterion.id, filter_id),
                more(board.id),
            ],
        ],
    )
