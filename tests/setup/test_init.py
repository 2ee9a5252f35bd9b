import json
import random
import tomllib
from pathlib import Path

import pyjson5
import pytest
import yaml
from check_jsonschema.builtin_schemas import get_builtin_schema
from jsonschema import Draft7Validator
from pre_commit.clientlib import load_config
from support.repositories import commit, git, write_files

from codeintel import CodeIntelError
from codeintel.features.setup import source as sources
from codeintel.features.setup.agents import AGENTS, INSTRUCTIONS
from codeintel.features.setup.ci import SERVICES
from codeintel.features.setup.json_files import with_value
from codeintel.features.setup.yaml_files import read_document, with_item
from codeintel_cli.launch import run

HOME = Path(__file__).parents[2]
SOURCE = "https://github.com/acme/codeintel@abc1234"
USED = {
    "CLAUDE.md": "# Rules\nBe brief.",
    ".mcp.json": '{\n\t"mcpServers": {\n\t\t"db": {"command": "db"} // ours\n\t}\n}\n',
    ".claude/settings.json": '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": []}]}, "model": "é"}',
    ".codex/config.toml": '# Ours\n[mcp_servers.db]\ncommand = "db"',
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{"command": "x"}],\n  },\n}\n',
    ".gemini/settings.json": "",
    ".vscode/mcp.json": "{\n  // none yet\n}\n",
    ".github/workflows/test.yml": "name: test\n",
    ".gitlab-ci.yml": "include:\n  - template: A.yml\n\n# Tests\ntest:\n  script: !reference [.a, b]\n",
    ".pre-commit-config.yaml": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n\nfiles: ^a\n",
}


@pytest.fixture(autouse=True)
def unknown_source(monkeypatch):
    monkeypatch.setattr("codeintel.features.setup.plan.installed_source", lambda: None)


def contents(root):
    return {str(each.relative_to(root)): each.read_bytes() for each in root.rglob("*") if each.is_file()}


def holds_in_order(whole, part):
    rest = iter(whole)
    return all(each in rest for each in part)


@pytest.mark.parametrize("is_windows", [False, True])
def test_it_only_adds_and_a_second_run_changes_nothing(make_project, is_windows):
    files = {p: ("\ufeff" + t.replace("\n", "\r\n") if is_windows else t).encode() for p, t in USED.items()}
    project = make_project(files)
    setup = project.init(source=SOURCE)
    after = contents(project.root)
    assert setup.written and not setup.skipped
    assert all(holds_in_order(after[path], content) for path, content in files.items())
    assert after[".mcp.json"].count(b"\r\n") == after[".mcp.json"].count(b"\n") * is_windows
    assert pyjson5.loads(after[".mcp.json"].decode("utf-8-sig"))["mcpServers"].keys() == {"db", "codeintel"}
    servers = tomllib.loads(after[".codex/config.toml"].decode("utf-8-sig"))["mcp_servers"]
    assert servers["codeintel"] == {"command": "codeintel", "args": ["mcp"]}
    assert not project.init(source=SOURCE).changed and contents(project.root) == after


@pytest.mark.parametrize("tool", [*AGENTS, *SERVICES])
def test_a_named_tool_is_found_and_complete_afterwards(make_project, tool):
    project = make_project({})
    assert project.init(tool).written
    again = project.init()
    assert tool in again.tools and not again.changed


@pytest.mark.parametrize("source", [SOURCE, "git@git.example:a/b/codeintel.git@v1", None])
def test_the_ci_files_fit_their_schemas(repository, source):
    project = repository(USED | {".gitlab-ci.yml": "test:\n  script: make\n"})
    setup = project.init(*SERVICES, source=source)
    schemas = {".github/workflows/codeintel.yml": "github-workflows"}
    for path, schema in (
        schemas | dict.fromkeys([".gitlab-ci.yml", "codeintel.gitlab-ci.yml"], "gitlab-ci")
    ).items():
        document = yaml.safe_load((project.root / path).read_text().replace("\non:", "\n'on':"))
        Draft7Validator(get_builtin_schema(f"vendor.{schema}")).validate(document)
    assert (
        load_config(project.root / ".pre-commit-config.yaml")["repos"][1]["hooks"][0]["id"]
        == "codeintel-check"
    )
    assert "fetch-depth: 0" in (project.root / ".github/workflows/codeintel.yml").read_text()
    assert any("CODEINTEL_SOURCE" in step for step in setup.next_steps) == (source is None)


def test_the_packaged_gitlab_jobs_are_the_published_ones():
    name = "codeintel.gitlab-ci.yml"
    assert (HOME / "codeintel/features/setup" / name).read_text() == (HOME / "templates" / name).read_text()


def test_what_was_set_up_by_hand_is_only_completed(make_project):
    hook = {"matcher": "Edit|Write|NotebookEdit", "hooks": [{"command": "uv run codeintel -C . hook"}]}
    project = make_project(
        {
            ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [hook]}}),
            ".mcp.json": '{"mcpServers": {"graph": {"command": "/bin/codeintel", "args": ["mcp"]}}}',
            "CLAUDE.md": INSTRUCTIONS.replace("To start", "Always"),
            ".github/workflows/ci.yaml": "steps:\n  - uses: acme/codeintel@v1\n",
            ".gitlab-ci.yml": "include: ci/codeintel.gitlab-ci.yml\n",
        }
    )
    assert [file.path for file in project.init().changed] == [".claude/settings.json"]
    hooks = json.loads((project.root / ".claude/settings.json").read_text())["hooks"]
    assert [each["matcher"] for each in hooks["PreToolUse"]] == [hook["matcher"], "Bash|Monitor"]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".mcp.json", "{", "not valid JSON"),
        (".mcp.json", "[]", "no object at the top"),
        (".mcp.json", "[" * 5000, "not valid JSON"),
        (".claude/settings.json", '{"hooks": {"PostToolUse": {}}}', "no list at `hooks.PostToolUse`"),
        (".codex/config.toml", "[a", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}", "can't be added to"),
        (".gitlab-ci.yml", "a: b\n c: d", "not valid YAML at line 2"),
        (".pre-commit-config.yaml", "- a", "no mapping"),
        ("CLAUDE.md", "é".encode("utf-16"), "not UTF-8"),
    ],
    ids=range(9),
)
def test_an_unfit_file_is_left_alone_and_the_rest_is_written(make_project, capsys, path, content, cause):
    project = make_project({path: content, "AGENTS.md": ""})
    before = contents(project.root)[path]
    assert run(["-C", str(project.root), "init"]) == 2
    assert any(path in line and cause in line for line in capsys.readouterr().out.splitlines())
    after = contents(project.root)
    assert after[path] == before and after["AGENTS.md"] and "codeintel.gitlab-ci.yml" not in after


def test_links_are_followed_only_inside(make_project, tmp_path):
    project = make_project({"AGENTS.md": "# Rules\n"})
    write_files(tmp_path / "outside", {"settings.json": "{}"})
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.root / ".claude").symlink_to(tmp_path / "outside")
    (project.root / ".mcp.json").symlink_to(tmp_path / "outside/absent.json")
    assert {file.path for file in project.init().skipped} == {".claude/settings.json", ".mcp.json"}
    assert contents(tmp_path / "outside") == {"settings.json": b"{}"}
    assert (project.root / "CLAUDE.md").is_symlink()
    assert (project.root / "AGENTS.md").read_text() == f"# Rules\n\n{INSTRUCTIONS}"


def test_a_file_that_includes_another_gets_no_second_copy(make_project):
    project = make_project({"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"})
    assert "CLAUDE.md" not in [file.path for file in project.init().changed]


def test_a_dry_run_shows_and_does_not_write(make_project, capsys):
    project = make_project(USED)
    before = contents(project.root)
    assert run(["-C", str(project.root), "init", "--dry-run"]) == 0
    assert "+[mcp_servers.codeintel]" in capsys.readouterr().out and contents(project.root) == before


def test_a_file_that_is_edited_while_we_ask_is_kept(make_project):
    project = make_project({"AGENTS.md": "old"})
    setup = project.init(confirm=lambda _: bool((project.root / "AGENTS.md").write_text("new")))
    assert setup.skipped and (project.root / "AGENTS.md").read_text() == "new"


@pytest.mark.parametrize(("tools", "source"), [(["emacs"], None), ([], "x"), ([], "https://a/b@$(id)")])
def test_bad_arguments(make_project, tools, source):
    with pytest.raises(CodeIntelError):
        make_project({}).init(*tools, source=source)


def test_our_instructions_are_no_lessons(make_project):
    code = "def context(): ...\ndef impact(): ...\ndef add_lesson(): ...\n"
    project = make_project({"app.py": code, "AGENTS.md": ""})
    project.init()
    with (project.root / "AGENTS.md").open("a") as file:
        file.write("- Never call `add_lesson` twice.\n")
    found = project.lessons_for("app.py").lessons
    assert [each.source for each in found] == [f"AGENTS.md:{INSTRUCTIONS.count(chr(10)) + 1}"]


def test_the_source_is_the_origin_of_the_clone_without_its_password(repository, monkeypatch):
    clone = repository({"a": ""}).root
    pushed = git(clone, "rev-parse", "HEAD").strip()
    git(clone, "update-ref", "refs/remotes/origin/HEAD", "HEAD")
    git(clone, "remote", "add", "origin", "https://me:secret@git.example/acme/codeintel.git")
    write_files(clone, {"direct_url.json": json.dumps({"url": clone.as_uri()})})
    commit(clone)
    monkeypatch.setattr(sources.metadata, "distribution", lambda _: sources.metadata.Distribution.at(clone))
    assert sources.installed_source().requirement == f"git+https://git.example/acme/codeintel.git@{pushed}"


def test_json_gains_only_the_value_however_it_is_laid_out():
    chance = random.Random(1)
    for _ in range(300):
        items = [1, {"b": "]}//"}][: chance.randint(0, 2)]
        document = chance.choice([{}, {"a": {}}, {"z": "é", "a": {"b": items, "c": None}}])
        tokens = json.dumps(document, indent=0, ensure_ascii=False).split("\n")
        text = "".join(each + chance.choice(["", " ", "\n  ", " // },\n", "/* [ */"]) for each in tokens)
        changed = with_value(text, ["a", "b"], [{"new": 1}])
        document.setdefault("a", {}).setdefault("b", []).append({"new": 1})
        assert pyjson5.loads(changed) == document and holds_in_order(changed, text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing yet",
        "include:\nb: c",
        "include: a.yml  # ours\n",
        "include: []  # none\nb: c\n",
        "include: [a.yml,\n  b.yml,]\n",
        "include: {local: a.yml}\n",
        "include:\n  project: a\n  file:\n    - b.yml\n\n# Jobs\nb: c\n",
        "include: &all\n- a.yml\n- local: |\n    b.yml\nb: *all",
        "spec:\n  inputs: {}\n---\ninclude:\n    -   a.yml\n",
    ],
)
def test_yaml_gains_only_the_item_however_it_is_laid_out(text):
    changed = with_item(text, "include", {"local": "new.yml"})
    assert read_document(changed, "include")["include"] == [
        *read_document(text, "include")["include"],
        {"local": "new.yml"},
    ]
    assert holds_in_order(changed, text.replace(" []", ""))


@pytest.mark.parametrize("indent", [None, 2])
def test_the_plan_repeats_nothing_that_a_file_held(make_project, indent):
    servers = {"mcpServers": {"hub": {"env": {"TOKEN": "hunter2"}}, "last": "hunter2"}, "key": "hunter2"}
    files = {".mcp.json": json.dumps(servers, indent=indent), ".codex/config.toml": 'token = "hunter2"'}
    diffs = {file.path: file.diff for file in make_project(files).init(dry_run=True).changed}
    assert "hunter2" not in str(diffs) and all('"mcp"' in diffs[path] for path in files)


def test_the_end_of_a_script_is_not_taken_for_a_comment(make_project):
    text = "repos:\n- hooks:\n  - entry: |\n      run\n      # of the script\n# of the key\nci: {}\n"
    project = make_project({".pre-commit-config.yaml": text})
    project.init()
    written = (project.root / ".pre-commit-config.yaml").read_text()
    assert "run\n      # of the script\n- repo" in written and written.endswith("# of the key\nci: {}\n")


def test_what_only_looks_like_ours_is_not_taken_for_it(make_project):
    group = {"matcher": "Bash", "hooks": [{"command": "codeintel check --diff"}, {"command": "lint hook"}]}
    files = {".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}}), ".codex": ""}
    project = make_project(files | {".github/workflows/codeintel.yml": "name: Upload an index\n"})
    problems = str([file.problem for file in project.init().skipped])
    assert "some other workflow" in problems and ".codex is a file" in problems
    added = json.loads((project.root / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][1]
    assert "Bash" in added["matcher"]


@pytest.mark.parametrize(
    ("refs", "expected"),
    [
        (["heads/main"], "main"),
        (["heads/develop", "remotes/origin/master"], "master"),
        (["heads/old/main"], "tips"),
    ],
)
def test_the_index_is_saved_on_the_default_branch_and_not_the_current_one(repository, refs, expected):
    project = repository({".github/workflows/test.yml": "name: test\n"})
    git(project.root, "branch", "-m", "tips")
    for ref in refs:
        git(project.root, "update-ref", f"refs/{ref}", "HEAD")
    project.init(source=SOURCE)
    assert f'branches: ["{expected}"]' in (project.root / ".github/workflows/codeintel.yml").read_text()
