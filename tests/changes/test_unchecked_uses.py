"""A diff that may break a caller is never called harmless, though nothing can be proved."""

import pytest

FIELD = "    x: int\n"
CLASSES = {
    "dataclass": "from dataclasses import dataclass, field\n@dataclass\nclass P:\n",
    "NamedTuple": "from typing import NamedTuple\nclass P(NamedTuple):\n",
    "attrs": "import attrs\n@attrs.define\nclass P:\n",
    "pydantic": "from pydantic import BaseModel, Field\nclass P(BaseModel):\n",
}


def unchecked(report):
    return sorted({use.path for use in report.gaps if use.kind == "unchecked"})


def outcome(report):
    if report.broken:
        return "broken"
    assert not unchecked(report) or report.risk.level not in ("none", "low")
    return "may fail" if unchecked(report) else "safe"


@pytest.mark.parametrize(
    ("kind", "fields", "call", "expected"),
    [
        ("dataclass", "x: int; y: int", "P(1)", "broken"),
        ("dataclass", "x: int; y: list[int] = field(repr=False)", "P(x=1)", "broken"),
        ("dataclass", "x: int; y: int = field()", "P(x=1)", "broken"),
        ("NamedTuple", "x: int; y: int", "P(1)", "broken"),
        ("attrs", "x: int; y: int", "P(1)", "may fail"),
        ("pydantic", "x: int; y: int = Field(..., gt=0)", "P(x=1)", "may fail"),
        ("pydantic", "x: int; y: int", "P.model_validate({})", "may fail"),
        ("dataclass", "x: int; y: int", "P(**{})", "may fail"),
        ("dataclass", "y: int = 0; x: int = 0", "P(1)", "may fail"),
        ("dataclass", "z: int = 0", "P(x=1)", "broken"),
        ("dataclass", "x: int; y: int = 0", "P(1)", "safe"),
        ("dataclass", "x: int; y: list = field(default_factory=list)", "P(1)", "safe"),
        ("dataclass", "x: int; y: int = field(init=False)", "P(1)", "safe"),
        ("dataclass", "x: int; y: list = MORE[0]", "P(1)", "safe"),
        ("pydantic", "y: int = Field(3); x: int", "P(x=1)", "safe"),
    ],
)
def test_a_generated_constructor(after_edit, kind, fields, call, expected):
    head = "MORE = []\n" + CLASSES[kind]
    files = {"m.py": head + FIELD, "use.py": f"from m import P\ndef make():\n    return {call}\n"}
    body = "".join(f"    {each}\n" for each in fields.split("; "))
    report = after_edit(files, {"m.py": head + body})
    assert outcome(report) == expected


def test_a_call_that_gives_the_new_field_is_safe(after_edit):
    files = {
        "m.py": CLASSES["dataclass"] + FIELD,
        "use.py": "from m import P\ndef make():\n    return P(1)\n",
    }
    edits = {"m.py": (FIELD, FIELD + "    y: int\n"), "use.py": ("P(1)", "P(1, 2)")}
    assert outcome(after_edit(files, edits)) == "safe"


def test_a_subclass_takes_its_base_s_fields(after_edit):
    use = "from m import *\n@dataclass\nclass Q(P):\n    z: int\ndef make():\n    return Q(1, 2)\n"
    files = {"m.py": CLASSES["dataclass"] + FIELD, "use.py": use}
    assert outcome(after_edit(files, {"m.py": (FIELD, FIELD + "    y: int\n")})) == "may fail"


JAVA_USE = "class U { Object make() { return new P(1); } }"


@pytest.mark.parametrize(
    ("extension", "before", "after", "use", "is_safe"),
    [
        ("java", "record P(int x@) {}", ", int y", JAVA_USE, False),
        ("java", "import lombok.*;\n#AllArgsConstructor class P { int x; @}", "int y;", JAVA_USE, False),
        ("java", "#lombok.Data class P { final int x; @}", "final int y;", JAVA_USE, False),
        ("java", "#lombok.Data class P { final int x; @}", "int y;", JAVA_USE, True),
        ("kt", "data class P(val x: Int@)", ", val y: Int", "fun make() = P(1)", False),
        ("kt", "data class P(val x: Int@)", ", val y: Int = 0", "fun make() = P(1)", True),
        ("cs", "record P(int X@);", ", int Y", "class U { object M() => new P(1); }", False),
        ("cs", "class P { @}", "public required int Y { get; set; }", "class U { P M() => new P(); }", False),
        ("go", "package a\ntype P struct {\nx int\n@}", "y int\n", "package a\nvar v = P{1}", False),
        ("go", "package a\ntype P struct {\nx int\n@}", "y int\n", "package a\nvar v = P{x: 1}", True),
        ("rs", "struct P { x: u8, @}\nfn make() -> P { P { x: 1 } }", "y: u8", "", False),
        ("ts", "interface P { x: number; @}\nconst v: P = { x: 1 }", "y: number", "", False),
        ("ts", "interface P { x: number; @}\nconst v: P = { x: 1 }", "y?: number", "", True),
    ],
)
def test_fields_in_other_languages(after_edit, extension, before, after, use, is_safe):
    old, new = (before.replace("@", each).replace("#", "@") + "\n" for each in ("", after))
    report = after_edit({f"P.{extension}": old, f"U.{extension}": use + "\n"}, {f"P.{extension}": new})
    assert (outcome(report) == "safe") == is_safe


@pytest.mark.parametrize(
    ("before", "after", "use", "expected"),
    [
        ("a", "a, b", "f(1)", "may fail"),
        ("a", "b", "f(a=1)", "may fail"),
        ("a, b", "a", "f(1, 2)", "may fail"),
        ("db, a", "db", "f(1)", "may fail"),
        ("a", "a, b", "map(f, [])", "may fail"),
        ("a", "a, b", "f.delay(1)", "may fail"),
        ("a", "a, b=0", "f(1)", "safe"),
        ("a, b=0", "a", "f(1)", "safe"),
        ("a=0", "a", "f(1)", "safe"),
        ("a", "b", "f(1)", "safe"),
    ],
)
def test_a_decorated_callee(after_edit, before, after, use, expected):
    files = {
        "m.py": f"from lib import wrap\n@wrap\ndef f({before}):\n    return 1\n",
        "use.py": f"from m import f\ndef run():\n    return {use}\n",
    }
    assert outcome(after_edit(files, {"m.py": (f"f({before})", f"f({after})")})) == expected


def test_a_function_that_becomes_async(after_edit):
    files = {
        "m.py": "def f():\n    return 1\n",
        "use.py": "from m import f\ndef run():\n    return f() + 1\n",
    }
    assert outcome(after_edit(files, {"m.py": ("def", "async def")})) == "may fail"


def test_a_member_of_a_class_with_a_library_base(after_edit):
    files = {
        "m.py": "from lib import Base\nclass A(Base):\n    def total(self):\n        return 1\n",
        "use.py": "from m import A\ndef run():\n    return A().total()\n",
    }
    assert unchecked(after_edit(files, {"m.py": ("total", "amount")})) == ["use.py"]


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ('mock.patch("mail.send")', ["test_a.py"]),
        ('mock.patch.object(mail, "send")', ["test_a.py"]),
        ('monkeypatch.setattr("mail.send", None)', ["test_a.py"]),
        ('mock.patch("other.send")', []),
        ('mock.patch("other.mail.send")', []),
    ],
)
def test_a_string_that_names_what_was_renamed(after_edit, patch, expected):
    files = {
        "mail.py": "def send():\n    return 1\n",
        "test_a.py": f"import mail\nfrom unittest import mock\ndef test_a(monkeypatch):\n    {patch}\n",
    }
    assert unchecked(after_edit(files, {"mail.py": ("send", "deliver")})) == expected


def test_a_string_that_names_a_removed_import(after_edit):
    files = {
        "app.py": "from time import sleep\ndef run():\n    sleep(1)\n",
        "test_a.py": 'from unittest import mock\ndef test_a():\n    mock.patch("app.sleep")\n',
    }
    report = after_edit(files, {"app.py": "import time\ndef run():\n    time.sleep(1)\n"})
    assert unchecked(report) == ["test_a.py"]
    assert [test.id for test in report.tests] == ["test_a.py::test_a"]


def test_a_spy_on_a_renamed_export(after_edit):
    files = {
        "mail.ts": "export function send() {}\n",
        "a.test.ts": "import * as mail from './mail'\nit('a', () => { jest.spyOn(mail, 'send') })\n",
    }
    assert outcome(after_edit(files, {"mail.ts": ("send", "deliver")})) != "safe"


def test_a_call_that_is_meant_to_fail_is_not_broken(after_edit):
    files = {"m.ts": "export function f(a: number) {}\n", "m.py": "def f(a):\n    pass\n"}
    tests = {
        "a.test.ts": "import { f } from './m'\n// @ts-expect-error\nf()\nf()\n",
        "test_a.py": "import pytest\nfrom m import f\nwith pytest.raises(TypeError):\n    f()\n",
    }
    assert [(row.path, row.line) for row in after_edit(files, tests).broken] == [("a.test.ts", 4)]


def test_a_deleted_member_s_namesake_on_another_object_is_not_broken(after_edit):
    before = "interface P { rows: any[] }\nexport function f(p: P) {\n  return p.rows\n}\n"
    after = "interface P {}\nexport function f(p: P, other: any) {\n  return other.rows\n}\n"
    assert after_edit({"a.ts": before}, {"a.ts": after}).broken == []


def test_a_method_that_moves_to_a_class_with_its_own_field_is_not_broken(after_edit):
    method = "function add($name, $call) {\nif ($call) { $this->calls[$name] = $call; }\nlog($name, 1);\n}\n"
    before = f"<?php\nclass A {{\nprotected $calls = [];\n{method}function stay() {{}}\n}}\n"
    edits = {
        "A.php": "<?php\nclass A {\nfunction stay() {}\n}\n",
        "B.php": f"<?php\nclass B {{\nprotected array $calls = [];\n{method.replace('1', '2')}}}\n",
    }
    assert after_edit({"A.php": before}, edits).broken == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('namedtuple("P", "x y")', 'namedtuple("P", "x y z")', "may fail"),
        ('namedtuple("P", ["x", "y"])', 'namedtuple("P", ["x"])', "may fail"),
        (
            'NamedTuple("P", [("x", int), ("y", int)])',
            'NamedTuple("P", [("y", int), ("x", int)])',
            "may fail",
        ),
        ('namedtuple("P", "x y")', 'namedtuple("P", "x y z", defaults=[0])', "safe"),
        ('namedtuple("P", "x y")', 'namedtuple("P", "x, y")', "safe"),
    ],
)
def test_a_class_made_by_a_call(after_edit, old, new, expected):
    head = "from collections import namedtuple\nfrom typing import NamedTuple\n"
    files = {"m.py": f"{head}P = {old}\n", "use.py": "from m import P\ndef make():\n    return P(1, 2)\n"}
    assert outcome(after_edit(files, {"m.py": (old, new)})) == expected


@pytest.mark.parametrize("target", ['f"{M}.send"', 'M + ".send"', '"%s.send" % M', 'f"{M}.send.retries"'])
def test_renaming_what_a_built_string_patches(after_edit, target):
    test = f'from unittest import mock\nM = "mail"\ndef test_it():\n    with mock.patch({target}): ...\n'
    report = after_edit({"mail.py": "def send(): ...\n", "test_a.py": test}, {"mail.py": ("send", "post")})
    assert report.risk.level == "unknown" and "test_a.py" in {use.path for use in report.gaps}


@pytest.mark.parametrize(
    ("path", "text", "edit"),
    [
        ("a.ts", "export function f() {}\n", ("{}\n", "{}\nexport function g() { return 1 }\n")),
        ("a.go", "package a\nfunc F() {}\n", ("{}\n", "{}\nfunc G() int { return 1 }\n")),
        (
            "A.java",
            "import java.util.List;\nclass A { List<A> f() { return null; } }",
            ("util.List", "util.*"),
        ),
    ],
)
def test_a_new_export_or_a_wider_import_is_harmless(after_edit, path, text, edit):
    assert after_edit({path: text}, {path: edit}).risk.level in ("none", "low")
