"""Settings, starting and stopping."""

import re
import socket
import tomllib
from pathlib import Path

import psutil
import pytest

from bot import settings
from tests.process.running import crosswise, eventually, once, spare_port

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def test_the_example_file_shows_every_setting_at_its_default():
    text, defaults = EXAMPLE.read_text(), settings.Settings.exactly()
    unset = {name for name, value in defaults if value is None}
    assert set(re.findall(r"^# (\w+) = ", text, re.MULTILINE)) == unset
    assert tomllib.loads(text).keys() | unset == settings.Settings.model_fields.keys()
    assert dict(settings.Settings.exactly(**tomllib.loads(text))) == dict(defaults)


@once
async def test_what_keeps_it_from_starting_is_said_in_one_line(deployment, tmp_path):
    (tmp_path / "typo.toml").write_text("tokne = 'x'")
    (tmp_path / "broken.toml").write_text("open = ")
    (tmp_path / "notes.txt").write_text("no database at all" * 100)
    wrong_token = "123456:" + "w" * 35
    with socket.create_server(("127.0.0.1", 0)) as occupied:
        cases = [
            ("No token", {"token": ""}),
            ("malformed", {"token": "hunter2"}),
            ("refused the token", {"token": wrong_token}),
            ("TOSSUP_LISTEN_PORT", {"listen_port": "many"}),
            ("Cannot listen", {"listen_port": occupied.getsockname()[1]}),
            ("unknown setting: tokne", {"config": "typo.toml"}),
            ("not valid TOML", {"config": "broken.toml"}),
            ("Cannot read", {"config": "absent.toml"}),
            ("database_url", {"database_url": "mysql://me:hunter2@127.0.0.1/x"}),
            ("not a database", {"database_url": "sqlite:///notes.txt"}),
            ("No such file", {"database_url": "sqlite:///absent/tossup.db"}),
            ("refused", {"database_url": f"postgresql://me:hunter2@127.0.0.1:{spare_port()}/x"}),
        ]
        for sign, changes in cases:
            run = deployment.command("run", **changes)
            assert await run.exit_code() == 1
            (line,) = run.output.splitlines()
            assert sign in line
            assert "hunter2" not in line and wrong_token not in line


@crosswise
async def test_a_second_bot_stops_but_the_command_line_works_beside_the_first(deployment, ann):
    first = await deployment.start()
    await ann.open()
    second = deployment.command("run", listen_port=spare_port())
    (deployment.folder / "more.txt").write_text("Harbour\nAttic\n")
    importing = deployment.command("import", "more.txt", "--board", "Board 0")
    assert await importing.exit_code() == 0, importing.output
    assert await second.exit_code() == 1
    assert second.output.startswith("Another Tossup is already running")
    await ann.answer()
    assert "Harbour" in (await ann.send("/item Harbour")).text
    assert await first.stop() == 0
    assert "WARNING" not in first.output and "ERROR" not in first.output


@once
async def test_it_waits_for_telegram_at_the_start_and_ends_when_the_token_is_revoked(deployment):
    deployment.telegram.faults.fail("getMe")
    bot = await deployment.start()
    deployment.telegram.token = "revoked"
    deployment.telegram.updates.end_poll()
    assert await bot.exit_code() == 1
    assert "refused the token" in bot.output.splitlines()[-1]


@once
@pytest.mark.skipif(not psutil.LINUX, reason="reads which libraries a process has mapped")
async def test_heavy_libraries_stay_in_processes_that_end_with_the_bot(deployment, ann):
    bot = await deployment.start(cold=True, refits=True)
    await ann.open()
    await ann.answer(2)
    chart = (await ann.send("/top")).button("Chart")
    for command in ("/diagnose", "/export"):
        ann.user.send(command)
    ann.user.tap(chart)
    await deployment.telegram.until(lambda: ann.user.chat.last.photo, seconds=60)

    def has(process, library):
        return any(f"/{library}/" in each.path for each in process.memory_maps())

    itself = psutil.Process(bot.pid)
    helpers = itself.children()
    assert any(has(helper, "matplotlib") for helper in helpers)
    assert not any(has(itself, each) for each in ("matplotlib", "numba", "nutpie", "pandas"))
    await bot.kill()
    await eventually(lambda: not any(map(is_at_work, helpers)))


def is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
