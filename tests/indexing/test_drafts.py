"""A large index is not copied to see another revision of it, and is never changed by that."""

import sqlite3
from contextlib import closing

import pytest
from support.repositories import commit, write_files

from codeintel.indexing.overlay import overlay
from codeintel.serialize import to_json
from codeintel_graphstore import _connections

FILES = {
    "store.py": "def save(): ...\ndef load(): ...\n",
    "app.py": "import store\ndef run(): store.save()\n",
}
OTHER = {"store.py": b"def keep(): ...\n"}


@pytest.fixture
def project(make_project, monkeypatch):
    monkeypatch.setattr(_connections, "_MAX_COPY_IN_MEMORY_BYTES", 0)
    return make_project(FILES)


def functions(graph):
    return {symbol.name for symbol in graph.named("save", "load", "keep", "newer")}


def is_a_copy(graph):
    return not graph._connection.execute("PRAGMA database_list").fetchone()[2]


def test_a_draft_is_private_and_cannot_be_kept(project):
    with project.graph() as graph, closing(overlay(graph, OTHER, final=True)) as draft:
        assert not is_a_copy(draft)
        draft.commit()
        with pytest.raises(sqlite3.DatabaseError, match="not authorized"):
            draft._connection.execute("COMMIT")
        assert (functions(draft), functions(graph)) == ({"keep"}, {"save", "load"})
        with closing(overlay(graph, OTHER, final=True)) as second:
            assert is_a_copy(second)
            assert functions(second) == {"keep"}
    index = project.open_index()
    with index.snapshot() as graph:
        assert (functions(graph), index.outcome) == ({"save", "load"}, None)


def test_a_snapshot_that_was_overtaken_is_copied(project):
    with project.graph() as graph:
        write_files(project.root, {"new.py": "def newer(): ...\n"})
        type(project)(project.root).index()
        with closing(overlay(graph, OTHER, final=True)) as copy:
            assert functions(copy) == {"keep"}


def test_a_diff_is_the_same_with_drafts_as_with_copies(project, monkeypatch):
    commit(project.root)
    write_files(project.root, {"store.py": "def load(): ...\n"})
    report = project.impact_of_diff()
    assert [row.id for row in report.broken] == ["app.py::run"]
    monkeypatch.setattr(_connections, "_MAX_COPY_IN_MEMORY_BYTES", 1 << 40)
    (project.cache_dir / "change.json").unlink()
    assert to_json(project.impact_of_diff()) == to_json(report)
