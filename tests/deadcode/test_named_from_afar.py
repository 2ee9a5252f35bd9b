"""Code that only another language, a linker, a generator or a notebook's shell names is not dead."""

import json

import pytest

MAIN = "int main(void) { return 0; }\nvoid spare(void) {}\n"
JAVA = "class App {{\n{}\nstatic void spare() {{}}\npublic static void main(String[] a) {{ Shape s; }} }}"
GO = "package main\nfunc main() {}\nfunc spare() {}\n"


def native(path, caller):
    return {"main.c": MAIN + "void used(void) {}\n", path: caller}


def notebook(cell):
    cells = [{"cell_type": "code", "source": cell}]
    return {"jobs.py": "def used(): ...\ndef spare(): ...\n", "n.ipynb": json.dumps({"cells": cells})}


CASES = {
    "ctypes": native("run.py", "import ctypes\nctypes.CDLL('x').used()\n"),
    "cgo": native("run.go", 'package main\nimport "C"\nfunc main() { C.used() }\n'),
    "emscripten": native("run.js", "Module._used()\n"),
    "jni": {
        "App.java": JAVA.format("static void used() {}"),
        "n.c": 'int main(void) { GetStaticMethodID(c, "used", "()V"); int spare; }',
    },
    "blazor": {
        "P.cs": 'class P { static void Main() { js.InvokeVoidAsync("used"); } /* spare */ }',
        "site.js": "function used() {}\nfunction spare() {}\n",
    },
    "nested class in settings": {
        "App.java": JAVA.format("static class Used {}"),
        "logback.xml": '<appender class="App$Used"/>',
    },
    "permits": {
        "App.java": JAVA.format("sealed interface Shape permits Dot {}\nfinal class Dot implements Shape {}")
    },
    "linker": {"main.c": MAIN + "void SysTick_Handler(void) {}\nvoid __wrap_exit(int c) {}\n"},
    "attribute below a body": {"main.c": MAIN + "[[gnu::constructor]] static void used(void) {}\n"},
    "argument-dependent lookup": {
        "main.cpp": MAIN + "namespace shop {\nvoid to_json(json& j, const Cart& c) {}\n}\n"
    },
    "go:generate": {"main.go": GO + "//go:generate stringer -type=Pill\n\ntype Pill int\n"},
    "swag": {"main.go": GO + "// @Success 200 {object} Reply\n\ntype Reply struct{}\n"},
    "pinned pattern": {
        "main.rb": "class M\ndef go(v)\nv in {k: ^(used)}\nend\nprivate\ndef used; end\ndef spare; end\nend\n"
        "M.new.go(1)\n"
    },
    "slot": {
        "main.cpp": "class W : public QWidget {\nvoid on_save_clicked() {}\nvoid spare() {}\n};\n"
        "int main() { W w; }\n"
    },
    "type parameters": {
        "m.py": "class A: ...\nclass B: ...\nclass C: ...\ndef spare(): ...\n"
        "type X[T: A, *U = *tuple[B]] = T\n"
        "def f[T: int = C, **P = ...](): ...\nprint(X, f)\n"
    },
    "shell line": notebook("import jobs\n!echo spare {jobs.used()}"),
    "written file": notebook("%%writefile train.py\nfrom jobs import used\nused()"),
}


@pytest.mark.parametrize("case", CASES)
def test_only_what_nothing_names_is_dead(make_project, case):
    assert [each.name for each in make_project(CASES[case]).dead().dead] == ["spare"]


def test_a_function_that_another_language_calls_is_not_of_no_risk(make_project):
    project = make_project(CASES["ctypes"])
    assert (project.impact("used").risk.level, project.impact("spare").risk.level) == ("unknown", "none")
