"""The lists that are made on demand, and the searches that let SQLite sift first."""

import json
import pickle
from contextlib import closing
from dataclasses import asdict

import pytest

from codeintel.analysis import search
from codeintel.serialize import to_json
from codeintel_cli.formats import render
from codeintel_cli.impact_query import ask
from codeintel_graphstore import amending
from codeintel_graphstore.model import Confidence, EdgeKind
from codeintel_graphstore.radius import Radius
from codeintel_graphstore.records import Edge
from codeintel_graphstore.writer import Writer

ODD = "it's é\u0085, [a].py"
CALLERS = "from core import base\n" + "".join(f"def naïve_{n}(): base()\n" for n in range(600))


def test_unmade_lists_serialise_as_made_ones_do(make_project):
    tests = "from core import base\ndef test_it(): base()\n"
    project = make_project({"core.py": "def base(): ...\n", ODD: CALLERS, "test_core.py": tests})
    report = project.impact("base")
    unmade, cut = to_json(report), report.limited(300)
    assert pickle.loads(pickle.dumps(report)) == report
    assert type(report.affected) is list
    assert (report.affected[0].id, report.total("affected")) == (f"{ODD}::naïve_0", 601)
    assert cut.affected == report.affected[:300]
    assert unmade == to_json(report)
    assert "\u0085" not in unmade
    assert json.loads(unmade)["tests"] == asdict(report)["tests"] != []


def test_a_long_chain_is_spelled_and_pickled_after_the_walk(make_project):
    code = "def f0(): ...\n" + "".join(f"def f{n}(): f{n - 1}()\n" for n in range(1, 1500))
    last = pickle.loads(pickle.dumps(make_project({"a.py": code}).impact("f0"))).affected[-1]
    assert (last.id, last.depth, last.via, last.confidence) == ("a.py::f1499", 1499, "a.py::f1498", "exact")


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_brief_report_has_few_rows_and_the_same_short_form(make_project, format):
    tests = "from core import base\n" + "".join(f"def test_{n}(): base()\n" for n in range(40))
    project = make_project(
        {
            "core.py": '__all__ = ["base"]\ndef base(): ...\n',
            "many.py": CALLERS + "def zealous():\n    base()\n    base()\n",
            "pay/last.py": "from core import base\nHELD = base\n",
            "test_core.py": tests,
            "CODEOWNERS": "/pay/ @payments\n",
        }
    )
    brief, whole = (ask(project, ["base"], None, False, None, brief=each) for each in (True, False))
    assert len(brief.report.direct) < 60 < brief.report.total("direct") == len(whole.report.direct)
    assert brief.report.direct[0].id == "many.py::zealous"
    assert (text := render(*brief.cut_to(None, format), format)) == render(
        *whole.cut_to(None, format), format
    )
    assert "payments" in text


def test_a_walk_is_not_reused_once_the_graph_has_changed(make_project):
    project = make_project({"a.py": "def base(): ...\ndef other(): ...\n"})
    with project.graph() as graph, closing(Writer.copy_of(graph)) as copy:
        base, other = map(graph.by_id, ("a.py::base", "a.py::other"))
        assert not list(Radius(copy, [base]).levels())
        amending.add_edges(copy, [Edge(other.node, base.node, EdgeKind.CALLS, 2, Confidence.EXACT)])
        assert [level.nodes for level in Radius(copy, [base]).levels()] == [[other.node]]


def test_find_folds_any_case(make_project):
    project = make_project({"Maße.py": "def Straße(): ...\ndef strasse_x(): ...\ndef ÉTÉ(): ...\n"})
    for text, names in {"STRASSE": 2, "été": 1, "masse": 1, "s*[e]_x": 1, "str%": 0, "\udcff": 0}.items():
        assert len(project.find(text).symbols) == names, text


def test_a_huge_index_still_suggests(make_project, monkeypatch):
    monkeypatch.setattr(search, "MAX_COMPARED_NAMES", 2)
    project = make_project({"a.py": "def a(): ...\ndef b(): ...\ndef reverse_path(): ...\n"})
    assert project.find("revrse_paht").suggestions == ["a.py::reverse_path"]
