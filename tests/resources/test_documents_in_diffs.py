"""Changed migrations and configuration files, and lessons and rules on what they declare."""

import pytest
from support.repositories import commit, edit, write_files

STORE = """
# file: migrations/001_start.sql
CREATE TABLE orders (
  id INT,
  total INT
);
CREATE TABLE users (id INT, email TEXT);
# file: store.py
def revenue(db):
    return db.execute("SELECT sum(total) FROM orders")

def place(db):
    db.execute("INSERT INTO orders (id) VALUES (1)")

def emails(db):
    return db.execute("SELECT email FROM users")
# file: tests/test_store.py
import store

def test_revenue(db): store.revenue(db)
def test_place(db): store.place(db)
def test_emails(db): store.emails(db)
"""
SPRING = """
# file: src/main/resources/application.yml
server:
  port: 80
mail:
  host: a
sms:
  host: b
# file: src/main/java/Senders.java
import org.springframework.beans.factory.annotation.Value;
class Senders {
    @Value("${mail.host}") String mail;
    @Value("${sms.host}") String sms;
}
"""
NEW = "migrations/002_next.sql"
DROP = "ALTER TABLE orders DROP COLUMN total;\n"
EVERY = {"test_revenue", "test_place", "test_emails"}


@pytest.mark.parametrize(
    ("sql", "tests"),
    [
        (DROP, {"test_revenue"}),
        ("ALTER TABLE orders ALTER COLUMN total TYPE TEXT;", {"test_revenue"}),
        ("ALTER TABLE orders ADD COLUMN paid INT NOT NULL;", {"test_place"}),
        ("DROP TABLE users;", {"test_emails"}),
        (DROP + "UPDATE users SET email = '';", EVERY),
        (DROP + "CREATE UNIQUE INDEX one ON users (email);", EVERY),
        (DROP + "ALTER TABLE users ADD CONSTRAINT known CHECK (id > 0);", EVERY),
        (DROP + "CREATE TRIGGER t BEFORE INSERT ON users EXECUTE FUNCTION f();", EVERY),
    ],
)
def test_a_migration_selects_the_tests_of_what_it_is_seen_to_touch(repository, sql, tests):
    project = repository(STORE)
    write_files(project.root, {NEW: sql})
    assert {test.id.rpartition("::")[2] for test in project.tests(diff="HEAD").tests} == tests


def test_a_key_affects_its_own_readers_unless_only_a_framework_reads_it(repository):
    project, path = repository(SPRING), "src/main/resources/application.yml"
    edit(project, path, "host: a", "host: c")
    report = project.impact_of_diff()
    assert [user.id.rpartition("::")[2] for user in report.direct] == ["Senders.mail"]
    assert not report.files[0].unanalysed
    edit(project, path, "80", "81")
    assert project.impact_of_diff().files[0].unanalysed


def teach(project, anchor, **rules):
    project.add_lesson("Totals are in cents", applies_to=[anchor], actor="human:ann", **rules)
    commit(project.root)
    return project


@pytest.mark.parametrize("anchor", ["table:orders", "ORDERS.total", "column:*.total"])
def test_dropping_a_guarded_column_shows_its_lesson_and_needs_approval(repository, anchor):
    project = teach(repository(STORE), anchor, needs_approval=True)
    assert project.impact("revenue").lessons
    assert not project.impact("emails").lessons
    write_files(project.root, {NEW: "ALTER TABLE users DROP COLUMN id;"})
    assert project.check("HEAD").passed
    write_files(project.root, {NEW: DROP})
    assert project.impact_of_diff().lessons
    assert project.lessons_for_diff().lessons
    assert "needs_approval" in {each.rule for each in project.check("HEAD").findings}


def test_a_column_changes_with_its_declaration(repository):
    project = teach(repository(STORE), "column:orders.total")
    edit(project, "migrations/001_start.sql", "email TEXT", "email INT")
    assert not project.review_lessons().items
    edit(project, "migrations/001_start.sql", "total INT", "total TEXT")
    assert [item.issue for item in project.review_lessons().items] == ["changed"]


def test_a_column_is_used_through_its_models_field(repository):
    models = """
# file: shop/models.py
from django.db import models
class Order(models.Model):
    total = models.IntegerField()
# file: shop/billing.py
from shop.models import Order
def due(order: Order): return order.total
"""
    project = teach(repository(models), "column:shop_order.total", only_from=["shop/billing.py"])
    assert project.check().passed
    write_files(project.root, {"shop/views.py": (project.root / "shop/billing.py").read_text()})
    assert [each.path for each in project.check("HEAD").findings] == ["shop/views.py"]


def test_the_watcher_reports_what_a_new_migration_breaks(repository, watched):
    project = repository(STORE)
    report = watched(project, lambda: write_files(project.root, {NEW: DROP}))
    assert [row.id for row in report.broken] == ["store.py::revenue"]


def test_a_template_whose_text_is_a_word_of_pythons_imports(app):
    site = app({"app/views/a.html.erb": "<%= a %>from<%= b %>\n"})
    assert site.broken_by("app/views/a.html.erb", "= b", "= c") == set()


def test_any_test_may_run_on_what_a_new_revision_of_alembic_does(repository):
    project = repository(STORE)
    revision = 'from alembic import op\nrevision = "b"\ndef upgrade():\n    op.execute("DELETE FROM users")\n'
    write_files(project.root, {"alembic/versions/b.py": revision})
    assert {test.id.rpartition("::")[2] for test in project.tests(diff="HEAD").tests} == EVERY
    assert project.impact_of_diff().risk.level != "none"
