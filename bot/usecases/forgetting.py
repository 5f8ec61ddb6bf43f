"""Erasing a person."""

from dataclasses import dataclass

from sqlalchemy import delete, exists, select, update

from bot.usecases import boards, membership, people
from bot.usecases.work import Work
from storage import observations
from storage.models import (
    Answer,
    Attachment,
    Board,
    Departure,
    Draft,
    Fit,
    Group,
    InboxEntry,
    InboxState,
    Member,
    Person,
    Rating,
)


@dataclass(frozen=True)
class Footprint:
    answers: int
    ratings: int
    shared_boards: list[Board]
    own_boards: list[Board]  # nobody else has these, so they go too


def footprint(work: Work, person: Person) -> Footprint:
    session = work.session
    members = select(Member.id).where(Member.person_id == person.id)
    joined = select(Board).where(Board.id.in_(members.with_only_columns(Member.board_id)))
    is_shared = exists().where(Member.board_id == Board.id, Member.person_id != person.id)
    is_shared_or_attached = is_shared | exists().where(Attachment.board_id == Board.id)
    return Footprint(
        observations.count(session, observations.standing(Answer, Answer.member_id.in_(members))),
        observations.count(session, observations.standing(Rating, Rating.member_id.in_(members))),
        list(session.scalars(joined.where(is_shared_or_attached).order_by(Board.id))),
        list(session.scalars(joined.where(~is_shared_or_attached).order_by(Board.id))),
    )


def forget(work: Work, person: Person) -> None:
    """Delete a person and all that they said, and commit. Items that they added stay."""
    session, found, telegram_id = work.session, footprint(work, person), person.telegram_id
    for board in found.shared_boards:
        work.revise(board.id, layout=True)
        # All of a fit was learned partly from them. The raised revision brings a new one.
        session.execute(delete(Fit).where(Fit.board_id == board.id))
    session.execute(delete(Board).where(Board.id.in_(board.id for board in found.own_boards)))
    _keep_doors_shut(work, person)
    people.pass_on_ownership(work, person)
    session.execute(delete(Draft).where(Draft.chat_id == telegram_id))
    # Waiting letters are being handled, as this request is, and each is wiped when it is done.
    is_theirs = (InboxEntry.sender_id == telegram_id) | InboxEntry.payload.contains(
        str(telegram_id)
    )
    session.execute(
        update(InboxEntry)
        .where(InboxEntry.state != InboxState.WAITING, is_theirs)
        .values(payload=None, sender_id=None),
        execution_options={"synchronize_session": False},
    )
    session.execute(delete(Person).where(Person.id == person.id))
    for board in found.shared_boards:
        membership.ensure_admin(work, board.id)
    work.commit()
    if session.get_bind().dialect.name == "sqlite":  # its log still holds the old pages
        session.connection().exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _keep_doors_shut(work: Work, person: Person) -> None:
    """Who was removed or has left must not get back in by being forgotten, so what they still
    hold stops working: the invite link of that time, and the group's older buttons."""
    session = work.session
    is_barred = (Member.person_id == person.id) & (Member.barred_token == Board.invite_token)
    for board in session.scalars(select(Board).join(Member).where(is_barred)).all():
        boards.replace_invite(board)
    left = select(Departure.group_id).where(Departure.person_id == person.id)
    session.execute(update(Group).where(Group.id.in_(left)).values(doubted_before=work.now))
