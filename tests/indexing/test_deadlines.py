"""A parse that never ends, or that ends its process, costs only its file."""

import os
import signal
import subprocess
import sys

import pytest
from support.repositories import commit, write_files

from codeintel.indexing import prepare, supervision
from codeintel.indexing.outline import outline
from codeintel.indexing.parser_limits import error_for
from codeintel.indexing.pool import Pool, WorkerDiedError
from codeintel.languages import load, parsing
from codeintel.model.errors import PassingError, UnindexableError

ENDLESS = b"val x = 1\n@Test"  # the grammar's scanner looks for a space after the annotation for ever
FILES = {"lib.py": "def leaf(): ...\n", "app.py": "from lib import leaf\nleaf()\n"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def test_a_half_typed_kotlin_file_is_read(make_project):
    project = make_project({"A.kt": ENDLESS})
    assert [each.id for each in project.find("x").symbols] == ["A.kt::x"]


def test_a_scanner_that_loops_is_stopped_in_the_index_in_a_diff_and_in_an_outline(make_project, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_PARSE_SECONDS", 1)
    monkeypatch.setattr(type(load("kotlin")), "decode", lambda _, source: source)
    project = make_project(FILES | {"A.kt": ENDLESS})
    commit(project.root)
    assert [each.path for each in project.index().skipped] == ["A.kt"]
    write_files(project.root, {"A.kt": "val x = 1\n"})
    assert "could not be read" in project.impact_of_diff().files[0].unanalysed
    with pytest.raises(UnindexableError):
        outline("B.kt", ENDLESS)


@posix_only
def test_a_worker_whose_scanner_loops_ends_and_its_file_is_not_tried_again():
    script = (
        "from tree_sitter import Language; import tree_sitter_kotlin\n"
        "from codeintel.indexing.supervision import parsing, supervised\n"
        "parsing.MAX_PARSE_SECONDS = 1\n"
        f"with supervised(is_worker=True): parsing.parse(Language(tree_sitter_kotlin.language()), {ENDLESS})"
    )
    pool = Pool(1)
    with pytest.raises(WorkerDiedError) as death:
        pool.call(exec, script)
    pool.close()
    assert type(error_for(death.value.status)) is UnindexableError
    assert type(error_for(-signal.SIGKILL)) is PassingError


@posix_only
@pytest.mark.parametrize(("forks", "waits"), [(9, "os.waitpid"), (0, "supervision._try_in_worker")])
def test_ctrl_c_ends_a_run_whose_scanner_loops(make_project, forks, waits):
    script = (
        "import os, signal\n"
        "from codeintel import Project\n"
        "from codeintel.indexing import supervision\n"
        "from codeintel.languages import load, parsing\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"parsing.MAX_PARSE_SECONDS, supervision._FORKS, wait = 100, {forks}, {waits}\n"
        "type(load('kotlin')).decode = lambda _, source: source\n"
        f"{waits} = lambda *arguments: print(flush=True) or wait(*arguments)\n"
        "Project().index()\n"
    )
    root = make_project({"A.kt": ENDLESS}).root
    with subprocess.Popen([sys.executable, "-Pc", script], cwd=root, stdout=-1, stderr=-1) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in run.stderr.read()


@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_file_skipped_for_lack_of_memory_is_read_later(make_project, monkeypatch, is_first_run):
    def lacking(*_):
        raise MemoryError

    project = make_project(FILES)
    if not is_first_run:
        project.index()
    write_files(project.root, {"app.py": FILES["app.py"] + "leaf()\n"})
    with monkeypatch.context() as patch:
        patch.setattr(prepare, "prepare", lacking)
        assert "app.py" in [each.path for each in project.index().skipped]
    assert [each.id for each in project.impact("leaf").direct] == ["app.py"]
    assert project.index().parsed == 0


def test_a_diff_that_a_killed_worker_spoilt_is_not_cached(make_project, monkeypatch):
    project = make_project({"lib.py": "def only_here(): ...\n"})
    commit(project.root)
    write_files(project.root, {"lib.py": "def only_here(x): ...\n"})
    project.index()
    supervision._statuses.clear()
    with monkeypatch.context() as patch:
        patch.setattr(supervision, "_FORKS", 0)
        patch.setattr(supervision, "_try_in_worker", lambda _: -9)
        assert "tried again" in project.impact_of_diff().files[0].unanalysed
    assert project.impact_of_diff().files[0].unanalysed is None


def test_a_scanner_that_loops_among_several_files_costs_only_its_own(make_project, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_PARSE_SECONDS", 1)
    monkeypatch.setattr(type(load("kotlin")), "decode", lambda _, source: source)
    project = make_project(FILES | {"A.kt": ENDLESS, "B.kt": "val y = 1\n", "C.kt": "val z = y\n"})
    assert [each.path for each in project.index().skipped] == ["A.kt"]
    assert [each.id for each in project.impact("leaf").direct] == ["app.py"]
