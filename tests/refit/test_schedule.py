"""Which boards are refitted when, and what becomes of the results. No sampling happens here."""

import threading
from functools import partial

import pytest

from bot.errors import Mistake
from bot.jobs.refits import Refits
from bot.usecases import boards, fits, membership
from storage import boards as stored
from storage.models import Board
from tests.refit.boards import answer, eventually, learned, new_board
from tests.refit.stand_in_fits import BAD, made_up

QUIET = 121


class HeldWorkers:
    """Runs each call in its own thread, as soon as the test lets it."""

    def __init__(self):
        self.count, self.calls, self.result = 1, [], made_up
        self.go = threading.Event()
        self.go.set()

    def capacity(self):
        return self.count

    def run(self, call, limit):
        self.calls.append(call.args[0])
        assert self.go.wait(30)
        return self.result(*call.args)

    def tidy(self):
        pass

    def close(self):
        self.go.set()


@pytest.fixture
def workers():
    return HeldWorkers()


@pytest.fixture
def refits(services, workers):
    refits = Refits(services, workers)
    yield refits
    refits.close()


@pytest.fixture
def later(refits, clock):
    def later(seconds=QUIET):
        clock.shift(seconds)
        refits.tick()
        refits.wait()

    return later


@pytest.fixture
def during_a_refit(services, refits, workers, clock):
    """Starts the refit of a new board, makes a change, and lets the result arrive."""

    def during(change):
        board = new_board(services)
        workers.go.clear()
        clock.shift(QUIET)
        refits.tick()
        eventually(lambda: workers.calls)
        change(board)
        workers.go.set()
        refits.wait()
        return board

    return during


def test_a_burst_of_200_answers_causes_one_refit(services, workers, later):
    board = new_board(services)
    for second in range(200):
        answer(services, board, weight=(0.5, 1)[second % 2])
        later(1)
    for _ in range(3):
        later()
    later(86_400)
    assert len(workers.calls) == 1
    assert learned(services, board)["shared"] == 0.5


def test_the_live_ranker_takes_up_what_was_learned(services, later):
    board = new_board(services)

    def scores():
        with services.work() as work, work.ranker(board) as ranker:
            return ranker.scores(ranker.criteria[0])

    before = scores()
    later()
    assert scores() != pytest.approx(before, abs=1e-3)


def test_a_board_that_never_falls_quiet_is_refitted_within_half_an_hour(services, workers, later):
    board = new_board(services)
    for _ in range(32):
        answer(services, board)
        later(60)
    assert len(workers.calls) == 1


def test_a_board_without_answers_starts_no_worker(services, workers, later):
    new_board(services, people=0)
    later()
    assert workers.calls == []


def test_withdrawing_every_answer_drops_the_fit(services, later):
    board = new_board(services, people=1)
    later()
    for first in range(3):
        answer(services, board, first=first, weight=None)
    later()
    assert learned(services, board) is None


def test_the_board_that_has_waited_longest_goes_first(services, workers, later):
    busy, calm = new_board(services, people=1), new_board(services, people=2)
    later()
    answer(services, busy)
    later()
    answer(services, busy), answer(services, calm), new_board(services, people=3)
    workers.calls.clear()
    later()
    assert [len(snapshot.people) for snapshot in workers.calls] == [3, 2, 1]


def test_a_board_is_never_refitted_twice_at_once(services, workers, refits, clock, during_a_refit):
    def ask_again(board):
        answer(services, board)
        clock.shift(QUIET)
        refits.tick()
        with services.work() as work:
            assert fits.take_next(work) is None
            with pytest.raises(Mistake, match="being refitted"):
                fits.take(work, work.get(Board, board))
        assert len(workers.calls) == 1

    workers.count = 2
    during_a_refit(ask_again)


def test_answers_during_a_refit_keep_its_result_and_earn_another(
    services, workers, later, during_a_refit
):
    board = during_a_refit(partial(answer, services, weight=-1))
    assert learned(services, board)
    later(), later()
    assert len(workers.calls) == 2


def test_someone_erased_during_a_refit_does_not_come_back(services, later, during_a_refit):
    def erase(board):
        with services.work() as work:
            admin, member = stored.members(work.session, board)
            membership.remove(work, admin, member, keep_answers=False)

    board = during_a_refit(erase)
    assert learned(services, board) is None
    later()
    assert len(learned(services, board)["people"]) == 1


@pytest.mark.parametrize("result", [made_up, partial(made_up, convergence=BAD)])
def test_a_result_for_a_deleted_board_is_dropped(services, workers, during_a_refit, result, caplog):
    def delete(board):
        with services.work() as work:
            boards.remove(work, work.get(Board, board))

    workers.result = result
    assert learned(services, during_a_refit(delete)) is None
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_failed_fit_leaves_the_last_good_one_and_the_log_says_why(
    services, workers, later, caplog
):
    board = new_board(services)
    later()
    workers.result = partial(made_up, convergence=BAD, shared=0.9)
    answer(services, board)
    later(), later()
    assert learned(services, board)["shared"] == 0.5
    assert "R-hat 1.300 for drift" in caplog.text
    assert len(workers.calls) == 2


def test_a_board_that_keeps_crashing_waits_for_a_change(services, workers, later, caplog):
    board = new_board(services)
    workers.result = lambda *_: 1 / 0
    for _ in range(6):
        later()
    assert len(workers.calls) == 3
    assert "ZeroDivisionError" in caplog.text
    workers.result = made_up
    answer(services, board)
    later()
    assert learned(services, board)


def test_a_refit_cut_short_by_a_kill_is_done_after_the_restart(services, workers, clock):
    board = new_board(services)
    with services.work() as work:
        fits.take(work, work.get(Board, board))
    restarted = Refits(services, workers)
    clock.shift(QUIET)
    restarted.tick()
    restarted.wait()
    assert learned(services, board)
