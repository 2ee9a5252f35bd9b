"""A page has what the text report has, and its numbers agree with that and with each other."""

import re

import pytest
from support.pages import mark, marks, names_in, open_tab, panel, search, section, totals
from support.repositories import commit, edit

from codeintel_cli.launch import run

LIBRARY = """
# file: pyproject.toml
[project]
name = "shop"
version = "1"
# file: shop/__init__.py
from shop.money import price, refund
__all__ = ["price", "refund"]
# file: shop/money.py
def price(item):
    amount = lookup_amount(item, "EUR")
    return amount

def refund(item):
    return -price(item)

def lookup_amount(item, currency):
    return 1
# file: shop/sales.py
from shop.money import price

class Offer:
    cost = price("hat")

def cart():
    return price("hat")

def checkout():
    b = price(
        "hat",
    )
    return b + price("bag")

def receipt():
    return checkout()

def untried():
    return price("hat")
# file: tests/test_sales.py
from shop.money import price
from shop.sales import cart, checkout, receipt

def test_both():
    assert cart() < checkout()

def test_receipt():
    assert receipt() + price("hat")

def test_cart():
    assert cart()
"""
THROUGH = "Tests that reach the change through it"


@pytest.fixture
def library(repository):
    return repository(LIBRARY)


def totals_in_text(project, capsys, *words):
    capsys.readouterr()
    run(["-C", str(project.root), "impact", *words, "--long"])
    return dict(
        re.findall(r"^(?!Risk)([A-Z][A-Za-z ]+?)[:\s(]+([\d,]+)", capsys.readouterr().out, re.MULTILINE)
    )


def totals_on_page(page):
    found = {}
    for tab in page.get_by_role("tab").all():
        tab.click()
        found |= totals(page)
    return found


def test_a_caller_has_every_test_that_reaches_it_by_any_chain(library, visit):
    page = visit(library, "impact", "price")
    for caller, tests in (("cart", ["test_both", "test_cart"]), ("checkout", ["test_both", "test_receipt"])):
        mark(page, f"{caller}, direct").first.click()
        assert names_in(page, THROUGH) == tests
    assert "test_receipt\nthrough receipt" in panel(page)
    mark(page, "untried, direct").click()
    assert "None has a known call chain" in panel(page)
    assert "codeintel tests shop/sales.py::untried" in panel(page)


def test_the_target_has_the_tests_of_what_overrides_it(make_project, visit):
    project = make_project("""
        # file: stores.py
        class Store:
            def get(self): ...
        class Disk(Store):
            def get(self): ...
        # file: test_stores.py
        from stores import Disk
        def test_disk():
            Disk().get()
    """)
    page = visit(project, "impact", "Store.get")
    mark(page, "the target").click()
    assert names_in(page, THROUGH) == ["test_disk"]


@pytest.mark.parametrize("option", ["--depth", "--limit"])
def test_a_page_that_was_cut_does_not_call_a_caller_untested(library, visit, option):
    page = visit(library, "impact", "price", option, "1")
    section(page, "Direct dependents").locator("button.row").first.click()
    assert f"{option} may have left tests out" in panel(page)
    assert "None has" not in panel(page)


def test_tests_that_are_blocks_are_listed_one_by_one_with_their_chains(make_project, visit):
    project = make_project("""
        # file: shop.js
        export function price() {}
        export function cart() { price() }
        export function checkout() { price() }
        # file: shop.test.js
        import { it } from "vitest"
        import { cart, checkout } from "./shop.js"
        it("fills a cart", () => { cart() })
        it("pays", () => { checkout() })
        it("adds up", () => { 1 + 1 })
    """)
    page = visit(project, "impact", "price")
    assert "2 tests with a call chain" in page.inner_text("header")
    mark(page, "checkout, direct").click()
    assert names_in(page, THROUGH) == ["pays"]
    section(page, THROUGH).locator("button.row").click()
    assert page.locator(".chain .name").all_inner_texts() == ["pays", "checkout", "price"]


def test_direct_dependents_are_counted_one_way(library, visit):
    """`Offer` and `__all__` are one step away too, but only hold or list a use."""
    page = visit(library, "impact", "price")
    page.get_by_label("Draw test code").uncheck()
    assert library.impact("price").summary.by_depth[0] > 5
    assert "5 direct dependents" in page.inner_text("header")
    assert "5 direct dependents" in section(page, "Why this risk").inner_text()
    assert totals(page)["Direct dependents"] == "5"
    assert sum(", direct," in label for label in marks(page)) == 5
    assert re.findall(r"(\d+) direct", open_tab(page, "Dependents"))[0] == "5"


@pytest.mark.parametrize("limit", [(), ("--limit", "1")])
def test_the_totals_are_those_of_the_text_whatever_the_limit(library, visit, capsys, limit):
    library.add_lesson("Prices are in cents", type="pitfall", applies_to=["price"])
    library.add_lesson("Round once", type="guideline", applies_to=["price"])
    commit(library.root)
    text, page = totals_in_text(library, capsys, "price"), visit(library, "impact", "price", *limit)
    shown = totals_on_page(page)
    assert shown["Direct dependents"] == text["Used by"]
    assert shown["Outside tests"] == text["Dependents"]
    assert shown["Lessons"] == text["Lessons"] == "2"
    assert shown["Used in tests by"] == text["Used in tests by"]
    assert shown["Tests with a call chain"] == str(len(library.impact("price").tests)) == "3"
    assert "3 tests" in page.inner_text("header")
    assert "test_" in open_tab(page, "Tests").partition("CALL CHAIN")[2]

    edit(library, "shop/money.py", "def price(item)", "def price(item, tax)")
    edit(library, "shop/money.py", "def refund(", "def repay(")
    edit(library, "shop/sales.py", "def untried()", "def untried(fee=0)")
    text, shown = (
        totals_in_text(library, capsys, "--diff"),
        totals_on_page(visit(library, "impact", "--diff", *limit)),
    )
    assert {"Broken", "API breaks", "Untested", "Lessons"} <= text.keys()
    for title in text.keys() - {"Dependents", "Folders", "Also used by"}:  # which the page arranges otherwise
        assert shown[title] == text[title]


def test_the_likeliest_tests_come_first_with_their_command(library, visit):
    page = visit(library, "impact", "price")
    open_tab(page, "Tests")
    assert names_in(page, "Test first") == [
        test.id.split("::")[1] for test in library.impact("price").first_tests
    ]
    assert "codeintel tests price --top 10 --format shell | sh" in panel(page)


def test_a_diff_shows_its_api_breaks_and_the_fix_that_it_undoes(library, visit):
    guard = (
        '    if not item.strip() or item.startswith("\\0"):\n        return lookup_amount("none", "EUR")\n'
    )
    edit(library, "shop/money.py", "    amount =", f"{guard}    amount =")
    fix = commit(library.root, "Fix crash on an empty item")
    page = visit(library, "impact", "price")
    page.click(".lesson summary")
    assert page.inner_text(".lesson .name") == "“Fix crash on an empty item”"
    assert f"From commit {fix[:10]}" in page.inner_text(".lesson")

    edit(library, "shop/money.py", guard, "")
    edit(library, "shop/money.py", "def refund(item)", "def refund(item, why)")
    page = visit(library, "impact", "--diff")
    assert re.search(r"1 API break\s+1 undone commit", page.inner_text("header"))
    assert names_in(page, "API breaks") == ["shop.refund"]
    assert names_in(page, "Undoes") == ["“Fix crash on an empty item”"]
    assert {"refund", "shop.refund"} <= set(search(page, "shop.refund"))


def test_search_finds_the_names_and_places_that_are_printed(library, visit):
    lesson = library.add_lesson("Prices are in cents", type="pitfall", applies_to=["price"])
    page = visit(library, "impact", "price")
    for query in ("shop.price", "shop.money.price", "money.py::price", "money.py:1"):
        assert search(page, query)[0] == "price"
    for query in ("sales.py:9", "shop/sales.py:10", "sales.py:13"):
        assert search(page, query) == ["checkout"]
    assert search(page, "sales.py:2") == []
    for query in ("pitfall", lesson.id, "CENTS pitfall"):
        assert search(page, query) == ["Prices are in cents"]
