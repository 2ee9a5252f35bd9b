"""Product code is not taken for test code by its name alone, nor the other way round."""

import pytest
from support.repositories import write_files

CODE = "def helper(): ...\n"
TEST = "def test_it(): ...\n"


def marked(project):
    with project.graph() as graph:
        return {file.path for file in graph.files() if file.is_test}


@pytest.mark.parametrize(
    ("path", "text", "is_test"),
    [
        ("shop/ab_test.py", "class ABTest: ...", False),
        ("cli/tests.py", "def tests(): ...", False),
        ("shop/features/tests/choose.py", "def tests_for(): ...\nclass TestFile: ...", False),
        ("spec/schema.py", CODE, False),
        ("app/quiz/tests/page.tsx", "export function Page() {}", False),
        ("app/models/lab_test.rb", "class LabTest < ApplicationRecord; end", False),
        ("app/Models/LabTest.php", "<?php class LabTest extends Model {}", False),
        ("shop/tests.py", "class Prices(Case):\n    def test_it(self): ...", True),
        ("shop/tests.py", "from django.test import TestCase", True),
        ("shop/test_more.py", "class TestMore(Base): ...", True),
        ("shop/test_docs.py", "def load_tests(loader, tests, pattern): ...", True),
        ("shop/test_made.py", "def make(): ...\ntest_one = make()", True),
        ("shop/tests_e2e/e2e_test_cart.py", "class Cart(Case):\n    def test_it(self): ...", True),
        ("integration_tests/cart.py", "class Cart(Case):\n    def test_it(self): ...", True),
        ("e2e-tests/cart.ts", "test('it', () => {})", True),
        ("integration_tests/cart.py", CODE, False),
        ("integration_tests/cart.go", "package cart\nfunc Add() {}", False),
        ("lab_tests/models.py", "class Sample:\n    def test_it(self): ...", False),
        ("shop/conftest.py", CODE, True),
        ("shop/tests/prices.py", "class Prices(Case):\n    def test_it(self): ...", True),
        ("tests/helpers.py", CODE, True),
        ("src/tests/setup.ts", "export function setUp() {}", True),
        ("shop/a.test.ts", "function check() {}\nownRunner(check)", True),
        ("shop/a_test.go", "package shop\nfunc helper() {}", True),
    ],
)
def test_what_a_file_holds_has_a_say(make_project, path, text, is_test):
    assert marked(make_project({path: text})) == ({path} if is_test else set())


def test_what_only_such_product_code_uses_is_not_only_used_by_tests(make_project):
    files = {
        "shop/prices.py": "def price(): ...\n",
        "shop/tests/lab.py": "from shop.prices import price\ndef tests_due():\n    price()\n",
        "main.py": "from shop.tests.lab import tests_due\ntests_due()\n",
    }
    report = make_project(files).impact("price")
    assert ([each.id for each in report.direct], report.tests) == (["shop/tests/lab.py::tests_due"], [])


def test_updates_come_to_the_same_as_a_fresh_index(make_project):
    helpers = "from app import price\ndef test_data():\n    price()\nclass A:\n    def rare(self): ...\n"
    app = "def price(): ...\ndef run(it):\n    it.rare()\n"
    project = make_project({"app.py": app, "shop/tests/helpers.py": helpers, "checks/a.py": helpers})
    settings = "[pytest]\npython_files = checks/*.py\n"
    steps = [
        ({}, set()),
        ({"shop/tests/test_a.py": TEST}, {"shop/tests/helpers.py", "shop/tests/test_a.py"}),
        ({"shop/tests/test_a.py": CODE}, set()),
        ({"pytest.ini": settings}, {"checks/a.py"}),
        ({"checks/a.py": f"{helpers}\n{TEST}"}, {"checks/a.py"}),
        ({"pytest.ini": None}, set()),
    ]
    for files, expected in steps:
        write_files(project.root, files)
        assert marked(project) == expected
        updated = project.export(), project.impact("price")
        project.index(full=True)
        assert (project.export(), project.impact("price")) == updated
        assert bool(updated[1].tests) == bool(expected)


def test_a_folder_for_one_kind_of_tests_is_selected_and_its_helpers_are_test_code(make_project):
    files = {
        "shop/prices.py": "def price(): ...\n",
        "shop/tests_e2e/helpers.py": "from shop.prices import price\ndef buy():\n    price()\n",
        "shop/tests_e2e/e2e_test_cart.py": "from unittest import TestCase\nfrom .helpers import buy\n"
        "class Cart(TestCase):\n    def test_it(self):\n        buy()\n",
    }
    project = make_project(files)
    assert marked(project) == set(files) - {"shop/prices.py"}
    assert [each.id for each in project.impact("price").tests] == [
        "shop/tests_e2e/e2e_test_cart.py::Cart.test_it"
    ]
