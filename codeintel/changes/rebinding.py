"""Who is affected when a top-level name comes to mean something else, in its file and beyond."""

from collections.abc import Iterator

from codeintel.changes import comparable, file_uses
from codeintel.changes.effects import ExtraEdge
from codeintel.changes.results import ANY_NAME
from codeintel.model import ids
from codeintel.model.facts import FileFacts, Hidden, Op, decode_facts, written_name
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence, EdgeKind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol


def users_of_names(graph: Graph, module: Symbol, names: list[str]) -> Iterator[ExtraEdge]:
    """Links to `module` from what uses these names of it, also through imports and re-exports."""
    facts = _facts(graph, module)
    if facts is None:
        return
    own = set(names)
    if ANY_NAME in own:
        own |= _words(facts, Op.NAME) - (facts.definitions[0].members or {}).keys()
    yield from _extra_edges(module, module, facts, file_uses.mentions(facts, own, ()))

    defined = set(facts.definitions[0].members or ())
    followed = {module.node: own}
    pending = [(module.node, own)]
    while pending:
        node, offered = pending.pop()
        for importer in _importers(graph, node):
            facts = _facts(graph, importer, mentioning=offered)
            if facts is None:
                continue
            taken = offered | (_words(facts, Op.MEMBER) - defined if ANY_NAME in offered else set())
            taken -= _taken_from_libraries(graph, importer, facts)
            bound = _bound_to(facts, taken)
            yield from _extra_edges(importer, module, facts, file_uses.mentions(facts, bound, taken))
            if fresh := bound - followed.setdefault(importer.node, set()):
                followed[importer.node] |= fresh
                pending.append((importer.node, fresh))


def _importers(graph: Graph, module: int) -> list[Symbol]:
    files = {file_of(edge.source) for edge in graph.edges_into([module], [EdgeKind.IMPORTS])}
    return list(graph.symbols(map(module_of, files - {file_of(module)})).values())


def _facts(graph: Graph, module: Symbol, mentioning: set[str] | None = None) -> FileFacts | None:
    stored = graph.facts(file_of(module.node))
    if stored is None:
        return None
    # Names stand in the stored form as they are, so most importers need no decoding.
    if mentioning and ANY_NAME not in mentioning and not any(name.encode() in stored for name in mentioning):
        return None
    return decode_facts(stored)


def _words(facts: FileFacts, op: int) -> set[str]:
    found = ((first, second) for own, first, second, _ in facts.expressions if own == op)
    return {written_name(first if op == Op.NAME else second) for first, second in found}


def _taken_from_libraries(graph: Graph, module: Symbol, facts: FileFacts) -> set[str]:
    """The names that a file takes straight from outside the repository, and from nowhere else."""
    foreign = {mark.text for mark in graph.marks_on([module.node]) if mark.kind == Mark.FOREIGN_IMPORT}
    outside, others = set[str](), set[str]()
    for op, first, second, _ in facts.expressions:
        if op == Op.MEMBER:
            base, specifier, *_ = facts.expressions[first]
            is_foreign = base == Op.IMPORT and f"{specifier}.{second}" in foreign
            (outside if is_foreign else others).add(written_name(second))
    return outside - others


def _bound_to(facts: FileFacts, names: set[str]) -> set[str]:
    """The file's own names for these names of another."""
    members = facts.definitions[0].members or {}
    imports = file_uses.mentions(facts, (), names)
    bound = {name for name, index in members.items() if index in imports}
    if comparable.has_wildcard(facts):
        bound |= names - members.keys()
    return bound


def _extra_edges(
    user: Symbol, changed: Symbol, facts: FileFacts, expressions: set[int]
) -> Iterator[ExtraEdge]:
    confidence = Confidence.EXACT if user == changed else Confidence.LIKELY
    for index, line in file_uses.uses_of(facts, expressions):
        owner = facts.definitions[index]
        while owner.kind in Hidden.KINDS:
            owner = facts.definitions[owner.parent]
        source = ids.join(user.path, owner.qualname + owner.suffix)
        if source != changed.id:
            yield ExtraEdge(source, changed.id, EdgeKind.REFERENCES, line, confidence)
