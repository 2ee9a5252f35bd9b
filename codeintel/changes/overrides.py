"""The overrides that a change to their base's signature leaves behind."""

from collections.abc import Iterator

from codeintel.changes.results import AtRisk
from codeintel.changes.sides import Sides
from codeintel.languages.traits import traits_of
from codeintel.model.facts import Mode
from codeintel_graphstore.model import SLOT_MASK, EdgeKind, Flag, Kind, file_of
from codeintel_graphstore.walks import with_descendants


def outgrown_overrides(sides: Sides) -> Iterator[AtRisk]:
    """Those that can't take a parameter which the method they override has gained."""
    graph = sides.after.graph
    for change, base in sides.changed():
        is_method = base.kind == Kind.METHOD and not base.flags & Flag.CONSTRUCTOR
        if not (is_method and change.signature and traits_of(base.language).names_arguments):
            continue
        old, new = (len(each.definition.parameters) for each in sides.versions[change.id])
        overrides = graph.symbols(user for user, _ in graph.uses_of([base.node], [EdgeKind.OVERRIDES]))
        for method in overrides.values() if new > old else ():
            definitions = sides.facts(file_of(method.node)).definitions
            own = next(each.parameters for each in definitions if each.id == method.node & SLOT_MASK)
            if len(own) < new and not any(mode & (Mode.REST | Mode.KEYWORD_REST) for _, mode, _ in own):
                reason = f"overrides `{base.qualname}`, and lacks its new parameter"
                yield AtRisk(method.id, method.path, method.line, reason, change.old_id or change.id)


def stranded_overrides(sides: Sides) -> Iterator[AtRisk]:
    """Those that say they override, and no longer do: with other parameters, the base is an overload."""
    graph = sides.after.graph
    for change, base in sides.changed():
        if base.kind != Kind.METHOD or not change.signature:
            continue
        for method in graph.members(*with_descendants(graph, [base.parent]) - {base.parent}):
            says_so = method.name == base.name and method.flags & Flag.OVERRIDE
            if says_so and not graph.edges_from([method.node], [EdgeKind.OVERRIDES]):
                reason = f"no longer overrides `{base.qualname}`, whose signature changed"
                yield AtRisk(method.id, method.path, method.line, reason, change.old_id or change.id)
