import pytest
from telegram.error import BadRequest, ChatMigrated, Forbidden


async def test_privacy_mode_passes_only_what_is_meant_for_the_bot(telegram, bot, ann, group, news):
    for text in "Hello", "/top", "/top@other_bot", "@tossup_bot hello", "/ask@Tossup_Bot":
        ann.send(text, group)
    await bot.send_message(group.id, "Here")
    ann.send("/help", group)
    ann.send("A reply", reply_to=group.last)
    ann.send_document("list.txt", b"tea", group, caption="/import@tossup_bot")
    ann.promote(telegram.bot, group)
    ann.send("Anything", group)
    heard = [update.message.text for update in await news() if update.message]
    assert heard == ["/ask@Tossup_Bot", "/help", "A reply", "Anything"]


async def test_links_start_the_bot_in_private_or_in_a_group(telegram, ann, news):
    ann.open("https://t.me/tossup_bot?start=a-b")
    ann.open("t.me/tossup_bot?startgroup=c", telegram.group("New", ann))
    private, added, joined, started = await news()
    assert private.message.text == "/start a-b"
    assert added.my_chat_member.new_chat_member.status == "member"
    assert joined.message.new_chat_members[0].is_bot
    assert started.message.text == "/start@tossup_bot c"
    with pytest.raises(ValueError, match="does not lead"):
        ann.open("https://t.me/tossup_bot?start=" + "a" * 65)


async def test_an_anonymous_admin_is_not_named(ann, group, news):
    ann.send("/top@tossup_bot", group, anonymous=True)
    [update] = await news()
    assert (update.message.from_user.id, update.message.sender_chat.id) == (1087968824, group.id)


async def test_topics_are_kept_apart(telegram, bot, ann, news):
    forum = telegram.group("Forum", ann, forum=True)
    ann.add(telegram.bot, forum)
    topic = ann.open_topic(forum, "Coffee")
    ann.send("/top@tossup_bot", forum, topic=topic)
    message = (await news())[-1].message
    assert message.is_topic_message
    assert message.reply_to_message.forum_topic_created.name == "Coffee"
    await message.reply_text("Here")
    assert forum.last.topic == topic
    with pytest.raises(BadRequest, match="thread not found"):
        await bot.send_message(forum.id, "General", message_thread_id=1)
    forum.topics[topic] = False
    with pytest.raises(BadRequest, match="Topic_closed"):
        await message.reply_text("Again")


async def test_a_reply_to_a_deleted_message_fails_unless_allowed(ann, group, news):
    group.delete(ann.send("/top@tossup_bot", group))
    [update] = await news()
    with pytest.raises(BadRequest, match="replied not found"):
        await update.message.reply_text("Here")
    await update.message.reply_text("Here", allow_sending_without_reply=True)
    assert group.last.reply_to is None


async def test_migration_changes_the_id(bot, group, news):
    supergroup = group.migrate()
    old, new = (update.message for update in await news())
    assert (old.migrate_to_chat_id, new.migrate_from_chat_id) == (supergroup.id, group.id)
    with pytest.raises(ChatMigrated) as moved:
        await bot.send_message(group.id, "Hello")
    await bot.send_message(moved.value.new_chat_id, "Hello")
    assert supergroup.last.text == "Hello"


async def test_chat_member_updates_need_an_admin_who_asked(telegram, bot, ann, group, news):
    ben = telegram.user("Ben")
    await news(allowed_updates=["message", "chat_member"])
    ben.join(group)
    assert (await bot.get_chat_member(group.id, ben.id)).status == "member"
    ann.promote(telegram.bot, group)
    ben.leave(group)
    joined, changed, left = await news()
    assert joined.message.new_chat_members[0].id == left.message.left_chat_member.id == ben.id
    assert changed.chat_member.new_chat_member.status == "left"
    admins = await bot.get_chat_administrators(group.id)
    assert [admin.user.id for admin in admins] == [ann.id, bot.id]


async def test_a_muted_or_kicked_bot_cannot_write(telegram, bot, ann, group):
    group.bot_muted = True
    with pytest.raises(BadRequest, match="enough rights to send text messages"):
        await bot.send_message(group.id, "Hello")
    ann.remove(telegram.bot, group)
    with pytest.raises(Forbidden, match="kicked from the group chat"):
        await bot.send_message(group.id, "Hello")
