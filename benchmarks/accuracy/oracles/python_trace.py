"""Run a test suite under sys.setprofile and save raw observations for python_truth.py.

In the project's root, with Python 3.11: python_trace.py OUT.json (pytest | SCRIPT.py) ARGS...
"""

import dis
import gc
import json
import os
import runpy
import sys
import threading
import types
import unittest.suite
from collections.abc import Iterator
from typing import Any

ROOT = os.getcwd() + os.sep
CALLS = {dis.opmap[n] for n in ("CALL", "PRECALL", "CALL_FUNCTION_EX") if n in dis.opmap}
RESUMABLE = 0x20 | 0x80 | 0x200  # generator, coroutine, async generator

# The hook runs on every call, so its state is in globals. Code objects are known by their id().
local: dict[int, bool] = {}  # whether it is in the repository
codes: dict[int, types.CodeType] = {}  # keeps ids from being reused
generated: dict[int, list[types.FunctionType]] = {}  # the functions of a wrapper compiled at run time
seen: set[tuple[int, ...]] = set()
observed: list[dict[str, Any]] = []
classes: dict[int, type] = {}
by_test: dict[str, set[int]] = {}
outside_tests: set[int] = set()
ran = outside_tests  # where executed code is noted right now
test = outside_tests  # the set of the running test file
importing = 0


def relative(filename: str) -> str | None:
    return filename[len(ROOT) :] if filename.startswith(ROOT) and filename.endswith(".py") else None


def code_key(code: types.CodeType) -> list[object] | None:
    path = relative(code.co_filename)
    return [path, code.co_firstlineno, code.co_name] if path else None


def class_key(cls: type) -> list[str] | None:
    module = sys.modules.get(str(type.__getattribute__(cls, "__dict__").get("__module__")))
    path = type(module) is types.ModuleType and relative(vars(module).get("__file__") or "")
    return [path, type.__getattribute__(cls, "__qualname__")] if path else None


def site(frame: types.FrameType) -> dict[str, Any]:
    code, at = frame.f_code, frame.f_lasti
    raw = code.co_code
    while at > 0 and raw[at] == 0:  # step back over inline caches
        at -= 2
    line, end_line, _, end_column = list(code.co_positions())[at // 2]
    return {"caller": code_key(code), "line": line, "end": [end_line, end_column], "call": raw[at] in CALLS}


def wrapped(value: Any) -> Iterator[types.CodeType]:
    """The functions behind a decorator's result, found without running any of the project's code."""
    for _ in range(12):
        if type(value) is types.FunctionType:
            yield value.__code__
        try:
            value = object.__getattribute__(value, "__dict__")["__wrapped__"]
        except Exception:
            return


def note(frame: types.FrameType, back: types.FrameType) -> None:
    code = frame.f_code
    record = site(back)
    record.update(callee=code_key(code), name=code.co_name, resumed=bool(code.co_flags & RESUMABLE))
    values = frame.f_locals
    first = values.get(code.co_varnames[0]) if code.co_argcount else None
    if code.co_name in ("__init__", "__new__", "__call__"):
        is_class = issubclass(type(first), type)
        cls = type(first) if code.co_name == "__init__" else first if is_class else None
        if cls is not None and code.co_argcount:
            record.update(cls=class_key(cls), cls_name=type.__getattribute__(cls, "__name__"))
            classes[id(cls)] = cls
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    behind = [values.get(name) for name in code.co_freevars + keywords]
    if code.co_name == "__call__":
        behind.append(first)
    elif record["call"] and code.co_filename.startswith("<") and not code.co_name.startswith(("<", "__")):
        if id(code) not in generated:
            generated[id(code)] = [r for r in gc.get_referrers(code) if type(r) is types.FunctionType]
        behind += generated[id(code)]
    record["behind"] = [key for value in behind for key in map(code_key, wrapped(value)) if key]
    observed.append(record)


def know(code: types.CodeType) -> bool:
    codes[id(code)] = code
    local[id(code)] = inside = relative(code.co_filename) is not None
    return inside


def profile(frame: types.FrameType, event: str, arg: Any) -> None:
    global ran, importing
    if event == "call":
        code = frame.f_code
        key = id(code)
        if code.co_name == "<module>" and not code.co_filename.startswith("<"):
            importing += 1
            ran = outside_tests
        inside = local.get(key)
        if inside or (inside is None and know(code)):
            ran.add(key)
        back = frame.f_back
        if back is not None and local.get(id(back.f_code)):
            pair = (id(back.f_code), back.f_lasti, key)
            if pair not in seen:
                seen.add(pair)
                codes[key] = code
                note(frame, back)
    elif event == "c_call":
        key = id(frame.f_code)
        if local.get(key) and (key, frame.f_lasti) not in seen:
            seen.add((key, frame.f_lasti))
            observed.append({**site(frame), "callee": None, "name": arg.__name__, "native": True})
    elif importing and event == "return":
        code = frame.f_code
        if code.co_name == "<module>" and not code.co_filename.startswith("<"):
            importing -= 1
            if not importing:
                ran = test


def enter(filename: str | None) -> None:
    global ran, test, importing
    path = filename and relative(os.path.abspath(filename))
    importing = 0
    ran = test = by_test.setdefault(path, set()) if path else outside_tests
    sys.setprofile(profile)  # a RecursionError in a test switches the hook off


class Plugin:
    def pytest_runtest_protocol(self, item: Any) -> None:
        enter(str(item.path))

    def pytest_runtest_logfinish(self) -> None:
        enter(None)


def follow_unittest() -> None:
    suite: Any = unittest.suite.TestSuite
    results: Any = unittest.TestResult
    set_up, stop = suite._handleClassSetUp, results.stopTestRun

    def before_each(self: Any, case: Any, result: Any) -> Any:
        enter(getattr(sys.modules.get(type(case).__module__), "__file__", None))
        return set_up(self, case, result)

    def after_all(self: Any) -> None:
        enter(None)
        stop(self)

    suite._handleClassSetUp, results.stopTestRun = before_each, after_all


def hierarchy() -> Iterator[list[list[str]]]:
    todo: list[type] = [object]
    visited = set()
    while todo:
        subclasses: list[type] = type.__subclasses__(todo.pop())
        for cls in subclasses:
            if id(cls) not in visited:
                visited.add(id(cls))
                classes[id(cls)] = cls
                todo.append(cls)
    for cls in classes.values():
        if class_key(cls):
            yield [key for key in map(class_key, type.__getattribute__(cls, "__mro__")) if key]


def main() -> None:
    out, program, *args = sys.argv[1:]
    pid = os.getpid()
    if program == "pytest":
        import pytest
    threading.setprofile(profile)
    sys.setprofile(profile)
    try:
        if program == "pytest":
            pytest.main(["-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *args], [Plugin()])
        else:
            follow_unittest()
            sys.argv = [program, *args]
            runpy.run_path(os.path.abspath(program), run_name="__main__")
    except SystemExit:
        pass
    sys.setprofile(None)
    if os.getpid() == pid:
        with open(out, "w") as file:
            json.dump(
                {
                    "observed": observed,
                    "mro": list(hierarchy()),
                    "other": [code_key(codes[k]) for k in outside_tests],
                    "tests": {p: [code_key(codes[k]) for k in s] for p, s in by_test.items()},
                },
                file,
            )


if __name__ == "__main__":
    main()
