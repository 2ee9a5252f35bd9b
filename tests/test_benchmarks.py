"""The benchmark pages match their results, and the code that judges the figures judges rightly."""

import importlib
import re
from pathlib import Path

import pytest
from support.repositories import commit

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module


@pytest.fixture
def results(load, tmp_path):
    return load("suite.results").Results(tmp_path / "results.json")


def cost(wall, mb=100, index_mb=10):
    return {"wall": wall, "cpu": wall, "mb": mb, "index_mb": index_mb, "runs": 1}


def test_the_pages_and_their_chart_match_the_results_file(load):
    report, module = load("suite.report"), load("suite.results")
    published = module.Results(module.PUBLISHED)
    remedy = "run `python benchmarks/run.py --tasks page`"
    assert published.corpora()
    for path, text in report.documents(published).items():
        assert path.read_text("utf-8") == text, remedy
        assert "No figures." not in text


def test_misses_losses_and_failures_are_all_shown(load, results):
    results.record(
        "flask", "cold", {"codeintel": cost(1), "optave": cost(2.5), "optave-lean": cost(1.2, mb=90)}
    )
    results.record("flask", "edit", {"codeintel": {"failed": True}, "optave": cost(1)})
    tables = load("suite.report").tables_alone(results)
    assert "as installed | ≥ 2x (3x) | 2.50x met |" in tables
    assert "over optave-lean | ≥ 1.3x (2x) | **1.20x missed** |" in tables
    assert "fastest peer | ≥ 3x (10x) | **failed, missed** |" in tables
    assert "Ten times the code: time (**not measured**)" in tables
    assert "| flask | First index | Peak memory | 100 MB | 90 MB (optave-lean) |" in tables
    assert "| flask | One edit | Time | failed | 1.00 s (optave) |" in tables


def test_the_headlines_and_the_chart_show_who_won(load, results):
    results.record("django", "cold", {"codeintel": cost(2), "optave": cost(3), "optave-lean": cost(1)})
    results.record("django", "edit", {"codeintel": cost(1), "optave": cost(2)})
    results.record("flask", "cold", {"codeintel": cost(1), "optave": cost(2)})
    results.record("linux", "cold", {"codeintel": cost(9)})
    tables = load("suite.report").tables_alone(results)
    assert "| First index | 2.00 s | **1.00 s (optave-lean)** | 1 of 2 |" in tables
    assert "| Update after one edit | **1.00 s** | 2.00 s (optave) | 0 of 1 |" in tables
    picture = load("suite.chart").chart(results)
    assert re.findall(r'class="us lost">.*>(.+)</text>', picture) == ["a peer is faster", "2.00"]
    assert "linux" not in picture


def test_runs_merge_but_times_of_two_runs_never_meet_in_one_task(load, results):
    results.record("flask", "cold", {"codeintel": cost(1), "optave": cost(2)})
    results.record("flask", "edit", {"codeintel": cost(1), "optave": cost(2)})
    later = load("suite.results").Results(results.path)
    later.record("flask", "cold", {"codeintel": cost(3)})
    assert later.of("flask", "cold") == {"codeintel": cost(3)}
    assert later.of("flask", "edit")["optave"] == cost(2)


def test_the_truth_scores_perfectly_and_reversed_calls_do_not(load):
    truth = load("accuracy.truth").Truth("goldmark", root=None)
    nodes = [{**d._asdict(), "end_line": d.spans[0][1]} for d in truth.definitions]
    pairs = [(call.source, call.targets[0]) for call in truth.calls if call.how == "direct"]

    def score(pairs):
        edges = [{"source": s, "target": t, "kind": "calls", "confidence": "exact"} for s, t in pairs]
        figures = load("accuracy.graph").GraphScore(truth, {"nodes": nodes, "edges": edges}).figures()
        return load("suite.tables").precision_and_recall(figures)

    assert score(pairs) == (1, 1)
    assert max(score([(target, source) for source, target in pairs])) < 0.05


def test_the_risk_model_s_weights_are_those_that_its_data_give(load):
    fitting = load("history.fit_risk")
    shipped = fitting.risk_weights
    fitted = fitting.fit(list(fitting.read_rows().values()), list(shipped.WEIGHTS))
    assert fitted == pytest.approx([shipped.INTERCEPT, *shipped.WEIGHTS.values()], abs=0.006)


def test_the_commit_that_wrote_a_fix_s_lines_is_the_one_fixed_later(load, tmp_path):
    commit(tmp_path, files={"a.py": "a = 1\n"})
    faulty = commit(tmp_path, files={"a.py": "a = 1\nb = 2\n"})
    sound = commit(tmp_path, files={"a.py": "c = 3\na = 1\nb = 2\n"})
    commit(tmp_path, "Fix b", {"a.py": "c = 3\na = 1\nb = 4\n"})
    assert load("history.fixed_later").label(tmp_path, "HEAD") == [(faulty, True), (sound, False)]
