"""Drives a server on loopback with wrk."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_SCRIPT = """
local requests, turn = {{}}, 0
function init()
  for i, each in ipairs({{{requests}}}) do
    local headers = {{["Content-Type"] = "application/json", Authorization = each[4]}}
    headers["Accept-Encoding"] = each[5]
    requests[i] = wrk.format(each[1], each[2], headers, each[3])
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration, latency:percentile(50), latency:percentile(99),
        e.connect + e.read + e.write + e.status + e.timeout)
end
"""


class Request(NamedTuple):
    path: str
    body: object = None
    token: str | None = None
    accept_encoding: str | None = None

    def as_lua(self) -> str:
        method, body = ("GET", None) if self.body is None else ("POST", json.dumps(self.body))
        parts = (
            method,
            self.path,
            body,
            self.token and f"Bearer {self.token}",
            self.accept_encoding,
        )
        return "{" + ", ".join(json.dumps(part) if part else "nil" for part in parts) + "}"


class Load(NamedTuple):
    per_second: float
    median_ms: float
    p99_ms: float


def drive(url: str, requests: Sequence[Request], connections: int, seconds: int) -> Load:
    """Sends the requests in turn, without pause. Any failure spoils the figure, so it is fatal."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "script.lua"
        script.write_text(_SCRIPT.format(requests=", ".join(each.as_lua() for each in requests)))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s", f"-s{script}"]
        output = subprocess.check_output(["wrk", *options, url], text=True)
    count, microseconds, median, p99, failures = map(float, output.splitlines()[-1].split())
    if failures or not count:
        raise RuntimeError(f"Requests to {url}{requests[0].path} failed:\n{output}")
    return Load(count / microseconds * 1e6, median / 1000, p99 / 1000)


def median_ms(url: str, request: Request) -> float:
    return drive(url, [request], 1, 1).median_ms
