"""Who is who, and who may make a board."""

from sqlalchemy import bindparam, exists, func, select

from bot import names
from bot.errors import NotAllowed
from bot.usecases.work import Work
from storage.models import Member, Owner, Person

ASK_FOR_INVITE = "This bot is for a circle of friends. Ask one of them for an invite link."

_BY_TELEGRAM_ID = select(Person).where(Person.telegram_id == bindparam("telegram_id"))


def find(work: Work, telegram_id: int) -> Person | None:
    return work.session.scalar(_BY_TELEGRAM_ID, {"telegram_id": telegram_id})


def meet(work: Work, telegram_id: int, name: str, in_private: bool) -> Person:
    """The person behind a Telegram account, who exists from now on."""
    name = names.tidy(name) or "Someone"
    person = find(work, telegram_id) or work.add(Person(telegram_id=telegram_id, name=name))
    if person.name != name:
        person.name = name
    if in_private and not person.reachable:
        person.reachable = True
    return person


def offer_ownership(work: Work, person: Person) -> None:
    """The first person to start the bot is its owner."""
    if work.session.get(Owner, 1) is None:
        work.add(Owner(person_id=person.id))


def pass_on_ownership(work: Work, leaver: Person) -> None:
    """To the member of longest standing. With none, the bot is as new."""
    row = work.session.get(Owner, 1)
    if row is None or row.person_id != leaver.id:
        return
    is_heir = Member.is_active & Person.telegram_id.is_not(None) & (Person.id != leaver.id)
    row.person_id = work.session.scalar(select(func.min(Person.id)).join(Member).where(is_heir))
    if row.person_id is None:
        work.session.delete(row)


def owner(work: Work) -> Person | None:
    return work.session.scalar(select(Person).join(Owner))


def may_create_boards(work: Work, person: Person) -> bool:
    is_member = exists().where(Member.person_id == person.id, Member.is_active)
    return bool(
        work.settings.open or owner(work) is person or work.session.scalar(select(is_member))
    )


def require_may_create_boards(work: Work, person: Person) -> None:
    if not may_create_boards(work, person):
        raise NotAllowed(ASK_FOR_INVITE)
