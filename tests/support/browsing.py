"""People at the table page, each in a browser context of their own."""

import os
import re

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 860}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Only against hanging.
PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", "60000"))
# Keeps every byte of every answer, the event stream's included.
WIRETAP = """{
  const real = fetch;
  window.heard = [];
  window.fetch = async (...given) => {
    const response = await real(...given);
    const at = heard.push(`${response.url} `) - 1;
    const tap = new WritableStream({write: (text) => void (heard[at] += text)});
    response.clone().body?.pipeThrough(new TextDecoderStream()).pipeTo(tap).catch(() => {});
    return response;
  };
}"""


class Visitors:
    """Opens pages, and notes every script error, CSP violation and request to another server."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self.faults = []

    def blank(self, *origins, **options):
        options = {"viewport": DESKTOP, "reduced_motion": "reduce", **options}
        context = self._browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        self._contexts.append(context)
        own = (*(f"{origin}/" for origin in origins), "data:", "blob:")
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", self._note_error)
        context.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        return context.new_page()

    def _note_error(self, message):
        # The browser logs every refusal and lost connection, which tests cause on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def at(self, link, **options):
        page = self.blank("/".join(link.split("/")[:3]), **options)
        page.goto(link)
        return page

    def seated(self, caller, **options):
        page = self.at(link_of(caller), **options)
        expect_live(page)
        return page

    def wiretapped(self, caller, **options):
        """A seated page, whose traffic `heard` gives."""
        page = self.blank(caller.url, **options)
        page.add_init_script(WIRETAP)
        page.goto(link_of(caller))
        expect_live(page)
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def link_of(caller):
    return f"{caller.url}/#token={caller.token}"


def heard(page):
    return "\n".join(page.evaluate("heard"))


def expect_live(page):
    expect(page.get_by_role("status")).to_have_text("Live")


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def press(within, name):
    button(within, name).click()


def field(within, label):
    return within.get_by_label(label, exact=True)


def pick(within, name):
    """Taps the radio button or checkbox whose name holds `name`."""
    within.get_by_role("radio", name=name).or_(within.get_by_role("checkbox", name=name)).click()


def form(within, name):
    return within.get_by_role("form", name=name)


def turn_to(page, tab):
    page.get_by_role("navigation").get_by_role("button", name=tab).click()


def card(within, text=""):
    """The newest roll that shows `text`."""
    return within.locator("article.roll").filter(has_text=text).first


def waiting(page):
    return page.get_by_role("region", name="Waiting on you")


def fight(page):
    return page.get_by_role("region", name="Fight")


def choose(within, label, option):
    field(within, label).select_option(label=option)


def throw_real_dice(within, faces):
    """Types faces, first opening the fold that holds their field if it is closed."""
    fold = button(within, re.compile("real dice", re.IGNORECASE))
    if fold.get_attribute("aria-expanded") == "false":
        fold.click()
    field(within, "Faces of real dice").fill(faces)


def lose_answers(page, path):
    """Requests to `path` reach the server, and their answers never come back."""
    page.route(f"**{path}", lambda route: route.fetch() and route.abort())
