"""Debian's Firefox and WebKit, driven by WebDriver: Playwright needs builds of its own."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.databases import free_port
from tests.support.servers import wait_until

# Left alone, Firefox calls home as it starts. With these it can reach only an IP address.
_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


class DriverError(Exception):
    pass


class Browser:
    """Finds elements by XPath. Each method waits until it can be done."""

    def __init__(self, send):
        self._send = send

    def _once_there(self, xpath, command, **parameters):
        def attempt():
            with suppress(DriverError):
                found = self._send("FindElement", using="xpath", value=xpath)
                # A driver scrolls only to the screen's edge, where a fixed bar may be.
                self.run("arguments[0].scrollIntoView({block: 'center'})", found)
                [element] = found.values()
                self._send(command, id=element, **parameters)
                return True

        wait_until(attempt)

    def open(self, url):
        self._send("Navigate", url=url)

    def back(self):
        self._send("Back")

    def reload(self):
        self._send("Refresh")

    def click(self, xpath):
        self._once_there(xpath, "ElementClick")

    def press(self, text):
        self.click(f'//button[starts-with(., "{text}")][not(@aria-disabled="true")]')

    def type(self, label, text):
        self._once_there(f'//*[@id=//label[.="{label}"]/@for]', "ElementSendKeys", text=text)

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def see(self, text):
        wait_until(
            lambda: text in self.run("return document.querySelector('#page')?.textContent ?? ''")
        )


@contextmanager
def _process(command, home, **environment):
    """Ends the browser's own children with it."""
    environment = os.environ | {"HOME": str(home), **environment}
    process = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _connect(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=120)


@contextmanager
def firefox(program, folder):
    """Firefox speaks WebDriver over Marionette: JSON on a socket, each message after its length."""
    port = free_port()
    preferences = _OFFLINE | {"marionette.port": port}
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (folder / "user.js").write_text("\n".join(lines))
    command = [program("firefox-esr"), "--headless", "--marionette", "--profile", folder]
    with (
        _process(command, folder, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"),
        wait_until(lambda: _connect(port)) as line,
        line.makefile("rb") as incoming,
    ):

        def receive():
            return json.loads(
                incoming.read(int(b"".join(iter(lambda: incoming.read(1) or b":", b":"))))
            )

        def send(command, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
            line.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise DriverError(error)
            return result.get("value")

        receive()
        send("NewSession")
        yield Browser(send)


_ROUTES = {
    "Navigate": "url",
    "Back": "back",
    "Refresh": "refresh",
    "FindElement": "element",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
    "ExecuteScript": "execute/sync",
}


@contextmanager
def webkit(program, folder):
    """WebKitGTK's driver speaks WebDriver over HTTP, and its browser needs a display."""
    port = free_port()
    command = [
        program("xvfb-run"),
        "-a",
        "-s",
        "-screen 0 1280x1024x24",
        program("WebKitWebDriver"),
        f"--port={port}",
    ]
    binary = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    options = {"webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation"]}}
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

    def post(path, body):
        response = client.post(path, json=body)
        if response.is_error:
            raise DriverError(response.text)
        return response.json()["value"]

    with client, _process(command, folder, WEBKIT_DISABLE_COMPOSITING_MODE="1"):
        wait_until(lambda: _connect(port)).close()
        session = post("/session", {"capabilities": {"alwaysMatch": options}})["sessionId"]
        yield Browser(
            lambda name, **given: post(f"/session/{session}/{_ROUTES[name].format(**given)}", given)
        )
