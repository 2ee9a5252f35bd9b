"""Uses that leave no edge: they keep a symbol off the dead list, and its risk above `none`."""

import pytest
from support.repositories import commit, write_files


def test_a_library_may_call_the_public_methods_of_what_it_is_handed(judge):
    judge("""
# file: app.py
import contextlib, logging
class Connection:
    def query(self): ...
    def close(self): ...  # uncertain: is given to contextlib.closing
    def _spare(self): ...  # dead
class Quiet:
    def reset(self): ...
    def filter(self, record): ...  # uncertain: addFilter
class Kept:
    def used(self): ...
    def spare(self): ...  # dead
def connect(): return Connection()
QUIET = Quiet()
with contextlib.closing(connect()) as connection:
    connection.query()
QUIET.reset()
logging.getLogger().addFilter(QUIET)
kept = [Kept()]
kept.append(Kept())
print(Kept(), Kept().used())
""")


def test_a_class_that_a_setting_names_keeps_its_public_methods(judge):
    judge("""
# file: settings.py
INSTALLED_APPS = []
AUTH_PASSWORD_VALIDATORS = [{"NAME": "rules.Strong"}]
# file: rules.py
class Strong:
    def validate(self): ...
    def get_help_text(self): ...  # uncertain: rules.Strong
Strong().validate()
""")


def test_an_argument_need_not_be_of_its_declared_class(judge):
    judge("""
# file: app.py
class Mail:
    def send(self): ...
    def retry(self): ...
class Silent:
    def open(self): ...
    def send(self): ...  # uncertain: notify
    def retry(self): ...  # dead
def notify(channel: Mail, fallback: Mail):
    channel.send()
    fallback.retry()
silent = Silent()
silent.open()
notify(silent, Mail())
""")


def test_notebooks_fire_and_a_bare_setup_cfg(judge):
    judge("""
# file: plots.py
def show(): ...  # uncertain: report.ipynb
# file: report.ipynb
{"cells": [{"source": "from plots import *\\nshow()"}]}
# file: tool.py
import fire
def greet(): ...  # uncertain: Fire
def main(): fire.Fire()
main()
def unused(): ...  # uncertain: Fire
# file: setup.cfg
[options.entry_points]
console_scripts =
    ship = ship:App.start
# file: ship.py
class App:
    def start(self): ...
def spare(): ...  # dead
""")


def test_tests_under_the_names_that_pytest_is_given(judge):
    judge("""
# file: pytest.ini
[pytest]
python_files = check_*.py
python_functions = should_
# file: check_shop.py
def should_work(): ...
def spare(): ...  # dead
""")


SHOP = {
    "shop.py": "class Cart:\n    def badge(self): return 1\n    def spare(self): return 2\nCart()\n",
    "settings.py": "INSTALLED_APPS = []\n",
    "templates/cart.html": "{{ cart.badge }}",
}


@pytest.mark.parametrize(
    ("target", "level"), [("badge", "unknown"), ("INSTALLED_APPS", "unknown"), ("spare", "none")]
)
def test_the_risk_is_none_only_for_dead_code(make_project, target, level):
    project = make_project(SHOP)
    assert project.impact(target).risk.level == level
    assert bool(project.callers(target).gaps) == (level == "unknown")


@pytest.mark.parametrize(("line", "level"), [(1, "unknown"), (2, "none")])
def test_deleting_what_a_template_reads_is_not_without_risk(make_project, line, level):
    project = make_project(SHOP)
    commit(project.root)
    lines = SHOP["shop.py"].splitlines(keepends=True)
    write_files(project.root, {"shop.py": "".join(lines[:line] + lines[line + 1 :])})
    assert project.impact_of_diff().risk.level == level


def test_an_edited_file_is_read_again(make_project):
    project = make_project({"a.py": "def f(): ...\n", "b.py": "def g(): ...\n"})
    assert [each.name for each in project.dead().dead] == ["f", "g"]
    write_files(project.root, {"a.py": "def f(): ...  # codeintel: keep\n"})
    assert [each.name for each in project.dead().dead] == ["g"]
    write_files(project.root, {"a.py": 'def f(): ...\n""">>> g()"""\n'})
    assert [each.name for each in project.dead().dead] == ["f"]


def test_a_receiver_that_is_taken_for_a_built_in_may_be_ours(judge):
    judge("""
# file: app.py
class Page:
    def open(self): ...
    def first(self): ...
    def get(self): ...  # uncertain: look_up
    def pop(self): ...  # dead
def paged(function): return lambda: Page()
@paged
def rows() -> list: ...
def look_up(table: dict): table.get()
def show(table): look_up(table)
Page().open()
rows().first()
show(Page())
[].pop()
""")


def test_listing_a_module_finds_its_private_names(judge):
    judge("""
# file: app.py
import inspect, steps
for _, step in inspect.getmembers(steps, inspect.isfunction): step()
# file: steps.py
def _prepare(): ...  # uncertain: every name in its module
""")


def test_a_hook_of_the_test_runner_is_not_without_risk(make_project):
    project = make_project({"conftest.py": "def pytest_runtest_setup(item): ...\n"})
    assert project.impact("pytest_runtest_setup").risk.level == "unknown"


def test_what_the_target_itself_uses_is_no_implicit_use(make_project):
    project = make_project({"test_shop.py": "def helper(): ...\ndef test_it(): helper()\n"})
    assert project.impact("test_shop.py").gaps == []


def test_an_object_may_change_its_class(judge):
    judge("""
# file: door.py
class Shut:
    def knock(self): ...
    def state(self): ...  # uncertain: is stored in another object at door.py:5
class Open:
    def shut(self): self.__class__ = Shut
    def state(self): ...
door = Open()
door.shut(), door.state(), Shut().knock()
""")


@pytest.mark.parametrize(
    ("header", "member"),
    [
        ("class Bag(collections.abc.Set):", "def _from_iterable(self): ..."),
        ("class Bag(metaclass=library.Meta):", "def _prepare(self): ..."),
        ("@library.model\nclass Bag:", "def _prepare(self): ..."),
        ("class Bag(library.Base):", "class _Options: ..."),
    ],
)
def test_code_that_was_not_read_may_use_private_members(make_project, header, member):
    known = "class Plain(collections.abc.Set):\n    def _leftover(self): ...\n"
    code = f"import collections.abc, library\n{header}\n    {member}\n{known}Bag(), Plain()\n"
    assert [each.id for each in make_project({"main.py": code}).dead().dead] == ["main.py::Plain._leftover"]


@pytest.mark.parametrize(
    ("body", "use", "is_called"),
    [
        ("return getattr(target, name)", "action = pick(library.get(), sys.argv[1])\naction()", True),
        ("return getattr(target, name)", "print(pick(library.get(), sys.argv[1]))", False),
        ("Thread(target=getattr(target, name))", "pick(library.get(), sys.argv[1])", True),
        ("def run(f): f()\n    run(getattr(target, name))", "pick(library.get(), sys.argv[1])", True),
        ("print(getattr(target, name))", "pick(library.get(), sys.argv[1])", False),
    ],
)
def test_what_getattr_finds_may_be_called_elsewhere(make_project, body, use, is_called):
    project = make_project(
        {
            "picking.py": f"from threading import Thread\ndef pick(target, name):\n    {body}\n",
            "main.py": f"import sys, library\nfrom picking import pick\n{use}\n",
            "jobs.py": "class Job:\n    def start(self): ...\n    def stop(self): ...\nJob().start()\n",
        }
    )
    assert ("jobs.py::Job.stop" not in {each.id for each in project.dead().dead}) == is_called


def test_a_context_manager_that_returns_itself_stays_in_sight(make_project):
    code = "class Timer:\n    def __enter__(self): return self\n"
    code += "    def lap(self): ...\n    def reset(self): ...\n"
    project = make_project({"main.py": f"{code}with Timer() as timer: timer.lap()\n"})
    assert [each.id for each in project.dead().dead] == ["main.py::Timer.reset"]


@pytest.mark.parametrize(("build", "dead"), [("", ["shop.py::unused"]), ("[build-system]\n", [])])
def test_a_uv_project_is_a_library_only_if_it_is_built(make_project, build, dead):
    files = {"pyproject.toml": f'[project]\nname = "demo"\n{build}', "uv.lock": "version = 1\n"}
    project = make_project(files | {"shop.py": "def unused(): ...\n"})
    assert [each.id for each in project.dead().dead] == dead
