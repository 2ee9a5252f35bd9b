"""Edits that keep every definition's name and parameters, and still break its users."""

import pytest

SIZED = "class A:\n    def __init__(self):\n        self.size = 1\n"
HOOK = "class A:\n    def step(self):\n        return 1\n    def run(self):\n        return self.step()\n"
SUBCLASS = "class B(A):\n    def step(self):\n        return 2\n"
SETTER = "    @f.setter\n    def f(self, value): ...\n"
DATA = "from dataclasses import dataclass\n@dataclass\nclass A:\n    size: int = 0\n"
MANAGER = "import contextlib\n@contextlib.contextmanager\ndef A():\n    yield\n"
BOUND = "class A:\n    @classmethod\n    def f(cls): ...\n"
METHOD = "export class A { f() {} }\n"
SHAPE = "export type A = { x: number }\n"
PROPS = "export function A({ x }: { x: number }) {}\n"


def failing(after_edit, suffix, library, use, edit):
    head = "from lib import A\n" if suffix == "py" else "import { A } from './lib'\n"
    report = after_edit(
        {f"lib.{suffix}": library, f"use.{suffix}": f"{head}{use}\n"}, {f"lib.{suffix}": edit}
    )
    paths = {use.path for use in report.gaps if use.kind == "unchecked"} | {row.path for row in report.broken}
    assert not paths or report.risk.level in ("unknown", "high")
    return {path.partition(".")[0] for path in paths}


@pytest.mark.parametrize(
    ("suffix", "library", "use", "edit"),
    [
        ("py", SIZED, "print(A().size)", ("size", "length")),
        ("py", SIZED, "class B(A):\n    def f(self):\n        return self.size", ("size", "length")),
        ("py", HOOK, SUBCLASS, ("step", "stage")),
        ("py", HOOK, SUBCLASS, ("step(self)", "step(self, fast=False)")),
        ("py", "class A:\n    @property\n    def f(self): ...\n" + SETTER, "A().f = 2", (SETTER, "")),
        ("py", DATA, "A(1)", ("@dataclass\n", "")),
        ("py", DATA, "A(1)", ("@dataclass\n", "@dataclass(kw_only=True)\n")),
        ("py", MANAGER, "with A(): ...", ("@contextlib.contextmanager\n", "")),
        ("py", BOUND, "A.f()", ("    @classmethod\n", "")),
        ("py", "class A(Exception): ...\n", "raise A", ("(Exception)", "")),
        ("py", "def A(): ...\n", "A()", ("def A(): ...", "A = 1")),
        ("ts", METHOD, "new A().f()", ("f()", "private f()")),
        ("ts", METHOD, "new A().f()", ("f()", "static f()")),
        ("ts", METHOD, "new A()", ("class", "abstract class")),
        ("ts", SHAPE, "export const a: A = { x: 1 }", ("number", "number; y: number")),
        ("ts", SHAPE, "export const f = (a: A) => a.x", ("x:", "y:")),
        ("ts", PROPS, "A({ x: 1 })", ("number", "number; y: number")),
        ("ts", "export const A = { f() {}, size: 2 }\n", "console.log(A.size)", ("size", "length")),
    ],
)
def test_the_user_may_fail(after_edit, suffix, library, use, edit):
    assert failing(after_edit, suffix, library, use, edit) == {"use"}


@pytest.mark.parametrize(
    ("suffix", "library", "use", "edit"),
    [
        ("py", SIZED, "print(A())", ("size", "length")),
        ("py", SIZED, "print(A().size)", ("self.size = 1", "pass\n    size = 1")),
        ("py", HOOK, SUBCLASS.replace("self", "self, **options"), ("step(self)", "step(self, fast=False)")),
        ("py", BOUND, "A().f()", ("    @classmethod\n", "")),
        ("py", "class A(object): ...\n", "A()", ("(object)", "")),
        ("ts", "export class A { f() {} g() { this.f() } }\n", "new A().g()", ("f() {}", "private f() {}")),
        ("ts", SHAPE, "export const a: A = { x: 1 }", ("number", "number; y?: number")),
        ("ts", PROPS, "A({ x: 1 })", ("{}", "{ let local: { y: number } }")),
    ],
)
def test_nothing_fails(after_edit, suffix, library, use, edit):
    assert failing(after_edit, suffix, library, use, edit) == set()


def test_a_name_that_is_no_longer_imported(after_edit):
    line = "import { join } from 'path'\n"
    assert failing(after_edit, "ts", line + "export const A = () => join()\n", "A()", (line, "")) == {"lib"}


def test_an_override_that_became_an_overload(after_edit):
    files = {"A.java": "class A { void f() {} }", "B.java": "class B extends A { @Override void f() {} }"}
    report = after_edit(files, {"A.java": ("f()", "f(int x)")})
    assert [use.path for use in report.gaps if use.kind == "unchecked"] == ["B.java"]


def test_a_name_in_the_settings_counts_however_many_users_were_updated(after_edit):
    users = "".join(f"def user{n}():\n    return start() + {n}\n" for n in range(6))
    files = {"app.py": "def start():\n    return 1\n" + users, "serverless.yml": "handler: app.start\n"}
    assert after_edit(files, {"app.py": ("start", "begin")}).risk.level == "unknown"


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("import os", False),
        ("from __future__ import annotations", False),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from plugins import Plugin", False),
        ("from typing import TYPE_CHECKING\nif not TYPE_CHECKING:\n    import plugins", True),
        ("import readline", True),
        ("from plugins import Plugin", True),
    ],
)
def test_which_unused_imports_may_have_an_effect(after_edit, line, runs):
    report = after_edit({"a.py": "def f(): ...\n"}, {"a.py": f"{line}\ndef f(): ...\n"})
    assert any(change.runs_on_import for change in report.changes) == runs


def test_a_lookup_on_some_object_is_no_use_of_the_file_s_functions(after_edit):
    code = "def f():\n    return 1\ndef pick(row, key):\n    return getattr(row, key), f()\n"
    assert after_edit({"a.py": code}, {"a.py": ("1", "2")}).risk.level == "low"


@pytest.mark.parametrize(("path", "level"), [(".pre-commit-config.yaml", "none"), ("config.yaml", "unknown")])
def test_the_settings_of_housekeeping_tools_put_no_code_at_risk(after_edit, path, level):
    assert after_edit({"a.py": "x = 1\n", path: "a: 1\n"}, {path: "a: 2\n"}).risk.level == level


def test_a_planned_rename_lists_the_settings_that_name_a_function_with_callers(repository):
    code = "def start(): ...\ndef stop(): ...\ndef go():\n    return start(), stop()\n"
    project = repository({"app.py": code, "serverless.yml": "handler: app.start\n"})
    (named,), (other,) = (project.what_if(name, actions=["rename"]).approaches for name in ("start", "stop"))
    assert (named.risk.level, [row.path for row in named.checks]) == ("unknown", ["serverless.yml"])
    assert (other.risk.level, other.checks) == ("low", [])


@pytest.mark.parametrize(("name", "is_certain"), [("status", True), ("save", False)])
def test_a_deleted_method_of_a_model_breaks_unless_its_base_has_one(after_edit, name, is_certain):
    method = f"    def {name}(self): ...\n"
    library = (
        f"from django.db import models\nclass A(models.Model):\n{method}    def run(self): self.{name}()\n"
    )
    use = f"from lib import A\ndef go():\n    A().{name}()\n"
    report = after_edit({"lib.py": library, "use.py": use}, {"lib.py": (method, "")})
    assert {row.path for row in report.broken} == ({"lib.py", "use.py"} if is_certain else set())
    assert report.risk.level in ("unknown", "high")
