"""Precision and recall of a call graph."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from suite.sampling import Figures

from accuracy.truth import CALLABLE, Call, Observed, Truth, around, reach

Pair = tuple[int, int]
_NEVER_RAN = Observed(set(), set(), closed=False)


class Claims:
    """A graph in the form of `codeintel export`, restated over the truth's definitions."""

    def __init__(self, truth: Truth, export: dict[str, Any]) -> None:
        as_source: dict[str, int] = {}
        as_target: dict[str, int] = {}
        for node in export["nodes"]:
            in_file = truth.in_file.get(node["path"].removeprefix("./"))
            if not in_file:
                continue
            module, line, kind, name = in_file[0], node["line"] or 1, node["kind"], node["name"] or ""
            meant = (
                module if kind == "module" else truth.find(module.path, name, line, node["end_line"], kind)
            )
            if meant:
                as_source[node["id"]] = as_target[node["id"]] = meant.id
                continue
            # A lambda, a callback or a variable: what it calls belongs to the definition around it.
            outer = (around(in_file, line) or [module])[0]
            is_function = kind in (*CALLABLE, "macro") and name.isidentifier() and outer.kind not in CALLABLE
            if not (is_function and truth.language in ("c", "rust")):  # those were not compiled
                as_source[node["id"]] = outer.id
        self.present = set(as_target.values())
        self.calls: set[Pair] = set()
        self.bases: dict[int, set[int]] = defaultdict(set)
        for edge in export["edges"]:
            source, target = as_source.get(edge["source"]), as_target.get(edge["target"])
            if source is None or target is None or edge["confidence"] == "possible":
                continue
            if edge["kind"] == "calls":
                self.calls.add((source, target))
            elif edge["kind"] == "overrides":
                self.bases[source].add(target)


class Judge:
    def __init__(self, truth: Truth, claims: Claims) -> None:
        self.truth, self.claims = truth, claims
        self._expected: dict[int, dict[int, str]] = defaultdict(dict)  # caller, callee: how
        self._mute: dict[int, set[str]] = defaultdict(set)
        for call in truth.calls:
            for source in self._sources(call):
                for target in call.targets:
                    if self._expected[source].get(target, "reference") == "reference":
                        self._expected[source][target] = call.how
        for source, names in truth.mute.items():
            self._mute[self._home(source)] |= names

    def finds(self, call: Call) -> bool:
        bases = {b for t in call.targets for b in reach(self.claims.bases, t) if self._stands_for(b, t)}
        return any((s, t) in self.claims.calls for s in self._sources(call) for t in {*call.targets, *bases})

    def verdict(self, source: int, target: int) -> bool | None:
        """Whether the call is real; None where the truth can't say."""
        truth, definitions = self.truth, self.truth.definitions
        callee = definitions[target]
        if callee.kind == "module" or "m" in callee.flags + definitions[source].flags:
            return None
        written = definitions[callee.parent].name if callee.kind == "constructor" else callee.name
        expected = self._expected.get(source, {})
        if truth.is_traced and not self._trace_can_refute(source, target, written):
            return None
        called = [
            t for t, how in expected.items() if how != "reference" and definitions[t].name == callee.name
        ]
        if target in called or any(self._stands_for(target, other) for other in called):
            return True
        if target in expected or written in self._mute.get(source, ()):
            return None
        if callee.kind == "method" and written not in truth.observed.get(source, _NEVER_RAN).through_super:
            family = truth.ancestors(target)
            if any(t in family or (truth.is_traced and family & truth.ancestors(t)) for t in called):
                return None  # another override that dynamic dispatch could reach
        return False

    def _trace_can_refute(self, source: int, target: int, written: str) -> bool:
        seen, callee = self.truth.observed.get(source, _NEVER_RAN), self.truth.definitions[target]
        if written in seen.names:
            return True
        implicit = "p" in callee.flags or (written.startswith("__") and written.endswith("__"))
        if not (callee.name in seen.names or (seen.closed and not implicit)):
            return False
        was_called = callee.name in seen.names and target in self._expected.get(source, ())
        return was_called or written not in self.truth.words(source)

    def _home(self, id: int) -> int:
        """A nested definition that the graph has no node for is folded into the one around it."""
        home = self.truth.definitions[id]
        while home.id not in self.claims.present and (self.truth.is_local(home) or "o" in home.flags):
            home = self.truth.definitions[home.parent]
        return home.id

    def _sources(self, call: Call) -> set[int]:
        return {self._home(source) for source in (call.source, *call.also)}

    def _stands_for(self, base: int, method: int) -> bool:
        """Whether a call to `base` can really arrive at `method`."""
        definitions = self.truth.definitions
        above, below = definitions[base], definitions[method]
        if above.name != below.name or below.kind != "method":
            return False
        in_protocol = above.parent is not None and "i" in definitions[above.parent].flags
        return base in self.truth.ancestors(method) or (self.truth.is_traced and in_protocol)


class GraphScore:
    def __init__(self, truth: Truth, export: dict[str, Any]) -> None:
        self._truth = truth
        judge = Judge(truth, Claims(truth, export))
        self._verdicts = {pair: judge.verdict(*pair) for pair in sorted(judge.claims.calls)}
        self._direct = [call for call in truth.calls if call.how == "direct"]
        self._missed = [call for call in self._direct if not judge.finds(call)]

    def figures(self) -> Figures:
        right, false = map(list(self._verdicts.values()).count, (True, False))
        found = len(self._direct) - len(self._missed)
        return {"right": right, "false": false, "found": found, "expected": len(self._direct)}

    def mistakes(self, count: int) -> Iterator[str]:
        missed = [(call.source, call.targets[0]) for call in self._missed]
        false = [pair for pair, verdict in self._verdicts.items() if verdict is False]
        for sort, pairs in (("missed", missed), ("false", false)):
            for source, target in sorted(random.Random(0).sample(pairs, min(count, len(pairs)))):
                yield f"{sort}: {self._truth.label(source)} -> {self._truth.label(target)}"
