"""A PostgreSQL server that a test may crash."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.databases import lacking


class Server:
    def __init__(self, pg_ctl, folder, port):
        self._pg_ctl, self._folder, self._port = pg_ctl, folder, port
        self._user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        self.url = f"postgresql://tossup@127.0.0.1:{port}/postgres"
        if self._user:
            shutil.chown(folder, self._user)
        self._control("init", "-o", "--username tossup --auth trust --locale C -E UTF8 --no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F"
        self._control("start", "-w", "-l", "log", "-o", options)

    def crash(self):
        self._control("stop", "-m", "immediate", check=False)

    def _control(self, *arguments, check=True):
        command = [self._pg_ctl, "--silent", "-D", self._folder, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check)


@contextmanager
def own_server(port):
    installed = [shutil.which("pg_ctl"), *Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")]
    pg_ctl = next(filter(None, installed), None) or lacking("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(pg_ctl, folder, port)
        server.start()
        try:
            yield server
        finally:
            server.crash()
