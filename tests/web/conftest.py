import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import PATIENCE_MS, QUIET, Visitors
from tests.support.callers import Party

expect.set_options(timeout=PATIENCE_MS)


# Playwright keeps an event loop running, which would get in the way of other modules' tests.
@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visitors(browser):
    opened = Visitors(browser)
    yield opened
    faults = list(opened.faults)
    opened.close()
    assert faults == []


# The kind of database makes no difference to the page.
@pytest.fixture
def totals(url):
    return Party(url, "totals")


@pytest.fixture
def hits(url):
    return Party(url, "hits")
