import json

import pytest

from codeintel_cli.agents.tools import Tools

FILES = {
    "store.py": "def save(): ...\n" + "".join(f"def _unused_{n}(): save()\n" for n in range(200)),
    "test_store.py": "from store import save\n" + "".join(f"def test_{n}(): save()\n" for n in range(200)),
}


@pytest.mark.parametrize(
    ("tool", "argument", "rows", "total"),
    [
        ("find", "_unused_", "symbols", 200),
        ("callers", "save", "callers", 400),
        ("tests", ["save"], "tests", 200),
        ("dead", None, "dead", 200),
        ("impact", ["save"], "direct", 400),
    ],
)
def test_a_budget_cuts_one_result_and_counts_the_rest(make_project, monkeypatch, tool, argument, rows, total):
    project = make_project(FILES)
    query, runs = getattr(project, tool), []
    monkeypatch.setattr(project, tool, lambda *words, **options: runs.append(1) or query(*words, **options))
    ask = getattr(Tools(project), tool)

    answer = ask(argument, budget=1000, format="json")
    assert len(runs) == 1
    assert 3000 < len(answer) <= 4000
    result = json.loads(answer)
    omitted = result["omitted"]
    assert len(result[rows]) + (omitted if isinstance(omitted, int) else omitted[rows]) == total

    text = ask(argument, budget=300)
    assert 1000 < len(text) <= 1200
    last = text.splitlines()[-1]
    assert last.startswith("Not shown") and "Use a larger `budget`" in last and "--" not in last


def test_a_flag_in_a_lesson_is_quoted_as_written(make_project):
    project = make_project({"a.py": "x = 1\n", ".lessons/a.md": "- [principle] **Pass --format json**\n"})
    assert "Pass --format json" in Tools(project).lessons()
