"""A route depends on the fields of what it takes and returns, though no code may name them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Final

from codeintel.model.facts import FileFacts, Op, decode_facts, nested_in, written_name
from codeintel.resources.routes.findings import Middleware, Route
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_MASK, EdgeKind, Flag, Kind, file_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import closure

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

# In the others a class depends on its own fields, so they reach the handlers that name it.
_LANGUAGES: Final = ("csharp", "go", "java", "kotlin", "rust")
# Handlers are also given the objects that do their work.
_SERVICE: Final = re.compile(
    r"(Services?|Context|Repository|Queries|Manager|Provider|Factory|Handler|Storage)$"
)
_GETTER: Final = re.compile(r"(get|is)[A-Z]")


def join(joined: "Join") -> None:
    routes = {node for node, (name, _) in joined.result.nodes.items() if name.startswith(f"{Kind.ROUTE}:")}
    # The code round a handler that has no name also holds the other routes' handlers.
    holders = {
        owner for route in joined.findings(Route) for owner, _, _, is_inline in route.spans if is_inline
    }
    links = [
        (route, used) for route, used, _, _ in joined.result.edges if route in routes and used not in holders
    ]
    used = joined.graph.symbols({node for _, node in links})
    # Neither a controller nor what runs round the handlers is a model.
    handlers = {node for each in joined.findings(Route) for node in each.handlers}
    around = {node for each in joined.findings(Middleware) for node in each.handlers} - handlers
    for node in around | {node for node in handlers & used.keys() if used[node].kind == Kind.CLASS}:
        used.pop(node, None)
    models = _Models(joined.graph)
    for route, node in links:
        if node in used and used[node].language in _LANGUAGES:
            _, line = joined.result.nodes[route]
            fields, is_declared = models.fields_of(used[node])
            for field in fields:
                joined.link(route, field, line, likely=not is_declared)


class _Models:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._facts = cache(lambda file: decode_facts(graph.facts(file) or b""))
        self._contents = cache(self._read_contents)
        self.fields_of = cache(self._find_fields)

    def _find_fields(self, used: Symbol) -> tuple[list[int], bool]:
        """Those of a handler's models, and whether it declares them. One that declares none, as in Go,
        is taken to carry the types that its body names, and so is a handler without a name."""
        named = [(used, 0)] if _is_model(used) else []
        declared = []
        if used.kind in Kind.CALLABLE and (named := self._named_by([used.node])[used.node]):
            names = _declared_names(self._facts(file_of(used.node)), used.node)
            declared = [(model, line) for model, line in named if line <= used.line or model.name in names]
        models = closure(
            (model.node for model, _ in declared or named),
            lambda level: (other for model in level for other in self._contents(model)[1]),
        )
        return [field for model in models for field in self._contents(model)[0]], bool(declared)

    def _read_contents(self, model: int) -> tuple[list[int], list[int]]:
        """Its own fields, and the models that it derives from or holds."""
        members = self._graph.members(model)
        fields = [each for each in members if each.parent == model and _is_carried(each)]
        # The types of a record's components are named by the record or its constructor.
        makers = [model, *(each.node for each in members if each.flags & Flag.CONSTRUCTOR)]
        headings = {line for each in fields for line in range(each.start_line, each.line + 1)}
        named = self._named_by([*makers, *(each.node for each in fields)])
        held = [other.node for own in named.values() for other, line in own if line in headings]
        bases = [base for _, base in self._graph.used_by([model], [EdgeKind.INHERITS])]
        return [each.node for each in fields], held + bases

    def _named_by(self, users: Iterable[int]) -> dict[int, list[tuple[Symbol, int]]]:
        """The models that each names, with the lines."""
        edges = self._graph.edges_from(users, [EdgeKind.REFERENCES])
        targets = self._graph.symbols({edge.target for edge in edges})
        found: dict[int, list[tuple[Symbol, int]]] = defaultdict(list)
        for edge in edges:
            if _is_model(targets[edge.target]):
                found[edge.source].append((targets[edge.target], edge.line))
        return found


def _is_model(symbol: Symbol) -> bool:
    return (
        symbol.kind == Kind.CLASS and not symbol.flags & Flag.INTERFACE and not _SERVICE.search(symbol.name)
    )


def _is_carried(member: Symbol) -> bool:
    """Whether a serialiser would take it, or for an enumeration, whether it is one of the values."""
    if member.flags & Flag.STATIC:
        return member.kind == Kind.FIELD and bool(member.flags & Flag.IMPLICIT)
    if member.kind == Kind.FIELD:
        return not member.name.startswith("_")
    return not member.flags & (Flag.PRIVATE | Flag.PROTECTED) and bool(
        member.flags & Flag.PROPERTY or _GETTER.match(member.name)
    )


def _declared_names(facts: FileFacts, handler: int) -> set[str]:
    """The words in the types of its parameters and result."""
    own = next(each for each in facts.definitions if each.id == handler & SLOT_MASK)
    types = closure(
        [own.value, *(declared for _, _, declared in own.parameters)],
        lambda level: (inner for index in level for inner in nested_in(facts.expressions[index])),
    )
    names: set[str] = set()
    for op, first, second, _ in map(facts.expressions.__getitem__, types):
        if op == Op.DEFINITION:
            names.add(facts.definitions[first].name)
        elif op in (Op.NAME, Op.MEMBER):
            names.update(re.findall(r"\w+", written_name(first if op == Op.NAME else second)))
    return names
