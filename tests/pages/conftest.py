import itertools
import shutil

import pytest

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
    return browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)


@pytest.fixture
def visit(tab, tmp_path, capsys):
    """Open the page of a command. The test fails if the page errs, breaks its policy or loads anything."""
    numbers, faults = itertools.count(), []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def open_page(project, *words):
        assert run(["-C", str(project.root), *words, "--format", "html"]) == 0
        file = tmp_path / f"page{next(numbers)}.html"
        file.write_text(capsys.readouterr().out, "ascii")
        tab.goto(file.as_uri())
        tab.faults = faults
        return tab

    tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
