"""What the tests of the page share. Their fixtures are in web/test_page/conftest.py."""

import csv
import os
import shutil
from urllib.parse import urlencode

import pytest

# The tests share a browser and a service, so they run in one process.
MARKS = [pytest.mark.slow, pytest.mark.xdist_group("page")]
MOST_FILES = 5  # in one upload
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
# With no proxy and no look-up of names, Firefox can reach only the address that a test gives it.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
}
SCRIPT = "<script>"
IMAGE = "<img/src=x/onerror=alert(1)>"
AUTHOR = "O'Hara <img src=x onerror=alert(2)>"


def playwright():
    return pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright")


def expect(found):
    return playwright().expect(found)


def launch(driver, name, downloads):
    """The machine's own browser. Playwright drives a stock Firefox by WebDriver BiDi."""
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        pytest.skip(f"this test needs a browser: one of {', '.join(PROGRAMS[name])}")
    if name == "chromium":
        return driver.chromium.launch(executable_path=path, args=QUIET.split())
    return driver.firefox.launch(
        channel="moz-firefox",
        executable_path=path,
        downloads_path=downloads,
        firefox_user_prefs=QUIET_FIREFOX,
        env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # to heed that server
    )


def settle(page):
    page.wait_for_function(
        "() => document.querySelector('#results > :not(noscript)')"
        " && !document.querySelector('[aria-busy]')"
    )
    expect(page.locator("img, body script")).to_have_count(0)


def visit(page, view, /, **parameters):
    page.goto(f"#/{view}?{urlencode(parameters)}")
    page.evaluate("() => new Promise(requestAnimationFrame)")
    settle(page)


def row_of(page, word):
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=word, exact=True))


def write_table(file, rows):
    with file.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines).writerows(rows)
    return file


def rows_in(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))
