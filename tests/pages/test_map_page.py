import pytest
from support.pages import mark, marks, names_in, open_tab, panel, press, search

FILES = {
    "main.py": "from orders.cart import total\n\nprint(total())\n",
    "orders/cart.py": "from billing.tax import tax\n\nRATE = 2\n\ndef total():\n    return tax()\n",
    "billing/tax.py": "def tax():\n    from orders.cart import RATE\n    return RATE\n\ndef _lost(): ...\n",
}


@pytest.fixture
def page(make_project, visit):
    return visit(make_project(FILES), "map")


def test_it_shows_packages_cycles_hotspots_and_dead_code(page):
    assert [label.split(",")[0] for label in marks(page)] == [".", "billing", "orders"]
    assert [label.split(",")[0] for label in marks(page, ".red")] == ["billing", "orders"]
    assert "total" in open_tab(page, "Hotspots")
    assert "billing/tax.py:5" in open_tab(page, "Dead code")
    open_tab(page, "Cycles")
    press(page, "ArrowDown", "Enter")
    assert "billing → orders" in panel(page)
    assert "billing/tax.py:2" in panel(page)
    assert len(marks(page, ".dimmed")) == 1


def test_a_package_opens_with_its_own_dependencies_and_findings(page):
    mark(page, "billing").focus()
    press(page, "Enter")
    assert page.inner_text("h2") == "billing"
    assert page.locator("#panel section .name").all_inner_texts() == ["orders", "orders", "tax", "_lost"]
    assert page.locator(".edge.lit").count() == 2


def test_search_finds_the_package_of_a_finding(page):
    press(page, "/", *"lost")
    assert [label.split(",")[0] for label in marks(page, ":not(.dimmed)")] == ["billing"]
    press(page, "Enter")
    assert page.inner_text("h2") == "_lost"
    assert search(page, "tax.py:5") == ["_lost"]
    assert search(page, "billing.tax._lost") == ["_lost"]
    assert search(page, "cart.py:1") == ["orders → billing"]


@pytest.mark.parametrize(("tab_title", "name"), [("Hotspots", "tax"), ("Dead code", "_lost")])
def test_a_finding_opens_by_itself_with_its_package_picked_out(page, tab_title, name):
    open_tab(page, tab_title)
    page.locator("#panel button.row", has=page.get_by_text(name, exact=True)).click()
    assert page.inner_text("h2") == name
    assert f"codeintel impact billing/tax.py::{name}" in panel(page)
    assert (
        [label.split(",")[0] for label in marks(page, ".chosen")]
        == names_in(page, "Its package")
        == ["billing"]
    )


def test_packages_show_and_sort_by_how_many_use_them(make_project, visit):
    files = {f"{name}/m.py": "import core.m\n" + "x = 1\n" * 9 for name in ("a", "b")} | {
        "core/m.py": "x = 1\n"
    }
    page = visit(make_project(files), "map")

    def width(name):
        return mark(page, f"{name}, used by").locator(".shape").bounding_box()["width"]

    assert page.locator("#panel .name").all_inner_texts() == ["a", "b", "core"]
    assert width("core") < width("a")
    press(page, "ArrowDown", "ArrowDown", "Enter")
    assert page.locator("#panel .row").first.inner_text().startswith("core")
    assert "used by 2 packages" in page.locator("#panel .row").first.inner_text()
    assert width("core") > width("a")
    assert mark(page, "core").locator("text.small").text_content() == "used by 2"


def test_the_way_round_a_package_passes_through_it(make_project, visit):
    uses = {"a": "b", "b": "ac", "c": "d", "d": "a"}
    files = {f"{name}/m.py": "".join(f"import {each}.m\n" for each in own) for name, own in uses.items()}
    page = visit(make_project(files), "map")
    mark(page, "c, used by").click()
    page.get_by_role("button", name="c → d → a → b → c").click()
    assert names_in(page, "The shortest way round through c") == ["c → d", "d → a", "a → b", "b → c"]
    assert page.locator(".red > .edge.lit").count() == 4


def test_packages_that_do_not_fit_are_listed(make_project, visit):
    page = visit(make_project({f"p{number}/m.py": "x = 1\n" for number in range(120)}), "map")
    assert f"The first {len(marks(page))} are drawn" in page.inner_text("#controls")
    page.get_by_role("button", name="Show 70 more").click()
    assert page.locator("#panel .row").count() == 120


def test_an_empty_repository_has_a_page(make_project, visit):
    assert "No source files" in panel(visit(make_project({}), "map"))
