"""The same promises hold wherever definitions come from."""

import pytest

from codeintel.indexing.outline import outline

# A path, a frame, definitions to put in it, and the first of them as another formatter would leave it.
SAMPLES = [
    (
        "a.ts",
        "import { x } from 'y'\n@\nrun()\n",
        ["export const f = a => g(a, 'b')", "export function h() {}", "const p = 1, q = 2;", "type T = A"],
        'export const f = (a) =>\n  (g(\n    a, // why\n    "b",\n  ));',
    ),
    (
        "a.ts",
        "class A {\n@\n}",
        ["m(a: T) { return a }", "private x = 1;", "@dec n() {}"],
        "m(a: T,) { return (a); }",
    ),
    ("a.js", "export const o = {\n@\n}", ["m() { go() },", "n: () => 1,", "k() {},"], "m() {\n go();\n},"),
    (
        "a.go",
        "package a\n@\n",
        ["func F(a int) int { return g(a) }", "type T struct { x int }", "func (t T) M() {}", "var V = 1"],
        "// F is.\nfunc F(\n\ta int,\n) int {\n\treturn (g(a))\n}",
    ),
    (
        "A.java",
        "class A {\n@\n}",
        [
            "int m(int a) { return a + 1; }",
            "private int x = 1, y = 2;",
            "@Override void n() {}",
            "class B {}",
        ],
        "/** Doc. */\nint m(\n int a) {\n return (a + 1);\n}",
    ),
    (
        "A.kt",
        "class A {\n@\n}",
        ["fun m(a: Int) = g(a)", "val x = 1", "fun n() {}"],
        "fun m(\n a: Int,\n) =\n g(a)",
    ),
]


def own(path, frame, members):
    source = frame.replace("@", "\n".join(members))
    return {each.key: each.own_fingerprint for each in outline(path, source.encode())}


@pytest.mark.parametrize(("path", "frame", "members", "reformatted"), SAMPLES)
def test_formatting_and_siblings_are_no_change(path, frame, members, reformatted):
    everything = own(path, frame, members)
    assert own(path, frame, [reformatted, *members[1:]]) == everything
    assert own(path, frame, members[::-1]) == everything
    for member in members:
        assert own(path, frame, [member]).items() < everything.items()


@pytest.mark.parametrize(
    ("path", "before", "after", "keys"),
    [
        ("a.ts", "export const a = 1, b = 2", "export const a = 1, b = 3", ["b"]),
        ("a.ts", "export const a = 1", "const a = 1", ["a"]),
        ("a.ts", "const a = [1, , 2]", "const a = [1, 2]", ["a"]),
        ("a.ts", "const a = `x ${y} z`", "const a = `x ${y}  z`", ["a"]),
        ("A.java", "class A { int x = 1; }", "class A { long x = 1; }", ["A.x"]),
        ("a.go", "package a\nvar V int = 1", "package a\nvar V uint = 1", ["V"]),
    ],
)
def test_a_token_changes_its_own_definition(path, before, after, keys):
    old, new = own(path, "@", [before]), own(path, "@", [after])
    assert [key for key in old if old[key] != new[key]] == keys
