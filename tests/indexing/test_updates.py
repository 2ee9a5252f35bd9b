import json
import os
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.repositories import commit, git, write_files

from codeintel import Project
from codeintel.indexing import cache, manifest, update
from codeintel.indexing.digest import digest_of
from codeintel.model.errors import CodeIntelError
from codeintel_cli.launch import run

FILES = {
    "lib.py": "def f():\n    return 1\n",
    "app.py": "from lib import f\ndef main():\n    f()\n",
    "other.py": "def alone(): ...\n",
}


@pytest.fixture
def project(make_project):
    project = make_project(FILES)
    project.index()
    return project


def database(project):
    return project.cache_dir / "code_intel.db"


def calls(project):
    return {(edge.source, edge.target) for edge in project.export().edges if edge.kind == "calls"}


def is_right(project):
    return calls(project) == {("app.py::main", "lib.py::f")}


def test_an_update_costs_what_the_change_costs(project):
    write_files(project.root, {"lib.py": "def f():\n    x = 2\n    return 1\n"})
    body = project.index()
    assert (body.edited, body.relinked, body.rebuilt) == (["lib.py"], 1, False)
    write_files(project.root, {"lib.py": "def g(): ...\n"})
    assert project.index().relinked == 2
    assert calls(project) == set()


def test_a_touch_a_move_and_a_clone_over_a_cache_parse_nothing(project, tmp_path, caplog):
    commit(project.root)
    os.utime(project.root / "lib.py", (1, 1))
    assert project.index().parsed == 0
    git(tmp_path, "clone", "-q", project.root, "clone")
    shutil.copytree(project.cache_dir, tmp_path / "clone/.codeintel")
    project.root.rename(tmp_path / "moved")
    for name in ("clone", "moved"):
        assert Project(tmp_path / name).index().parsed == 0
        assert is_right(Project(tmp_path / name))
    assert not caplog.messages


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(make_project, monkeypatch):
    monkeypatch.setattr(manifest, "_identity", lambda status: status.st_size)
    project = make_project(FILES)
    tick = (project.root / "lib.py").stat().st_ctime_ns
    monkeypatch.setattr(cache, "file_system_time", lambda folder: tick)
    assert is_right(project)
    write_files(project.root, {"lib.py": FILES["lib.py"].replace("f()", "g()")})
    assert calls(project) == set()


def test_progress_is_told_stage_by_stage(make_project):
    told = []
    Project(make_project(FILES).root, progress=lambda *step: told.append(step)).index()
    assert ("Parsing", 3, 3) in told
    stage, done, total = told[-1]
    assert (stage, done) == ("Linking", total)


def test_no_refresh_answers_from_the_index_as_it_is(project):
    write_files(project.root, {"lib.py": None})
    frozen = Project(project.root, refresh=False)
    assert is_right(frozen)
    assert not frozen.status().current
    assert frozen.index().removed == ["lib.py"]


def test_a_large_change_parses_only_what_changed(project, monkeypatch):
    monkeypatch.setattr(update, "_MANY_FILES", 1)
    write_files(project.root, {"other.py": None, "new.py": "import app\napp.main()\n"})
    done = project.index()
    assert (done.added, done.removed, done.parsed, done.relinked) == (["new.py"], ["other.py"], 1, 3)
    assert calls(project) == {("app.py::main", "lib.py::f"), ("new.py", "app.py::main")}


def test_a_small_change_with_many_dependents_links_everything(project, monkeypatch):
    monkeypatch.setattr(update, "_MANY_DEPENDENTS", 0)
    write_files(project.root, {"lib.py": "from other import alone as f\n"})
    done = project.index()
    assert (done.edited, done.parsed, done.relinked) == (["lib.py"], 1, 3)
    assert calls(project) == {("app.py::main", "other.py::alone")}
    assert project.index().parsed == 0


@pytest.mark.parametrize("full", [False, True])
def test_a_reader_keeps_its_snapshot_while_another_writes(project, full):
    with project.graph() as graph:
        write_files(project.root, {"other.py": None})
        assert Project(project.root).index(full=full).files == 2
        assert graph._connection.execute("SELECT count(*) FROM files").fetchone() == (3,)
    write_files(project.root, {"lib.py": FILES["lib.py"] + "\n"})
    assert is_right(project)
    assert os.path.getsize(f"{database(project)}-wal") == 0


def test_many_threads_never_see_half_an_update(make_project, caplog):
    project = make_project(FILES)
    finished = threading.Event()

    def read():
        while True:
            assert is_right(project)
            if finished.wait(0.002):
                return

    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(3)]
        try:
            for step in range(12):
                write_files(project.root, {"saving": "\n" * step + FILES["lib.py"]})
                os.replace(project.root / "saving", project.root / "lib.py")
                project.index(full=step % 4 == 0)
        finally:
            finished.set()
        for reader in readers:
            reader.result()
    assert not caplog.messages


def overwrite(path, offset, length):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * length)


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS key, i AS value FROM n"
HARMS = {
    "header": lambda path: overwrite(path, 0, 100),
    "middle": lambda path: overwrite(path, 5 * 4096, 4 * 4096),
    "truncated": lambda path: os.truncate(path, 10_000),
    "empty": lambda path: os.truncate(path, 0),
    "version": lambda path: execute(path, "UPDATE meta SET value = 0 WHERE key = 'version'"),
    "manifest": lambda path: execute(path, "UPDATE meta SET value = 'x' WHERE key = 'paths'"),
    "trigger": lambda path: execute(
        path, "CREATE TRIGGER t AFTER INSERT ON meta BEGIN DELETE FROM edges; END"
    ),
    "view": lambda path: execute(path, f"DROP TABLE meta; CREATE VIEW meta AS {ENDLESS}"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_an_unusable_index_is_rebuilt_with_one_line_said(project, harm, caplog):
    HARMS[harm](database(project))
    assert is_right(project) and is_right(project)
    assert len(caplog.messages) == 1 and "rebuilding" in caplog.messages[0]
    assert ("is damaged" in caplog.messages[0]) == (harm in ("header", "middle", "truncated"))


@pytest.mark.parametrize("refresh", [True, False])
def test_an_index_that_came_with_the_repository_is_not_believed(project, tmp_path, refresh):
    execute(database(project), "DELETE FROM edges")
    commit(project.root)
    git(project.root, "add", "-f", ".codeintel")
    commit(project.root)
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert is_right(Project(tmp_path / "clone", refresh=refresh))


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_nothing_is_written_through_a_link(make_project, tmp_path):
    write_files(tmp_path, {"outside/precious": "keep"})
    project = make_project(FILES)
    (project.root / ".codeintel").symlink_to(tmp_path / "outside")
    with pytest.raises(CodeIntelError, match="not a link"):
        project.index()
    (project.root / ".codeintel").unlink()
    (project.root / ".codeintel").mkdir()
    for name in ("code_intel.db", "code_intel.db-wal", "index.lock", "index.stamp", ".gitignore"):
        (project.root / ".codeintel" / name).symlink_to(tmp_path / "outside/precious")
    assert is_right(project)
    assert [path.read_text() for path in (tmp_path / "outside").iterdir()] == ["keep"]


def test_a_deleted_cache_folder_comes_back(project):
    shutil.rmtree(project.cache_dir)
    assert is_right(project)


def test_a_read_only_checkout_is_indexed_in_the_users_cache(make_project, tmp_path, monkeypatch):
    project = make_project(FILES)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    # Permission bits would not bind a superuser.
    monkeypatch.setattr(os, "access", lambda path, mode: not path.is_relative_to(project.root))
    assert is_right(project)
    assert project.cache_dir.parent == tmp_path / "cache"
    assert sorted(os.listdir(project.root)) == sorted(FILES)


@pytest.mark.parametrize("full", [False, True])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(project, monkeypatch, full):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 30")
        return connection

    write_files(project.root, {"big.py": "".join(f"def f{n}(): ...\n" for n in range(2000))})
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(CodeIntelError, match="disk is full"):
            project.index(full=full)
    assert Project(project.root, refresh=False).status().files == 3
    assert not list(project.cache_dir.glob("building-*"))
    assert project.status().files == 4


def test_the_commands(make_project, capsys):
    root = str(make_project(FILES | {"bad.py": b"\0"}).root)
    assert run(["-C", root, "index"]) == run(["-C", root, "index"]) == run(["-C", root, "status"]) == 0
    printed = capsys.readouterr().out
    for expected in (
        "Indexed 3 files, 3 symbols",
        "Skipped bad.py: is binary",
        "Up to date: 3 files",
        "1 calls",
    ):
        assert expected in printed
    assert run(["-C", root, "status", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["skipped"] == [{"path": "bad.py", "reason": "is binary"}]


def test_the_facts_of_a_replaced_content_are_kept(make_project):
    old, new = b"def one(): ...\n", b"def other(): ...\n"
    project = make_project({"app.py": old.decode()})
    with project.graph() as graph:
        facts = graph.facts_of_content("app.py", digest_of(old))
    (project.root / "app.py").write_bytes(new)
    with project.graph() as graph:
        assert graph.facts_of_content("app.py", digest_of(old)) == facts is not None
        assert graph.facts_of_content("app.py", digest_of(new)) not in (facts, None)
        assert graph.facts_of_content("other.py", digest_of(old)) is None
