"""Python: valid code that the grammar rejects, and names that are found late."""

import pytest


@pytest.mark.parametrize(
    "statement",
    [
        "yield 1, *(used() for _ in many)",
        "return *[used()], 1",
        "for _ in *many, *(used(),): pass",
        "pair = many[*(used(),), 1]",
        "return (many and\n  used())",
        "return t'{used()}'",
    ],
)
def test_current_syntax_loses_no_edge(make_project, statement):
    project = make_project({"a.py": f"def used(): ...\ndef user(many):\n    {statement}\n"})
    assert [(each.id, each.confidence) for each in project.impact("used").affected] == [
        ("a.py::user", "exact")
    ]


def test_a_star_in_a_call_outlives_the_repair(link):
    linked = link("""
        # file: a.py
        def add(a, b, c): ...
        def user(many):
            yield add(1, *(many)), *(many)  # calls: add
    """)
    assert not linked.marks("MISFIT")


def test_annotations_and_lambdas_may_name_what_is_bound_below(link):
    linked = link("""
        # file: a.py
        def make():
            first: Later = None
            show = lambda: label(count)  # calls: make.label
            class Spy:
                seen: list[Spy] = []  # references: make.Spy, make.Spy.seen
                def copy(self, other: Later) -> Spy: ...
            class Later: ...
            def label(other: Absent): ...
            count = 1
        class Tree:
            root: Leaf
            class Leaf: ...
    """)
    assert {name for _, name in linked.marks("MISSING")} == {"Absent"}


@pytest.mark.parametrize(
    "call",
    [
        'import_module(".db", __package__)',
        'import_module("..shop.db", package=__spec__.parent)',
        'import_module(".db", "app.shop")',
        'import_module(f"{__package__}.db")',
        'import_module(__package__ + ".db")',
    ],
)
def test_a_relative_import_by_a_call(link, call):
    link(f"""
        # file: app/__init__.py
        # file: app/db.py
        def query(): ...
        # file: app/shop/__init__.py
        # file: app/shop/db.py
        def query(): ...
        # file: app/shop/cart.py
        from importlib import import_module
        {call}.query()  # calls: app/shop/db.py::query
    """)


def test_a_query_set_keeps_its_class_along_a_chain(link):
    link("""
        # file: a.py
        from django.db import models
        class Orders(models.QuerySet):
            def open(self): ...
        class Tickets(models.QuerySet):
            def open(self): ...
        class Order(models.Model):
            objects = Orders.as_manager()
        Order.objects.exclude(paid=True).order_by("id").open()  # calls: Orders.open
    """)
