"""Reading and writing the lesson format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeintel.model.globs import covers
from codeintel_knowledge.classify import classify
from codeintel_knowledge.markdown import Editor, render, tidy_body
from codeintel_knowledge.model import PREFIXES, Lesson, Link, Origin
from codeintel_knowledge.prose import one_line
from codeintel_knowledge.reading import read_file
from codeintel_knowledge.sources import Role

CLEAN = """\
- [pitfall] **flock on a symlink locks the wrong file** — Resolve the path first. (2026-05-02)
  - applies_to: app/locks.py::acquire <!-- code:9c41e07a -->
  <!-- id:PIT-7f3k2m | ref:7 | last:2026-06-01 | decay:active -->
"""
OTHER = "- [decision] **Use SQLite** (2026-01-01)\n"


def read(text, role=Origin.STORE, path="x.md"):
    return read_file(path, text if isinstance(text, bytes) else text.encode(), role)


def only(text, role=Origin.STORE, path="x.md"):
    lessons, _, problems = read(text, role, path)
    assert problems == []
    (lesson,) = lessons
    return unplaced(lesson)


def unplaced(lesson):
    return lesson._replace(
        path="", line=0, end_line=0, links=tuple(link._replace(line=0) for link in lesson.links)
    )


def test_the_clean_entry():
    assert only(CLEAN) == Lesson(
        id="PIT-7f3k2m",
        type="pitfall",
        title="flock on a symlink locks the wrong file",
        body="Resolve the path first.",
        date="2026-05-02",
        ref=7,
        last="2026-06-01",
        links=(Link("applies_to", "app/locks.py::acquire", "9c41e07a"),),
        extra=(("decay", "active"),),
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n"),
        ("\n", "\n\n"),
        ("- [", "\ufeff- ["),
        ("- [", "* ["),
        ("- a", "+ a"),
        ("- [", "1. ["),
        ("- [", "# Lessons\n\n- 🔥 ["),
        ("\n  ", "\n\t"),
        ("\n  ", "\n    "),
        ("\n  ", "\n"),
        ("pitfall", "PitFall"),
        (" — ", " -- "),
        (" — ", ": "),
        (" — ", "\n  "),
        ("the path", "the\n  path"),
        ("the path", "the\npath"),
        (" — Resolve the path first. (2026-05-02)", " (2026-05-02)\n  Resolve the path first."),
        ("the path first. (2026-05-02)", "(2026-05-02)\n  the path first."),
        ("locks the", "locks\n  the"),
        (" (2026", "\n  (2026"),
        ("applies_to", "Applies-To"),
        ("app/locks.py::acquire", "`./app\\locks.py::acquire`"),
        (" <!-- code", "\n    <!-- code"),
        (" | last", "\n   | last"),
        ("id:PIT-7f3k2m | ref:7", "REF: 7|id: PIT-7f3k2m"),
        *(
            ("2026-05-02", spelling)
            for spelling in (
                "2026/5/2",
                "2026.05.02",
                "20260502",
                "2 May 2026",
                "May 2nd, 2026",
                "Sat, 02-May-2026",
                "2026年5月2日",
                "2026-05-02T09:30:00Z",
            )
        ),
        ("2026-06-01", "1 June 2026"),
    ],
)
def test_an_entry_as_people_type_it_reads_as_the_clean_one(old, new):
    assert only(CLEAN.replace(old, new)) == only(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("pitfall", "pitfal", 2, "did you mean `pitfall`"),
        ("pitfall", "rumour", 2, "unknown type `rumour`"),
        ("2026-05-02", "2026-02-30", 2, "impossible date"),
        ("2026-05-02", "01/02/2026", 2, "two ways"),
        ("2026-06-01", "soon", 4, "not a date"),
        ("ref:7", "ref:many", 4, "whole number"),
        ("ref:7", "confidence:7", 4, "from 0 to 1"),
        ("ref:7", "format:2", 4, "format 2"),
        ("PIT-7f3k2m", "../../x", 4, "not an id"),
        ("app/locks", "../locks", 3, "outside the repository"),
        ("app/locks", "/etc/locks", 3, "outside the repository"),
        ("applies_to", "only_form", 3, "did you mean `only_from`"),
        (CLEAN, f"<<<<<<< HEAD\n{CLEAN}=======\n{CLEAN}>>>>>>> theirs\n", 2, "merge conflict"),
    ],
)
def test_a_bad_entry_is_reported_and_costs_only_itself(old, new, line, message):
    lessons, _, (problem,) = read(OTHER + CLEAN.replace(old, new) + OTHER)
    assert [lesson.title for lesson in lessons] == ["Use SQLite"] * 2
    assert problem.line == line
    assert message in problem.message


@pytest.mark.parametrize(
    "data", [CLEAN.encode("utf-16"), CLEAN.encode("cp1252"), b"just prose\n", b"```\n- x\n"]
)
def test_a_file_that_gives_no_lesson_says_why(data):
    lessons, _, problems = read(data)
    assert not lessons
    assert len(problems) == 1


def test_a_documents_entries_in_all_their_forms():
    lessons, _, problems = read(
        """\
<!-- MEMORY_INDEX_START -->
- [GUI01] An index line
<!-- MEMORY_INDEX_END -->
## What failed
- **Cache by mtime** -- too coarse
  <!-- last:none | ref:2 | owner:infra -->
## Notes
- 2026-05-02: We chose SQLite over Postgres
- [GUI01] Keep handlers thin
- 🟢 [model] **Two engines**: code and knowledge (since 1.2.3)
- [ ] Never forget the milk
- See [the guide](https://example.invalid)
```
- [pitfall] **An example**
```
<!--
- [pitfall] **Commented out**
-->
""",
        Origin.DOCUMENT,
        "MEMORY.md",
    )
    assert problems == []
    assert [(found.type, found.title, found.date) for found in lessons if found.is_lesson] == [
        ("pitfall", "Cache by mtime", ""),
        ("decision", "We chose SQLite over Postgres", "2026-05-02"),
        ("guideline", "Keep handlers thin", ""),
        ("model", "Two engines", ""),
    ]
    assert (lessons[0].ref, lessons[0].extra, lessons[2].id) == (2, (("owner", "infra"),), "GUI01")


def test_a_project_files_to_do_bullets_are_not_lessons():
    text = "# Project\n- Fix the bug in `acquire`\n- **Login** must work\n## Next\n- **Ship** (2026-05-02)\n"
    lessons = read(text + "## Recent decisions\n- Stay on 3.11\n", Origin.DOCUMENT, "PROJECT.md").lessons
    assert [found.title for found in lessons if found.is_lesson] == ["Stay on 3.11"]


def test_an_unwritten_id_depends_on_the_title_alone():
    assert read(CLEAN + OTHER).lessons[1].id == only("* [DECISION] **use  sqlite** — because").id


@pytest.mark.parametrize(
    ("text", "heading", "expected"),
    [
        ("We chose this because the other had a bug", "", "pitfall"),
        ("We chose it, and always will", "", "decision"),
        ("Debugging the trace processor", "", None),
        ("Call `fail` first", "", None),
        ("Tag, then upload", "Release process", "process"),
        ("这里有个陷阱", "", "pitfall"),
    ],
)
def test_classification_is_by_whole_words_in_order(text, heading, expected):
    assert classify(text, heading) == expected


def test_rules_and_lists_of_anchors():
    lesson = only(OTHER + "  - applies_to: a.py, `b, c.py`\n  - only_from: app/**\n  - needs_approval: Yes\n")
    assert lesson.objects("applies_to") == ["a.py", "b, c.py"]
    assert [rule[:2] for rule in lesson.rules] == [("only_from", "app/**"), ("needs_approval", "true")]


def test_a_decision_record():
    text = "# 7. Use queues\nDate: 2026-01-05\n## Status\n"
    text += "Superseded by [9. Streams](0009-x.md)\n## Decision\nWe\nwill.\n"
    record = only(text, Origin.RECORD, "docs/adr/0007-use-queues.md")
    assert (record.id, record.type, record.title, record.date) == (
        "ADR-0007",
        "decision",
        "Use queues",
        "2026-01-05",
    )
    assert (record.superseded_by, record.summary) == ("ADR-0009", "We will.")


BOMB = "a: &a [x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("relations:\n- {s: a, p: extends\n", 3, "invalid YAML"),
        (BOMB, 2, "alias"),
        ("relations: " + "[" * 500, 1, "nested"),
        ("relations:\n- {s: a, p: likes, o: b}\n", 2, "unknown predicate"),
        ("relations:\n- {s: a, p: applies_to, o: ../x}\n", 2, "outside the repository"),
        ("relations: !!python/object/apply:os.getcwd [1]\n", 1, "needs `s`"),
    ],
)
def test_bad_yaml_is_reported(text, line, message):
    _, relations, (problem,) = read(text, Role.RELATIONS)
    assert (relations, problem.line) == ([], line)
    assert message in problem.message


@pytest.mark.parametrize(
    ("pattern", "target", "expected"),
    [
        ("*.py", "a/b.py::f", True),
        ("a/*.py", "a/b/c.py", False),
        ("a/**/c.py", "a/c.py", True),
        ("a/*", "a/b/c.py", True),
        ("a/b.py::Store.*", "a/b.py::Store.get", True),
        ("a/b.py::Store.*", "a/b.py", False),
    ],
)
def test_globs(pattern, target, expected):
    assert covers(pattern, target) is expected


def test_an_edit_keeps_every_other_byte():
    data = "\ufeff# T \r\n* [model] **A**\r\n\t* applies_to: a.py\r\n\r\n* [model] **B**".encode()
    first, second = read(data).lessons
    editor = Editor(data)
    editor.replace_anchors(3, [Link("applies_to", "b.py", "12ab")])
    editor.write_id(second)
    expected = data.replace(b"a.py", b"b.py <!-- code:12ab -->") + f"\r\n  <!-- id:{second.id} -->".encode()
    assert editor.result() == expected
    assert read(expected).lessons[0].id == first.id


PIECES = [
    *(
        "\n",
        "\n\n",
        "\n  ",
        " ",
        "- ",
        "* ",
        "**",
        "*",
        "\\",
        "`",
        "```",
        "<!--",
        "-->",
        "|",
        ":",
        " — ",
        "#",
    ),
    *("[pitfall] ", "[x]", "applies_to: ", "only_from: a", "id:X", "ref:3", "(2026-05-02)", "(2026-13-45)"),
    *("word", "锁", "\r", "\t", "<<<<<<< a", "=======", "2026-01-01: ", "__", "(", ")", "MEMORY_INDEX_START"),
]
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@quick
@given(soup, soup, st.sampled_from(list(PREFIXES)), st.sampled_from(["", "2026-05-02"]))
def test_any_text_survives_being_written(title, body, lesson_type, date):
    links = (Link("applies_to", "a, b/*.py", "12ab"),)
    lesson = Lesson("X-1", lesson_type, one_line(title) or "t", tidy_body(body), date, links=links)
    assert only(render(lesson)) == lesson


@quick
@given(st.lists(soup, max_size=4))
def test_what_was_read_survives_being_written(parts):
    for lesson in read(CLEAN + "\n- ".join(parts)).lessons:
        assert only(render(lesson)) == unplaced(lesson)._replace(id_is_written=True)


@quick
@given(st.one_of(st.binary(), st.text(), soup), st.sampled_from(["store", "document", "record", "relations"]))
def test_no_input_crashes_the_parser(data, role):
    data = data if isinstance(data, bytes) else data.encode()
    assert all(problem.line >= 1 for problem in read(data, role).problems)
