import itertools
import shutil

import pytest
from support.pages import DESKTOP

from codeintel_cli.launch import run

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, no other test can start an event loop."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True)


@pytest.fixture
def write_page(tmp_path, capsys):
    """Write the page of a command, and give its address."""
    numbers = itertools.count()

    def write(project, *words):
        capsys.readouterr()
        assert run(["-C", str(project.root), *words, "--format", "html"]) == 0
        file = tmp_path / f"page{next(numbers)}.html"
        file.write_text(capsys.readouterr().out, "ascii")
        return file.as_uri()

    return write


@pytest.fixture
def visit(tab, write_page):
    """Open the page of a command. The test fails if the page errs, breaks its policy or loads anything."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def open_page(project, *words, size=DESKTOP):
        tab.set_viewport_size(size)
        tab.goto(write_page(project, *words))
        tab.faults = faults
        return tab

    tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.evaluate("localStorage.clear()")
    assert faults == []
