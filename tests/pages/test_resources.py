from support.pages import marks, open_tab, panel
from support.repositories import edit
from support.web_shop import ITEM, SHOP


def test_a_route_is_shown_by_its_id_with_what_each_user_does(visit, repository):
    shop = repository(SHOP)
    page = visit(shop, "impact", "shop/app.py::item")
    assert ITEM in panel(page)
    assert any(ITEM in label for label in marks(page))
    open_tab(page, "Affected")
    page.locator("#panel").get_by_role("button", name="load").click()
    assert f"requests {ITEM}" in panel(page)


def test_a_diff_shows_a_removed_route_and_its_mentions(visit, repository):
    shop = repository(SHOP)
    edit(shop, "shop/app.py", '@app.get(BASE + "/items/<int:item>")\n', "")
    text = panel(visit(shop, "impact", "--diff"))
    assert ITEM in text
    assert "curl http://localhost/api/items/7" in text
