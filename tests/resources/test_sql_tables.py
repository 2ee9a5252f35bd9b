"""SQL in files and strings, against the schema that the migrations make."""

import pytest

START = "CREATE TABLE pets (id int, name text, age int);\nCREATE TABLE vets (id int, name text);\n"
ADD, RENAME = "ALTER TABLE pets ADD kind text;\n", "ALTER TABLE pets RENAME kind TO breed;\n"
UNDO = "ALTER TABLE pets DROP age;\n"


@pytest.mark.parametrize(
    "files",
    [
        {"migrations/1_a.sql": START, "migrations/2_b.sql": ADD, "migrations/10_c.sql": RENAME},
        {"db/V1__a.sql": START, "db/V1_1__b.sql": ADD, "db/V10__c.sql": RENAME, "db/U10__c.sql": UNDO},
        {"m/1_a.up.sql": START + ADD, "m/2_b.up.sql": RENAME, "m/2_b.down.sql": UNDO},
        {"m/1_a.sql": f"-- +goose Up\n{START}{ADD}{RENAME}-- +goose Down\n{UNDO}"},
        {"m/1_a.sql": f"-- migrate:up\n{START}{ADD}{RENAME}-- migrate:down\n{UNDO}"},
        {"migrations/9_a/migration.sql": START + ADD, "migrations/10_b/migration.sql": RENAME},
        {"schema.sql": START + ADD, "migrations/1_a.sql": RENAME, "reset.sql": "DROP TABLE pets;"},
        {"schema.sql": START + ADD + RENAME, "tests/data.sql": UNDO + "CREATE TABLE toys (id int);"},
        {
            "migrations.go": f"package db\nfunc up() {{ run(`{START}`); run(`{ADD}`)\nrun(`{RENAME}`) }}\n"
            f"func downAge() {{ run(`{UNDO}`) }}\n"
        },
    ],
    ids=["numbers", "flyway", "golang-migrate", "goose", "dbmate", "prisma", "baseline", "tests", "code"],
)
def test_migrations_apply_in_order_and_only_upward(app, files):
    columns = {"pets.id", "pets.name", "pets.age", "pets.breed", "vets.id", "vets.name"}
    assert app(files).resources("column") == columns


def test_each_database_has_a_history_of_its_own(app):
    found = app(
        {"a/migrations/1.sql": START, "b/migrations/1.sql": START, "b/migrations/2.sql": "DROP TABLE pets;"}
    )
    assert found.resources("table") == {"pets", "vets"}


QUERIES = """
TABLE = "pets"

def names(db):
    return db.execute(f"SELECT p.name FROM {TABLE} p " "JOIN vets v ON v.id = p.id")

def old(db, limit):
    query = "SELECT id FROM pets"
    if limit:
        query += " WHERE age > ?"
    return db.execute(query)

def vets(db):
    return db.execute("select * from vets")

def adults(db):
    return db.execute("SELECT id FROM adults")

def label():
    return "Select a name from pets"
"""


@pytest.fixture
def clinic(app):
    view = "CREATE VIEW adults AS SELECT id FROM pets WHERE age > 1;\n"
    data = "UPDATE pets SET name = '';\n"
    return app({"migrations/1_a.sql": START + view, "migrations/2_b.sql": data, "store.py": QUERIES})


def test_a_column_is_used_by_the_queries_that_name_it(clinic):
    assert clinic.users("column:pets.name") == {"store.py::names"}
    assert clinic.users("column:vets.name") == {"store.py::vets"}
    assert clinic.users("column:pets.age") == {"store.py::old", "store.py::adults"}


def test_a_dropped_column_breaks_its_queries_but_no_star_or_migration(clinic):
    def broken(statement):
        return clinic.broken_by("migrations/2_b.sql", ";", f"; {statement};")

    assert broken("ALTER TABLE pets DROP name") == {"store.py::names"}
    assert broken("ALTER TABLE vets DROP name") == set()
    assert broken("DROP TABLE vets") == {"store.py::names", "store.py::vets"}


def test_a_migration_that_changes_a_type_affects_the_column(app):
    retype = "ALTER TABLE pets ALTER COLUMN name TYPE varchar(9);"
    found = app({"migrations/1_a.sql": START, "migrations/2_b.sql": retype, "store.py": QUERIES})
    assert found.affected("migrations/2_b.sql") == {"column:pets.name", "store.py::names"}


def test_a_query_in_pieces_keeps_its_tests(app):
    found = app(f"""
        # file: schema.sql
        {" ".join(START.split())}
        # file: test_store.py
        def test_any(db):
            db.execute(f"SELECT 1 FROM {{db.table}}")

        def test_age(db):
            db.execute("UPDATE pets SET age = 1")

        def test_vets(db):
            db.execute("DELETE FROM vets")
    """)
    assert found.tests("column:pets.age") == {"test_any", "test_age"}


def test_with_no_schema_the_queries_tell_of_the_tables(app):
    test = 'def test_it(db):\n    db.execute("DELETE FROM pets WHERE age = 1")\n'
    found = app({"store.py": QUERIES, "test_store.py": test, "notes.sql": "-- none\n"})
    assert "store.py::names" in found.users("column:pets.name")
    assert "test_store.py::test_it" in found.users("table:pets")
    assert found.broken_by("notes.sql", "-- none", "CREATE TABLE toys (id int);") == set()


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.ts", "export function run(db, n) { db.query(`SELECT age FROM pets LIMIT ${n}`) }"),
        ("a.go", 'package a\nfunc run() { db.Query(fmt.Sprintf("SELECT age FROM pets LIMIT %d", 1)) }'),
        ("A.java", 'class A { void run() { db.query("SELECT age " + "FROM pets"); } }'),
        ("a.kt", 'fun run() {\n    db.query("""\n        SELECT age FROM pets""")\n}\n'),
        ("A.cs", 'class A { void run() { db.Query(@"SELECT age FROM pets WHERE id = @id"); } }'),
        ("a.rb", "def run\n  db.execute(<<~SQL)\n    SELECT age FROM pets\n  SQL\nend\n"),
        ("a.php", "<?php function run() { $db->query(<<<SQL\n  SELECT age FROM pets\n  SQL); }"),
        ("a.rs", 'fn run() { sqlx::query!(r#"SELECT age FROM pets WHERE id = $1"#, 1); }'),
        ("a.c", 'void run(void) { sqlite3_exec(db, "SELECT age " "FROM pets", 0); }'),
    ],
)
def test_sql_is_found_in_each_language(app, path, source):
    (user,) = app({"schema.sql": START, path: source}).users("column:pets.age")
    assert user.endswith("run")


def test_a_query_that_a_builder_puts_together_uses_the_columns_of_its_clauses(app):
    source = """
        class Store {
            void young() { conditions.add("p.age < ?"); }
            void named() { conditions.add("v.name is not null"); }
            void log() { print("and the name of it"); }
            void run() {
                sql.append("SELECT p.id ");
                sql.append("FROM pets p JOIN vets v ON true ");
            }
        }
    """
    found = app({"schema.sql": START, "Store.java": source})
    assert found.users("column:pets.age") == {"Store.java::Store.young"}
    assert found.users("column:vets.name") == {"Store.java::Store.named"}
    assert found.users("column:pets.id") == {"Store.java::Store.run"}
    assert found.users("column:pets.name") == set()


def test_a_query_with_too_many_variants_keeps_what_they_share(app):
    choices = " + ".join(f'(" " if flags[{at}] else "  ")' for at in range(6))
    source = f'def run(flags):\n    return "SELECT age FROM pets" + {choices}\n'
    assert app({"schema.sql": START, "a.py": source}).users("column:pets.age") == {"a.py::run"}


def test_an_extension_in_capitals_is_sql_too(app):
    assert app({"db/ORDERS.SQL": "CREATE TABLE orders (total int);\n"}).resources("column") == {
        "orders.total"
    }
