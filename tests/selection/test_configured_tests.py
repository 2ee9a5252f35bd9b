"""Tests that only the runner's settings, or inheritance, bring into a run."""

import pytest

SHOP = {"shop.py": "def price(): ...\ndef ship(): ...\n", "tests/test_other.py": "def test_other(): ...\n"}


@pytest.mark.parametrize(
    ("settings", "argument", "code"),
    [
        ("python_files = test_*.py check_*.py", "check_shop.py::test_it", "def test_it(): price()"),
        ("python_functions =\n  test\n  should_", "tests/test_shop.py", "def should_work(): price()"),
        ("addopts = --doctest-modules", "cart.py", 'def total():\n    """>>> total()"""\n    price()'),
    ],
)
def test_pytest_settings_add_tests(make_project, settings, argument, code):
    path = argument.partition("::")[0]
    files = {"pytest.ini": f"[pytest]\n{settings}\n", path: f"from shop import price\n{code}\n"}
    project = make_project(SHOP | files)
    assert project.tests("price").commands[0].arguments == [argument]
    assert not project.tests("ship").tests


def test_an_inherited_test_runs_under_the_fixtures_of_its_heir(make_project):
    project = make_project("""
# file: shop.py
def price(): ...
# file: tests/contract.py
class Contract:
    def test_it(self): ...
# file: tests/test_shop.py
import shop
from contract import Contract
def setUpModule(): shop.price()
class TestShop(Contract): ...
""")
    assert [test.id for test in project.tests("price").tests] == ["tests/test_shop.py::TestShop.test_it"]


def test_a_prompt_inside_a_string_is_no_doctest(make_project):
    project = make_project(
        {
            "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
            "cli.py": 'def ask(): print("\\n>>> Name?")\n',
        }
    )
    assert project.tests("ask").total_tests == 0


@pytest.mark.parametrize("name", ["pytest.toml", ".pytest.toml", ".pytest.ini"])
def test_each_of_pytest_s_own_files_may_name_tests(make_project, name):
    pattern = '["check_*.py"]' if name.endswith(".toml") else "check_*.py"
    test = "from shop import price\ndef test_it(): price()\n"
    project = make_project(SHOP | {name: f"[pytest]\npython_files = {pattern}\n", "check_shop.py": test})
    assert project.tests("price").commands[0].arguments == ["check_shop.py::test_it"]
    assert {each.name for each in project.dead().dead} == {"ship"}
