"""Rails' schema and Active Record's uses of it."""

SCHEMA = """
ActiveRecord::Schema[7.2].define(version: 2024_01_02_000000) do
  create_table "people", force: :cascade do |t|
    t.string "name"
    t.boolean "is_admin"
    t.index ["name"]
  end
  create_table "posts" do |t|
    t.string "title"
    t.string "name"
    t.integer "score"
    t.integer "writer_id"
  end
end
"""


def migration(body):
    return f"class Change < ActiveRecord::Migration[7.2]\n{body}\nend\n"


def test_migrations_apply_in_order_and_only_upward(app):
    first = """
        def change
          create_table :notes do |t|
            t.string :title, :body
            t.column :kind, :string
            t.references :owner, polymorphic: true
            t.timestamps
          end
          create_table(:drafts, id: false) { |t| t.text :text }
          create_join_table :tags, :notes
        end
    """
    second = """
        def up
          rename_column :notes, :title, :heading
          remove_column :notes, :body, :string
          add_reference :notes, :folder
          change_table(:notes) { |t| t.remove_timestamps; t.change :kind, :text }
          rename_table :drafts, :sketches
          reversible { |way| way.down { drop_table :sketches } }
        end
        def down
          drop_table :notes
        end
    """
    site = app({"db/migrate/9_first.rb": migration(first), "db/migrate/10_second.rb": migration(second)})
    assert site.resources("column") == {
        *(f"notes.{each}" for each in ("id", "heading", "kind", "owner_id", "owner_type", "folder_id")),
        "sketches.text",
        "notes_tags.note_id",
        "notes_tags.tag_id",
    }


def test_the_dump_replaces_earlier_migrations_and_later_ones_change_it(app):
    site = app(
        {
            "db/schema.rb": SCHEMA,
            "db/migrate/20240101000000_old.rb": migration("def change = create_table(:gone)"),
            "db/migrate/20240103000000_new.rb": migration("def change = drop_table(:posts)"),
        }
    )
    assert site.resources("table") == {"people"}


MODELS = {
    "db/schema.rb": SCHEMA,
    "app/models/application_record.rb": """
        class ApplicationRecord < ActiveRecord::Base
          self.abstract_class = true
        end
    """,
    "app/models/concerns/named.rb": "module Named\n  def label = name.upcase\nend\n",
    "app/models/person.rb": """
        class Person < ApplicationRecord
          include Named
          validates :name, presence: true, if: -> { is_admin }
          has_many :articles, -> { order(:score) }, foreign_key: :writer_id
          def chief? = is_admin?
        end
    """,
    "app/models/article.rb": """
        class Article < ApplicationRecord
          self.table_name = "posts"
          belongs_to :writer, class_name: "Person"
          scope :good, -> { where("score > ? and title <> 'name'", 3) }
        end
    """,
    "app/models/review.rb": "class Review < Article\nend\n",
    "lib/report.rb": """
        class Report
          def titles = Review.order(score: :desc).pluck(:title)
          def staff = Article.joins(:writer).where(people: { is_admin: true })
          def named = Person.first.articles.find_by_name("a")
          def retitle(id) = Article.find(id).title = "a"
          def guess(row) = row.is_admin?
          def other = { title: 1 }.select { |key, _| key == :score }
        end
    """,
}


def users(site, column):
    return {each.rpartition("::")[2] for each in site.users(f"column:{column}")}


def test_models_take_their_tables_from_the_schema(app):
    assert app(MODELS).resources("table") == {"people", "posts"}


def test_columns_are_used_by_reads_conditions_lists_and_fragments(app):
    site = app(MODELS)
    assert users(site, "posts.title") == {"Article.good", "Report.titles", "Report.retitle"}
    assert users(site, "posts.score") == {"Article.good", "Report.titles", "Person.articles"}
    assert users(site, "people.is_admin") == {"Person", "Person.chief?", "Report.staff", "Report.guess"}


def test_a_column_is_told_from_its_namesake_in_another_table(app):
    site = app(MODELS)
    assert users(site, "people.name") == {"Person", "Named.label"}
    assert users(site, "posts.name") == {"Report.named"}


def test_columns_given_by_index_or_by_a_form(app):
    source = """
        class Post < ApplicationRecord
          def raw = self[:title]
          def self.like(text)
            table = arel_table
            where(table[:title].matches(text))
          end
          def self.permitted(params) = params.require(:post).permit(:title)
          def self.sorted = order(Arel.sql("lower(title)"))
        end
    """
    site = app({name: MODELS[name] for name in list(MODELS)[:2]} | {"app/models/post.rb": source})
    assert users(site, "posts.title") == {"Post.raw", "Post.like", "Post.permitted", "Post.sorted"}


def test_an_association_uses_its_key(app):
    assert users(app(MODELS), "posts.writer_id") >= {"Person.articles", "Article.writer", "Report.staff"}


def test_dropping_a_column_breaks_its_users(app):
    broken = app(MODELS).broken_by("db/schema.rb", '    t.string "title"\n', "")
    assert broken == {
        "app/models/article.rb::Article.good",
        "lib/report.rb::Report.titles",
        "lib/report.rb::Report.retitle",
    }
