"""What a member gets to see at the end of a round."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Criterion, Item, Member, Outcome, Question, Round

if TYPE_CHECKING:
    from ranking import Ranker

LEADERS = 3
WATCHED = 30  # places in which a climb is worth telling


@dataclass(frozen=True)
class Placing:
    item: Item
    own_place: int
    group_place: int
    of: int


@dataclass(frozen=True)
class Payoff:
    round: Round
    answered: int
    ran_out: bool  # no question was left before the round's end
    criterion: Criterion | None  # of the last answer
    leaders: list[Item]
    guesses: set[int]  # among the leaders
    climb: tuple[Item, int, int] | None  # from which place to which
    placing: Placing | None
    worth_more: bool
    undoable: Question | None
    often_not_tried: bool


def baseline(ranker: "Ranker", criterion: str) -> dict[str, Any]:
    """The head of the order as a round begins."""
    scores = ranker.glance(criterion)
    has_order = len(set(scores.values())) > 1
    return {criterion: _order(ranker, scores)[:WATCHED] if has_order else []}


def of_round(
    work: Work,
    member: Member,
    round_: Round,
    settled: list[Question],
    undoable: Question | None,
    often_not_tried: bool,
) -> Payoff:
    answered = [question for question in settled if question.outcome == Outcome.ANSWERED]
    criterion = str(answered[-1].criterion_id) if answered else ""
    about = str(round_.about_item_id)
    order: list[str] = []
    own_order: list[str] = []
    with work.ranker(member.board_id) as ranker:
        worth_more = ranker.worth_asking(str(member.id))
        if criterion in ranker.criteria:
            scores = ranker.glance(criterion)
            order = _order(ranker, scores)
            if about in order:
                own_order = _order(ranker, ranker.scores(criterion, str(member.id)))
    places = {item: place for place, item in enumerate(order, start=1)}
    climbs = [
        (item, was, places[item])
        for was, item in enumerate(round_.before.get(criterion, []), start=1)
        if places.get(item, was) < was
    ]
    climb = max(climbs, key=lambda each: each[1] / each[2], default=None)
    shown = [*order[:LEADERS], *(climb or ())[:1], *[about] * bool(own_order)]
    named = boards.items_by_id(work.session, map(int, shown))
    leaders = [int(item) for item in order[:LEADERS]]
    return Payoff(
        round=round_,
        answered=len(answered),
        ran_out=len(settled) < round_.length,
        criterion=work.get(Criterion, int(criterion)) if order else None,
        leaders=[named[item] for item in leaders],
        guesses=observations.unspoken(work.session, int(criterion), leaders) if order else set(),
        climb=(named[int(climb[0])], *climb[1:]) if climb else None,
        placing=Placing(named[int(about)], own_order.index(about) + 1, places[about], len(order))
        if own_order
        else None,
        worth_more=worth_more,
        undoable=undoable,
        often_not_tried=often_not_tried,
    )


def _order(ranker: "Ranker", scores: dict[str, float]) -> list[str]:
    active = [item for item in scores if item not in ranker.retired]
    return sorted(active, key=lambda item: -round(scores[item], 9))
