def test_a_library_keeps_its_api_and_doubts_its_other_public_names(judge):
    judge("""
        # file: pyproject.toml
        [project]
        name = "ink"
        # file: ink/__init__.py
        from ._core import Pen
        from ._more import *
        # file: ink/_core.py
        class _Base:
            def inherited(self): ...
        class Stroke:
            def __len__(self): return 1
            def length(self): ...  # uncertain: may hand out
        class Pen(_Base):
            def draw(self): return Stroke()
            def _spare(self): ...  # dead
        def smudge(): ...  # dead
        # file: ink/_more.py
        def starred(): ...
        # file: ink/extras.py
        def blot(): _dry()  # uncertain: nothing here uses it
        def _dry(): ...  # uncertain: blot
        def _wet(): ...  # dead
    """)


def test_an_application_has_only_its_scripts_and_plugins(judge):
    judge("""
        # file: pyproject.toml
        [project]
        name = "tally"
        scripts = { tally = "tally.cli:launch" }
        entry-points.other = { hooks = "tally.hooks" }
        # file: src/tally/__init__.py
        # file: src/tally/cli.py
        def launch(): ...
        def old(): ...  # dead
        # file: src/tally/hooks.py
        def on_start(): ...
    """)


def test_decorators_register_may_register_or_only_wrap(judge):
    judge("""
        # file: web.py
        import functools, flask, stranger
        app = flask.Flask(__name__)
        HANDLERS = []
        def handler(function):
            HANDLERS.append(function)
            return function
        def logged(function):
            @functools.wraps(function)
            def wrapper(*args): return function(*args)
            return wrapper
        @app.route("/")
        @logged
        @handler
        def index(): ...
        @stranger.hook
        def hooked(): ...  # uncertain: @stranger.hook may register it
        @handler
        def filed(): ...  # uncertain: @handler
        @logged
        def wrapped(): ...  # dead
        @functools.cache
        def cached(): ...  # dead
    """)


def test_django_and_pydantic_conventions(judge):
    judge("""
        # file: shop/models.py
        from django.db import models
        class Order(models.Model):
            class Meta: ...
            def clean(self): ...
            def _old_total(self): ...  # dead
        # file: shop/management/commands/tidy.py
        from django.core.management import BaseCommand
        class Command(BaseCommand):
            def handle(self): ...
        # file: shop/urls.py
        from shop import views
        urlpatterns = [views.index]
        # file: shop/views.py
        import pydantic
        from django.views import View
        class Form(pydantic.BaseModel):
            @pydantic.field_validator("age")
            def _check(cls, value): ...
        def index(request): Form()
        class Old(View): ...  # dead
    """)


def test_a_private_method_may_override_a_library_s(judge):
    judge("""
        # file: main.py
        import click, textwrap, stranger
        class Wrapper(textwrap.TextWrapper):
            def _handle_long_word(self): ...  # uncertain: may override
            def _of_our_own(self): ...  # dead
        class Tool(stranger.Base):
            def _of_our_own(self): ...  # uncertain: stranger.Base
        class Refusal(click.UsageError):
            def show(self): ...  # uncertain: click.UsageError
            def explain(self): ...
        Wrapper(), Tool(), Refusal().explain()
    """)


def test_subclasses_that_their_base_finds(judge):
    judge("""
        # file: main.py
        class Plugin:
            def __init_subclass__(cls): ...
        class Csv(Plugin): ...  # uncertain: Plugin may register
        class Rule: ...
        class Short(Rule): ...  # uncertain: Rule may register
        print(Plugin, Rule.__subclasses__())
    """)


def test_names_that_are_computed(judge):
    judge("""
        # file: main.py
        import sys
        class Visitor:
            def visit(self, kind): getattr(self, f"_visit_{kind}")()
            def _visit_name(self): ...
            def leave(self): ...  # dead
        class Shell:
            def run(self, word): getattr(self, word)()
            def quit(self): ...  # uncertain: computed name
            def _spare(self): ...  # dead
        Visitor().visit("name"), Shell().run(sys.argv[1])
        # file: start.py
        import importlib, sys
        getattr(importlib.import_module(sys.argv[1]), sys.argv[2])
        # file: plugins/greet.py
        def greet(): ...  # uncertain: nothing imports its file
    """)


def test_an_object_made_only_to_be_handed_over(judge):
    judge("""
        # file: main.py
        import fire
        class Commands:
            def deploy(self): ...  # uncertain: is given to fire.Fire
        class StubPrinter:
            def _call_print(self): ...  # uncertain: stands in
        fire.Fire(Commands(), StubPrinter)
    """)


def test_names_in_templates_settings_strings_and_examples_but_not_in_prose(judge):
    judge('''
        # file: app.py
        class User:
            def save(self): ...
            def display_name(self): ...
            def sort_key(self): ...  # uncertain: string
            def described(self): ...  # dead
        def nightly(): ...
        def from_shell(): ...  # uncertain: named in bin/run:1
        def sample(): ...  # uncertain: example
        def shown():
            """>>> sample()"""
        User().save(), shown(), print("sort_key")
        # file: templates/user.html
        <p>{{ user.display_name }}</p>
        # file: jobs.yaml
        job: app:nightly
        # file: bin/run
        from_shell()
        # file: README.md
        Call described() when you like.
    ''')


def test_a_name_that_follows_its_module_s_in_a_string(judge):
    judge("""
        # file: main.py
        import library
        class Backend: ...  # uncertain
        library.configure(f"{__name__}.Backend")
    """)


def test_a_name_that_is_joined_from_a_stem_given_elsewhere(judge):
    judge("""
        # file: dispatch.py
        def dispatch(target, stem, kind): return getattr(target, "%s_%s" % (stem, kind))()
        # file: main.py
        from dispatch import dispatch
        class Gate:
            def apply(self, kind): dispatch(self, "_apply", kind)
            def _apply_qubit(self): ...  # uncertain: "_apply"
            def _other_qubit(self): ...  # dead
            def _numpycode(self): ...  # uncertain: may make its name
        print("_{}code".format(input()))
        Gate().apply(input())
    """)


def test_a_prefix_reaches_any_class_whatever_the_receiver_is_called(judge):
    judge("""
        # file: main.py
        import pickle
        def ask(cls, fact): return getattr(cls, "_is_%s" % fact)
        ask(pickle.loads(b""), input())
        # file: shapes.py
        class Square:
            def _is_round(self): ...  # uncertain: _is_*
        print(Square)
    """)


def test_the_settings_add_entry_points(judge):
    judge("""
        # file: codeintel.toml
        [dead]
        entry_points = ["hooks/", "main.py::on_*", "Page.render"]
        entry_decorators = ["bus.listen"]
        inert_decorators = ["traced"]
        entry_bases = ["Task"]
        # file: hooks/one.py
        def _anything(): ...
        # file: main.py
        import bus
        from tracing import traced
        def on_start(): ...
        @bus.listen
        def heard(): ...
        @traced
        def unused(): ...  # dead
        class Task: ...
        class Nightly(Task): ...
        class Page:
            def render(self): ...
    """)


def test_a_comment_keeps_a_symbol_and_what_it_uses(judge):
    judge("""
        # file: main.py
        def helper(): ...
        def kept(): helper()  # codeintel: keep
        def after(): ...  # dead
        # codeintel: keep (the debugger calls it)
        class Probe:
            def _peek(self): ...
        def last(): ...  # dead
        # file: whole.py
        # codeintel: keep-file

        def anything(): ...
    """)


def test_a_script_is_found_in_a_package_that_is_installed_under_another_name(judge):
    judge("""
# file: pyproject.toml
[project.scripts]
shop = "shop.main:start"
[tool.setuptools]
package-dir = { shop = "code" }
# file: code/__init__.py
# file: code/main.py
def start(): ...
def _spare(): ...  # dead
""")
