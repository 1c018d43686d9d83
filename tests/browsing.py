"""A real browser on the page, for every file of page tests.

conftest.py offers these fixtures to all. For another corpus, a file defines its own `service`.
"""

import csv
import os
import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from service import serving

import colldb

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
EARLY = [
    "we drank strong tea by the harbour",
    f"a strong {SCRIPT} runs {IMAGE} here",
    "הילדים אמרו שלום עליכם לכל האורחים",
]
LATE = [
    "they drank strong coffee at the station",
    "they drank bitter coffee with warm milk",
    f"a strong {SCRIPT} runs {IMAGE} here",
]


def playwright():
    return pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright")


def expect(found):
    return playwright().expect(found)


@contextmanager
def launched(name, downloads):
    """The machine's own browser. Playwright drives a stock Firefox by WebDriver BiDi."""
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        pytest.skip(f"this test needs a browser: one of {', '.join(PROGRAMS[name])}")
    with playwright().sync_playwright() as driver:
        if name == "chromium":
            yield driver.chromium.launch(executable_path=path, args=QUIET.split())
        else:
            yield driver.firefox.launch(
                channel="moz-firefox",
                executable_path=path,
                downloads_path=downloads,
                firefox_user_prefs=QUIET_FIREFOX,
                env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # to heed that server
            )


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    with launched(os.environ.get("COLLDB_BROWSER", "chromium"), downloads) as running:
        yield running


@pytest.fixture(scope="module")
def service(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (texts := folder / "texts").mkdir()
    metadata = [("file", "year", "author")]
    for year in (1900, 1910, 1980, 1990):
        lines, author = (EARLY, AUTHOR) if year < 1950 else (LATE, "לאה")
        (texts / f"{year}.txt").write_text("\n".join(lines * 4), "utf-8")
        metadata.append((f"{year}.txt", year, author))
    with (table := folder / "metadata.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(metadata)
    colldb.load(folder / "page.duckdb", [texts], input_format="tokens", metadata=table)
    with serving(folder / "page.duckdb") as running:
        yield running


@pytest.fixture
def refusals():
    """Parts of the addresses at which a test expects an error status. It may append to them."""
    return ["/api/sql"]


@pytest.fixture
def page(browser, service, refusals):
    """A page that may raise no error, run no text as a script, and ask no other origin."""
    faults = []

    def check_request(request):
        if not request.url.removeprefix("blob:").startswith(service.url):
            faults.append(request.url)

    def check_message(message):
        is_expected = any(part in message.location["url"] for part in refusals)
        is_refusal = is_expected and re.search("status of (4|503)", message.text)
        if message.type == "error" and not is_refusal:
            faults.append(message.text)

    with browser.new_context(base_url=service.url, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("request", check_request)
        page.on("console", check_message)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        playwright().expect.set_options(timeout=20_000)
        yield page
    assert not faults


@pytest.fixture
def download(browser, page, downloads):
    """Click the first button for a format, and give the file that the browser saves."""

    def saved(label):
        button = page.get_by_role("button", name=re.compile(f"^Download .* as {label}$")).first
        for old in downloads.iterdir():
            old.unlink()
        if browser.browser_type.name == "chromium":
            with page.expect_download() as started:
                button.click()
            started.value.save_as(downloads / started.value.suggested_filename)
        else:  # Playwright hears of no download from a blob there
            button.click()
        for _ in range(200):
            files = list(downloads.iterdir())
            if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
                return files[0]
            page.wait_for_timeout(100)
        pytest.fail(f"No {label} file was saved.")

    return saved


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
