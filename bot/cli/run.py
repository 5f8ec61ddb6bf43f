"""`tossup run`."""

import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from bot.cli import options


def run(config: options.Config = None) -> None:
    """Run the bot."""
    # python-telegram-bot imports httpx, whose own command line would take 4 MB for nothing.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    from bot import app, logs, settings, tuning

    loaded = settings.load(config)
    logs.configure(loaded)
    tuning.tune()

    async def serve() -> None:
        async with app.running(loaded) as bot:
            await bot.forever()

    until_stopped(serve())


def until_stopped(main: Coroutine[Any, Any, None]) -> None:
    """Run until Ctrl-C or SIGTERM, either of which lets it clean up."""
    import asyncio
    import signal

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(main)
