"""Single key presses, from a terminal or a pipe."""

import os
import re
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager

# An arrow or Delete arrives as several characters, which must not count as answers.
_SPECIAL_KEY = re.compile(r"\x1b(?:\[[\d;]*.|O.|.)?")
_END_OF_INPUT = "\x04"


@contextmanager
def pressed() -> Iterator[Iterator[str]]:
    """The keys in lower case, as they come, until the input ends."""
    if not sys.stdin.isatty():
        yield (key.lower() for key in iter(lambda: sys.stdin.read(1), ""))
        return
    terminal = sys.stdin.fileno()
    settings = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield _typed(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, settings)


def _typed(terminal: int) -> Iterator[str]:
    while chunk := os.read(terminal, 1024).decode(errors="ignore"):
        for key in _SPECIAL_KEY.sub("", chunk).lower():
            if key == _END_OF_INPUT:
                return
            yield key
