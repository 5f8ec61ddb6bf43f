"""/rate, and the predicted rating on /item."""

import re

from bot.usecases import items
from storage import observations
from storage.models import Item, Rating
from tests.chat.test_deciding import FRIENDS, USUAL, plant
from tests.world import labels, ranked


def standing(world):
    names = {item.id: item.name for item in world.rows(Item)}
    with world.work() as work:
        rows = work.session.scalars(observations.standing(Rating))
        return {names[row.item_id]: (row.value, row.scale) for row in rows}


async def test_the_scale_is_asked_once_and_a_rating_can_be_changed_and_withdrawn(world):
    [ann] = await world.board()
    assert "out of what" in (await ann.send("/rate Mill 4.5")).text
    assert standing(world) == {}
    await world.restart()
    await ann.tap("4.5/5")
    await ann.send("/rate attic 3,5")
    await ann.send("/rate Kettle 6/10")
    assert standing(world) == {"Mill": (4.5, 5), "Attic": (3.5, 5), "Kettle": (6, 10)}
    rated = [name for name in ranked(await ann.send("/top")) if name in standing(world)]
    assert rated == ["Mill", "Attic", "Kettle"]

    await ann.send("/rate")
    await ann.tap("My ratings")
    assert ranked(ann.chat.last) == ["Kettle", "Attic", "Mill"]
    await ann.tap("3")
    await ann.tap("0.5", times=2)
    assert standing(world)["Mill"] == (0.5, 5)
    assert len(world.rows(Rating)) == 4
    await ann.tap("Change")
    await ann.tap("Withdraw", times=2)
    assert set(standing(world)) == {"Attic", "Kettle"}


async def test_numbers_in_names_are_not_ratings_and_bad_ratings_store_nothing(world):
    [ann] = await world.board(["1917", "Blade Runner", "Blade Runner 2049", "Rocky 2", "Rocky"])
    for words in "1917 4/5", "Blade Runner 2049 9 out of 10", "Rocky 2, 3", "Rocky 1":
        await ann.send(f"/rate {words}")
    kept = {"1917": (4, 5), "Blade Runner 2049": (9, 10), "Rocky 2": (3, 5), "Rocky": (1, 5)}
    assert standing(world) == kept
    assert "You rated it 3/5" in (await ann.send("/rate Rocky 2")).text
    refusals = {"7": "more than 5", "6/5": "more than 5", "-1": "from 0", "0/0": "between 1"}
    for mark, cause in (refusals | {"99999": "at most"}).items():
        assert cause in (await ann.send(f"/rate 1917 {mark}")).text
    assert standing(world) == kept


async def test_whatever_is_unclear_is_asked_with_buttons(world):
    [ann] = await world.board(["Mill Lane", "Mill Road"], "laptop, meet")
    await ann.send("/rate mill 4/5")
    await ann.tap("Mill Road")
    await ann.tap("Meet")
    assert ann.chat.last.text == "Cafés · Meet\n⭐ Mill Road: 4/5. Noted!"
    assert (await ann.send("/rate Mill Lane 2 laptop")).text.startswith("Cafés · Laptop\n⭐")
    await ann.send("/item Mill Lane")
    for label in "Rate", "Meet", "Other scale", "Out of 10", "7":
        await ann.tap(label)
    assert "Mill Lane: 7/10" in ann.chat.last.text


async def test_a_prediction_is_on_ones_own_scale_and_gives_no_one_friend_away(world):
    ann, *_, di = await world.board(friends=FRIENDS)
    plant(world, {"Bob": USUAL, "Cy": USUAL})
    assert "expect" not in (await di.send("/item Kettle")).text
    await ann.send("/rate Harbour 4/5")
    await ann.send("/rate Lantern 1")

    async def expected(name):
        said = re.search(
            r"expect (.+)/5 \(likely (.+) to (.+)\)", (await ann.send(f"/item {name}")).text
        )
        return tuple(map(float, said.groups()))

    (good, low, high), (poor, *_) = await expected("Kettle"), await expected("Mill")
    assert 0 <= low < good < high <= 5
    assert good > poor + 1
    assert "you gave it 4/5" in (await ann.send("/item Harbour")).text
    assert "expect" in (await di.send("/item Kettle")).text


async def test_ratings_follow_a_merge_and_can_be_withdrawn_from_an_archived_item(world):
    [ann] = await world.board()
    await ann.send("/rate Kettle 4/5")
    stale = ann.chat.last.button("Change")
    await ann.send("/rate Mill 2")
    with world.work() as work:
        items.merge(work, work.get(Item, 1), work.get(Item, 2))
        items.set_archived(work, work.get(Item, 5), True)
    assert "merged" in (await ann.tap(stale)).text
    await ann.tap("My ratings")
    await ann.tap("1")
    assert "4.5" not in labels(ann.chat.last)
    await ann.tap("Withdraw")
    assert standing(world) == {"Harbour": (4, 5)}


async def test_a_withdrawn_rating_does_not_wipe_out_that_of_the_item_it_is_merged_into(world):
    [ann] = await world.board()
    await ann.send("/rate Harbour 4/5")
    await ann.send("/rate Kettle 2")
    await ann.tap("Change")
    await ann.tap("Withdraw")
    with world.work() as work:
        items.merge(work, work.get(Item, 1), work.get(Item, 2))
    assert standing(world) == {"Harbour": (4, 5)}
