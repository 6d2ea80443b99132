import shutil

import pytest

from tests.cli.conftest import command, write  # noqa: F401


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def site(chromium, tmp_path):
    """The test fails if a page has an error, or asks for anything that was not published."""
    from tests.publish.chromium import Site

    site = Site(chromium, tmp_path)
    yield site
    site.close()
    assert site.complaints == []
