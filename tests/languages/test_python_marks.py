"""Python and Go: what the readers note for the conventions, with what the frameworks teach them."""

from textwrap import dedent

import pytest

from codeintel.languages.go.names import NOT_BUILT
from codeintel.languages.python.names import Sign
from codeintel_graphstore.model import Mark, Place


@pytest.fixture
def marks(make_project):
    def read(kind, source, path="main.py"):
        with make_project({path: dedent(source)}).graph() as graph:
            found = graph.marks(kind)
            symbols = graph.symbols({mark.node for mark in found})
            return {(symbols[mark.node].qualname, mark.text) for mark in found}

    return read


def test_a_lookup_says_where_it_looks(marks):
    source = """
        import sys
        class Shell:
            def own(self, name): getattr(self, name)()
            def both(self, other, name): print(getattr(self, name), getattr(other, name))
        def reads(thing, name): print(getattr(thing, name))
        def calls(thing, name): getattr(thing, name)()
        def calls_later(item, name):
            method = getattr(item, name, None) or print
            method()
        def by_globals(name): globals()[name]
        def by_module(name): getattr(sys.modules[__name__], name)
    """
    assert marks(Mark.LOOKUP_PLACE, source) == {
        ("Shell.own", Place.SELF),
        ("calls", Place.ANY),
        ("calls_later", Place.ANY),
        ("by_globals", Place.FILE),
        ("by_module", Place.FILE),
    }


def test_code_in_strings_is_noted_and_prose_is_not(marks):
    source = '''
        """Prose.

        >>> doctested()
        """
        import timeit
        page = "<p>{{ templated }}</p>"
        line = "{0.formatted}".format(page)
        path = f"{__name__}.Dotted"
        items = []  # type: Commented
        exec("executed()")
        timeit.timeit("timed()")
        print("printed()")
    '''
    ((_, words),) = marks(Mark.EMBEDDED, source)
    assert set(words.split()) >= {
        "doctested",
        "templated",
        "formatted",
        "Dotted",
        "Commented",
        "executed",
        "timed",
    }
    assert not set(words.split()) & {"Prose", "printed"}


def test_a_decorator_only_wraps_if_it_keeps_nothing(marks):
    source = """
        def plain(function): return function
        def wrapping(function):
            @wraps(function)
            def wrapper(request): log(function(request))
            wrapper.__doc__ = ""
            return wrapper
        def filing(function):
            registry[1] = function
            return function
        def labelling(function):
            function.is_task = True
            return function
        def factory(name):
            def decorate(function): registry.append(function)
            return decorate
    """
    assert marks(Mark.SIGN, source) == {("plain", Sign.ONLY_WRAPS), ("wrapping", Sign.ONLY_WRAPS)}


def test_signs_on_constants_classes_and_methods(marks):
    source = """
        ONCE = ALIAS = 1
        TWICE = 1
        TWICE = 2
        if ONCE:
            INSIDE = 1
        class Plain(metaclass=abc.ABCMeta): ...
        class Plugin(Base, metaclass=Registry):
            def _start(self):
                self.hook = None
                super()._start()
            def _stop(self):
                super()._start()
        def plugins(): print(Plugin.__subclasses__())
        def load(path): import_string(path)
    """
    assert marks(Mark.SIGN, source) == {
        ("TWICE", Sign.REASSIGNED),
        ("INSIDE", Sign.IN_BLOCK),
        ("Plugin", Sign.METACLASS),
        ("Plugin", Sign.MADE_BY + "Registry"),
        ("Plugin", Sign.ASSIGNS + "hook"),
        ("Plugin._start", Sign.CALLS_SUPER),
        ("plugins", Sign.LISTS_SUBCLASSES),
        ("load", Sign.LOADS_BY_NAME),
    }


@pytest.mark.parametrize(("tag", "is_built"), [("ignore", False), ("mage", False), ("linux", True)])
def test_a_go_file_that_only_a_tool_builds(marks, tag, is_built):
    found = marks(Mark.SIGN, f"//go:build {tag}\n\npackage main\n", "main.go")
    assert found == (set() if is_built else {("", NOT_BUILT)})
