import os
import pty
import re
import subprocess
import sys
import termios

import pytest

from tests.commands import Refused

WINS = "criterion,winner,loser\nlaptop,[red]A,B\nlaptop,B,C\nlaptop,[red]A,C\nmeet,D,C\n"
LIST = "\n".join(f"Café {letter}" for letter in "ABCDEFGH")


def test_top_as_json_lists_every_item_best_first(tossup):
    tossup.bring(WINS)
    rows = tossup.top("LAPTPO")
    assert list(rows[0]) == ["rank", "id", "name", "score", "low", "high", "answers"]
    assert [row["rank"] for row in rows] == [1, 2, 3, 4]
    assert (rows[0]["name"], rows[0]["answers"], rows[-1]["name"]) == ("[red]A", 2, "C")


def test_the_table_has_a_bar_for_each_item_and_names_as_typed(tossup):
    tossup.bring(WINS)
    table = tossup("top", "laptop", "--board", "b")
    assert re.search(r"1  \[red\]A +\+\d\.\d\d +─+●─+ +2\n", table)
    assert re.search(r"D .*─○─", table)


def test_the_chart_is_saved(tossup, tmp_path):
    tossup.bring(WINS)
    tossup("top", "--board", "b", "--chart", tmp_path / "top.png")
    assert (tmp_path / "top.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_board_or_criterion_gets_the_choices(tossup):
    tossup.bring(WINS, board="Cafés")
    with pytest.raises(Refused, match="Choose from: Cafés"):
        tossup.top(board="films")
    with pytest.raises(Refused, match="Choose from: laptop, meet"):
        tossup.top("zzz", board="cafés")
    assert re.search(r"1 +Cafés +4 +1 +4 +0 +laptop, meet", tossup("boards"))


def test_keys_answer_skip_undo_and_mark_not_tried(tossup):
    tossup.bring(LIST, name="list.txt")
    assert "nothing to undo" in tossup("ask", "--board", "b", keys="u12345?s1uaq5")
    assert [each["weight"] for each in tossup.answers()] == [1, 0.5, 0, -0.5, -1]
    assert [mark["tried"] for mark in tossup.whole()["tried"]] == [False]


def test_rounds_follow_each_other_until_there_is_nothing_to_ask(tossup):
    tossup.bring("A\nB\nC\nD\nE", name="list.txt")
    output = tossup("ask", "--board", "b", "--as", "Bob", keys="3" * 20)
    assert "Round done" in output and "All done" in output
    assert [each["person"] for each in tossup.answers()] == ["Bob"] * 10


def test_in_a_terminal_a_key_needs_no_enter_and_the_terminal_is_left_as_found(tossup):
    tossup.bring(LIST, name="list.txt")
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    process = subprocess.Popen(
        [sys.executable, "-c", "from bot.cli import main; main()", "ask", "--board", "b"],
        stdin=theirs,
        stdout=theirs,
        env=os.environ | {"TOSSUP_DATABASE_URL": tossup.database_url},
    )
    for sign, keys in ((b"1 of 7", b"\x1b[A\x1b[3~2"), (b"2 of 7", b"q")):  # Up and Delete first
        shown = b""
        while sign not in shown:
            shown += os.read(ours, 1000)
        os.write(ours, keys)
    assert process.wait(30) == 0
    assert termios.tcgetattr(theirs) == before
    assert [each["weight"] for each in tossup.answers()] == [0.5]
    os.close(ours), os.close(theirs)
