"""One browser, one tab and one served library for the page's tests. Each file stocks the library."""

import os
import re
from contextlib import ExitStack
from functools import cache

import pytest
from browsing import MOST_FILES, launch, playwright
from service import serving


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def browsers(downloads):
    """Gives the browser of a name, which is started when a test first needs it."""
    playwright().expect.set_options(timeout=20_000)
    with playwright().sync_playwright() as driver, ExitStack() as running:

        @cache
        def named(name):
            running.callback((browser := launch(driver, name, downloads)).close)
            return browser

        yield named


@pytest.fixture
def browser(browsers, request):
    return browsers(getattr(request, "param", None) or os.environ.get("COLLDB_BROWSER", "chromium"))


@pytest.fixture(scope="package")
def served_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("library")


@pytest.fixture(scope="package")
def service(browsers, served_folder):
    with serving(f"--library={served_folder}", "--max-files", MOST_FILES) as running:
        yield running


@pytest.fixture(scope="module")
def library(served_folder):
    """The folder that is served, with no corpus in it."""
    for file in served_folder.glob("*.duckdb"):
        file.unlink()
    return served_folder


@pytest.fixture(scope="package")
def tabs(browsers):
    """Gives a browser's one tab on a service. A new one costs more than most tests."""
    return cache(lambda browser, url: browser.new_page(base_url=url, reduced_motion="reduce"))


@pytest.fixture
def refusals():
    """Parts of the addresses at which a test expects an error status. It may append to them."""
    return ["/api/sql"]


@pytest.fixture
def page(browser, tabs, service, refusals):
    """A blank page that may raise no error, run no text as a script, and ask no other origin."""
    page, faults = tabs(browser, service.url), []

    def check_request(request):
        if not request.url.removeprefix("blob:").startswith(service.url):
            faults.append(request.url)

    def check_message(message):
        is_expected = any(part in message.location["url"] for part in refusals)
        is_refusal = is_expected and re.search("status of (4|503)", message.text)
        if message.type == "error" and not is_refusal:
            faults.append(message.text)

    listeners = {
        "request": check_request,
        "console": check_message,
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
    }
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    if page.url.startswith(service.url):
        page.evaluate("() => sessionStorage.clear()")
    page.unroute_all(behavior="ignoreErrors")
    page.goto("about:blank")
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
