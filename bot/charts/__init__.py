"""Charts, as pure functions from plain values to PNG bytes.

This file must not import matplotlib: the bot only describes a chart, and another process draws it.
"""

from importlib import import_module


class Drawing:
    """A chart not yet drawn, such as `Drawing("bars.counts", title, rows, label)`. It pickles."""

    def __init__(self, chart: str, *arguments: object) -> None:
        self.chart = chart
        self.arguments = arguments

    def render(self) -> bytes:
        module, function = self.chart.split(".")
        return getattr(import_module(f"{__name__}.{module}"), function)(*self.arguments)
