"""People who so far exist only in files, and the one-time codes that hand over their answers."""

import secrets

from sqlalchemy import delete, select, update

from bot.errors import NotAllowed, Removed
from bot.usecases import membership
from bot.usecases.work import Work
from storage import boards, observations
from storage.models import Answer, Board, Member, Person, Rating, TriedMark


def new_code() -> str:
    return secrets.token_hex(10)


def placeholder(work: Work, board: Board, name: str, is_admin: bool) -> Member:
    member = membership.admit(work, board, work.add(Person(name=name)))
    member.key, member.is_admin, member.claim_code = name, is_admin, new_code()
    return member


def claimable(work: Work, code: str) -> Member | None:
    return work.session.scalar(select(Member).where(Member.claim_code == code.lower()))


def claim(work: Work, imported: Member, person: Person) -> Member:
    """Make the imported answers this person's, and the board too if it has no admin."""
    board, code = work.get(Board, imported.board_id), imported.claim_code
    work.revise(board.id, layout=True)
    if claimable(work, code or "") is None:  # checked again now that the board is locked
        raise NotAllowed("That code has been used.")
    own = boards.member(work.session, board.id, person.id)
    if own and own.barred_token:
        raise Removed
    stand_in_id, imported.claim_code = imported.person_id, None
    if own:
        _hand_over(work, imported, own)
    else:
        imported.person = person
    work.session.flush()
    work.session.execute(delete(Person).where(Person.id == stand_in_id))
    return membership.admit(work, board, person)


def _hand_over(work: Work, imported: Member, own: Member) -> None:
    """Where both have spoken on a subject, what the member said themselves stands."""
    own.is_admin = own.is_admin or imported.is_admin
    own.key = imported.key
    membership.drop_from_fit(work, imported)
    for table in (Answer, Rating, TriedMark):
        observations.drop_overlap(work.session, table, imported.id, own.id)
        work.session.execute(
            update(table).where(table.member_id == imported.id).values(member_id=own.id)
        )
