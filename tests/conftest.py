import itertools

import pytest
from support.graphs import Linked, split_files
from support.repositories import commit, write_files

from codeintel import Project


@pytest.fixture(autouse=True)
def plain_git(monkeypatch):
    """Git as on a fresh machine, with an identity."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # A hook or `git bisect run` sets these, and the tests' commits would then go into the real repository.
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"):
        monkeypatch.delenv(name, raising=False)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def make_project(tmp_path):
    """A Project over these files: a dict, or one text with `file:` header comments."""
    numbers = itertools.count()

    def make(files):
        root = tmp_path / f"project{next(numbers)}"
        root.mkdir()
        write_files(root, split_files(files) if isinstance(files, str) else files)
        return Project(root)

    return make


@pytest.fixture
def repository(make_project):
    """A Project whose files are committed."""

    def make(files):
        project = make_project(files)
        commit(project.root)
        return project

    return make


@pytest.fixture
def link(make_project):
    """Index one text with `file:` header comments, and check the expectations written in it."""

    def check(text):
        files = split_files(text)
        linked = Linked(make_project(files))
        linked.check_expectations(files)
        return linked

    return check
