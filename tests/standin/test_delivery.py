import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram.error import BadRequest, Conflict, InvalidToken, NetworkError, RetryAfter, TimedOut

from bot.standin import Call
from tests.standin import spec
from tests.standin.conftest import bot_for

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


async def test_an_update_comes_again_until_a_later_offset_confirms_it(telegram, bot, ann):
    first, second = ann.send("One").update_id, ann.send("Two").update_id
    assert [update.update_id for update in await bot.get_updates(limit=1)] == [first]
    assert first not in telegram.updates.confirmed
    assert [update.update_id for update in await bot.get_updates(offset=second)] == [second]
    assert first in telegram.updates.confirmed
    assert list(telegram.updates.pending) == [second]


async def test_a_second_poller_ends_the_first_and_waits_for_news(telegram, bot, ann):
    async with bot_for(telegram) as rival:
        polls = [asyncio.create_task(poller.get_updates(timeout=30)) for poller in (bot, rival)]
        [earlier], [later] = await asyncio.wait(polls, return_when=asyncio.FIRST_COMPLETED)
        assert isinstance(earlier.exception(), Conflict)
        ann.send("News")
        assert (await later)[0].message.text == "News"


async def test_taps_expire_long_before_messages(telegram, ann, news):
    tap = ann.tap_data(ann.send("Hello"), "data")
    telegram.skip(151)
    assert [update.message.text for update in await news()] == ["Hello"]
    assert telegram.updates.expired == {tap.update_id}


async def test_raw_updates_pass_unchecked(telegram, news):
    telegram.updates.add_raw({"novelty": {"a": 1}})
    [update] = await news()
    assert update.api_kwargs == {"novelty": {"a": 1}}


async def test_a_webhook_gets_each_update_in_order_until_it_accepts(telegram, bot, ann):
    received = []

    async def hook(request):
        text = (await request.json())["message"]["text"]
        received.append((text, request.headers["X-Telegram-Bot-Api-Secret-Token"]))
        return web.Response(status=500 if len(received) == 1 else 200)

    async with RawTestServer(hook) as server:
        await bot.set_webhook(str(server.make_url("/hook")), secret_token="123")
        with pytest.raises(Conflict, match="webhook is active"):
            await bot.get_updates()
        ann.send("One")
        last = ann.send("Two")
        await telegram.until(lambda: last.update_id in telegram.updates.confirmed)
        await bot.delete_webhook()
    assert received == [("One", "123"), ("One", "123"), ("Two", "123")]
    assert await bot.get_updates() == ()


async def test_webhooks_stay_on_loopback(telegram, bot):
    # Nothing is pending, so nothing would be sent even if the address were accepted.
    with pytest.raises(BadRequest, match="loopback only"):
        await bot.set_webhook("https://hook.invalid/")
    assert telegram.updates.webhook_url == ""


async def test_a_wrong_token_is_refused(telegram):
    with pytest.raises(InvalidToken):
        async with bot_for(telegram, token="1:wrong"):
            pass


async def test_errors_strike_as_often_as_asked_and_take_no_effect(telegram, bot, ann):
    telegram.faults.fail("sendMessage", times=2)
    telegram.faults.throttle("sendMessage", retry_after=7, chat_id=ann.id)
    for error in NetworkError, NetworkError, RetryAfter:
        with pytest.raises(error):
            await bot.send_message(ann.id, "Hello")
    await bot.send_message(ann.id, "Hello")
    assert [call.ok for call in telegram.calls_to("sendMessage")] == [False, False, False, True]
    assert len(ann.chat.bot_messages) == 1


@pytest.mark.parametrize(("when", "delivered"), [("before", 0), ("after", 1)])
async def test_a_dropped_call_may_have_taken_effect(telegram, bot, ann, when, delivered):
    telegram.faults.drop("sendMessage", when)
    with pytest.raises(NetworkError):
        await bot.send_message(ann.id, "Hello")
    assert len(ann.chat.bot_messages) == delivered


async def test_a_call_that_timed_out_still_arrives(telegram, bot, ann):
    telegram.faults.delay("sendMessage", 0.3)
    arrival = asyncio.create_task(telegram.next_call("sendMessage"))
    with pytest.raises(TimedOut):
        await bot.send_message(ann.id, "Late", read_timeout=0.02)
    assert (await arrival).parameters["text"] == ann.chat.last.text == "Late"


@pytest.mark.parametrize("telegram", [{"flood_limits": True}], indirect=True)
async def test_a_group_takes_twenty_messages_and_edits_a_minute(telegram, bot, ann, group):
    sent = await bot.send_message(group.id, "Count")
    for count in range(19):
        await sent.edit_text(str(count))
    with pytest.raises(RetryAfter):
        await bot.send_message(group.id, "More")
    await bot.send_message(ann.id, "Elsewhere")
    telegram.skip(60)
    await bot.send_message(group.id, "More")


@pytest.mark.skipif(not spec.AVAILABLE, reason=spec.MISSING)
def test_the_check_against_the_api_description_finds_departures():
    keyboard = {"inline_keyboard": [[{"text": 1}]]}
    parameters = {"chat_id": 1, "colour": "red", "reply_markup": keyboard}
    assert spec.call_problems(Call("sendMessage", parameters, 0, {"ok": True, "result": 1})) == [
        "sendMessage.text: missing",
        "sendMessage.colour: unknown",
        "sendMessage.reply_markup.inline_keyboard[0][0].text: 1 is no String",
        "sendMessage.result: 1 is no Message",
    ]
    assert spec.update_problems({"update_id": "1"}) == ["update.update_id: '1' is no Integer"]
