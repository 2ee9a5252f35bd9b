"""Edits that leave every definition's own tokens as they were, yet change what the code does."""

import pytest
from support.repositories import commit, git, write_files

# A path, a frame, and what stands in it before and after.
EDITS = [
    ("a.go", "package a\nconst (\nA = iota\n@\n)\nfunc user() int { return C }\n", "B\nC", "C\nB"),
    ("a.c", "enum { @ };\nint user(void) { return A; }\n", "A, B", "B, A"),
    ("a.c", "enum e { @ };\nint user(void) { return B; }\n", "A, B", "X, A, B"),
    ("a.kt", "class D(@)\nfun user() = D(1, 2)\n", "val b: Int, c: Int", "c: Int, val b: Int"),
    (
        "a.kt",
        "data class D(@)\nfun user(d: D) { val (x) = d }\n",
        "val b: Int, val c: Int",
        "val c: Int, val b: Int",
    ),
    (
        "a.ts",
        "class D { constructor(@) {} }\nfunction user() { new D(1, 2); }\n",
        "public b: T, c: T",
        "c: T, public b: T",
    ),
    ("a.ts", "const o = { @ };\nfunction user() { o.f(); }\n", "f() {}, ...base", "...base, f() {}"),
    ("a.kt", "fun f(a: Int): Int {\nval b = a@- 1\nreturn b\n}\nfun user() = f(1)\n", " ", "\n"),
    ("a.rb", "class C\n@\nend\ndef user = C.new.f\n", "def f; end\nprivate", "private\ndef f; end"),
    ("a.php", "<?php\nuse @\\Log;\nfunction user() { new Log; }\n", "A", "B"),
    ("a.php", "<?php\nuse @\\Models;\nfunction user() { new Models\\Log; }\n", "A", "B"),
]


def affected_by(make_project, path, frame, before, after):
    project = make_project({path: frame.replace("@", before)})
    git(project.root, "init", "-q")
    commit(project.root)
    write_files(project.root, {path: frame.replace("@", after)})
    return [row.id for row in project.impact_of_diff(None).affected]


@pytest.mark.parametrize(("path", "frame", "before", "after"), EDITS)
def test_the_user_is_affected(make_project, path, frame, before, after):
    assert f"{path}::user" in affected_by(make_project, path, frame, before, after)


def test_constants_with_values_of_their_own_may_be_reordered(make_project):
    frame = "package a\nconst (\n@\n)\nfunc user() int { return B }\n"
    assert affected_by(make_project, "a.go", frame, "A = 1\nB = 2", "B = 2\nA = 1") == []
