import pytest
from support.pages import mark, marks, open_tab, panel, press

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
    assert page.inner_text("h2") == "billing"


def test_packages_that_do_not_fit_are_listed(make_project, visit):
    page = visit(make_project({f"p{number}/m.py": "x = 1\n" for number in range(120)}), "map")
    assert f"The {len(marks(page))} largest are drawn" in page.inner_text("#controls")
    page.get_by_role("button", name="Show 70 more").click()
    assert page.locator("#panel .row").count() == 120


def test_an_empty_repository_has_a_page(make_project, visit):
    assert "No source files" in panel(visit(make_project({}), "map"))
