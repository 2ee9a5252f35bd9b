"""What a library hands back may be the object that it was given."""

import pytest

CLASSES = """
import contextlib, unittest
from contextlib import ExitStack, contextmanager
from library import Proxy
class Watch:
    def save(self): ...
class Other:
    def save(self): ...
class Manager:
    def __enter__(self): return Watch()
@contextmanager
def watching():
    yield Watch()
"""


@pytest.mark.parametrize("manager", ["watching()", "Manager()", "contextlib.closing(Watch())"])
@pytest.mark.parametrize("enter", ["ExitStack().enter_context", "unittest.TestCase().enterContext"])
def test_entering_a_context_by_a_call_gives_what_with_would(make_project, enter, manager):
    project = make_project({"a.py": f"{CLASSES}def run():\n    w = {enter}({manager})\n    w.save()\n"})
    assert [each.id for each in project.callers("Watch.save").callers] == ["a.py::run"]
    assert not project.callers("Other.save").callers


@pytest.mark.parametrize(("argument", "count"), [("Watch()", 1), ("'text'", 0)])
def test_a_library_class_may_stand_for_its_argument(make_project, argument, count):
    project = make_project({"a.py": f"{CLASSES}def run():\n    Proxy({argument}).save()\n"})
    assert len(project.callers("Watch.save").possible) == count
