"""The table page with a long log loaded, against the same page with a short one."""

import statistics
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from shutil import which
from typing import Any

from playwright.sync_api import expect, sync_playwright

from bench.rig import Rig
from tests.support.browsing import QUIET, Visitors, button, field
from tests.support.callers import Party

FEW, MANY = 10, 1000
SAMPLES = 15
# Resolves once the page has drawn, and the browser has laid out and painted what it drew.
PAINTED = """() => new Promise((done) =>
    setTimeout(() => requestAnimationFrame(() => setTimeout(done))))"""


class Table:
    """A GM's page, with every one of the campaign's rolls loaded."""

    def __init__(self, visitors: Any, url: str, rolls: int) -> None:
        self._party = Party(url, "hits")
        self._numbers = count()
        for _ in range(rolls):
            self._roll()
        self._page = page = visitors.seated(self._party.gm)
        earlier = button(page.locator(".log"), "Show earlier")
        while (loaded := page.locator("article.roll").count()) < rolls:
            earlier.click()
            expect(page.locator("article.roll")).not_to_have_count(loaded, timeout=60_000)
        self._input = field(page, "Command")
        self._input.click()
        self._devtools = page.context.new_cdp_session(page)
        self._devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def _roll(self) -> str:
        action = f"roll {next(self._numbers)}."
        self._party.gm.post("/rolls/command", {"command": f"7h vs 3 # {action}"})
        return action

    def _busy_seconds(self) -> float:
        metrics = self._devtools.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    def cost(self, work: Callable[["Table"], None]) -> float:
        """The median processor time of the page's main thread, in milliseconds."""
        costs = []
        for _ in range(SAMPLES):
            before = self._busy_seconds()
            work(self)
            self._page.evaluate(PAINTED)
            costs.append(1000 * (self._busy_seconds() - before))
        return statistics.median(costs)

    def keystroke(self) -> None:
        self._page.keyboard.press("1")

    def event(self) -> None:
        # Playwright's own locators would search the whole log, and be counted.
        shown = "(action) => document.querySelector('.caption').textContent === action"
        self._page.wait_for_function(shown, arg=self._roll(), polling=20)


def page(rig: Rig) -> None:
    with rig.service() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium"), args=QUIET)
        with closing(Visitors(browser)) as visitors:
            long, short = (Table(visitors, server.url, rolls) for rolls in (MANY, FEW))
            for name, work in (("a keystroke", Table.keystroke), ("an event", Table.event)):
                rig.compare(
                    f"{name} on the page with {MANY:,} rolls loaded, against {FEW}",
                    "ms",
                    partial(long.cost, work),
                    partial(short.cost, work),
                )
