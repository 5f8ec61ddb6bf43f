"""`tossup demo`, as a process, used through a browser."""

import asyncio
import os
import re
import sys

import pytest
from playwright.async_api import expect


@pytest.fixture
async def demo(tmp_path):
    """The demo's address. It must ignore the user's settings, log nothing and leave nothing."""
    (tmp_path / "config.toml").write_text("this is not TOML")
    variables = {"TMPDIR": str(tmp_path), "TOSSUP_DATABASE_URL": f"sqlite:///{tmp_path}/real.db"}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "demo", "--no-refits"),
        cwd=tmp_path,
        env=os.environ | variables,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        line = (await process.stdout.readline()).decode()
        assert line, await process.stderr.read()
        yield re.search(r"http://127\.0\.0\.1:\d+/", line)[0]
    finally:
        if process.returncode is None:
            process.terminate()
        _, errors = await process.communicate()
    assert (process.returncode, errors.decode()) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["config.toml"]


async def test_a_newcomer_joins_from_the_group_answers_and_sees_the_ranking(tab, demo):
    last = tab.locator(".message").last

    async def send(text):
        await tab.get_by_label("Message").fill(text)
        await tab.keyboard.press("Enter")

    await tab.goto(demo)
    await tab.get_by_role("button", name="Noor (new)").click()
    await expect(tab.get_by_role("button", name="START", exact=True)).to_be_visible()
    await tab.get_by_role("button", name="Coffee club").click()
    await last.get_by_role("button", name="same").click()
    await expect(tab.get_by_role("dialog")).to_contain_text("same")
    await tab.get_by_role("button", name="OK", exact=True).click()

    await tab.get_by_role("link", name="t.me").click()
    await expect(tab.locator("#title")).to_have_text("Tossup")
    await send("/ask laptop")
    await expect(last).to_contain_text("1 of 7")
    await last.get_by_role("button").first.click()
    await expect(last).to_contain_text("2 of 7")

    await send("/top laptop")
    await expect(last).to_contain_text(re.compile(r"Inkwell.*The Standing Room", re.DOTALL))
    await send("/chart laptop")
    await expect(last.get_by_role("img")).to_have_js_property("naturalWidth", 1080)
