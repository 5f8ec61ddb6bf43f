"""Groups of simulated friends live with the bot, doing only what it prompts them to."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
from scipy.stats import spearmanr

from storage.models import TriedMark
from tests.world import is_card, key_for, labels, ranked

START = datetime(2027, 3, 1, tzinfo=UTC)
HOURS = (8, 13, 19)


class Palate:
    """One friend's true scores: the group's, plus their own, with a little noise on each look."""

    def __init__(self, rng, shared, names, tried):
        self.rng, self.names = rng, names
        self.scores = {c: each + rng.normal(0, 0.5, len(names)) for c, each in shared.items()}
        self.tried = rng.random(len(names)) < tried

    def key(self, card):
        scores = self.scores[card.text.split(" · ")[1].lower()]

        def taste(name):
            index = self.names.index(name)
            return scores[index] + self.rng.normal(0, 0.3) if self.tried[index] else None

        return key_for(card, taste)


async def finish_round(friend, palate):
    while is_card(card := friend.chat.last):
        if "tick what" in labels(card):
            await tick_checklist(friend, palate)
        await friend.tap(palate.key(card))


async def tick_checklist(friend, palate):
    await friend.tap("tick what")
    page = friend.chat.last
    while "the rest" in labels(page):
        for box in [each for row in page.buttons for each in row if each.text.startswith("▫️")]:
            if palate.tried[palate.names.index(box.text.removeprefix("▫️ "))]:
                friend.user.tap(box)
        await friend.tap("Not tried the rest")
    await friend.tap("Answer questions")


async def live_a_month(world, time_machine, palates, rng, after_tick=None):
    """Each friend takes up most pushes. Returns how many came to each, on each day."""
    pushes = Counter()
    for day in range(1, 31):
        for hour in HOURS:
            time_machine.move_to(START + timedelta(days=day, hours=hour, minutes=1))
            latest = {friend: friend.chat.last for friend in palates}
            await world.push_due()
            for friend, palate in palates.items():
                if friend.chat.last is not latest[friend]:
                    pushes[friend, day] += 1
                    assert "Stop these" in labels(friend.chat.last)
                    if rng.random() < 0.6:
                        await finish_round(friend, palate)
            if after_tick:
                await after_tick()
        if day == 15:
            await world.restart()
    return pushes


async def first_rounds(time_machine, palates):
    for place, hour in enumerate(HOURS):
        time_machine.move_to(START + timedelta(hours=hour))
        for friend in list(palates)[place :: len(HOURS)]:
            await friend.send("/ask")
            await finish_round(friend, palates[friend])


async def agreement(friend, criterion, names, palates):
    """Spearman's correlation of the whole of /top with the mean taste of those who tried each."""
    page, order = await friend.send(f"/top {criterion}"), []
    while len(order) < len(names):
        order += ranked(page)
        await friend.tap("›")
    tried = np.array([palate.tried for palate in palates])
    truth = (np.array([palate.scores[criterion] for palate in palates]) * tried).sum(axis=0)
    known = tried.any(axis=0)
    places = np.array([order.index(name) for name in names])
    return spearmanr(-places[known], truth[known] / tried.sum(axis=0)[known]).statistic


async def test_six_friends_rank_thirty_cafes_and_one_never_opens_a_private_chat(
    world, time_machine
):
    time_machine.move_to(START)
    rng = np.random.default_rng(1)
    cafes, criteria = [f"Café {n}" for n in range(30)], ["laptop", "reading", "meet", "group"]
    charm = rng.normal(0, 0.7, len(cafes))
    shared = {criterion: charm + rng.normal(0, 0.7, len(cafes)) for criterion in criteria}
    friends = await world.board(cafes, ", ".join(criteria), ["Bob", "Cy", "Di", "Ed"])
    palates = {friend: Palate(rng, shared, cafes, tried=0.9) for friend in friends}
    flo, flos_palate = world.friend("Flo"), Palate(rng, shared, cafes, tried=0.9)
    group = await world.group(*friends, flo)
    await flo.send("/remind daily 19:00", group)
    await flo.send("/digest sun 13:00", group)
    answered = set()

    async def flo_answers_in_the_group():
        if is_card(card := group.last) and card.id not in answered:
            answered.add(card.id)
            await flo.tap(flos_palate.key(card))

    await first_rounds(time_machine, palates)
    pushes = await live_a_month(world, time_machine, palates, rng, flo_answers_in_the_group)

    assert set(pushes.values()) == {1}
    assert flo.chat.messages == [] and len(answered) >= 28
    assert 1 <= sum("What changed" in message.text for message in group.bot_messages) <= 5
    assert "6 members" in (await flo.send("/stats", group)).text
    everyone = [*palates.values(), flos_palate]
    for criterion in criteria:
        assert await agreement(friends[0], criterion, cafes, everyone) > 0.75


async def test_eight_friends_rank_two_hundred_films_of_which_each_has_seen_few(world, time_machine):
    time_machine.move_to(START)
    rng = np.random.default_rng(2)
    films = [f"Film {n}" for n in range(200)]
    shared = {"overall": rng.normal(0, 1, len(films))}
    friends = await world.board(films, friends=[f"Friend {n}" for n in range(7)], name="Films")
    palates = {friend: Palate(rng, shared, films, tried=0.4) for friend in friends}

    await first_rounds(time_machine, palates)
    pushes = await live_a_month(world, time_machine, palates, rng)

    assert set(pushes.values()) == {1}
    wasted = len(world.rows(TriedMark, TriedMark.question_id.is_not(None)))
    assert wasted < 0.1 * len(world.standing_answers())
    assert await agreement(friends[0], "overall", films, list(palates.values())) > 0.75
