"""What is known of how well a board's model fits."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from bot.usecases import answers, privacy
from bot.usecases.answers import Given
from bot.usecases.work import Work
from storage import observations
from storage.models import Answer, Board, Fit, Member, Refit, Surprise

if TYPE_CHECKING:
    from ranking.refit import Diagnostics


@dataclass(frozen=True)
class Diagnosis:
    diagnostics: "Diagnostics | None"  # of the fit in use
    at: datetime | None
    has_changed: bool  # since its latest refit
    is_scheduled: bool
    problem: str | None  # why the latest refit was not adopted
    may_count: bool  # the numbers of answers give no other member away


def of_board(work: Work, board: Board, viewer: Member | None) -> Diagnosis:
    fit, state = work.session.get(Fit, board.id), work.session.get(Refit, board.id)
    diagnostics = _diagnostics(fit) if fit else None
    contributors = observations.answers_by_member(work.session, board.id)
    # Both now and at the time of the fit, whose counts these are.
    fitted = diagnostics.used.people if diagnostics else 0
    is_alone = viewer is not None and list(contributors) == [viewer.id] and fitted == 1
    return Diagnosis(
        diagnostics=diagnostics,
        at=fit.at if fit else None,
        has_changed=state is None or state.revision < board.revision,
        is_scheduled=work.settings.refits,
        problem=state.problem if state else None,
        may_count=is_alone or privacy.enough(min(fitted, len(contributors))),
    )


def surprises(work: Work, member: Member) -> list[tuple[Given, float]]:
    """A member's least likely answers that still stand, with the chance of each."""
    query = (
        observations.standing(Answer, Answer.member_id == member.id)
        .join(Surprise)
        .add_columns(Surprise.chance)
        .order_by(None)
        .order_by(Surprise.chance)
    )
    rows = work.session.execute(query).all()
    return [(answers.given(work, answer), chance) for answer, chance in rows]


def _diagnostics(fit: Fit) -> "Diagnostics | None":
    from ranking.refit import Diagnostics  # NumPy is slow to import

    try:
        return TypeAdapter(Diagnostics).validate_python(fit.diagnostics)
    except ValidationError:  # the fit came in a file
        return None
