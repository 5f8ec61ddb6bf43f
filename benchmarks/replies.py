"""How long every command and button takes in chat, at the three board sizes.

It sends each command in the route table, taps each kind of button that it is shown, and answers
each prompt, in private and in a group. Buttons that it never sees are tapped with made-up data.
The board is in memory, and someone else has answered just before, so no ranking is ready-made.
A time runs until the last reply has reached the stand-in; the table has each route's slowest.

Usage: python -m benchmarks.replies [--cpu] [SIZE ...]
"""

import argparse
import asyncio
import inspect
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial

from sqlalchemy import func, select
from threadpoolctl import threadpool_limits

from benchmarks.simulation import SIZES
from bot import tuning
from bot.chat.routes import BUTTONS, COMMANDS, TYPED
from bot.helper import Helper
from bot.standin import Chat, Message, StandIn
from bot.usecases import answers
from bot.views.screen import Action
from storage import boards
from storage.models import Answer, Draft, Member, Prompt, Question
from tests.process.boards import seed
from tests.world import Friend, World

BOARD = 1
WORDS = {
    "A": "Café 3",
    "[A]": "Café 3",
    "A, B": "Café 3, Café 4",
    "A 4.5/5": "Café 3 4.5/5",
    "[criterion] [filter]": "area 2",
    "weekdays 18:00": "weekdays 18:00",
}
OWN_WORDS = {"add": "Harbour, Cafe 3", "new": "Another", "attach": "Board 0"}
TYPED_WORDS = {"describe": "price: 3", "remind_zone": "London"}
# What brings these buttons.
DRAFTS = {"rerun": "/item Café", "add_kept": "Lantern", "forget": "/forget"}
# These end the walk or its board, so they come last, in this order.
LAST = ("merge_now", "hand_over", "remove", "leave", "delete", "forget")
COLD = "(first card, not in memory)"


class Walk:
    def __init__(self, world: World, ann: Friend, clock: Callable[[], float]) -> None:
        self.world, self.ann, self.clock = world, ann, clock
        self.times: dict[str, float] = {}
        self.tapped: set[tuple[object, ...]] = set()
        self.rng = random.Random(0)

    async def time(self, name: str, chat: Chat, action: Callable[[], object]) -> None:
        if name != COLD:
            self.prepare()
        before = {message.id: message.markup for message in chat.bot_messages}
        started = self.clock()
        result = action()
        await self.world.settle()
        if "Nothing was changed" not in getattr(result, "text", ""):  # a stale button
            self.times[name] = max(self.times.get(name, 0), 1000 * (self.clock() - started))
        for prompt in self.world.rows(Prompt) if not name.startswith("typed") else []:
            route = Action.parse(prompt.action).name
            if f"typed {route}" not in self.times and prompt.chat_id == self.ann.chat.id:
                words = TYPED_WORDS.get(route, f"Typed {len(self.times)}")
                await self.time(f"typed {route}", chat, partial(self.ann.user.send, words))
        for message in chat.bot_messages:
            if message.markup != before.get(message.id):
                await self.explore(message)

    def prepare(self) -> None:
        """The board is Ann's current one and in memory, and has one answer more since."""
        with self.world.work() as work:
            ann, other = work.session.get(Member, 1), work.session.get(Member, 2)
            if not (ann and other):
                return
            ann.recency = work.session.scalar(select(func.max(Member.recency))) + 1
            with work.ranker(BOARD) as ranker:
                ranker.scores(ranker.criteria[0])
            items = self.rng.sample(boards.items(work.session, BOARD), 2)
            pair = answers.Pair(boards.criteria(work.session, BOARD)[0], *items)
            answers.record(work, other, pair, 0.5)

    async def explore(self, message: Message) -> None:
        for button in (button for row in message.buttons for button in row if button.data):
            action = Action.parse(button.data)
            kind = action.name, tuple(map(bool, action.args)), message.chat
            is_ours = action.name in BUTTONS and action.board_id in (0, BOARD)
            if is_ours and kind not in self.tapped and action.name not in (*LAST, "detach"):
                self.tapped.add(kind)
                await self.time(action.name, message.chat, partial(self.ann.user.tap, button))

    async def forge(self, name: str, **values: int) -> None:
        if name in DRAFTS:
            await self.ann.send(DRAFTS[name])
        elif name.startswith(("preview", "import")):
            self.upload()
            await self.world.settle()
        with self.world.work() as work:
            values = {
                "draft_id": work.session.scalar(select(func.max(Draft.id))),
                "is_digest": 0,
                "choice": 0,
                "item_id": 9,
                "heir_id": 10,
                "first_id": 11,
                "last_id": 12,
                "member_id": 3,
                "question_id": work.session.scalar(select(func.max(Question.id))),
                "answer_id": work.session.scalar(select(Answer.id).where(Answer.member_id == 1)),
                "filter_id": 0,
                "page": 0,
            } | values
        _, *parameters = inspect.signature(BUTTONS[name].handler).parameters
        action = Action(name, BOARD, tuple(values.get(each, 1) for each in parameters))
        chat = self.ann.chat
        await self.time(name, chat, partial(self.ann.user.tap_data, chat.last, str(action)))

    def upload(self) -> None:
        self.ann.user.send_document("more.txt", b"Mill\nAttic\n")

    async def everything(self, group: Chat) -> None:
        send, private = self.ann.user.send, self.ann.chat
        await self.time(COLD, private, partial(send, "/ask"))
        for chat in (private, group):
            for name, route in COMMANDS.items():
                words = OWN_WORDS.get(name) or WORDS.get(route.help and route.help.usage, "")
                for each in dict.fromkeys(["", words if chat is private or name != "new" else ""]):
                    text = f"/{name}@{self.world.telegram.username} {each}"
                    await self.time(f"/{name}", chat, partial(send, text, chat))
        await self.time("a small file", private, self.upload)
        await self.time("detach", group, partial(self.ann.user.tap_data, group.last, "detach:1"))
        for name in [name for name in BUTTONS if name not in (*self.times, *LAST)]:
            await self.forge(name)
        for name in LAST:
            await self.forge(name, is_sure=name in ("remove", "delete"), keep_answers=0)


async def measure(size: str, helper: Helper, clock: Callable[[], float]) -> dict[str, float]:
    items, criteria, members, answer_count = SIZES[size]
    with tempfile.TemporaryDirectory() as folder:
        async with StandIn(keep_calls=0) as telegram:
            world = World(telegram, f"sqlite:///{folder}/tossup.db", helper)
            friends = [world.friend(f"Friend {n}") for n in range(members)]
            users = [friend.user for friend in friends]
            seed(world.database_url, (users, (items, criteria, answer_count)))
            await world.start()
            walk = Walk(world, friends[0], clock)
            await walk.everything(await world.group(*friends, board="Board 0"))
            await world.stop()
    return walk.times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=f"of {list(SIZES)}")
    parser.add_argument("--cpu", action="store_true", help="the bot's CPU time, for a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    table: defaultdict[str, dict[str, float]] = defaultdict(dict)
    with closing(Helper()) as helper, threadpool_limits(1):
        asyncio.run(measure("usual", helper, clock))  # imports, and compiles each query
        tuning.tune()
        for size in options.sizes:
            for name, taken in asyncio.run(measure(size, helper, clock)).items():
                table[name][size] = taken
    print("| Route, in ms |", " | ".join(options.sizes), "|")
    print("|---" * (len(options.sizes) + 1) + "|")
    for name, row in sorted(table.items(), key=lambda each: -max(each[1].values())):
        cells = (f"{row[size]:,.0f}" if size in row else "" for size in options.sizes)
        print(f"| {name} |", " | ".join(cells), "|")
    routes = [*(f"/{name}" for name in COMMANDS), *BUTTONS, *(f"typed {name}" for name in TYPED)]
    print("\nNot reached:", ", ".join(name for name in routes if name not in table) or "none")


if __name__ == "__main__":
    main()
