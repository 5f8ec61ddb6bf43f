import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import delete, func, select

from bot.standin import StandIn
from storage import inbox, observations
from storage.inbox import Letter
from storage.models import Answer, Base, Board, Group, Item, Member, Person
from tests.process.boards import seed

NOW = datetime(2026, 3, 29, 1, 30, tzinfo=UTC)
LARGEST_ID = 2**52 - 1


@pytest.fixture
def session(database, database_url):
    """Boards 1 and 2, each with Ann and Bob, four items and one criterion. Board 2 has answers."""
    telegram = StandIn()
    users = [telegram.user("Ann"), telegram.user("Bob")]
    seed(database_url, (users, (4, 1, 0)), (users, (4, 1, 6)))
    with database.session() as opened:
        yield opened


def count(session, kind, *where):
    return session.scalar(select(func.count()).select_from(kind).where(*where))


def test_history_is_kept_and_the_latest_word_on_a_pair_stands(session):
    rng, rows, latest = random.Random(0), [], {}
    for revision in range(120):
        member, (first, last) = rng.choice([1, 2]), rng.sample(range(1, 5), 2)
        weight = rng.choice([1, 0.5, 0, -0.5, -1, None])
        said = {"member_id": member, "first_id": first, "last_id": last, "weight": weight}
        rows.append(said | {"board_id": 1, "criterion_id": 1, "at": NOW, "revision": revision})
        latest[member, frozenset((first, last))] = revision, weight
    observations.append(session, Answer, rows)
    standing = session.scalars(observations.standing(Answer, Answer.board_id == 1))
    expected = sorted(each for each in latest.values() if each[1] is not None)
    assert [(answer.revision, answer.weight) for answer in standing] == expected
    assert count(session, Answer, Answer.board_id == 1) == 120


def test_a_deleted_board_takes_its_parts_along_and_nothing_else(session):
    session.execute(delete(Board).where(Board.id == 2))
    for table in Base.metadata.tables.values():
        if "board_id" in table.c:
            assert count(session, table, table.c.board_id == 2) == 0
    assert [count(session, kind) for kind in (Board, Item, Member, Person)] == [1, 4, 2, 2]


def test_a_deleted_person_takes_their_answers_along_but_not_their_boards(session):
    session.execute(delete(Person).where(Person.name == "Ann"))
    assert [count(session, kind) for kind in (Board, Member, Answer)] == [2, 2, 3]


def test_every_reference_says_what_a_deletion_does_to_it():
    keys = [key for table in Base.metadata.tables.values() for key in table.foreign_keys]
    assert {key.ondelete for key in keys} == {"CASCADE", "SET NULL"}


def test_the_id_of_a_deleted_row_is_never_used_again(session):
    session.execute(delete(Item).where(Item.id == 8))
    session.add(item := Item(board_id=2, key="new", name="New"))
    session.flush()
    assert item.id == 9


def test_telegrams_ids_keep_all_their_52_bits(session):
    session.add(Person(telegram_id=LARGEST_ID, name="Cy"))
    session.add(Group(chat_id=-LARGEST_ID, former_chat_id=1 - LARGEST_ID))
    inbox.store(session, [letter := Letter(LARGEST_ID, LARGEST_ID, "{}")], NOW)
    assert session.scalar(select(func.max(Person.telegram_id))) == LARGEST_ID
    chat_ids = session.execute(select(Group.chat_id, Group.former_chat_id)).one()
    assert chat_ids == (-LARGEST_ID, 1 - LARGEST_ID)
    assert inbox.waiting(session) == [letter]


def test_a_time_in_any_zone_comes_back_as_the_same_moment(session):
    session.get(Board, 1).changed_at = NOW.astimezone(timezone(timedelta(hours=5, minutes=45)))
    assert session.scalar(select(Board.changed_at).where(Board.id == 1)) == NOW


def test_letters_are_stored_once_and_kept_in_order_of_arrival_whatever_their_ids(session):
    letters = [Letter(update_id, 1, "{}") for update_id in (500, 7, 90)]
    inbox.store(session, letters, NOW)
    assert [inbox.finish(session, 7), inbox.finish(session, 7)] == [True, False]
    inbox.store(session, letters, NOW)
    assert [letter.update_id for letter in inbox.waiting(session)] == [500, 90]
