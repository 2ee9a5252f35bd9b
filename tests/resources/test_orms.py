"""Django's ORM, SQLAlchemy with Alembic, and Prisma."""

import pytest


def names(ids):
    return {each.rpartition("::")[2] for each in ids}


@pytest.fixture
def library(app):
    return app("""
        # file: books/models.py
        from django.contrib.auth.models import User
        from django.db import models

        class Dated(models.Model):
            added = models.DateField()

            class Meta:
                abstract = True

        class Printable:
            def show(self): ...

        class Author(Printable, Dated):
            name = models.TextField(db_column="full_name")
            user = models.ForeignKey(User, related_name="pen_names")

        class Shelved(models.Manager):
            def thick(self):
                return self.filter(pages__gt=500)

        class Book(Dated):
            name = models.TextField()
            pages = models.IntegerField()
            author = models.ForeignKey("Author")
            editors = models.ManyToManyField(Author, related_name="edited")
            shelved = Shelved()

            class Meta:
                db_table = "volumes"

        class Novel(Book):
            class Meta:
                proxy = True
        # file: books/reports.py
        from django.db.models import F, Q
        from django.shortcuts import get_object_or_404
        from books.models import Author, Book, Novel

        def by_author():
            return Novel.objects.filter(author__name__icontains="a")

        def either():
            wanted = Q(name="a")
            return Author.objects.exclude(wanted)

        def grow():
            Book.shelved.update(name=F("pages"))

        def longest(author: Author):
            return author.book_set.order_by("-pages")

        def aliases(request):
            return request.user.pen_names.values_list("name")

        def length(pk):
            book = get_object_or_404(Book, pk=pk)
            return book.pages

        def raw(cursor):
            cursor.execute("SELECT full_name FROM books_author")

        def unrelated(options):
            options.update(pages=1)
            return options.get("name")
        # file: books/forms.py
        from django import forms
        from django.contrib import admin
        from books.models import Author, Book

        class AuthorForm(forms.ModelForm):
            class Meta:
                model = Author
                fields = ["name"]

        class BookAdmin(admin.ModelAdmin):
            fieldsets = [("name", {"fields": [("pages", "added")]})]

        admin.site.register(Book, BookAdmin)
    """)


def test_django_names_tables_and_columns(library):
    expected = {
        "books_author": "id added full_name user_id",
        "volumes": "id added name pages author_id",
        "volumes_editors": "id book_id author_id",
    }
    assert library.resources("column") == {
        f"{t}.{c}" for t, listed in expected.items() for c in listed.split()
    }


def test_django_lookups_use_the_column_of_their_own_model(library):
    users = {"Author.name", "by_author", "either", "aliases", "raw", "AuthorForm"}
    assert names(library.users("column:books_author.full_name")) == users
    users = {"Book.pages", "Shelved.thick", "grow", "longest", "length", "BookAdmin"}
    assert names(library.users("column:volumes.pages")) == users
    assert names(library.users("column:volumes.name")) == {"Book.name", "grow"}


def test_a_renamed_field_breaks_lookups_and_a_renamed_column_breaks_sql(library):
    broken = library.broken_by("books/models.py", "name = models.TextField(db", "alias = models.TextField(db")
    assert names(broken) >= {"by_author", "either", "AuthorForm"}
    assert not names(broken) & {"raw", "grow"}
    assert names(library.broken_by("books/models.py", "full_name", "whole_name")) == {"raw"}


def test_django_migrations_decide_the_columns(app):
    found = app("""
        # file: zoo/models.py
        from django.db import models

        class Animal(models.Model):
            legs = models.IntegerField()
            wings = models.IntegerField()

        def walkers():
            return Animal.objects.filter(legs=4)
        # file: zoo/migrations/0001_initial.py
        from django.db import migrations, models

        class Migration(migrations.Migration):
            operations = [
                migrations.CreateModel(
                    name="Beast",
                    fields=[("feet", models.IntegerField()), ("pen", models.ForeignKey("zoo.Pen"))],
                ),
                migrations.AddField("beast", "call", models.TextField(db_column="noise")),
                migrations.AddField("beast", "friends", models.ManyToManyField("zoo.Beast")),
            ]
        # file: zoo/migrations/0002_names.py
        from django.db import migrations

        class Migration(migrations.Migration):
            operations = [
                migrations.RenameModel("Beast", "Animal"),
                migrations.RenameField("animal", "feet", "legs"),
                migrations.RenameField("animal", "pen", "cage"),
                migrations.RenameField("animal", "call", "cry"),
                migrations.RunSQL("ALTER TABLE zoo_animal ADD tag text", "ALTER TABLE zoo_animal DROP tag"),
                # more
            ]
    """)
    assert found.resources("column") == {f"zoo_animal.{name}" for name in ("legs", "cage_id", "noise", "tag")}
    removal = 'migrations.RemoveField(model_name="animal", name="legs"),'
    assert names(found.broken_by("zoo/migrations/0002_names.py", "# more", removal)) == {
        "Animal.legs",
        "walkers",
    }


def test_sqlalchemy_in_each_style(app):
    found = app("""
        # file: models.py
        from flask_sqlalchemy import SQLAlchemy
        from sqlalchemy import Column, MetaData, Table, update
        from sqlmodel import Field, Relationship, SQLModel

        db = SQLAlchemy()
        visits = Table("visits", MetaData(), Column("day"), Column("note"))

        class Stamped:
            made = db.Column("made_at", db.Date)

        class PetOwner(Stamped, db.Model):
            name = db.Column(db.Text)

        class PetBase(SQLModel):
            name: str

        class Pet(PetBase, table=True):
            owner_name: str = Field(foreign_key="pet_owner.name")
            owner: "PetOwner" = Relationship()

        class PetPublic(PetBase):
            label: str

        def owners():
            return PetOwner.query.filter_by(name="a").first()

        def rename():
            return update(Pet).values(name="a")

        def by_key(cache, pet: Pet):
            return cache.get(pet.owner_name).name

        def days():
            return visits.select().where(visits.c.day > 1)
    """)
    columns = "visits.day visits.note pet_owner.made_at pet_owner.name pet.name pet.owner_name"
    assert found.resources("column") == set(columns.split())
    assert names(found.users("column:pet_owner.name")) == {"PetOwner.name", "Pet.owner_name", "owners"}
    assert names(found.users("column:pet.name")) == {"PetBase.name", "rename"}
    assert names(found.users("column:visits.day")) == {"days"}


def test_alembic_follows_its_revisions_and_not_the_names_of_files(app):
    found = app("""
        # file: alembic/versions/9f_start.py
        import sqlalchemy as sa
        from alembic import op
        revision = "9f"
        down_revision = None

        def upgrade():
            op.create_table("pets", sa.Column("name"), sa.Column("age"), sa.PrimaryKeyConstraint("name"))

        def downgrade():
            op.drop_table("pets")
        # file: alembic/versions/1a_tidy.py
        from alembic import op
        revision = "1a"
        down_revision = "9f"

        def upgrade():
            op.drop_column("pets", "age")
            with op.batch_alter_table("pets") as batch:
                batch.alter_column("name", new_column_name="title")
    """)
    assert found.resources("column") == {"pets.title"}


def test_prisma_follows_relations_through_its_operators(app):
    schema = """
        model Team {
          id      Int    @id
          name    String @map("team_name") // shown to users
          players Player[]
          @@map("teams")
        }
        model Player {
          name   String
          data   Json
          teamId Int
          team   Team @relation(fields: [teamId], references: [id])
        }
    """
    code = """
        import { PrismaClient } from "@prisma/client";
        const prisma = new PrismaClient();
        const named = { name: { contains: "a" } };
        export const byTeam = () => prisma.player.findMany({ where: { OR: [{ team: { is: named } }] } });
        export const withStars = () => prisma.team.count({ where: { players: { some: named } } });
        export const wipe = () => prisma.player.updateMany({ data: { data: {} } });
        export async function title(id: number) {
          const team = await prisma.team.findUnique({ where: { id } });
          return team.name;
        }
    """
    found = app({"schema.prisma": schema, "db.ts": code})
    assert found.resources("column") == {
        "teams.id",
        "teams.team_name",
        "player.name",
        "player.data",
        "player.teamid",
    }
    assert names(found.users("column:teams.team_name")) == {"byTeam", "title"}
    assert names(found.users("column:player.name")) == {"withStars"}
    assert names(found.users("column:player.data")) == {"wipe"}


def test_queries_are_followed_from_a_database_in_one_corner_of_a_repository(app):
    unrelated = {f"other/m{n}.py": "def read(data):\n    return data.get('a').total\n" for n in range(40)}
    shop = app(
        unrelated
        | {
            "db.py": "from flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()\n",
            "models.py": (
                "from db import db\nfrom mixin import Top\n"
                "class Order(Top, db.Model):\n    total = db.Column()\n"
            ),
            "mixin.py": "class Top:\n    @classmethod\n    def top(cls): cls.query.order_by('total')\n",
            "pair.py": "from models import Order\nROWS, OTHER = Order.query, 1\n",
            "loop.py": "from models import Order\nfor rows in [Order.query]: ...\n",
            "looped.py": "from loop import rows\ndef last():\n    rows.order_by('total')\n",
            "sorter.py": "from pair import ROWS\ndef best():\n    ROWS.order_by('total')\n",
            "queries.py": "from models import Order\ndef orders():\n    return Order.query\n",
            "relay.py": "from queries import orders\ndef some():\n    return orders()\n",
            "far.py": "from relay import some\ndef reset():\n    some().update({'total': 0})\n",
            "keeper.py": "import relay\nclass Keeper:\n    def open(self):\n        self.q = relay.some()\n",
            "heir.py": (
                "from keeper import Keeper\n"
                "class Heir(Keeper):\n    def sort(self):\n        self.q.order_by('total')\n"
            ),
        }
    )
    users = {"far.py::reset", "heir.py::Heir.sort"}
    others = {"mixin.py::Top.top", "sorter.py::best", "looped.py::last"}
    assert users | others <= shop.users("models.py::Order.total")
    relay = shop.project.root / "relay.py"
    source = relay.read_text()
    relay.write_text("def some():\n    return {}\n")
    assert not users & shop.users("models.py::Order.total")
    relay.write_text(source)
    assert users <= shop.users("models.py::Order.total")


@pytest.mark.parametrize(
    ("model", "row"),
    [
        (
            "from django.db import models\nclass Order(models.Model):\n    total = models.IntegerField()\n"
            "    class Meta:\n        db_table = 'orders'\n",
            "get_object_or_404(Order, pk=1)",
        ),
        (
            "from sqlalchemy import Column, Integer\nfrom sqlalchemy.orm import DeclarativeBase\n"
            "class Base(DeclarativeBase): ...\nclass Order(Base):\n    __tablename__ = 'orders'\n"
            "    total = Column(Integer)\n",
            "session.query(Order).first()",
        ),
    ],
    ids=["django", "sqlalchemy"],
)
def test_assigning_to_a_field_of_a_fetched_row_writes_its_column(app, model, row):
    uses = {
        "order.total = 0": "writes",
        "order.total += 1": "writes",
        "order.total, other = 0, 1": "writes",
        "other = order.total": "reads",
        "other = [order.total]": "reads",
        "session[order.total] = 1": "reads",
    }
    source = (
        "from django.shortcuts import get_object_or_404\nfrom shop.models import Order\nimport sqlalchemy\n"
    )
    source += "".join(f"def f{n}(session):\n    order = {row}\n    {use}\n" for n, use in enumerate(uses))
    project = app({"shop/models.py": model, "shop/views.py": source}).project
    callers = [
        each for each in project.callers("column:orders.total").callers if each.path == "shop/views.py"
    ]
    assert [each.sites[0].verb for each in callers] == list(uses.values())
