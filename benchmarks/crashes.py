"""Kill the bot again and again in a stream of taps, then compare the taps with the database.

Half the people answer cards. After a crash they tap a stale card again on another key, so a lost
tap would show as the wrong answer. The others answer one comparison over and over, which stores a
row for every tap, so a doubled or overtaken tap would show too.

Usage: tests/with-postgres python -m benchmarks.crashes [--kills N] [--taps N]
"""

import argparse
import asyncio
import itertools
import random
import sys
import tempfile
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from bot.standin import StandIn
from tests.databases import KINDS, empty_database
from tests.process.boards import Player, seed
from tests.process.running import MODES, Deployment

PEOPLE = 12
IN_START_UP = 0.1  # of the kills


@dataclass
class Outcome:
    kills: int
    taps: int
    caught: int  # confirmed to Telegram, but not yet answered, when a kill came
    stored: int
    missing: int
    extra: int


class Stream:
    def __init__(self, deployment: Deployment, rng: random.Random) -> None:
        self.deployment, self.telegram, self.rng = deployment, deployment.telegram, rng
        self.players = [Player(self.telegram, f"Friend {n}") for n in range(PEOPLE)]
        self.taps, self.unanswered, self.caught, self.life = 0, [], 0, 0

    async def prepare(self) -> None:
        on_cards, on_duels = self.players[::2], self.players[1::2]
        seed(
            self.deployment.database_url,
            ([player.user for player in on_cards[:3]], (30, 4, 0)),
            ([player.user for player in on_cards[3:]], (30, 4, 0)),
            ([player.user for player in on_duels], (3, 1, 0)),
        )
        await self.deployment.start()
        await asyncio.gather(
            *(player.open() for player in on_cards),
            *(player.open("/vs Café 0, Café 1") for player in on_duels),
        )

    async def play(self, player: Player, burst: int) -> None:
        key = 1
        while True:
            life, shown = self.life, player.card.markup
            for _ in range(self.rng.randint(1, burst)):
                key = self.rng.choice([other for other in range(1, 6) if other != key])
                self.unanswered.append(tap := player.tap(key))
                self.taps += 1
            await self.telegram.until(
                lambda: (
                    self.life != life  # noqa: B023
                    or (tap.answered if burst > 1 else player.card.markup != shown)  # noqa: B023
                ),
                seconds=120,
            )

    async def crash(self, at_tap: int) -> None:
        if self.rng.random() < IN_START_UP:
            await asyncio.sleep(self.rng.uniform(0, 0.3))
        else:
            await self.telegram.next_call("answerCallbackQuery", seconds=120)
            await self.telegram.until(lambda: self.taps >= at_tap, seconds=600)
            await asyncio.sleep(self.rng.uniform(0, 0.02))
        assert self.deployment.bot.is_alive, self.deployment.bot.output
        await self.deployment.bot.kill()
        confirmed = self.telegram.updates.confirmed
        self.caught += sum(
            tap.update_id in confirmed and not tap.answered for tap in self.unanswered
        )
        self.unanswered = [tap for tap in self.unanswered if tap.update_id not in confirmed]
        self.deployment.bot = self.deployment.command("run")
        self.life += 1


async def survive(deployment: Deployment, kills: int, taps: int, seed: int = 0) -> Outcome:
    stream = Stream(deployment, random.Random(seed))
    await stream.prepare()
    async with asyncio.TaskGroup() as group:
        bursts = zip(stream.players, itertools.cycle([1, 3]))
        playing = [group.create_task(stream.play(*each)) for each in bursts]
        for at_tap in sorted(stream.rng.sample(range(taps), kills)):
            await stream.crash(at_tap)
        await deployment.telegram.until(lambda: stream.taps >= taps, seconds=600)
        for task in playing:
            task.cancel()
    await deployment.settle()
    stored = missing = extra = 0
    for player in stream.players:
        rows = player.stored(deployment)
        blocks = SequenceMatcher(a=player.given, b=rows, autojunk=False).get_matching_blocks()
        in_order = sum(block.size for block in blocks)
        stored += len(rows)
        missing += len(player.given) - in_order
        extra += len(rows) - in_order
    return Outcome(kills, stream.taps, stream.caught, stored, missing, extra)


async def measure(kind: str, mode: str, kills: int, taps: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder, empty_database(kind, Path(folder)) as url:
        async with (
            StandIn(keep_calls=0) as telegram,
            Deployment(telegram, folder, url, mode) as deployment,
        ):
            return await survive(deployment, kills, taps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--taps", type=int, default=10_000)
    parser.add_argument("--database", choices=KINDS, nargs="+", default=KINDS)
    parser.add_argument("--mode", choices=MODES, nargs="+", default=MODES)
    options = parser.parse_args()
    print("| Database | Updates by | Kills | Taps | Caught | Answers stored | Lost | Doubled |")
    print("|---" * 8 + "|")
    is_sound = True
    for kind, mode in itertools.product(options.database, options.mode):
        outcome = asyncio.run(measure(kind, mode, options.kills, options.taps))
        print(
            "", kind, mode, *(f"{n:,}" for n in vars(outcome).values()), "", sep=" | ", flush=True
        )
        is_sound &= not (outcome.missing or outcome.extra)
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
