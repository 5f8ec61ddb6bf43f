"""The bot under load: 200 people tapping on 1,000 boards of the usual size.

Taps come at random moments, whether or not the bot keeps up. A wait runs from the tap until the
edit that shows the next card, or the round's result, reaches the stand-in. The bot's own limit on
messages a second is off. The stand-in shares the machine.

Usage: tests/with-postgres python -m benchmarks.load [--database sqlite] [--mode polling]
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.simulation import SIZES
from bot.standin import Call, StandIn
from tests.databases import KINDS, empty_database
from tests.process.boards import Player, seed
from tests.process.running import MODES, Deployment, eventually

PEOPLE = 200
ITEMS, CRITERIA, MEMBERS, ANSWERS = SIZES["usual"]
WARM_UP_TAPS = 8  # at most, so that people are at different points of their rounds
STARTS = 5


class Crowd:
    def __init__(self, deployment: Deployment, boards: int) -> None:
        self.deployment, self.telegram = deployment, deployment.telegram
        self.rng = random.Random(0)
        self.players = [Player(self.telegram, f"Friend {n}") for n in range(PEOPLE)]
        circles = [
            [self.players[(board + 7 * k) % PEOPLE] for k in range(MEMBERS)]
            for board in range(boards)
        ]
        plans = [([each.user for each in circle], (ITEMS, CRITERIA, ANSWERS)) for circle in circles]
        ids = seed(deployment.database_url, *plans)
        self.admins = {board: circle[0] for board, circle in zip(ids, circles, strict=True)}

    async def visit(self, boards: list[int], most_taps: int = 0) -> list[float]:
        """Each board's admin starts a round on it. Returns how long each first card took."""
        waits = []
        for board in boards:
            player, started = self.admins[board], time.perf_counter()
            player.user.tap_data(player.card, f"/ask:{board}")
            await player.next_card()
            waits.append(time.perf_counter() - started)
            await player.answer(self.rng.randint(0, most_taps))
        return waits

    async def tap(self, rate: float, seconds: float) -> str:
        idle, busy, waits = list(self.players), {}, []

        def note(call: Call) -> None:
            if call.method == "editMessageText":
                player, tapped_at = busy.pop(call.parameters["chat_id"])
                waits.append(1000 * (time.perf_counter() - tapped_at))
                idle.append(player)

        self.telegram.listeners.append(note)
        cpu_before = self.cpu_seconds()
        started = time.perf_counter()
        for moment in sorted(self.rng.uniform(0, seconds) for _ in range(round(rate * seconds))):
            await asyncio.sleep(started + moment - time.perf_counter())
            await self.telegram.until(lambda: idle, seconds=60)
            player = idle.pop(self.rng.randrange(len(idle)))
            busy[player.user.id] = player, started + moment
            player.tap(self.rng.randint(1, 5))
        await self.telegram.until(lambda: not busy, seconds=120)
        held = len(waits) / max(time.perf_counter() - started, seconds)
        cpu, refit_cpu = self.cpu_seconds() - cpu_before
        self.telegram.listeners.remove(note)
        spread = " | ".join(f"{each:.0f} ms" for each in np.percentile(waits, [50, 95, 99]))
        costs = f"{1000 * cpu / len(waits):.1f} ms | {self.memory()}"
        return f"| {rate} | {refit_cpu / seconds:.0%} | {held:.1f} | {spread} | {costs} |"

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self.deployment.bot.pid)

    def memory(self) -> str:
        return f"{self.process.memory_info().rss / 1e6:.0f} MB"

    async def start(self, **changes: object) -> float:
        """Start afresh with an /ask waiting. Returns the seconds until its card."""
        if self.deployment.bot:
            await self.deployment.bot.stop()
        started = time.perf_counter()
        self.deployment.bot = self.deployment.command("run", cold=True, **changes)
        await self.players[0].open()
        return time.perf_counter() - started

    def cpu_seconds(self) -> np.ndarray:
        """Of the bot, and of its refit."""
        children = sum(sum(child.cpu_times()[:2]) for child in self.process.children())
        return np.array([sum(self.process.cpu_times()[:2]), children])


async def measure(crowd: Crowd, seconds: float, refits: bool) -> None:
    boards = list(crowd.admins)
    starts = [await crowd.start(backup_days=0) for _ in range(STARTS)]
    print(f"From starting to the first card: {statistics.median(starts):.2f} s")
    print(f"Memory at rest: {crowd.memory()}")
    for player in crowd.players:
        await player.open("/board")
    await crowd.visit(boards[:PEOPLE], WARM_UP_TAPS)

    print("\n| Taps a second | Refit's CPU | Held | Median | p95 | p99 | CPU a tap | Memory |")
    print("|---" * 8 + "|")
    for rate in (20, 60):
        print(await crowd.tap(rate, seconds))
    first_cards = await crowd.visit(boards[PEOPLE:])
    memory = crowd.memory()
    if refits:
        await crowd.start(backup_days=0, refits=True, refit_after_seconds=1, tick_seconds=1)
        await crowd.visit(boards[-PEOPLE:], WARM_UP_TAPS)
        await eventually(lambda: "refitted" in crowd.deployment.bot.output, seconds=900)
        for rate in (20, 60):
            print(await crowd.tap(rate, seconds))
    await crowd.start(backup_days=0, cache_minutes=0.25, tick_seconds=1)
    await crowd.visit(boards[:PEOPLE])
    await asyncio.sleep(20)
    print(f"\nMemory at rest again, once {PEOPLE} boards have left the cache: {crowd.memory()}")
    print(f"First card of a board not in memory: {1000 * statistics.median(first_cards):.0f} ms")
    print(f"Memory after every board was used: {memory}")


async def run(options: argparse.Namespace) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        empty_database(options.database, Path(folder)) as url,
    ):
        async with (
            StandIn(keep_calls=0) as telegram,
            Deployment(telegram, folder, url, options.mode) as deployment,
        ):
            await measure(Crowd(deployment, options.boards), options.seconds, options.refits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=KINDS, default=KINDS[0])
    parser.add_argument("--mode", choices=MODES, default=MODES[0])
    parser.add_argument("--boards", type=int, default=1000, help=f"more than {PEOPLE}")
    parser.add_argument("--seconds", type=float, default=40, help="at each rate")
    parser.add_argument("--refits", action=argparse.BooleanOptionalAction, default=True)
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
