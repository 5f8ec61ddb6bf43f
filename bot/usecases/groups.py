"""Group chats: their boards, and the access that comes and goes with being in one."""

from datetime import datetime

from sqlalchemy import delete, func, select, update

from bot.errors import NotAllowed
from bot.usecases import membership
from bot.usecases.work import Work
from storage import boards
from storage.models import Attachment, Board, Departure, Group, Member, Person, Reminder


def find(work: Work, chat_id: int) -> Group | None:
    known_as = (Group.chat_id == chat_id) | (Group.former_chat_id == chat_id)
    return work.session.scalar(select(Group).where(known_as))


def meet(work: Work, chat_id: int) -> Group:
    return find(work, chat_id) or work.add(Group(chat_id=chat_id))


def migrate(work: Work, old_chat_id: int, new_chat_id: int) -> None:
    """Follow a group that became a supergroup. Telegram says so twice, in either order, and may
    deliver other news from the new chat first."""
    group, early = find(work, old_chat_id), find(work, new_chat_id)
    if group is None or group is early:
        return
    if early:
        for board in reversed(boards.of_group(work.session, early.id)):
            attach(work, group, board)
        work.session.execute(
            update(Member).where(Member.via_group_id == early.id).values(via_group_id=group.id)
        )
        work.session.execute(delete(Group).where(Group.id == early.id))
    group.chat_id, group.former_chat_id, group.reachable = new_chat_id, old_chat_id, True
    work.session.execute(
        update(Reminder).where(Reminder.group_id == group.id).values(thread_id=None)
    )


def attachment(work: Work, group: Group, board: Board) -> Attachment | None:
    return work.session.scalar(
        select(Attachment).where(Attachment.group_id == group.id, Attachment.board_id == board.id)
    )


def attach(work: Work, group: Group, board: Board) -> None:
    """Open a board to a group, and make it the current one there."""
    highest = select(func.max(Attachment.recency)).where(Attachment.group_id == group.id)
    recency = (work.session.scalar(highest) or 0) + 1
    attached = attachment(work, group, board)
    (attached or work.add(Attachment(group_id=group.id, board_id=board.id))).recency = recency


def detach(work: Work, group: Group, board: Board) -> None:
    """Those who joined through the group stay members; nobody else there can see or join it."""
    work.session.execute(
        delete(Attachment).where(Attachment.group_id == group.id, Attachment.board_id == board.id)
    )


def require_inside(work: Work, group: Group, person: Person, tapped_date: datetime | None) -> None:
    """Those who have left a group still have its old messages, and their buttons."""
    if work.session.get(Departure, (group.id, person.id)):
        raise NotAllowed("This is for the people in the group.")
    if tapped_date and group.doubted_before and tapped_date < group.doubted_before:
        theirs = boards.of_person(work.session, person.id)
        if not any(attachment(work, group, board) for board in theirs):
            raise NotAllowed("That message is too old to join by. Send /ask for a new one.")


def note_presence(work: Work, group: Group, person: Person) -> None:
    """Someone joined the group or wrote there, which a former member cannot do."""
    if departure := work.session.get(Departure, (group.id, person.id)):
        work.session.delete(departure)


def note_departure(work: Work, group: Group, person: Person) -> None:
    if not work.session.get(Departure, (group.id, person.id)):
        work.add(Departure(group_id=group.id, person_id=person.id))
    through_group = select(Member).where(
        Member.via_group_id == group.id, Member.person_id == person.id, Member.is_active
    )
    for member in work.session.scalars(through_group).all():
        membership.leave(work, member)
