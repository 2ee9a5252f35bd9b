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
    assert bash(script, shop.root, CI_MERGE_REQUEST_DIFF_BASE_SHA=base).returncode == 1
    issues = json.loads((shop.root / "codeintel-quality.json").read_text())
    assert {"codeintel/needs_approval", "codeintel/lesson"} <= {issue["check_name"] for issue in issues}
    assert "checkout.py:5" in (shop.root / "codeintel.md").read_text()


def test_pre_commit_stops_a_commit_until_it_is_approved(shop, tmp_path):
    def pre_commit(*words):
        return execute(
            [sys.executable, "-m", "pre_commit", *words], shop.root, PRE_COMMIT_HOME=tmp_path / "home"
        )

    manifest = HOME / ".pre-commit-hooks.yaml"
    assert pre_commit("validate-manifest", manifest).returncode == 0
    # The same hooks, with the codeintel that is installed already.
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(manifest.read_text())]
    shop.write({".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    git(shop.root, "add", "-A")
    refused = pre_commit("run")
    assert refused.returncode == 1
    assert re.findall(r"\.(Passed|Failed)$", refused.stdout, re.MULTILINE) == ["Failed", "Passed", "Passed"]
    assert "checkout.py:5" in refused.stdout
    git(shop.root, "add", *shop.approve(None, staged=True).records)
    assert pre_commit("run", "codeintel-check").returncode == 0
