import io
import json
import sys

import pytest

from codeintel_cli.launch import main, run


@pytest.fixture
def edit(make_project, monkeypatch, capsys):
    project = make_project({"app/locks.py": "def acquire(): ...\n", "app/other.py": "", "main.py": ""})
    project.add_lesson("Resolve the path first", type="pitfall", applies_to=["acquire"])
    project.add_lesson("No network calls here", type="guideline", applies_to=["app/"])

    def hook(path, raw=None, before=(), after=()):
        event = raw or json.dumps({"tool_input": {"file_path": str(project.root / path)}})
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event.encode())))
        code = run([*(before or ["-C", str(project.root)]), "hook", *after])
        out = capsys.readouterr().out
        answer = out and (json.loads(out) if "toolArgs" in event else json.loads(out)["hookSpecificOutput"])
        return code, out and answer["additionalContext"]

    hook.root = project.root
    return hook


def test_a_file_brings_its_lessons_and_its_folder_s(edit):
    _, context = edit("app/locks.py")
    assert "Resolve the path first" in context and "No network calls" in context


def test_a_new_file_brings_only_its_folder_s(edit):
    _, context = edit("app/new/thing.py")
    assert "No network calls" in context and "Resolve the path" not in context


@pytest.mark.parametrize("path", ["main.py", "../elsewhere.py", "locks.py", "app"])
def test_it_is_silent_without_lessons(edit, path):
    assert edit(path) == (0, "")


@pytest.mark.parametrize("raw", ["{", "[]", '{"tool_input": {}}', '{"tool_input": {"file_path": 3}}'])
def test_bad_input_does_not_block_the_edit(edit, raw):
    assert edit("", raw) == (1, "")


PATCH = "*** Begin Patch\n*** Add File: new.py\n+x = 1\n*** Update File: app/locks.py\n@@\n*** End Patch\n"


@pytest.mark.parametrize(
    "event",
    [
        {"tool_input": {"command": PATCH}},
        {"tool_input": {"command": ["apply_patch", PATCH.replace("\n", "\r\n")]}},
        {"tool_input": {"input": PATCH.replace("Update File", "Update File: main.py\n*** Move to")}},
        {"tool_input": {"replacements": [{"filePath": "main.py"}, {"filePath": "app/locks.py"}]}},
        {"tool_input": {"path": "locks.py"}, "cwd": "app"},
        {"toolName": "edit", "toolArgs": '{"path": "app/locks.py"}', "cwd": None},
        {"tool_input": {"relative_path": "app/locks.py"}},
        {"tool_input": {"files": ["main.py", "app/locks.py"]}},
        {"tool_info": {"file_path": "app/locks.py"}},
        {"file_path": "app/locks.py", "edits": []},
        {"tool_input": {"uri": "app/locks.py"}},
        {"tool_input": {"patch": "--- a/app/locks.py\n+++ b/app/locks.py\n@@ -1 +1 @@\n-a\n+b\n"}},
        {"tool_input": {"diff": "--- app/locks.py\t2020-01-01\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"}},
    ],
)
def test_each_agent_s_way_of_naming_a_file(edit, event):
    code, context = edit("", json.dumps(event))
    assert code == 0 and "Resolve the path first" in context


def test_a_tool_that_edits_nothing_is_no_error(edit):
    assert edit("", '{"tool_name": "Bash", "tool_input": {"command": "ls app/locks.py"}}') == (0, "")


@pytest.mark.parametrize(
    ("before", "after"),
    [(["-C", "/no/such/folder"], []), (["-C"], []), (["--new", "x"], []), ([], ["--new"]), ([], ["check"])],
)
def test_a_bad_command_line_does_not_block_the_edit(edit, before, after):
    assert edit("app/locks.py", before=before, after=after) == (1, "")


def test_bad_settings_block_no_edit_but_still_fail_other_commands(edit):
    (edit.root / "codeintel.toml").write_text("[lessons")
    assert edit("app/locks.py") == (1, "")
    assert run(["-C", str(edit.root), "impact", "hook"]) == 2


def test_a_crash_does_not_block_the_edit(edit, monkeypatch):
    monkeypatch.chdir(edit.root)
    monkeypatch.setattr("sys.argv", ["codeintel", "hook"])
    monkeypatch.setattr("sys.stdin", None)
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    assert main() == 1


def test_a_file_uri(edit):
    uri = (edit.root / "app/locks.py").as_uri().replace("locks.py", "%6Cocks.py")
    assert "Resolve the path first" in edit("", json.dumps({"tool_input": {"fileUri": uri}}))[1]
