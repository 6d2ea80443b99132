import shutil

import pytest

from tests.cli.conftest import command, write  # noqa: F401


@pytest.fixture(scope="module")
def shared_site():
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        from tests.publish.chromium import Site

        browser = driver.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield Site(browser)
        browser.close()


@pytest.fixture
def site(shared_site, tmp_path):
    """The test fails if a page has an error, or asks for anything that was not published."""
    shared_site.start(tmp_path)
    yield shared_site
    assert shared_site.complaints == []
