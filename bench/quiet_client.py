"""A quiet campaign's client: a read and a roll in turn, until its standard input closes.

It is a process of its own, so that the busy campaign's clients cannot delay it.
"""

import json
import select
import sys
import time
from http.client import HTTPConnection

_PAUSE_SECONDS = 0.002


def main(port: str, token: str, roll: str) -> None:
    connection = HTTPConnection("127.0.0.1", int(port), timeout=60)
    requests = {"read": ("GET", "/me", None), "roll": ("POST", "/rolls", roll.encode())}
    delays: dict[str, list[float]] = {name: [] for name in requests}
    print("ready", flush=True)
    while not select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0]:
        for name, (method, path, body) in requests.items():
            began = time.perf_counter()
            connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
            answer = connection.getresponse()
            content = answer.read()
            if answer.status >= 300:
                sys.exit(f"The quiet campaign was refused: {content!r}")
            delays[name].append((time.perf_counter() - began) * 1000)
    print(json.dumps(delays))


if __name__ == "__main__":
    main(*sys.argv[1:])
