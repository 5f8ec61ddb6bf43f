"""/diagnose and /trend, in chat."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from sqlalchemy import update

from bot.usecases import fits
from ranking.refit.results import Surprise
from storage import models
from tests.refit.stand_in_fits import BAD, made_up
from tests.world import CAFES, in_order, labels

PNG = b"\x89PNG"


def refit(world, **how):
    """Store a fit that is surprised by everyone's first answer."""
    with world.work() as work:
        fits.plan(work)
        order = fits.order(work, fits.take_next(work))
        firsts = {answer.person: answer for answer in reversed(order.snapshot.answers)}
        surprises = [Surprise(*answer[:4], 0.03) for answer in firsts.values()]
        fits.finish(work, order, replace(made_up(order.snapshot, **how), surprises=surprises))
        fits.release(work, order.board_id)


@pytest.fixture
async def friends(world):
    await world.restart(refit_after_seconds=0)
    return await world.board(friends=["Bob", "Cy"])


async def test_diagnose_gives_a_plain_verdict_and_then_figures_and_pictures(world, friends):
    ann = friends[0]
    assert "haven't tuned" in (await ann.send("/diagnose")).text
    for friend in friends:
        await friend.say_prefers("Kettle", "Mill")
    refit(world)
    message = await ann.send("/diagnose")
    assert "fits well" in message.text and "R-hat" not in message.text
    await ann.tap("Figures")
    assert "R-hat: at most 1.010" in message.text and "About the same: given" in message.text
    for picture in ("Traces", "Energy", "Answers"):
        await ann.tap(picture)
        assert ann.chat.last.photo.content.startswith(PNG)


async def test_diagnose_says_when_the_latest_refit_failed(world, friends):
    ann = friends[0]
    await ann.say_prefers("Kettle", "Mill")
    refit(world)
    await ann.say_prefers("Attic", "Mill")
    refit(world, convergence=BAD)
    verdict = (await ann.send("/diagnose")).text
    assert "fits well" in verdict and "was not used: R-hat 1.300" in verdict


async def test_a_member_sees_only_their_own_surprises_and_can_correct_them(world, friends):
    ann, bob, _ = friends
    await ann.say_prefers("Mill", "Kettle")
    await bob.say_prefers("Attic", "Harbour")
    refit(world)
    message = await ann.send("/diagnose")
    await ann.tap("My surprises")
    assert "Mill over Kettle, clearly" in message.text and "Attic" not in message.text
    await ann.tap("✏️ 1")
    await ann.tap("About the same")
    assert sorted(abs(answer.weight) for answer in world.standing_answers()) == [0, 1]
    message = await ann.send("/diagnose")
    await ann.tap("My surprises")
    assert "None of your answers" in message.text


async def test_counts_need_three_contributors_and_surprises_stay_out_of_groups(world, friends):
    ann, bob, _ = friends
    await ann.say_prefers("Mill", "Kettle")
    await bob.say_prefers("Attic", "Harbour")
    refit(world)
    message = await ann.send("/diagnose", await world.group(ann, bob))
    assert "surprises" not in labels(message)
    board = world.rows(models.Board)[0].id
    assert "private" in (await ann.forge(message, f"surprises:{board}")).text
    await ann.tap(message.button("Figures"))
    assert "given" not in message.text and "Answers" not in labels(message)
    assert "no longer here" in (await ann.forge(message, f"fit_picture:{board}:2")).text


async def test_trend_shows_the_board_as_it_stood(world):
    (ann,) = await world.board(CAFES[:3])
    await ann.answer(3, in_order(CAFES))
    assert "no trend for Kettle yet" in (await ann.send("/trend kettle")).text
    with world.work() as work:
        long_ago = datetime.now(UTC) - timedelta(days=90)
        work.session.execute(update(models.Answer).values(at=long_ago))
    for winner, loser in combinations(reversed(CAFES[:3]), 2):
        await ann.say_prefers(winner, loser)
    await ann.send("/trend")
    await ann.tap("Kettle")
    assert ann.chat.last.photo.content.startswith(PNG)
    assert re.search("Kettle was 1st .* is 3rd of 3 now", ann.chat.last.text)
