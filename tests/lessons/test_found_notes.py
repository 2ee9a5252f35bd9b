"""Warning comments, rule files and owners."""

import pytest
from support.repositories import edit, write_files

from codeintel import Project

FILES = {
    "app/codes.py": """\
# Copyright 2020. You must not use this file except in compliance with the License.

# If you add a code here, also update `describe_code` in texts.py and docs/codes.md.
ERROR_CODES = [1, 2]


def flush(queue):
    # TODO: we must not forget to make this faster
    # queue.drain(because_we_must, otherwise=None)
    # Send it all.
    queue.lock()
    # The lock must be taken before the read, or the writer will overtake it.
    queue.read()


def reset(pool):
    \"\"\"Empty the pool.

    The caller must hold the pool's lock.
    \"\"\"
    pool.clear()
""",
    "app/texts.py": "def describe_code(code):\n    return str(code)\n\n\ndef other():\n    return 1\n",
    "app/jobs.py": "from app.codes import flush, reset\ndef work(pool):\n    flush(pool)\n    reset(pool)\n",
    "docs/codes.md": "Codes: 1, 2\n",
}
IN_STEP = "If you add a code here, also update `describe_code` in texts.py and docs/codes.md."


@pytest.fixture
def app(repository):
    return repository(FILES)


def titles(report):
    return [each.title for each in report.lessons]


def test_a_warning_belongs_to_its_symbol_and_lasts_while_it_is_there(app):
    (lesson,) = app.impact("flush").lessons
    assert (lesson.title[:22], lesson.source) == ("The lock must be taken", "app/codes.py:12")
    assert len(app.lessons_for("app/codes.py").lessons) == 3
    edit(
        app, "app/codes.py", "The lock must be taken before the read, or the writer will overtake it", "Read"
    )
    assert app.impact("flush").lessons == []


def test_the_first_answer_in_a_large_repository_has_the_comments_of_every_file(repository):
    many = {f"a/m{number}.py": f"VALUE = {number}\n" for number in range(1100)}
    assert titles(repository(many | FILES).impact("describe_code")) == [IN_STEP]


def test_a_comment_that_was_read_while_the_index_was_behind_is_read_again(app):
    app.index()
    write_files(app.root, {"app/codes.py": "ERROR_CODES = [1, 2]\n"})
    assert IN_STEP not in titles(Project(app.root, refresh=False).impact("describe_code"))
    write_files(app.root, {"app/codes.py": FILES["app/codes.py"]})
    edit(app, "app/texts.py", "return 1", "return 2")
    assert IN_STEP in titles(app.impact("describe_code"))


def test_a_caller_is_shown_what_callers_must_know(app):
    assert titles(app.impact("work")) == ["The caller must hold the pool's lock."]
    edit(app, "app/jobs.py", "flush(pool)", "flush(pool or None)")
    assert titles(app.impact_of_diff()) == []
    edit(app, "app/jobs.py", "reset(pool)", "reset(pool or None)")
    assert titles(app.impact_of_diff()) == ["The caller must hold the pool's lock."]


def test_a_comment_is_shown_at_what_it_names_and_can_become_a_rule(app):
    assert titles(app.impact("describe_code")) == titles(app.lessons_for("docs/codes.md")) == [IN_STEP]
    assert titles(app.impact("other")) == []
    edit(app, "app/codes.py", "[1, 2]", "[1, 2, 3]")
    (lesson,) = app.impact_of_diff().lessons
    assert (lesson.type, lesson.changes_with) == ("process", ["app/texts.py::describe_code", "docs/codes.md"])
    assert app.check("HEAD").passed
    app.promote_lesson(lesson.id)
    assert {finding.rule for finding in app.check("HEAD").findings} == {"changes_with"}


def test_a_written_lesson_comes_first_and_a_new_comment_is_no_news(app):
    name = app.add_lesson("Mind the folder", applies_to="app/").id
    assert [each.id[:4] for each in app.impact("flush").lessons] == [name[:4], "NOTE"]
    edit(app, "app/texts.py", "    return 1", "    # WARNING: callers depend on this number.\n    return 2")
    assert titles(app.impact_of_diff()) == ["Mind the folder"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.go", "package a\n\n// Run is not thread-safe,\n// so hold the lock.\nfunc Run() {}\n"),
        (
            "A.java",
            "class A {\r\n/**\r\n * Run is not thread-safe,\r\n * so hold the lock.\r\n */\r\nvoid Run() {}}",
        ),
        ("a.ts", "\ufeff/* Run is not thread-safe, so hold the lock. */\nexport function Run() {}\n"),
        ("a.rb", "def Run\n  go # Run is not thread-safe, so hold the lock.\nend\n"),
    ],
)
def test_comments_are_read_in_each_syntax(make_project, path, text):
    assert titles(make_project({path: text}).impact("Run")) == ["Run is not thread-safe, so hold the lock."]


def test_a_comment_in_the_settings_counts_for_the_key_that_it_names(repository):
    padding = "".join(f"key{number} = 1\n" for number in range(20))
    project = repository(
        {"tox.ini": "# Keep in sync with python-version in app.toml: tool.python-version.\n", "a.py": ""}
        | {"app.toml": f"python-version = 3\n{padding}"}
    )
    edit(project, "app.toml", "key19 = 1", "key19 = 2")
    assert project.impact_of_diff().lessons == []
    edit(project, "app.toml", "version = 3", "version = 4")
    assert [each.source for each in project.impact_of_diff().lessons] == ["tox.ini:1"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "AGENTS.md",
            "- Be kind.\n- Never return None from\n  `describe_code`.\n\n```\nalways `other()`\n```\n",
        ),
        ("CLAUDE.md", "## app/texts.py\r\n\r\nNever return None from `describe_code`.\r\n"),
        ("CONTRIBUTING.md", "`describe_code` is nice.\n\nNever return None from `describe_code`.\n"),
        (
            ".cursor/rules/a.mdc",
            "---\nglobs: *.go, app/texts.{py,ts}\n---\n- Never return None from texts.\n",
        ),
        (
            ".github/instructions/a.instructions.md",
            '---\napplyTo: "**/texts.py"\n---\nNever return None here.\n',
        ),
    ],
)
def test_an_instruction_is_shown_for_what_it_names(app, path, text):
    assert app.impact("describe_code").lessons[0].title == IN_STEP
    write_files(app.root, {path: text})
    (lesson,) = app.impact("describe_code").lessons[1:]
    assert lesson.title.startswith("Never return None")
    assert lesson.source.startswith(f"{path}:")
    assert "DOC" not in [each.id[:3] for each in app.impact("work").lessons]
    write_files(app.root, {path: None})
    assert titles(app.impact("describe_code")) == [IN_STEP]


def test_a_folder_s_own_rules_hold_inside_it_and_links_are_not_followed(app, tmp_path):
    write_files(app.root, {"app/AGENTS.md": "Money is in cents.\n", "tool.py": "def run():\n    pass\n"})
    write_files(tmp_path, {"outside/rules/a.mdc": "Never share the secret of `tool.py`.\n"})
    (app.root / ".cursor").symlink_to(tmp_path / "outside")
    assert (titles(app.impact("other")), titles(app.impact("run"))) == (["Money is in cents."], [])


def test_the_owners_of_the_code_and_of_its_dependents_are_named(app):
    owners = "* @all\n/app/ @core  # the product\n/app/jobs.py @batch ops@example.com\n/app/texts.py\n"
    write_files(app.root, {".github/CODEOWNERS": owners})
    assert titles(app.impact("reset"))[1:] == [
        "/app/ is owned by @core",
        "/app/jobs.py is owned by @batch, ops@example.com",
    ]
    assert titles(app.impact("other")) == []


def test_warnings_in_ordinary_words_are_found(make_project):
    said = [
        "Order matters here.",
        "Changing this value invalidates every stored session.",
        "Keep this below 30 seconds or the load balancer drops the connection.",
        "Always round half up: the bank requires it.",
        "Assumes that the list is sorted.",
    ]
    project = make_project(
        {"a.py": "".join(f"def f{n}():\n    # {each}\n    return 1\n" for n, each in enumerate(said))}
    )
    assert [titles(project.impact(f"f{n}")) for n in range(len(said))] == [[each] for each in said]


def test_a_comment_that_the_diff_adds_to_is_no_news(app):
    edit(app, "app/codes.py", "    queue.read()", "    # So read once.\n    queue.read(1)")
    assert titles(app.impact_of_diff()) == []


def test_a_comment_in_a_test_can_be_dismissed(repository):
    project = repository({"test_a.py": "def test_a():\n    # Must run before the others.\n    assert 1\n"})
    (lesson,) = project.impact("test_a.py").lessons
    project.forget_lesson(lesson.id, reason="obvious")
    assert project.impact("test_a.py").lessons == []


def test_instructions_count_for_what_they_are_about(repository):
    charge, cents, context = said = [
        "Never call `charge` without a key, or push to `main`.",
        "Amounts in `money.py` are integer cents.",
        "Do not store a `shop.Context`.",
    ]
    project = repository(
        {
            "AGENTS.md": "".join(f"- {each}\n" for each in [*said, "`money.py` - sums and prices"]),
            "CONTRIBUTING.md": "Members are listed in `pay.py`. Make sure to sign your name.\n",
            "pay.py": "def charge():\n    return 1\ndef main():\n    return 2\n",
            "money.py": "def add():\n    return 1\n",
            "context.go": "package shop\n\ntype Context struct{}\n",
        }
    )
    shown = [titles(project.impact(each)) for each in ("charge", "pay.py::main", "add", "Context")]
    assert shown == [[charge], [], [cents], [context]]
