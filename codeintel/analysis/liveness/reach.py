"""Spreading liveness through the graph, along its edges and the implicit uses that it is told of."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.uses import OUTSIDE, ImplicitUse, Strength, Way
from codeintel.analysis.liveness.results import Why
from codeintel.analysis.liveness.steps import Steps
from codeintel.analysis.whole_graph import all_links
from codeintel.languages import family_of
from codeintel_graphstore.model import Flag, Mark, is_module
from codeintel_graphstore.records import Symbol


class Cause(NamedTuple):
    """Why a symbol was reached: `why` is empty for one that is plainly alive."""

    why: str
    reason: str
    root: int = 0  # the symbol that the reason speaks of


ALIVE: Final = Cause("", "")


class Links:
    """The whole graph in memory, arranged by what keeps what alive."""

    def __init__(self, code: Codebase) -> None:
        self.targets, self.unresolved, overrides = all_links(code.workspace, code.unrecorded)
        # What a module seems to lack may be defined in a way that was not understood.
        for mark in code.graph.marks(Mark.MISSING):
            self.unresolved.setdefault(mark.node, []).append(mark.text)
        self.named: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in code.symbols.values():
            self.named[symbol.name].append(symbol)
        self.overriders: dict[int, list[int]] = defaultdict(list)
        # What can't be deleted while a symbol stays: its class, and then what it overrides and its twins.
        self.owners = code.owners
        self.needs: dict[int, list[int]] = defaultdict(list)
        for method, base in overrides:
            self.overriders[base].append(method)
            self.needs[method].append(base)
        for later in [each for each in code.symbols.values() if "#" in each.id]:
            # Accessors stand or fall together, and so do the bindings of a name that is bound again.
            if later.flags & (Flag.PROPERTY | Flag.SETTER) or code.conventions(later.language).duck_typed:
                twins = [each.node for each in self.named[later.name] if each.parent == later.parent]
                self.needs[later.node].append(twins[0])
                self.needs[twins[0]] += twins


class Reach:
    """A symbol keeps the cause with which it was first reached.

    A member that is only *offered*, as the namesake of an unresolved use or as an override,
    is reached if and when its class is: a class that nothing mentions has no instances.
    """

    def __init__(self, code: Codebase, without: Collection[int] = ()) -> None:
        self.without = without
        self.causes: dict[int, Cause] = dict.fromkeys(without, ALIVE)
        self.steps = Steps([], [], [], defaultdict(dict))
        self._code = code
        self._links = code.view(Links)
        self._offered: dict[int, dict[int, Cause]] = defaultdict(dict)  # by class
        self._expected: dict[int, list[ImplicitUse]] = defaultdict(list)  # by a user not yet reached
        self._uncertain: list[ImplicitUse] = []  # whose users are reached
        self._unreached = [symbol for symbol in code.symbols.values() if symbol.parent]
        self._pending: list[int] = []
        self._held: dict[int, Cause] | None = {}  # what was met in test files before they were admitted

    def has(self, node: int) -> bool:
        return node in self.causes and node not in self.without

    def unreached(self) -> list[Symbol]:
        causes = self.causes
        self._unreached = [symbol for symbol in self._unreached if symbol.node not in causes]
        return self._unreached

    def enter(self, nodes: Iterable[int], cause: Cause) -> None:
        for node in nodes:
            if node not in self.causes:
                self.causes[node] = cause
                self._pending.append(node)
                self.steps.entered.append(node)

    def offer(self, node: int, cause: Cause) -> None:
        owner = self._code.holders.get(node)
        if owner is None or owner in self.causes:
            self.enter((node,), cause)
        else:
            self._offered[owner].setdefault(node, cause)

    def expect(self, uses: Iterable[ImplicitUse], outside: Cause = ALIVE) -> None:
        """Each counts once its user is reached. One that is not certain then waits for `follow_uncertain`."""
        for use in uses:
            if use.user != OUTSIDE and not self.has(use.user):
                self._expected[use.user].append(use)
            elif use.strength < Strength.CERTAIN:
                self._uncertain.append(use)
            elif use.user == OUTSIDE:
                self.enter([use.symbol.node], outside)
            else:
                self.offer(use.symbol.node, self.causes[use.user])

    def follow_uncertain(self) -> None:
        uses, self._uncertain = self._uncertain, []
        for use in sorted(uses, key=lambda use: use.symbol.id):
            node = use.symbol.node
            cause = Cause(Why.PUBLIC if use.way == Way.PUBLIC else Why.IMPLICIT, use.explanation, node)
            if use.way == Way.DECORATOR:  # it runs whether or not the class is in use
                self.enter([node], cause)
            else:
                self.offer(node, cause)

    def admit_tests(self) -> dict[int, Cause]:
        """Let liveness into test files. Returns what in them the product's own code could reach."""
        held, self._held = self._held or {}, None
        return held

    def spread(self) -> None:
        links, symbols, pending, causes = self._links, self._code.symbols, self._pending, self.causes
        entered, followed, entered_by_then, _ = self.steps
        while pending:
            node = pending.pop()
            symbol, cause = symbols[node], causes[node]
            if symbol.in_test_file and self._held is not None:
                self._held.setdefault(node, causes.pop(node))
                continue
            followed.append(node)
            entered_by_then.append(len(entered))
            for target in links.targets.get(node, ()):
                # Every file's top level is an entry point of its own round, and a resource is no code.
                if target not in causes and not is_module(target) and target in symbols:
                    causes[target] = cause
                    pending.append(target)
                    entered.append(target)
            if node in links.unresolved:
                self._use_names(links.unresolved[node], symbol.language, cause)
            if node in links.owners and links.owners[node] not in causes:
                self.enter((links.owners[node],), cause)
            if node in links.needs:
                self.enter(links.needs[node], cause)
            for override in links.overriders.get(node, ()):
                self.offer(override, cause)
            if node in self._expected:
                self.expect(self._expected.pop(node))
            if node in self._offered:
                for member, offered_for in self._offered.pop(node).items():
                    self.enter((member,), offered_for if offered_for.why and not cause.why else cause)

    def _use_names(self, names: Iterable[str], language: str, cause: Cause) -> None:
        """Offer everything that a member of one of these names, on an unknown receiver, could be."""
        family, causes = family_of(language), self.causes
        seen = self.steps.names[family]
        for name in names:
            if name not in seen:
                seen[name] = len(self.steps.followed) - 1
                for each in self._links.named.get(name, ()):
                    is_open = each.node not in causes and each.parent and family_of(each.language) == family
                    if is_open and self._code.conventions(each.language).answers_to_name(each):
                        self.offer(each.node, cause)
