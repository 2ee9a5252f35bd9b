"""Where a value goes within one file, by its stored facts."""

from collections.abc import Collection, Iterable, Iterator
from typing import Final

from codeintel.analysis.implicit.file_flows import ANY_LINE, FileFlows
from codeintel.analysis.implicit.holders import Escape, Held, Holder
from codeintel.linking.calls import constructors, takes_receiver_first
from codeintel.linking.signatures import pair_up
from codeintel.linking.values import (
    CLASS,
    EXTERNAL,
    FUNCTION,
    INSTANCE,
    RECEIVER,
    RECEIVER_CLASS,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    VARIABLE,
    Atom,
    our_nodes,
)
from codeintel.model.facts import NOTHING, OP, Hidden, Mode, Move, Op, Use, written_name
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.walks import with_descendants

Steps = Iterator[Holder | Escape]

_SAME_VALUE: Final = (Op.UNION, Op.FIRST, Op.TYPE_OF, Op.UNWRAP, Op.GENERIC, Op.SPECIALISED)
_AWAITING: Final = ("then", "catch", "finally")  # a promise is not told from the object that it gives
_BINDING: Final = ("bind", "call", "apply")


class Flow:
    """Follows one object through a file. `names` are those of its members."""

    def __init__(self, file: FileFlows, names: Collection[str], lines: range | None) -> None:
        self._file, self._names, self._lines, self._unit = file, names, lines, file.unit
        self._expressions, self._symbols = file.unit.expressions, file.evaluator.symbols
        self._waiting: list[tuple[int, int]] = []

    def follow(self, seeds: Iterable[int], held: int) -> Steps:
        file, seen = self._file, set()
        self._waiting += [(seed, held) for seed in seeds]
        for index, held in self._waiting:
            if (index, held) not in seen and index > NOTHING:
                seen.add((index, held))
                for _, use, line in () if self._unit.is_test else self._sites(index):
                    if use == Use.MENTION and self._expressions[index][OP] == Op.MEMBER:
                        yield self._escape(f"is named as {file.written(index)} for other code to load", line)
                for user in file.users.get(index, ()):
                    if user not in file.sites or self._sites(user):
                        yield from self._use(user, index, held)
                for move, target, line in file.moves.get(index, ()):
                    if self._lines is None or line in self._lines or line == ANY_LINE:
                        yield from self._move(move, target, held, line)

    def _sites(self, index: int) -> list[tuple[int, int, int]]:
        lines = self._lines
        return [
            (owner, use, at) for owner, use, at in self._file.sites.get(index, ()) if not lines or at in lines
        ]

    def _use(self, user: int, index: int, held: int) -> Steps:
        op, first, second, _ = self._expressions[user]
        is_object = held in (Held.ITSELF, Held.OWNER)
        if op in _SAME_VALUE or (op == Op.INSTANCE and first == index):
            self._waiting.append((user, held))
        elif op == Op.INSTANCE:
            self._waiting.append((user, Held.INSIDE))
        elif op == Op.MEMBER:
            yield from self._member(user, written_name(second), held)
        elif op == Op.CALL:
            if first == index and held == Held.INSIDE:
                self._take_out(user)
                if any(map(self._is_function, second)):
                    yield self._escape("is in a container that is given a function to call", self._line(user))
            elif first == index:
                self._waiting.append((user, held if is_object else Held.ITSELF))
            if index in second:
                yield from self._argument(user, index, held)
        elif (op == Op.CALLBACK and held != Held.OWNER and index in second) or not is_object:
            self._take_out(user)

    def _member(self, index: int, name: str, held: int) -> Steps:
        denoted = self._file.denote(index)
        meant = tuple(our_nodes(denoted))
        if held == Held.ITSELF and name in self._names and UNKNOWN_ATOM not in denoted:
            if not self._file.code.conventions(self._unit.language.name).enforces_types:
                yield from self._taken(index, name, meant)
        elif held == Held.ITSELF and name in _AWAITING:
            self._waiting.append((index, Held.INSIDE))
        elif held in (Held.INSIDE, Held.RESULT):
            # What a class declares has a holder of its own.
            owners = [self._file.evaluator.world.parent_of(self._symbols[node]) for node in meant]
            if (name not in self._names and not any(owner.kind == Kind.CLASS for owner in owners)) or (
                not meant and denoted != UNKNOWN_VALUE
            ):
                self._take_out(index)

    def _taken(self, index: int, name: str, meant: tuple[int, ...]) -> Steps:
        """A member of the object is used where the linker may have expected an object of another class."""
        file = self._file
        calls = [
            each for each in file.users.get(index, ()) if self._expressions[each][:2] == (Op.CALL, index)
        ]
        for owner, _, line in (site for each in (index, *calls) for site in self._sites(each)):
            user = self._unit.definitions[owner]
            user = self._unit.definitions[user.parent] if user.kind in Hidden.KINDS else user
            yield Escape(user.id, f"may be what {user.name} uses", self._unit.path, line, name, meant)

    def _take_out(self, index: int) -> None:
        """Go on with what comes out of a container: the object, another container, or neither."""
        if not self._file.is_plain(index):
            value = self._file.value(index)
            is_object = value and all(
                tag in (INSTANCE, RECEIVER) and node > 0 and self._symbols[node].kind == Kind.CLASS
                for tag, node, _ in value
            )
            self._waiting.append((index, Held.ITSELF if is_object else Held.INSIDE))

    def _is_function(self, index: int) -> bool:
        return any(tag in (FUNCTION, EXTERNAL) for tag, _, _ in self._file.value(index))

    def _move(self, move: int, target: int, held: int, line: int) -> Steps:
        if move == Move.HELD:
            yield Holder(self._unit.definitions[target].id, held)
        elif move == Move.RETYPED and target > NOTHING:
            self._waiting.append((target, held))
        elif move == Move.ADDED:
            yield from self._add(target, line)
        elif move == Move.STORED:
            denoted = self._file.denote(target) or UNKNOWN_VALUE
            for tag, node, _ in denoted:
                if tag == VARIABLE and node > 0 and self._symbols[node].kind != Kind.METHOD:
                    yield Holder(node, held)
                else:
                    yield self._escape(f"is stored in {self._file.written(target) or 'another object'}", line)
        else:
            yield self._escape("goes where it can't be followed", line)

    def _add(self, container: int, line: int) -> Steps:
        file, op = self._file, self._expressions[container][OP]
        denoted = file.denote(container)
        if op == Op.DEFINITION and self._symbols[denoted[0][1]].kind == Hidden.PART:
            self._waiting += [(each, Held.INSIDE) for each in file.users[container]]
        elif not file.is_container(container):
            yield self._escape(f"is put in {file.written(container) or 'an unknown object'}", line)
        elif all(tag == VARIABLE for tag, _, _ in denoted):
            yield from (Holder(node, Held.INSIDE) for node in our_nodes(denoted))
        elif op in (Op.INSTANCE, Op.FIRST) or file.known.is_passing_call(file.written(container)):
            self._waiting.append((container, Held.INSIDE))
        else:
            yield self._escape("is put in a container that may be shared", line)

    def _argument(self, call: int, index: int, held: int) -> Steps:
        file, line = self._file, self._line(call)
        _, callee, arguments, names = self._expressions[call]
        op, receiver, member, _ = self._expressions[callee]
        is_own_method = op == Op.MEMBER and self._expressions[receiver][:2] == (Op.MEMBER, index)
        if is_own_method and member in _BINDING and index not in arguments[1:]:
            return  # as in `timer.tick.bind(timer)`
        callees, written = file.value(callee) or UNKNOWN_VALUE, file.written(callee)
        given = self._escape(f"is given to {written or 'a function that is not known'}", line)
        if all(node > 0 and tag in (FUNCTION, CLASS, RECEIVER_CLASS) for tag, node, _ in callees):
            for atom in callees:
                yield from (step or given for step in self._enter(atom, call, index, held))
            return
        spellings = [written, *(detail for tag, _, detail in callees if tag == EXTERNAL)]
        if our_nodes(callees):
            yield given
        elif op == Op.MEMBER and file.is_container(receiver):
            yield from self._add(receiver, line)
            self._take_out(call)
        elif op == Op.MEMBER and file.is_plain(receiver):
            return
        elif any(map(file.known.is_passing_call, spellings)):
            self._take_out(call)
            if held == Held.INSIDE and any(map(self._is_function, arguments)):
                yield given
        # A named argument may be more than looked at, as the `file` of `print` is.
        elif (
            not any(map(file.known.is_inert_call, spellings))
            or index in arguments[len(arguments) - len(names) :]
        ):
            yield given

    def _enter(self, callee: Atom, call: int, index: int, held: int) -> Iterator[Holder | None]:
        """The parameters of our own function or class that take an argument. None if that is not known."""
        file, (tag, node, receiver) = self._file, callee
        _, _, arguments, names = self._expressions[call]
        functions = {node} if tag == FUNCTION else set(our_nodes(constructors(file.evaluator, node)))
        if not functions:  # its fields take them
            fields = [each for each in file.code.graph.members(node) if each.kind == Kind.FIELD]
            fields = [each for each in fields if not each.flags & Flag.INLINE]
            is_alone = not self._symbols[node].bases
            yield from (Holder(each.node, held) for each in fields) if fields and is_alone else [None]
        elif tag == FUNCTION and takes_receiver_first(file.frame, self._symbols[node], receiver):
            arguments = arguments[1:]
        if tag == FUNCTION and not self._symbols[node].flags & Flag.CONSTRUCTOR:
            functions = with_descendants(file.code.graph, functions, EdgeKind.OVERRIDES)
        for function in sorted(functions, key=file.evaluator.world.order) if index in arguments else ():
            definition, unit = self._symbols[function], file.evaluator.world.unit_of(function)
            taking = [at for at, each in pair_up(definition.parameters, arguments, names) if each == index]
            is_elsewhere = definition.flags & Flag.DECORATED or unit.path.endswith((".d.ts", ".pyi"))
            is_bodiless = definition.flags & Flag.ABSTRACT or (
                file.evaluator.world.parent_of(definition).flags & Flag.INTERFACE
            )
            if is_elsewhere or len(taking) < arguments.count(index) or (is_bodiless and len(functions) == 1):
                yield None
            for position in taking:
                _, mode, declared = definition.parameters[position]
                parameter = (Op.PARAMETER, unit.definitions.index(definition), position, 0)
                if parameter in unit.expressions:
                    declared = unit.expressions.index(parameter)
                is_known = declared > NOTHING and (mode & Mode.INFERRED or not mode & Mode.REST)
                lines = (
                    None if mode & Mode.INFERRED else range(definition.start_line, definition.end_line + 1)
                )
                yield Holder(unit.module, held, declared, lines=lines) if is_known else None

    def _line(self, call: int) -> int:
        sites = self._sites(call) or self._sites(self._expressions[call][1])
        return min((line for _, _, line in sites), default=1)

    def _escape(self, what: str, line: int) -> Escape:
        return Escape(0, what, self._unit.path, line)
