"""Reasons why Python code that nothing reaches may be in use all the same."""

import builtins
import os
import re
import sys
from functools import cache

from codeintel.languages.conventions import Repository
from codeintel.languages.python.names import Sign
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol

_STAND_IN = re.compile(r"(Mock|Fake|Stub)(?![a-z])")
_CONTAINERS = ("set", "dict")
_NO_PRIVATE_HOOKS = ("attr.", "attrs.", "pytest.", "mock.", "typing_extensions.")
# What `yield from`, `await` and their kin pass on to an iterator.
_GENERATOR_METHODS = ("send", "throw", "close", "asend", "athrow", "aclose")
_STREAM_METHODS = frozenset({"read", "write"})


def possible_use(repository: Repository, symbol: Symbol) -> str | None:
    exposers = _names_after(repository, module_of(file_of(symbol.node)), Sign.EXPOSES_FILE)
    if exposers and not symbol.flags & Flag.PRIVATE:
        return f"{exposers[0]} makes a command of everything in its file"
    if symbol.kind != Kind.METHOD and (place := _lister_of_module(repository, symbol)):
        return f"{place} goes through every name in its module"
    if symbol.kind == Kind.CLASS:
        return _use_of_class(repository, symbol)
    if symbol.kind == Kind.METHOD:
        return _use_of_method(repository, symbol)
    if symbol.kind == Kind.CONSTANT:
        return _use_of_constant(repository, symbol)
    if symbol.name in ("main", "handler", "setup") and not _is_imported(repository, symbol):
        return "named like the entry point of a file that nothing imports"
    return None


def _with_sign(repository: Repository, sign: str) -> set[int]:
    return {mark.node for mark in repository.signs(sign)}


def _names_after(repository: Repository, node: int, sign: str) -> list[str]:
    texts = repository.texts_on(node, Mark.SIGN)
    return [name for text in texts if text.startswith(sign) for name in text.removeprefix(sign).split()]


def _lister_of_module(repository: Repository, symbol: Symbol) -> str | None:
    """Unlike other uses of a whole module, these come upon its private names too."""
    places = []
    for edge in repository.graph.edges_into([module_of(file_of(symbol.node))], [EdgeKind.REFERENCES]):
        if any((m.node, m.line) == (edge.source, edge.line) for m in repository.signs(Sign.LISTS_NAMES)):
            user = repository.symbols[edge.source]
            places += [] if user.in_test_file > symbol.in_test_file else [f"{user.path}:{edge.line}"]
    return min(places, default=None)


def _is_imported(repository: Repository, symbol: Symbol) -> bool:
    return bool(repository.graph.edges_into([module_of(file_of(symbol.node))], [EdgeKind.IMPORTS]))


@cache
def _private_hooks() -> list[frozenset[str]]:
    """Some libraries; the private method names in the standard library; and those in the libraries."""
    with open(os.path.join(os.path.dirname(__file__), "private_hooks.txt"), encoding="utf-8") as file:
        return [frozenset(paragraph.split()) for paragraph in file.read().split("\n\n")]


def _is_private_hook(name: str, base: str) -> bool:
    """The libraries build on each other and on the standard library, which builds on none of them."""
    libraries, standard, theirs = _private_hooks()
    return name in standard or (name in theirs and base.partition(".")[0] in libraries)


def _is_familiar(base: str) -> bool:
    """Whether the base is of a library whose ways are known. Those of the library stub have no module."""
    package, dot, _ = base.partition(".")
    if not dot:
        return base != "?" and (hasattr(builtins, base) or base not in sys.stdlib_module_names)
    return package in sys.stdlib_module_names or package in _private_hooks()[0]


def _described(base: str) -> str:
    """One of the library stub may stand for a class of another name."""
    return "an unknown base class" if base == "?" else base if "." in base else "its base class"


def _use_of_method(repository: Repository, method: Symbol) -> str | None:
    closes_stream = method.name == "close" and any(
        each.parent == method.parent for each in repository.graph.named(*_STREAM_METHODS, "__iter__")
    )
    if method.name in _STREAM_METHODS or closes_stream:
        return "a library that takes the object for a file would call it"
    is_mangled = method.name.startswith("__")
    class_ = repository.symbols[method.parent]
    if method.name in _GENERATOR_METHODS:
        iterators = {each.parent for each in repository.graph.named("__next__", "__anext__")}
        if any(
            class_.node in repository.with_ancestors({each}) for each in iterators
        ) or iterators & repository.with_ancestors({class_.node}):
            return "`yield from` or `await` would call it on an iterator"
    if _STAND_IN.search(class_.name):
        return "its class stands in for another, whose users may call it"
    if is_mangled and repository.graph.unresolved_named([f"_{class_.name.lstrip('_')}{method.name}"]):
        return "used by its mangled name"
    # A base that assigns `self.name` holds no definition for the graph to see overridden.
    for ancestor in () if is_mangled else _ancestors(repository, class_):
        if method.name in _names_after(repository, ancestor.node, Sign.ASSIGNS):
            return f"takes the place of an attribute of {ancestor.name}"
    for base in () if is_mangled else repository.outside_ancestors(method.parent):
        is_hook = _is_private_hook(method.name, base) or method.node in _with_sign(
            repository, Sign.CALLS_SUPER
        )
        # A library's own errors, unlike the built-in ones, have methods to override.
        is_hook |= "." in base and base.endswith(("Error", "Warning", "Exception")) and method.name[:1] != "_"
        # The stub gives abstract containers, which have hooks, the names of built-in ones, which have none.
        has_hooks = base in _CONTAINERS or not hasattr(builtins, base)
        if (is_hook and has_hooks) or not _is_familiar(base):
            return f"may override a method of {_described(base)}"
    return None if is_mangled else _use_by_maker(repository, class_)


def _use_by_maker(repository: Repository, class_: Symbol) -> str | None:
    """A metaclass or a class decorator that was not read can use any member, as a base can."""
    lineage = (class_, *_ancestors(repository, class_))
    makers = [name for each in lineage for name in _names_after(repository, each.node, Sign.MADE_BY)]
    decorators = repository.texts_on(class_.node, Mark.DECORATOR)
    makers += [each for each in decorators if not (_is_familiar(each) or each.startswith(_NO_PRIVATE_HOOKS))]
    unread = (each for each in makers if not repository.graph.named(each.rpartition(".")[2]))
    return next((f"{each.removeprefix('?.')}, which is given its class, may use it" for each in unread), None)


def _use_of_class(repository: Repository, class_: Symbol) -> str | None:
    if (outer := repository.symbols[class_.parent]).kind == Kind.CLASS:
        for base in repository.outside_ancestors(outer.node):
            if _is_private_hook(class_.name, base) or not _is_familiar(base):
                return f"{_described(base)} may look for it"
        if reason := _use_by_maker(repository, outer):
            return reason
    for base in repository.outside_ancestors(class_.node):
        if not _is_familiar(base):
            return f"{_described(base)} may register its subclasses"
    for ancestor in (class_, *_ancestors(repository, class_)):
        has_metaclass = ancestor.node in _with_sign(repository, Sign.METACLASS)
        if has_metaclass or (ancestor != class_ and _finds_its_subclasses(repository, ancestor)):
            return f"{ancestor.name} may register its subclasses"
    return None


def _ancestors(repository: Repository, class_: Symbol) -> list[Symbol]:
    lineage = repository.with_ancestors({class_.node})
    return sorted((repository.symbols[node] for node in lineage - {class_.node}), key=lambda each: each.id)


def _finds_its_subclasses(repository: Repository, class_: Symbol) -> bool:
    if any(each.parent == class_.node for each in repository.graph.named("__init_subclass__")):
        return True
    asking = {file_of(node) for node in _with_sign(repository, Sign.LISTS_SUBCLASSES)}
    uses = repository.graph.uses_of([class_.node], [EdgeKind.REFERENCES]) if asking else ()
    return file_of(class_.node) in asking or any(file_of(source) in asking for source, _ in uses)


def _use_of_constant(repository: Repository, constant: Symbol) -> str | None:
    if constant.node in _with_sign(repository, Sign.IN_BLOCK):
        return "never read, but set inside a block that needs a body"
    if constant.node in _with_sign(repository, Sign.REASSIGNED):
        return "never read, but set in several places"
    if constant.name.isupper() and re.search(r"settings|config", constant.path):
        return "may be a setting that a framework reads"
    is_data = all(each.kind == Kind.CONSTANT for each in repository.top_level(constant.path))
    if (
        not constant.flags & Flag.PRIVATE
        and (is_data or "conf" in constant.path)
        and not _is_imported(repository, constant)
    ):
        return "in a file that nothing imports, which may be read as settings"
    return None
