"""Making, finding and deleting boards."""

import re
import secrets

from sqlalchemy import delete, select

from bot import names
from bot.errors import Mistake, OverLimit, UnclearName
from bot.usecases import membership
from bot.usecases.templates import OVERALL
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Attachment, Board, Criterion, Group, Member, Person


def create(
    work: Work,
    name: str,
    creator: Person | None,
    criteria: dict[str, str] | dict[str, None] | None = None,
) -> Board:
    """A new board with these criteria (name: wording), or `overall`. Its creator is its admin."""
    name = names.checked(name, work.settings.max_name_length)
    if creator:
        made = observations.count(work.session, select(Board).where(Board.creator_id == creator.id))
        if made >= work.settings.max_boards:
            raise OverLimit(f"You have made {made} boards, which is the most. Delete one first.")
        name = _unused_name(name, boards.of_person(work.session, creator.id))
    board = work.add(
        Board(
            name=name,
            creator_id=creator.id if creator else None,
            created_at=work.now,
            changed_at=work.now,
            invite_token=new_token(),
        )
    )
    work.revise(board.id, layout=True)
    for criterion, wording in ({OVERALL: None} if criteria is None else criteria).items():
        work.add(Criterion(board_id=board.id, name=criterion, wording=wording))
    if creator:
        membership.admit(work, board, creator).is_admin = True
    return board


def run_by(work: Work, person: Person) -> list[Board]:
    """The boards of which a person is an admin."""
    is_admin = (Member.person_id == person.id) & Member.is_admin & Member.is_active
    return list(work.session.scalars(select(Board).join(Member).where(is_admin).order_by(Board.id)))


def still_empty(work: Work, person: Person, name: str, group: Group | None) -> Board | None:
    """A board of theirs by this name, perhaps numbered, that only this chat has, and is unused."""
    for board in run_by(work, person):
        groups = select(Attachment.group_id).where(Attachment.board_id == board.id)
        if (
            re.fullmatch(rf"{re.escape(name)}( \d+)?", board.name)
            and not boards.items(work.session, board.id, archived=None)
            and len(boards.members(work.session, board.id)) == 1
            and work.session.scalars(groups).all() == ([group.id] if group else [])
        ):
            return board
    return None


def new_token() -> str:
    return secrets.token_hex(16)


def named(work: Work, name: str) -> Board | None:
    """For the operator: the board of that name, in any case, or of that number, as in `#3`."""
    everything = work.session.scalars(select(Board).order_by(Board.id)).all()
    found = [board for board in everything if name == f"#{board.id}"] or [
        board for board in everything if names.folded(board.name) == names.folded(name)
    ]
    if len(found) > 1:
        numbers = ", ".join(f"'#{board.id}'" for board in found)
        raise Mistake(f"Several boards are called “{name}”. Give one of {numbers} instead.")
    return found[0] if found else None


def require_named(work: Work, name: str) -> Board:
    """As `named`, but a name that no board has is a mistake."""
    if board := named(work, name):
        return board
    known = list(work.session.scalars(select(Board.name).order_by(Board.id)))
    choices = names.matches(name, known) or known
    raise UnclearName(f"There is no board called “{name}”.", name, choices[: names.MOST_CHOICES])


def rename(work: Work, board: Board, name: str) -> None:
    board.name = names.checked(name, work.settings.max_name_length)


def replace_invite(board: Board) -> None:
    board.invite_token = new_token()


def remove(work: Work, board: Board) -> None:
    """Delete a board with everything on it."""
    work.session.execute(delete(Board).where(Board.id == board.id))


def _unused_name(name: str, others: list[Board]) -> str:
    taken = {names.folded(board.name) for board in others}
    candidates = [name, *(f"{name} {number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if names.folded(candidate) not in taken)
