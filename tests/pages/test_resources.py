import re

from support.pages import mark, marks, names_in, open_tab, panel, section
from support.repositories import edit
from support.web_shop import ITEM, SHOP


def test_a_route_is_shown_by_its_id_with_what_each_user_does(visit, repository):
    shop = repository(SHOP)
    page = visit(shop, "impact", "shop/app.py::item")
    assert ITEM in panel(page)
    assert any(ITEM in label for label in marks(page))
    open_tab(page, "Dependents")
    page.locator("#panel").get_by_role("button", name="load").click()
    assert f"requests {ITEM}" in panel(page)


def test_a_diff_shows_a_removed_route_and_its_mentions(visit, repository):
    shop = repository(SHOP)
    edit(shop, "shop/app.py", '@app.get(BASE + "/items/<int:item>")\n', "")
    text = panel(visit(shop, "impact", "--diff"))
    assert ITEM in text
    assert "curl http://localhost/api/items/7" in text


def test_a_resource_is_a_square_and_its_users_say_what_they_do(visit, repository):
    shop = repository(SHOP)
    page = visit(shop, "impact", "env:CURRENCY")
    assert mark(page, ITEM).locator("rect.shape").count() == 1
    assert names_in(page, "Endpoints") == [ITEM]
    assert "item\nreads" in panel(page)
    assert names_in(visit(shop, "impact", ITEM), "Handled by") == ["item"]


def test_a_package_has_its_chains_and_a_diff_shows_its_versions(visit, repository):
    code = "import requests\n\ndef load():\n    return requests.get('/')\n"
    project = repository({"requirements.txt": "requests==2.0\n", "client.py": code})
    page = visit(project, "impact", "package:requests")
    mark(page, "load, direct").click()
    assert "uses package:requests\nclient.py:4\nreturn requests.get('/')" in page.inner_text(".chain")
    edit(project, "requirements.txt", "2.0", "3.0")
    assert re.search("2.0 → .*3.0", section(visit(project, "impact", "--diff"), "Packages").inner_text())
