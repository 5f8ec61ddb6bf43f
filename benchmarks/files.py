"""How fast files and the command line are: python -m benchmarks.files

Each figure is the median wall time of a whole `tossup` process, start-up included.
"""

import asyncio
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

TOSSUP = Path(sys.executable).with_name("tossup")
RUNS = 3

Cost = tuple[float, float, float]  # seconds, processor seconds, peak megabytes


def write_board(folder: Path, items: int, criteria: int, members: int, answers: int) -> list[str]:
    """Items as YAML and distinct answers as JSON lines, from scores with some noise."""
    rng = random.Random(0)
    scores = [rng.gauss(0, 1) for _ in range(items)]
    listed = "".join(
        f"- name: Item number {i}\n  id: item_{i}\n  area: area {i % 9}\n  price: {i % 50 / 10}\n"
        for i in range(items)
    )
    subjects: dict[tuple[int, ...], None] = {}
    while len(subjects) < answers:
        pair = sorted(rng.sample(range(items), 2))
        subjects[rng.randrange(members), rng.randrange(criteria), *pair] = None
    lines = []
    for member, criterion, first, last in subjects:
        weight = max(-2, min(2, round(scores[first] - scores[last] + rng.gauss(0, 1)))) / 2
        answer = {"metric": f"c{criterion}", "first": f"item_{first}", "last": f"item_{last}"}
        lines.append(json.dumps(answer | {"weight": weight, "person": f"p{member}"}) + "\n")
    (folder / "items.yaml").write_text(listed)
    (folder / "answers.json").write_text("".join(lines))
    return ["items.yaml", "answers.json"]


def run(folder: Path, *arguments: str, fails: bool = False) -> Cost:
    """The command's output is left in `out`."""
    with (folder / "out").open("wb") as out:
        start = time.perf_counter()
        process = subprocess.Popen(
            [TOSSUP, *arguments],
            cwd=folder,
            stdout=out,
            stderr=subprocess.STDOUT,
            env=os.environ | {"TOSSUP_DATABASE_URL": "sqlite:///benchmark.db"},
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if bool(status) != fails:
        sys.exit((folder / "out").read_text())
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(what: str, runs: list[Cost]) -> None:
    seconds, busy, megabytes = (statistics.median(each) for each in zip(*runs, strict=True))
    print(f"| {what} | {seconds:.2f} s | {busy:.2f} s | {megabytes:.0f} MB |", flush=True)


def fresh_import(folder: Path, files: list[str]) -> Cost:
    for file in folder.glob("benchmark.db*"):
        file.unlink()
    return run(folder, "import", *files, "--board", "b")


def commands(folder: Path) -> None:
    report("`--help`", [run(folder, "--help") for _ in range(3 * RUNS)])
    for name, size in {"usual": (30, 4, 6, 600), "ten times": (300, 4, 20, 6000)}.items():
        fresh_import(folder, write_board(folder, *size))
        report(f"`top`, {name}", [run(folder, "top", "--board", "b") for _ in range(2 * RUNS - 1)])
    for items in (500, 1000, 4000, 2000):
        files = write_board(folder, items, 1, 50, 15 * items)
        what = f"`import`, {items:,} items and {15 * items:,} answers, into a new database"
        report(what, [fresh_import(folder, files) for _ in range(RUNS)])
    again = {"the same import again": ("import", *files), "`top`, large": ("top",)}
    for what, arguments in (again | {"`export`, large": ("export",)}).items():
        report(what, [run(folder, *arguments, "--board", "b") for _ in range(RUNS)])
    (folder / "out").rename(folder / "export.json")
    report("restoring that export", [fresh_import(folder, ["export.json"]) for _ in range(RUNS)])


def bombs(folder: Path) -> None:
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(1000):
            member.write(bytes(2**20))
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    files = {
        "a zip that unpacks to 1 GB": ("bomb.xlsx", packed.getvalue()),
        "YAML aliases, 9 to the 11th": ("bomb.yaml", ("l0: &l0 [x]\n" + "".join(levels)).encode()),
        "five million rows": ("rows.csv", b"a\n" * 5_000_000),
    }
    for what, (name, content) in files.items():
        (folder / name).write_bytes(content)
        runs = [run(folder, "import", name, "--board", "x", fails=True) for _ in range(RUNS)]
        report(f"refusing {what}", runs)


async def beside_a_tap(folder: Path) -> None:
    """One friend taps on their own board while another sends 30,000 answers and imports them."""
    # Imported late: a child's peak memory is never reported as less than its parent's.
    from bot.helper import Helper
    from bot.standin import StandIn
    from tests.world import World, is_card

    write_board(folder, 2000, 1, 1, 30_000)
    helper = Helper()
    async with StandIn() as telegram:
        world = World(telegram, f"sqlite:///{folder / 'chat.db'}", helper)
        await world.start()
        ann, bob = await world.board([f"Café {n}" for n in range(200)], friends=["Bob"])
        await bob.send("/new Large")
        card = await ann.send("/ask")

        async def tap() -> float:
            before, start = card.text, time.perf_counter()
            ann.user.tap(card.buttons[0][0] if is_card(card) else card.button("Keep going"))
            await telegram.until(lambda: card.text != before, seconds=60)
            waited = 1000 * (time.perf_counter() - start)
            await asyncio.sleep(0.05)
            return waited

        async def taps_until(what: str, sign: str) -> None:
            waits = []
            while sign not in bob.chat.last.text:
                waits.append(await tap())
            print(f"| {what} | {statistics.median(waits):.0f} ms | {max(waits):.0f} ms |")

        alone = [await tap() for _ in range(30)]
        print(f"| nothing | {statistics.median(alone):.0f} ms | {max(alone):.0f} ms |")
        bob.user.send_document("answers.json", (folder / "answers.json").read_bytes())
        await taps_until("the file is read and previewed", "30,000 answers")
        bob.user.tap(bob.chat.last.button("Import"))
        await taps_until("it is imported", "Imported")
        await world.stop()
    helper.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        print("| Command | Time | Processor | Peak memory |\n|---|---|---|---|")
        commands(Path(name))
        bombs(Path(name))
        print("\n| Another chat's tap, while | Median | Worst |\n|---|---|---|")
        asyncio.run(beside_a_tap(Path(name)))


if __name__ == "__main__":
    main()
