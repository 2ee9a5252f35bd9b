"""The commands for pytest and `go test` leave out what those would, and start where they must."""

import subprocess
import sys

import pytest

SHOP = {"shop.py": "def price(): ...\n"}
TEST = "from shop import price\ndef test_it(): price()\n"


def run_pytest(project, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "--collect-only", "-p", "no:cacheprovider", *arguments]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    return {line for line in done.stdout.splitlines() if "::" in line}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pytest.ini", "[pytest]\naddopts = -ra --ignore tests/slow\n"),
        ("tox.ini", "[pytest]\naddopts =\n  --ignore-glob='*_slow.py'\nnorecursedirs = venv\n"),
        ("setup.cfg", "[tool:pytest]\nnorecursedirs = sl*\n"),
        ("pyproject.toml", '[tool.pytest.ini_options]\nnorecursedirs = ["tests/slow", "build"]\n'),
        ("pyproject.toml", '[tool.pytest.ini_options]\ntestpaths = ["tests/*"]\n'),
        ("pytest.ini", "[pytest]\ntestpaths = ./tests/slow/ tests/test_c*.py\n"),
        ("pytest.ini", "[pytest]\ntestpaths = tests/slow\n"),
        ("pytest.ini", "[pytest]\ntestpaths = .\n"),
        ("pytest.ini", "[pytest]\ntestpaths = absent\n"),
        ("tests/conftest.py", 'collect_ignore = ["slow"]\n'),
        ("tests/conftest.py", 'collect_ignore = []\nif False:\n    collect_ignore.append("slow")\n'),
    ],
)
def test_pytest_is_given_the_files_that_it_would_find(make_project, file, text):
    paths = ("tests/test_conftest.py", "tests/slow/test_slow.py", "tests/build/test_built.py")
    project = make_project(SHOP | {file: text} | dict.fromkeys(paths, TEST))
    (command,) = project.tests("price").commands
    assert run_pytest(project, *command.arguments) == run_pytest(project)


def test_each_project_runs_with_its_own_settings(make_project):
    files = {}
    for name in ("api", "jobs"):
        files[f"{name}/pytest.ini"] = "[pytest]\npythonpath = ../common\n"
        files[f"{name}/tests/test_{name}.py"] = TEST
    project = make_project(files | {"common/shop.py": SHOP["shop.py"]})
    ran = [run_pytest(project, *each.arguments) for each in project.tests("price").commands]
    assert ran == [{"tests/test_api.py::test_it"}, {"tests/test_jobs.py::test_it"}]


@pytest.mark.parametrize(
    "code",
    [
        "@pytest.mark.parametrize('x', [pytest.lazy_fixture('priced')])\ndef test_it(x): ...",
        "ALL = ['priced']\n@pytest.mark.parametrize('x', ALL)\n"
        "def test_it(x, request): request.getfixturevalue(x)",
    ],
)
def test_a_fixture_that_a_parameter_names_is_run(make_project, code):
    conftest = "import pytest, shop\n@pytest.fixture\ndef priced(): shop.price()\n"
    tests = f"import pytest\n{code}\ndef test_other(): ...\n"
    project = make_project(SHOP | {"conftest.py": conftest, "test_shop.py": tests})
    assert [each.id for each in project.impact("price").tests] == ["test_shop.py::test_it"]


def go_test(header=""):
    return f'{header}\n\npackage x\nimport "example.com/m"\nfunc TestIt(t *testing.T) {{ m.Price() }}\n'


GO = {"go.mod": "module example.com/m\n", "m.go": "package m\nfunc Price() {}\n", "a/a_test.go": go_test()}


def go_commands(project):
    return [(each.command, *each.arguments) for each in project.tests("Price").commands]


def test_go_is_given_the_packages_that_it_would_build(make_project, monkeypatch):
    files = {
        "a/testdata/a_test.go": go_test(),
        "_old/a_test.go": go_test(),
        "other/a_plan9_test.go": go_test(),
        "quick/a_test.go": go_test("//go:build !e2e && go1.20"),
        "slow/a_test.go": go_test("//go:build e2e"),
    }
    monkeypatch.delenv("GOFLAGS", raising=False)
    selection = make_project(GO | files).tests("Price")
    assert selection.commands[0].arguments == ["./a", "./quick"]
    assert any("GOFLAGS=-tags=e2e" in note for note in selection.notes)
    monkeypatch.setenv("GOFLAGS", "-tags=e2e")
    assert go_commands(make_project(GO | files)) == [("go test", "./a", "./slow")]


@pytest.mark.parametrize(
    ("workspace", "commands"),
    [
        ({}, [("go test", "./a"), ("cd tool && go test", "./b")]),
        ({"go.work": "use (\n.\n./tool\n)\n"}, [("go test", "./a", "./tool/b")]),
        ({"go.work": "use .\n"}, [("go test", "./a"), ("cd tool && GOWORK=off go test", "./b")]),
    ],
)
def test_a_nested_module_is_tested_from_its_folder_or_workspace(make_project, workspace, commands):
    nested = {"tool/go.mod": "module example.com/tool\n", "tool/b/b_test.go": go_test()}
    assert go_commands(make_project(GO | nested | workspace)) == commands


@pytest.mark.parametrize(
    ("others", "run"),
    [
        ("", []),
        ("func TestOther(t *testing.T) {}", ["-run=^()$"]),
        ("func TestOther(t *testing.T) {}\nfunc TestIt(t *testing.T) { Price() }", ["-run=^(TestIt)$"]),
    ],
)
def test_a_selected_benchmark_runs_once(make_project, others, run):
    tests = f"package m\nfunc BenchmarkIt(b *testing.B) {{ Price() }}\n{others}\n"
    project = make_project({"go.mod": GO["go.mod"], "m.go": GO["m.go"], "m_test.go": tests})
    assert go_commands(project) == [("go test", ".", *run, "-bench=^(BenchmarkIt)$", "-benchtime=1x")]
