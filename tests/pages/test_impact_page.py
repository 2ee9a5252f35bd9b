import itertools
import math
import random
import re

import pytest
from support.pages import focused, mark, marks, names_in, open_tab, panel, press, section
from support.repositories import commit, git, write_files

from codeintel_cli.launch import run

SHOP = {
    "shop/money.py": "def charge(amount):\n    return amount\n\ndef unused(): ...\n",
    "shop/cart.py": "from shop.money import charge\n\ndef checkout():\n    total = 3\n    charge(total)\n",
    "web/views.py": "from shop.cart import checkout\n\ndef buy():\n    return checkout()\n",
    "web/hooks.py": "def replay(gateway):\n    gateway.charge(1)\n",
    "tests/test_views.py": "from web.views import buy\n\ndef test_buy():\n    assert not buy()\n",
}


@pytest.fixture
def shop(make_project):
    project = make_project(SHOP)
    project.add_lesson("Never retry a purchase", type="pitfall", body="It bills twice.", applies_to=["buy"])
    return project


def centre_of(locator):
    box = locator.locator(".shape").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_dependents_lie_in_rings_by_depth(shop, visit):
    page = visit(shop, "impact", "charge")
    assert f"Risk {shop.impact('charge').risk.level}\nChanging charge" in page.inner_text("header")
    target = centre_of(mark(page, "charge, the target"))
    labels = ["checkout, direct", "buy, depth 2", "test_buy, depth 3"]
    near, middle, far = (math.dist(target, centre_of(mark(page, label))) for label in labels)
    assert 20 < near < middle - 20 < far - 40


def test_a_symbol_opens_with_its_chain_sites_lessons_and_tests(shop, visit):
    page = visit(shop, "impact", "charge")
    mark(page, "buy, depth 2").click()
    assert [step.split("\n") for step in page.locator(".chain li").all_inner_texts()] == [
        ["buy", "calls checkout", "web/views.py:4", "return checkout()"],
        ["checkout", "calls charge", "shop/cart.py:5", "charge(total)"],
        ["charge", "changes", "shop/money.py:1"],
    ]
    assert "It bills twice." in panel(page)
    assert "test_buy" in panel(page)
    assert len(marks(page, ".chosen")) == 3
    mark(page, "checkout, direct").click()
    assert "It bills twice." not in panel(page)


@pytest.mark.parametrize("anchor", ["shop/cart.py", "shop/", "shop/c*.py", "shop/cart.py::check*"])
def test_a_symbol_has_the_lessons_of_what_holds_it(make_project, visit, anchor):
    project = make_project(SHOP)
    project.add_lesson("Totals are in cents", type="pitfall", applies_to=[anchor, "charge"])
    page = visit(project, "impact", "charge")
    mark(page, "checkout, direct").click()
    assert "Totals are in cents" in panel(page)
    mark(page, "buy, depth 2").click()
    assert "Totals are in cents" not in panel(page)


def test_a_symbol_whose_lessons_were_not_looked_up_says_so(make_project, visit):
    callers = "".join(f"def user{number}(): base()\n" for number in range(300))
    project = make_project(
        {"a.py": f"def base(): ...\n{callers}", "codeintel.toml": "[lessons]\nmax_affected = 1\n"}
    )
    project.add_lesson("The first is special", type="pitfall", applies_to=["user0"])
    page = visit(project, "impact", "base")
    for name, is_searched in (("user0", True), ("user299", False)):
        page.fill("#search", name)
        press(page, "Enter")
        assert page.inner_text("h2") == name
        assert ("not looked up" not in panel(page)) == is_searched


def test_tabs_list_tests_lessons_and_what_is_unknown(shop, visit):
    page = visit(shop, "impact", "charge")
    assert "tests/test_views.py:3" in open_tab(page, "Tests")
    assert "Never retry a purchase" in open_tab(page, "Lessons")
    assert "gateway.charge(1)" in open_tab(page, "Not traced")


def test_search_narrows_the_list_and_the_diagram(shop, visit):
    page = visit(shop, "impact", "charge")
    page.fill("#search", "CART check")
    assert page.locator("#panel .name").all_inner_texts() == ["checkout"]
    assert marks(page, ".blue") == ["checkout, direct, shop/cart.py:3"]
    page.fill("#search", "bills")
    assert "Never retry a purchase" in panel(page)
    page.fill("#search", "(absent")
    assert "Nothing on this page matches" in panel(page)
    assert "No dependents" not in page.text_content("#chart")


def test_everything_is_in_reach_of_the_keyboard(shop, visit):
    page = visit(shop, "impact", "charge")
    press(page, "/", "b", "u", "y", "ArrowDown", "Enter")
    assert page.inner_text("h2") == "buy"
    press(page, "Escape")
    assert focused(page).startswith("buy")
    press(page, "Escape", "/", "Tab", "Tab", "Tab")
    assert focused(page) == "charge, the target"

    reached, pending = set(), [focused(page)]
    while pending:
        reached.add(start := pending.pop())
        for arrow in ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"):
            page.focus(f'[aria-label="{start}"]')
            press(page, arrow)
            pending += {focused(page)} - reached - set(pending)
    assert reached == set(marks(page))

    mark(page, "checkout, direct").focus()
    press(page, "Enter")
    assert page.inner_text("h2") == "checkout"
    press(page, "Tab", "ArrowRight", "ArrowRight")
    assert page.get_by_role("tab", selected=True).inner_text().startswith("Tests")


def test_the_theme_follows_the_system_until_it_is_switched_and_is_remembered(shop, visit):
    page = visit(shop, "impact", "charge")

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_role("button", name="Light").click()
    assert not is_dark()
    page.reload()
    assert not is_dark()
    page.get_by_role("button", name="Dark").click()
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Dark").wait_for()
    assert not is_dark()


def test_five_thousand_symbols_fold_into_a_readable_few(make_project, visit):
    chance, files = random.Random(0), {"core.py": "def f0(): ...\n"}
    modules = ["core"]
    for number in range(100):
        folder = f"app/part{chance.randrange(25)}"
        calls = "".join(f"def f{index}(): below()\n" for index in range(50))
        files[f"{folder}/m{number}.py"] = f"from {chance.choice(modules)} import f0 as below\n{calls}"
        modules.append(f"{folder.replace('/', '.')}.m{number}")
    page = visit(make_project(files), "impact", "core.py::f0")

    assert sum(int(label.split()[0].replace(",", "")) for label in marks(page, ".bubble")) == 5000
    assert len(marks(page)) < 100
    for parts in (".shape", ".package text.strong"):
        boxes = page.eval_on_selector_all(parts, "all => all.map(each => each.getBoundingClientRect())")
        for a, b in itertools.combinations(boxes, 2):
            slack = 0.15 * (a["height"] + b["height"])  # the corners of a disc's box are empty
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < slack

    page.locator(".mark.package").first.click()
    assert 0 < sum(int(label.split()[0]) for label in marks(page, ".bubble")) < 1000
    page.locator(".mark.bubble").first.click()
    page.locator("#panel button.row").first.click()
    assert "below()" in page.inner_text(".chain")
    press(page, "Escape", "Escape", "Escape")
    assert len(marks(page, ".package")) == 14
    page.fill("#search", "f4")
    page.get_by_role("button", name="Show 200 more of 1,050").click()
    assert page.locator("#panel .row").count() == 250


def test_a_diff_shows_what_changed_and_what_it_breaks(shop, visit):
    commit(shop.root)
    write_files(shop.root, {"shop/money.py": SHOP["shop/money.py"].replace("(amount)", "(amount, currency)")})
    page = visit(shop, "impact", "--diff")
    assert "1 broken site" in page.inner_text("header")
    assert re.search(r"- .*\(amount\)\n\+ .*\(amount, currency\)", open_tab(page, "Changes"))
    assert marks(page, ".red") == ["checkout, direct, shop/cart.py:3"]


def test_a_site_in_another_repository_is_listed_under_its_name_and_not_drawn(repository, visit):
    code = "from money import charge\ndef pay(): charge(1)\n"
    ours = repository({"money.py": "def charge(a): ...\n", "cart.py": code.replace("(1)", "(1, 2)")})
    theirs = repository({"cart.py": code, "test_cart.py": "from cart import pay\ndef test_pay(): pay()\n"})
    write_files(ours.root, {"money.py": "def charge(a, b): ...\n"})
    page = visit(ours, "impact", "--diff", "--with", str(theirs.root))
    assert f"../{theirs.root.name}/cart.py:2" in section(page, "Broken elsewhere").inner_text()
    assert "1 broken site elsewhere" in page.inner_text("header")
    assert names_in(page, "Broken elsewhere") == ["pay"]
    assert (
        section(page, "Broken elsewhere").locator("button.row, .quote").count() == 0
    )  # ours has that id too
    assert f"cd ../{theirs.root.name} && " in open_tab(page, "Elsewhere")
    assert names_in(page, f"Tests in {theirs.root.name}") == ["test_pay"]
    assert marks(page, ".red") == []


def test_a_deleted_symbol_keeps_its_chains_and_the_staged_side_is_quoted(shop, visit):
    commit(shop.root)
    write_files(shop.root, {"shop/money.py": "def unused(): ...\n"})
    git(shop.root, "add", "-A")
    write_files(shop.root, {"shop/cart.py": "\n" * 4 + "unstaged = True\n"})
    page = visit(shop, "impact", "--staged")
    mark(page, "buy, depth 2").click()
    assert page.locator(".chain .quote").all_inner_texts() == ["return checkout()", "charge(total)"]


def test_what_if_compares_the_approaches(shop, visit):
    page = visit(shop, "impact", "charge", "--if", "delete", "--if", "signature")
    edits = [
        str(each.counts["edits"])
        for each in shop.what_if("charge", actions=["delete", "signature"]).approaches
    ]
    assert page.get_by_role("row", name="To edit").locator("td").all_inner_texts() == edits
    assert "from shop.money import charge" in panel(page)


def test_a_what_if_never_says_that_something_is_broken(shop, visit):
    page = visit(shop, "impact", "charge", "--if", "delete")
    assert "What if charge changes?" in page.inner_text("header")
    assert "2 sites would break if deleted" in page.inner_text("header")
    texts = [page.inner_text("body"), open_tab(page, "Summary"), open_tab(page, "Dependents")]
    mark(page, "checkout, direct").click()
    assert names_in(page, "Would break") == ["If deleted"]
    assert "broken" not in " ".join([*texts, panel(page)]).lower()


def test_the_page_says_what_it_lacks(shop, visit):
    assert "No dependents are known" in visit(shop, "impact", "unused").text_content("#chart")
    assert "more dependents past this depth" in panel(visit(shop, "impact", "charge", "--depth", "1"))
    page = visit(shop, "impact", "shop/", "--limit", "1")
    mark(page, "buy, direct").click()
    assert page.locator(".chain .name").all_inner_texts() == ["buy", "checkout"]
    commit(shop.root)
    page = visit(shop, "impact", "--diff")
    assert "Changing nothing" in page.inner_text("header")


def test_a_budget_is_refused(shop, capsys):
    assert run(["-C", str(shop.root), "impact", "charge", "--budget", "99", "--format", "html"]) == 2
    assert "--limit" in capsys.readouterr().err
