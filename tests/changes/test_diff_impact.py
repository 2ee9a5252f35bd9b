"""What a diff changes, affects and breaks."""

import json

import pytest
from support.repositories import commit, edit, write_files

from codeintel_cli.launch import run

STORE = """\
LIMIT = 10

class Store:
    def get(self, key):
        return key

    def put(self, key):
        return self.get(key), LIMIT

def helper(items):
    return [item.strip() for item in items if item]
"""
APP = """\
from store import Store, helper

def read():
    return Store().get(1)

def tidy():
    return helper([])
"""
TEST = "from app import read, tidy\n\ndef test_read():\n    read()\n\ndef test_tidy():\n    tidy()\n"
FILES = {"store.py": STORE, "app.py": APP, "test_app.py": TEST}
HELPER = STORE[STORE.index("def helper") :]
GET = "    def get(self, key):\n        return key\n"


def changed(report):
    return {change.id: change.change for change in report.changes}


def ids(rows):
    return {row.id for row in rows}


def sites(report):
    return [f"{row.path}:{row.line}" for row in report.broken]


def test_a_body_edit_changes_that_symbol_alone(after_edit):
    report = after_edit(FILES, {"store.py": ("return key", "return str(key)")})
    assert [(c.id, c.change, c.lines) for c in report.changes] == [
        ("store.py::Store.get", "changed", [(5, 5)])
    ]
    assert ids(report.affected) == {"store.py::Store.put", "app.py::read", "test_app.py::test_read"}
    assert report.broken == []


def test_comments_are_no_change(after_edit):
    report = after_edit(FILES, {"store.py": '"""A store."""\n' + STORE.replace("key\n", "key  # as is\n")})
    assert (report.changes, report.affected, report.risk.level) == ([], [], "none")
    assert report.files[0].cosmetic


def test_a_deleted_function_breaks_its_imports_and_calls(after_edit):
    report = after_edit(FILES, {"store.py": (HELPER, "")})
    assert ids(report.targets) == {"store.py::helper"}
    assert sites(report) == ["app.py:1", "app.py:7"]
    assert [(a.id, a.via) for a in report.affected if a.depth == 1] == [("app.py::tidy", "store.py::helper")]
    assert ids(report.tests) == {"test_app.py::test_tidy"}
    assert report.risk.level == "high"


def test_a_deleted_method_breaks_the_calls_that_still_stand(after_edit):
    report = after_edit(FILES, {"store.py": (GET, ""), "app.py": ("get(1)", "get(2)")})
    assert ids(report.broken) == {"app.py::read", "store.py::Store.put"}


def test_a_deleted_module_breaks_its_importers(after_edit):
    report = after_edit(FILES, {"store.py": None})
    assert sites(report) == ["app.py:1", "app.py:4", "app.py:7"]
    assert len(report.tests) == 2


@pytest.mark.parametrize("base", ["class Base:\n" + GET, "from lib import Base\n"])
def test_a_deleted_override_affects_its_callers_but_breaks_none(after_edit, base):
    store = base + STORE.replace("class Store:", "class Store(Base):").replace("return key", "return -key")
    report = after_edit(FILES | {"store.py": store}, {"store.py": (GET.replace("n key", "n -key"), "")})
    assert report.broken == []
    assert "app.py::read" in ids(report.affected)


def test_replacing_a_module_by_a_library_breaks_nothing(after_edit):
    files = {
        "ours.py": HELPER,
        "compat.py": "from ours import helper\n",
        "app.py": "from compat import helper\nhelper([])\n",
    }
    report = after_edit(files, {"ours.py": None, "compat.py": "from theirs import helper\n"})
    assert report.broken == []
    assert "app.py" in ids(report.affected)


def test_a_rename_tells_the_updated_callers_from_the_broken(after_edit):
    files = FILES | {"cron.py": "import store\n\ndef nightly():\n    store.helper([])\n"}
    report = after_edit(files, {"store.py": ("helper", "clean"), "app.py": ("helper", "clean")})
    (rename,) = (change for change in report.changes if change.change == "renamed")
    assert (rename.id, rename.old_id, rename.edited) == ("store.py::clean", "store.py::helper", False)
    assert [(row.id, row.reason) for row in report.broken] == [
        ("cron.py::nightly", "calls `helper`, which was renamed to `clean`")
    ]
    assert ids(report.updated) == {"app.py", "app.py::tidy"}


def test_a_renamed_class_takes_its_members_along(after_edit):
    report = after_edit(FILES, {"store.py": ("Store", "Shelf"), "app.py": ("Store", "Shelf")})
    assert changed(report)["store.py::Shelf.get"] == changed(report)["store.py::Shelf"] == "renamed"
    assert report.broken == []


def test_a_function_moved_behind_a_re_export_breaks_nothing(after_edit):
    report = after_edit(FILES, {"store.py": (HELPER, "from util import helper\n"), "util.py": HELPER})
    assert changed(report)["util.py::helper"] == "moved"
    assert report.broken == []


def test_two_trivial_functions_are_not_taken_for_a_move(after_edit):
    report = after_edit(
        {"a.py": "def f():\n    pass\n", "b.py": ""}, {"a.py": "", "b.py": "def g():\n    pass\n"}
    )
    assert changed(report) == {"a.py::f": "deleted", "b.py::g": "added"}


def test_a_new_parameter_breaks_the_calls_that_lack_it(after_edit):
    store = STORE.replace("get(self, key)", "get(self, key, *, fresh)").replace(
        "get(key)", "get(key, fresh=1)"
    )
    report = after_edit(FILES, {"store.py": store})
    assert (report.changes[0].old_signature, report.changes[0].signature) == ("(key)", "(key, *, fresh)")
    assert [(row.id, "needs `fresh`" in row.reason) for row in report.broken] == [("app.py::read", True)]
    assert ids(report.updated) == {"store.py::Store.put"}


def test_an_optional_parameter_breaks_nothing(after_edit):
    assert after_edit(FILES, {"store.py": ("get(self, key)", "get(self, key, fresh=0)")}).broken == []


def test_only_the_faults_that_the_change_brings_are_broken(after_edit):
    files = FILES | {"app.py": APP + "    helper()\n    missing()\n"}
    report = after_edit(files, {"app.py": "\n\n" + files["app.py"].replace("helper([])", "helper([], 2)")})
    assert sites(report) == ["app.py:9"]


def test_a_removed_import_breaks_its_users(after_edit):
    assert ids(after_edit(FILES, {"app.py": (", helper", "")}).broken) == {"app.py::tidy"}


SHAPES = """\
from abc import ABC, abstractmethod

class Shape(ABC):
    @abstractmethod
    def area(self): ...

class Partial(Shape):
    pass

class Square(Partial):
    def area(self): return 1

class Named:
    def name(self): return "x"

class Circle(Named, Shape):
    def area(self): return 3
"""


def test_a_new_abstract_method_breaks_the_concrete_subclasses_that_lack_it(after_edit):
    report = after_edit(
        {"s.py": SHAPES}, {"s.py": ("(ABC):\n", "(ABC):\n    @abstractmethod\n    def name(self): ...\n")}
    )
    assert ids(report.broken) == {"s.py::Square"}
    assert "s.py::Square" in ids(report.affected)


def test_deleting_an_implementation_breaks_its_class(after_edit):
    assert ids(after_edit({"s.py": SHAPES}, {"s.py": ("def area(self): return 1", "pass")}).broken) == {
        "s.py::Square"
    }


def test_dropping_a_base_breaks_the_uses_of_what_it_gave(after_edit):
    files = {"s.py": SHAPES, "app.py": "from s import Circle\ndef show(c: Circle):\n    return c.name()\n"}
    assert ids(after_edit(files, {"s.py": ("(Named, Shape)", "(Shape)")}).broken) == {"app.py::show"}


def test_a_changed_import_affects_the_definitions_that_use_the_name(after_edit):
    source = "from json import loads, dumps\ndef read(t): return loads(t)\ndef write(x): return dumps(x)\n"
    report = after_edit(
        {"io.py": source},
        {"io.py": ("json import loads, dumps", "json import dumps\nfrom yaml import loads")},
    )
    assert report.changes[0].rebound == ["loads"]
    assert ids(report.affected) == {"io.py::read"}


@pytest.mark.parametrize("imported", ["f", "*"])
def test_a_changed_re_export_affects_its_users_in_other_files(after_edit, imported):
    files = f"""
        # file: pkg/__init__.py
        from .old import {imported}
        # file: pkg/old.py
        def f(): ...
        # file: pkg/new.py
        def f(): ...
        # file: middle.py
        from pkg import f as g
        # file: app.py
        import pkg
        from middle import g
        def dotted(): pkg.f()
        def aliased(): g()
        def neither(): pass
    """
    report = after_edit(files, {"pkg/__init__.py": ("old", "new")})
    assert ids(report.affected) == {"app.py::dotted", "app.py::aliased"}


def test_top_level_code_affects_the_users_of_what_it_writes_to(after_edit):
    files = {
        "conf.py": "APPS = []\nAPPS.append('a')\n",
        "app.py": "from conf import APPS\ndef load():\n    return APPS\n",
    }
    assert "app.py::load" in ids(after_edit(files, {"conf.py": ("'a'", "'b'")}).affected)


def test_top_level_code_is_never_called_harmless(after_edit):
    report = after_edit({"boot.py": "import os\nos.umask(0)\n"}, {"boot.py": ("0", "7")})
    assert (changed(report), report.risk.level) == ({"boot.py": "changed"}, "unknown")


def test_a_decorator_a_constant_and_a_field_are_changes(after_edit):
    assert changed(after_edit(FILES, {"store.py": ("def helper", "@cache\ndef helper")})) == {
        "store.py::helper": "changed"
    }
    assert ids(after_edit(FILES, {"store.py": ("10", "11")}).affected) == {"store.py::Store.put"}
    record = "class P:\n    x: int\n    y: int\n"
    assert changed(after_edit({"p.py": record}, {"p.py": "class P:\n    y: int\n    x: int\n"})) == {
        "p.py::P": "changed"
    }


def test_a_definition_that_shadows_or_overrides_affects_the_users_of_the_other(after_edit):
    assert "app.py::tidy" in ids(after_edit(FILES, {"app.py": APP + "def helper(items): ...\n"}).affected)
    files = FILES | {"sub.py": "from store import Store\nclass Sub(Store):\n    x = 1\n"}
    assert "app.py::read" in ids(after_edit(files, {"sub.py": files["sub.py"] + GET}).affected)


def test_a_file_that_is_not_code_is_listed_and_brings_its_lessons(repository):
    project = repository(FILES | {"deploy.yaml": "replicas: 1\n", "README.md": "Hello\n"})
    project.add_lesson("Keep one replica", type="pitfall", applies_to=["deploy.yaml"])
    commit(project.root)
    write_files(project.root, {"README.md": "Hi\n"})
    assert project.impact_of_diff().risk.level == "none"
    write_files(project.root, {"deploy.yaml": "replicas: 2\n"})
    report = project.impact_of_diff()
    assert [file.path for file in report.files if file.unanalysed] == ["README.md", "deploy.yaml"]
    assert [lesson.title for lesson in report.lessons] == ["Keep one replica"]
    assert report.risk.level == "medium"


def test_a_deleted_symbol_brings_its_lessons(repository):
    project = repository(FILES)
    project.add_lesson("Strips on purpose", type="pitfall", applies_to=["store.py::helper"])
    commit(project.root)
    write_files(project.root, {"store.py": STORE.replace(HELPER, "")})
    assert [lesson.title for lesson in project.impact_of_diff().lessons] == ["Strips on purpose"]


@pytest.mark.parametrize(
    "content", [b"\0\1\2", b"# \xff\n" + STORE.encode(), STORE.replace("return key", "return (")]
)
def test_a_file_that_no_longer_reads_is_not_harmless(after_edit, content):
    report = after_edit(FILES, {"store.py": content})
    assert report.files[0].unanalysed
    assert "test_app.py::test_read" in ids(report.tests)
    assert report.broken == []


def test_co_change_names_the_usual_partner_that_is_missing(repository):
    project = repository({"old.py": STORE, "schema.sql": "", "rare.txt": ""})
    for number in range(3):
        commit(project.root, files={"old.py": STORE + f"N = {number}\n", "schema.sql": str(number)})
    commit(project.root, files={"old.py": None, "model.py": STORE})
    write_files(project.root, {"model.py": STORE + "N = 9\n"})

    def partners():
        return [
            (row.path, row.changes_with, row.together, row.commits)
            for row in project.impact_of_diff().co_changes
        ]

    assert partners() == [("schema.sql", "model.py", 4, 5)]
    commit(project.root)
    write_files(project.root, {"model.py": STORE})
    assert partners() == [("schema.sql", "model.py", 4, 6)]
    write_files(project.root, {"schema.sql": "new"})
    assert partners() == []


def test_the_command_line(repository, capsys):
    project = repository(FILES)
    write_files(project.root, {"store.py": STORE.replace(HELPER, ""), "data.csv": "1"})
    start = ["-C", str(project.root), "impact"]
    assert run([*start, "--diff"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("Risk HIGH")
    assert all(part in text for part in ("deleted", "app.py:7", "Not analysed", "data.csv"))
    assert run([*start, "--diff", "--format", "json", "--limit", "1"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["changes"][0]["change"], report["omitted"]["broken"]) == ("deleted", 1)
    assert run([*start, "--staged"]) == 0
    assert "nothing is staged" in capsys.readouterr().out
    for words in (
        [],
        ["helper", "--diff"],
        ["--diff", "--if", "delete"],
        ["read", "--if", "melt"],
        ["--diff", "nope"],
    ):
        assert run([*start, *words]) == 2


def test_one_of_several_modules_on_an_import_line_is_gone(after_edit):
    assert sites(after_edit({"a.py": "", "b.py": "X = 1", "app.py": "import a, b\n"}, {"b.py": None})) == [
        "app.py:1"
    ]


def test_a_module_that_becomes_a_package_and_a_package_that_loses_its_init(after_edit):
    edits = {"store.py": None, "store/__init__.py": STORE}
    assert after_edit(FILES, edits).broken == []
    files = {"pkg/__init__.py": "X = 1", "pkg/m.py": "", "app.py": "from pkg import (\n m,\n X,\n)\n"}
    assert sites(after_edit(files, {"pkg/__init__.py": None})) == ["app.py:3"]


def test_an_abstract_class_that_is_never_named_in_a_call_is_not_broken(after_edit):
    factory = "def make(kind: type[Shape]):\n    return kind()\n"
    assert after_edit({"s.py": ""}, {"s.py": SHAPES + factory}).broken == []


@pytest.mark.parametrize(
    "edits", [{"app.py": "import signals\n" + APP}, {"job.py": None}, {"new.py": "print(1)"}]
)
def test_code_that_is_there_for_its_effects_is_not_called_harmless(after_edit, edits):
    report = after_edit(FILES | {"job.py": "import os\nos.sync()\n"}, edits)
    assert report.risk.level == "unknown"


def test_a_moved_file_loses_its_relative_imports(after_edit):
    files = {
        "a/__init__.py": "",
        "a/util.py": HELPER,
        "a/m.py": "from .util import helper\n",
        "b/__init__.py": "",
    }
    assert sites(after_edit(files, {"a/m.py": None, "b/m.py": files["a/m.py"]})) == ["b/m.py:1"]


def test_an_overload_that_is_renumbered_is_no_change(after_edit):
    source = "class A {\n  void m(int a) {}\n  void m(int a, int b) {}\n  void n() { m(1, 2); }\n}\n"
    report = after_edit({"A.java": source}, {"A.java": ("  void m(int a) {}\n", "")})
    assert [change.change for change in report.changes] == ["deleted"]
    assert (report.affected, report.broken) == ([], [])
    report = after_edit({"A.java": source}, {"A.java": ("  void m(int a, int b) {}\n", "")})
    assert ids(report.broken) == ids(report.affected) == {"A.java::A.n"}


def test_a_property_that_becomes_an_attribute_breaks_nothing(after_edit):
    source = "class A:\n    def __init__(self): pass\n    def f(self): return self.size\n"
    before = source + "    @property\n    def size(self): return 1\n"
    report = after_edit({"a.py": before}, {"a.py": source.replace("pass", "self.size = 1")})
    assert (report.broken, ids(report.affected)) == ([], {"a.py::A.f"})


JAVA = {
    "p/Box.java": "package p;\npublic class Box {\n  int size;\n  void open() {}\n}\n",
    "p/App.java": "package p;\nclass App {\n void run(Box box) {\n  box.open();\n  box.size++;\n }\n}\n",
}


@pytest.mark.parametrize(
    ("edits", "lines"),
    [
        ({"p/Box.java": None}, [3]),
        ({"p/Box.java": ("  void open() {}\n", "")}, [4]),
        ({"p/Box.java": ("size", "width")}, [5]),
        ({"p/Box.java": None, "p/App.java": ("package p;", "package p; import lib.Box;")}, []),
    ],
)
def test_what_no_longer_compiles_is_broken(after_edit, edits, lines):
    assert sites(after_edit(JAVA, edits)) == [f"p/App.java:{line}" for line in lines]


def test_a_new_import_affects_only_the_importers_that_take_the_name_from_that_file(repository):
    project = repository("""
        # file: store.py
        from decimal import Decimal
        def get(): return Decimal(1)
        # file: own.py
        import store
        from fractions import Decimal
        def parse(): return Decimal(2)
        # file: borrowed.py
        from store import Decimal
        def parse(): return Decimal(2)
    """)
    edit(project, "store.py", "from decimal", "from fractions")
    assert {each.id for each in project.impact_of_diff().affected} == {"store.py::get", "borrowed.py::parse"}


def test_a_function_that_a_renamed_file_loses_is_reported(repository):
    kept = "".join(f"def step{n}():\n    return {n}\n\n\n" for n in range(8))
    project = repository(
        {"old.py": f"{kept}def publish():\n    return 9\n", "test_a.py": "def test_a(): ...\n"}
    )
    (project.root / "old.py").unlink()
    (project.root / "new.py").write_text(kept)
    report = project.impact_of_diff()
    assert [each.id for each in report.changes if each.change == "deleted"] == ["old.py::publish"]


def test_a_deleted_setting_is_not_its_own_user(repository):
    settings = 'INSTALLED_APPS = []\nROOT_URLCONF = "site.urls"\nSECRET_KEY = "a"\n'
    files = {
        "requirements.txt": "django\n",
        "manage.py": 'import os, django\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
        "shop/settings.py": settings + 'CSRF_TRUSTED_ORIGINS = ["x"]\n',
    }
    project = repository(files)
    assert [each.id for each in project.impact("CSRF_TRUSTED_ORIGINS").direct] == ["shop/settings.py"]
    write_files(project.root, {"shop/settings.py": settings})
    report = project.impact_of_diff()
    assert report.not_updated == []
    assert report.risk.level != "none"


def test_a_style_sheet_is_not_taken_for_a_change_to_tests(repository):
    project = repository({"a.css": "a {}", "test_a.py": "def test_a():\n    assert 1\n"})
    write_files(project.root, {"a.css": "b {}"})
    assert project.impact_of_diff().risk.reasons == ["no definition changed, only a.css"]
    edit(project, "test_a.py", "1", "2")
    assert "outside tests, only a.css changed" in project.impact_of_diff().risk.reasons
