from types import SimpleNamespace

import pytest

from bot.settings import Settings
from bot.transport import inbox, pacing


@pytest.mark.parametrize(("gap", "is_slowed"), [(1, False), (0.1, True)])
async def test_answers_at_one_a_second_are_never_taken_for_a_flood(monkeypatch, gap, is_slowed):
    clock = SimpleNamespace(now=0.0, waited=0.0)

    async def sleep(seconds):
        clock.now += seconds + 1e-9
        clock.waited += seconds

    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=sleep))
    floods = pacing.Windows(Settings.exactly().flood_limit, inbox.FLOOD_SECONDS)
    for _ in range(200):
        await floods.take(1)
        clock.now += gap
    assert (clock.waited > 0) == is_slowed
