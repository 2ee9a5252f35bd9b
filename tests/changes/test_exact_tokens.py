"""Edits that look like formatting, and whether they are."""

import pytest

from codeintel.changes.diffs import FileChange
from codeintel.changes.symbols import compare
from codeintel.indexing.outline import outline

FRAMES = {
    "c": "int f(int x) { @ }",
    "cpp": "int f(int x) { @ }",
    "cs": "class A { void F() { @ } }",
    "go": "package a\nfunc f() { @ }\n",
    "java": "class A { void f() { @ } }",
    "js": "function f(x) { @ }",
    "kt": "fun f() {\n@\n}\n",
    "php": "<?php\nfunction f($x) { @ }",
    "py": "def f(x):\n    @\n",
    "rb": "def f(x)\n  @\nend\n",
    "rs": "fn f() { @ }",
    "ts": "function f(x) { @ }",
    "tsx": "function f(x) { return @ }",
}
REAL = [
    ("js", "return ()=>({a:1})", "return ()=>{a:1}"),
    ("js", "const g = ()=>({a:1})", "const g = ()=>{a:1}"),
    ("ts", "return ()=>({})", "return ()=>{}"),
    ("js", "return ()=>({a})", "return ()=>{a}"),
    ("js", "for (;x;) {}", "for (x;;) {}"),
    ("js", "for (;x;) {}", "for (;;x) {}"),
    ("ts", "for (a;;b) {}", "for (a;b;) {}"),
    ("java", "for (;g();) {}", "for (g();;) {}"),
    ("java", "for (g();;) {}", "for (;;g()) {}"),
    ("c", "for (;x;) {}", "for (x;;) {}"),
    ("cs", "for (;G();) {}", "for (G();;) {}"),
    ("php", "for (;$x;) {}", "for ($x;;) {}"),
    ("go", "for ;g(); {}", "for ;;g() {}"),
    ("js", "return (x?.a).b", "return x?.a.b"),
    ("js", "return ((x?.a))()", "return x?.a()"),
    ("ts", "return (x?.a)[0]", "return x?.a[0]"),
    ("cs", "var y = (x?.A).B;", "var y = x?.A.B;"),
    ("php", "return ($x?->a)->b;", "return $x?->a->b;"),
    ("rb", "(x&.a).b", "x&.a.b"),
    ("js", "'use strict'; g()", "('use strict'); g()"),
    ("js", "if (x); g()", "if (x) g()"),
    ("js", "return\nx", "return x"),
    ("js", "import(/* webpackIgnore: true */ x)", "import(x)"),
    ("ts", "// @ts-expect-error\ng()", "g()"),
    ("tsx", "<p>a {x}</p>", "<p>a{x}</p>"),
    ("tsx", "<p><b/> <i/></p>", "<p><b/>\n<i/></p>"),
    ("py", 'return f"{x = }"', 'return f"{x=}"'),
    ("py", 'return f"{(x)=}"', 'return f"{x=}"'),
    ("py", 'return f"{x: d}"', 'return f"{x:d}"'),
    ("py", "return x[1,]", "return x[1]"),
    ("cs", 'G($"{x: 0}");', 'G($"{x:0}");'),
    ("cs", 'G(@"a  b");', 'G(@"a b");'),
    ("kt", "g(' ')", "g('\t')"),
    ("kt", "g()\n(x)", "g()(x)"),
    ("kt", "return\nx", "return x"),
    ("kt", "g();\n{ x }", "g()\n{ x }"),
    ("rb", "x.each { |a,| g a }", "x.each { |a| g a }"),
    ("rb", "g '\\n'", 'g "\\n"'),
    ("rb", "g '\\\\'", "g '\\\\\\\\'"),
    ("rb", "super()", "super"),
    ("rb", "g (1), 2", "g(1); 2"),
    ("rb", "g [1]", "g[1]"),
    ("rb", "g(<<~A)\n  a\n   b\n  A", "g(<<~A)\n  a\n  b\n  A"),
    ("php", "return '\\n';", 'return "\\n";'),
    ("php", "?> a<?php ", "?>a<?php "),
    ("php", "return <<<A\n  a\n  A;", "return <<<A\n  a\n A;"),
    ("rs", "(a.f)()", "a.f()"),
    ("rs", "if a { g() } else { h() };", "if a { g() } else { h() }"),
    ("rs", "m!();", "m!()"),
    ("rs", "let a: (u8,) = g();", "let a: (u8) = g();"),
    ("rs", "m!((1,));", "m!((1));"),
    ("rs", "g(' ')", "g('\t')"),
    ("c", "g(x); return x;", "g(x); return x"),
    ("c", "return (g)(x);", "return g(x);"),
    ("c", "return SQUARE((x + 1));", "return SQUARE(x + 1);"),
    ("cpp", "decltype((x)) y = x;", "decltype(x) y = x;"),
    ("cpp", 'g(R"( a)");', 'g(R"(a)");'),
    ("java", 'g("""\n  a\n  """);', 'g("""\n  a\n""");'),
]
COSMETIC = [
    ("js", "for (;x;) {}", "for ( ; x ; ) {}"),
    ("js", "return (x.a).b", "return x.a.b"),
    ("js", "return (x?.a)", "return x?.a"),
    ("tsx", "<p>a {x}</p>", "(\n<p>\n  a {x}\n</p>\n)"),
    ("tsx", "<p>a b</p>", "<p>a\n  b</p>"),
    ("py", 'return f"{x+1}"', 'return f"{x + 1}"'),
    ("rs", "m!(a);", "m!(\n  a,\n);"),
    ("rs", "g(); // why\n", "g();"),
    ("rb", "x.each { |a, b,| a }", "x.each { |a, b| a }"),
]


def is_cosmetic(path, before, after):
    before, after = (each if isinstance(each, bytes) else each.encode() for each in (before, after))
    return compare([FileChange(path, path, before, after)]).files[0].cosmetic


def framed(extension, *bodies):
    return f"a.{extension}", *(FRAMES[extension].replace("@", body) for body in bodies)


@pytest.mark.parametrize(("extension", "before", "after"), REAL)
def test_an_edit_that_changes_behaviour_is_a_change(extension, before, after):
    assert not is_cosmetic(*framed(extension, before, after))


@pytest.mark.parametrize(("extension", "before", "after"), COSMETIC)
def test_formatting_is_not(extension, before, after):
    assert is_cosmetic(*framed(extension, before, after))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "#!/usr/bin/python2\nx = 1\n", "#!/usr/bin/python3\nx = 1\n"),
        ("a.php", "<?php f();", "\n<?php f();"),
        ("a.rb", "# frozen_string_literal: true\nX = 'a'\n", "X = 'a'\n"),
        ("a.py", "A = 1\nB = A + 1\n", "B = A + 1\nA = 1\n"),
        ("a.py", "def f(): pass\nf()\n", "f()\ndef f(): pass\n"),
        ("a.py", "class A: pass\nclass B(A): pass\n", "class B(A): pass\nclass A: pass\n"),
        ("a.js", "const a = 1\ng(a)\n", "g(a)\nconst a = 1\n"),
        ("a.php", b"<?php function f() { return '\xe9'; }", b"<?php function f() { return '\xe8'; }"),
    ],
)
def test_what_happens_as_a_file_loads_counts(path, before, after):
    assert not is_cosmetic(path, before, after)


def test_a_hoisted_function_may_move():
    assert is_cosmetic("a.js", "function f() {}\nf()\n", "f()\nfunction f() {}\n")


def test_stored_fingerprints_ignore_the_exact_marks():
    path, *sources = framed("js", "for (;x;) {}", "for (x;;) {}")
    assert len({outline(path, source.encode())[1].fingerprint for source in sources}) == 1
