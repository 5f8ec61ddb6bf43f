"""Settings of the interpreter and the allocator that suit a long-running process with threads."""

import ctypes
import gc
import sys

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "gnu_get_libc_version")
_M_ARENA_MAX = -8


def tune() -> None:
    """Call after the imports, and before any thread starts."""
    # A thread that is busy in Python would otherwise hold up each query of a tap for 5 ms.
    sys.setswitchinterval(0.0005)
    # A full collection pauses every chat. Have fewer, and let them pass over the libraries.
    gc.set_threshold(10_000)
    gc.freeze()
    if _IS_GLIBC:  # with a heap for each thread, one could not reuse what another has freed
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def hand_back_memory() -> None:
    """glibc keeps what is freed for the process, until it is asked."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
