import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.databases import lacking
from tests.standin.conftest import ann, bot, group, news, telegram  # noqa: F401


@pytest.fixture
async def tab():
    """A Chromium tab, in which any error of the page's script fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        lacking("Chromium is not installed.")
    expect.set_options(timeout=20_000)
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        tab = await browser.new_page(viewport={"width": 900, "height": 900})
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        await browser.close()
    assert errors == []
