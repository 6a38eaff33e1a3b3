"""Debian's Firefox, driven over WebDriver BiDi. Playwright needs a Firefox of its own making."""

import contextlib
import itertools
import json
import subprocess
import time

import websocket

from tests.playground import LOADING
from tests.tools import need


class Tab:
    def __init__(self, connection):
        self._connection, self._numbers = connection, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._connection.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        reply = json.loads(self._connection.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def on(self, selector, script):
        """Runs the script with the first such `element`."""
        expression = f"(element => {{ {script} }})(document.querySelector({json.dumps(selector)}))"
        target = {"context": self._context}
        done = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"].get("value")

    def text(self, selector):
        return self.on(selector, "return element?.innerText ?? ''")

    def click(self, selector):
        self.on(selector, "element.click()")

    def fill(self, selector, value):
        event = "new Event('input', { bubbles: true })"
        self.on(selector, f"element.value = {json.dumps(value)}; element.dispatchEvent({event})")

    def expect(self, selector, text):
        deadline = time.monotonic() + LOADING / 1000
        while text not in (shown := self.text(selector)):
            assert time.monotonic() < deadline, shown
            time.sleep(0.1)


@contextlib.contextmanager
def firefox_tab(profile):
    command = [need("firefox-esr"), "--headless", "--profile", profile, "--remote-debugging-port=0"]
    said = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
        try:
            deadline = time.monotonic() + LOADING / 1000
            while not (said.exists() and said.read_text()):
                assert firefox.poll() is None, "Firefox ended"
                assert time.monotonic() < deadline, "Firefox did not start"
                time.sleep(0.1)
            url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(said.read_text()))
            connection = websocket.create_connection(url, LOADING / 1000, suppress_origin=True)
            with contextlib.closing(connection):
                yield Tab(connection)
        finally:
            firefox.terminate()
