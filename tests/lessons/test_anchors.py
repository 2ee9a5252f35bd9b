"""Anchors follow their code, and say when it has changed."""

import shutil

import pytest
from support.repositories import commit, edit, git, write_files

from codeintel import CodeIntelError


def statuses(project, target):
    return [lesson.anchor_status for lesson in project.lessons_for(target).lessons]


def issues(project):
    return [item.issue for item in project.review_lessons().items]


def test_a_change_is_noticed_and_a_cite_vouches_for_it(shop):
    name = shop.add_lesson("x", applies_to="acquire").id
    edit(shop, "app/locks.py", "    return handle", "    # why\n    return  handle")
    assert statuses(shop, "acquire") == ["ok"]
    edit(shop, "app/locks.py", '"held"', '"taken"')
    assert (statuses(shop, "acquire"), issues(shop)) == (["changed"], ["changed"])
    assert shop.fix_lessons().repairs == []
    shop.cite_lessons(name)
    assert (statuses(shop, "acquire"), issues(shop)) == (["ok"], [])
    edit(shop, "app/locks.py", '"taken"', '"gone"')
    assert statuses(shop, "acquire") == ["changed"]


@pytest.mark.parametrize("history", ["committed", "uncommitted", "no git"])
def test_a_renamed_then_moved_function_keeps_its_lesson(shop, history):
    shop.add_lesson("x", applies_to="resolve")
    if history == "no git":
        shutil.rmtree(shop.root / ".git")
    edit(shop, "app/paths.py", "resolve", "tidy")
    assert statuses(shop, "tidy") == ["moved"]
    if history == "committed":
        commit(shop.root)
    write_files(
        shop.root, {"util/text.py": (shop.root / "app/paths.py").read_text(), "app/paths.py": "X = 1\n"}
    )
    if history == "committed":
        commit(shop.root)
        shutil.rmtree(shop.root / ".codeintel")  # as in a fresh clone
    assert [lesson.anchor_status for lesson in shop.impact("util/text.py::tidy").lessons] == ["moved"]
    assert [repair.change for repair in shop.fix_lessons().repairs] == [
        "app/paths.py::resolve is now util/text.py::tidy"
    ]
    assert (statuses(shop, "tidy"), issues(shop)) == (["ok"], [])


def test_a_lesson_waits_for_code_that_is_cut_and_pasted_later(shop):
    shop.add_lesson("x", applies_to="resolve")
    source = (shop.root / "app/paths.py").read_text()
    write_files(shop.root, {"app/paths.py": "X = 1\n"})
    assert statuses(shop, "app/paths.py") == ["missing"]
    write_files(shop.root, {"tools/report.py": source.replace("resolve", "tidy")})
    assert statuses(shop, "tidy") == ["moved"]
    write_files(shop.root, {"app/paths.py": source})
    assert (statuses(shop, "resolve"), statuses(shop, "tidy")) == (["ok"], [])


def test_files_folders_and_classes_are_followed_even_when_edited(shop):
    for anchor in ("app/locks.py", "app", "Pool.take", "acquire", "deploy/Dockerfile"):
        shop.add_lesson(anchor, applies_to=anchor)
    git(shop.root, "mv", "app", "core")
    git(shop.root, "mv", "deploy/Dockerfile", "Containerfile")
    edit(shop, "core/locks.py", '"held"', '"taken"')
    edit(shop, "core/locks.py", "Pool", "Reserve")
    commit(shop.root)
    shop.fix_lessons()
    assert {lesson.title: lesson.applies_to[0] for lesson in shop.list_lessons().lessons} == {
        "app/locks.py": "core/locks.py",
        "app": "core/",
        "Pool.take": "core/locks.py::Reserve.take",
        "acquire": "core/locks.py::acquire",
        "deploy/Dockerfile": "Containerfile",
    }
    assert [item.title for item in shop.review_lessons().items] == ["acquire"]


def test_a_deleted_function_does_not_move_to_its_old_twin_or_namesake(shop):
    commit(
        shop.root, files={"twin.py": "def summary():\n    return 'done'\n\n\ndef report():\n    return 2\n"}
    )
    shop.add_lesson("x", applies_to="tools/report.py::report")
    write_files(shop.root, {"tools/report.py": None})
    assert (issues(shop), shop.fix_lessons().repairs) == (["missing"], [])
    assert statuses(shop, "tools/report.py") == ["missing"]


def test_two_copies_are_ambiguous_and_left_to_a_person(shop, lessons):
    shop.add_lesson("x", applies_to="report")
    write_files(
        shop.root, {"tools/report.py": "def a():\n    return 'done'\n\n\ndef b():\n    return 'done'\n"}
    )
    assert statuses(shop, "a") == statuses(shop, "b") == ["ambiguous"]
    assert shop.fix_lessons().repairs == []
    lessons(*shop.review_lessons().items[0].commands[1].split()[2:])
    assert (statuses(shop, "a"), statuses(shop, "b"), issues(shop)) == ([], ["ok"], [])


def test_a_file_that_is_not_code_is_watched_too(shop):
    shop.add_lesson("x", applies_to="Dockerfile")
    write_files(shop.root, {"deploy/Dockerfile": "FROM scratch\r\n"})
    assert statuses(shop, "deploy/Dockerfile") == ["ok"]
    write_files(shop.root, {"deploy/Dockerfile": "FROM debian\n"})
    assert statuses(shop, "deploy/Dockerfile") == ["changed"]


def test_fix_writes_ids_and_fingerprints_into_sound_files_only(shop):
    entry = "- [pitfall] **{}**\n  - applies_to: acquire\n"
    broken = entry.format("Two") + "- [oops] **Three**\n"
    write_files(
        shop.root, {"TECH.md": "Intro\n\n" + entry.format("One") + "\nOutro", ".lessons/b.md": broken}
    )
    before = shop.list_lessons().lessons
    assert len(shop.fix_lessons(dry_run=True).repairs) == len(shop.fix_lessons().repairs) == 2
    assert (shop.root / ".lessons/b.md").read_text() == broken
    assert shop.fix_lessons().repairs == []
    edit(shop, "TECH.md", "One", "Retitled")
    assert {lesson.id for lesson in shop.list_lessons().lessons} == {lesson.id for lesson in before}
    edit(shop, "app/locks.py", '"held"', '"taken"')
    assert sorted(statuses(shop, "acquire")) == ["changed", "ok"]


@pytest.mark.parametrize(
    ("anchor", "message"),
    [
        ("aquire", "app/locks.py::acquire"),
        ("lib/*.c", "matches nothing"),
        ("../outside.py", "outside the repository"),
        ("/etc/hostname", "outside the repository"),
        ("escape/secret", "outside the repository"),
    ],
)
def test_add_refuses_an_anchor_that_is_not_in_the_repository(shop, tmp_path, anchor, message):
    write_files(tmp_path, {"secret": "x"})
    (shop.root / "escape").symlink_to(tmp_path)
    with pytest.raises(CodeIntelError, match=message):
        shop.add_lesson("x", applies_to=anchor)
    assert not (shop.root / ".lessons").exists()


def test_a_lost_anchor_is_not_taken_as_short_for_a_namesake(shop):
    text = (shop.root / "app/locks.py").read_text()
    commit(shop.root, files={"app/locks.py": text + "\n\ndef size(): ...\n", "paths.py": "X = 1\n"})
    shop.add_lesson("x", applies_to=["app/locks.py::size", "paths.py"])
    write_files(shop.root, {"app/locks.py": text, "paths.py": None})
    assert issues(shop) == ["missing", "missing"]


@pytest.mark.parametrize("steps", ["one commit", "two commits", "the second uncommitted", "uncommitted"])
def test_a_method_keeps_its_lesson_when_its_class_is_renamed_and_it_is_edited(shop, steps):
    shop.add_lesson("x", applies_to="Pool.take")
    commit(shop.root)
    edit(shop, "app/locks.py", "Pool", "Lake")
    if steps in ("two commits", "the second uncommitted"):
        commit(shop.root)
    edit(shop, "app/locks.py", '"pool"', '"lake"')
    if "uncommitted" not in steps:
        commit(shop.root)
    assert [(each.id, each.anchor_status) for each in shop.impact("Lake.take").lessons] == [
        (shop.list_lessons().lessons[0].id, "moved")
    ]
    assert [repair.change for repair in shop.fix_lessons().repairs] == [
        "app/locks.py::Pool.take is now app/locks.py::Lake.take"
    ]


def test_a_function_is_followed_through_renames_with_edits_between_them(shop):
    shop.add_lesson("x", applies_to="resolve")
    commit(shop.root)
    commit(
        shop.root,
        "Move",
        {"app/paths.py": "X = 1\n", "text.py": "def tidy(path):\n    return path.strip()\n"},
    )
    for old, new in [("strip", "lower"), ("tidy", "clean"), ("lower", "upper")]:
        edit(shop, "text.py", old, new)
        commit(shop.root)
    assert [repair.change for repair in shop.fix_lessons().repairs] == [
        "app/paths.py::resolve is now text.py::clean"
    ]


def test_a_file_is_followed_through_a_rename_and_a_later_rewrite(shop):
    shop.add_lesson("x", applies_to="tools/report.py")
    commit(shop.root)
    git(shop.root, "mv", "tools/report.py", "tools/summary.py")
    commit(shop.root)
    commit(shop.root, "Rewrite", {"tools/summary.py": "import sys\n\nprint(sys.argv)\n"})
    assert statuses(shop, "tools/summary.py") == ["moved"]


def test_a_deleted_class_s_lesson_does_not_go_to_a_new_class_that_shares_one_name(shop):
    shop.add_lesson("x", applies_to="Pool.take")
    commit(shop.root)
    kept = (shop.root / "app/locks.py").read_text().partition("class Pool")[0]
    commit(
        shop.root, "Replace", {"app/locks.py": kept + "class Queue:\n    def take(self):\n        return 0\n"}
    )
    assert issues(shop) == ["missing"]


def test_anchors_outside_a_sparse_checkout_stand_as_in_a_whole_one(shop):
    write_files(shop.root, {"app/schema.sql": "CREATE TABLE jobs (\n  name text DEFAULT 'é'\n);\n"})
    for anchor in ("acquire", "resolve", "app/", "deploy/Dockerfile", "deploy/*file", "column:jobs.name"):
        shop.add_lesson(f"About {anchor}", applies_to=anchor)
    commit(shop.root)
    edit(shop, "app/locks.py", '"held"', '"taken"')
    commit(shop.root)
    whole = shop.review_lessons()
    assert [(item.issue, item.anchor) for item in whole.items] == [("changed", "app/locks.py::acquire")]
    git(shop.root, "sparse-checkout", "set", "tools", ".lessons")
    shutil.rmtree(shop.root / ".codeintel", ignore_errors=True)
    assert not (shop.root / "app").exists()
    assert shop.review_lessons() == whole
