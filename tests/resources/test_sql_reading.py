"""One text of SQL, read with no repository round it."""

import pytest

from codeintel.resources.data.schema import Schema
from codeintel.resources.data.sql_definitions import steps_of
from codeintel.resources.data.sql_queries import read_query
from codeintel.resources.data.sql_text import statements_in


def read(text):
    ((_, sql),) = statements_in(text)
    return read_query(sql)


def columns(text):
    """Each as its candidate tables and its name, with `!` if it is written."""
    return {f"{'|'.join(tables)}.{name}{'!' * written}" for name, tables, written in read(text).columns}


def schema(script):
    steps = [step for _, sql in statements_in(script) for step in steps_of(sql, 1, 1, 1)]
    return {name: " ".join(table.columns) for name, table in Schema(steps).tables.items()}


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select a.x, y from t a join u on u.id = a.id", "t.x t|u.y u.id t.id"),
        ("SELECT * FROM t", "t.*"),
        ("SELECT count(*) FROM t", ""),
        ("SELECT b.* FROM t a, u b", "u.*"),
        ("SELECT 1 FROM t WHERE EXISTS (SELECT * FROM u WHERE x = t.y)", "u|t.x t.y"),
        ("WITH u AS (SELECT x AS y FROM t) SELECT y FROM u", "t.x"),
        ("WITH t AS (SELECT x FROM t) SELECT x FROM t", "t.x"),
        ("WITH RECURSIVE r AS (SELECT * FROM t UNION SELECT * FROM r) SELECT x FROM r", "t.* t.x"),
        ("SELECT s.x FROM (SELECT * FROM t) s", "t.* t.x"),
        ("SELECT sum(x) AS y FROM t ORDER BY y", "t.x"),
        ("SELECT 1 FROM t JOIN u USING (x)", "t.x u.x"),
        ('SELECT "X" FROM public."T" -- y from u', "t.x"),
        ("SELECT `x` FROM `t` WHERE y = 'it\\'s; z'", "t.x t.y"),
        ("SELECT TOP 1 [x] FROM [dbo].[t]", "t.x"),
        ("INSERT INTO t (x) SELECT y FROM u", "t.x! u|t.y"),
        ("INSERT OR REPLACE INTO t VALUES (1)", "t.*!"),
        ("INSERT INTO t (x) VALUES (1) ON CONFLICT (x) DO UPDATE SET y = excluded.x", "t.x! t.x t.y!"),
        ("UPDATE t SET x = y WHERE z = 1 RETURNING w", "t.x! t.y t.z t.w"),
        ("DELETE FROM t USING u WHERE u.x = t.y", "u.x t.y"),
    ],
)
def test_a_column_has_the_tables_in_sight(sql, expected):
    assert columns(sql) == set(expected.split())
    assert not read(sql).computed


@pytest.mark.parametrize(
    "mark", ["?", "?1", "$1", "%s", "%(x)s", ":z", "@z", "{{z}}", "{{z::uuid}}", "{z:UUID}", "#{z}", "\0"]
)
def test_a_placeholder_is_a_value(mark):
    sql = f"SELECT x::text FROM t WHERE y IN ({mark}) AND y > {mark} LIMIT {mark}"
    assert (columns(sql), read(sql).computed) == ({"t.x", "t.y"}, False)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT x, \0 FROM t",
        "SELECT x FROM t \0 WHERE x = 1 \0 \0 GROUP BY x",
        "SELECT x FROM t WHERE %s = 1",
        "SELECT t.x FROM t JOIN log_\0 ON 1 = 1",
        "SELECT x FROM t WHERE (((",
        "SELECT x FROM t WHERE x IN (" + "y, " * 10_000 + "y)",
    ],
    ids=lambda sql: repr(sql[:40]),
)
def test_what_is_built_in_pieces_or_does_not_parse_keeps_its_names(sql):
    assert read(sql).computed
    assert read(sql).tables == ("t",)
    assert "t.x" in columns(sql)


@pytest.mark.parametrize(
    "text",
    [
        "Select a file from the list",
        "Select items from cart",
        "select one from your list",
        "Delete from history",
        "update failed, set a password first",
        "insert into the slot",
        "with care as (usual).",
        "could not select x from t",
    ],
)
def test_prose_is_not_sql(text):
    assert not list(statements_in(text))


def test_a_query_of_the_catalogue_names_nothing():
    assert read("SELECT column_name FROM information_schema.columns") == ((), (), (), False)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("CREATE TABLE t (a numeric(1, 2), key text, b, PRIMARY KEY (a), KEY by_b (b))", {"t": "a key b"}),
        ('CREATE TABLE IF NOT EXISTS s."T" ("A" int DEFAULT \'x, y\', CHECK (a > 0))', {"t": "a"}),
        ("CREATE TEMPORARY TABLE t (a int)", {}),
        ("CREATE VIRTUAL TABLE t USING fts5(a, tokenize='porter')", {"t": "a"}),
        ("CREATE TABLE t (a int); ALTER TABLE t ADD b int, DROP COLUMN a, DROP CONSTRAINT b", {"t": "b"}),
        ("CREATE TABLE t (a int); ALTER TABLE t ADD (b int, c int), CHANGE a d int", {"t": "b c d"}),
        ("CREATE TABLE t (a int); ALTER TABLE t RENAME a TO b; ALTER TABLE t RENAME TO u", {"u": "b"}),
        ("CREATE TABLE t (a int); CREATE TABLE u (b int); RENAME TABLE t TO v, u TO t", {"v": "a", "t": "b"}),
        ("CREATE TABLE t (a int); CREATE TABLE u (b int); DROP TABLE IF EXISTS t, u CASCADE", {}),
        (
            "CREATE TABLE t (a int); DO $$ BEGIN IF true THEN ALTER TABLE t ADD b int; END IF; END $$",
            {"t": "a b"},
        ),
        ("CREATE TABLE t (a int)\nGO\nALTER TABLE t ADD b int, c int", {"t": "a b c"}),
    ],
)
def test_definitions_make_the_schema(script, expected):
    assert schema(script) == expected
