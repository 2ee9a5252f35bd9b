import os
import sys

import pytest
from support.repositories import commit, git, write_files

from codeintel import Project
from codeintel.model.errors import CodeIntelError

CODE = "def f(): ...\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or permission bits")


def paths(project):
    with project.graph() as graph:
        return {
            path for (path,) in graph._connection.execute("SELECT path FROM files WHERE language NOT NULL")
        }


def reasons(problems):
    return {problem.path: problem.reason for problem in problems}


@pytest.mark.parametrize("in_git", [False, True])
def test_ignored_and_installed_files_stay_out(make_project, in_git):
    unwanted = ["out/a.py", "pkg/gen_a.py", "node_modules/x/a.py", "env/bin/a.py"]
    rules = {".gitignore": "out/\ngen_*.py\n", "pkg/.gitignore": "!gen_kept.py\n", "env/pyvenv.cfg": ""}
    wanted = {"a.py", "pkg/gen_kept.py", ".hidden/é.py"}
    project = make_project(dict.fromkeys([*wanted, *unwanted], CODE) | rules)
    if in_git:
        git(project.root, "init", "-q")
    assert paths(project) == wanted


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("rules", [b"\xef\xbb\xbfout/\r\n", b"[z-a\n{\nout/", b"out/\n# caf\xe9\n"])
def test_ignore_files_as_people_save_them(make_project, in_git, rules):
    project = make_project({".gitignore": rules, "pkg/.gitignore": rules, "pkg/a.py": CODE, "out/b.py": CODE})
    if in_git:
        git(project.root, "init", "-q")
    assert paths(project) == {"pkg/a.py"}


def test_a_tracked_file_counts_though_a_pattern_matches_it(make_project):
    project = make_project({".gitignore": "out/\n", "out/deep/a.py": CODE, "out/deep/b.py": CODE})
    commit(project.root)
    assert paths(project) == set()
    git(project.root, "add", "-f", "out/deep/a.py")
    assert paths(project) == {"out/deep/a.py"}
    assert git(project.root, "status", "--porcelain") == "A  out/deep/a.py"


def test_rules_above_a_checkout_do_not_reach_into_it(tmp_path):
    write_files(tmp_path, {".gitignore": "*\n", "node_modules/build/a.py": CODE})
    root = tmp_path / "node_modules/build"
    assert paths(Project(root)) == {"a.py"}
    git(root, "init", "-q")
    assert paths(Project(root)) == {"a.py"}


def test_each_change_of_rules_takes_effect(make_project):
    project = make_project(dict.fromkeys(["a.py", "src/b.py", "src/vendor/c.py", "src/vendor/d.py"], CODE))
    git(project.root, "init", "-q")
    steps = [
        ({}, "abcd"),
        ({".gitignore": "a.py"}, "bcd"),
        ({".gitignore": "b.py"}, "acd"),
        ({".gitignore": None, ".git/info/exclude": "c.py"}, "abd"),
        ({".git/info/exclude": "", "codeintel.toml": "include = ['./src']"}, "bcd"),
        ({"codeintel.toml": "exclude = ['vendor/']"}, "ab"),
        ({"codeintel.toml": "exclude = ['src/vendor/*', '!src/vendor/d.py']"}, "abd"),
    ]
    for files, expected in steps:
        write_files(project.root, files)
        assert "".join(sorted(path[-4] for path in paths(project))) == expected, files


def test_a_project_in_a_folder_that_a_repository_ignores_is_indexed(make_project):
    outer = make_project({".gitignore": "work/\n", "work/own/codeintel.toml": "", "work/own/a.py": CODE})
    commit(outer.root)
    assert paths(Project(outer.root / "work/own")) == {"a.py"}


@pytest.mark.parametrize("in_git", [False, True])
def test_a_file_in_a_folder_that_held_nothing_of_note_is_found(make_project, in_git):
    project = make_project({"a.py": CODE, ".gitignore": "*.log", "x/only.log": ""})
    if in_git:
        commit(project.root)
    (project.root / "x/y").mkdir(parents=True)
    assert paths(project) == paths(project) == {"a.py"}
    write_files(project.root, {"x/y/b.py": CODE})
    assert paths(project) == {"a.py", "x/y/b.py"}


def test_a_worktree_has_its_own_index_and_is_no_part_of_its_parents(make_project):
    project = make_project({"a.py": CODE})
    commit(project.root)
    git(project.root, "worktree", "add", "-q", "side")
    write_files(project.root, {"side/b.py": CODE})
    assert paths(Project(project.root / "side")) == {"a.py", "b.py"}
    assert paths(project) == {"a.py"}
    assert reasons(project.status().left_out) == {"side": "is a repository of its own"}


def test_binary_and_oversized_files_cost_only_themselves(make_project):
    project = make_project({"a.py": CODE, "binary.py": b"\x7fELF\0\0", "huge.py": "", "long.py": CODE * 9})
    os.truncate(project.root / "huge.py", 100_000_000)
    skipped = reasons(project.status().skipped)
    assert skipped.keys() == {"binary.py", "huge.py"}
    assert "binary" in skipped["binary.py"] and "max_file_bytes" in skipped["huge.py"]
    write_files(project.root, {"codeintel.toml": "max_file_bytes = 50", "binary.py": CODE})
    assert reasons(project.status().skipped).keys() == {"huge.py", "long.py"}


@posix_only
def test_links_and_pipes_are_never_opened(make_project, tmp_path):
    write_files(tmp_path, {"outside/secret.py": CODE})
    project = make_project({"a.py": CODE})
    for name, target in {
        "loop": ".",
        "self.py": "self.py",
        "out": "../outside",
        "b.py": "../outside/secret.py",
    }.items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.py")
    assert paths(project) == {"a.py"}
    assert reasons(project.status().left_out).keys() == {"self.py", "b.py", "pipe.py"}
    (project.root / "a.py").unlink()
    os.mkfifo(project.root / "a.py")
    assert paths(project) == set()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere such a name can't exist")
@pytest.mark.parametrize("in_git", [False, True])
def test_a_name_that_is_not_unicode_is_left_out_and_named(make_project, in_git, capfd):
    project = make_project({"a.py": CODE, "caf\udce9.py": CODE, "z.py": CODE})
    if in_git:
        commit(project.root)
    assert paths(project) == {"a.py", "z.py"}
    assert reasons(project.status().left_out).keys() == {"caf\\xe9.py"}
    assert capfd.readouterr().err == ""


@posix_only
@pytest.mark.parametrize("in_git", [False, True])
def test_an_ignore_file_that_is_a_pipe_is_not_waited_for(make_project, monkeypatch, in_git):
    monkeypatch.setattr("codeintel.indexing.git._PATIENCE_SECONDS", 0.2)
    project = make_project({"a.py": CODE, "pkg/b.py": CODE})
    if in_git:
        commit(project.root)
    os.mkfifo(project.root / "pkg/.gitignore")
    with pytest.raises(CodeIntelError, match=r"pkg/\.gitignore"):
        paths(project)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs permission bits that bind")
def test_what_cannot_be_read_is_named(make_project):
    project = make_project({"a.py": CODE, "locked.py": CODE, "shut/b.py": CODE})
    for name in ("locked.py", "shut"):
        (project.root / name).chmod(0)
    status = project.status()
    for name in ("locked.py", "shut"):
        (project.root / name).chmod(0o755)
    assert (reasons(status.skipped).keys(), reasons(status.left_out).keys()) == ({"locked.py"}, {"shut"})
    assert project.status().files == 3
