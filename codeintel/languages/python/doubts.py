"""Reasons why Python code that nothing reaches may be in use all the same."""

import builtins
import os
import re
import sys
from functools import cache, lru_cache

from codeintel.languages.conventions import Repository
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, module_of
from codeintel_graphstore.records import Symbol

_LISTS_NAMES = re.compile(r"\b(getmembers|dir|vars)\(|\.__dict__")
_STAND_IN = re.compile(r"(Mock|Fake|Stub)(?![a-z])")
_STREAM_METHODS = frozenset({"read", "write"})
# Within the libraries whose hooks are known, the bases that find their subclasses.
_SELF_REGISTERING = re.compile(r"(django\..*(Model|User|Config|Command|Migration)|celery\..*)\w*")


def doubt(repository: Repository, symbol: Symbol) -> str | None:
    if not symbol.flags & Flag.PRIVATE and repository.holds(symbol.path, "Fire()"):
        return "Fire makes a command of everything in its file"
    if symbol.kind != Kind.METHOD and (place := _lister_of_module(repository, symbol)):
        return f"{place} goes through every name in its module"
    if symbol.kind == Kind.CLASS:
        return _class_doubt(repository, symbol)
    if symbol.kind == Kind.METHOD:
        return _method_doubt(repository, symbol)
    if symbol.kind == Kind.CONSTANT:
        return _constant_doubt(repository, symbol)
    if symbol.name in ("main", "handler", "setup") and not _is_imported(repository, symbol):
        return "named like the entry point of a file that nothing imports"
    return None


def _lister_of_module(repository: Repository, symbol: Symbol) -> str | None:
    """Unlike other uses of a whole module, these come upon its private names too."""
    places = []
    for edge in repository.graph.edges_into([module_of(file_of(symbol.node))], [EdgeKind.REFERENCES]):
        user = repository.symbols.get(edge.source)
        if user and _LISTS_NAMES.search("".join(repository.lines(user.path)[edge.line - 1 : edge.line])):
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


def _spelled(base: str) -> str:
    return "an unknown base class" if base == "?" else base


def _method_doubt(repository: Repository, method: Symbol) -> str | None:
    if method.name in _STREAM_METHODS:
        return "a library that takes the object for a file would call it"
    if method.name == "close" and any(
        each.parent == method.parent for each in repository.graph.named(*_STREAM_METHODS, "__iter__")
    ):
        return "a library that takes the object for a file would call it"
    is_mangled = method.name.startswith("__")
    class_ = repository.symbols[method.parent]
    if _STAND_IN.search(class_.name):
        return "its class stands in for another, whose users may call it"
    if is_mangled and repository.graph.unresolved_named([f"_{class_.name.lstrip('_')}{method.name}"]):
        return "used by its mangled name"
    # A base that assigns `self.name` holds no definition for the graph to see overridden.
    for ancestor in () if is_mangled else _ancestors(repository, class_):
        if re.search(rf"\b(self|cls)\.{re.escape(method.name)}\s*(:.*)?=[^=]", repository.source(ancestor)):
            return f"takes the place of an attribute of {ancestor.name}"
    for base in () if is_mangled else repository.outside_ancestors(method.parent):
        is_hook = _is_private_hook(method.name, base) or f"super().{method.name}" in repository.source(method)
        # A library's own errors, unlike the built-in ones, have methods to override.
        is_hook |= "." in base and base.endswith(("Error", "Warning", "Exception")) and method.name[0] != "_"
        if (is_hook and not hasattr(builtins, base)) or not _is_familiar(base):
            return f"may override a method of {_spelled(base)}"
    from codeintel.languages.python.handovers import handed_to

    return handed_to(repository, method)


def _class_doubt(repository: Repository, class_: Symbol) -> str | None:
    for base in repository.outside_ancestors(class_.node):
        if not _is_familiar(base) or _SELF_REGISTERING.fullmatch(base):
            return f"{_spelled(base)} may register its subclasses"
    for ancestor in (class_, *_ancestors(repository, class_)):
        if _finds_its_subclasses(repository, ancestor, is_itself=ancestor == class_):
            return f"{ancestor.name} may register its subclasses"
    return None


def _ancestors(repository: Repository, class_: Symbol) -> list[Symbol]:
    lineage = repository.with_ancestors({class_.node})
    return sorted((repository.symbols[node] for node in lineage - {class_.node}), key=lambda each: each.id)


def _finds_its_subclasses(repository: Repository, class_: Symbol, *, is_itself: bool) -> bool:
    source = repository.source(class_)
    metaclass = re.search(r"metaclass\s*=\s*([\w.]+)", source)
    if metaclass and not metaclass[1].endswith("ABCMeta"):
        return True
    return not is_itself and (
        "def __init_subclass__" in source or _is_asked_for_subclasses(repository, class_)
    )


def _is_asked_for_subclasses(repository: Repository, class_: Symbol) -> bool:
    askers = _files_asking_for_subclasses(repository)
    users = (
        {file_of(source) for source, _ in repository.graph.uses_of([class_.node], [EdgeKind.REFERENCES])}
        if askers
        else set()
    )
    return not askers.isdisjoint(users | {file_of(class_.node)})


@lru_cache(maxsize=1)
def _files_asking_for_subclasses(repository: Repository) -> set[int]:
    return {file.id for path, file in repository.files.items() if ".__subclasses__(" in repository.text(path)}


def _constant_doubt(repository: Repository, constant: Symbol) -> str | None:
    lines = repository.lines(constant.path)
    if constant.start_line > len(lines) or lines[constant.start_line - 1][:1].isspace():
        return "never read, but set inside a block that needs a body"
    if (
        len(
            re.findall(
                rf"(?m)^[ \t]*(?:global .*\b|del )?{re.escape(constant.name)}\b",
                repository.text(constant.path),
            )
        )
        > 1
    ):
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
