"""Rolls and odds with no database."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench.load import Request, drive
from bench.rig import Rig

CONNECTIONS = 16
NINE_DICE = Request(
    "/resolve",
    {
        "game": "totals",
        "difficulty": 25,
        "intent": "stun",
        "pool": {
            "ability": {"name": "aim", "rating": 6},
            "powers": [{"name": "Touch of Fire", "dice": 2}, {"name": "Fire Mastery", "dice": 1}],
        },
    },
)
# In a new process each time, since icepool keeps what it has worked out.
_ICEPOOL = """
import time, icepool
start = time.perf_counter()
100 @ icepool.d10
print((time.perf_counter() - start) * 1000)
"""


def resolve(rig: Rig) -> None:
    def rate(url: str, request: Request = NINE_DICE) -> float:
        return drive(url, [request], CONNECTIONS, rig.seconds).per_second

    with rig.service() as server:
        ours = partial(rate, server.url)
        for name, label in (("echo", "a FastAPI echo"), ("dice_library", "FastAPI around d20")):
            with rig.baseline(name) as url:
                rig.compare(f"`/resolve`, against {label}", "/s", ours, partial(rate, url))
        with rig.node_baseline() as url:
            rig.compare(
                "`/resolve`, against Node around rpg-dice-roller", "/s", ours, partial(rate, url)
            )
        gzip = partial(rate, server.url, NINE_DICE._replace(accept_encoding="gzip"))
        rig.compare("`/resolve` with `Accept-Encoding: gzip`, against without", "/s", gzip, ours)
        with rig.service(rate_limit="1000000/second") as limited:
            work = "`/resolve` with a rate limit, against none"
            rig.compare(work, "/s", partial(rate, limited.url), ours)


def odds(rig: Rig) -> None:
    hundred = [
        Request("/odds", {"game": "totals", "pool": {"dice": 100}, "difficulty": difficulty})
        for difficulty in range(500, 600)
    ]
    with rig.service() as server:
        rig.compare(
            "`/odds` for 100 dice with `with_spend`, against icepool's plain sum",
            "/s",
            lambda: 1000 / drive(server.url, hundred, 1, rig.seconds).median_ms,
            lambda: 1000 / float(subprocess.check_output([sys.executable, "-c", _ICEPOOL])),
        )


def neighbours(rig: Rig) -> None:
    largest = [
        Request(
            "/odds/opposed",
            {"game": "totals", "actor": {"pool": {"dice": a}}, "opponent": {"pool": {"dice": b}}},
        )
        for a in range(191, 201)
        for b in range(191, 201)
    ]
    with rig.service() as server, ThreadPoolExecutor(1) as other_client:

        def p99() -> float:
            return drive(server.url, [NINE_DICE], CONNECTIONS, rig.seconds).p99_ms

        def disturbed() -> float:
            asking = other_client.submit(drive, server.url, largest, 1, rig.seconds + 1)
            found = p99()
            asking.result()
            return found

        rig.compare(
            "`/resolve` p99 beside 200-dice odds, against undisturbed", "ms", disturbed, p99
        )
