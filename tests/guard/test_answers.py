"""The guard through lessons, the command line, the hook and MCP. No test runs what it judges."""

import io
import json
import os
import re
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters
from support.commands import CODEINTEL
from support.repositories import git, write_files

from codeintel import CodeIntelError
from codeintel_cli.launch import run

FORCE = "git push --force"
FILES = {
    "app.py": "",
    ".lessons/deploy.md": (
        "- [pitfall] **Only CI deploys** — A laptop once shipped a debug build.\n"
        "  - guard_command: make deploy|release, `./scripts/ship.sh --env=prod*`\n"
        "  - guard_command: RAILS_ENV=production rails db:migrate\n"
        "  <!-- id:PIT-4d2x9k -->\n"
    ),
}


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        ("make deploy", True),
        ("cd ops && sudo make -j4 build release", True),
        ("bash scripts/ship.sh --env production", True),
        ("scripts/ship.sh -v --env=prod", True),
        ("export RAILS_ENV=production; bundle exec rails db:migrate", True),
        ("rails db:migrate", False),
        ("scripts/ship.sh --env=staging", False),
        ("scripts/ship.sh --env=prod --dry-run", False),
        ("echo make deploy", False),
        ("make deploy-docs", False),
    ],
)
def test_a_lesson_adds_patterns(make_project, command, asks):
    found = make_project(FILES).guard(command).findings
    assert [(each.rule, each.lesson) for each in found] == [("guard_command", "PIT-4d2x9k")] * asks


def test_the_command_quotes_the_lesson_and_leaves_the_index_alone(make_project, capsys):
    root = make_project(FILES).root
    assert run(["-C", str(root), "guard", "make deploy"]) == 1
    text = capsys.readouterr().out
    assert text.startswith("Needs a person") and "Only CI deploys" in text and "a debug build" in text
    assert run(["-C", str(root), "guard", "make test", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"passed": True, "findings": []}.items()
    assert not (root / ".codeintel/code_intel.db").exists()


def test_a_pattern_binds_while_a_person_s_lesson_is_live(repository):
    project = repository({"app.py": ""})
    project.add_lesson("An agent's idea", actor="agent:test", guard_command=["make test"])
    written = project.add_lesson("Ask first", actor="human:test", guard_command=["tool wipe a,* 'b c'"])
    assert project.guard("make test").passed
    assert not project.guard("tool wipe a,b 'b c'").passed
    project.forget_lesson(written.id, reason="the tool is gone", actor="human:test")
    assert project.guard("tool wipe a,b 'b c'").passed


@pytest.mark.parametrize("pattern", ["make a && make b", "--force", "make 'a"])
def test_a_pattern_that_could_fit_nothing_is_refused(make_project, pattern):
    with pytest.raises(CodeIntelError, match="one program and its words"):
        make_project({"app.py": ""}).add_lesson("Ask first", guard_command=[pattern])


def test_an_unreadable_lesson_lets_nothing_pass_and_hides_no_finding(make_project):
    project = make_project({".lessons/a.md": "- **Ask first**\n  - guard_comand: make deploy\n"})
    with pytest.raises(CodeIntelError, match="did you mean `guard_command`"):
        project.guard("ls")
    verdict = project.guard(FORCE)
    assert not verdict.passed and "guard_comand" in verdict.warnings[0]


@pytest.mark.parametrize(
    "content",
    [
        b"- **Care**\n  - gaurd_command: ./ship.sh prod\n",
        b"- **Care**\n  - guard_command: ship.sh 'prod\n",
        b"- **Care**\n  - guard_command: sh*.sh prod\n  - aplies_to: app.py\n",
        b"<<<<<<< ours\n- **Care**\n  - guard_command: ship.sh prod\n=======\n>>>>>>> theirs\n",
        "- **Care**\n  - guard_command: ship.sh prod\n".encode("utf-16"),
    ],
)
def test_a_pattern_that_can_t_be_read_asks_for_its_program(hook, content):
    (hook.root / ".lessons/a.md").write_bytes(content)
    answer = hook(claude("ls && bash ship.sh prod"))["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert re.search(r"unreadable_lesson\s.*ship.*\.lessons/a\.md:", answer["permissionDecisionReason"])
    assert hook(claude("ls"), code=1) is None


@pytest.mark.parametrize(
    "damage",
    [
        {"codeintel.toml": "[lessons"},
        {".lessons/a.md": "- **Care**\n  - aplies_to: app.py\n"},
        {".codeintel": ""},
    ],
)
def test_a_failure_elsewhere_switches_off_no_pattern(make_project, damage):
    project = make_project(FILES | damage)
    verdict = project.guard("make deploy")
    assert [each.lesson for each in verdict.findings] == ["PIT-4d2x9k"] and verdict.warnings
    with pytest.raises(CodeIntelError):
        project.guard("make test")


def test_the_gate_asks_before_a_pattern_is_removed(repository):
    project = repository(FILES)
    assert project.check().passed
    write_files(project.root, {".lessons/deploy.md": FILES[".lessons/deploy.md"].replace("|release", "")})
    assert [each.rule for each in project.check("HEAD").findings] == ["rule_retired"]


def test_only_verdicts_that_ask_are_logged_and_without_arguments(repository):
    project = repository(FILES)
    for command in "ls hunter2", "KEY=hunter2 npm publish --otp hunter2", "make deploy hunter2", "hunter2 '":
        project.guard(command)
    log = (project.root / ".codeintel/guard.log").read_text()
    entries = [(each["rule"], each["program"]) for each in map(json.loads, log.splitlines())]
    assert entries == [("publish", "npm"), ("guard_command", "make"), ("unparsable", "")]
    assert "hunter2" not in log and not git(project.root, "status", "--porcelain")


def test_a_log_that_can_t_be_written_changes_no_verdict(make_project):
    verdict = make_project({".codeintel/guard.log/a": ""}).guard(FORCE)
    assert not verdict.passed and "not logged" in verdict.warnings[0]


def claude(command, **more):
    return {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}, **more}


EVENTS = {
    "claude": (claude, "ask"),
    "claude, unattended": (lambda command: claude(command, permission_mode="bypassPermissions"), "deny"),
    "claude, watching": (lambda command: claude(command, tool_name="Monitor"), "ask"),
    "codex": (lambda command: claude(command, turn_id="1"), "deny"),
    "codex, as words": (lambda command: claude(["bash", "-lc", command], turn_id="1"), "deny"),
    "cursor": (lambda command: {"hook_event_name": "beforeShellExecution", "command": command}, "ask"),
    "cursor, any tool": (
        lambda command: claude(command, hook_event_name="preToolUse", tool_name="Shell", cursor_version="2"),
        "deny",
    ),
    "copilot": (lambda command: {"toolName": "bash", "toolArgs": json.dumps({"command": command})}, "ask"),
    "gemini": (
        lambda command: claude(command, hook_event_name="BeforeTool", tool_name="run_shell_command"),
        "deny",
    ),
}


@pytest.fixture
def hook(make_project, monkeypatch, capsys):
    root = make_project(FILES).root

    def answer(event, folder=root, code=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        assert run(["-C", str(folder), "hook"]) == code
        return json.loads(capsys.readouterr().out or "null")

    answer.root = root
    return answer


@pytest.mark.parametrize("agent", EVENTS)
def test_the_hook_asks_or_denies_and_never_allows(hook, agent):
    event, expected = EVENTS[agent]
    assert hook(event("git status")) is None
    answer = hook(event("make deploy"))
    answer = answer.get("hookSpecificOutput", answer)
    assert (answer.get("permissionDecision") or answer.get("permission") or answer["decision"]) == expected
    assert "a debug build" in str(answer)
    assert ("A person must run it" in str(answer)) == (expected == "deny")


def test_the_hook_judges_only_a_shell_that_is_about_to_run(hook):
    assert hook(claude(FORCE, hook_event_name="PostToolUse")) is None
    assert hook(claude(FORCE, tool_name="apply_patch")) is None


def test_the_hook_starts_in_the_agent_s_folder(hook):
    assert hook(claude("rm -rf data")) is None
    assert "beyond_project" in str(hook(claude("rm -rf data", cwd="/srv")))


def test_the_agent_s_project_binds_wherever_its_shell_has_gone(hook, monkeypatch, tmp_path_factory):
    plain, other = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("other")
    write_files(hook.root, {".git/HEAD": "", "lib/.git": "", "lib/codeintel.toml": "[broken"})
    write_files(other, {".git": ""})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(hook.root))

    def ask(command, folder):
        return str(hook(claude(command, cwd=str(folder)), folder))

    assert "a debug build" in ask("cd .. && make deploy", hook.root / "lib")
    assert "beyond_project" in ask("rm -rf data", plain) and not [*plain.iterdir()]
    assert ask("rm -rf data", other) == "None"


@pytest.mark.parametrize("odd", [3, ["a"], "a\0b"])
def test_an_odd_field_hides_no_command(hook, odd):
    assert "force_push" in str(hook(claude(FORCE, cwd=odd)))
    assert "force_push" in str(hook(claude("", tool_input={"cmd": FORCE, "workdir": odd})))
    assert hook(claude("", tool_input={"script": FORCE}), code=1) is None


def test_a_harmless_command_loads_neither_the_index_nor_the_edit_hook(make_project):
    words = [*CODEINTEL, "-C", str(make_project(FILES).root), "hook"]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        words, input=json.dumps(claude("ls")), capture_output=True, text=True, env=environment
    )
    assert "guard.judge" in done.stderr and not re.search(
        r"features\.edits|indexing\.index|views", done.stderr
    )


def test_the_command_reads_standard_input(make_project):
    words = [*CODEINTEL, "-C", str(make_project(FILES).root), "guard", "-"]
    done = subprocess.run(words, input=FORCE, capture_output=True, text=True)
    assert done.returncode == 1 and "force_push" in done.stdout


def test_an_agent_asks_over_mcp(make_project):
    command, *words = [*CODEINTEL, "-C", str(make_project(FILES).root), "mcp"]

    async def ask(*texts):
        async with Client(StdioServerParameters(command=command, args=words)) as client:
            return [(await client.call_tool("guard", {"command": each})).content[0].text for each in texts]

    passed, asked = anyio.run(ask, "git push", FORCE)
    assert passed.startswith("Passed") and asked.startswith("Needs a person")
