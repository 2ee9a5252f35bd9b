"""Lessons and rules that are anchored on resources."""

import pytest
from support.repositories import commit, edit, write_files
from support.web_shop import ITEM, SHOP

APP = "shop/app.py"


@pytest.fixture
def taught(repository):
    def teach(anchor=ITEM, **rules):
        project = repository(SHOP)
        project.add_lesson("Mind the cache", type="pitfall", applies_to=[anchor], actor="human:ann", **rules)
        commit(project.root)
        return project

    return teach


def anchors(found):
    return [(lesson.anchor, lesson.anchor_status) for lesson in found.lessons]


def issues(project):
    return [item.issue for item in project.review_lessons().items]


def failing(project):
    return [(each.rule, each.path) for each in project.check("HEAD").findings if each.lesson]


def test_a_lesson_on_a_route_is_shown_for_it_its_handler_and_its_clients(taught):
    project = taught("GET /api/items/7")
    for target in (ITEM, "item", "load"):
        assert anchors(project.impact(target)) == anchors(project.lessons_for(target)) == [(ITEM, "ok")]
    assert not project.impact("health").lessons
    assert [edge.target for edge in project.export(lessons=True).edges if edge.kind == "applies_to"] == [ITEM]


@pytest.mark.parametrize(
    "text",
    [
        "- applies_to: route:GET /api/items/:id",
        "- applies_to: GET /api/items/{id}",
        "- applies_to: `route:* /api/*`",
        "- applies_to: CURRENCY",
        "`GET /api/items/{id}` is cached.",
    ],
)
def test_anchors_written_by_hand(repository, text):
    project = repository(SHOP)
    write_files(project.root, {".lessons/pitfalls.md": f"- Mind the cache\n  {text}\n"})
    assert [lesson.anchor_status for lesson in project.impact("item").lessons] == ["ok"]
    assert not project.impact("health").lessons


def test_a_route_changes_with_its_handler(taught):
    project = taught()
    edit(project, APP, '"id"', '"key"')
    assert issues(project) == ["changed"]
    assert anchors(project.lessons_for_diff()) == [(ITEM, "changed")]


def test_a_route_outlives_the_name_of_its_parameter(taught):
    project = taught()
    edit(project, APP, "<int:item>", "<int:key>")
    assert "missing" not in issues(project)
    assert project.impact("GET /api/items/1").lessons


def test_a_route_is_followed_to_another_path(taught):
    project = taught()
    edit(project, APP, '"/api"', '"/v2"')
    assert issues(project) == ["moved"]
    project.fix_lessons()
    assert anchors(project.impact("item")) == [("route:GET /v2/items/{item}", "ok")]


def test_a_removed_route_does_not_come_to_mean_a_wider_one(taught):
    project = taught("/about")
    edit(project, APP, '"/about")\ndef about():', '"/<page>")\ndef about(page):')
    assert issues(project) == ["missing"]
    assert anchors(project.impact_of_diff()) == [("route:GET /about", "missing")]


@pytest.mark.parametrize("anchor", [ITEM, "route:* /api/*"])
@pytest.mark.parametrize(("old", "new"), [('"id"', '"key"'), ('"/api"', '"/v2"'), (".get(BASE", ".put(BASE")])
def test_a_guarded_route_or_its_handler_needs_approval(taught, anchor, old, new):
    project = taught(anchor, needs_approval=True)
    edit(project, APP, '"/health"', '"/alive"')
    assert not failing(project)
    edit(project, APP, old, new)
    assert ("needs_approval", APP) in failing(project)
    project.approve("agreed", "HEAD", actor="human:ann")
    assert ("needs_approval", APP) not in failing(project)


def test_a_route_changes_with_its_documentation(taught):
    project = taught(changes_with=["README.md"])
    edit(project, APP, '"id"', '"key"')
    assert failing(project) == [("changes_with", APP)]
    edit(project, "README.md", "Try", "For the key, try")
    assert not failing(project)


def test_a_variable_may_be_read_only_from_one_place(taught):
    project = taught("env:CURRENCY", only_from=[APP])
    assert project.check().passed
    write_files(project.root, {"web/money.js": "export const unit = () => process.env.CURRENCY"})
    assert failing(project) == [("only_from", "web/money.js")]


def test_a_chain_may_end_at_a_route_but_does_not_pass_through_one(taught):
    assert taught("web/", never_reaches=[APP]).check().passed
    assert not taught("web/", never_reaches=[ITEM]).check().passed
    assert not taught(ITEM, never_reaches=["env:CURRENCY"]).check().passed


def test_a_route_is_no_outside_user_of_its_handler(taught):
    assert taught(f"{APP}::item", only_from=["web/"]).check().passed
