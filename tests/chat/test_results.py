import re

from storage.models import Item
from tests.world import CAFES, in_order, labels, ranked

PNG = b"\x89PNG"


async def test_a_ranking_has_tiers_the_leaders_chance_and_says_whose_it_is(world):
    ann, bob = await world.board(friends=["Bob"])
    taste = {"Kettle": 3, "Harbour": 3, "Slow Pour": 0, "Attic": 0, "Mill": -3, "Lantern": -3}.get
    for friend in (ann, bob):
        await friend.answer(15, taste)
    ranking = await ann.send("/top")
    tiers = [set(re.findall(r"\d\. (.+)", block)) for block in ranking.text.split("\n\n")[1:]]
    assert tiers == [set(CAFES[:2]), set(CAFES[2:4]), set(CAFES[4:])]
    assert 35 < int(re.search(r"first: (\d+)%", ranking.text)[1]) < 65
    assert "The group's ranking" in ranking.text


async def test_my_own_list_follows_me_and_the_groups_follows_the_group(world):
    ann, *others = await world.board(items=CAFES[:4], friends=["Bob", "Cy", "Di"])
    await ann.answer(6, in_order(CAFES[::-1]))
    for friend in others:
        await friend.answer(6, in_order(CAFES))
    assert ranked(await ann.send("/top")) == CAFES[:4]
    assert ranked(await ann.send("/mytop")) == CAFES[3::-1]
    assert "Your own ranking" in ann.chat.last.text


async def test_a_later_criterion_leaves_answers_alone_and_starts_as_guesses(world):
    (ann,) = await world.board(criteria="laptop")
    await ann.answer(15, in_order(CAFES))
    await ann.send("/criteria reading")
    assert len(world.standing_answers()) == 15
    laptop = await ann.send("/top laptop")
    assert ranked(laptop) == CAFES and "guess" not in laptop.text
    await ann.say_prefers("Kettle", "Mill", "reading")
    assert (await ann.send("/top reading")).text.count("a guess") == len(CAFES) - 2
    leaders = await ann.send("/top")
    assert leaders.text.count("🥇 Kettle") == 2
    assert "Laptop | Reading" in labels(leaders)


async def test_a_long_ranking_comes_in_pages_that_cover_it(world):
    films = [f"Film {n}" for n in range(40)]
    (ann,) = await world.board(items=films)
    await ann.answer(2, in_order(films))
    page, seen = await ann.send("/top"), []
    for _ in range(3):
        seen += ranked(page)
        await ann.tap("›")
    assert sorted(seen) == sorted(films)


async def test_counts_wins_and_splits_need_three_contributors(world):
    ann, bob, cy = await world.board(friends=["Bob", "Cy"])

    async def screens():
        commands = ("/top", "/vs Mill, Attic", "/item Mill", "/divisive", "/stats")
        return "\n".join([(await cy.send(command)).text for command in commands])

    await ann.say_prefers("Mill", "Attic")
    await bob.say_prefers("Mill", "Attic")
    assert not re.search(r"(?i)tried it|head to head|beat|2 answers|Ann|Bob", await screens())
    assert "once three people" in await screens()
    await cy.say_prefers("Attic", "Mill")
    for sign in ("3 tried it", "2 for Mill, 1 for Attic", "Beat: Attic", "3 answers"):
        assert sign in await screens()


async def test_vs_keeps_disagreement_apart_from_ignorance(world):
    friends = await world.board(friends=["Bob", "Cy", "Di"])
    ann = friends[0]
    assert "don't know yet" in (await ann.send("/vs Kettle, Lantern")).text
    for friend, kettle in zip(friends, (4, 4, -4, -4), strict=True):
        taste = {"Kettle": kettle, "Lantern": -kettle, "Harbour": 2, "Mill": -2}
        await friend.answer(15, lambda name, taste=taste: taste.get(name, 0))
    assert "is split" in (await ann.send("/vs Kettle vs Lantern")).text
    assert "prefers Harbour: over 99%" in (await ann.send("/vs Mill or Harbour")).text
    assert set(ranked(await ann.send("/divisive"))[:2]) == {"Kettle", "Lantern"}


async def test_in_a_group_vs_takes_an_answer_without_showing_it(world):
    (ann,) = await world.board()
    group = await world.group(ann)
    duel = await ann.send("/vs Mill, Attic", group)
    before = duel.text
    await ann.tap(duel.buttons[0][1])
    assert duel.text == before
    assert "You said" not in (await ann.send("/vs Mill, Attic", group)).text
    assert "Beat" not in (await ann.send("/item Attic", group)).text
    assert "You said: Attic over Mill" in (await ann.send("/vs Mill, Attic")).text


async def test_the_three_pictures_arrive(world):
    (ann,) = await world.board()
    await ann.answer(4, in_order(CAFES))
    for command, label in (("/top", "Chart"), ("/vs Mill, Attic", "Picture"), ("/stats", "Pairs")):
        await ann.send(command)
        await ann.tap(label)
        assert ann.chat.last.photo.content.startswith(PNG)


async def test_the_bot_says_when_more_answers_would_change_little(world):
    (ann,) = await world.board()
    assert "will still sharpen" in (await ann.send("/stats")).text
    await ann.answer(15, in_order(CAFES))
    assert "would change little" in (await ann.send("/stats")).text


async def test_a_split_between_two_is_not_shown(world):
    ann, bob = await world.board(friends=["Bob"])
    await ann.answer(15, in_order(CAFES))
    await bob.answer(15, in_order(CAFES[::-1]))
    assert "either way" in (await ann.send("/vs Kettle, Lantern")).text


async def test_borrowed_scores_are_guesses_in_a_duel_and_at_a_rounds_end(world):
    (ann,) = await world.board(criteria="laptop, reading")
    await ann.answer(15, in_order(CAFES), "/ask laptop")
    assert "a guess" in (await ann.send("/vs Kettle, Lantern, reading")).text
    await ann.answer(1, in_order(CAFES), "/ask reading")
    for _ in range(6):
        await ann.tap("Skip")
    assert "a guess" in ann.chat.last.text


async def test_a_ranker_is_never_built_from_rows_that_a_handler_read_earlier(world):
    (ann,) = await world.board()
    with world.work() as work:
        read_earlier = work.get(Item, 1)
        await ann.send("/items Kettle")
        await ann.tap("Archive")
        with work.ranker(read_earlier.board_id) as ranker:
            assert ranker.retired == {"1"}
