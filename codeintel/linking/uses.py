"""Linking the uses of one file: each becomes edges, an unresolved name, or nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from codeintel.facts import Definition, Hidden, Mode, Op, Use
from codeintel.linking import calls, members, overloads
from codeintel.linking.arguments import worth_passing
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.rows import Rows
from codeintel.linking.signatures import misfit, pair_up
from codeintel.linking.values import (
    CLASS,
    EXTERNAL,
    FOREIGN_MEMBER,
    FUNCTION,
    INSTANCE,
    MODULE,
    NAMESPACE,
    PENDING_ATOM,
    RECEIVER,
    RECEIVER_CLASS,
    SUPER,
    UNKNOWN_ATOM,
    VARIABLE,
    Atom,
    Value,
)
from graphstore.model import Confidence, EdgeKind, Flag, Kind, Mark

_CERTAIN_RECEIVERS = (MODULE, NAMESPACE, RECEIVER, RECEIVER_CLASS, SUPER, CLASS)
_VARIABLES = (Kind.CONSTANT, Kind.FIELD)


class Outcome:
    """What one expression, used in one way, amounts to wherever in the file it stands."""

    __slots__ = ("edges", "marks", "pending", "unresolved")

    def __init__(self) -> None:
        self.edges: list[tuple[int, int, int]] = []  # target, kind, confidence
        self.unresolved: tuple[str, int] | None = None  # name, kind
        self.marks: list[tuple[int, str]] = []
        self.pending = False


class FileLinker:
    def __init__(self, evaluator: Evaluator, file: int, rows: Rows) -> None:
        self.evaluator = evaluator
        self.frame = evaluator.enter(file)
        self.unit = self.frame.unit
        self.rows = rows
        self.flows: dict[tuple[int, str], dict[Atom, None]] = defaultdict(dict)

    def link(self, offsets: Iterable[int]) -> list[int]:
        """Link the uses at these offsets; return those that must wait for the second pass."""
        uses, definitions, rows = self.unit.facts.uses, self.unit.definitions, self.rows
        outcomes: dict[int, Outcome | None] = {}
        pending = []
        for at in offsets:
            key = uses[at + 1] << 4 | uses[at + 2]
            if key in outcomes:
                outcome = outcomes[key]
            else:
                outcome = outcomes[key] = self._outcome(uses[at + 1], uses[at + 2])
            if outcome is None:
                continue
            if outcome.pending:
                pending.append(at)
                continue
            owner, line = definitions[uses[at]], uses[at + 3]
            while owner.kind in Hidden.KINDS:
                owner = definitions[owner.parent]
            source = owner.id
            for target, kind, confidence in outcome.edges:
                if kind == EdgeKind.CALLS and owner.kind in _VARIABLES and not owner.parameters:
                    # The enclosing code runs an initialiser; the variable depends on it.
                    rows.edges.append((self._runner_of(owner), target, kind, line, confidence))
                    kind = EdgeKind.REFERENCES
                if target != source or kind == EdgeKind.CALLS:
                    rows.edges.append((source, target, kind, line, confidence))
            if outcome.unresolved:
                rows.unresolved.append((source, *outcome.unresolved, line, bool(outcome.edges)))
            for kind, text in outcome.marks:
                rows.marks.append((source, kind, text, line))
        return pending

    def _runner_of(self, variable: Definition) -> int:
        holder = self.unit.definitions[variable.parent]
        while holder.kind in Hidden.KINDS:
            holder = self.unit.definitions[holder.parent]
        return holder.id

    def store_flows(self) -> None:
        self.rows.flows += [
            (target, slot, self.unit.file, msgspec.msgpack.encode(list(atoms)))
            for (target, slot), atoms in self.flows.items()
        ]

    def _outcome(self, index: int, use: int) -> Outcome | None:
        outcome = Outcome()
        try:
            self._fill(outcome, index, use)
        except RecursionError:
            # A chain of thousands of steps: all that is lost is its last one.
            self.evaluator.enter(self.unit.file)
            outcome = Outcome()
        return outcome if outcome.edges or outcome.unresolved or outcome.marks or outcome.pending else None

    def _fill(self, outcome: Outcome, index: int, use: int) -> None:
        evaluator, frame = self.evaluator, self.frame
        arguments: Sequence[int] | None = None
        names: Sequence[str] = ()
        if use == Use.CALL:
            _, index, arguments, names = frame.expressions[index]
        denoted = evaluator.denote(frame, index)
        op, first, second, _ = frame.expressions[index]
        name = second if op == Op.MEMBER else first if op == Op.NAME else None
        if not denoted:
            if name and use not in (Use.MENTION, Use.IMPLICIT, Use.STORE):
                outcome.marks.append((Mark.MISSING, name))
            return
        if len(denoted) == 1 and denoted[0][0] >= EXTERNAL and use != Use.DECORATE:
            return
        if PENDING_ATOM in denoted and not evaluator.knows_flows:
            outcome.pending = True
        is_call = use in (Use.CALL, Use.IMPLICIT, Use.DECORATE)
        if UNKNOWN_ATOM in denoted:
            confidence = Confidence.LIKELY
            if name and use not in (Use.MENTION, Use.IMPLICIT):
                outcome.unresolved = (name, EdgeKind.CALLS if is_call else EdgeKind.REFERENCES)
        elif use == Use.MENTION or (op == Op.MEMBER and not self._is_certain(first, second)):
            confidence = Confidence.LIKELY
        else:
            confidence = Confidence.EXACT
        if use == Use.DECORATE:
            outcome.marks += [(Mark.DECORATOR, text) for text in self._spellings(denoted, index)]
        if is_call:
            if op not in (Op.NAME, Op.MEMBER, Op.DEFINITION, Op.SELF, Op.TYPE_OF, Op.FIRST):
                confidence = Confidence.LIKELY
            self._call(outcome, denoted, arguments, names, confidence)
        else:
            self._refer(outcome, denoted, use, confidence)
        if not self.unit.is_test and outcome.edges:
            unit_of = evaluator.world.unit_of
            outcome.edges = [
                e for e in outcome.edges if e[2] == Confidence.EXACT or not unit_of(e[0]).is_test
            ]

    def _is_certain(self, receiver: int, name: str) -> bool:
        if self.unit.language.typed:
            return True
        op = self.frame.expressions[receiver][0]
        denoted = self.evaluator.denote(self.frame, receiver)
        if op == Op.SUPER:  # a mixin's super() depends on what it is combined with
            return all(len(self.evaluator.ancestry(atom[1])) > 1 for atom in denoted if atom[1])
        return all(atom[0] in _CERTAIN_RECEIVERS for atom in denoted)

    def _spellings(self, denoted: Value, index: int) -> list[str]:
        found = [atom[2] for atom in denoted if atom[0] in (EXTERNAL, FOREIGN_MEMBER)]
        found += [self.evaluator.symbols[atom[1]].qualname for atom in denoted if atom[1]]
        op, first, second, _ = self.frame.expressions[index]
        return found or [f"?.{second}" if op == Op.MEMBER else first if op == Op.NAME else "?"]

    def _refer(self, outcome: Outcome, denoted: Value, use: int, confidence: int) -> None:
        kind = EdgeKind.IMPORTS if use == Use.IMPORT else EdgeKind.REFERENCES
        for tag, node, _ in denoted:
            if (
                node <= 0
                or tag not in (MODULE, FUNCTION, VARIABLE, CLASS)
                or (tag == CLASS and use == Use.BASE)
            ):
                continue
            if tag == MODULE:
                if use != Use.RECEIVER:
                    outcome.edges.append((node, kind, confidence))
                continue
            symbol = self.evaluator.symbols[node]
            if symbol.kind in Hidden.KINDS:
                continue
            if tag == VARIABLE and symbol.flags & (Flag.PROPERTY | Flag.SETTER):
                if bool(symbol.flags & Flag.SETTER) == (use == Use.STORE):
                    outcome.edges.append((node, EdgeKind.CALLS if use != Use.MENTION else kind, confidence))
                elif use == Use.STORE:
                    outcome.edges.append((node, kind, confidence))
            else:
                outcome.edges.append((node, kind, confidence))

    def _call(
        self,
        outcome: Outcome,
        denoted: Value,
        arguments: Sequence[int] | None,
        names: Sequence[str],
        sure: int,
    ) -> None:
        evaluator, frame, language = self.evaluator, self.frame, self.unit.language
        callees = [(atom, sure) for atom in denoted if atom[0] != VARIABLE]
        if len(callees) < len(denoted):
            variables = tuple([atom for atom in denoted if atom[0] == VARIABLE])
            self._refer(outcome, variables, Use.REFERENCE, sure)
            callees += [(atom, Confidence.LIKELY) for atom in members.read(evaluator, variables)]
        if language.overloads and arguments is not None and len(callees) > 1:
            chosen = overloads.choose(
                evaluator, frame, tuple([atom for atom, _ in callees]), arguments, names
            )
            callees = [(a, c if len(chosen) == 1 else Confidence.LIKELY) for a, c in callees if a in chosen]
        for atom, confidence in callees:
            tag, node, _ = atom
            if node <= 0:
                continue
            # With one certain target, a call that does not fit is certain to fail.
            check = (
                len(callees) == 1
                and tag != RECEIVER_CLASS
                and atom in denoted
                and UNKNOWN_ATOM not in denoted
            )
            if tag == FUNCTION:
                outcome.edges.append((node, EdgeKind.CALLS, confidence))
                self._pass(outcome, atom, arguments, names, check)
            elif tag in (CLASS, RECEIVER_CLASS):
                outcome.edges.append(
                    (node, EdgeKind.CALLS, confidence if tag == CLASS else Confidence.LIKELY)
                )
                found = calls.constructors(evaluator, frame, node, arguments or (), names)
                for constructor in found:
                    if constructor[1] > 0:
                        outcome.edges.append((constructor[1], EdgeKind.REFERENCES, confidence))
                        self._pass(outcome, constructor, arguments, names, check and len(found) == 1)
            elif tag in (INSTANCE, RECEIVER):
                for method in evaluator.lookup(node, language.call_member):
                    if method[0] == FUNCTION and method[1] > 0:
                        outcome.edges.append((method[1], EdgeKind.CALLS, Confidence.LIKELY))
                        self._pass(outcome, method, arguments, names, False)

    def _pass(
        self,
        outcome: Outcome,
        callee: Atom,
        arguments: Sequence[int] | None,
        names: Sequence[str],
        check: bool,
    ) -> None:
        """Check a call against its target's parameters, and record what it passes to undeclared ones."""
        if arguments is None:
            return
        evaluator = self.evaluator
        function = evaluator.symbols[callee[1]]
        if calls.takes_receiver_first(self.frame, function, callee[2]):
            if len(arguments) == len(names):
                return
            arguments = arguments[1:]
        parameters = function.parameters
        if check and self.unit.language.checks_arity and not function.flags & Flag.DECORATED:
            why = misfit(parameters, len(arguments), names)
            if why:
                outcome.marks.append((Mark.MISFIT, f"{function.qualname}: {why}"))
        if evaluator.knows_flows or not arguments:
            return
        for position, argument in pair_up(parameters, arguments, names):
            if parameters[position][1] & Mode.INFERRED:
                to_test = evaluator.world.unit_of(function.id).is_test
                for atom in worth_passing(evaluator, evaluator.value(self.frame, argument), to_test):
                    self.flows[function.id, str(position)][atom] = None
