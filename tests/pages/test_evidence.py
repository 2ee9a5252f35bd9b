import pytest
from support.repositories import write_files
from support.samples import SAMPLES, read_sample

from codeintel import Project
from codeintel.analysis.implicit.codebase import Codebase
from codeintel.features.impact.evidence import gather
from codeintel.features.impact.quotes import MAX_QUOTE
from codeintel.features.impact.steps import Step
from codeintel.features.impact.users import users_among
from codeintel_graphstore.model import EdgeKind
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.walks import follow


def evidence_of(project, target):
    return gather(project, project.impact(target))


def test_each_kind_of_step_is_explained(make_project):
    project = make_project("""
        # file: a.py
        class Base:
            def get(self): ...
        class Disk(Base):
            def get(self): ...
        class Cached(Disk):
            def get(self): ...
        def load(store: Base):
            store.get()
        def outer():
            def inner():
                handler = load
                load(None)
        # file: test_a.py
        import unittest
        from a import load
        class Case(unittest.TestCase):
            loader = load(None)
            def test_it(self): ...
    """)
    report = project.impact("Disk.get")
    evidence = gather(project, report)
    paths = {row.id: row.path for row in report.affected}
    assert evidence.steps.keys() == paths.keys()
    explained = {
        id.partition("::")[2]: (step.relation, step.through, evidence.quotes[paths[id]][step.line])
        for id, step in evidence.steps.items()
    }
    assert explained.items() >= {
        "Cached.get": ("overrides", None, "def get(self): ..."),
        "load": ("calls", "a.py::Base.get", "store.get()"),
        "outer.inner": ("calls", None, "load(None)"),
        "outer": ("contains", None, "def inner():"),
        "Case.test_it": ("runs in", None, "def test_it(self): ..."),
    }.items()  # fmt: skip


def test_a_line_is_quoted_in_its_own_encoding_and_cut_if_long(make_project):
    source = f"# coding: latin-1\r\ndef f(x): ...\r\n\x0c\r\nf('é')\r\ndef g(): f('{'x' * 999}')\r\n"
    quotes = evidence_of(make_project({"a.py": source.encode("latin-1")}), "f").quotes["a.py"]
    assert quotes[4] == "f('é')"
    assert len(quotes[5]) == MAX_QUOTE


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("b = f(\n        1,\n    )\n    after()", "b = f(\n    1,\n)"),
        ("f([\n        ')',  # why :)\n    ])\n    after()", "f([\n    ')',  # why :)\n])"),
        ("f('(')  # (\n    after()", "f('(')  # ("),
        ("f(1) + \\\n        2\n    after()", "f(1) + \\\n    2"),
        ("f(\n" + "        1,\n" * 9 + "    )", "f(\n" + "    1,\n" * 4 + "    1, …"),
    ],
)
def test_a_call_over_several_lines_is_quoted_to_its_end(make_project, source, expected):
    project = make_project({"a.py": f"def f(*all): ...\ndef g():\n    {source}\n"})
    assert evidence_of(project, "f").quotes["a.py"][3] == expected


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_users_of_each_symbol_lead_to_just_its_radius(make_project, sample):
    project = make_project({file.path: file.text for file in read_sample(sample)})
    with project.graph() as graph:
        symbols = [*graph.all_symbols(), *graph.resources()]
        users = users_among(Codebase(project, graph), symbols)
        known = {each.id for each in symbols}
        # Only a change to a symbol itself spreads to what overrides it, or links to it.
        special = {
            used for _, used in graph.uses_of([s.node for s in symbols], [EdgeKind.OVERRIDES, EdgeKind.LINKS])
        }
        for symbol in (each for each in symbols if each.node not in special):
            radius = Radius(graph, [symbol], links=False)
            expected = {id for level in radius.levels() for id in level.group.ids()}
            assert follow([symbol.id], users.of) & known == expected | {symbol.id}


def test_a_file_edited_since_it_was_indexed_is_not_quoted(make_project):
    project = make_project({"a.py": "def f(): ...\ndef g(): f()\n"})
    project.index()
    write_files(project.root, {"a.py": "def f(): ...\nother = 1\ndef g(): f()\n"})
    evidence = evidence_of(Project(project.root, refresh=False), "f")
    assert evidence.steps == {"a.py::g": Step(2, "calls")}
    assert evidence.quotes == {}
