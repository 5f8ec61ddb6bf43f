"""Refits on a Dask cluster, whose workers have Tossup installed."""

import logging
import threading
from collections.abc import Callable

from distributed import Client

from bot.jobs.workers import Hung, Result

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5


class ClusterWorkers:
    """The scheduler itself gives a dead worker's call to another."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Client | None = None
        self._lock = threading.Lock()
        self._was_reachable = True

    def capacity(self) -> int:
        """One call for each thread of the cluster; none while it is out of reach."""
        try:
            threads = sum(self._connected().nthreads().values())
        except (OSError, RuntimeError, ValueError) as error:
            if self._was_reachable:
                log.error("Refits wait for the Dask scheduler at %s: %s", self._address, error)
            self._was_reachable = False
            return 0
        self._was_reachable = True
        return threads

    def run(self, call: Callable[[], Result], limit: float) -> Result:
        client = self._connected()
        future = client.submit(call, pure=False)
        try:
            future.exception(timeout=limit)
        except TimeoutError:
            # Cancelling cannot stop a running thread, but keeps it from being started elsewhere.
            stuck = list(client.call_stack([future]))
            future.cancel()
            if stuck:
                client.restart_workers(stuck, raise_for_error=False)
            raise Hung(f"it was still running after {limit:.0f} s") from None
        return future.result()

    def tidy(self) -> None:
        """The cluster's workers are its operator's to stop."""

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()

    def _connected(self) -> Client:
        with self._lock:
            if self._client is None or self._client.status in ("closing", "closed"):
                self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
            return self._client
