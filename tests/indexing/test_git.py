import pytest
from support import repositories
from support.repositories import commit, write_files

from codeintel.indexing import git


def test_paths_and_contents_arrive_intact(tmp_path):
    head = commit(tmp_path, files={"naïve file.py": "a\n", "folder/empty.py": ""})
    assert git.fields(tmp_path, "ls-files") == ["folder/empty.py", "naïve file.py"]
    names = [f"{head}:./naïve file.py", f"{head}:./no such 1", f"{head}:./folder", ":./folder/empty.py"]
    assert git.read_blobs(tmp_path, names) == [b"a\n", None, None, b""]


@pytest.mark.parametrize("revision", ["--output=written", "-h", "nope", "", "^HEAD"])
def test_a_bad_revision_is_refused(tmp_path, revision):
    commit(tmp_path)
    with pytest.raises(git.GitError, match="unknown revision"):
        git.resolve(tmp_path, revision)


def test_programs_that_a_repository_configures_never_run(tmp_path):
    commit(tmp_path, files={"a.py": "a\n", ".gitattributes": "*.py diff=x filter=x\n"})
    for key in ("core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean"):
        repositories.git(tmp_path, "config", key, "touch ran; cat")
    repositories.git(tmp_path, "config", "filter.x.required", "true")
    write_files(tmp_path, {"a.py": "b\n"})
    assert b"+b" in git.run(tmp_path, "diff", "HEAD")
    assert git.fields(tmp_path, "status", "--porcelain") == [" M a.py"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("asked", "meant"), [("main", "master"), ("relase-1", "release-1"), ("shared", "origin/shared")]
)
def test_an_unknown_revision_comes_with_the_branch_that_may_be_meant(tmp_path, asked, meant):
    commit(tmp_path)
    git.run(tmp_path, "branch", "-M", "master")
    for ref in ("refs/tags/release-1", "refs/remotes/origin/shared"):
        git.run(tmp_path, "update-ref", ref, "HEAD")
    with pytest.raises(git.GitError, match=f"did you mean `{meant}`"):
        git.resolve(tmp_path, asked)
