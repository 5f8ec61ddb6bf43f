import re

import pytest

from bot.chat.routes import COMMANDS
from storage.models import Board
from tests.world import CAFES, in_order, is_card, labels, ranked


async def test_a_new_user_reaches_a_question_in_three_steps(world):
    ann = world.friend("Ann")
    await ann.send("/start")
    await ann.tap("Cafés")
    card = await ann.send("\n".join(CAFES))
    assert is_card(card)
    assert "1 of 7" in card.text


async def test_the_cafe_template_words_each_criterion_its_own_way(world):
    ann = world.friend("Ann")
    await ann.send("/start")
    await ann.tap("Cafés", times=2)
    await ann.send("\n".join(CAFES))
    cards = [
        (await ann.send(f"/ask {name}")).text for name in ("laptop", "reading", "meet", "group")
    ]
    assert len({card.splitlines()[1] for card in cards}) == 4
    assert len(world.rows(Board)) == 1


async def test_a_stranger_is_told_to_ask_for_an_invite_unless_the_bot_is_open(world):
    await world.board()
    eve = world.friend("Eve")
    assert "invite" in (await eve.send("/start")).text
    assert "invite" in (await eve.send("/new Mine")).text
    assert len(world.rows(Board)) == 1
    await world.restart(open=True)
    await eve.send("/new Mine")
    assert len(world.rows(Board)) == 2


async def test_a_friend_joins_by_an_unguessable_link_and_hears_what_is_private(world):
    (ann,) = await world.board()
    link = await ann.invite_link()
    assert len(link.partition("=")[2]) >= 32
    bob = world.friend("Bob")
    assert "no longer works" in (await bob.open(link[:-1] + "x")).text
    assert "sees everything" in (await bob.open(link)).text
    assert is_card(await bob.send("/ask"))
    assert "Pubs" in (await bob.send("/new Pubs")).text


@pytest.mark.parametrize("typed", ["LAPTOP", "lap", "latpop"])
async def test_top_finds_a_criterion_in_any_case_by_prefix_or_with_a_typo(world, typed):
    (ann,) = await world.board(criteria="reading, laptop")
    await ann.answer(15, in_order(CAFES), "/ask laptop")
    ranking = await ann.send(f"/top {typed}")
    assert ranking.text.startswith("Cafés · Laptop")
    assert ranked(ranking) == CAFES


async def test_an_unknown_criterion_gets_buttons_for_the_real_ones(world):
    (ann,) = await world.board(criteria="laptop, reading")
    reply = await ann.send("/top wifi")
    assert "no criterion called “wifi”" in reply.text
    await ann.tap("reading")
    assert reply.text.startswith("Cafés · Reading")


async def test_overall_makes_way_only_while_it_has_no_answers(world):
    (ann,) = await world.board(criteria="laptop")
    assert "Overall" not in (await ann.send("/criteria")).text
    await ann.send("/new Films")
    await ann.send("/add Dune, Heat")
    await ann.say_prefers("Dune", "Heat")
    assert "Overall" in (await ann.send("/criteria music")).text


async def test_the_menus_are_short_and_help_lists_every_command(world):
    (ann,) = await world.board()
    group = await world.group(ann)
    menus = [{each["command"] for each in world.telegram.menu(chat)} for chat in (ann.chat, group)]
    assert menus[0] != menus[1]
    assert all(len(menu) == 8 and menu <= COMMANDS.keys() for menu in menus)
    in_private, in_group = (await ann.send("/help")).text, (await ann.send("/help", group)).text
    assert set(re.findall(r"/(\w+)", in_private + "\n" + in_group)) == COMMANDS.keys() - {"start"}
    assert "/top@tossup_bot" in in_group


async def test_every_command_without_its_argument_offers_buttons_or_a_file(world):
    (ann,) = await world.board()
    await ann.answer(3, in_order(CAFES))
    for name in COMMANDS.keys() - {"digest", "import"}:
        reply = await ann.send(f"/{name}")
        assert labels(reply) or reply.document or reply.photo, name


async def test_an_unknown_command_gets_a_suggestion(world):
    (ann,) = await world.board()
    assert "/history" in (await ann.send("/histroy")).text
