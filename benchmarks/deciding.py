"""Time to answer /recommend, /pick and their kin: from the update to its replies, on SQLite.

Items have three attributes, every member has rated ten, and all allow /twins. "Settled" is a board
that has not changed since the last reply; "after a write" first takes in a new rating, which is
also what /rate is timed on. Times are of the processor, so other programs disturb them little.

Usage: python -m benchmarks.deciding [SIZE ...]
"""

import argparse
import time
from contextlib import closing
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from telegram import Update
from threadpoolctl import threadpool_limits

from benchmarks.simulation import SIZES, Friends
from bot.chat import dispatch
from bot.formats.lists import parse_list
from bot.settings import Settings
from bot.usecases import boards, items, membership, people, ratings
from bot.usecases.work import Services, Work
from storage import boards as parts
from storage import observations
from storage.models import Answer

BOT = SimpleNamespace(username="tossup_bot", bot_id=0)
USER = {"id": 1, "is_bot": False, "first_name": "person0"}
# A button's data stands for a tap. Item 20 is one that nobody rates.
REQUESTS = {
    "/recommend": "/recommend",
    "/pick for one": "/pick",
    "/pick for all": "pick_here:1:{criterion}:0:1",
    "/twins": "/twins",
    "/similar": "/similar item20",
    "/popular": "/popular",
    "/popular lately": "/popular lately",
    "/drivers": "/drivers",
    "/item": "/item item20",
}


def fill(work: Work, friends: Friends, count: int) -> int:
    """Returns the id of the first criterion."""
    rng = friends.rng
    persons = [people.meet(work, k, name, True) for k, name in enumerate(friends.people, 1)]
    board = boards.create(work, "Board", persons[0], dict.fromkeys(friends.criteria))
    members = [membership.admit(work, board, person) for person in persons]
    listed = items.add(work, board.id, parse_list("\n".join(friends.items))).added
    for item in listed:
        item.attributes = {
            "area": f"area {rng.integers(6)}",
            "price": rng.random(),
            "size": rng.random(),
        }
    criteria = parts.criteria(work.session, board.id)
    rows = [*members, *criteria, *listed]
    keys = [*friends.people, *friends.criteria, *friends.items]
    ids = {key: row.id for key, row in zip(keys, rows, strict=True)}
    stamp = {"board_id": board.id, "at": work.now, "revision": work.revise(board.id)}
    columns = "member_id", "criterion_id", "first_id", "last_id"
    untried = set(friends.items[-8:])  # by the member who asks
    observations.append(
        work.session,
        Answer,
        [
            stamp | dict(zip(columns, map(ids.get, answer[:4]), strict=True), weight=answer.weight)
            for answer in friends.answers(count)
            if answer.person != friends.people[0] or untried.isdisjoint(answer[2:4])
        ],
    )
    for member, scores in zip(members, friends.scores[:, 0], strict=True):
        member.shares_taste = True
        for item, score in zip(listed[:10], scores, strict=False):
            ratings.record(work, member, criteria[0], item, np.clip(3 + score, 0, 5).item(), 5)
    return criteria[0].id


def reply_time(services: Services, said: str) -> float:
    chat = {"id": USER["id"], "type": "private"}
    message = {"message_id": 1, "date": 1, "chat": chat, "from": USER, "text": said}
    tap = {"id": "1", "from": USER, "chat_instance": "1", "message": message, "data": said}
    content = {"message": message} if said.startswith("/") else {"callback_query": tap}
    update = Update.de_json({"update_id": 1, **content}, None)
    started = time.process_time()
    with services.work() as work:
        replies = dispatch.handle(work, BOT, update)
    spent = 1000 * (time.process_time() - started)
    assert replies[-1].screen.rows, replies  # a refusal has no buttons
    return spent


def measure(name: str) -> None:
    *shape, count = SIZES[name]
    repeats = 20 if name == "usual" else 3
    with TemporaryDirectory() as folder:
        settings = Settings.exactly(database_url=f"sqlite:///{folder}/board.db")
        with closing(Services(settings)) as services:
            with services.work() as work:
                criterion = fill(work, Friends.draw(*shape), count)
            print(f"{name}, median (worst) of {repeats}, in ms: settled | after a write")
            writes = []
            for label, request in REQUESTS.items():
                said, settled, fresh = request.format(criterion=criterion), [], []
                reply_time(services, said)
                for _ in range(repeats):
                    rating = f"/rate item0 {2 + len(writes) % 2}/5 criterion0"
                    writes.append(reply_time(services, rating))
                    fresh.append(reply_time(services, said))
                    settled.append(reply_time(services, said))
                print(f"  {label:16}", _figures(settled), "|", _figures(fresh))
            print(f"  {'/rate':16}", _figures(writes))


def _figures(times: list[float]) -> str:
    return f"{np.median(times):5.0f} ({max(times):4.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", help=f"of {list(SIZES)}")
    with threadpool_limits(1):
        for name in parser.parse_args().sizes or SIZES:
            measure(name)


if __name__ == "__main__":
    main()
