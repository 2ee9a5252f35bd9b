"""Python: scopes, imports and the names that strings hold."""

import pytest


def test_locals_and_parameters_shadow_module_names(link):
    link("""
        # file: main.py
        def render(): ...
        def by_parameter(render):
            render()  # calls: nothing
        def by_assignment():
            render = print
            render()  # calls: nothing
        def by_nesting():
            def render(): ...
            render()  # calls: by_nesting.render
        def by_comprehension(items):
            [render() for render in items]  # calls: nothing
            render()  # calls: render
        def by_lambda():
            return lambda render: render()  # calls: nothing
        class View:
            def render(self): ...
            def show(self):
                render()  # calls: render
    """)


def test_closures_see_later_definitions_and_globals_can_be_rebound(link):
    link("""
        # file: main.py
        class Cache:
            def get(self): ...
        _cache = None
        def start():
            global _cache
            _cache = Cache()
        def read():
            _cache.get()  # calls: Cache.get
        def outer():
            def ping():
                pong()  # calls: outer.pong
            def pong(): ...
    """)


def test_a_nonlocal_assignment_leaves_the_receiver_open(link):
    linked = link("""
        # file: main.py
        class Slow:
            def run(self): ...
        def main(other):
            engine = Slow()
            def swap():
                nonlocal engine
                engine = other()
            engine.run()  # calls: Slow.run
    """)
    assert ("main.py::main", "run") in linked.unresolved


def test_twins_from_both_branches_are_used(link):
    link("""
        # file: main.py
        try:
            from fast import dumps
        except ImportError:
            from slow import dumps
        def build(flag):
            dumps()  # calls: fast.py::dumps, slow.py::dumps
            if flag:
                def view(): ...
            else:
                def view(): ...
            return view  # references: build.view, build.view#2
        # file: fast.py
        def dumps(): ...
        # file: slow.py
        def dumps(): ...
    """)


def test_every_form_of_import(link):
    link("""
        # file: src/shop/__init__.py
        from . import cart
        from .prices import total as sum_up
        # file: src/shop/prices.py
        def total(): ...
        # file: src/shop/cart.py
        def add():
            from .prices import total  # imports: src/shop/prices.py, total
            total()  # calls: total
        # file: plugins/extra/hooks.py
        def fire(): ...
        # file: tools/helper.py
        def assist(): ...
        # file: tools/run.py
        import helper
        import shop.prices as p
        from plugins.extra import hooks
        import shop
        helper.assist()  # calls: assist
        p.total()  # calls: total
        shop.sum_up()  # calls: total
        shop.cart.add()  # calls: add
        hooks.fire()  # calls: fire
    """)


def test_a_module_inside_a_package_does_not_hide_a_library(link):
    link("""
        # file: app/__init__.py
        # file: app/json.py
        def loads(): ...
        # file: app/views.py
        import json
        json.loads()  # calls: nothing
    """)


def test_each_service_imports_its_own_namesake(link):
    link("""
        # file: a/app/__init__.py
        def start(): ...
        # file: b/app/__init__.py
        def start(): ...
        # file: b/tests/test_app.py
        from app import start
        start()  # calls: b/app/__init__.py::start
    """)


def test_an_import_through_a_changed_path_stays_a_possible_use(link):
    linked = link("""
        # file: vendor/deep/tool.py
        def work(): ...
        # file: main.py
        import tool
        tool.work()
    """)
    assert ("main.py", "work") in linked.unresolved


def test_a_call_is_read_however_its_callee_and_keywords_are_spelled(link):
    link("""
        # file: a.py
        def parts(size): ...
        def größe(): ...
        class Box:
            @staticmethod
            def items(): ...
        def use():
            print(*parts(1), [*parts(2)])  # calls: parts
            yield *Box.items(), 1  # calls: Box.items
            parts (size = 3)  # calls: parts
            größe()  # calls: größe
    """)


def test_stars_follow_all_and_settings_extend_their_base(link):
    link("""
        # file: base.py
        APPS = []
        def _hidden(): ...
        # file: other.py
        __all__ = ["shown"]
        def shown(): ...
        APPS = ()
        # file: local.py
        from base import *
        from other import *
        APPS = APPS + [shown]  # references: base.py::APPS, shown
        _hidden()  # calls: nothing
    """)


def test_strings_that_name_symbols(link):
    linked = link("""
        # file: app/__init__.py
        # file: app/mail.py
        class Sender:
            def send(self): ...
        # file: settings.py
        BACKEND = "app.mail.Sender"  # references: Sender
        SCRIPT = "app.mail:Sender.send"  # references: Sender.send
        PAGE = "app.html"  # references: nothing
        def visit(self, kind):
            name = "visit_%s" % kind
            getattr(self, name)
    """)
    assert linked.marks("DYNAMIC") == {("settings.py::visit", "visit_*")}
    assert not linked.marks("MISSING")


def test_fixtures_are_found_nearest_first(link):
    link("""
        # file: app.py
        class Client:
            def fetch(self): ...
        # file: conftest.py
        import pytest, app
        @pytest.fixture
        def client():
            yield app.Client()
        @pytest.fixture(autouse=True)
        def clean(): ...
        @pytest.fixture(name="db")
        def make_db(): ...
        # file: tests/test_a.py
        import pytest
        @pytest.fixture
        def client(client):  # references: conftest.py::client
            return client
        def test_one(client, db):  # references: tests/test_a.py::client, make_db, clean
            client.fetch()  # calls: Client.fetch
        @pytest.mark.parametrize("db", [1])
        def test_two(db): ...  # references: clean
    """)


def test_missing_names_and_misfit_calls_are_marked(link):
    linked = link("""
        # file: lib.py
        def area(width, height, *, unit="m"): ...
        # file: main.py
        from lib import area, gone
        area(1)
        area(1, 2, unit="cm")
        area(*[1, 2])
        area(1, 2, colour=3)
    """)
    assert linked.marks("MISSING") == {("main.py", "gone")}
    assert {text for _, text in linked.marks("MISFIT")} == {
        "area: needs `height`",
        "area: takes no argument named `colour`",
    }


@pytest.mark.parametrize(
    "broken", ["x = (1,", "def oops(:", "if x", "x = [f(", "class", 'x = "open', "return )", "x = = 1"]
)
@pytest.mark.parametrize("indent", ["", "        "])
def test_a_syntax_error_costs_only_its_line(link, broken, indent):
    before, inside = ("", indent + broken) if indent else (broken, "")
    linked = link(
        "# file: main.py\n"
        "def helper(): ...\n"
        f"{before}\n"
        "class Thing:\n"
        "    def first(self):\n"
        "        helper()  # calls: helper\n"
        f"{inside}\n"
        "    def second(self):\n"
        "        self.first()  # calls: Thing.first\n"
        "def last():\n"
        "    Thing().second()  # calls: Thing, Thing.second\n"
    )
    assert "main.py::last" in linked.flags


CLEAN = "class Café:\n    def brew(self):\n        return 1\n\n\ndef main():\n    Café().brew()\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("    ", "\t").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("\n\n\n", "\n\f\n\n").encode(),
        CLEAN.replace("class Café:", "class Café[T = int]:").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_graph(make_project, saved):
    assert make_project({"main.py": saved}).export() == make_project({"main.py": CLEAN}).export()


def test_a_declared_encoding_is_honoured(make_project):
    declared = make_project({"main.py": ("# coding: latin-1\n" + CLEAN).encode("latin-1")})
    assert declared.export() == make_project({"main.py": "#\n" + CLEAN}).export()


def test_lazy_imports_are_read(link):
    link("""
        # file: lib.py
        def work(): ...
        # file: main.py
        lazy from lib import work
        work()  # calls: work
    """)


def test_working_code_has_no_missing_names_or_misfits(link):
    linked = link(r"""
        # file: main.py
        from sphinx import addnodes
        def pair(a, b): ...
        class Point:
            def __new__(cls, x):
                return Point.__new__(cls, x)
        def main(rows):
            pair(1, \
                 2)
            for row in rows:
                if row:
                    pair(previous, row)
                previous = row
            if rows:
                def walk():
                    walk()  # calls: main.walk
                return walk
        # file: tests/sphinx/__init__.py
    """)
    assert not linked.marks("MISSING") | linked.marks("MISFIT")
