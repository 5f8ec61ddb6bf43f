import os
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from bot.jobs.workers import Hung, LocalWorkers
from tests.refit import stand_in_fits
from tests.refit.boards import eventually, is_gone


@pytest.fixture
def workers():
    workers = LocalWorkers(2)
    yield workers
    workers.close()


def test_one_process_of_low_priority_serves_call_after_call(workers):
    pid = workers.run(os.getpid, 60)
    workers.tidy()
    assert workers.run(os.getpid, 60) == pid != os.getpid()
    assert workers.run(partial(os.nice, 0), 60) >= min(os.nice(0) + 10, 19)


def test_an_idle_worker_exits_and_another_starts_when_needed(workers, monkeypatch):
    pid = workers.run(os.getpid, 60)
    monkeypatch.setattr("bot.jobs.workers.IDLE_SECONDS", 0)
    workers.tidy()
    assert is_gone(pid)
    assert workers.run(os.getpid, 60) != pid


def test_a_hung_call_is_ended(workers, tmp_path):
    pid = workers.run(os.getpid, 60)
    with pytest.raises(Hung):
        workers.run(partial(stand_in_fits.hang, tmp_path / "pid"), 0.2)
    assert is_gone(pid)


def test_a_call_that_gives_up_by_itself_is_not_taken_for_hung(workers):
    pid = workers.run(os.getpid, 60)
    with pytest.raises(TimeoutError, match="budget"):
        workers.run(stand_in_fits.run_out_of_time, 60)
    assert workers.run(os.getpid, 60) == pid


def test_a_crash_ends_one_call_and_closing_ends_the_rest(workers, tmp_path):
    with ThreadPoolExecutor() as threads:
        other = threads.submit(workers.run, partial(stand_in_fits.hang, tmp_path / "pid"), 60)
        eventually((tmp_path / "pid").exists)
        with pytest.raises(BrokenExecutor):
            workers.run(stand_in_fits.crash, 60)
        assert workers.run(partial(abs, -1), 60) == 1
        assert not other.done()
        workers.close()
        assert isinstance(other.exception(10), BrokenExecutor)


def test_a_worker_dies_with_a_killed_bot(tmp_path):
    script = (
        "from functools import partial; from bot.jobs.workers import LocalWorkers;"
        "from tests.refit.stand_in_fits import hang;"
        f"LocalWorkers(1).run(partial(hang, {str(tmp_path / 'pid')!r}), 60)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root) as bot:
        eventually((tmp_path / "pid").exists)
        bot.kill()
    assert eventually(lambda: is_gone(int((tmp_path / "pid").read_text())), 10)
