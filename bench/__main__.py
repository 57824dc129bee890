import argparse
import os
import platform
import shutil
import signal
import sys

from bench import caches, crowding, fights, listeners, page, stateless, stored
from bench.rig import Rig
from tests.support.databases import postgresql_binaries

PARTS = {
    "resolve": stateless.resolve,
    "odds": stateless.odds,
    "neighbours": stateless.neighbours,
    "rolls": stored.rolls,
    "age": stored.age,
    "defences": fights.defences,
    "listeners": listeners.listeners,
    "audience": listeners.audience,
    "listing": crowding.listing,
    "crowding": crowding.crowding,
    "caches": caches.caches,
    "page": page.page,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/benchmark.py", description="Measures speed and memory."
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=2, help="of load in each round")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if not (
        sys.platform == "linux"
        and all(map(shutil.which, ("wrk", "npm", "chromium")))
        and postgresql_binaries()
    ):
        sys.exit("The benchmark needs Linux, and: apt-get install wrk postgresql npm chromium")
    # Each listener is an open file.
    import resource

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_240), most_files))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {asked.rounds} rounds\n")
    print("| Work | Tensided | Baseline | Ratio | Spread |\n|---|--:|--:|--:|--:|")
    # So that the servers are stopped however this is.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Rig(asked.rounds, asked.seconds) as rig:
        for part in asked.parts or PARTS:
            PARTS[part](rig)
    if rig.memory:
        print("\n| Memory | MB |\n|---|--:|")
        print("\n".join(f"| {what} | {size:.0f} |" for what, size in rig.memory))


main()
