"""Sets how long a thread waits for the interpreter before it makes another hand it over."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# How long a busy thread (large odds, an import) may keep the event loop waiting. A request needs
# the interpreter several times, so at Python's default of 5 ms a roll would take 30 ms.
_QUICK_SECONDS = 0.0001
# Each waiting thread wakes that often, which wastes the processor when many wait.
_CROWDED_SECONDS = 0.002
_FEW_THREADS = 2

_working: set[int] = set()


def set_interval() -> None:
    sys.setswitchinterval(_QUICK_SECONDS if len(_working) <= _FEW_THREADS else _CROWDED_SECONDS)


@contextmanager
def at_work() -> Iterator[None]:
    """Counts this thread among those that want the interpreter."""
    _working.add(threading.get_ident())
    set_interval()
    try:
        yield
    finally:
        _working.remove(threading.get_ident())
        set_interval()
