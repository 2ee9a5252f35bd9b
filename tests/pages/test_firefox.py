"""One tour of each page in Firefox. It uses Selenium, since Playwright drives only its own build of that."""

import shutil

import pytest
from support.web_shop import ITEM, SHOP


@pytest.fixture(scope="module")
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("firefox and geckodriver are not both on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    # Given a driver, Selenium does not look for one to download.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def press(firefox, *keys):
    from selenium.webdriver import ActionChains, Keys

    ActionChains(firefox).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()


@pytest.mark.parametrize("width", [1400, 500])  # its window is never narrower
def test_both_pages_work_by_mouse_keyboard_and_history(firefox, repository, write_page, width):
    from selenium.webdriver.support.wait import WebDriverWait

    shop = repository(SHOP)
    firefox.set_window_size(width, 900)
    firefox.get(write_page(shop, "impact", "shop/app.py::item"))
    press(firefox, "/", "items.js:1", "ENTER")
    assert find(firefox, "h2").text == "load"
    assert f"requests {ITEM}" in find(firefox, ".chain").text
    firefox.back()
    WebDriverWait(firefox, 30).until(lambda _: find(firefox, "#panel h3").text.startswith("SYMBOLS"))
    press(firefox, "ESCAPE")
    if width < 900:
        find(firefox, "#tabs button:nth-child(2)").click()
    find(firefox, "[aria-label^='test_item, depth 2'] .shape").click()
    assert find(firefox, "h2").text == "test_item"

    find(firefox, "#theme").click()
    label = find(firefox, "#theme").text
    firefox.refresh()
    assert find(firefox, "#theme").text == label

    firefox.get(write_page(shop, "map"))
    press(firefox, *["DOWN"] * 4, "ENTER")
    assert find(firefox, "h2").text == "shop"
