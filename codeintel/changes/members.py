"""Uses of a lost name that is no symbol: an attribute, an object's key, a type's property or an import."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from codeintel.analysis.namesakes import can_use
from codeintel.changes import comparable, file_uses
from codeintel.changes.results import AtRisk
from codeintel.changes.sides import Sides
from codeintel.indexing.outline import Outline
from codeintel.model import ids
from codeintel.model.facts import written_name
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Flag, Kind, file_of, module_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import with_ancestors, with_descendants

# With more uses than this in files that do not use its holder, a name is too common to mean anything.
_RARE: Final = 5


def uses_of_lost_members(sides: Sides) -> Iterator[AtRisk]:
    graph = sides.after.graph
    for old, new in dict.fromkeys((old.file, new.file) for old, new in sides.versions.values()):
        symbols = {each.qualname for each in old.definitions}  # traced by their edges
        for key, name in sorted(_members(old) - _members(new)):
            if f"{key}.{name}" not in symbols and (holder := sides.after.get(ids.join(new.path, key))):
                sites = [*_unresolved(graph, holder, name), *_on_self(sides, holder, name)]
                reason = f"uses `{name}`, which `{key}` no longer has"
                yield from (AtRisk(user.id, user.path, line, reason, holder.id) for user, line in sites)


def uses_of_lost_imports(sides: Sides) -> Iterator[AtRisk]:
    """Where any name may be a global, the linker marks none as missing."""
    graph = sides.after.graph
    for change, module in sides.changed():
        if not change.rebound:
            continue
        old, new = (each.file.facts for each in sides.versions[change.id])
        lost = comparable.imported_names(old).keys() - comparable.imported_names(new).keys()
        for use in graph.unresolved_named(lost - file_uses.unused(new, lost)):
            if file_of(use.source) == file_of(module.node):
                reason = f"uses `{use.name}`, which is no longer imported"
                yield AtRisk(graph.symbol(use.source).id, module.path, use.line, reason, module.id)


def _members(file: Outline) -> set[tuple[str, str]]:
    """(holder, name) for each."""
    found = {
        (definition.qualname, written_name(key))
        for definition in file.facts.definitions[1:]
        if not definition.flags & Flag.LOCAL
        for key in definition.members or ()
    }
    for each in file.definitions:
        if each.kind == Kind.TYPE:
            found |= {(each.key, name) for name, _ in properties(each.own_tokens)}
    return found


def properties(tokens: list[bytes]) -> Iterator[tuple[str, bool]]:
    """Those of the object types among the tokens, each with whether it is required."""
    words = [token for token in tokens if token != b"readonly"]
    for before, (name, after) in zip(words, pairwise(words[1:]), strict=False):
        if before.endswith(b"property_signature"):
            yield name.decode(errors="replace"), after != b"?"


def _unresolved(graph: Graph, holder: Symbol, name: str) -> list[tuple[Symbol, int]]:
    uses = graph.unresolved_named([name])
    users = graph.symbols({use.source for use in uses})
    sites = [(users[use.source], use.line) for use in uses if can_use(users[use.source], holder)]
    if len(sites) <= _RARE:
        return sites
    edges = graph.edges_into(with_descendants(graph, [holder.node]), ALL_KINDS)
    near = {file_of(holder.node), *(file_of(edge.source) for edge in edges)}
    return [(user, line) for user, line in sites if file_of(user.node) in near]


def _on_self(sides: Sides, holder: Symbol, name: str) -> Iterator[tuple[Symbol, int]]:
    """The linker notes nothing for a member of `self` that no class has."""
    graph = sides.after.graph
    classes = with_descendants(graph, [holder.node])
    family = with_ancestors(graph, classes)
    if any(sides.has_member(class_, name) for class_ in family):
        return
    inside = {member.node: member for member in graph.members(*classes)}
    for file in set(map(file_of, family)):
        for user, used, line in file_uses.own_member_uses(sides.facts(file)):
            if used == name and (member := inside.get(module_of(file) + user.id)):
                yield member, line
