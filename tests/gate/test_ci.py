"""The Action, the GitLab job and the pre-commit hooks, run on real repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.repositories import commit, git

HOME = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent
ACTION = yaml.safe_load((HOME / "action.yml").read_text())
GITLAB_JOBS = HOME / "templates/codeintel.gitlab-ci.yml"
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")


@pytest.fixture
def shop(make_shop):
    shop = make_shop("needs_approval: true")
    shop.edit("billing.py", "100", "1000")
    return shop


def execute(command, folder, **variables):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    environment |= {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def bash(script, folder, **variables):
    return execute(["bash", "-eo", "pipefail", "-c", script], folder, **variables)


def step(name):
    return next(each["run"] for each in ACTION["runs"]["steps"] if each.get("id") == name)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_workflow_and_the_action_s_steps(tmp_path):
    # It does not look inside a composite action, so the steps are given to it as a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = tmp_path / "steps.yml"
    workflow.write_text(yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}))
    done = execute(["actionlint", workflow, *HOME.glob(".github/workflows/*.yml")], HOME)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("schema", "path"), [("github-actions", HOME / "action.yml"), ("gitlab-ci", GITLAB_JOBS)]
)
def test_the_services_schemas_accept_them(schema, path):
    done = execute([sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, path], HOME)
    assert done.returncode == 0, done.stdout


def test_no_expression_is_pasted_into_a_script():
    assert not [each for each in ACTION["runs"]["steps"] if "${{" in each.get("run", "")]


@needs_bash
@pytest.mark.parametrize(("base", "status"), [("main", 1), ("--help", 2)])
def test_the_action_reports_and_then_fails(shop, tmp_path, base, status):
    commit(shop.root)
    summary, output = tmp_path / "summary", tmp_path / "output"
    variables = {"CODEINTEL": "codeintel", "FOLDER": tmp_path, "BASE": base}
    variables |= {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary}
    gate = bash(step("gate"), shop.root, **variables)
    assert (gate.returncode, output.read_text()) == (0, f"status={status}\n")
    assert bash(step("verdict"), shop.root, STATUS=status).returncode == status
    if status == 1:
        assert gate.stdout.startswith("::error file=billing.py,line=6")
        assert bash(step("report"), shop.root, **variables).returncode == 0
        assert re.findall(r"^## (\w+)", summary.read_text(), re.MULTILINE) == ["Check", "Risk", "1"]
        assert git(shop.root, "status", "--porcelain") == ""


@needs_bash
def test_the_gitlab_job_reports_and_then_fails(shop):
    commit(shop.root)
    script = "\n".join(yaml.safe_load(GITLAB_JOBS.read_text())["codeintel"]["script"])
    base = git(shop.root, "rev-parse", "main")
    request = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    assert bash(script, shop.root, **request).returncode == 1
    issues = json.loads((shop.root / "codeintel-quality.json").read_text())
    assert {"codeintel/needs_approval", "codeintel/lesson"} <= {issue["check_name"] for issue in issues}
    assert "checkout.py:5" in (shop.root / "codeintel.md").read_text()


def cloned(shop, tmp_path, *options):
    git(tmp_path, "clone", "-q", *options, shop.root.as_uri(), "clone")
    return tmp_path / "clone"


def program(path, script):
    path.write_text(f"#!/usr/bin/env bash\n{script}\n")
    path.chmod(0o755)
    return path


@needs_bash
@pytest.mark.parametrize("can_fetch", [True, False])
def test_the_action_checks_all_that_a_force_push_brought(shop, tmp_path, can_fetch):
    fork = git(shop.root, "rev-parse", "HEAD")
    before = git(shop.root, "commit-tree", "-p", "HEAD", "-m", "Overwritten", "HEAD^{tree}")
    commit(shop.root)
    first = git(shop.root, "rev-parse", "HEAD")
    commit(shop.root, "Later", {"notes.txt": "x"})
    clone = cloned(shop, tmp_path)
    if not can_fetch:
        git(clone, "remote", "set-url", "origin", str(tmp_path / "gone"))
    output = tmp_path / "output"
    # In place of `python -I -m venv FOLDER`: an environment whose pip has nothing to do.
    python = program(tmp_path / "python", 'mkdir -p "$4/bin"; ln -s "$(type -P true)" "$4/bin/python"')
    variables = {"PYTHON": python, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": output, "BASE": ""}
    variables |= {"GITHUB_REF": "refs/heads/main", "DEFAULT_BRANCH": "main"}
    done = bash(step("prepare"), clone, BEFORE_PUSH=before, FIRST_PUSHED=first, **variables)
    assert (done.returncode, "::warning::" in done.stdout) == (0, not can_fetch)
    base = output.read_text().partition("base=")[2].strip()
    assert base == (before if can_fetch else fork)
    assert execute(["codeintel", "check", "--diff", base], clone).returncode == 1


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
@pytest.mark.parametrize(
    ("login", "request_made"),
    [
        ("", "PATCH repos/o/r/issues/comments/1"),
        ("ann", "PATCH repos/o/r/issues/comments/2"),
        ("bob", "POST"),
    ],
)
def test_the_action_edits_the_comment_that_its_own_token_made(tmp_path, login, request_made):
    authors = [("github-actions[bot]", "Bot"), ("ann", "User"), ("stranger", "User")]
    comments = [
        {"id": number, "user": {"login": name, "type": kind}, "body": "<!-- codeintel . -->\nEarlier"}
        for number, (name, kind) in enumerate(authors, 1)
    ]
    (tmp_path / "comments.json").write_text(json.dumps(comments))
    (tmp_path / "report.md").write_text("Report")
    program(
        tmp_path / "gh",
        """case $2 in
        user) if [ -n "$OWNER" ]; then echo "$OWNER"; else echo '{"status": "403"}'; exit 1; fi ;;
        --paginate) jq -r "$5" comments.json ;;
        *) echo "$4 $5" ;;
        esac""",
    )
    variables = {"FOLDER": tmp_path, "NUMBER": 7, "GITHUB_REPOSITORY": "o/r", "MARK": "<!-- codeintel . -->"}
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    assert bash(step("comment"), tmp_path, PATH=path, OWNER=login, **variables).stdout.startswith(
        request_made
    )


def test_no_gitlab_job_can_make_a_pipeline_of_its_own():
    jobs = yaml.safe_load(GITLAB_JOBS.read_text())
    assert "workflow" not in jobs
    assert {(jobs[job.get("extends", name)] | job)["stage"] for name, job in jobs.items()} == {".post"}


@needs_bash
def test_the_gitlab_job_checks_a_branch_pipeline_against_the_default_branch(shop, tmp_path):
    git(shop.root, "checkout", "-qB", "topic")
    commit(shop.root)
    clone = cloned(shop, tmp_path, "--single-branch")
    script = "\n".join(yaml.safe_load(GITLAB_JOBS.read_text())["codeintel"]["script"])
    assert bash(script, clone, CI_DEFAULT_BRANCH="main").returncode == 1
    assert "codeintel/needs_approval" in (clone / "codeintel-quality.json").read_text()


def install_hooks(shop, tmp_path):
    """The same hooks, with the codeintel that is installed already. Gives a way to run pre-commit."""
    manifest = yaml.safe_load((HOME / ".pre-commit-hooks.yaml").read_text())
    hooks = [hook | {"language": "system"} for hook in manifest]
    shop.write({".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    git(shop.root, "add", "-A")
    command = [sys.executable, "-m", "pre_commit"]
    return lambda *words: execute([*command, *words], shop.root, PRE_COMMIT_HOME=tmp_path / "home")


def test_pre_commit_checks_a_range(shop, tmp_path):
    pre_commit = install_hooks(shop, tmp_path)
    commit(shop.root)
    done = pre_commit("run", "codeintel-check", "--from-ref", "HEAD~1", "--to-ref", "HEAD")
    assert done.returncode == 1 and "billing.py:6" in done.stdout


def test_pre_commit_checks_all_files_but_a_commit_answers_only_for_itself(make_shop, tmp_path):
    shop = make_shop("only_from: checkout.py")
    pre_commit = install_hooks(shop, tmp_path)
    commit(shop.root, "Break it", {"rogue.py": "from billing import charge\n\ncharge(1)\n"})
    done = pre_commit("run", "codeintel-check", "--all-files")
    assert done.returncode == 1 and "rogue.py" in done.stdout
    pre_commit("install")
    empty = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-mx"]
    done = execute(empty, shop.root, PRE_COMMIT_HOME=tmp_path / "home")
    assert done.returncode == 0 and "Passed" in done.stderr


def test_pre_commit_stops_a_commit_until_it_is_approved(shop, tmp_path):
    pre_commit = install_hooks(shop, tmp_path)
    assert pre_commit("validate-manifest", HOME / ".pre-commit-hooks.yaml").returncode == 0
    refused = pre_commit("run")
    assert refused.returncode == 1
    assert re.findall(r"\.(Passed|Failed)$", refused.stdout, re.MULTILINE) == ["Failed", "Passed", "Passed"]
    assert "checkout.py:5" in refused.stdout
    git(shop.root, "add", *shop.approve(None, staged=True).records)
    assert pre_commit("run", "codeintel-check").returncode == 0
