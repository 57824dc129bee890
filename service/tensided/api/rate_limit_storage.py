"""Where the rate limiter keeps its counts.

The library's own memory storage starts a thread every 10 ms to look through all of its keys. This
one is used only from the event loop, and forgets old windows as new ones open.
"""

import time
from collections import OrderedDict
from dataclasses import dataclass

from limits.storage import Storage

# Past this the oldest window is forgotten early, which errs on the side of allowing a request.
_MOST_WINDOWS = 50_000


@dataclass(slots=True)
class _Window:
    ends: float
    count: int = 0


class Windows(Storage):
    """Fixed windows of one length, so the order in which they open is that in which they end."""

    def __init__(self) -> None:
        super().__init__()
        self._open: OrderedDict[str, _Window] = OrderedDict()

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now, windows = time.monotonic(), self._open
        window = windows.get(key)
        if window is None or window.ends <= now:
            while windows and (
                len(windows) >= _MOST_WINDOWS or next(iter(windows.values())).ends <= now
            ):
                windows.popitem(last=False)
            window = windows[key] = _Window(now + expiry)
        window.count += amount
        return window.count

    def get(self, key: str) -> int:
        return self._open[key].count if key in self._open else 0

    def get_expiry(self, key: str) -> float:
        left = self._open[key].ends - time.monotonic() if key in self._open else 0
        return time.time() + left

    def clear(self, key: str) -> None:
        self._open.pop(key, None)

    def reset(self) -> None:
        self._open.clear()

    def check(self) -> bool:
        return True

    @property
    def base_exceptions(self) -> type[Exception]:
        return ValueError
