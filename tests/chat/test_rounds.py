from datetime import UTC, datetime

from storage.models import Answer, TriedMark
from tests.world import CAFES, in_order, is_card, key_for, labels, pair_on, ranked

MANY = [f"Café {letter}" for letter in "ABCDEFGHIJKL"]


async def test_the_card_has_its_rows_and_each_key_stores_its_weight(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    assert [len(row) for row in card.buttons] == [2, 2, 1, 2, 2]
    for row, column in [(0, 0), (1, 0), (2, 0), (1, 1), (0, 1)]:
        await ann.tap(card.buttons[row][column])
    assert [answer.weight for answer in world.rows(Answer)] == [1, 0.5, 0, -0.5, -1]
    assert ann.chat.last is card


async def test_a_round_shows_progress_and_ends_with_a_payoff(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    for position in range(1, 8):
        assert f"{position} of 7" in card.text
        await ann.tap(key_for(card, in_order(CAFES)))
    assert "You added 7 answers" in card.text
    assert "🥇" in card.text
    await ann.tap("Keep going")
    assert "1 of 7" in card.text


async def test_with_two_items_the_bot_asks_once_and_is_done(world):
    (ann,) = await world.board(items=CAFES[:2])
    card = await ann.send("/ask")
    await ann.tap(card.buttons[0][0])
    assert "All done" in card.text
    assert "All done" in (await ann.send("/ask")).text


async def test_no_pair_is_asked_twice_across_private_chat_group_and_restart(world):
    (ann,) = await world.board(items=CAFES[:5])
    group = await world.group(ann)
    asked = []
    for turn in range(11):
        if turn == 5:
            await world.restart()
        card = await ann.send("/ask", group if turn % 2 else None)
        if is_card(card):
            asked.append(frozenset(pair_on(card)))
            await ann.tap(card.buttons[1][0])
    assert len(asked) == len(set(asked)) == 10


async def test_ten_skips_bring_ten_pairs_and_move_no_score(world):
    (ann,) = await world.board()
    card, pairs = await ann.send("/ask"), set()
    for _ in range(10):
        if not is_card(card):
            await ann.tap("Keep going")
        pairs.add(frozenset(pair_on(card)))
        await ann.tap("Skip")
    await ann.tap(card.buttons[3][0])
    assert len(pairs) == 10
    assert world.rows(Answer) == []
    assert "No answers yet" in (await ann.send("/top")).text


async def test_not_tried_holds_on_every_criterion_until_taken_back(world):
    (ann,) = await world.board(items=CAFES[:3], criteria="laptop, reading")
    card = await ann.send("/ask")
    unknown = pair_on(card)[0]
    await ann.tap(card.buttons[3][0])
    seen = []
    assert await ann.answer(9, lambda name: seen.append(name) or 0) == 2
    assert unknown not in seen
    await ann.send("/tried")
    await ann.tap(f"❌ {unknown}")
    assert unknown in pair_on(await ann.send("/ask"))


async def test_a_double_tap_does_not_answer_the_next_question(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    await ann.tap(card.buttons[0][0], times=2)
    assert len(world.rows(Answer)) == 1
    assert "2 of 7" in card.text


async def test_undo_reaches_back_across_rounds_and_only_through_ones_own_answers(world):
    ann, bob = await world.board(friends=["Bob"])
    first_pair = pair_on(await ann.send("/ask"))
    await ann.tap(ann.chat.last.buttons[0][0])
    await bob.answer(2, in_order(CAFES))
    await ann.answer(9, in_order(CAFES))
    for _ in range(10):
        await ann.tap("Undo", times=2)
    assert pair_on(ann.chat.last) == first_pair
    assert "nothing to undo" in (await ann.tap("Undo")).text
    assert len(world.standing_answers()) == 2
    assert "Your 2 answers" in (await bob.send("/history")).text


async def test_undo_takes_back_not_tried_and_skip(world):
    (ann,) = await world.board(items=CAFES[:2])
    card = await ann.send("/ask")
    for key in ("Not tried", "Skip"):
        await ann.tap(next(b for row in card.buttons for b in row if key in b.text))
        assert not is_card(card)
        await ann.tap("Undo")
        assert is_card(card)
    assert [mark.tried for mark in world.rows(TriedMark)] == [False, None]


async def test_undo_brings_back_the_answer_that_was_replaced(world):
    (ann,) = await world.board(items=CAFES[:2])
    card = await ann.send("/ask")
    first, last = pair_on(card)
    await ann.say_prefers(last, first)
    await ann.tap(card.buttons[1][0])
    await ann.tap(card.button("Undo"))
    assert f"{last} over {first}, clearly" in (await ann.send("/history")).text


async def test_no_item_fills_more_than_three_questions_running(world):
    (ann,) = await world.board(items=MANY)
    await ann.answer(30, in_order(MANY))
    await ann.send("/add Newcomer")
    await ann.answer(10, in_order(["Newcomer", *MANY]))
    pairs = [{answer.first_id, answer.last_id} for answer in world.rows(Answer)]
    assert not any(set.intersection(*pairs[n : n + 4]) for n in range(len(pairs) - 3))
    assert len(MANY) + 1 in set.union(*pairs[30:37])


async def test_a_card_whose_item_was_archived_or_merged_stores_nothing(world):
    (ann,) = await world.board()
    for way in (["Archive"], ["Merge into", "Lantern", "Merge"]):
        card = await ann.send("/ask")
        doomed = next(name for name in pair_on(card) if name != "Lantern")
        await ann.send(f"/items {doomed}")
        for label in way:
            await ann.tap(label)
        assert "not stored" in (await ann.tap(card.buttons[0][0])).text
        assert doomed not in pair_on(card)
    assert world.rows(Answer) == []


async def test_a_failed_edit_keeps_the_answer_once_and_the_card_recovers(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    world.telegram.faults.throttle("editMessageText", 1)
    await ann.tap(card.buttons[0][0])
    assert "2 of 7" in card.text
    world.telegram.faults.fail("editMessageText", code=400, description="Bad Request: not modified")
    await ann.tap(card.buttons[0][0])
    assert "2 of 7" in card.text
    await ann.tap(card.buttons[0][1])
    assert "3 of 7" in card.text
    assert [answer.weight for answer in world.rows(Answer)] == [1, 1]


async def test_a_card_that_telegram_cannot_load_or_edit_still_works(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    await ann.tap(card.buttons[0][0], inaccessible=True)
    assert "2 of 7" in card.text
    refusal = "Bad Request: message to edit not found"
    world.telegram.faults.fail("editMessageText", code=400, description=refusal)
    await ann.tap(card.buttons[0][0])
    assert "3 of 7" in ann.chat.last.text


async def test_the_checklist_is_offered_to_someone_who_keeps_tapping_not_tried(world):
    (ann,) = await world.board(items=[f"Film {n}" for n in range(40)])
    await ann.answer(2, lambda name: None)
    assert "tick" not in labels(ann.chat.last)
    await ann.tap(ann.chat.last.buttons[3][0])
    await ann.tap("tick what")
    known = [b for row in ann.chat.last.buttons for b in row if b.text.startswith("▫️")][:3]
    for box in known:
        await ann.tap(box)
    for _ in range(3):
        await ann.tap("Not tried the rest")
    assert "tried 3 of 40" in ann.chat.last.text
    assert await ann.answer(7, lambda name: 0) == 3


async def test_placing_a_new_item_takes_five_questions_about_it(world):
    (ann,) = await world.board(items=MANY)
    await ann.answer(35, in_order(MANY))
    card = await ann.send("/add Newcomer")
    await ann.tap("Find its place")
    for _ in range(5):
        assert "Newcomer" in pair_on(card)
        await ann.tap(key_for(card, in_order([*MANY[:8], "Newcomer", *MANY[8:]])))
    assert "Newcomer comes" in card.text
    assert ranked(await ann.send("/top")).index("Newcomer") in (7, 8, 9)


async def test_history_changes_and_withdraws_any_answer(world):
    (ann,) = await world.board()
    await ann.say_prefers("Mill", "Attic")
    await ann.answer(8, in_order(CAFES))
    page = await ann.send("/history")
    await ann.tap("›")
    assert "9. Mill over Attic, clearly" in page.text
    await ann.tap("9")
    await ann.tap(page.buttons[1][1])
    assert "1. Attic over Mill, a bit" in (await ann.send("/history")).text
    await ann.tap(ann.chat.last.buttons[0][0])
    await ann.tap("Withdraw", times=2)
    assert (len(world.standing_answers()), len(world.rows(Answer))) == (8, 11)


async def test_with_two_open_cards_undo_takes_back_the_latest_tap(world):
    (ann,) = await world.board()
    older, newer = await ann.send("/ask"), await ann.send("/ask")
    await ann.tap(newer.buttons[0][0])
    await ann.tap(older.buttons[2][0])
    await ann.tap(older.button("Undo"))
    assert [answer.weight for answer in world.standing_answers()] == [1]


async def test_undo_follows_an_answer_through_a_merge(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    pair = pair_on(card)
    await ann.tap(card.buttons[0][0])
    await ann.send(f"/items {pair[0]}")
    for label in ("Merge into", next(name for name in CAFES if name not in pair), "Merge"):
        await ann.tap(label)
    await ann.tap(card.button("Undo"))
    assert world.standing_answers() == []


async def test_a_card_on_a_criterion_that_made_way_is_redrawn(world):
    (ann,) = await world.board()
    card = await ann.send("/ask")
    await ann.send("/criteria laptop")
    await ann.tap(card.buttons[0][0])
    assert "Laptop · 1 of 7" in card.text
    assert world.rows(Answer) == []


async def test_an_answer_that_has_gone_stale_is_asked_again_and_replaced(world, time_machine):
    time_machine.move_to(datetime(2027, 1, 1, tzinfo=UTC))
    ann, bob = await world.board(items=CAFES[:2], friends=["Bob"])
    await ann.answer(1, in_order(CAFES))
    time_machine.move_to(datetime(2037, 1, 1, tzinfo=UTC))
    await bob.answer(1, in_order(CAFES))
    assert await ann.answer(2, in_order(CAFES[::-1])) == 1
    assert "Your 1 answer," in (await ann.send("/history")).text
    assert "Harbour over Kettle" in ann.chat.last.text
