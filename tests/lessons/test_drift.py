"""A change is flagged when it touches what the lesson speaks of, or much of the code."""

import shutil

import pytest
from support.repositories import commit, edit, git, write_files

from codeintel import Project
from codeintel.lessons.comparing import drift_between
from codeintel.lessons.fingerprints import definitions_in
from codeintel.lessons.statements import statements_of

SAVE = '''\
def save(path, rows, retries=3):
    """Write the rows."""
    path = os.path.realpath(path)
    log.debug("saving")
    text = render(rows)
    with lock:
        handle = open(path, "w")
        handle.write(text)
        handle.flush()
    if len(rows) <= LIMIT:
        notify(path, timeout=30)
    stats.count("saved")
    cache.clear()
    log.debug("done")
    return len(text)
'''
UNRELATED = '"saved"', '"stored"'
TIDIED = "saving", "writing"


def drift(text, old, new, path="a.py"):
    sides = ([d for d in definitions_in(path, side.encode()) if d.name == "save"] for side in (old, new))
    return drift_between(*map(statements_of, sides), text)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Call `os.path.realpath` first", "realpath", "abspath"),
        ("Never use `fsync` here", "handle.flush()", "handle.flush(); os.fsync(handle)"),
        ("flush() has to follow the write", "        handle.flush()\n", ""),
        ("`flush` needs the lock", "        handle.flush()", "    handle.flush()"),
        ("All of it happens under `lock`", "        handle.flush()", "    handle.flush()"),
        ("Give up after three `retries`", "retries=3", "retries=5"),
        ("The bound is inclusive, so keep `<=`", "<=", "<"),
        ("The server needs 30 seconds", "30", "5"),
        ("Caches are cleared after a save", "    cache.clear()\n", ""),
        ("必须先调用realpath函数", "realpath", "abspath"),
        (
            "`clear` comes after `count`",
            '    stats.count("saved")\n    cache.clear()\n',
            '    cache.clear()\n    stats.count("saved")\n',
        ),
    ],
)
def test_a_small_edit_counts_only_if_the_lesson_speaks_of_it(text, old, new):
    assert drift(text, SAVE, SAVE.replace(old, new)).matters
    assert not drift("Keep it cheap", SAVE, SAVE.replace(old, new)).matters
    assert not drift(text, SAVE, SAVE.replace(*TIDIED)).matters


def test_a_long_statement_counts_for_its_length():
    old = SAVE.replace("render(rows)", f"render({', '.join(f'column{n}' for n in range(40))})")
    assert drift("Keep it cheap", old, SAVE).matters
    assert not drift("Keep it cheap", old, old.replace("column7", "title")).matters


def test_annotations_and_docstrings_do_not_count():
    typed = SAVE.replace("rows, retries=3):", "rows: list[Row], retries: int = 3) -> int:")
    typed = typed.replace("Write the rows.", "Store the `rows`.") + "\n\nprint(save.__doc__)\n"
    assert drift("Pass `rows` and `retries`", SAVE, typed).weight == 0


def test_the_types_of_a_mere_signature_are_its_code():
    old = "interface Store {\n  save(): Promise<string>\n}\n"
    assert drift("Keep it cheap", old, old.replace("Promise<string>", "void"), "a.ts").matters


@pytest.mark.parametrize(
    ("path", "frame", "call"),
    [
        ("a.py", "def save():\n{}", "    {}()\n"),
        ("a.ts", "export function save() {{\n{}}}", "{}();\n"),
        ("a.js", "const save = () => {{\n{}}}", "{}()\n"),
        ("a.go", "package a\nfunc save() {{\n{}}}", "{}()\n"),
        ("a.rs", "fn save() {{\n{}}}", "{}();\n"),
        ("A.java", "class A {{ void save() {{\n{}}} }}", "{}();\n"),
        ("A.kt", "fun save() {{\n{}}}", "{}()\n"),
        ("A.cs", "class A {{ void save() {{\n{}}} }}", "{}();\n"),
        ("a.c", "void save(void) {{\n{}}}", "{}();\n"),
        ("a.cpp", "void save() {{\n{}}}", "{}();\n"),
        ("a.rb", "def save\n{}end", "{}()\n"),
        ("a.php", "<?php function save() {{\n{}}}", "{}();\n"),
    ],
)
def test_statements_are_told_apart_in_every_language(path, frame, call):
    old = frame.format("".join(map(call.format, ["lock", "write", "flush", "close", "report"])))
    new = old.replace("report", "notify")
    assert drift("Keep `flush`", old, new, path)[:2] == (0.2, 0)
    assert drift("Keep `report`", old, new, path).gone == ["report"]
    assert drift("Keep `flush`", old, new.replace("lock", "hold"), path).matters


@pytest.fixture
def store(repository):
    return repository({"store.py": SAVE})


def status(project):
    (lesson,) = project.impact("store.py").lessons
    return lesson.anchor_status


def messages(project):
    return [item.message.partition("cited: ")[2] for item in project.review_lessons().items]


def clone(project, folder, *options):
    git(folder, "clone", "-q", *options, project.root.as_uri(), "clone")
    return Project(folder / "clone")


def test_review_puts_first_the_lesson_whose_subject_changed_most(store):
    for text in ("Keep it cheap", "Mind the `handle`", "Keep `realpath`", "Wait for `notify`"):
        store.add_lesson(text, applies_to="save")
    for old, new in [("realpath", "abspath"), ("30", "5"), ('"w"', '"a"')]:
        edit(store, "store.py", old, new)
    assert messages(store) == [
        "it no longer has `realpath`, and 3 of 13 statements differ",
        "code with `notify` was edited, and 3 of 13 statements differ",
        "code with `handle` was edited, and 3 of 13 statements differ",
    ]
    write_files(store.root, {"store.py": SAVE.replace("log.debug", "print").replace("text", "body")})
    assert messages(store)[1:] == ["5 of 13 statements differ"] * 3


def test_a_small_edit_to_a_one_line_function_is_not_called_a_rewrite(repository):
    project = repository({"tax.py": "def with_tax(cents):\n    return cents + cents * 20 // 100\n"})
    project.add_lesson("Round down", applies_to="with_tax")
    edit(project, "tax.py", "20", "21")
    assert messages(project) == ["its only statement differs"]


def test_small_edits_add_up_until_a_cite(store):
    name = store.add_lesson("Keep it cheap", applies_to="save").id
    seen = []
    for old, new in [UNRELATED, TIDIED, ("30", "5"), ("done", "over"), ("render", "draw")]:
        edit(store, "store.py", old, new)
        commit(store.root)
        seen.append(status(store))
    assert seen == ["ok"] * 4 + ["changed"]
    store.cite_lessons(name)
    edit(store, "store.py", "LIMIT", "MOST")
    assert status(store) == "ok"


def test_a_lesson_that_is_reworded_by_hand_is_judged_again(store):
    store.add_lesson("Keep `flush`", applies_to="save")
    edit(store, "store.py", "realpath", "abspath")
    assert status(store) == "ok"
    (file,) = (store.root / ".lessons").glob("*.md")
    edit(store, f".lessons/{file.name}", "flush", "realpath")
    assert status(store) == "changed"


def test_a_fresh_clone_finds_the_code_as_it_was_under_an_earlier_name(store, tmp_path):
    store.add_lesson("Keep `flush`", applies_to="save")
    commit(store.root)
    commit(store.root, files={"store.py": SAVE.replace(*TIDIED)})
    commit(store.root, files={"store.py": SAVE.replace(*UNRELATED).replace("def save", "def persist")})
    assert len(store.fix_lessons().repairs) == 1
    commit(store.root)
    fresh = clone(store, tmp_path)
    assert (status(fresh), messages(fresh)) == ("ok", [])


def test_review_searches_further_back_than_a_query(store, monkeypatch):
    monkeypatch.setattr("codeintel.lessons.judging._COMMITS_OF_A_QUERY", 0)
    store.add_lesson("Keep `flush`", applies_to="save")
    commit(store.root, files={"store.py": SAVE.replace(*UNRELATED)})
    assert (status(store), messages(store), status(store)) == ("changed", [], "ok")


def test_a_shallow_clone_flags_what_it_can_t_judge_and_says_why(store, tmp_path):
    commit(store.root, files={"old.py": SAVE.replace("def save", "def dump")})
    store.add_lesson("Keep `flush`", applies_to="save")
    store.add_lesson("Keep `flush` too", applies_to="dump")
    renamed = SAVE.replace("def save", "def export").replace(*TIDIED)
    commit(store.root, files={"store.py": SAVE.replace(*UNRELATED), "old.py": renamed})
    shallow = clone(store, tmp_path, "--depth=1")
    items = shallow.review_lessons().items
    assert [item.issue for item in items] == ["missing", "changed"]
    assert all("git fetch --unshallow" in item.message for item in items)
    git(shallow.root, "fetch", "-q", "--unshallow")
    assert [item.issue for item in shallow.review_lessons().items] == ["moved"]


def test_a_clone_without_old_contents_flags_what_it_can_t_judge(store, tmp_path):
    store.add_lesson("Keep `flush`", applies_to="save")
    commit(store.root, files={"store.py": SAVE.replace(*UNRELATED)})
    git(store.root, "config", "uploadpack.allowFilter", "true")
    (message,) = messages(clone(store, tmp_path, "--filter=blob:none"))
    assert "partial" in message


def test_without_history_any_change_is_flagged(store):
    store.add_lesson("Keep `flush`", applies_to="save")
    shutil.rmtree(store.root / ".git")
    edit(store, "store.py", *UNRELATED)
    assert status(store) == "changed"
    assert messages(store) == ["how much is not known, as there is no git history"]


def test_code_that_was_never_committed_is_flagged_at_any_change(store):
    edit(store, "store.py", *TIDIED)
    store.add_lesson("Keep `flush`", applies_to="save")
    edit(store, "store.py", *UNRELATED)
    assert messages(store) == ["how much is not known, as no commit has the code as it was"]
