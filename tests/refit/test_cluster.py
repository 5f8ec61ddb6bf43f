"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import dask
import pytest
from distributed import Client, LocalCluster

from bot.jobs.cluster import ClusterWorkers
from bot.jobs.refits import Refits
from bot.jobs.workers import Hung
from bot.settings import Settings
from tests.refit import stand_in_fits
from tests.refit.boards import eventually, is_gone, learned, new_board

pytestmark = pytest.mark.xdist_group("pymc")


@pytest.fixture(scope="module")
def address():
    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    # LocalCluster would close a worker that is restarting just as an earlier loss times out.
    patient = dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    with patient, LocalCluster(n_workers=2, threads_per_worker=1, **where) as cluster:
        yield cluster.scheduler_address


def test_a_refit_survives_its_worker_being_killed_mid_fit(services, address, tmp_path):
    board, sampling = new_board(services), tmp_path / "pid"
    services.settings = Settings.exactly(dask_address=address, refit_after_seconds=0)
    refits = Refits(services, fit=partial(stand_in_fits.real_but_held_once, sampling))
    try:
        refits.tick()
        eventually(sampling.exists, 280)
        os.kill(int(sampling.read_text()), signal.SIGKILL)
        refits.wait()
    finally:
        refits.close()
    assert len(learned(services, board)["people"]) == 2


def test_a_hung_call_is_ended_and_not_started_elsewhere(address, tmp_path):
    workers = ClusterWorkers(address)
    eventually(lambda: workers.capacity() == 2)
    with Client(address, set_as_default=False) as client:
        client.run(stand_in_fits.load)
        with pytest.raises(Hung):
            workers.run(partial(stand_in_fits.hang, tmp_path / "pid"), 1)
        eventually(lambda: is_gone(int((tmp_path / "pid").read_text())), 20)
        eventually(lambda: workers.capacity() == 2)
        assert not any(client.processing().values())
    workers.close()


def test_stopping_the_bot_does_not_wait_for_the_cluster(address, tmp_path):
    workers = ClusterWorkers(address)
    with ThreadPoolExecutor() as threads:
        call = threads.submit(workers.run, partial(stand_in_fits.hang, tmp_path / "pid"), 60)
        eventually((tmp_path / "pid").exists)
        workers.close()
        assert call.exception(10) is not None
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


def test_an_unreachable_scheduler_is_logged_once_and_takes_no_work(caplog, monkeypatch):
    monkeypatch.setattr("bot.jobs.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        workers = ClusterWorkers(f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
        assert workers.capacity() == workers.capacity() == 0
    assert caplog.text.count("Refits wait for the Dask scheduler") == 1
