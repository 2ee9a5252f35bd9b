"""What a diff does to resources and documents."""

import pytest
from support.repositories import commit, edit, git, write_files
from support.web_shop import ITEM, SHOP

from codeintel.indexing import overlay


@pytest.fixture
def shop(repository):
    return repository(SHOP)


def broken(report):
    return {row.id.rpartition("::")[2]: row.reason for row in report.broken}


def resources(report):
    return {(each.change, each.id) for each in report.changes if each.kind == "route"}


def selected(project):
    return {test.id.rpartition("::")[2] for test in project.tests(diff="HEAD").tests}


def test_a_removed_route_breaks_its_clients_and_selects_their_tests(shop):
    edit(shop, "shop/app.py", '@app.get(BASE + "/items/<int:item>")\n', "")
    report = shop.impact_of_diff()
    reason = "requests `GET /api/items/{item}`, which was removed"
    assert broken(report) == {
        "load": reason,
        "test_item": reason,
        "shop/templates/about.html": "uses the route named `item`, which was removed",
    }
    assert resources(report) == {("deleted", ITEM)}
    assert {row.id: row.via for row in report.affected}["web/items.js::load"] == ITEM
    assert "test_item" in selected(shop)
    assert "test_sum" not in selected(shop)


def test_a_route_that_keeps_its_handler_is_renamed(shop):
    edit(shop, "shop/app.py", '"/api"', '"/v2"')
    report = shop.impact_of_diff()
    assert resources(report) == {("renamed", "route:GET /v2/items/{item}")}
    assert broken(report)["load"] == "requests `GET /api/items/{item}`, which is now `GET /v2/items/{item}`"


def test_a_renamed_parameter_breaks_nothing(shop):
    edit(shop, "shop/app.py", 'item>")\ndef item(item)', 'key>")\ndef item(key, item=0)')
    assert not shop.impact_of_diff().broken


def test_the_last_declaration_in_a_function_is_missed_when_it_goes(shop):
    edit(shop, "shop/app.py", 'app.add_url_rule("/health", view_func=health)', "pass")
    assert broken(shop.impact_of_diff()).keys() == {"test_health"}


def test_another_handler_changes_the_route(shop):
    edit(shop, "shop/app.py", "view_func=health", "view_func=about")
    report = shop.impact_of_diff()
    assert [change for change, name in resources(report) if name.endswith("/health")] == ["changed"]
    assert "tests/test_shop.py::test_health" in {test.id for test in report.tests}


def test_a_route_goes_with_its_file(shop):
    write_files(shop.root, {"shop/app.py": None})
    report = shop.impact_of_diff()
    assert ("deleted", ITEM) in resources(report)
    assert "load" in broken(report)


def test_staged_and_committed_changes_are_judged_alike(shop):
    edit(shop, "shop/app.py", '"/api"', '"/v2"')
    git(shop.root, "add", "-A")
    edit(shop, "shop/app.py", '"/v2"', '"/api"')
    assert broken(shop.impact_of_diff(staged=True)).keys() == {"load", "test_item"}
    assert not shop.impact_of_diff().broken
    git(shop.root, "checkout", ".")
    commit(shop.root)
    assert broken(shop.impact_of_diff("HEAD~1")).keys() == {"load", "test_item"}


def test_a_body_edit_does_not_build_the_base(shop, monkeypatch):
    monkeypatch.delattr(overlay, "overlay")
    edit(shop, "shop/app.py", '{"id": item,', '{"id": item, "about": "the item",')
    assert "test_item" in selected(shop)


def test_a_changed_template_selects_the_tests_that_render_it(shop):
    edit(shop, "shop/templates/about.html", "About", "Us")
    assert [each.id for each in shop.impact_of_diff().targets] == ["shop/templates/about.html"]
    assert selected(shop) == {"test_about"}


def test_a_deleted_template_breaks_what_renders_it(shop):
    write_files(shop.root, {"shop/templates/about.html": None})
    assert broken(shop.impact_of_diff()).keys() == {"about"}
    assert "test_about" in selected(shop)


@pytest.mark.parametrize(
    "files", [{"shop/templates/unseen.html": "<p>New</p>"}, {"db/002.sql": "CREATE EXTENSION citext;"}]
)
def test_a_document_that_is_not_seen_to_touch_anything_may_touch_any_test(shop, files):
    write_files(shop.root, files)
    assert shop.impact_of_diff().risk.level == "unknown"
    assert "test_sum" in selected(shop)
    assert "tests/test_sums.py" in {test.path for test in shop.tests(*files).tests}


def test_a_diff_lists_where_an_old_name_is_still_mentioned(shop):
    edit(shop, "shop/app.py", '"/api"', '"/v2"')
    assert [(each.path, each.line) for each in shop.impact_of_diff().mentions] == [("README.md", 1)]
    git(shop.root, "checkout", ".")
    edit(shop, "shop/app.py", 'item>")\ndef item(item)', 'key>")\ndef item(key, item=0)')
    assert not shop.impact_of_diff().mentions


def test_the_watcher_reports_on_a_saved_template(shop, watched):
    report = watched(shop, lambda: edit(shop, "shop/templates/about.html", "About", "Us"))
    assert [user.id for user in report.direct] == ["shop/app.py::about"]


def test_editing_the_first_read_of_a_variable_does_not_change_the_variable(shop):
    edit(shop, "shop/app.py", '"id": item', '"key": item')
    edit(shop, "shop/app.py", '"/health"', '"/alive"')
    assert "env:CURRENCY" not in {each.id for each in shop.impact_of_diff().changes}


def test_a_changed_constant_breaks_the_requests_of_a_route_in_another_file(app):
    server = 'from flask import Flask\nfrom paths import ITEMS\napp = Flask("a")\n'
    server += "@app.route(ITEMS)\ndef items(): ...\n"
    client = 'import requests\ndef fetch(): requests.get("/items")\n'
    shop = app({"paths.py": 'ITEMS = "/items"\nOTHER = "a"\n', "server.py": server, "client.py": client})
    assert shop.broken_by("paths.py", '"/items"', '"/things"') == {"client.py::fetch"}
    shop = app({"paths.py": 'ITEMS = "/items"\nOTHER = "a"\n', "server.py": server})
    assert shop.broken_by("paths.py", '"/items"', '"/things"') == set()


@pytest.mark.parametrize(
    ("migration", "reason", "mentioned"),
    [
        ("ALTER TABLE items RENAME COLUMN stock TO held;", "`items.stock`, which is now `items.held`", 1),
        (
            "ALTER TABLE items RENAME stock TO kept; ALTER TABLE items RENAME kept TO held;",
            "`items.stock`, which is now `items.held`",
            1,
        ),
        ("ALTER TABLE items RENAME TO goods;", "`items`, which is now `goods`", 0),
        ("ALTER TABLE items DROP stock; ALTER TABLE items ADD held int;", "which was removed", 1),
        (
            "ALTER TABLE items RENAME stock TO held; ALTER TABLE items DROP held;"
            "ALTER TABLE items ADD held int;",
            "which was removed",
            1,
        ),
    ],
)
def test_a_migration_s_rename_is_reported_as_one(repository, migration, reason, mentioned):
    project = repository(
        {
            "migrations/001_start.sql": "CREATE TABLE items (id int, amount int);",
            "migrations/002_old.sql": "ALTER TABLE items RENAME COLUMN amount TO stock;",
            "app.py": 'def count(db):\n    db.execute("SELECT stock FROM items")\n    return "stock"\n',
            "tests/test_app.py": "from app import count\ndef test_count(): count(None)\n",
        }
    )
    write_files(project.root, {"migrations/003_new.sql": migration})
    report = project.impact_of_diff()
    assert broken(report)["count"].endswith(reason)
    assert sum(each.path == "app.py" for each in report.mentions) == mentioned
    assert [test.id for test in project.tests(diff="HEAD").tests] == ["tests/test_app.py::test_count"]


def test_a_path_to_another_file_of_the_same_name_is_no_old_name(repository):
    notes = "tags/form.html\ntemplates/tags/form.html\nshop/form.html\nform.html\n$tags/form.html\n"
    project = repository(
        {"templates/shop/form.html": "<p>", "templates/tags/form.html": "<b>", "README.md": notes}
    )
    git(project.root, "mv", "templates/shop/form.html", "templates/shop/edit.html")
    assert [each.line for each in project.impact_of_diff().mentions] == [3, 4, 5]
