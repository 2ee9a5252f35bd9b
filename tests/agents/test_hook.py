import io
import json

import pytest

from codeintel_cli.launch import run


@pytest.fixture
def edit(make_project, monkeypatch, capsys):
    project = make_project({"app/locks.py": "def acquire(): ...\n", "app/other.py": "", "main.py": ""})
    project.add_lesson("Resolve the path first", type="pitfall", applies_to=["acquire"])
    project.add_lesson("No network calls here", type="guideline", applies_to=["app/"])

    def hook(path, raw=None):
        event = raw or json.dumps({"tool_input": {"file_path": str(project.root / path)}})
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event.encode())))
        code = run(["-C", str(project.root), "hook"])
        out = capsys.readouterr().out
        return code, out and json.loads(out)["hookSpecificOutput"]["additionalContext"]

    return hook


def test_a_file_brings_its_lessons_and_its_folder_s(edit):
    _, context = edit("app/locks.py")
    assert "Resolve the path first" in context and "No network calls" in context


def test_a_new_file_brings_only_its_folder_s(edit):
    _, context = edit("app/new/thing.py")
    assert "No network calls" in context and "Resolve the path" not in context


@pytest.mark.parametrize("path", ["main.py", "../elsewhere.py"])
def test_it_is_silent_without_lessons(edit, path):
    assert edit(path) == (0, "")


@pytest.mark.parametrize("raw", ["{", "[]", '{"tool_input": {}}', '{"tool_input": {"file_path": 3}}'])
def test_bad_input_does_not_block_the_edit(edit, raw):
    assert edit("", raw) == (1, "")
