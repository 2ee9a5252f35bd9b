import json
import subprocess
import sys

import pytest
from support.repositories import commit, edit, git, write_files

from codeintel.model.errors import CodeIntelError
from codeintel_cli.launch import run

SHOP = """
# file: shop.py
def price(): return 1
def total(): return price() + 1
def ship(): return 2
def lonely(): return 3
# file: tests/test_price.py
from shop import price, ship
def test_price(): assert price() == 1
def test_ship(): assert ship() == 2
# file: tests/test_total.py
from shop import total
def test_total(): assert total() == 2
# file: tests/other/test_other.py
def test_other(): assert 1 + 1 == 2
"""
EVERYTHING = ["test_other", "test_price", "test_ship", "test_total"]


def names(selection):
    return [test.id.rpartition("::")[2] for test in selection.tests]


def committed(project):
    commit(project.root, "Start")
    return project


def run_with_args(project, capsys, program, *words):
    assert run(["-C", str(project.root), "tests", *words, "--format", "args"]) == 0
    out, notes = capsys.readouterr()
    command = [sys.executable, "-m", *program.split(), *out.split()]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr, notes


def test_the_nearest_test_comes_first_with_its_reason(make_project):
    tests = make_project(SHOP).tests("price").tests
    assert [(test.id, test.evidence, test.depth, test.reason) for test in tests] == [
        ("tests/test_price.py::test_price", "chain", 1, "uses price"),
        ("tests/test_total.py::test_total", "chain", 2, "2 steps from it, through total"),
    ]


def test_fixtures_and_conftest_reach_only_their_own_tests(make_project):
    project = make_project("""
        # file: app.py
        def connect(): ...
        def reset(): ...
        def configure(): ...
        def seed(): ...
        # file: tests/db/conftest.py
        import pytest, app
        @pytest.fixture
        def db(): return app.connect()
        @pytest.fixture
        def rows(): return app.seed()
        @pytest.fixture(autouse=True)
        def clean(): app.reset()
        def pytest_configure(config): app.configure()
        # file: tests/db/test_db.py
        import pytest
        def test_with(db): ...
        def test_without(): ...
        @pytest.mark.usefixtures("rows")
        def test_marked(): ...
        # file: tests/test_outside.py
        def test_outside(): ...
    """)
    inside = ["test_marked", "test_with", "test_without"]
    assert names(project.tests("connect")) == ["test_with"]
    assert sorted(names(project.tests("reset"))) == inside
    assert sorted(names(project.tests("app.configure"))) == inside
    assert "test_marked" in names(project.tests("seed"))
    assert "test_outside" not in names(project.tests("seed"))


INHERITED = """
# file: app.py
def disk(): ...
def read(): ...
# file: tests/__init__.py
# file: tests/contract.py
import app
class Contract:
    def test_reads(self): app.read()
# file: tests/test_stores.py
import unittest, app
from tests.contract import Contract
class DiskTests(Contract, unittest.TestCase):
    def setUp(self): app.disk()
    def test_syncs(self): ...
class OtherTests(unittest.TestCase):
    def test_other(self): ...
"""


def test_an_inherited_test_is_named_under_the_class_that_runs_it(make_project):
    project = make_project(INHERITED)
    assert [test.id for test in project.tests("read").tests] == ["tests/test_stores.py::DiskTests.test_reads"]
    assert names(project.tests("disk")) == ["DiskTests.test_reads", "DiskTests.test_syncs"]


@pytest.mark.parametrize(
    ("program", "runner", "outcome"),
    [("pytest", "pytest", "2 passed"), ("unittest", "unittest", "Ran 2 tests")],
)
def test_the_runner_takes_the_arguments(make_project, capsys, program, runner, outcome):
    assert outcome in run_with_args(make_project(INHERITED), capsys, program, "disk", "--runner", runner)[0]


@pytest.mark.parametrize(
    ("source", "use"),
    [
        ("class Box:\n    def __len__(self): return target()", "list(app.Box())"),
        (
            "import json\nclass Box(json.JSONEncoder):\n    def default(self, o): target()",
            "app.Box().encode(1)",
        ),
        (
            "import flask\nweb = flask.Flask('')\n@web.route('/')\ndef home(): target()",
            "app.web.test_client()",
        ),
        (
            "class Box:\n    def on_x(self): target()\n    def go(self, n): getattr(self, f'on_{n}')()",
            "app.Box().go(1)",
        ),
        (
            "TABLE = []\ndef keep(f): TABLE.append(f)\n@keep\ndef step(): target()\n"
            "def go(): [f() for f in TABLE]",
            "app.go()",
        ),
        ("target()", "pass"),
    ],
    ids=["dunder", "library base", "route", "computed name", "registry", "import"],
)
def test_what_might_reach_it_is_selected_by_default_only(make_project, source, use):
    project = make_project(
        {
            "app.py": f"def target(): ...\n{source}\n",
            "test_app.py": f"import app\ndef test_app():\n    {use}\n",
            "test_other.py": "def test_other(): ...\n",
        }
    )
    assert [(test.id, test.evidence) for test in project.tests("target").tests] == [
        ("test_app.py::test_app", "possible")
    ]
    assert project.tests("target", direct=True).tests == []


def test_a_long_narrow_chain_is_followed_to_its_end(make_project):
    steps = "".join(f"def f{n + 1}(): f{n}()\n" for n in range(25))
    project = make_project(
        {
            "app.py": "def target(): ...\nclass Box:\n    def __len__(self): target()\n"
            f"def f0(): Box()\n{steps}",
            "test_app.py": "import app\ndef test_near(): app.target()\ndef test_far(): app.f25()\n",
        }
    )
    assert names(project.tests("target")) == ["test_near", "test_far"]


def test_a_program_selects_the_tests_that_start_programs(make_project):
    project = make_project("""
        # file: tool/__init__.py
        # file: tool/core.py
        def work(): ...
        # file: tool/__main__.py
        from tool.core import work
        work()
        # file: tests/test_cli.py
        import subprocess
        def test_cli(): subprocess.run("python -m tool", shell=True)
        # file: tests/test_other.py
        def test_other(): ...
    """)
    assert names(project.tests("work")) == ["test_cli"]


def test_a_django_view_is_reached_through_its_routes(make_project):
    project = make_project("""
        # file: site/manage.py
        # file: site/blog/views.py
        def home(request): ...
        # file: site/blog/urls.py
        from django.urls import path
        from .views import home
        urlpatterns = [path("", home)]
        # file: site/blog/tests.py
        from django.test import TestCase
        class Pages(TestCase):
            def test_home(self): self.client.get("/")
    """)
    (command,) = project.tests("home").commands
    assert (command.command, command.arguments) == ("python site/manage.py test", ["blog.tests"])


def test_generated_tests_are_selected_as_their_file(make_project):
    source = "import unittest, app\nclass Made(unittest.TestCase): ...\nMade.test_a = lambda self: app.go()\n"
    project = make_project({"app.py": "def go(): ...\n", "test_made.py": source})
    assert [test.id for test in project.tests("go").tests] == ["test_made.py"]


def test_an_empty_selection_runs_nothing_and_says_so(make_project, capsys):
    output, notes = run_with_args(make_project(SHOP), capsys, "pytest", "lonely")
    assert "passed" not in output
    assert "No test is selected" in notes


def test_arguments_survive_spaces_and_skipped_modules(make_project, capsys):
    tests = "import app\ndef test_a(): app.go()\ndef test_b(): ...\n"
    project = make_project(
        {
            "app.py": "def go(): ...\n",
            "one/my tests/test_spaced.py": tests,
            "two/test_skipped.py": "import pytest\npytest.importorskip('absent_package')\n" + tests,
        }
    )
    assert "2 passed, 1 skipped" in run_with_args(project, capsys, "pytest", "go")[0]


def test_a_diff_selects_for_what_changed(make_project):
    project = committed(make_project(SHOP))
    edit(project, "shop.py", "return 2", "return 2  # always")
    assert project.tests(diff="HEAD").tests == []
    edit(project, "shop.py", "price() + 1", "price() + 2")
    git(project.root, "add", "shop.py")
    write_files(project.root, {"tests/test_new.py": "def test_new(): ...\n", "README.md": "Shop"})
    assert names(project.tests(staged=True)) == ["test_total"]
    assert names(project.tests(diff="HEAD")) == ["test_new", "test_total"]


def test_a_deletion_selects_every_test_of_a_file_whose_import_breaks(make_project):
    project = committed(make_project(SHOP))
    edit(project, "shop.py", "def ship(): return 2\n", "")
    assert sorted(names(project.tests(diff="HEAD"))) == ["test_price", "test_ship"]


@pytest.mark.parametrize(
    "path", ["templates/cart.html", "requirements.txt", "tests/other/cart.json", "tests/env.py"]
)
def test_a_change_that_cannot_be_traced_selects_all_it_could_touch(make_project, path):
    project = committed(make_project(SHOP))
    write_files(project.root, {path: "x = 1\n"})
    for selection in (project.tests(diff="HEAD"), project.tests(path)):
        assert sorted(names(selection)) == EVERYTHING
        assert path in selection.tests[0].reason
        assert path in selection.notes[0]


def test_settings_add_tests_and_excuse_files(make_project):
    project = make_project(SHOP)
    settings = """
        [tests]
        always = ["tests/other/", "tests/gone.py"]
        ignore = ["*.sql"]
        rules = [{ when = ["schema/**"], run = ["tests/test_price.py::test_ship"] }]
    """
    write_files(project.root, {"codeintel.toml": settings, "schema/cart.sql": ""})
    assert names(project.tests("lonely")) == ["test_other"]
    assert names(project.tests("schema/cart.sql")) == ["test_other", "test_ship"]
    assert "`tests/gone.py`" in project.tests("lonely").notes[0]


def test_a_limit_cuts_the_list_but_not_the_command(make_project, capsys):
    project = make_project(SHOP)
    run(["-C", str(project.root), "tests", "price", "--limit", "1", "--format", "json"])
    result = json.loads(capsys.readouterr().out)
    assert (len(result["tests"]), result["omitted"]) == (1, 1)
    assert result["commands"][0]["arguments"] == ["tests/test_price.py::test_price", "tests/test_total.py"]


def test_text_gives_the_verdict_and_the_command(make_project, capsys):
    run(["-C", str(make_project(SHOP).root), "tests", "total"])
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[-1]) == ("Run 1 of 4 tests, in 1 of 3 files", "  pytest tests/test_total.py")


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        ((), {}, "name some targets"),
        (("price",), {"staged": True}, "name some targets"),
        (("prise",), {}, "Did you mean"),
        (("price",), {"runner": "nose"}, "choose from: django, pytest, unittest"),
        (("price",), {"coverage": "absent"}, "no coverage file"),
        (("price",), {"coverage": "shop.py"}, "not a coverage.py data file"),
    ],
)
def test_bad_requests_name_their_cause(make_project, targets, options, message):
    with pytest.raises(CodeIntelError, match=message):
        make_project(SHOP).tests(*targets, **options)


def test_a_nested_project_is_listed_but_kept_out_of_the_command(make_project):
    project = make_project(SHOP)
    nested = {"demo/pyproject.toml": "", "demo/test_demo.py": "import shop\ndef test_demo(): shop.total()\n"}
    write_files(project.root, nested | {"pytest.ini": "[pytest]\ntestpaths = tests\n"})
    selection = project.tests("total")
    assert names(selection) == ["test_total", "test_demo"]
    assert selection.commands[0].arguments == ["tests/test_total.py"]
    assert "demo/test_demo.py" in selection.notes[0]


def test_arguments_are_for_one_runner_at_a_time(make_project, capsys):
    project = make_project(SHOP)
    go_test = 'package m\nimport "testing"\nfunc TestSum(t *testing.T) {}\n'
    write_files(project.root, {"go.mod": "module m\n", "sum_test.go": go_test, "data.csv": ""})
    words = ["-C", str(project.root), "tests", "data.csv", "--format", "args"]
    assert run(words) == 2
    assert "--runner" in capsys.readouterr().err
    assert run([*words, "--runner", "pytest"]) == 0
    assert all(argument.endswith(".py") for argument in capsys.readouterr().out.split())


def test_a_grammar_that_makes_the_changed_class_selects_the_tests_of_its_generated_parser(make_project):
    project = make_project(
        {
            "src/main/java/Join.java": "public class Join { String text() { return null; } }",
            "src/main/java/Other.java": "public class Other { String text() { return null; } }",
            "src/main/javacc/Sql.jjt": "Join join(): { return new Join(); }",
            "src/test/java/SqlTest.java": """import org.junit.Test;
                class SqlTest {
                    @Test void made() { new Join().text(); new Other().text(); }
                    @Test void parsed() { GeneratedParser.roundTrip("a JOIN b"); }
                }""",
        }
    )
    assert names(project.tests("Join.text")) == ["SqlTest.made", "SqlTest.parsed"]
    assert names(project.tests("Other.text")) == ["SqlTest.made"]


def test_a_page_of_documentation_that_uses_the_change_selects_no_more_tests(make_project):
    project = make_project(
        {
            "cart.js": "export function total() {}",
            "site/cart.mdx": "import { total } from '../cart'",
            "cart.test.js": """import { total } from './cart'
                test('sums', () => total())
                test('other', () => {})""",
        }
    )
    assert names(project.tests("total")) == ["sums"]


def test_where_no_test_is_found_a_file_that_names_the_change_is_still_pointed_out(repository):
    files = {
        "lib.py": "def convert_units(x): ...\n",
        "tests/units.robot": "Converts\n    convert_units    1\n",
    }
    assert any("tests/units.robot" in note for note in repository(files).tests("convert_units").notes)


@pytest.mark.parametrize(
    ("conftest", "tests", "expected"),
    [
        ("@pytest.fixture\ndef client(request): request.getfixturevalue('store')", "", ["test_client"]),
        ("@pytest.fixture(params=['store'])\ndef client(request): ...", "", ["test_client"]),
        ("", "@pytest.mark.usefixtures('store')\ndef test_marked(): ...", ["test_marked"]),
        ("", "def test_asks(request): request.getfixturevalue('store')", ["test_asks"]),
        ("@pytest.fixture(autouse=True)\ndef each(request): request.getfixturevalue('store')", "", None),
        ("def pytest_generate_tests(metafunc): metafunc.fixturenames.append('store')", "", None),
        ("", "pytestmark = pytest.mark.usefixtures('store')", None),
    ],
)
def test_a_fixture_s_name_in_a_string_selects_only_what_may_ask_for_it(
    make_project, conftest, tests, expected
):
    fixture = "import pytest\nfrom store import connect\n@pytest.fixture\ndef store(): connect()\n"
    project = make_project(
        {
            "store.py": "def connect(): ...\n",
            "tests/conftest.py": f"{fixture}{conftest}\n",
            "tests/test_b.py": "def test_store(store): 1\n",
            "tests/test_a.py": f"import pytest\ndef test_client(client): 1\ndef test_plain(): 1\n{tests}\n",
        }
    )
    assert sorted(names(project.tests("connect"))) == [
        *(expected or ["test_client", "test_plain"]),
        "test_store",
    ]


def test_a_diff_with_no_code_in_it_is_not_called_untested(repository, capsys):
    def verdict(*words):
        assert run(["-C", str(project.root), "tests", *words]) == 0
        return capsys.readouterr().out.splitlines()[0]

    project = repository(SHOP)
    assert verdict("--diff") == "Nothing to test: no file has changed"
    edit(project, "shop.py", "return 3", "return 3  # three")
    assert verdict("--diff").startswith("Nothing to test: only comments")
    edit(project, "shop.py", "return 3", "return 4")
    assert verdict("--diff").startswith("No test is known to reach this")
    assert verdict("--staged", "--diff", "HEAD") == "Nothing to test: nothing is staged"
