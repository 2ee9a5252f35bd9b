import random
import subprocess
import sys

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.liveness.analysis import find_dead, left_dead
from codeintel.indexing.overlay import overlay


def test_cycles_helpers_and_namesakes_are_dead(judge):
    judge("""
        # file: old.py
        def parse(): ...  # dead: nothing uses it
        def ping(): pong(), helper()  # dead: used only by dead code: pong
        def pong(): ping()  # dead
        def helper(): ...  # dead: ping
        def again(): again()  # dead: itself
        class Unused:  # dead
            def __len__(self): return 0
            def run(self): ...
        LIMIT = 3  # dead
        # file: main.py
        def parse(): ...
        class Job:
            def run(self): ...
            def stop(self): ...  # dead
        parse(), Job().run()
    """)


def test_an_unknown_receiver_keeps_only_the_namesakes_in_live_classes(judge):
    judge("""
        # file: main.py
        import pickle
        class Cat:
            def speak(self): ...
        class Dog:
            def speak(self): ...
        class Dodo:  # dead
            def speak(self): ...
        print(Cat, Dog)
        pickle.loads(b"").pets[0].speak()
    """)


def test_overrides_accessors_and_inherited_tests_live_with_their_class(judge):
    judge("""
        # file: main.py
        class Base:
            def run(self): self.step()
            def step(self): ...
            @property
            def size(self): return 1
            @size.setter
            def size(self, value): ...
        class Real(Base):
            def step(self): ...
        class Never(Base):  # dead
            def step(self): ...
        Real().run()
        Real().size = 2
        # file: tests/test_it.py
        class Checks:
            def test_one(self): ...
        class TestInherited(Checks): ...
        def unused_helper(): ...  # dead
    """)


def test_a_method_that_replaces_an_attribute_of_its_base_is_not_dead(make_project):
    project = make_project("""
        # file: main.py
        class Base:
            def __init__(self):
                if not hasattr(self, "_p" + "ut"):
                    self._put = print
            def run(self): self._put()
        class Real(Base):
            def _put(self): ...
        Real().run()
    """)
    assert project.dead().dead == []


def test_what_only_tests_use_stands_apart(judge):
    judge("""
        # file: app.py
        def old(): helper()  # uncertain: only tests use it
        def helper(): ...  # uncertain: only tests use it
        # file: test_app.py
        import app
        def test_old(): app.old()
    """)


def test_an_import_is_no_use_but_must_be_removed_too(judge):
    result = judge("""
        # file: tools.py
        def spare(): ...  # dead: imported, but never used
        # file: main.py
        from tools import spare
    """)
    assert result.dead[0].also_remove == ["main.py:1"]


def test_a_constant_whose_making_may_matter_is_uncertain(judge):
    judge("""
        # file: main.py
        import atexit, re
        def _bye(): ...  # uncertain: HOOK
        HOOK = atexit.register(_bye)  # uncertain: calls atexit.register
        PATTERN = re.compile("f(x)")  # dead
        LOW, HIGH = 1, 2  # uncertain: shares its line
        print(LOW)
    """)


def test_what_a_deletion_would_leave_dead(make_project):
    project = make_project("""
        # file: main.py
        def shared(): ...
        def own(): ...
        def tested(): ...
        def already(): ...
        def feature(): shared(), own(), tested()
        feature(), shared()
        # file: test_main.py
        import main
        def test_it(): main.tested()
    """)
    with project.graph() as graph:
        left = left_dead(Codebase(project, graph), [graph.by_id("main.py::feature").node])
    assert [each.name for each in left.dead] == ["own"]
    assert [each.name for each in left.uncertain] == ["tested"]


def test_an_overlay_is_judged_by_its_own_contents(make_project):
    project = make_project({"main.py": "def f(): ...\ndef g(): ...  # codeintel: keep\nf()\n"})
    contents = {"main.py": b"def f(): ...\ndef g(): ...\n"}
    with project.graph() as graph:
        other = overlay(graph, contents)
        found = find_dead(Codebase(project, other, contents))
        other.close()
    assert [each.name for each in found.dead] == ["f", "g"]
    assert project.dead().dead == []


def test_the_list_is_exactly_what_a_random_program_never_runs(make_project):
    rng = random.Random(4)
    calls = {f"f{n}": [f"f{m}" for m in rng.sample(range(120), rng.randint(0, 2))] for n in range(120)}
    source = "ran = set()\n" + "".join(
        f"def {name}():\n    if {name} not in ran:\n        ran.add({name})\n"
        + "".join(f"        {callee}()\n" for callee in callees)
        for name, callees in calls.items()
    )
    source += "".join(f"f{n}()\n" for n in range(12)) + "print(*[f.__name__ for f in ran])\n"
    ran = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True).stdout
    dead = {each.name for each in make_project({"main.py": source}).dead().dead}
    assert dead == calls.keys() - set(ran.split()) != set()


def test_a_package_that_the_product_imports_is_no_test_code_whatever_its_name(judge):
    judge("""
# file: main.py
from spec.parser import parse
parse()
# file: spec/parser.py
from spec.tokens import split
def parse(): split()
# file: spec/tokens.py
from text import strip
def split(): test_bit()
def test_bit(): strip()
# file: text.py
def strip(): ...
def pad(): ...  # uncertain: only tests
# file: spec/test_text.py
from text import pad
def test_pad(): pad()
""")
