"""Reading a change from git, in every state that a repository can be in."""

import os

import pytest
from support.repositories import commit, git, write_files

from codeintel import CodeIntelError, Project
from codeintel.changes import diffs
from codeintel.changes.diffs import commit_diff, read_diff

LIBRARY = "def pay(amount):\n    return amount\n"
SHOP = "from lib import pay\n\ndef buy():\n    return pay(1)\n"


def statuses(diff):
    return {file.path: file.status for file in diff.files}


def changed(report):
    return {change.id: change.change for change in report.changes}


def test_the_working_tree_has_untracked_files_but_not_ignored_or_installed_ones(tmp_path):
    commit(tmp_path, files={"a.py": "1", "b.py": "2", "c.py": "3", ".gitignore": "*.log\n"})
    write_files(tmp_path, {"a.py": "4", "b.py": None, "c.py": "3", "new/d.py": "5", "x.log": "6"})
    write_files(tmp_path, {"node_modules/m.js": "7", "env/pyvenv.cfg": "", "env/bin/tool.py": "8"})
    diff = read_diff(tmp_path)
    assert statuses(diff) == {"a.py": "modified", "b.py": "deleted", "new/d.py": "added"}
    assert (diff.files[0].before, diff.files[0].after) == (b"1", b"4")


def test_a_revision_means_its_merge_base(repository):
    project = repository({"lib.py": LIBRARY, "shop.py": SHOP})
    git(project.root, "switch", "-qc", "topic")
    commit(project.root, files={"lib.py": LIBRARY.replace("return amount", "return -amount")})
    git(project.root, "switch", "-q", "main")
    commit(project.root, files={"other.py": "X = 1\n"})
    git(project.root, "switch", "-q", "topic")
    assert changed(project.impact_of_diff("main")) == {"lib.py::pay": "changed"}
    assert project.impact_of_diff().risk.level == "none"


def test_staged_reads_the_staged_content_of_every_file(repository):
    project = repository({"lib.py": LIBRARY, "shop.py": SHOP})
    write_files(project.root, {"lib.py": LIBRARY.replace("(amount)", "(amount, currency)")})
    git(project.root, "add", "lib.py")
    write_files(project.root, {"shop.py": SHOP.replace("(1)", "(1, 2)"), "new.py": SHOP.replace("(1)", "()")})
    assert [row.id for row in project.impact_of_diff(staged=True).broken] == ["shop.py::buy"]
    assert [row.id for row in project.impact_of_diff().broken] == ["new.py::buy"]
    write_files(project.root, {"lib.py": LIBRARY})
    assert changed(project.impact_of_diff(staged=True)) == {"lib.py::pay": "changed"}


def test_a_stale_index_does_not_hide_the_change(repository):
    project = repository({"lib.py": LIBRARY, "shop.py": SHOP})
    project.index()
    write_files(project.root, {"lib.py": "X = 1\n"})
    assert "shop.py::buy" in {row.id for row in Project(project.root, refresh=False).impact_of_diff().broken}


@pytest.mark.parametrize("name", ["søk så.py", "-x.py", "a[1]*.py", 'quo"te\ttab.py', "line\nbreak.py"])
def test_odd_paths(repository, name):
    project = repository({name: LIBRARY})
    write_files(project.root, {name: LIBRARY + "X = 1\n"})
    assert changed(project.impact_of_diff()) == {f"{name}::X": "added"}


def test_a_path_that_is_not_unicode_is_listed(repository):
    project = repository({"lib.py": LIBRARY})
    write_files(project.root, {os.fsdecode(b"\xff.py"): LIBRARY})
    report = project.impact_of_diff()
    assert [bool(file.unanalysed) for file in report.files] == [True]
    assert report.risk.level == "unknown"


def test_a_rename_is_seen_staged_or_not_and_edited_or_not(tmp_path):
    text = "".join(f"line {number}\n" for number in range(10))
    commit(tmp_path, files={"a.txt": text})
    write_files(tmp_path, {"a.txt": None, "b.txt": text + "more\n"})
    assert [(f.old_path, f.path) for f in read_diff(tmp_path).files] == [("a.txt", "b.txt")]
    git(tmp_path, "add", "-A")
    assert statuses(read_diff(tmp_path, staged=True)) == {"b.txt": "renamed"}


def test_a_repository_with_no_commit(make_project):
    project = make_project({"lib.py": LIBRARY, "shop.py": SHOP})
    git(project.root, "init", "-q")
    git(project.root, "add", "lib.py")
    assert changed(project.impact_of_diff(staged=True)) == {"lib.py": "added", "lib.py::pay": "added"}
    assert changed(project.impact_of_diff("HEAD"))["shop.py::buy"] == "added"


def test_one_commit_against_its_parent(tmp_path):
    first = commit(tmp_path, files={"a.py": "1"})
    commit(tmp_path, files={"a.py": "2", "b.py": "3"})
    assert statuses(commit_diff(tmp_path, first)) == {"a.py": "added"}
    assert statuses(commit_diff(tmp_path, "HEAD")) == {"a.py": "modified", "b.py": "added"}


def test_a_worktree_has_its_own_change(repository, tmp_path):
    project = repository({"lib.py": LIBRARY})
    git(project.root, "worktree", "add", "-q", str(tmp_path / "other"))
    write_files(tmp_path / "other", {"lib.py": ""})
    assert changed(Project(tmp_path / "other").impact_of_diff()) == {"lib.py::pay": "deleted"}
    assert changed(project.impact_of_diff()) == {}


def test_a_project_in_a_folder_of_a_repository(tmp_path):
    commit(tmp_path, files={"app/codeintel.toml": "", "app/lib.py": LIBRARY, "outside.py": "X = 1\n"})
    write_files(tmp_path, {"app/lib.py": "", "outside.py": "X = 2\n", "new.py": "Y = 1\n"})
    assert changed(Project(tmp_path / "app").impact_of_diff()) == {"lib.py::pay": "deleted"}


def test_a_submodule_that_moved_or_was_edited_is_not_called_harmless(repository):
    project, vendor = repository({"shop.py": SHOP}), repository({"lib.py": LIBRARY})
    git(
        project.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(vendor.root), "vendor"
    )
    commit(project.root)
    assert project.impact_of_diff().files == []
    write_files(project.root, {"vendor/lib.py": ""})
    assert changed(Project(project.root / "vendor").impact_of_diff()) == {"lib.py::pay": "deleted"}
    for _ in ("edited", "moved"):
        report = project.impact_of_diff()
        assert [(file.path, file.unanalysed) for file in report.files] == [("vendor", "it is a submodule")]
        assert report.risk.level == "unknown"
        commit(project.root / "vendor")


def test_a_link_is_not_followed_and_a_huge_file_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(diffs, "MAX_FILE_BYTES", 10)
    write_files(tmp_path, {"secret.py": "TOKEN = 1"})
    commit(tmp_path / "repo", files={"big.py": "X = 1234567890"})
    write_files(tmp_path / "repo", {"big.py": "X = 12345678901"})
    (tmp_path / "repo/link.py").symlink_to("../secret.py")
    big, link = read_diff(tmp_path / "repo").files
    assert (big.opaque, link.opaque, link.after) == ("too large to read", "a symbolic link", b"../secret.py")


def test_a_shallow_clone_is_told_how_to_get_the_merge_base(repository, tmp_path):
    origin = repository({"lib.py": LIBRARY}).root
    git(origin, "branch", "topic")
    commit(origin, files={"a.py": ""})
    git(origin, "switch", "-q", "topic")
    commit(origin, files={"b.py": ""})
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", origin.as_uri(), "clone")
    for revision in ("origin/main", "HEAD~1"):
        with pytest.raises(CodeIntelError, match="git fetch --unshallow"):
            Project(tmp_path / "clone").impact_of_diff(revision)
    with pytest.raises(CodeIntelError, match="--deepen"):
        commit_diff(tmp_path / "clone", "HEAD")


@pytest.mark.parametrize("revision", ["nope", "--output=x", ""])
def test_a_bad_revision_is_an_error(repository, revision):
    with pytest.raises(CodeIntelError, match="unknown revision"):
        repository({"lib.py": LIBRARY}).impact_of_diff(revision)


def test_outside_git_there_is_no_diff(make_project):
    with pytest.raises(CodeIntelError, match="not in a git repository"):
        make_project({"lib.py": LIBRARY}).impact_of_diff()


def test_line_ends_and_a_byte_order_mark_are_no_change(after_edit):
    report = after_edit({"lib.py": LIBRARY}, {"lib.py": "\ufeff" + LIBRARY.replace("\n", "\r\n")})
    assert (report.changes, report.risk.level) == ([], "none")
