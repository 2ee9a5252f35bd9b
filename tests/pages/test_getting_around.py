"""The keyboard, the browser's Back, and screens of every size."""

import pytest
from support.pages import (
    DESKTOP,
    PHONE,
    TABLET,
    focused,
    is_in_sight,
    mark,
    marks,
    open_tab,
    press,
    section,
    travel,
)

CALLERS = [f"{verb}_{noun}" for verb in ("show", "pay", "send") for noun in ("cart", "bill", "gift", "tip")]
everywhere = pytest.mark.parametrize("size", [DESKTOP, TABLET, PHONE], ids=["desktop", "tablet", "phone"])


@pytest.fixture
def shop(make_project):
    """Twelve callers of `price`, with too many dependents to name, and three long lessons."""
    files = {"core/money.py": "def price(): ...\n"}
    for number, name in enumerate(CALLERS):
        users = "".join(f"def user{each}(): {name}()\n" for each in range(12))
        files[f"part{number % 4}/{name}.py"] = f"from core.money import price\ndef {name}(): price()\n{users}"
    project = make_project(files)
    for title in ("Prices are in cents", "Round once", "Tax comes last"):
        body = "\n".join(f"Reason {number} why." for number in range(60))
        project.add_lesson(title, type="pitfall", body=f"{body}\nThe end.", applies_to=["price"])
    return project


def show_diagram(page):
    if page.viewport_size == PHONE:
        open_tab(page, "Diagram")


def scrolled(page):
    return page.evaluate("scrollY + document.getElementById('panel').scrollTop")


@everywhere
def test_the_verdict_and_the_first_callers_are_in_sight_beside_three_lessons(shop, visit, size):
    page = visit(shop, "impact", "price", size=size)
    assert is_in_sight(page.locator(".badge"))
    assert is_in_sight(page.locator(".reasons li").first)
    assert is_in_sight(section(page, "Direct dependents").locator(".row").nth(1))


@everywhere
def test_each_direct_caller_has_a_name_that_opens_it(shop, visit, size):
    page = visit(shop, "impact", "price", size=size)
    show_diagram(page)
    assert set(CALLERS) <= set(page.locator(".stand-in text").all_text_contents())
    for name in ("pay_gift", "price"):
        page.locator(".stand-in", has_text=name).click()
        assert page.inner_text("h2") == name
        press(page, "Escape")
    assert focused(page) == "price, the target"


@everywhere
@pytest.mark.parametrize("words", [("impact", "price"), ("map",)], ids=["impact", "map"])
def test_a_diagram_fits_the_screen_with_text_of_full_size(shop, visit, size, words):
    page = visit(shop, *words, size=size)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    show_diagram(page)
    canvas = page.locator("#canvas").bounding_box()
    boxes = page.eval_on_selector_all("#chart text", "all => all.map(each => each.getBoundingClientRect())")
    assert len(boxes) > 5
    for box in boxes:
        assert box["height"] >= 11
        assert canvas["x"] <= box["left"] < box["right"] <= canvas["x"] + canvas["width"]
        assert canvas["y"] <= box["top"] < box["bottom"] <= canvas["y"] + canvas["height"]


@everywhere
def test_a_row_opens_in_sight_and_either_back_returns_to_it(shop, visit, size):
    page = visit(shop, "impact", "price", size=size)
    page.get_by_role("button", name="Show 9 more").first.click()
    row = section(page, "Direct dependents").locator(".row").last
    row.scroll_into_view_if_needed()
    name, place = row.locator(".name").inner_text(), scrolled(page)
    assert place > 0
    for go_back in (lambda: travel(page, -1), page.get_by_role("button", name="Back").click):
        row.click()
        assert page.inner_text("h2") == name
        assert is_in_sight(page.locator("h2"))
        go_back()
        assert scrolled(page) == place
        assert focused(page).startswith(name)


def test_the_browsers_back_and_forward_retrace_tabs_searches_and_zooms(shop, visit):
    page = visit(shop, "impact", "price")

    def seen():
        return page.inner_text("main"), page.input_value("#search"), marks(page)

    screens = [seen()]
    for move in (
        lambda: open_tab(page, "Lessons"),
        page.locator(".mark.package").first.click,
        lambda: press(page, "/", *"gift"),
        lambda: press(page, "Enter"),
    ):
        move()
        assert seen() not in screens
        screens.append(seen())
    for screen in reversed(screens[:-1]):
        travel(page, -1)
        assert seen() == screen
    travel(page, 4)
    assert seen() == screens[-1]
    page.reload()
    travel(page, -1)
    assert seen() == screens[0]


@everywhere
def test_the_keyboard_opens_a_lesson_and_reads_it_to_the_end(shop, visit, size):
    page = visit(shop, "impact", "price", size=size)
    press(page, *["ArrowDown"] * 5)
    lesson = page.locator(".lesson").first
    assert focused(page) == lesson.locator("summary").inner_text()
    press(page, "Enter")
    assert "The end." in lesson.inner_text()
    for _ in range(30):
        before = scrolled(page)
        press(page, "ArrowDown")
        assert scrolled(page) - before < size["height"] / 3
        if focused(page) == "Open price":
            break
    assert is_in_sight(lesson.get_by_role("button", name="Open price"))


@everywhere
def test_the_page_keys_scroll_the_panel_wherever_the_focus_is(shop, visit, size):
    page = visit(shop, "impact", "price", size=size)
    open_tab(page, "Lessons")
    press(page, "End")
    expect = pytest.importorskip("playwright.sync_api").expect
    expect(page.get_by_role("button", name="Open price").last).to_be_in_viewport(timeout=30_000)


def test_a_window_that_widens_brings_the_diagram_beside_the_panel(shop, visit):
    page = visit(shop, "impact", "price", size=PHONE)
    open_tab(page, "Diagram")
    page.set_viewport_size(DESKTOP)
    section(page, "Why this risk").wait_for()
    mark(page, "pay_gift, direct").click()
    assert page.inner_text("h2") == "pay_gift"
