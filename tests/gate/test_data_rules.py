import shutil

import pytest
from support.ledger import FILES, SCHEMA
from support.shop import LESSON, lesson

from codeintel import Project
from codeintel_cli.launch import run

RULES = ".lessons/data.md"
MODELS = """\
from django.db import models


class Order(models.Model):
    tenant_id = models.IntegerField()
    total = models.IntegerField()
"""


def code(*lines):
    return "def run(db, x):\n" + "".join(f"    {line}\n" for line in lines)


def outcomes(shop, diff="main"):
    return sorted({(finding.rule, finding.cleared_by) for finding in shop.project.check(diff).findings})


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("\"SELECT id FROM orders WHERE tenant_id = %s AND status = 'a b'\"", []),
        ('f"SELECT id FROM orders WHERE tenant_id = {x} AND id IN ({x}) ORDER BY {x} LIMIT {x}"', []),
        ('f"SELECT {x} FROM products WHERE {x}"', []),
        ('f"SELECT email FROM users WHERE {x}"', []),
        ('f"INSERT INTO orders ({x}) VALUES ({x})"', []),
        ('f"SELECT * FROM stats_{x}"', []),
        ('f"SELECT {x} FROM audit_log {x} FOR UPDATE"', []),
        ('"SELECT users, orders FROM elsewhere"', []),
        (
            '"SELECT id FROM orders WHERE tenant_id = %s::int AND total BETWEEN %s AND coalesce(%s, 1) * %s"',
            [],
        ),
        ('"SELECT id FROM orders WHERE tenant_id = sqlc.arg(tenant)"', []),
        ('f"SELECT {x} FROM orders WHERE tenant_id = ? AND ({x})"', []),
        ('f"UPDATE orders SET total = 1, {x} WHERE tenant_id = ?"', []),
        ('f"UPDATE orders SET {x} WHERE id = ?"', [("filtered_by", "waive")]),
        ('f"UPDATE users SET {x} RETURNING *"', [("never_selected", "fix"), ("read_only", "approve")]),
        ('f"SELECT lower({x}) FROM users"', [("never_selected", "approve")]),
        ("\"DELETE FROM 'audit_log' ORDER BY id LIMIT 1\"", [("read_only", "fix")]),
        ('"EXPLAIN ANALYZE UPDATE audit_log a, products p SET a.actor = 1"', [("read_only", "fix")]),
        ('"INSERT INTO products TABLE users"', [("never_selected", "fix")]),
        ('"DROP TABLE audit_log"', [("read_only", "waive")]),
        ('"SELECT id FROM orders WHERE tenant_id = ? OR total > 5"', [("filtered_by", "waive")]),
        ('"SELECT amount FROM revenue"', [("filtered_by", "waive")]),
        ('"SELECT * FROM " + "users"', [("never_selected", "fix")]),
        ('f"DELETE FROM audit_log WHERE {x}"', [("read_only", "fix")]),
        ('f"SELECT id FROM orders WHERE tenant_id = 1 {x}"', [("filtered_by", "approve")]),
        ('f"SELECT id FROM orders WHERE {x}"', [("filtered_by", "approve")]),
        ('"SELECT totl FROM orders WHERE tenant_id = 1"', [("filtered_by", "approve")]),
        ('"SELECT id FROM orders WHERE tenant_id = = 1"', [("filtered_by", "approve")]),
        ('f"SELECT {x} FROM users"', [("never_selected", "approve")]),
        ('f"UPDATE users SET {x} = 1"', [("read_only", "approve")]),
        ('f"DELETE FROM audit_{x}"', [("read_only", "approve")]),
    ],
)
def test_a_query_in_code_is_held_to_the_rules(make_shop, query, expected):
    shop = make_shop(files=FILES)
    shop.write({"db.py": code(f"db.execute({query})")})
    assert outcomes(shop) == expected


def test_clauses_that_are_added_later_are_taken_into_account(make_shop):
    shop = make_shop(files=FILES)
    for start, clause, expected in [
        ("WHERE tenant_id = ?", "AND total > ?", []),
        ("WHERE tenant_id = ?", "OR total > ?", [("filtered_by", "approve")]),
        ("", "WHERE tenant_id = ?", [("filtered_by", "approve")]),
    ]:
        shop.write({"db.py": code(f'q = "SELECT id FROM orders {start}"', f'q += " {clause}"', "db.run(q)")})
        assert outcomes(shop) == expected
    shop.approve()
    assert outcomes(shop) == []


def test_a_sql_file_is_judged_but_migrations_schemas_and_tests_are_not(make_shop):
    shop, wipe = make_shop(files=FILES), "DELETE FROM audit_log;\n"
    test = f'def test_a(db):\n    db.execute("{wipe.strip()}")\n'
    shop.write({"migrations/002_a.sql": wipe, "schema.sql": SCHEMA + wipe, "tests/seed.sql": wipe})
    shop.write({"tests/test_db.py": test})
    assert outcomes(shop) == outcomes(shop, None) == []
    shop.write({"reports/all.sql": "-- everything\nSELECT 1 FROM products;\nSELECT * FROM orders;\n"})
    (finding,) = shop.project.check("main").findings
    assert (finding.lesson, finding.path, finding.line) == ("PIT-tenant", "reports/all.sql", 3)
    assert shop.approve(waive=True).records == []


def test_a_number_alone_does_not_make_a_file_a_migration(make_shop):
    shop, wipe = make_shop(files=FILES), "DELETE FROM audit_log;\n"
    shop.write({"db/1_start.sql": "CREATE TABLE a (b int);", "db/2_tidy.sql": wipe, "sql/V3__tidy.sql": wipe})
    shop.write({"reports/2024_sales.sql": wipe})
    assert [finding.path for finding in shop.project.check("main").findings] == ["reports/2024_sales.sql"]


def test_a_file_whose_queries_could_not_be_read_does_not_pass(make_shop, monkeypatch):
    shop = make_shop(files=FILES)
    shop.project.index()
    shop.write({"db.py": code('db.execute("DELETE FROM audit_log")')})
    monkeypatch.setattr("codeintel.resources.data.sql.in_string", None)
    assert ("read_only", "approve") in outcomes(shop)


def test_queries_are_read_where_a_copied_checkout_now_is(make_shop, tmp_path_factory):
    shop = make_shop(files=FILES)
    shop.project.index()
    copy = shutil.copytree(shop.project.root, tmp_path_factory.mktemp("copy") / "shop")
    (copy / "db.py").write_text(code('db.execute("DELETE FROM audit_log")'))
    assert [finding.rule for finding in Project(copy).check("main").findings] == ["read_only"]


def test_a_diff_answers_for_what_it_brings_even_through_the_schema(make_shop):
    old = code('db.execute("SELECT * FROM users")', 'db.execute("SELECT * FROM people")')
    view = "CREATE VIEW people AS SELECT email FROM users;\n"
    shop = make_shop(files=FILES | {"db.py": old, "views.sql": view})
    shop.edit("db.py", "def run", "import os\n\n\ndef run")
    assert (shop.found(), shop.found(None)) == ([], ["never_selected"])
    shop.edit("views.sql", "email", "*")
    assert [finding.line for finding in shop.project.check("main").findings] == [6]


def test_a_change_cannot_pass_by_weakening_its_rule(make_shop):
    shop = make_shop(files=FILES)
    shop.edit(RULES, "filtered_by: tenant_id", "filtered_by: id")
    shop.write({"db.py": code('db.execute("SELECT total FROM orders WHERE id = 1")')})
    assert outcomes(shop) == [("filtered_by", "approve"), ("rule_retired", "approve")]


@pytest.mark.parametrize(
    ("anchor", "rule"), [("billing.py::charge", "read_only: true"), ("table:products", "filtered_by: shop")]
)
def test_a_rule_that_can_guard_nothing_is_a_finding(make_shop, anchor, rule):
    shop = make_shop(files=FILES)
    shop.write({LESSON: lesson(rule, anchor=anchor)})
    assert shop.found() == ["missing_anchor"]


@pytest.mark.parametrize(
    ("anchor", "rule", "call", "expected"),
    [
        ("table:shop_order", "read_only: true", "filter(total=x)", None),
        ("table:shop_order", "read_only: true", "create(total=x)", "fix"),
        ("table:shop_order", "read_only: true", "filter(total=x).delete()", "fix"),
        ("column:shop_order.total", "read_only: true", "filter(total=x).update(tenant_id=x)", None),
        ("column:shop_order.total", "read_only: true", "update(total=x)", "fix"),
        ("table:shop_order", "filtered_by: tenant_id", "filter(total=x)", "approve"),
        ("table:shop_order", "filtered_by: tenant_id", "filter(total=x).filter(tenant_id=x)", None),
        ("column:shop_order.total", "never_selected: true", "values('total')", "approve"),
        ("column:shop_order.total", "never_selected: true", "values('tenant_id')", None),
    ],
)
def test_an_orm_s_queries(make_shop, anchor, rule, call, expected):
    shop = make_shop(rule, anchor=anchor, files={"shop/models.py": MODELS})
    shop.write({"shop/jobs.py": "from shop.models import Order\n\n\n" + code(f"Order.objects.{call}")})
    verdict = shop.project.check("main")
    assert [finding.cleared_by for finding in verdict.findings] == [expected] * bool(expected)
    assert any("not verified for 1 query" in note for note in verdict.notes) != rule.startswith("read_only")


def test_a_lesson_is_headed_once_whatever_its_remedies(make_shop, capsys):
    shop = make_shop(files=FILES)
    shop.write({"a.py": code('db.execute("TRUNCATE audit_log")', 'db.execute(f"UPDATE users SET {x}")')})
    shop.write({"b.py": code('db.execute("ALTER TABLE audit_log RENAME COLUMN actor TO who")')})
    assert run(["-C", str(shop.root), "check", "--diff", "main"]) == 1
    printed = capsys.readouterr().out
    (section,) = (each for each in printed.split("\n\n") if each.startswith("read_only: PRI-audit"))
    assert section.count("\n  To pass: ") > 1
    assert "\n  a.py:2" in section and "\n  b.py:2" in section
