"""Joining keys to the code that uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.findings import HOLE, may_be
from codeintel.resources.keys.findings import ANY_SYSTEM, ENVIRONMENT, Key, KeyUse, System, WholeEnvironment
from codeintel_graphstore.model import EdgeKind, Kind, file_of, is_module, module_of

if TYPE_CHECKING:
    from codeintel.resources.joining import Join


def join(joined: "Join") -> None:
    systems = {each.system: _Keys(each.system) for each in joined.findings(Key)}
    holders: dict[tuple[int, int], list[int]] = defaultdict(list)  # the keys whose value is on a node's line
    for key in sorted(joined.findings(Key), key=lambda each: each.is_variant):
        node = systems[key.system].add(joined, key)
        for line in range(key.line, key.last_line + 1):
            holders[key.node, line].append(node)
        for line in key.changed_at:
            holders[module_of(file_of(node)), line].append(node)
    read: set[int] = set()
    whole = {each.folder for each in joined.findings(WholeEnvironment)}
    uses = [each for each in joined.findings(KeyUse) if each.folder is None or each.folder in whole]
    # A computed name comes last, since it may be that of a key which only other uses show.
    for use in sorted(uses, key=lambda each: HOLE in each.name):
        own = systems.setdefault(use.system, _Keys(use.system))
        searched = [
            each
            for system, each in systems.items()
            if each.kind == own.kind and (each is own or ANY_SYSTEM in (system, use.system))
        ]
        targets = [node for each in searched for node in each.related(use.name)]
        read.update(() if use.writes else targets)
        for reader in holders.get((use.node, use.line), [use.node]):
            # A key that several files define lies in only one of them.
            _, line = joined.result.nodes.get(reader, ("", use.line))
            _link(joined, own, reader, replace(use, line=line), targets)
    for key in joined.findings(Key):
        if key.is_symbol and key.node in read and not key.is_loaded:
            joined.registers(key.node, key.node)
    _detach_fields(joined)


def _detach_fields(joined: "Join") -> None:
    """A generated constructor uses every field, and would carry each key to the readers of all the others."""
    classes = dict(joined.graph.parents({use.node for use in joined.findings(KeyUse) if use.is_field}))
    for field in {field for user, field in joined.graph.uses_of(classes) if user != classes[field]}:
        joined.registers(classes[field], field)


def _link(joined: "Join", keys: "_Keys", reader: int, use: KeyUse, targets: list[int]) -> None:
    kind = EdgeKind.WIRED_WRITES if use.writes else EdgeKind.WIRED
    if HOLE in use.name:
        for target in targets:
            joined.link(reader, target, use.line, kind, likely=True)
        # A name that starts like no key is of none.
        if not (targets or use.is_guess or use.writes or re.match(r"[^\0]+\.", use.name)):
            joined.unresolved(reader, use.line, keys.kind)
        return
    # The environment is not the repository's to fill, so nothing that it removes leaves a variable unset.
    optional = use.has_default or use.writes or keys.kind == Kind.ENV
    joined.use(reader, use.line, f"{keys.kind}:{use.name}", targets, kind, optional=optional)
    if not targets and not use.is_guess:
        joined.link(reader, keys.undefined(joined, use), use.line, kind)


class _Keys:
    """Those of one system."""

    def __init__(self, system: System) -> None:
        self.kind = Kind.ENV if system == ENVIRONMENT else Kind.SETTING
        self._is_relaxed = system.is_relaxed
        self._spellings: dict[str, str] = {}  # the first of each key
        self._nodes: dict[str, list[int]] = defaultdict(list)
        self._below: dict[str, list[int]] = defaultdict(list)
        self._undefined: dict[str, int] = {}

    def add(self, joined: "Join", key: Key) -> int:
        name = self._folded(key.name)
        node = key.node if key.is_symbol else self._declare(joined, key)
        if self.kind == Kind.SETTING or not is_module(key.node):  # nothing loads an example of variables
            joined.link(node, key.node, joined.result.nodes.get(node, ("", 0))[1])
        if key.is_loaded and key.is_symbol:
            joined.link(module_of(file_of(node)), node, key.line)
        elif key.is_loaded:
            joined.registers(module_of(file_of(node)), node)
        self._nodes[name].append(node)
        for parent in self._parents(name):
            self._below[parent].append(node)
        return node

    def undefined(self, joined: "Join", use: KeyUse) -> int:
        """The node of a key that gets its value from outside the repository."""
        node = self._undefined[self._folded(use.name)] = self._declare(joined, use)
        return node

    def related(self, name: str) -> list[int]:
        """The key itself, those within it, and one whose value holds it."""
        name = self._folded(name)
        if HOLE not in name:
            around = (node for each in (name, *self._parents(name)) for node in self._nodes.get(each, ()))
            return list(dict.fromkeys([*around, *self._below.get(name, ())]))
        if not re.search(r"[^\W_]{2}", name):
            return []
        start = name.partition(HOLE)[0]
        near = (
            pair for own in (self._nodes, self._below) for pair in own.items() if pair[0].startswith(start)
        )
        found = [node for each, nodes in near if may_be(name, each) for node in nodes]
        found += [node for each in self._parents(name) for node in self._nodes.get(each, ())]
        return found + [node for each, node in self._undefined.items() if may_be(name, each)]

    def _declare(self, joined: "Join", found: Key | KeyUse) -> int:
        name = self._spellings.setdefault(self._folded(found.name), found.name)
        return joined.declare(f"{self.kind}:{name}", found.node, found.line)

    def _folded(self, name: str) -> str:
        return name.lower().replace("-", "").replace("_", "") if self._is_relaxed else name

    def _parents(self, name: str) -> Iterator[str]:
        while self.kind == Kind.SETTING and (name := name.rpartition(".")[0]):
            yield name
