"""A look at another revision never changes the index, nor holds up those who use it."""

from contextlib import closing

import pytest
from support.repositories import write_files

from codeintel import Project
from codeintel.indexing.overlay import overlay
from codeintel_graphstore import _connections


def functions(graph):
    return {symbol.name for symbol in graph.named("save", "keep", "newer")}


@pytest.mark.parametrize("is_large", [False, True])
def test_the_index_is_updated_while_another_revision_is_open(make_project, monkeypatch, is_large):
    monkeypatch.setattr(_connections, "_MAX_COPY_IN_MEMORY_BYTES", 0 if is_large else 1 << 40)
    monkeypatch.setattr(_connections, "_BUSY_SECONDS", 0)
    project = make_project({"store.py": "def save(): ...\n"})
    with project.graph() as graph, closing(overlay(graph, {"store.py": b"def keep(): ...\n"})) as other:
        write_files(project.root, {"new.py": "def newer(): ...\n"})
        with Project(project.root).graph() as latest:
            assert [functions(each) for each in (graph, other, latest)] == [
                {"save"},
                {"keep"},
                {"save", "newer"},
            ]
