import json
import time

import pytest

from codeintel_cli.launch import run

SOURCE = "def old():\n    return 1\n\n\ndef used(): ...\n\n\nused()\n"


@pytest.fixture
def root(make_project):
    return make_project({"main.py": SOURCE, "pkg/more.py": "def spare(): ...\n"}).root


@pytest.fixture
def dead(root, capsys):
    def ask(*words):
        code = run(["-C", str(root), "dead", *words])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return ask


def test_the_report_gives_the_verdict_place_size_and_reason(dead):
    code, text = dead()
    assert code == 0
    assert text.startswith("2 dead symbols (3 lines), safe to delete")
    assert "main.py:1" in text and "function, 2 lines: nothing uses it" in text
    assert "old" not in dead("pkg")[1]
    assert "Not shown: 1 dead symbol" in dead("--limit", "1")[1]
    assert dead("--check")[0] == 1


def test_a_baseline_survives_moved_lines_and_reports_what_is_new_or_gone(root, dead):
    assert dead("--baseline", "dead.json", "--update-baseline")[0] == 0
    (root / "main.py").write_text("\n\n" + SOURCE)
    assert dead("--check", "--baseline", "dead.json")[0] == 0
    (root / "pkg/more.py").write_text("def fresh(): ...\n")
    code, text = dead("--check", "--baseline", "dead.json", "--format", "json")
    result = json.loads(text)
    assert code == 1
    assert [row["id"] for row in result["dead"]] == ["pkg/more.py::fresh"]
    assert (result["baselined"], result["stale_baseline"]) == (1, ["pkg/more.py::spare"])


def test_a_saved_report_is_a_baseline_and_no_use_of_what_it_names(root, dead):
    (root / "saved.json").write_text(dead("--format", "json")[1])
    assert dead("--check", "--baseline", "saved.json")[0] == 0
    assert dead()[1].startswith("2 dead symbols")


def test_a_missing_or_foreign_baseline_is_an_error_and_nothing_is_overwritten(root, dead):
    assert dead("--baseline", "none.json")[0] == 2
    code, text = dead("--baseline", "main.py", "--update-baseline")
    assert code == 2 and "is not a baseline" in text
    assert (root / "main.py").read_text() == SOURCE


def test_a_remembered_answer_follows_templates_and_settings(root, dead):
    def names():
        dead()
        time.sleep(0.03)  # an answer is kept only once the files have settled
        dead()
        return [row["name"] for row in json.loads(dead("--format", "json")[1])["dead"]]

    assert names() == ["old", "spare"]
    (root / "pkg/job.yaml").write_text("run: old\n")
    assert names() == ["spare"]
    (root / "pkg/job.yaml").write_text("run: spare\n")
    assert names() == ["old"]
    (root / "codeintel.toml").write_text("[dead]\nlibrary = true\n")
    assert names() == []


def test_routes_are_listed_without_failing_the_check(root, dead):
    (root / "pkg/more.py").unlink()
    (root / "main.py").write_text("import flask\napp = flask.Flask('a')\n@app.get('/old')\ndef old(): ...\n")
    code, text = dead("--check")
    assert code == 0
    assert "Perhaps used only from outside: 1 route" in text and "route:GET /old" in text


def test_a_wholly_dead_file_has_a_section_and_a_key(dead):
    assert "Wholly dead: 1 file\n  pkg/more.py:1" in dead()[1]
    assert json.loads(dead("--format", "json")[1])["files"] == [{"path": "pkg/more.py", "lines": 1}]
