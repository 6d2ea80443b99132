"""Published pages in Chromium."""

import zipfile
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from tests.publish.samples import published

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

HOST = "http://stories.test"
DESK, PHONE = {"width": 800, "height": 700}, {"width": 360, "height": 640}


class Site:
    """A folder, which one browser profile sees as a host. Every request is answered here, and none leaves."""

    def __init__(self, browser):
        self.folder, self.complaints, self._is_fresh = None, [], True
        self._profile = browser.new_context(reduced_motion="reduce", has_touch=True, locale="en-GB")
        self._profile.set_default_timeout(15_000)
        self._profile.route(lambda address: not address.startswith("file:"), self._answer)
        self._profile.on("weberror", lambda error: self.complaints.append(error.error))
        self._profile.on("console", lambda message: self.complaints.append(message.text))
        self.first_tab = self._profile.new_page()
        self._devtools = self._profile.new_cdp_session(self.first_tab)
        self._scripts = []

    def start(self, folder):
        """A new profile for each test would cost more than the tests."""
        for tab in self._profile.pages[1:]:
            tab.close()
        for script in self._scripts:
            self._devtools.send("Page.removeScriptToEvaluateOnNewDocument", script)
        self.first_tab.evaluate("try { sessionStorage.clear(); } catch {}")
        for origin in (HOST, "file://"):
            self._devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
        self.folder, self.complaints, self._scripts, self._is_fresh = folder, [], [], True

    def run_first(self, source):
        """Before the page's own script, in the first tab."""
        self._devtools.send("Page.enable")
        self._scripts.append(self._devtools.send("Page.addScriptToEvaluateOnNewDocument", {"source": source}))

    def publish(self, story, name="tale.html", **options):
        file = published(story, self.folder / name, **options)
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                archive.extractall(file.parent)
        return self

    def open(self, name="tale.html", on_disk=False, viewport=DESK, color_scheme="light"):
        """Each call is a further tab."""
        tab, self._is_fresh = self.first_tab if self._is_fresh else self._profile.new_page(), False
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=color_scheme)
        return Reader(tab).go(f"{self.folder.as_uri() if on_disk else HOST}/{name}")

    def _answer(self, route):
        file = Path(self.folder, unquote(urlsplit(route.request.url).path).lstrip("/"))
        if route.request.url.startswith(f"{HOST}/") and file.is_file():
            return route.fulfill(path=file)
        self.complaints.append(route.request.url)
        return route.abort()


class Reader:
    """One tab, or one frame."""

    def __init__(self, tab):
        self.tab = tab
        self.present = tab.locator("#story > :last-child")

    def __getitem__(self, selector):
        return self.tab.locator(selector)

    def button(self, name, within=":root"):
        return self[within].get_by_role("button", name=name, exact=True).first

    def press(self, *names, within=":root"):
        for name in names:
            self.button(name, within).click()
        return self

    def keys(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
        return self

    def type(self, *lines):
        for line in lines:
            self["#line"].fill(line)
            self["#line"].press("Enter")
        return self

    def reload(self):
        self.tab.reload()
        return self.painted()

    def go(self, address):
        self.tab.goto(urljoin(self.tab.url, address))
        return self.painted()

    def painted(self):
        """Until then, Chromium drops keys."""
        self.tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self

    def shows(self, words, selector=None):
        expect(self[selector] if selector else self.present).to_contain_text(words)
        return self

    def save_as(self, name):
        self.press("Saves")["#save-name"].fill(name)
        self["#save"].click()
        return self
