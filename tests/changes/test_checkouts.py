"""Diffs where the disk does not hold what git stores."""

import hashlib
import os

import pytest
from support.repositories import commit, git, write_files

from codeintel import Project
from codeintel.changes.diffs import read_diff
from codeintel.changes.inert import is_inert
from codeintel.indexing import git as safe_git
from codeintel_cli.launch import run

WEIGHTS = b"weights"
POINTERS = [
    f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(WEIGHTS).hexdigest()}\nsize 7\n",
    f"#$# git-fat {hashlib.sha1(WEIGHTS).hexdigest()} 7\n",
]


def changed(root, revision=None):
    return {file.path: file.status for file in read_diff(root, revision).files}


@pytest.mark.parametrize("name", ["big", "a=b"])
@pytest.mark.parametrize("pointer", POINTERS)
def test_a_file_that_fits_its_pointer_is_unchanged_and_no_filter_runs(tmp_path, pointer, name):
    commit(tmp_path, files={"a.bin": pointer, ".gitattributes": f"*.bin filter={name}\n"})
    git(tmp_path, "config", f"filter.{name}.clean", "touch ran")
    git(tmp_path, "config", f"filter.{name}.required", "true")
    write_files(tmp_path, {"a.bin": WEIGHTS})
    assert changed(tmp_path) == {}
    write_files(tmp_path, {"a.bin": b"weighty"})
    assert changed(tmp_path) == {"a.bin": "modified"}
    assert not (tmp_path / "ran").exists()


def test_without_a_filter_a_pointer_is_plain_text(tmp_path):
    commit(tmp_path, files={"a.bin": POINTERS[0]})
    write_files(tmp_path, {"a.bin": WEIGHTS})
    assert changed(tmp_path) == {"a.bin": "modified"}


@pytest.mark.parametrize("attributes", ["text eol=crlf", "ident", "text working-tree-encoding=UTF-16"])
def test_a_converted_file_that_was_touched_is_unchanged(tmp_path, attributes):
    commit(tmp_path, files={"a.sql": "$Id$\nb\n"})
    write_files(tmp_path, {".git/info/attributes": f"*.sql {attributes}\n", "a.sql": None})
    git(tmp_path, "checkout", "a.sql")
    git(tmp_path, "config", "diff.autoRefreshIndex", "false")
    os.utime(tmp_path / "a.sql", (1, 1))
    assert changed(tmp_path) == {}


def test_a_file_outside_a_sparse_checkout_is_read_from_git(tmp_path):
    code = "def f():\n    return 1\n"
    commit(tmp_path, files={"lib/a.py": code, "far/b.py": code, "far/c.py": "x = 1\n"})
    git(tmp_path, "checkout", "-qb", "topic")
    commit(tmp_path, files={"far/b.py": code.replace("1", "2"), "far/new.py": "y = 2\n"})
    git(tmp_path, "sparse-checkout", "set", "lib")
    assert changed(tmp_path, "main") == {"far/b.py": "modified", "far/new.py": "added"}
    changes = Project(tmp_path).impact_of_diff("main").changes
    assert {each.id: each.change for each in changes}["far/b.py::f"] == "changed"


def test_git_s_whole_message_is_kept(tmp_path, monkeypatch):
    commit(tmp_path)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(safe_git.GitError, match=r"--add safe\.directory"):
        safe_git.run(tmp_path, "rev-parse", "HEAD")


@pytest.mark.parametrize("command", ["impact", "tests", "check", "lessons for"])
def test_a_bare_diff_on_a_clean_branch_says_what_to_run(tmp_path, monkeypatch, capsys, command):
    commit(tmp_path, files={"a.py": "x = 1\n"})
    git(tmp_path, "checkout", "-qb", "topic")
    commit(tmp_path, files={"a.py": "x = 2\n"})
    monkeypatch.chdir(tmp_path)

    def output(*arguments):
        run([*command.split(), *arguments])
        return " ".join("".join(capsys.readouterr()).split())

    said = output("--diff")
    assert "Nothing was compared" in said
    assert "--diff main" in said
    assert "Nothing was compared" not in output("--diff", "main")


@pytest.mark.parametrize(
    "path",
    ["changelog/1.doc.rst", "news/2.bugfix", "pkg/newsfragments/3.rst", "releasenotes/notes/fix-ab.yaml"],
)
def test_a_changelog_fragment_is_prose(path):
    assert is_inert(path)


@pytest.mark.parametrize("path", ["changelog/make.py", "db/changelog/1.yaml", "app/news/mail.txt"])
def test_what_only_lies_near_one_is_not(path):
    assert not is_inert(path)


def test_a_filtered_file_that_was_just_committed_is_unchanged(tmp_path):
    commit(tmp_path, files={".gitattributes": "*.txt filter=upper\n"})
    git(tmp_path, "config", "filter.upper.clean", "tr a-z A-Z")
    write_files(tmp_path, {"a.txt": "quiet"})
    later = (tmp_path / "a.txt").stat().st_mtime_ns + 3600 * 10**9 | 1
    os.utime(tmp_path / "a.txt", ns=(later, later))
    commit(tmp_path)
    assert changed(tmp_path) == {}
    write_files(tmp_path, {"a.txt": "noisy"})
    assert changed(tmp_path) == {"a.txt": "modified"}
