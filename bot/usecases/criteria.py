"""Keeping a board's criteria."""

from sqlalchemy import delete

from bot import names
from bot.errors import Gone, Mistake
from bot.usecases.limits import require_room
from bot.usecases.templates import OVERALL
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Criterion, Rating


def wording(criterion: Criterion) -> str:
    """The question on the card."""
    if criterion.wording:
        return criterion.wording
    if names.folded(criterion.name) == OVERALL:
        return "Which do you prefer?"
    return f"Which is better for “{criterion.name}”?"


def find(work: Work, board_id: int, typed: str) -> Criterion:
    """The criterion that was typed, or the board's first if nothing was."""
    criteria = boards.criteria(work.session, board_id)
    if not typed.strip():
        return criteria[0]
    return names.find(typed, {criterion.name: criterion for criterion in criteria}, "criterion")


def active(work: Work, board_id: int, criterion_id: int) -> Criterion:
    criterion = work.part(Criterion, criterion_id, board_id)
    if criterion.is_archived:
        raise Gone(f"The criterion “{names.shorten(criterion.name, 60)}” has been archived.")
    return criterion


def add(work: Work, board_id: int, wanted: dict[str, str | None]) -> list[Criterion]:
    """Add criteria (name: wording), and return the new ones. An unused `overall` makes way."""
    longest = work.settings.max_name_length
    work.revise(board_id, layout=True)
    known = {
        names.folded(each.name): each for each in boards.criteria(work.session, board_id, None)
    }
    added = []
    for typed, text in wanted.items():
        name = names.checked(typed, longest)
        criterion = known.get(names.folded(name))
        if criterion and criterion.is_archived:
            raise Mistake(f"“{criterion.name}” is archived. An admin can restore it in /criteria.")
        if criterion is None:
            criterion = known[names.folded(name)] = Criterion(board_id=board_id, name=name)
            added.append(criterion)
        if text:
            criterion.wording = names.checked(text, longest)
    overall = known.get(OVERALL)
    if added and overall and OVERALL not in map(names.folded, wanted) and is_unused(work, overall):
        work.session.execute(delete(Criterion).where(Criterion.id == overall.id))
    _require_room(work, board_id, len(added))
    return [work.add(criterion) for criterion in added]


def rename(work: Work, criterion: Criterion, name: str) -> None:
    name = names.checked(name, work.settings.max_name_length)
    for other in boards.criteria(work.session, criterion.board_id, archived=None):
        if other is not criterion and names.folded(other.name) == names.folded(name):
            raise Mistake(f"There is already a criterion called “{other.name}”.")
    criterion.name = name


def reword(work: Work, criterion: Criterion, text: str) -> None:
    criterion.wording = names.checked(text, work.settings.max_name_length)


def set_archived(work: Work, criterion: Criterion, archived: bool) -> None:
    """An archived criterion keeps its answers, and is neither asked nor shown."""
    if criterion.is_archived == archived:
        return
    work.revise(criterion.board_id, layout=True)
    if not archived:
        _require_room(work, criterion.board_id, 1)
    elif len(boards.criteria(work.session, criterion.board_id)) == 1:
        raise Mistake("A board needs one criterion. Add another first.")
    criterion.is_archived = archived


def is_unused(work: Work, criterion: Criterion) -> bool:
    return not any(
        observations.count(work.session, query)
        for query in (
            observations.standing(Answer, Answer.criterion_id == criterion.id),
            observations.standing(Rating, Rating.criterion_id == criterion.id),
        )
    )


def _require_room(work: Work, board_id: int, more: int) -> None:
    items = len(boards.items(work.session, board_id, archived=None))
    require_room(work.settings, items, len(boards.criteria(work.session, board_id)) + more)
