"""Joining and leaving boards, and who is in charge."""

from sqlalchemy import delete, func, select

from bot.errors import Gone, Mistake, OverLimit, Removed
from bot.usecases import reminders
from bot.usecases.work import Work
from storage import boards
from storage.models import Board, Fit, Group, Member, Person


def admit(work: Work, board: Board, person: Person, via: Group | None = None) -> Member:
    """Make someone a member, or one again. The caller has checked their right to it."""
    member = boards.member(work.session, board.id, person.id)
    if not (member and member.is_active):
        most = work.settings.max_members
        if len(boards.members(work.session, board.id)) >= most:
            raise OverLimit(f"“{board.name}” is full: a board can have {most} members.")
        member = member or work.add(
            Member(board_id=board.id, person_id=person.id, joined_at=work.now)
        )
        member.is_active, member.barred_token = True, None
        member.via_group_id = via.id if via else None
    if not via:
        member.via_group_id = None
        make_current(work, member)
    if person.telegram_id:
        reminders.of_person(work, person)
        member.is_admin |= not any(each.is_admin for each in boards.members(work.session, board.id))
    return member


def invited_to(work: Work, token: str) -> Board | None:
    return work.session.scalar(select(Board).where(Board.invite_token == token))


def accept_invite(work: Work, board: Board, person: Person) -> Member:
    """Someone who was removed needs a link made since."""
    member = boards.member(work.session, board.id, person.id)
    if member and member.barred_token == board.invite_token:
        raise Removed
    return admit(work, board, person)


def make_current(work: Work, member: Member) -> None:
    highest = select(func.max(Member.recency)).where(Member.person_id == member.person_id)
    member.recency = (work.session.scalar(highest) or 0) + 1


def removable(work: Work, board: Board) -> list[Member]:
    """The members, then those who left by themselves: their answers stay, and they may return."""
    left = select(Member).where(
        Member.board_id == board.id, ~Member.is_active, Member.barred_token.is_(None)
    )
    return [
        *boards.members(work.session, board.id),
        *work.session.scalars(left.order_by(Member.id)),
    ]


def unless_removed(work: Work, board: Board, member_id: int) -> Member:
    member = work.part(Member, member_id, board.id)
    if member.barred_token:
        raise Gone("They have been removed.")
    return member


def leave(work: Work, member: Member) -> None:
    """Their answers stay. A board is never left without an admin while it has members."""
    member.is_active = member.is_admin = member.shares_taste = False
    ensure_admin(work, member.board_id)


def ensure_admin(work: Work, board_id: int) -> None:
    others = [each for each in boards.members(work.session, board_id) if each.person.telegram_id]
    if others and not any(each.is_admin for each in others):
        others[0].is_admin = True


def remove(work: Work, admin: Member, member: Member, keep_answers: bool) -> None:
    if member is admin:
        raise Mistake("To take yourself off a board, use Leave under /board.")
    board = work.get(Board, member.board_id)
    if not keep_answers:
        # A fresh row takes none of their history along, and still bars the old link.
        work.revise(board.id, layout=True)
        drop_from_fit(work, member)
        work.session.execute(delete(Member).where(Member.id == member.id))
        member = work.add(
            Member(board_id=board.id, person_id=member.person_id, joined_at=member.joined_at)
        )
    member.barred_token, member.claim_code = board.invite_token, None
    leave(work, member)


def drop_from_fit(work: Work, member: Member) -> None:
    """Forget what the last refit learned about one member."""
    if fit := work.session.get(Fit, member.board_id):
        people = dict(fit.hyperparameters.get("people", {}))
        people.pop(str(member.id), None)
        fit.hyperparameters = fit.hyperparameters | {"people": people}


def promote(member: Member) -> None:
    if not member.is_active:
        raise Mistake(f"{member.person.name} has left the board.")
    if not member.person.telegram_id:
        raise Mistake(f"{member.person.name} is not on Telegram, so cannot be an admin.")
    member.is_admin = True


def hand_over(admin: Member, member: Member) -> None:
    promote(member)
    admin.is_admin = member is admin
