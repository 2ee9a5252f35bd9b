"""The files that a scan reads, and what the linker knows of the names in them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, islice, starmap
from typing import TYPE_CHECKING, Any, Final, TypeVar

import msgspec

from codeintel.languages import load
from codeintel.linking.values import CLASS, INSTANCE, RECEIVER_CLASS, Value, our_nodes
from codeintel.model.facts import OP, Hidden, Op
from codeintel.resources.definitions import Defined
from codeintel.resources.forms import OTHER, Form, Shape, Syntax
from codeintel.resources.syntax import syntax_of
from codeintel_graphstore.model import Kind, Mark, module_of
from codeintel_graphstore.records import File
from codeintel_graphstore.resources import ResourceStore

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.frame import Frame
    from codeintel.resources.expressions import Expression
    from codeintel.resources.rules import Rule

UNREAD: Final = 0  # among the nodes that a scan rests on: a file had changed since it was indexed
VARIABLES: Final = (Kind.CONSTANT, Kind.FIELD, Hidden.ATTRIBUTE)
_KEPT_FILES: Final = 128
_KEPT_BYTES: Final = 1_000_000  # of source, whose trees take some twenty times as much
_MAX_NAMESAKES: Final = 16  # on one line; more are in generated code, and can't be told apart
TRANSPARENT: Final = (Shape.OTHER, Shape.EITHER)
_ONLY_WORDS: Final = re.sub(rb"\W", b" ", bytes(range(256)))

Sought = str | re.Pattern[bytes]  # a string is a whole word
Answer = TypeVar("Answer")


@cache
def _maker() -> Callable[[SourceFile, Node], Expression]:
    from codeintel.resources.expressions import Expression, Inquiry

    return lambda file, node: Expression(file, node, Inquiry())


class Code:
    """The repository as a scan sees it. It notes each node that is read, as the scan then rests on that."""

    def __init__(
        self,
        evaluator: Evaluator,
        read: Callable[[File], bytes | None],
        rules_for: Callable[[File], Sequence[Rule]],
    ) -> None:
        self.evaluator = evaluator
        self.graph = evaluator.world.store.graph
        self.read = read
        self.rules_for = rules_for
        self.rests_on: set[int] = set()
        self._files: dict[int, SourceFile] = {}

    def file(self, file_id: int, node: int = 0) -> SourceFile:
        """For the sake of one definition in it, or else of all."""
        self.rests_on.add(node or module_of(file_id))
        if (file := self._files.pop(file_id, None)) is None:
            file = SourceFile(self, self.graph.files_by_id([file_id])[0])
        self._files[file_id] = file  # so the first is the one that was used longest ago
        if not file.is_read:
            self.rests_on.add(UNREAD)
        return file

    def forget_oldest(self) -> None:
        """Between scans, so that none has to parse a file twice."""
        size = sum(len(file.data) for file in self._files.values())
        while len(self._files) > _KEPT_FILES or size > _KEPT_BYTES:
            oldest = self._files.pop(next(iter(self._files)))
            size -= len(oldest.data)
            oldest.forget()

    def definitions(self, value: Value) -> list[Defined]:
        """Those of the repository among the linker's atoms."""
        if not value:
            return []
        return [Defined(self, self.evaluator.symbols[node]) for node in dict.fromkeys(our_nodes(value))]

    def classes(self, value: Value) -> list[Defined]:
        """The repository's classes that the atoms are, are instances of, or have as type arguments."""
        found: list[Defined] = []
        for atom in value:
            tag, _, detail = atom
            if INSTANCE <= tag <= RECEIVER_CLASS:
                found += self.definitions((atom,))
            if tag in (INSTANCE, CLASS):
                found += [each for argument in detail or () for each in self.classes(argument)]
        return found


class Meaning(msgspec.Struct, gc=False):
    """What the linker takes a name for."""

    denoted: Value = ()
    receiver: Value = ()
    used: tuple[int, ...] = ()  # its expressions in the file's facts


class SourceFile:
    def __init__(self, code: Code, file: File) -> None:
        self.code = code
        self.record = file
        self.path, self.is_test, self.module = file.path, bool(file.is_test), module_of(file.id)
        self.language = load(file.language or "")
        data = code.read(file)
        self.is_read = data is not None
        self.data = self.language.decode(data or b"")
        self.syntax = syntax_of(self.language.name) or Syntax({})
        self.memo: dict[object, Any] = {}
        self._forms: dict[int, Form] = {}
        self._parents: dict[int, Node] = {}
        self._named: dict[Sought, list[Node]] = {}
        self._remembered: dict[object, tuple[Any, set[int]]] = {}
        self._uses_at: dict[int, Mapping[str, list[tuple[int, int]]]] = {}

    @property
    def content(self) -> str:
        return self.data.decode(errors="replace")

    def remember(self, key: object, work: Callable[[], Answer]) -> Answer:
        """Like `memo`, for what may read other files: each scan that asks then rests on those."""
        code = self.code
        if key not in self._remembered:
            outer, code.rests_on = code.rests_on, set()
            try:
                self._remembered[key] = work(), code.rests_on
            finally:
                outer |= code.rests_on
                code.rests_on = outer
        answer: Answer
        answer, rests_on = self._remembered[key]
        code.rests_on |= rests_on
        return answer

    def forget(self) -> None:
        """What is remembered may lead back here, and the collector of cycles is off."""
        self._remembered, self.memo = {}, {}

    # Words

    @cached_property
    def _blanked(self) -> bytes:
        """Spaces stand for all else, and at both ends. A search of it needs no pattern to be compiled."""
        return b" %b " % self.data.translate(_ONLY_WORDS)

    @cached_property
    def words(self) -> set[bytes]:
        return set(self._blanked.split())

    def spans(self, sought: Sought, start: int = 0, end: int = 1 << 40) -> Iterator[tuple[int, int]]:
        if not isinstance(sought, str):
            yield from map(re.Match.span, sought.finditer(self.data, start, end))
            return
        word, blanked = sought.encode(), self._blanked
        # A search first compares the last byte, so a space there pays only if many words start so.
        spaced, at = b" " + word.translate(_ONLY_WORDS) + b" " * (len(word) < 3), start - 1
        while (at := blanked.find(spaced, at + 1, end + len(spaced) - len(word))) >= 0:
            if blanked.startswith(b" ", at + len(word) + 1) and self.data.startswith(word, at):
                yield at, at + len(word)

    # Syntax

    @cached_property
    def root(self) -> Node:
        parse = self.syntax.parse
        return parse(self.path, self.data) if parse else self.language.parse(self.path, self.data).root_node

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def form(self, node: Node) -> Form:
        form = self._forms.get(node.id)
        if form is None:
            read = self.syntax.forms.get(node.type)
            # Where the source is broken, a node may lack what its kind always has.
            is_whole = read and not (
                node.has_error and any(c.is_missing or c.is_error for c in node.children)
            )
            form = self._forms[node.id] = read(self, node) if read and is_whole else OTHER
        return form

    def covering(self, start: int, end: int) -> Node:
        return self.root.named_descendant_for_byte_range(start, end) or self.root

    def occurrences(self, sought: Sought, start: int = 0, end: int = 1 << 40) -> Iterator[Node]:
        """The smallest node round each match."""
        return starmap(self.covering, self.spans(sought, start, end))

    def ancestors(self, node: Node) -> Iterator[Node]:
        """Innermost first. Tree-sitter finds each parent from the root, so one descent notes them all."""
        parents = self._parents
        if node.id not in parents:
            outer = self.root
            while outer != node and (inner := outer.child_with_descendant(node)):
                parents[inner.id], outer = outer, inner
        while parent := parents.get(node.id):
            yield parent
            node = parent

    def named_like(self, sought: Sought) -> list[Node]:
        """The names, members and calls whose own names it matches."""
        if sought not in self._named:
            self._named[sought] = list(filter(None, map(self.named_by, self.occurrences(sought))))
        return self._named[sought]

    def named_by(self, leaf: Node) -> Node | None:
        """The outermost name, member or call whose own name is this node."""
        found = None
        for node in chain((leaf,), islice(self.ancestors(leaf), 4)):
            form = self.form(node)
            if form.name and form.name.end_byte == leaf.end_byte:
                found = node
            if found and (form.shape == Shape.CALL or (found != node and form.shape not in TRANSPARENT)):
                break
        return found

    def expression(self, node: Node) -> Expression:
        return _maker()(self, node)

    def expression_named(self, leaf: Node) -> Expression:
        """What `named_by` gives, or else the node itself."""
        return self.expression(self.named_by(leaf) or leaf)

    # Definitions

    @cached_property
    def definitions(self) -> list[Defined]:
        """In source order, the file's top level first."""
        module, *others = self.code.evaluator.world.units[self.record.id].definitions
        others = sorted(others, key=lambda each: (each.start_byte, -each.end_byte))
        return [Defined(self.code, each) for each in (module, *others) if each.kind not in Hidden.KINDS]

    @cached_property
    def members(self) -> Mapping[int, list[Defined]]:
        """By the definition that holds them."""
        found: dict[int, list[Defined]] = {}
        for each in self.definitions[1:]:
            found.setdefault(each.parent.facts.id, []).append(each)
        return found

    @cached_property
    def library_bases(self) -> Mapping[int, list[str]]:
        """By class, its ancestors outside the repository."""
        found: dict[int, list[str]] = {}
        for node, base in sorted(ResourceStore(self.code.graph).marks_in(self.record.id, Mark.FOREIGN_BASE)):
            found.setdefault(node, []).append(base)
        return found

    @cached_property
    def _nesting(self) -> tuple[list[int], list[int]]:
        """For each definition, its first byte, and the index of the last before it that ends no earlier."""
        facts, outer = [each.facts for each in self.definitions], [0]
        for at in range(len(facts) - 1):
            end = facts[at + 1].end_byte
            while at and facts[at].end_byte < end:
                at = outer[at]
            outer.append(at)
        return [each.start_byte for each in facts], outer

    def owner(self, position: int) -> Defined:
        """The definition that code here belongs to. A variable that a function sets leaves it to that."""
        definitions, variable, (starts, outer) = self.definitions, None, self._nesting
        at = bisect_right(starts, position) - 1
        while at > 0:
            each = definitions[at]
            at = at - 1 if position < each.facts.end_byte else outer[at]
            if position < each.facts.end_byte:
                if each.kind not in VARIABLES:
                    return each if each.kind in Kind.CALLABLE else variable or each
                variable = variable or each
        return variable or definitions[0]

    # The linker's knowledge

    def frame(self) -> Frame:
        """Whatever is asked next is recorded against this file, which a new answer then makes stale."""
        frame: Frame = self.memo.setdefault("frame", self.code.evaluator.enter(self.record.id))
        return frame  # the first, since it keeps what was evaluated

    def provided(self, key: str) -> list[Defined]:
        """The definitions that the language offers to all files under this key."""
        self.frame()
        return self.code.definitions(self.code.evaluator.provided(key))

    def imported(self, specifier: str) -> list[Defined]:
        """The files that an import of this would name here."""
        return self.code.definitions(
            self.language.imported(self.code.evaluator, self.frame().unit, specifier)
        )

    def is_import(self, node: Node) -> bool:
        if not self.syntax.required or (form := self.form(node)).shape != Shape.CALL or not form.name:
            return False
        return self.text(form.name) == "require" and [key for key, _ in form.parts] == [None]

    def meaning(self, node: Node) -> Meaning:
        """Of a name, a member or a call. Facts have no columns, so it is found by its line and its name."""
        if (key := ("meaning", node.id)) not in self.memo:
            self.memo[key] = Meaning()  # for when it leads back to itself, as `name = require(name)` may
            self.memo[key] = self._meaning(node, self.form(node))
        found: Meaning = self.memo[key]
        return found

    def _meaning(self, node: Node, form: Form) -> Meaning:
        if form.shape == Shape.CALL and not form.name and form.receiver and self.is_import(form.receiver):
            return self.meaning(form.receiver)
        if self.is_import(node) and isinstance(
            specifier := self.expression(node).positional()[0].constant(), str
        ):
            find = self.code.evaluator.module_member
            modules = self.imported(specifier)
            return Meaning(tuple(atom for each in modules for atom in find(each.node, self.syntax.required)))
        if not form.name:
            return Meaning()
        name, line = self.text(form.name), form.name.start_point[0] + 1
        uses = self.uses_at(line).get(name) or self.uses_at(node.start_point[0] + 1).get(name, [])
        if not uses and line < (named_at := self.owner(node.start_byte).line):  # in an annotation
            uses = self.uses_at(named_at).get(name, [])
        evaluator, frame = self.code.evaluator, self.frame()
        if len(uses) > 1:
            inner = self.form(form.receiver).name if form.receiver else None
            wanted = self.text(inner) if inner else None if form.receiver else ""
            uses = [use for use in uses if self._receiver_name(use[1]) == wanted] or uses
        found = Meaning()
        for used, named in uses if len(uses) <= _MAX_NAMESAKES else ():
            op, receiver, _, _ = frame.expressions[named]
            found = Meaning(
                found.denoted + evaluator.denote(frame, named),
                found.receiver + (evaluator.value(frame, receiver) if op == Op.MEMBER else ()),
                (*found.used, used),
            )
        return found

    def held(self, meaning: Meaning) -> Value:
        """What it denotes, with variables read; for a call, its result."""
        frame = self.frame()
        return tuple(atom for used in meaning.used for atom in self.code.evaluator.value(frame, used))

    def uses_at(self, line: int) -> Mapping[str, list[tuple[int, int]]]:
        """By name, each expression that is used there, and the one within it that has the name."""
        if line not in self._uses_at:
            uses, found = self._uses, defaultdict(list)
            for _, used in uses[bisect_left(uses, (line,)) : bisect_left(uses, (line + 1,))]:
                named, name = self._name_in(used)
                found[name].append((used, named))
            self._uses_at[line] = dict(found)
        return self._uses_at[line]

    @cached_property
    def _uses(self) -> list[tuple[int, int]]:
        flat = self.code.evaluator.world.units[self.record.id].facts.uses
        return sorted(set(zip(flat[3::4], flat[1::4], strict=True)))

    def _name_in(self, index: int) -> tuple[int, str]:
        unit = self.code.evaluator.world.units[self.record.id]
        op, first, second, _ = unit.expressions[index]
        if op in (Op.CALL, Op.SPECIALISED, Op.INSTANCE):
            return self._name_in(first)
        if op in (Op.FIRST, Op.UNION):
            return index, self._name_in(first[-1])[1]
        if op == Op.DEFINITION:
            return index, unit.definitions[first].name
        name = second if op == Op.MEMBER else first if op == Op.NAME else ""
        return index, re.split(r"[:\\.]", name)[-1].partition("`")[
            0
        ] if name and not name.isidentifier() else name

    def _receiver_name(self, index: int) -> str | None:
        expressions = self.code.evaluator.world.units[self.record.id].expressions
        if expressions[index][OP] != Op.MEMBER:
            return ""
        return self._name_in(expressions[index][1])[1] or None
