"""`tossup run` as a process of its own, against the stand-in."""

import asyncio
import multiprocessing
import os
import socket
import sys
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest
from sqlalchemy import func, select

from storage.database import Database
from storage.models import InboxEntry, InboxState

TOSSUP = str(Path(sys.executable).with_name("tossup"))
MODES = ("polling", "webhook")

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, "bot.cli", "bot.app", "bot.standin", "psycopg"])


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Tossup:
    """One run of a command. Unless it is `cold`, it is forked with its modules already
    imported, which saves a second."""

    def __init__(self, folder, *arguments, cold=False, **settings):
        ours, theirs = socket.socketpair()
        variables = {f"TOSSUP_{name.upper()}": str(value) for name, value in settings.items()}
        with theirs:
            self._process = _forks.Process(
                target=_become, args=[folder, arguments, variables, theirs, cold]
            )
            self._process.start()
        self.pid, self.output = self._process.pid, ""
        self._reading = asyncio.create_task(self._read(ours))

    @property
    def is_alive(self):
        return self._process.is_alive()

    async def says(self, words):
        await eventually(lambda: words in self.output or self._reading.done())
        assert words in self.output, self.output

    async def exit_code(self):
        await eventually(lambda: not self.is_alive and self._reading.done())
        return self._process.exitcode

    async def kill(self):
        self._process.kill()
        await self.exit_code()

    async def stop(self):
        self._process.terminate()
        return await self.exit_code()

    async def _read(self, connection):
        with connection:
            connection.setblocking(False)
            while chunk := await asyncio.get_running_loop().sock_recv(connection, 2**16):
                self.output += chunk.decode(errors="replace")


def _become(folder, arguments, variables, output, cold):
    from bot import cli

    os.chdir(folder)
    for name in [name for name in os.environ if name.startswith("TOSSUP_")]:
        del os.environ[name]
    os.environ.update(variables)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    sys.stdout = os.fdopen(1, "w", buffering=1, closefd=False)  # the old one expects a file
    sys.argv = [TOSSUP, *arguments]
    if cold:
        os.execv(TOSSUP, sys.argv)
    cli.main()


class Deployment:
    """A bot's folder, database and settings, which outlast its processes."""

    def __init__(self, telegram, folder, database_url, mode="polling"):
        self.telegram, self.folder, self.database_url = telegram, folder, database_url
        self.port = spare_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "token": telegram.token,
            "api_url": telegram.url,
            "database_url": database_url,
            "listen_port": self.port,
            "webhook_url": f"{self.url}/telegram" if mode == "webhook" else "",
            "refits": False,
            "rate_limit": False,
            "flood_limit": 0,
        }
        self.database = Database(database_url)
        self.bot = None
        self._processes = []

    def command(self, *arguments, **changes):
        self._processes = [each for each in self._processes if each.is_alive]
        self._processes.append(Tossup(self.folder, *arguments, **self.settings | changes))
        return self._processes[-1]

    async def start(self, **changes):
        self.bot = self.command("run", **changes)
        await self.bot.says("is running")
        return self.bot

    async def health(self):
        async with aiohttp.request("GET", f"{self.url}/health") as response:
            return response.status, await response.json()

    def rows(self, query):
        with self.database.session() as session:
            return session.execute(query).all()

    async def settle(self):
        """Until Telegram has handed over every update, and the bot has dealt with each."""
        waiting = select(func.count()).where(InboxEntry.state == InboxState.WAITING)
        await eventually(lambda: not self.telegram.updates.pending and not self.rows(waiting)[0][0])

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        with closing(self.database):
            for process in self._processes:
                await process.kill()


async def eventually(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110  (another process sends no event)
            await asyncio.sleep(0.01)
    return result


def only(*setups):
    """Run a test on these (database, mode) pairs rather than on all four."""
    return pytest.mark.parametrize(("database_url", "mode"), setups, indirect=True)


once = only(("sqlite", "polling"))
crosswise = only(("sqlite", "polling"), ("postgresql", "webhook"))
