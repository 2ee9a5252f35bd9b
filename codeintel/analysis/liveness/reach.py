"""Spreading liveness through the graph, in rounds from the surest entry points to the least."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from codeintel.analysis.liveness.web import Web
from codeintel_graphstore.model import SLOT_MASK
from codeintel_graphstore.records import Symbol


class Cause(NamedTuple):
    """Why a symbol was reached: `why` is empty for one that is plainly alive."""

    why: str
    reason: str
    root: int = 0  # the symbol that the reason speaks of


ALIVE: Final = Cause("", "")


class Reach:
    """A symbol keeps the cause with which it was first reached.

    A member that is only *offered*, as the namesake of an unresolved use or as an override,
    is reached if and when its class is: a class that nothing mentions has no instances.
    """

    def __init__(self, web: Web, without: Collection[int] = ()) -> None:
        self.web = web
        self.without = without
        self.causes: dict[int, Cause] = dict.fromkeys(without, ALIVE)
        self._offered: dict[int, dict[int, Cause]] = defaultdict(dict)  # by class
        self._names: dict[str, set[str]] = defaultdict(set)  # by family of languages
        self._unreached = list(web.symbols.values())
        self._pending: list[int] = []
        self._held: dict[int, Cause] | None = {}  # what was met in test files before they were admitted

    def has(self, node: int) -> bool:
        return node in self.causes and node not in self.without

    def unreached(self) -> list[Symbol]:
        causes = self.causes
        self._unreached = [symbol for symbol in self._unreached if symbol.node not in causes]
        return self._unreached

    def enter(self, nodes: Iterable[int], cause: Cause) -> None:
        causes = self.causes
        for node in nodes:
            # Every file's top level is an entry point of its own round.
            if node not in causes and node & SLOT_MASK:
                causes[node] = cause
                self._pending.append(node)

    def run(self, modules: Iterable[int], cause: Cause) -> None:
        """Enter the top-level code of files."""
        for node in modules:
            if node not in self.causes:
                self.causes[node] = cause
                self._pending.append(node)

    def offer(self, node: int, cause: Cause) -> None:
        owner = self.web.owner.get(node)
        if owner is None or owner in self.causes:
            self.enter((node,), cause)
        else:
            self._offered[owner].setdefault(node, cause)

    def use_names(self, names: Iterable[str], language: str, cause: Cause) -> None:
        """Offer everything that a member of one of these names, on an unknown receiver, could be."""
        web = self.web
        family = web.families[language]
        seen = self._names[family]
        for name in names:
            if name not in seen:
                seen.add(name)
                for symbol in web.named.get(name, ()):
                    if symbol.node not in self.causes and web.answers_to_name(symbol, family):
                        self.offer(symbol.node, cause)

    def admit_tests(self) -> dict[int, Cause]:
        """Let liveness into test files. Returns what in them the product's own code could reach."""
        held, self._held = self._held or {}, None
        return held

    def spread(self) -> None:
        web, enter, pending, causes = self.web, self.enter, self._pending, self.causes
        while pending:
            node = pending.pop()
            symbol, cause = web.symbols[node], causes[node]
            if symbol.in_test_file and self._held is not None:
                self._held.setdefault(node, self.causes.pop(node))
                continue
            for target in web.used_by(node):  # `enter`, spelled out where most of the time goes
                if target not in causes and target & SLOT_MASK:
                    causes[target] = cause
                    pending.append(target)
            if node in web.unresolved:
                self.use_names(web.unresolved[node].split("\n"), symbol.language, cause)
            if node in web.owner and web.owner[node] not in causes:
                enter((web.owner[node],), cause)
            if node in web.overridden:
                enter(web.overridden[node], cause)
            if node in web.twins:
                enter(web.twins[node], cause)
            for override in web.overriders.get(node, ()):
                self.offer(override, cause)
            if node in web.members:
                enter(web.kept_with(symbol), cause)
                for member, offered_for in self._offered.pop(node, {}).items():
                    enter((member,), offered_for if offered_for.why and not cause.why else cause)
