"""Ways in which code may use a symbol that the graph can't see. Each is a reason not to say "safe"."""

import stat
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import filter as matching
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

from codeintel.analysis.namesakes import can_use, is_member
from codeintel.languages import family_of
from codeintel.model.wording import count
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of
from codeintel_graphstore.records import File, Symbol, source_order

# Past these, a file that was not understood is assumed to mention the target rather than searched.
MAX_SEARCHED_BYTES: Final = 16 << 20
MAX_SEARCHED_NAMES: Final = 50
# By their last name: decorators that register nothing, and bases that call nothing by name.
INERT: Final = frozenset(
    [
        "ABC",
        "Generic",
        "Protocol",
        "object",
        "abstractmethod",
        "asynccontextmanager",
        "cache",
        "cached_property",
        "classmethod",
        "contextmanager",
        "dataclass",
        "deleter",
        "final",
        "lru_cache",
        "overload",
        "property",
        "setter",
        "staticmethod",
        "wraps",
    ]
)


@dataclass
class Gap:
    kind: str  # unparsed, dynamic, implicit, chain, import, framework, string or outside
    path: str
    line: int
    message: str


def find_gaps(graph: Graph, root: Path, seeds: Collection[Symbol], files: Iterable[File] = ()) -> list[Gap]:
    """`files` are those named as targets, which may hold no symbol at all."""
    ordered = sorted(seeds, key=source_order)
    unused = _without_users(graph, ordered)
    return [
        *_unparsed(graph, root, ordered, files),
        *dynamic_lookups(graph, ordered),
        *_implicit(ordered),
        *_run_on_import(graph, ordered),
        *_framework(graph, unused),
        *_strings(graph, unused),
    ]


def broken_chains(graph: Graph, dependents: Collection[Symbol]) -> Iterator[Gap]:
    """Dependents such as `toString` or a comparator, whose own callers leave no call site."""
    methods = [s for s in dependents if s.kind in (Kind.METHOD, Kind.FUNCTION)]
    unused = set(_without_users(graph, methods))
    for method in sorted(methods, key=source_order):
        is_implicit = method.flags & (Flag.IMPLICIT | Flag.CONSTRUCTOR) == Flag.IMPLICIT
        if is_implicit or (method in unused and _is_for_a_library(graph, method)):
            yield _gap("chain", method, "depends on it, and is run by the language or a library")


def _is_for_a_library(graph: Graph, method: Symbol) -> bool:
    if method.flags & Flag.CONSTRUCTOR:
        return any(graph.uses_of([method.parent], [EdgeKind.REFERENCES]))
    if method.flags & (Flag.OVERRIDE | Flag.MAY_IMPLEMENT) or _is_protocol(method):
        return True
    # If only a framework makes its objects, nothing in the repository lies beyond it.
    return (
        method.kind == Kind.METHOD
        and not method.flags & (Flag.PRIVATE | Flag.STATIC)
        and any(graph.uses_of([method.parent], [EdgeKind.CALLS]))
        and _foreign_base(graph, method.parent) is not None
    )


def _is_protocol(symbol: Symbol) -> bool:
    """Whether libraries call a member of this name on any object, as they do `toJSON`."""
    if symbol.kind != Kind.METHOD:
        return False
    from codeintel.languages.conventions import conventions_of

    conventions = conventions_of(symbol.language)
    patterns = conventions.protocol_members.split() if conventions else []
    return any(fnmatchcase(symbol.name, pattern) for pattern in patterns)


def _without_users(graph: Graph, seeds: list[Symbol]) -> list[Symbol]:
    """Those that no production code uses, so that something else must, if anything does."""
    fields = {(seed.parent, seed.node) for seed in seeds if seed.kind == Kind.FIELD}
    uses = {(user, used) for user, used in graph.uses_of(seed.node for seed in seeds) if user != used}
    uses |= {
        (e.source, method) for e, method in Dispatch(graph).uses(s for s in seeds if s.kind == Kind.METHOD)
    }
    uses -= fields  # declaring a field is no use of it
    tests = {file.id for file in graph.files_by_id({file_of(user) for user, _ in uses}) if file.is_test}
    used = {used for user, used in uses if file_of(user) not in tests or file_of(used) in tests}
    return [seed for seed in seeds if seed.node not in used and not seed.flags & Flag.TEST]


def _unparsed(graph: Graph, root: Path, seeds: list[Symbol], named: Iterable[File]) -> Iterator[Gap]:
    own = {file_of(seed.node) for seed in seeds} | {file.id for file in named}
    families = {family_of(seed.language) for seed in seeds}
    # A constructor is called by its class's name.
    names = {
        seed.qualname.split(".")[-2] if seed.flags & Flag.CONSTRUCTOR and "." in seed.qualname else seed.name
        for seed in seeds
    }
    for file in graph.incomplete_files():
        state = "was skipped" if file.state == "skipped" else "was only partly understood"
        state += f" ({file.problem})" if file.problem else ""
        if file.id in own:
            yield Gap("unparsed", file.path, 1, f"the target's file {state}")
        elif file.language and family_of(file.language) in families and _may_mention(root / file.path, names):
            yield Gap("unparsed", file.path, 1, f"this file may use the target, and {state}")
    for file in named:
        if not file.language:
            yield Gap("unparsed", file.path, 1, "this is a project file, whose effects are not traced")


def _may_mention(path: Path, names: Collection[str]) -> bool:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_SEARCHED_BYTES:
            return True
        # Without its zero bytes, UTF-16 text reads as ASCII.
        content = path.read_bytes().replace(b"\0", b"")
    except OSError:
        return True
    return len(names) > MAX_SEARCHED_NAMES or any(not n.isascii() or n.encode() in content for n in names)


def dynamic_lookups(graph: Graph, seeds: list[Symbol]) -> Iterator[Gap]:
    members = {seed.name: seed for seed in seeds if is_member(seed)}
    if not members:
        return
    files = {file_of(seed.node) for seed in seeds}
    spelled = " ".join(members)
    # A name with next to no fixed part could be anything, so it counts only in the target's own file.
    lookups = [
        (mark, members[names[0]])
        for mark in graph.marks(Mark.DYNAMIC)
        if (len(mark.text.strip("*_")) > 1 or file_of(mark.node) in files)
        # Compiling a pattern is slow, and a large repository has thousands.
        and ("[" in mark.text or all(piece in spelled for piece in mark.text.replace("?", "*").split("*")))
        and (names := matching(members, mark.text))
    ]
    users = graph.symbols(mark.node for mark, _ in lookups)
    for mark, seed in sorted(
        lookups, key=lambda found: (users[found[0].node].path, found[0].line, found[0].text)
    ):
        user = users[mark.node]
        if can_use(user, seed):
            name = "a computed name" if mark.text == "*" else f"the computed name {mark.text}"
            yield Gap("dynamic", user.path, mark.line, f"looks up {name}, which could be {seed.name}")


def _implicit(seeds: list[Symbol]) -> Iterator[Gap]:
    for seed in seeds:
        if seed.flags & Flag.ENTRY:
            yield _gap("implicit", seed, "is an entry point, run from outside the code")
        elif seed.flags & Flag.IMPLICIT and not seed.flags & Flag.CONSTRUCTOR:
            yield _gap("implicit", seed, "is called by the language, also where the type is not known")


def _run_on_import(graph: Graph, seeds: list[Symbol]) -> Iterator[Gap]:
    """A file that is imported, though nothing in it is used, is there for what its top level does."""
    nodes = {seed.node for seed in seeds}
    modules = [seed for seed in seeds if seed.kind == Kind.MODULE]
    if not modules:
        return
    imported = {e.target for e in graph.edges_into(nodes, [EdgeKind.IMPORTS]) if e.source not in nodes}
    used = {file_of(edge.target) for edge in graph.edges_into(nodes) if edge.source not in nodes}
    for module in modules:
        if module.node in imported and file_of(module.node) not in used:
            yield _gap("import", module, "is imported, and what its top-level code does there is not traced")


def _framework(graph: Graph, unused: list[Symbol]) -> Iterator[Gap]:
    decorators = _first_marks(graph, Mark.DECORATOR, (seed.node for seed in unused))
    bases: dict[int, str | None] = {}
    for seed in unused:
        owner = seed.node if seed.kind == Kind.CLASS else seed.parent
        if seed.kind in (Kind.CLASS, Kind.METHOD, Kind.FIELD) and owner not in bases:
            bases[owner] = _foreign_base(graph, owner)
        if seed.node in decorators:
            yield _gap("framework", seed, f"has no known user, but @{decorators[seed.node]} may register it")
        elif seed.flags & (Flag.OVERRIDE | Flag.FIXTURE):
            yield _gap("framework", seed, "has no known user, but is of a kind that a library calls")
        elif seed.flags & Flag.MAY_IMPLEMENT:
            yield _gap("framework", seed, "has no known user, but may satisfy a library's interface")
        elif seed.flags & Flag.CONSTRUCTOR and any(graph.uses_of([seed.parent])):
            yield _gap("framework", seed, "has no known user, but whatever is handed its class may call it")
        elif base := bases.get(owner):
            base = "an unknown class" if base == "?" else base
            yield _gap(
                "framework", seed, f"has no known user, but {base}, from outside the repository, may use it"
            )
        elif not seed.flags & Flag.IMPLICIT and _is_protocol(seed):
            yield _gap("framework", seed, "has no known user, but libraries call methods of that name")


def _foreign_base(graph: Graph, class_node: int) -> str | None:
    lineage = frontier = {class_node}
    while frontier := {edge.target for edge in graph.edges_from(frontier, [EdgeKind.INHERITS])} - lineage:
        lineage = lineage | frontier
    return min(_first_marks(graph, Mark.FOREIGN_BASE, lineage).values(), default=None)


def _first_marks(graph: Graph, kind: int, nodes: Iterable[int]) -> dict[int, str]:
    marks = sorted(graph.marks_on(nodes), reverse=True)
    return {m.node: m.text for m in marks if m.kind == kind and m.text.rpartition(".")[2] not in INERT}


def _strings(graph: Graph, unused: list[Symbol]) -> Iterator[Gap]:
    members = {seed.name: seed for seed in unused if is_member(seed) and not seed.flags & Flag.IMPLICIT}
    if not members:
        return
    is_few = len(members) <= MAX_SEARCHED_NAMES
    mentions = {
        (mark.node, name)
        for mark in (graph.marks_holding(Mark.STRING, members) if is_few else graph.marks(Mark.STRING))
        for name in members.keys() & mark.text.replace(".", " ").replace(":", " ").split()
    }
    modules = graph.symbols({module for module, _ in mentions})
    mentions -= {(mark.node, mark.text) for mark in graph.marks_on(modules) if mark.kind == Mark.EXPORT}
    paths: dict[str, list[str]] = {}
    for module, name in mentions:
        if can_use(modules[module], members[name]):
            paths.setdefault(name, []).append(modules[module].path)
    for name, found in sorted(paths.items()):
        others = f" and {count(len(found) - 1, 'other')}" if len(found) > 1 else ""
        yield Gap("string", min(found), 1, f"{name} has no known user, but is a string in this file{others}")


def _gap(kind: str, seed: Symbol, message: str) -> Gap:
    return Gap(kind, seed.path, seed.line, f"{seed.qualname or seed.path} {message}")
