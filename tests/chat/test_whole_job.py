import asyncio
from datetime import UTC, datetime

import numpy as np
import pytest
from sqlalchemy import update

from storage.models import Fit, Reminder
from tests.world import CAFES, is_card, key_for, ranked


@pytest.mark.timeout(900)
@pytest.mark.xdist_group("pymc")
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_six_friends_get_their_shared_ranking_a_refit_and_a_push_and_keep_them(world):
    rng = np.random.default_rng(0)
    friends = await world.board(criteria="laptop, meet", friends=["Bob", "Cy", "Di", "Ed", "Flo"])
    for friend in friends:
        taste = {name: -0.7 * place + rng.normal(0, 0.3) for place, name in enumerate(CAFES)}
        await friend.answer(10, taste.get, "/ask laptop")
    ann, old_card = friends[0], friends[0].chat.last

    await world.restart(refits=True, refit_after_seconds=0, tick_seconds=0.2)
    with world.work() as work:
        work.session.execute(
            update(Reminder).values(due_at=datetime.now(UTC), minute=_minute_now())
        )
    await world.telegram.until(lambda: ann.chat.last is not old_card)
    assert is_card(ann.chat.last) and "Meet" in ann.chat.last.text
    for _ in range(4000):  # the first refit on a machine compiles the model
        if world.rows(Fit):
            break
        await asyncio.sleep(0.2)
    assert world.rows(Fit)[0].hyperparameters
    ranking = await ann.send("/top laptop")
    assert ranked(ranking) == CAFES

    await world.restart(refits=False)
    assert (await ann.send("/top laptop")).text == ranking.text
    await ann.tap(key_for(old_card, lambda name: 0))
    assert len(world.standing_answers()) == 61
    assert "5 of 7" in old_card.text


def _minute_now():
    now = datetime.now(UTC)
    return 60 * now.hour + now.minute
