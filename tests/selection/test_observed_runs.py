import os
import shutil
import subprocess
import sys

import pytest
from support.graphs import split_files
from support.repositories import edit, write_files

from codeintel import Project
from codeintel.model.errors import CodeIntelError

FILES = """
# file: app.py
import functools
def rare():
    return 1
def pick(flag):
    return rare() if flag else 0
def load():
    return 2
@functools.cache
def config():
    return load()
def hook():
    "Does nothing."
def fire():
    hook()
def on_import():
    return 3
LIMIT = on_import()
# file: front.py
import app
def show():
    return app.pick(False)
# file: flags.py
NEW = False
# file: test_app.py
import app, flags, front
def test_flagged():
    app.pick(flags.NEW)
def test_true():
    app.pick(True)
def test_false():
    app.pick(False)
def test_hidden():
    eval("app.ra" + "re()")
def test_show():
    front.show()
def test_first():
    app.config()
def test_second():
    app.config()
def test_fire():
    app.fire()
"""
RECORDERS = {
    "pytest-cov": "pytest --cov=. --cov-context=test --cov-branch",
    "coverage": "coverage run --rcfile=contexts.ini -m pytest",
}


@pytest.fixture(scope="module", params=RECORDERS)
def recorded(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("recorded")
    write_files(root, split_files(FILES) | {"contexts.ini": "[run]\ndynamic_context = test_function\n"})
    command = [sys.executable, "-m", *RECORDERS[request.param].split()]
    subprocess.run(command, cwd=root, check=True, env=os.environ | {"COVERAGE_CORE": "ctrace"})
    return root


@pytest.fixture
def project(recorded, tmp_path):
    """A copy elsewhere, as when the recording comes from another machine."""
    return Project(shutil.copytree(recorded, tmp_path / "copy"))


def selected(project, target):
    return {
        test.id.rpartition("::")[2]: test.evidence
        for test in project.tests(target, coverage=".coverage").tests
    }


def rewrite(project, path, old, new, *, seconds_later):
    edit(project, path, old, new)
    moment = (project.root / ".coverage").stat().st_mtime + seconds_later
    os.utime(project.root / path, (moment, moment))


def test_observed_runs_replace_the_graph(project):
    assert selected(project, "rare") == {"test_true": "observed", "test_hidden": "observed"}


def test_what_a_recording_cannot_show_is_left_to_the_graph(project):
    assert selected(project, "load") == {"test_first": "observed", "test_second": "chain"}
    assert selected(project, "hook") == {"test_fire": "chain"}
    assert len(selected(project, "on_import")) == 8


def test_code_changed_since_may_have_opened_a_new_way(project):
    rewrite(project, "front.py", "False", "True", seconds_later=5)
    assert selected(project, "rare")["test_show"] == "chain"


def test_a_value_changed_elsewhere_may_too(project):
    rewrite(project, "flags.py", "False", "True", seconds_later=5)
    assert selected(project, "rare").keys() == {"test_true", "test_hidden", "test_flagged"}


def test_a_new_test_is_found_by_the_graph(project):
    write_files(project.root, {"test_new.py": "import app\ndef test_new():\n    app.pick(True)\n"})
    assert selected(project, "rare").keys() == {"test_true", "test_hidden", "test_new"}


@pytest.mark.parametrize("seconds_later", [5, -5], ids=["by its date", "by its lines"])
def test_a_changed_file_is_recognised(project, seconds_later):
    rewrite(project, "app.py", "import functools\n", "import functools\n\n\n", seconds_later=seconds_later)
    assert selected(project, "rare")["test_false"] == "chain"
    assert "changed since" in project.tests("rare", coverage=".coverage").notes[0]


def test_settings_name_the_usual_recording(project):
    write_files(project.root, {"codeintel.toml": '[tests]\ncoverage = ".coverage"\n'})
    assert {test.evidence for test in project.tests("rare").tests} == {"observed"}
    (project.root / ".coverage").unlink()
    assert "no coverage file" in project.tests("rare").notes[0]


def test_a_recording_without_contexts_is_refused(make_project):
    project = make_project(FILES)
    subprocess.run([sys.executable, "-m", "coverage", "run", "app.py"], cwd=project.root, check=True)
    with pytest.raises(CodeIntelError, match="--cov-context=test"):
        project.tests("rare", coverage=".coverage")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="coverage.py's default core changes there")
@pytest.mark.parametrize("options", [[], ["--cov-branch"]])
def test_a_recording_of_first_runs_rules_nothing_out(make_project, options):
    project = make_project(FILES)
    command = [sys.executable, "-m", "pytest", "--cov=.", "--cov-context=test", *options]
    subprocess.run(command, cwd=project.root, check=True)
    assert {"test_true", "test_false", "test_show"} <= selected(project, "pick").keys()
