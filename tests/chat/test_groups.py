import pytest

from storage.models import Answer, Board, Member
from tests.world import CAFES, in_order, is_card, labels, pair_on


async def test_everyone_answers_the_group_card_for_themselves_and_it_is_never_edited(world):
    (ann,) = await world.board()
    bob, cy = world.friend("Bob"), world.friend("Cy")
    group = await world.group(ann, bob, cy)
    card = await bob.send("/ask", group)
    first, last = pair_on(card)
    joining = await bob.tap(card.buttons[0][0])
    assert joining.alert and "sees everything" in joining.text
    await cy.tap(card.buttons[1][1])
    assert (await bob.tap(card.buttons[0][0])).text == f"✓ {first} over {last}, clearly"
    assert (await cy.tap(card.buttons[2][0])).text == f"✓ {first} and {last} about the same"
    assert sorted(answer.weight for answer in world.standing_answers()) == [0, 1]
    assert world.telegram.calls_to("editMessageText") == []
    assert group.last is card


async def test_next_posts_one_card_however_many_tap_it(world):
    ann, bob = await world.board(friends=["Bob"], criteria="laptop, reading")
    group = await world.group(ann, bob)
    card = await ann.send("/ask reading", group)
    ann.user.tap(card.button("Next"))
    await bob.tap(card.button("Next"))
    assert group.bot_messages[-2] is card
    assert "Reading" in group.last.text
    await bob.tap(card.buttons[0][0])
    assert len(world.rows(Answer)) == 1


async def test_a_board_is_made_and_filled_in_a_group_in_privacy_mode(world):
    ann, bob = world.friend("Ann"), world.friend("Bob")
    group = await world.group(ann, bob, board=None)
    prompt = await ann.send("/new Pubs", group)
    await bob.send("Not mine to answer", group, reply_to=prompt)
    await ann.send("Just chatting", group)
    assert "Added 2" in (await ann.send("Crown\nAnchor", group, reply_to=prompt)).text
    assert set(pair_on(await bob.send("/ask", group))) == {"Crown", "Anchor"}


async def test_a_button_takes_someone_who_never_opened_the_bot_to_private_rounds(world):
    (ann,) = await world.board()
    bob, eve = world.friend("Bob"), world.friend("Eve")
    group = await world.group(ann, bob)
    link = (await bob.tap(group.last.button("Private round"))).url
    assert is_card(await bob.open(link))
    assert "sees everything" in bob.chat.bot_messages[0].text
    assert "not open to you" in (await eve.open(link)).text


@pytest.mark.parametrize("command", ["/mytop", "/history"])
async def test_a_personal_reply_never_goes_to_a_group(world, command):
    (ann,) = await world.board()
    await ann.answer(3, in_order(CAFES))
    group = await world.group(ann)
    pointer = await ann.send(command, group)
    assert not any(name in pointer.text for name in CAFES)
    reply = await ann.open((await ann.tap(pointer.buttons[0][0])).url)
    assert "Your" in reply.text


async def test_only_its_admin_brings_a_board_to_a_group_or_takes_it_away(world):
    ann, bob = await world.board(friends=["Bob"])
    group = await world.group(ann, bob, board=None)
    assert "not the admin" in (await bob.send("/attach Cafés", group)).text
    link = (await ann.send("/attach")).button("Cafés").url
    assert "not the admin" in (await bob.open(link, group)).text
    assert "This group's board" in (await ann.open(link, group)).text
    card = await bob.send("/ask", group)
    detach = (await bob.send("/boards", group)).button("Detach")
    assert "admins" in (await bob.tap(detach)).text
    await ann.tap(detach)
    assert "not open" in (await bob.tap(card.buttons[0][0])).text


async def test_replies_stay_in_their_forum_topic(world):
    (ann,) = await world.board()
    forum = await world.group(ann, forum=True)
    topic = ann.user.open_topic(forum, "Coffee")
    card = await ann.send("/ask", forum, topic=topic)
    await ann.tap(card.button("Next"))
    assert (card.topic, forum.last.topic) == (topic, topic)
    await ann.send("/add", forum, topic=topic)
    await ann.send("Just chatting in the topic", forum, topic=topic)
    assert forum.last.forces_reply
    assert (await ann.send("/top", forum)).topic is None


async def test_an_anonymous_admin_is_never_taken_for_a_person(world):
    (ann,) = await world.board()
    group = await world.group(ann, supergroup=True)
    assert is_card(await ann.send("/ask", group, anonymous=True))
    ask_who = await ann.send("/new Pubs", group, anonymous=True)
    assert len(world.rows(Board)) == 1
    await ann.tap(ask_who.button("Go ahead"), times=2)
    assert len(world.rows(Board)) == 2
    assert len({member.person_id for member in world.rows(Member)}) == 1


async def test_a_supergroup_keeps_the_boards_members_and_links_of_its_group(world):
    (ann,) = await world.board()
    bob = world.friend("Bob")
    group = await world.group(ann, bob)
    link = await ann.invite_link()
    await bob.tap((await bob.send("/ask", group)).buttons[0][0])
    supergroup = group.migrate()
    await world.settle()
    await bob.tap((await bob.send("/ask", supergroup)).buttons[0][0])
    assert "Your 2 answers" in (await bob.send("/history")).text
    assert "You're in" in (await world.friend("Cy").open(link)).text
    bob.user.leave(supergroup)
    assert "Your 2 answers" not in (await bob.send("/history")).text


async def test_who_leaves_the_group_loses_only_the_access_that_came_with_it(world):
    ann, invited = await world.board(friends=["Ivy"])
    bob = world.friend("Bob")
    group = await world.group(ann, bob, invited)
    card = await ann.send("/ask", group)
    key = card.buttons[0][0]
    for friend in (bob, invited):
        await friend.tap(key)
        friend.user.leave(group)
    assert not is_card(await bob.send("/ask"))
    assert is_card(await invited.send("/ask"))
    assert len(world.standing_answers()) == 2
    bob.user.join(group)
    await bob.tap(key)
    assert is_card(await bob.send("/ask"))


async def test_each_chat_has_its_own_current_board_and_replies_name_it(world):
    (ann,) = await world.board()
    group = await world.group(ann)
    await ann.send("/new Films")
    await ann.send("/add Dune, Heat")
    old_card = await ann.send("/ask")
    assert (await ann.send("/top", group)).text.startswith("Cafés")
    assert "Films" not in labels(await ann.send("/boards", group))
    await ann.send("/boards")
    await ann.tap("Cafés")
    assert (await ann.send("/top")).text.startswith("Cafés")
    await ann.tap(old_card.buttons[0][0])
    assert old_card.text.startswith("Films")


async def test_a_friend_in_the_group_still_gets_the_pairs_that_others_used_up_in_private(world):
    (ann,) = await world.board(items=CAFES[:3])
    await ann.answer(3, in_order(CAFES))
    bob = world.friend("Bob")
    group = await world.group(ann, bob)
    assert not is_card(await ann.send("/ask", group))
    for _ in range(3):
        await bob.tap((await bob.send("/ask", group)).buttons[0][0])
    assert not is_card(await bob.send("/ask", group))
    assert len(world.standing_answers()) == 6


async def test_after_not_tried_on_a_group_card_the_toast_says_what_stands(world):
    (ann,) = await world.board()
    card = await ann.send("/ask", await world.group(ann))
    await ann.tap(card.buttons[0][0])
    assert "Your answer stays" in (await ann.tap(card.buttons[3][0])).text
    await ann.tap(card.buttons[0][0])
    assert "❌" not in labels(await ann.send("/tried")).partition("the rest")[0]


async def test_a_member_who_was_kicked_changes_nothing_in_the_group(world):
    ann, bob = await world.board(friends=["Bob"])
    group = await world.group(ann, bob)
    keys = [
        (await ann.send("/remind", group)).button("Turn on"),
        (await ann.send("/new", group)).button("Films"),
    ]
    ann.user.remove(bob.user, group)
    await world.settle()
    for key in keys:
        assert "people in the group" in (await bob.tap(key)).text


async def test_a_template_tapped_in_private_is_never_the_groups_board(world):
    ann = world.friend("Ann")
    group = await world.group(ann, board=None)
    await ann.tap(group.last.button("Films"))
    await ann.send("/new")
    await ann.tap("Films")
    await ann.send("Dune\nHeat")
    assert not is_card(await ann.send("/ask", group))


async def test_a_friends_reply_to_the_call_for_items_is_offered_too(world):
    ann, bob = await world.board(friends=["Bob"])
    group = await world.group(ann, bob)
    offer = await bob.send("Crown", group, reply_to=await ann.send("/add", group))
    await bob.tap(offer.button("Add it"))
    assert "Added: Crown" in offer.text
