from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.world import CAFES, in_order, is_card, key_for

MONDAY = datetime(2027, 3, 22, 18, 20, tzinfo=UTC)  # British clocks go forward that Sunday


@pytest.fixture(autouse=True)
def calendar(time_machine):
    time_machine.move_to(MONDAY)


async def days_pass(world, time_machine, days, chat, on_push=None):
    """Run the job every hour. Returns when something new arrived in the chat."""
    arrivals = []
    for _ in range(24 * days):
        time_machine.shift(timedelta(hours=1))
        latest = chat.last
        await world.push_due()
        if chat.last is not latest:
            arrivals.append(datetime.now(UTC))
            if on_push:
                await on_push(chat.last)
    return arrivals


def answering(friend):
    return lambda card: friend.tap(key_for(card, in_order(CAFES)))


async def test_one_question_a_day_comes_when_the_member_usually_answers(world, time_machine):
    (ann,) = await world.board(criteria="laptop, reading")
    time_machine.move_to(MONDAY + timedelta(hours=14))
    await ann.answer(2, in_order(CAFES))
    arrivals = await days_pass(world, time_machine, 5, ann.chat, answering(ann))
    assert [(at.day, at.hour) for at in arrivals] == [(day, 8) for day in range(24, 29)]


async def test_ignored_pushes_grow_rarer_until_the_member_comes_back(world, time_machine):
    (ann,) = await world.board()
    arrivals = await days_pass(world, time_machine, 10, ann.chat)
    assert [(at - MONDAY).days for at in arrivals] == [1, 2, 4, 8]
    await answering(ann)(ann.chat.last)
    assert len(await days_pass(world, time_machine, 2, ann.chat)) == 2


async def test_every_push_has_a_stop_button_that_leaves_the_question(world, time_machine):
    (ann,) = await world.board()
    await days_pass(world, time_machine, 1, ann.chat)
    assert "/remind" in (await ann.tap("Stop these")).text
    assert is_card(ann.chat.last)
    assert await days_pass(world, time_machine, 3, ann.chat) == []


async def test_nothing_is_pushed_when_nothing_is_worth_asking(world, time_machine):
    (ann,) = await world.board(items=CAFES[:3])
    await ann.answer(3, in_order(CAFES))
    assert await days_pass(world, time_machine, 2, ann.chat) == []
    await ann.send("/add Newcomer")
    assert len(await days_pass(world, time_machine, 1, ann.chat)) == 1


async def test_a_reminder_keeps_its_local_time_across_daylight_saving(world, time_machine):
    (ann,) = await world.board()
    assert "Mon, Sat, Sun, at 9:00" in (await ann.send("/remind sat-mon at 9am, London")).text
    arrivals = await days_pass(world, time_machine, 7, ann.chat, answering(ann))
    local = [at.astimezone(ZoneInfo("Europe/London")) for at in arrivals]
    assert [(at.day, at.hour) for at in local] == [(27, 9), (28, 9), (29, 9)]
    assert [at.hour for at in arrivals] == [9, 8, 8]


async def test_reminders_can_be_set_by_buttons_alone(world):
    (ann,) = await world.board()
    await ann.send("/remind")
    for label in ("Sat", "Sun", "19:00"):
        await ann.tap(label)
    assert "don't know “Atlantis”" in (await ann.send("Atlantis")).text
    settings = await ann.send("new york")
    assert "weekdays, at 19:00" in settings.text and "New York time" in settings.text
    await ann.tap("Turn off")
    assert "off" in settings.text


async def test_there_is_no_burst_after_downtime(world, time_machine):
    (ann,) = await world.board()
    await world.stop()
    time_machine.shift(timedelta(days=5, hours=9))
    await world.start()
    arrivals = await days_pass(world, time_machine, 1, ann.chat)
    assert [at.hour for at in arrivals] == [MONDAY.hour]


@pytest.mark.parametrize("is_told", [True, False])
async def test_once_blocked_the_bot_stops_trying(world, time_machine, is_told):
    (ann,) = await world.board()
    if is_told:
        ann.user.block()
    else:
        refusal = "Forbidden: bot was blocked by the user"
        world.telegram.faults.fail("sendMessage", code=403, description=refusal)
    await world.settle()
    before = len(world.telegram.calls_to("sendMessage"))
    await days_pass(world, time_machine, 3, ann.chat)
    assert len(world.telegram.calls_to("sendMessage")) - before == (not is_told)


async def test_a_group_gets_a_scheduled_question_in_its_topic_only_if_it_asks(world, time_machine):
    (ann,) = await world.board()
    bob = world.friend("Bob")
    forum = await world.group(ann, bob, forum=True)
    assert await days_pass(world, time_machine, 1, forum) == []
    topic = ann.user.open_topic(forum, "Coffee")
    await ann.send("/remind daily 12:00", forum, topic=topic)
    assert len(await days_pass(world, time_machine, 3, forum, answering(bob))) == 3
    assert forum.last.topic == topic
    assert len(world.standing_answers()) == 3
    await bob.tap(forum.last.button("Stop these"))
    assert await days_pass(world, time_machine, 1, forum) == []
    assert bob.chat.messages == []


async def test_the_digest_comes_weekly_and_only_when_something_changed(world, time_machine):
    (ann,) = await world.board(items=CAFES[:3])
    group = await world.group(ann)
    await ann.answer(3, in_order(CAFES))
    await ann.send("/digest fri 17:00", group)
    arrivals = await days_pass(world, time_machine, 12, group)
    assert [at.day for at in arrivals] == [26]
    await ann.send("/add Newcomer")
    await ann.answer(3, in_order(["Newcomer", *CAFES]))
    assert len(await days_pass(world, time_machine, 7, group)) == 1
    assert "🥇 Newcomer 🆕" in group.last.text
