import json
import re

import networkx
import pytest
from support.repositories import commit, git

from codeintel_cli.launch import run

SHOP = """
    # file: core/money.py
    from web.pages import banner
    def rate(): ...
    def tested(): ...
    def risky(): banner()
    # file: util/text.py
    def slug(): ...
    # file: web/pages.py
    from core.money import rate, risky, tested
    from util.text import slug
    def banner(): ...
    def home(): rate(), tested(), slug(), risky()
    def cart(): rate(), tested(), slug()
    def site(): home()
    __all__ = ["cart", "site"]
    # file: tests/test_money.py
    from core.money import tested
    def test_it(): tested()
"""


@pytest.fixture
def shop(make_project):
    return make_project(SHOP)


@pytest.fixture
def ask(capsys):
    def printed(project, *words):
        assert run(["-C", str(project.root), *words]) == 0
        return capsys.readouterr().out

    return printed


def ranking(project):
    return [hotspot.id.partition("::")[2] for hotspot in project.hotspots().hotspots]


def test_dependents_and_missing_tests_raise_a_symbol(shop, ask):
    order = ranking(shop)
    assert order.index("rate") < order.index("risky") < order.index("tested")
    assert "test_it" not in order
    assert "2 dependents in 1 file, no test known" in ask(shop, "hotspots", "core")


def test_churn_and_pitfalls_raise_a_symbol(shop):
    assert ranking(shop)[0] == "rate"
    git(shop.root, "init")
    for number in range(3):
        (shop.root / "util/text.py").write_text(f"def slug(): return {number}\n")
        commit(shop.root, "Change the slug")
    assert ranking(shop)[0] == "slug"
    lesson = shop.add_lesson("Rounds twice", type="pitfall", applies_to=["core/money.py::rate"])
    top = shop.hotspots(limit=1).hotspots[0]
    assert (top.id, top.pitfalls) == ("core/money.py::rate", [lesson.id])


def test_the_map_has_dependencies_and_cycles_from_their_weakest_link(shop, ask):
    result = shop.map()
    assert [(d.source, d.target) for d in result.dependencies] == [
        ("core", "web"),
        ("web", "core"),
        ("web", "util"),
    ]
    (cycle,) = result.cycles
    assert cycle.packages == ["core", "web"]
    assert (cycle.example[0].path, cycle.example[0].line) == ("core/money.py", 1)
    assert "tests" in [package.name for package in shop.map(tests=True).packages]
    assert ask(shop, "map").startswith("3 packages at depth 1, 3 dependencies, 1 cycle")
    assert sum(map(int, re.findall(r"used by (\d+)", ask(shop, "map")))) == 3
    assert "linkStyle 0,1 stroke:red" in ask(shop, "map", "--format", "mermaid")


def test_export_around_a_target_goes_both_ways_by_depth(shop):
    def names(**options):
        return {node.name for node in shop.export("risky", **options).nodes}

    assert names() == {"risky", "home", "banner"}
    assert names(depth=2) == {"risky", "home", "banner", "site"}


def test_graphml_holds_the_same_graph_as_json_with_lessons(shop, ask):
    title = 'Never <b>"round"</b> & go'
    first = shop.add_lesson(title, type="pitfall", applies_to=["core/money.py::rate"])
    second = shop.add_lesson("Pages are cached", type="decision", applies_to=["web/"])
    plain = json.loads(ask(shop, "export", "--lessons"))
    graph = networkx.parse_graphml(
        ask(shop, "export", "--lessons", "--format", "graphml"), force_multigraph=True
    )
    assert set(graph) == {node["id"] for node in plain["nodes"]}
    assert graph.number_of_edges() == len(plain["edges"])
    assert graph.nodes[first.id]["title"] == title
    anchors = {(source, target) for source, target, kind in graph.edges(data="kind") if kind == "applies_to"}
    assert anchors == {(first.id, "core/money.py::rate"), (second.id, "web/pages.py")}
    assert {node.id for node in shop.export("slug", lessons=True).nodes if node.kind == "lesson"} == {
        second.id
    }


def test_names_stay_text_in_diagrams(shop, ask):
    shop.add_lesson('"]; click n0 <img> \\', type="pitfall", applies_to=["core/money.py::rate"])
    mermaid, dot = (ask(shop, "export", "rate", "--lessons", "--format", f) for f in ("mermaid", "dot"))
    assert "<img>" not in mermaid and "#34;#93;#59; click n0 #60;img#62;" in mermaid
    assert '\\"]; click n0 <img> \\\\"' in dot
    assert '"web/pages.py::home" -> "core/money.py::rate" [label="calls"]' in dot


def test_hotspots_follow_an_edit(make_project):
    project = make_project({"a.py": "def one(): ...\ndef two(): ...\n", "b.py": "import a\na.one()\n"})
    assert [(each.id, each.line) for each in project.hotspots().hotspots] == [("a.py::one", 1)]
    (project.root / "b.py").write_text("import a\na.two()\n")
    assert [(each.id, each.line) for each in project.hotspots().hotspots] == [("a.py::two", 2)]
    (project.root / "a.py").write_text("\n\ndef two(): ...\n")
    assert [(each.id, each.line) for each in project.hotspots().hotspots] == [("a.py::two", 3)]


def test_dead_code_is_no_hotspot(make_project):
    source = """
        # file: app.py
        def _alive(): ...
        def _helper(): ...
        def _unused():
            _helper()
            _Old().run()
        class _Old:
            def run(self): ...
        _alive()
    """
    project = make_project(source)
    assert [each.id for each in project.hotspots().hotspots] == ["app.py::_alive"]
    assert [each.id for each in project.hotspots(limit=1).hotspots] == ["app.py::_alive"]
    # That no chain leads to it is not enough: a framework may call what it decorates.
    project = make_project(
        source.replace("def _unused", "import cron\n        @cron.daily\n        def _unused")
    )
    assert "app.py::_helper" in [each.id for each in project.hotspots().hotspots]
