import io

import pytest
from PIL import Image
from telegram import BotCommandScopeAllGroupChats, ForceReply
from telegram import InlineKeyboardButton as Key
from telegram import InlineKeyboardMarkup as Keyboard
from telegram.error import BadRequest, Forbidden

YES = Keyboard([[Key("Yes", callback_data="yes")]])


def png(width, height):
    content = io.BytesIO()
    Image.new("1", (width, height)).save(content, "png")
    return content.getvalue()


async def test_html_becomes_text_with_entities_counted_in_utf16(bot, ann):
    html = ' 😀 <b>A &amp; <i>B</i></b> <a href="https://example.org/?a&amp;b">c</a> /top '
    sent = await bot.send_message(ann.id, html, parse_mode="HTML")
    assert ann.chat.last.text == "😀 A & B c /top"
    assert ann.chat.last.html == html
    assert [(entity.type, text) for entity, text in sent.parse_entities().items()] == [
        ("bold", "A & B"),
        ("italic", "B"),
        ("text_link", "c"),
        ("bot_command", "/top"),
    ]
    assert sent.entities[2].url == "https://example.org/?a&b"


@pytest.mark.parametrize(
    ("html", "error"),
    [
        ("café<x>", 'unsupported start tag "x" at byte offset 5'),
        ("1 < 2", 'unsupported start tag "" at byte offset 2'),
        ("a <b", "unclosed start tag"),
        ("<b>a", "can't find end tag"),
        ("a</b>", "unexpected end tag"),
        ("<b><i>a</b></i>", "unmatched end tag"),
        ("<b> </b>", "message text is empty"),
        pytest.param("😀" * 4097, "message is too long", id="long"),
        pytest.param("<b></b>" * 5000 + "a", "text is too long", id="long markup"),
    ],
)
async def test_bad_text_is_refused(bot, ann, html, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(ann.id, html, parse_mode="HTML")
    assert ann.chat.bot_messages == []


async def test_length_is_counted_in_code_points_without_markup(bot, ann):
    await bot.send_message(ann.id, f"<b>{'😀' * 4096}</b>", parse_mode="HTML")
    assert len(ann.chat.last.text) == 4096


async def test_text_that_looks_like_json_stays_text(bot, ann):
    assert (await bot.send_message(ann.id, "1917")).text == "1917"


async def test_formatting_past_a_hundred_entities_is_ignored(bot, ann):
    sent = await bot.send_message(ann.id, "<b>a</b> " * 101, parse_mode="HTML")
    assert len(sent.entities) == 100


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ([[Key("a", callback_data="é" * 33)]], "button_data_invalid"),
        ([[Key("a", callback_data="a")] * 9], "reply markup is too long"),
        ([[Key("a", callback_data="a")]] * 101, "reply markup is too long"),
        ([[Key("a", url="nowhere")]], "button_url_invalid"),
        ([[Key("a")]], "text buttons"),
    ],
)
async def test_bad_keyboards_are_refused(bot, ann, rows, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(ann.id, "Hello", reply_markup=Keyboard(rows))


async def test_an_edit_must_change_something_and_drops_an_omitted_keyboard(bot, ann):
    sent = await bot.send_message(ann.id, "One", reply_markup=YES)
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("One", reply_markup=YES)
    await sent.edit_text("Two")
    assert (ann.chat.last.text, ann.chat.last.buttons) == ("Two", [])
    await sent.edit_reply_markup(YES)
    assert ann.chat.last.button("yes").data == "yes"


async def test_only_the_bots_own_plain_messages_can_be_edited(bot, ann):
    photo = await bot.send_photo(ann.id, png(10, 10))
    prompt = await bot.send_message(ann.id, "Name?", reply_markup=ForceReply())
    for message_id, error in [
        (ann.chat.messages[0].id, "can't be edited"),
        (prompt.id, "can't be edited"),
        (photo.id, "no text in the message"),
        (99, "to edit not found"),
    ]:
        with pytest.raises(BadRequest, match=error):
            await bot.edit_message_text("New", ann.id, message_id)


async def test_messages_can_be_deleted_for_two_days(telegram, bot, ann):
    first, second = [await bot.send_message(ann.id, text) for text in "ab"]
    await second.delete()
    assert ann.chat.last.text == "a"
    telegram.skip(49 * 3600)
    with pytest.raises(BadRequest, match="can't be deleted"):
        await first.delete()


async def test_a_tap_is_answered_once_and_in_time(telegram, bot, ann, news):
    await bot.send_message(ann.id, "Well?", reply_markup=YES)
    tap, late = (ann.tap(ann.chat.last.button("Yes")) for _ in range(2))
    query = (await news())[0].callback_query
    assert (query.data, query.from_user.id, query.message.text) == ("yes", ann.id, "Well?")
    with pytest.raises(BadRequest, match="too_long"):
        await query.answer("a" * 201)
    with pytest.raises(BadRequest, match="Url_invalid"):
        await query.answer(url="https://example.org")
    link = f"https://t.me/{telegram.username}?start=abc"
    await query.answer("Noted", show_alert=True, url=link)
    assert (tap.answered, tap.text, tap.alert, tap.url) == (True, "Noted", True, link)
    with pytest.raises(BadRequest, match="too old"):
        await query.answer()
    telegram.skip(20)
    with pytest.raises(BadRequest, match="too old"):
        await bot.answer_callback_query(late.id)


async def test_a_tap_can_carry_any_data_and_an_inaccessible_message(bot, ann, news):
    await bot.send_message(ann.id, "Well?", reply_markup=YES)
    ann.tap_data(ann.chat.last, "other", inaccessible=True)
    [update] = await news()
    assert update.callback_query.data == "other"
    assert not update.callback_query.message.is_accessible


async def test_files_travel_both_ways(bot, ann, news):
    await bot.send_chat_action(ann.id, "upload_document")
    await bot.send_document(ann.id, b"a,b", filename="cafés.csv", caption="Yours")
    document = ann.chat.last.document
    assert (document.name, document.content, ann.chat.last.text) == ("cafés.csv", b"a,b", "Yours")
    ann.send_document("list.txt", b"tea", caption="/import")
    ann.send_document("large.txt", bytes(20 * 2**20 + 1))
    small, large = (update.message for update in await news())
    assert (small.caption, small.text) == ("/import", None)
    assert await (await small.document.get_file()).download_as_bytearray() == b"tea"
    with pytest.raises(BadRequest, match="too big"):
        await large.document.get_file()


async def test_photos_keep_to_telegrams_limits(bot, ann):
    sent = await bot.send_photo(ann.id, png(200, 10))
    assert (sent.photo[0].width, ann.chat.last.photo.content) == (200, png(200, 10))
    for content in png(201, 10), png(5001, 5000), b"no picture":
        with pytest.raises(BadRequest):
            await bot.send_photo(ann.id, content)
    with pytest.raises(BadRequest, match="caption is too long"):
        await bot.send_photo(ann.id, png(10, 10), caption="a" * 1025)


async def test_the_bot_writes_only_to_people_who_let_it(telegram, bot, ann, news):
    with pytest.raises(BadRequest, match="Chat not found"):
        await bot.send_message(42, "Hello")
    with pytest.raises(Forbidden, match="can't initiate"):
        await bot.send_message(telegram.user("Ann").id, "Hello")
    ann.block()
    with pytest.raises(Forbidden, match="blocked by the user"):
        await bot.send_message(ann.id, "Hello")
    [update] = await news()
    assert update.my_chat_member.new_chat_member.status == "kicked"


async def test_a_long_paste_is_split_between_lines(ann, news):
    lines = [f"Film number {number}" for number in range(600)]
    ann.send("\n".join(lines))
    parts = [update.message.text for update in await news()]
    assert len(parts) == 3
    assert "\n".join(parts).splitlines() == lines


async def test_edits_replies_and_venues_reach_the_bot(bot, ann, news):
    prompt = await bot.send_message(ann.id, "Name?", reply_markup=ForceReply())
    assert ann.chat.last.forces_reply
    ann.edit(ann.send("Tae", reply_to=ann.chat.last), "Tea")
    ann.send_venue("Kiln", "1 High Street")
    reply, edit, venue = await news()
    assert reply.message.reply_to_message.id == prompt.id
    assert (reply.message.text, edit.edited_message.text) == ("Tae", "Tea")
    assert venue.message.venue.title == "Kiln"


async def test_each_chat_shows_the_menu_of_its_scope(telegram, bot, ann, group):
    await bot.set_my_commands([("ask", "Ask me")])
    await bot.set_my_commands([("top", "Ranking")], scope=BotCommandScopeAllGroupChats())
    await bot.set_my_description("Long")
    await bot.set_my_short_description("Short")
    assert [telegram.menu(chat)[0]["command"] for chat in (ann.chat, group)] == ["ask", "top"]
    assert (telegram.description, telegram.short_description) == ("Long", "Short")
    with pytest.raises(BadRequest):
        await bot.set_my_commands([("Top", "Ranking")])
