"""Who waits for whom. Each test goes by the order of events, not by their timing."""

from datetime import UTC, datetime

import aiohttp
from sqlalchemy import update

from storage.models import Reminder
from tests.process.boards import SMALL, Player, seed
from tests.process.running import crosswise, once, only


@only(("sqlite", "webhook"), ("postgresql", "polling"))
async def test_each_persons_taps_keep_their_order_and_count_once(deployment):
    players = [Player(deployment.telegram, name) for name in ("Ann", "Bob", "Cy")]
    seed(deployment.database_url, ([player.user for player in players], (2, 1, 0)))
    await deployment.start()
    updates = deployment.telegram.updates
    for player in players:
        await player.open("/vs Café 0, Café 1")
    for turn in range(36):
        repeated = updates.pending[players[turn % 3].tap(turn % 5 + 1).update_id]
    await deployment.settle()
    updates.add_raw(repeated)
    await deployment.settle()
    assert [player.stored(deployment) for player in players] == [each.given for each in players]


@crosswise
async def test_slow_work_delays_no_other_chat(deployment, ann):
    telegram = deployment.telegram
    ranker, drawer, importer = slow = [Player(telegram, name) for name in ("Bob", "Cy", "Di")]
    seed(
        deployment.database_url,
        ([ranker.user], (1500, 1, 3000)),
        ([drawer.user, importer.user], (5, 1, 10)),
    )
    await deployment.start()
    await ann.open()
    await ann.answer()
    chart = (await drawer.send("/top")).button("Chart")
    group = telegram.group("Friends", ann.user)
    telegram.faults.throttle("sendMessage", retry_after=60, chat_id=group.id)
    ann.user.add(telegram.bot, group)
    await telegram.next_call("sendMessage")
    before = [len(each.user.chat.bot_messages) for each in slow]

    importer.user.send_document("list.yaml", "".join(f"- n{n}\n" for n in range(4000)).encode())
    ranker.user.send("/ask")
    drawer.user.tap(chart)
    await telegram.until(lambda: telegram.calls_to("getFile") and not telegram.updates.pending)
    await ann.answer()
    assert [len(each.user.chat.bot_messages) for each in slow] == before
    assert group.bot_messages == []


@once
async def test_one_persons_flood_is_slowed_and_nobody_elses_tap(deployment, ann):
    telegram, eve = deployment.telegram, Player(deployment.telegram, "Eve")
    await deployment.start(flood_limit=5)
    await ann.open()
    for _ in range(200):
        eve.user.send("/help")
    await ann.answer(2)
    await telegram.until(lambda: len(eve.user.chat.bot_messages) >= 5)
    assert len(telegram.calls_to("sendMessage")) <= 1 + 2 * 5  # her card, and two spans' worth


@once
async def test_a_burst_of_reminders_keeps_to_the_limits_and_behind_taps(deployment, ann):
    telegram = deployment.telegram
    others = [telegram.user(f"Friend {n}") for n in range(40)]
    seed(deployment.database_url, (others, SMALL))
    await deployment.start(rate_limit=True, tick_seconds=0.05)
    await ann.open()
    with deployment.database.session.begin() as session:
        due = update(Reminder).where(Reminder.person_id > 1).values(due_at=datetime.now(UTC))
        session.execute(due)
    await telegram.until(lambda: sum(len(each.chat.bot_messages) for each in others) >= 15)
    await ann.answer()
    assert not others[-1].chat.bot_messages
    await telegram.until(lambda: all(each.chat.bot_messages for each in others), seconds=60)
    assert [call.error for call in telegram.calls if not call.ok] == []
    assert len(telegram.calls_to("sendMessage")) == 1 + len(others)


@only(("sqlite", "webhook"))
async def test_the_webhook_takes_nothing_without_its_secret(deployment, ann):
    bot, telegram = await deployment.start(), deployment.telegram
    secret = telegram.calls_to("setWebhook")[0].parameters["secret_token"]
    chat = ann.user.chat.to_json()
    message = {"message_id": 1, "date": 1, "chat": chat, "from": ann.user.to_json(), "text": "/ask"}
    forged = {"update_id": 1, "message": message}

    async def post(offered, **body):
        headers = {"X-Telegram-Bot-Api-Secret-Token": offered} if offered is not None else {}
        async with aiohttp.request("POST", deployment.url, headers=headers, **body) as response:
            return response.status

    for offered in (None, "", secret[:-1], secret + "0", "é", telegram.token):
        assert await post(offered, json=forged) == 403
    for junk in (b"", b"\xff", b"[]", b'{"update_id": "1"}'):
        assert await post(secret, data=junk) == 400
    await deployment.settle()
    assert ann.user.chat.bot_messages == []
    assert await post(secret, json=forged) == 200
    await telegram.until(lambda: ann.user.chat.bot_messages)
    assert "ERROR" not in bot.output
