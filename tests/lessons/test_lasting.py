"""What was decided of a lesson outlasts a corrected title, and reaches every clone."""

import pytest
from support.repositories import commit, git, write_files

from codeintel import Project

TYPED = "- [pitfall] **Use flaots**\n- [pitfall] **Count cents**\n"


def ids(project):
    return {lesson.title: lesson.id for lesson in project.list_lessons().lessons}


def correct(project, path):
    write_files(project.root, {path: (project.root / path).read_text().replace("flaots", "floats")})


@pytest.mark.parametrize("path", [".lessons/money.md", "TECH.md"])
@pytest.mark.parametrize("way", ["forget", "update", "supersede"])
def test_a_retired_lesson_stays_so_when_its_title_is_corrected(shop, path, way):
    write_files(shop.root, {path: TYPED})
    bad, good = ids(shop)["Use flaots"], ids(shop)["Count cents"]
    if way == "forget":
        shop.forget_lesson(bad, reason="wrong")
    elif way == "update":
        shop.update_lesson(bad, title="Use decimals")
    else:
        shop.link_lesson(good, "supersedes", bad)
    correct(shop, path)
    assert ids(shop).keys() - {"Use decimals"} == {"Count cents"}


def test_fix_writes_in_the_id_of_a_forgotten_lesson(shop):
    write_files(shop.root, {"TECH.md": TYPED})
    shop.forget_lesson(ids(shop)["Use flaots"], reason="wrong")
    write_files(shop.root, {"TECH.md": TYPED})
    shop.fix_lessons()
    correct(shop, "TECH.md")
    assert list(ids(shop)) == ["Count cents"]


def test_a_file_that_can_t_be_edited_does_not_stop_forgetting(shop):
    write_files(shop.root, {".lessons/money.md": TYPED + "- [rumour] **x**\n"})
    report = shop.forget_lesson(ids(shop)["Use flaots"], reason="wrong")
    assert "a new title will undo this" in report.warnings[0]
    assert list(ids(shop)) == ["Count cents"]


@pytest.mark.parametrize("pattern", ["*.json", "*.md"])
def test_ignoring_a_kind_of_file_loses_no_lesson_or_event(shop, tmp_path, pattern):
    write_files(shop.root, {".gitignore": pattern})
    shop.add_lesson("Count cents")
    assert shop.forget_lesson(shop.add_lesson("Use floats").id, reason="wrong").warnings == []
    commit(shop.root)
    git(tmp_path, "clone", "-q", str(shop.root), "clone")
    assert list(ids(Project(tmp_path / "clone"))) == ["Count cents"]


def test_an_ignored_folder_is_respected_and_reported(shop):
    write_files(shop.root, {".gitignore": "events/"})
    (warning,) = shop.forget_lesson(shop.add_lesson("x").id, reason="wrong").warnings
    assert warning.startswith("git ignores .lessons/events/")
