"""`tossup demo`."""

from typing import Annotated

import typer

from bot.cli.run import until_stopped


def demo(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The page's port; 0 takes a free one.")
    ] = 0,
    refits: Annotated[bool, typer.Option(help="Refit in the background, as the bot does.")] = True,
) -> None:
    """Try the bot in a browser, with invented friends. Needs no token."""
    from bot.demo import scene

    async def serve() -> None:
        async with scene.running(port, refits) as (url, bot):
            typer.echo(f"The demo is at {url}\nCtrl-C stops it, and nothing is kept.")
            await bot.forever()

    until_stopped(serve())
