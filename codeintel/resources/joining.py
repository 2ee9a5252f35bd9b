"""From all the findings to the graph's resources, and the edges that lead to and from them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from importlib import import_module
from operator import or_
from typing import Any, Final, NamedTuple, TypeVar

import msgspec

from codeintel.resources.findings import Fault, Finding
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import (
    FIRST_RESOURCE_SLOT,
    RESOURCE_SLOTS,
    Confidence,
    EdgeKind,
    Kind,
    file_of,
    module_of,
)
from codeintel_graphstore.resources import Resources, ResourceStore

# The modules that define findings. Each has a `join`, and they are run in this order.
MATCHERS: Final = (
    "routes.patterns",
    "routes.matching",
    "payloads",
    "routes.starting",
    "data.matching",
    "templates.matching",
    "keys.matching",
    "messages.matching",
    "handlers.matching",
)

F = TypeVar("F", bound=Finding)


class Use(NamedTuple):
    node: int
    line: int
    key: str  # what it asks for, in words that are the same in any revision, such as `column:orders.total`
    targets: tuple[int, ...]  # none if it is unmet
    is_optional: bool  # it has a default, or is only a guess, so nothing breaks if it is unmet
    misfit: str = ""  # why it is unmet although its key is there, as in "needs `language`"
    is_likely: bool = False  # its targets are a guess


class Join:
    """What the matchers read and build."""

    def __init__(self, graph: Graph, findings: Iterable[Finding]) -> None:
        self.graph = graph
        self.result = Resources()
        self.uses: list[Use] = []
        self.nodes: dict[str, int] = {}  # by id
        self.former_ids: dict[str, list[str]] = {}  # by id, those that it was renamed from, the latest first
        # By its owner, the first and last line of each handler that is written in place, with what it serves.
        self.in_place: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
        self._findings: dict[type, list[Any]] = defaultdict(list)
        for each in findings:
            self._findings[type(each)].append(each)

    def findings(self, kind: type[F]) -> list[F]:
        """In the order of their files' paths, so that no answer depends on how the index was built."""
        return self._findings[kind]

    def add(self, finding: Finding) -> None:
        """For a matcher that comes later."""
        self._findings[type(finding)].append(finding)

    def declare(self, resource_id: str, node: int, line: int) -> int:
        """The resource's node. It lies in the file of the `node` with which it is first declared."""
        if resource_id not in self.nodes:
            # A slot that follows from the id stays the same from one update to the next.
            first, slot = module_of(file_of(node)) + FIRST_RESOURCE_SLOT, zlib.crc32(resource_id.encode())
            free = (first + (slot + more) % RESOURCE_SLOTS for more in range(RESOURCE_SLOTS))
            own = self.nodes[resource_id] = next(each for each in free if each not in self.result.nodes)
            self.result.nodes[own] = (resource_id, line)
        return self.nodes[resource_id]

    def link(
        self, source: int, target: int, line: int, kind: int = EdgeKind.WIRED, likely: bool = False
    ) -> None:
        """`source` depends on `target`. The line is in the source's file."""
        if source != target:
            key, edges = (source, target, kind, line), self.result.edges
            confidence = Confidence.LIKELY if likely else Confidence.EXACT
            edges[key] = min(confidence, edges.get(key, confidence))

    def use(
        self,
        node: int,
        line: int,
        key: str,
        targets: Iterable[int],
        kind: int = EdgeKind.WIRED,
        *,
        likely: bool = False,
        optional: bool = False,
        misfit: str = "",
    ) -> None:
        """A use by name, with what it leads to. A diff that takes the last target away breaks it."""
        use = Use(node, line, key, tuple(targets), optional, misfit, likely)
        self.uses.append(use)
        for target in use.targets:
            self.link(node, target, line, kind, likely)

    def unresolved(self, node: int, line: int, kind: str, name: str = "*") -> None:
        """A use that may be of any resource of this kind, such as `route`, or of those `wildcards` has."""
        key, unresolved = (node, f"{kind}:{name}"), self.result.unresolved
        unresolved[key] = min(line, unresolved.get(key, line))

    def registers(self, node: int, handler: int) -> None:
        """Code names a handler only to register it, so a change to the handler does not spread there.

        Given twice, a node is a handler or a key that a framework uses only on behalf of its known users.
        """
        self.result.registrations.add((node, handler))

    def unmet_words(self) -> set[str]:
        """What uses ask for and no declaration spells out, perhaps because a diff took it away."""
        found = {use.key for use in self.uses if not use.targets}
        for use in (each for each in self.uses if each.targets and each.key.startswith(f"{Kind.ROUTE}:")):
            spelled = "" if use.is_likely else self.result.nodes[use.targets[0]][0]
            found.update(set(use.key.partition(" ")[2].split("/")) - {*spelled.split("/"), "", "{}"})
        return found


def join(graph: Graph) -> Join:
    """Of the stored findings."""
    rows = ResourceStore(graph).findings()
    if not rows:
        return Join(graph, ())
    scans: list[tuple[list[tuple[int, Finding]], list[int]]] = [_decoder().decode(data) for data in rows]
    called = {wrapper for _, wrappers in scans for wrapper in wrappers}
    found = (each for findings, _ in scans for wrapper, each in findings if wrapper not in called)
    joined = Join(graph, dict.fromkeys(found))
    for fault in joined.findings(Fault):
        for kind in {*Kind.RESOURCES, "template"} - {Kind.PACKAGE}:
            joined.unresolved(fault.node, fault.line, kind)
    for matcher in _matchers():
        matcher.join(joined)
    return joined


def findings_of(graph: Graph, kind: type[F]) -> list[F]:
    """As they were scanned, with no join."""
    decode, store = _decoder().decode, ResourceStore(graph)
    scans = map(decode, store.findings() if kind.__subclasses__() else store.findings_holding(kind.__name__))
    return [each for findings, _ in scans for _, each in findings if isinstance(each, kind)]


def findings_in(graph: Graph, file: int) -> list[Finding]:
    rows = ResourceStore(graph).findings(file)
    return [each for data in rows for _, each in _decoder().decode(data)[0]]


@cache
def _matchers() -> list[Any]:
    return [import_module(f"{__package__}.{name}") for name in MATCHERS]


@cache
def _decoder() -> Any:
    def kinds(base: type[Finding]) -> list[type[Finding]]:
        return [kind for each in base.__subclasses__() for kind in (each, *kinds(each))]

    _matchers()
    either: Any = reduce(or_, kinds(Finding))
    return msgspec.msgpack.Decoder(tuple[list[tuple[int, either]], list[int]])
