"""`check` on SQL that is written without the usual keywords."""

SCHEMA = "create table ledger (id int, amount int);\ncreate table users (id int, name text, password text);\n"
RULES = (
    "- **Append elsewhere**\n  - applies_to: table:ledger\n  - read_only: true\n"
    "- **Hashes stay in**\n  - applies_to: column:users.password\n  - never_selected: true\n"
)
WRITES = [
    "COPY ledger FROM STDIN",
    "copy public.ledger (id, amount) from '/srv/rows.csv' with csv",
    "LOAD DATA LOCAL INFILE 'rows.csv' INTO TABLE ledger",
    "BULK INSERT ledger FROM 'rows.csv'",
    "TRUNCATE ONLY ledger",
    "truncate ledger cascade",
    "truncate ledger;",
    "truncate ledger",
    "truncate users, public.ledger",
    "Delete from ledger",
    'delete from"ledger"',
    'insert into"ledger"values(1,2)',
    'update"ledger"set amount=1',
    "ALTER TABLE ledger ALTER COLUMN amount TYPE bigint USING 0",
    "alter table ledger add column memo text, modify amount smallint",
    "ALTER TABLE ledger DELETE WHERE id = 1",
    "ALTER TABLE ledger UPDATE amount = 0 WHERE id = 1",
    "ALTER TABLE ledger TRUNCATE PARTITION p0",
    "INSERT ledger (id) VALUES (1)",
    "DELETE ledger WHERE id = 1",
    "DELETE TOP (1) FROM ledger",
    "DELETE l.*, u.* FROM ledger l JOIN users u ON u.id = l.id",
    "UPDATE LOW_PRIORITY ledger SET amount = 1",
    "MERGE ledger USING users ON users.id = ledger.id WHEN MATCHED THEN DELETE",
    "EXPLAIN (ANALYZE, BUFFERS) DELETE FROM ledger",
]
READS = [
    "COPY users TO STDOUT",
    "COPY users(password) TO STDOUT",
    "COPY (SELECT password FROM users) TO STDOUT WITH (FORMAT csv)",
    "SELECT*FROM users",
    "select(password)from users",
    'select"password"from"users"',
    "select/**/password from users",
    "PREPARE one (int) AS SELECT password FROM users WHERE id = $1",
    "DECLARE rows NO SCROLL CURSOR WITH HOLD FOR SELECT password FROM users",
]
HARMLESS = [
    "COPY ledger TO STDOUT",
    "COPY users (id, name) TO STDOUT",
    "COPY users (id, password) FROM STDIN",
    "ALTER TABLE ledger ADD COLUMN note text",
    "copy ledger from the archive",
    "delete ledger where possible",
    "insert ledger values by hand",
    "merge ledger using the newer rows",
    "ALTER TABLE ledger ADD CONSTRAINT positive CHECK (amount > 0)",
    "ALTER TABLE users ALTER COLUMN name TYPE varchar(80)",
]


def test_each_is_judged_as_the_usual_form_is(make_project):
    texts = [*WRITES, *READS, *HARMLESS]
    code = "".join(f"def run{at}(db): db.execute({text!r})\n" for at, text in enumerate(texts))
    verdict = make_project({"schema.sql": SCHEMA, ".lessons/a.md": RULES, "app.py": code}).check()
    found = {texts[each.line - 1]: each.rule for each in verdict.findings}
    assert found == dict.fromkeys(WRITES, "read_only") | dict.fromkeys(READS, "never_selected")
    assert not verdict.notes


def test_what_could_be_a_label_or_css_is_sql_only_where_it_is_run(make_project):
    lines = [
        'const style = classes("truncate ledger");',
        'const label = screen.queryByText("Delete from ledger");',
        "const more = `truncate ${style}`;",
        'db.query("truncate ledger");',
        "prisma.$executeRawUnsafe(`truncate ledger`);",
        """show("Copy users to 'clipboard'");""",
    ]
    files = {"app.js": "\n".join(lines), "wipe.sql": "Delete from ledger;\n"}
    verdict = make_project({"schema.sql": SCHEMA, ".lessons/a.md": RULES, **files}).check()
    places = [(each.path, each.line) for each in verdict.findings]
    assert places == [("app.js", 4), ("app.js", 5), ("wipe.sql", 1)] and not verdict.notes


def test_a_query_without_spaces_uses_its_columns(make_project):
    code = """def run(db): db.execute('select("name")from"users"')"""
    project = make_project({"schema.sql": SCHEMA, "app.py": code})
    assert [each.id for each in project.callers("column:users.name").callers] == ["app.py::run"]
