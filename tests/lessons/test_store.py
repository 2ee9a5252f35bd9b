"""The index is never stale and never trusted, and hostile files cost only themselves."""

import os
import shutil
import time

import pytest
from support.repositories import write_files

from codeintel import CodeIntelError
from codeintel.lessons.store import Store, library_of
from codeintel_knowledge.policy import Policy


def titles(report):
    return [lesson.title for lesson in report.lessons]


@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_hand_edit_is_seen_even_with_the_same_size_and_mtime(shop, pause):
    path = shop.root / shop.add_lesson("Old", applies_to="acquire").path
    time.sleep(pause)
    assert titles(shop.impact("acquire")) == ["Old"]
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Old", b"New"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert titles(shop.impact("acquire")) == ["New"]
    path.unlink()
    assert titles(shop.impact("acquire")) == []


def test_a_damaged_index_is_rebuilt(shop):
    shop.cite_lessons(shop.add_lesson("One").id)
    (shop.root / ".codeintel/lessons.db").write_bytes(b"rubbish" * 1000)
    assert [lesson.ref for lesson in shop.list_lessons().lessons] == [1]


def test_an_index_that_came_with_a_copy_is_not_believed(shop, tmp_path):
    shop.add_lesson("One")
    with Store(shop).reading() as library:
        library.index.connection.execute(
            "UPDATE lessons SET data = replace(data, 'One', 'Planted'), file = 99"
        )
    shutil.copytree(shop.root, tmp_path / "copy")
    assert titles(type(shop)(tmp_path / "copy").list_lessons()) == ["One"]


def test_a_crafted_index_is_replaced(shop):
    shop.add_lesson("One")
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i key, i value FROM n"
    with Store(shop).reading() as library:
        library.index.connection.executescript(f"DROP TABLE meta; CREATE VIEW meta AS {endless}")
    assert titles(shop.list_lessons()) == ["One"]


def test_a_duplicate_id_is_reported_and_both_lessons_load(shop):
    entry = "- [model] **{}**\n  <!-- id:MOD-1 -->\n"
    write_files(shop.root, {".lessons/a.md": entry.format("A"), ".lessons/b.md": "\n" + entry.format("B")})
    report = shop.list_lessons()
    assert sorted(titles(report)) == ["A", "B"]
    assert report.warnings == [
        ".lessons/b.md:2: duplicate id `MOD-1`, also at .lessons/a.md:1; give this one another"
    ]
    write_files(shop.root, {".lessons/a.md": None})
    assert (shop.show_lesson("mod-1").title, shop.list_lessons().warnings) == ("B", [])


@pytest.mark.parametrize("link", [".lessons", ".lessons/events"])
def test_a_linked_store_is_neither_read_nor_written(shop, tmp_path, link):
    write_files(tmp_path, {"outside/a.md": "- [model] **Secret**\n"})
    (shop.root / link).parent.mkdir(exist_ok=True)
    (shop.root / link).symlink_to(tmp_path / "outside")
    with pytest.raises(CodeIntelError, match="plain folder"):
        shop.add_lesson("x")
    report = shop.list_lessons()
    assert (titles(report), os.listdir(tmp_path / "outside")) == ([], ["a.md"])
    assert "symbolic link" in report.warnings[0]


def test_odd_files_cost_only_themselves(shop, tmp_path):
    write_files(tmp_path, {"secret.md": "- [model] **Secret**\n"})
    write_files(shop.root, {".lessons/big.md": b"-" * 9_000_000, ".lessons/line.md": "- " + "*(`" * 100_000})
    write_files(shop.root, {".lessons/ok.md": "- [model] **Fine**", ".lessons/events/m/odd.json": "{"})
    (shop.root / "TECH.md").symlink_to(tmp_path / "secret.md")
    (shop.root / ".lessons/loop.md").symlink_to("loop.md")
    os.mkfifo(shop.root / ".lessons/pipe.md")
    report = shop.list_lessons()
    assert (titles(report), len(report.warnings)) == (["Fine"], 6)


def test_another_revision_is_read_from_memory_with_its_approvals(shop):
    name = shop.add_lesson("Guarded", applies_to="acquire", only_from=["app/**"]).id
    with Store(shop).writing("human:reviewer") as writer:
        writer.record("approve", name, {"reason": "fine"})
    assert shop.audit_lessons().events[-1].details == {"reason": "fine"}
    paths = [path for path in (shop.root / ".lessons").rglob("*") if path.is_file()]
    library = library_of(
        {path.relative_to(shop.root).as_posix(): path.read_bytes() for path in paths}, Policy()
    )
    assert [found.lesson.objects("only_from") for found in library.with_rules()] == [["app/**"]]
    assert library.details(*library.events(action="approve"))["actor"] == "human:reviewer"
