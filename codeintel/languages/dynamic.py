"""What the languages share whose variables take any value and whose members can be found by name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.parsing import syntax_problem
from codeintel.languages.scoped import ScopedReader
from codeintel.linking import guesses, members
from codeintel.linking.values import FOREIGN_MEMBER, RECEIVER, UNKNOWN_ATOM, Atom, Value, narrow
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, FileFacts, Op, Use
from codeintel_graphstore.model import Flag, Mark

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

_NAME_PATTERN = re.compile(r"[\w*]+[?!=]?")
# A built string with fewer letters than this is more likely a key or an id than a name.
_MIN_LETTERS = 3
_SHORT_NAME = re.compile(r"[a-z]{2}_|(on|do|is|to)\*|\*_\*$")


class DynamicReader(ScopedReader):
    """A local variable holds what was last assigned to it, on any of the ways that lead here."""

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.returned: list[int] = []  # by the function that is being read
        self.assigned: dict[int, list[int]] = {}  # to each field that has no declared type

    def read_module(self, root: Node) -> FileFacts:
        self.read(root)
        for field, values in self.assigned.items():
            # A subclass, or code in another file, may assign it too.
            self.definitions[field].value = self.union((*values, UNKNOWN))
        return self.finish(syntax_problem(root))

    def read_last(self, node: Node) -> int:
        """Read a run of statements, whose value is that of the last."""
        value, handlers = NOTHING, self.handlers
        for child in node.named_children:
            found = handlers[child.kind_id](self, child)
            if not child.is_extra:
                value = found
        return value

    def read_branch(self, node: Node) -> int:
        """Read statements that may not run."""
        before = self.locals
        self.locals = dict(before)
        value = self.read_last(node)
        self.merge_locals([self.locals, before])
        return value

    def read_loop(self, node: Node) -> int:
        before, first_use = self.locals, len(self.uses)
        self.locals = dict(before)
        self.read_children(node)
        self.close_loop(before, first_use)
        return UNKNOWN

    def skip(self, _: Node) -> int:
        return UNKNOWN

    @contextmanager
    def inside(self, definition: int, *, sees_locals: bool = False) -> Iterator[None]:
        outer = self.owner, self.class_, self.locals, self.returned
        self.owner, self.locals, self.returned = definition, dict(self.locals) if sees_locals else {}, []
        yield
        self.owner, self.class_, self.locals, self.returned = outer

    def self_class(self) -> int:
        """The class of the receiver, which may be a subclass of the one that is being read."""
        return self.expression(Op.TYPE_OF, self.expression(Op.SELF, self.class_))

    def call_somehow(self, callee: int, node: Node) -> int:
        """Record a call whose arguments are not in sight."""
        return self.use(self.call(callee, (UNKNOWN,), (SPREAD,)), Use.CALL, node)

    def note_built_name(self, pieces: Iterable[str], node: Node) -> bool:
        """Mark a string that is put together, with `*` for each computed piece, if it may be a name."""
        pattern = re.sub(r"\*+", "*", re.split(r"::|\\", "".join(pieces))[-1])
        is_name = bool(_NAME_PATTERN.fullmatch(pattern)) and (
            sum(map(str.isalpha, pattern)) >= _MIN_LETTERS or bool(_SHORT_NAME.match(pattern))
        )
        if is_name:
            self.mark(Mark.DYNAMIC, pattern.replace("?", "*"), node)
        return is_name

    def use_fixtures(self, class_: int) -> None:
        """A test class depends on its set-up methods."""
        for index in range(class_ + 1, len(self.definitions)):
            member = self.definitions[index]
            if member.parent == class_ and member.flags & Flag.FIXTURE:
                self.uses += (class_, self.expression(Op.DEFINITION, index), Use.REFERENCE, member.line)


def undeclared_member(evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
    """A member that an object's class lacks but another has. The object may be of that other class,
    whatever its own inherits from a library. Empty where the evaluator's own rule is as careful."""
    if receiver[0] >= RECEIVER or receiver[1] <= 0 or not guesses.definers(evaluator, unit, name):
        return ()
    below = members.bound(guesses.in_subclasses(evaluator, unit, receiver[1], name), receiver)
    return narrow((*below, UNKNOWN_ATOM)) if below else (UNKNOWN_ATOM, (FOREIGN_MEMBER, 0, name))
