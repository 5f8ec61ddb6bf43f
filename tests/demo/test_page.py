"""The page by itself, with the test playing the bot."""

import aiohttp
import pytest
from playwright.async_api import expect
from telegram import ForceReply
from telegram import InlineKeyboardButton as Key
from telegram import InlineKeyboardMarkup as Keyboard
from yarl import URL

from bot.demo import page
from bot.errors import BadSetting


@pytest.fixture
async def url(telegram, ann, group):
    async with page.serve(telegram, [ann], group, port=0) as url:
        yield url


async def next_update(news):
    [update] = await news(timeout=10)
    return update


async def test_words_stay_text_and_long_labels_are_cut(tab, url, bot, ann):
    markup = "<img src=x> & <b>"
    escaped = "&lt;img src=x&gt; &amp; &lt;b&gt;"
    keys = [Key(markup + " and a good deal more", callback_data="a"), Key("B", callback_data="b")]
    await bot.send_message(
        ann.id, f"😀 <b>{escaped} <i>in</i></b> out", "HTML", reply_markup=Keyboard([keys])
    )
    await tab.goto(url)
    await expect(tab.locator(".text b")).to_have_text(f"{markup} in")
    await expect(tab.locator(".text b i")).to_have_text("in")
    await tab.get_by_label("Message").fill(markup)
    await tab.keyboard.press("Enter")
    await expect(tab.locator(".mine .text").last).to_have_text(markup)
    assert await tab.locator("#messages img").count() == 0
    assert (await tab.locator("#phone").bounding_box())["width"] == 390
    sizes = "keys => keys.map(key => [key.offsetWidth, key.scrollWidth > key.clientWidth])"
    (first, cut), (second, whole_cut) = await tab.locator(".row button").evaluate_all(sizes)
    assert (cut, whole_cut) == (True, False)
    assert first == pytest.approx(second, abs=1)


async def test_a_taps_answer_is_a_toast_an_alert_or_a_way_to_the_private_chat(
    tab, url, bot, group, news
):
    await bot.send_message(
        group.id, "Well?", reply_markup=Keyboard([[Key("Yes", callback_data="y")]])
    )
    await tab.goto(url)
    await tab.get_by_role("button", name="Friends").click()

    async def tap_and_answer(**answer):
        await tab.get_by_role("button", name="Yes").click()
        await (await next_update(news)).callback_query.answer(**answer)

    await tap_and_answer(text="Noted")
    await expect(tab.get_by_role("status")).to_have_text("Noted")
    await tap_and_answer(text="Careful", show_alert=True)
    await expect(tab.get_by_role("dialog")).to_contain_text("Careful")
    await tab.get_by_role("button", name="OK", exact=True).click()
    await tap_and_answer(url="https://t.me/tossup_bot?start=code")
    await expect(tab.locator("#title")).to_have_text("Tossup")
    assert (await next_update(news)).message.text == "/start code"


async def test_prompts_commands_and_files_work_in_a_group(tab, url, bot, group, news):
    await bot.set_my_commands([("ask", "Ask me"), ("top", "The ranking")])
    await bot.send_document(group.id, b"a,b", filename="cafés.csv", caption="See /help")
    await tab.goto(url)
    await tab.get_by_role("button", name="Friends").click()
    async with tab.expect_download() as started:
        await tab.get_by_role("link", name="cafés.csv").click()
    download = await started.value
    assert download.suggested_filename == "cafés.csv"
    assert (await download.path()).read_bytes() == b"a,b"

    await tab.get_by_role("link", name="/help").click()
    assert (await next_update(news)).message.text == "/help@tossup_bot"
    await tab.get_by_label("Message").fill("/t")
    await expect(tab.locator("#menu button")).to_have_count(1)
    await tab.get_by_role("button", name="The ranking").click()
    assert (await next_update(news)).message.text == "/top@tossup_bot"

    prompt = await bot.send_message(group.id, "Which file?", reply_markup=ForceReply())
    await expect(tab.locator("#replying")).to_contain_text("Which file?")
    file = {"name": "list.txt", "mimeType": "text/plain", "buffer": b"Tea"}
    await tab.locator("#file").set_input_files(file)
    message = (await next_update(news)).message
    assert message.reply_to_message.id == prompt.id
    assert await (await message.document.get_file()).download_as_bytearray() == b"Tea"
    await expect(tab.locator("#replying")).to_be_hidden()


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("POST", {}),
        ("POST", {"Origin": "http://other.invalid"}),
        ("POST", {"Origin": "http://other.invalid", "Host": "other.invalid"}),
        ("GET", {"Origin": "null"}),
        ("GET", {"Host": "other.invalid"}),
    ],
)
async def test_other_origins_and_hosts_are_refused(url, ann, method, headers):
    path = f"people/{ann.id}/private" + ("/send" if method == "POST" else "")
    async with aiohttp.request(method, url + path, headers=headers, data="Hello") as response:
        assert response.status == 403
    assert [message.text for message in ann.chat.messages] == ["/start"]


async def test_a_port_in_use_is_named(url, telegram, ann, group):
    assert URL(url).host == "127.0.0.1"
    with pytest.raises(BadSetting, match=str(URL(url).port)):
        async with page.serve(telegram, [ann], group, URL(url).port):
            pass
