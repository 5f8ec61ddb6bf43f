"""Refitting boards that have changed, in turn, on workers that the bot never waits for."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.errors import BadSetting, Gone
from bot.jobs.workers import LocalWorkers, Workers
from bot.settings import Settings
from bot.usecases import fits
from bot.usecases.fits import Ending, Order
from bot.usecases.work import Services
from ranking import refit
from storage import refits

log = logging.getLogger(__name__)


def workers_for(settings: Settings) -> Workers:
    if not settings.dask_address:
        return LocalWorkers(settings.refit_workers)
    try:
        from bot.jobs.cluster import ClusterWorkers
    except ImportError:
        raise BadSetting(
            'dask_address needs the dask extra: pip install ".[dask]" in the checkout.'
        ) from None
    return ClusterWorkers(settings.dask_address)


class Refits:
    """Each running refit has a thread that waits for it, then takes the next board that is due."""

    def __init__(
        self,
        services: Services,
        workers: Workers | None = None,
        fit: Callable[..., refit.Fit] = refit.fit,
    ) -> None:
        self._services = services
        self._workers = workers or workers_for(services.settings)
        self._fit = fit
        self._threads: list[threading.Thread] = []
        self._is_closed = False
        with services.work() as work:
            refits.release(work.session)  # what an earlier run was fitting died with it

    def tick(self) -> None:
        """Start what is due. Returns without waiting for any of it."""
        self._workers.tidy()
        with self._services.work() as work:
            fits.plan(work)
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        for _ in range(self._workers.capacity() - len(self._threads)):
            if not (board_id := self._take_next()):
                break
            thread = threading.Thread(target=self._serve, args=[board_id], name="refit")
            thread.start()
            self._threads.append(thread)

    def wait(self) -> None:
        """Until no refit is running."""
        for thread in self._threads:
            thread.join()

    def close(self) -> None:
        """End the running refits. Their boards are still due at the next start."""
        self._is_closed = True
        self._workers.close()
        self.wait()

    def _take_next(self) -> int | None:
        with self._services.work() as work:
            return None if self._is_closed else fits.take_next(work)

    def _serve(self, board_id: int | None) -> None:
        while board_id:
            try:
                self._refit(board_id)
            except Gone:
                log.info("Board %d was deleted during its refit.", board_id)
            except Exception as error:
                if not self._is_closed:
                    self._note_crash(board_id, error)
                return  # the next tick sees what workers there still are
            finally:
                with self._services.work() as work:
                    fits.release(work, board_id)
            board_id = self._take_next()

    def _refit(self, board_id: int) -> None:
        settings = self._services.settings
        with self._services.work() as work:
            order = fits.order(work, board_id)
            if order.is_empty:
                return fits.pass_over(work, order)
        call = partial(self._fit, order.snapshot, order.revision, settings.refit_budget_seconds)
        result = self._workers.run(call, fits.time_limit(settings))
        with self._services.work() as work:
            ending = fits.finish(work, order, result)
        return _report(order, result.diagnostics, ending)

    def _note_crash(self, board_id: int, error: Exception) -> None:
        problem = f"{type(error).__name__}: {error}"
        log.error("Board %d keeps its last good fit. The refit stopped: %s", board_id, problem)
        log.debug("Where it stopped:", exc_info=error)
        with suppress(Gone), self._services.work() as work:
            fits.note_crash(work, board_id, "it stopped before it had a result")


def _report(order: Order, diagnostics: refit.Diagnostics, ending: Ending) -> None:
    board_id = order.board_id
    for setback in diagnostics.setbacks:
        log.info("Board %d: one attempt at its refit failed: %s.", board_id, setback)
    if ending is Ending.REJECTED:
        problems = ", ".join(diagnostics.convergence.problems)
        log.warning("Board %d keeps its last good fit. The new one failed: %s.", board_id, problems)
    elif ending is Ending.OUTDATED:
        log.info("Board %d was edited during its refit, and will have another.", board_id)
    else:
        left_out = diagnostics.board.less(diagnostics.used)
        note = f" To keep to its time budget it left out {left_out}." if left_out else ""
        log.info("Board %d was refitted in %.1f s.%s", board_id, diagnostics.seconds, note)
