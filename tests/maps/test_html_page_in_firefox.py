"""The HTML map in Firefox. Playwright drives only its own build of that, so these speak WebDriver BiDi."""

import itertools
import json
import re
import shutil
import subprocess
import time

import pytest

from storyrunner.maps.html_page import page
from tests.maps.samples import EVERY_TEXT, diagram_of
from tools.generate import generate

client = pytest.importorskip("websockets.sync.client")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")


class Tab:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, file, width, height):
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})
        self.send("browsingContext.navigate", context=self.context, url=file.as_uri(), wait="complete")

    def value(self, script):
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=f"JSON.stringify({script})", target=target, awaitPromise=False)
        return json.loads(reply["result"].get("value", "null"))

    def shows(self, selector, words):
        """Waits for it."""
        deadline = time.monotonic() + 20
        while words not in (text := self.value(f"document.querySelector('{selector}')?.innerText") or ""):
            assert time.monotonic() < deadline, text
            time.sleep(0.05)

    def act(self, **source):
        self.send("input.performActions", context=self.context, actions=[source])

    def type(self, keys):
        self.act(type="key", id="keys", actions=[{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])

    def press(self, selector, pointer="mouse", stray=0):
        rect = self.value(f"document.querySelector('{selector}').getBoundingClientRect()")
        x, y = round(rect["x"] + rect["width"] / 2), round(rect["y"] + rect["height"] / 2)
        moves = [{"type": "pointerMove", "x": x + across, "y": y} for across in (0, stray)]
        actions = [moves[0], {"type": "pointerDown", "button": 0}, moves[1], {"type": "pointerUp", "button": 0}]
        self.act(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=actions)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    # A new profile would look for updates and settings on the internet.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    command = [FIREFOX, "--headless", "--offline", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(found[0] for line in firefox.stderr if (found := re.search(r"ws://\S+", line)))
            with client.connect(f"{address}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()


@pytest.fixture
def show(tab, tmp_path):
    def open_story(story, width=1200, height=800):
        (tmp_path / "map.html").write_text(page(diagram_of(story)), encoding="utf-8")
        tab.errors.clear()
        tab.open(tmp_path / "map.html", width, height)
        return tab

    yield open_story
    assert tab.errors == []


def test_search_back_and_zoom(show):
    tab = show(generate("book", 120))
    tab.type("/S77")
    tab.press("#panel a")
    tab.shows("#panel h2", "s77")
    tab.shows("#trail", "Chapter 2")
    tab.press("#zoom-fit")
    fitted = tab.value("camera.scale")
    tab.value("history.back()")
    tab.shows("#panel h2", "match")
    assert tab.value("searchBox.value") == "S77"
    tab.value("history.forward()")
    tab.shows("#panel h2", "s77")
    tab.press("#zoom-in")
    assert tab.value("camera.scale") == pytest.approx(fitted * 1.3)


@pytest.mark.parametrize(("pointer", "stray"), [("touch", 4), ("mouse", 2)])
def test_a_state_opens_on_a_phone_and_a_drag_only_pans(show, pointer, stray):
    tab = show(EVERY_TEXT, 360, 640)
    start, before = '[data-node="0"] .head', tab.value("camera.x")
    tab.press(start, pointer, 40)
    assert (tab.value("camera.x") - before, tab.value("chosen")) == (pytest.approx(40), None)
    tab.press(start, pointer, stray)
    tab.shows("#panel", "<option.result>")
    assert tab.value("document.documentElement.scrollWidth") == 360
