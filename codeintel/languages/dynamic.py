"""What the languages share whose variables take any value and whose members can be found by name.

A local variable holds what was last assigned to it, on any of the ways that lead here.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from codeintel.languages.parsing import syntax_problem
from codeintel.linking import guesses, members
from codeintel.linking.values import FOREIGN_MEMBER, RECEIVER, UNKNOWN_ATOM, Atom, Value, narrow
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, FileFacts, Op, Use
from codeintel_graphstore.model import Flag, Mark, Place

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.languages.scoped import ScopedReader
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

_NAME_PATTERN = re.compile(r"[\w*]+[?!=]?")
# A built string with fewer letters than this is more likely a key or an id than a name.
_MIN_LETTERS = 3
_SHORT_NAME = re.compile(r"[a-z]{2}_|(on|do|is|to)\*|\*_\*$")


def finish(reader: ScopedReader, root: Node, assigned: dict[int, list[int]]) -> FileFacts:
    """`assigned` is what was given to each field that has no declared type."""
    for field, values in assigned.items():
        # A subclass, or code in another file, may assign it too.
        reader.definitions[field].value = reader.union((*values, UNKNOWN))
    return reader.finish(syntax_problem(root))


def place_lookups(reader: ScopedReader, on_others: Container[int], on_anything: Container[int]) -> None:
    """A computed name is looked up on the code's own object, except on the lines `on_others`.
    The definitions in `on_anything` call what they find on an object that may be of any class."""
    for owner, line in sorted({(at, line) for at, kind, _, line in reader.marks if kind == Mark.DYNAMIC}):
        if line not in on_others and "." in reader.definitions[owner].qualname:
            reader.marks.append((owner, Mark.LOOKUP_PLACE, Place.SELF, line))
        if owner in on_anything:
            reader.marks.append((owner, Mark.LOOKUP_PLACE, Place.ANY, line))


def read_last(reader: ScopedReader, node: Node) -> int:
    """Read a run of statements, whose value is that of the last."""
    value, handlers = NOTHING, reader.handlers
    for child in node.named_children:
        found = handlers[child.kind_id](reader, child)
        if not child.is_extra:
            value = found
    return value


def read_branch(reader: ScopedReader, node: Node) -> int:
    """Read statements that may not run."""
    before = reader.locals
    reader.locals = dict(before)
    value = read_last(reader, node)
    reader.merge_locals([reader.locals, before])
    return value


def read_loop(reader: ScopedReader, node: Node) -> int:
    before, first_use = reader.locals, len(reader.uses)
    reader.locals = dict(before)
    reader.read_children(node)
    reader.close_loop(before, first_use)
    return UNKNOWN


def skip(_reader: ScopedReader, _node: Node) -> int:
    return UNKNOWN


@contextmanager
def inside(reader: ScopedReader, definition: int, *, sees_locals: bool = False) -> Iterator[None]:
    outer = reader.owner, reader.class_, reader.locals, reader.returns
    reader.owner, reader.locals, reader.returns = definition, dict(reader.locals) if sees_locals else {}, []
    yield
    reader.owner, reader.class_, reader.locals, reader.returns = outer


def self_class(reader: ScopedReader) -> int:
    """The class of the receiver, which may be a subclass of the one that is being read."""
    return reader.expression(Op.TYPE_OF, reader.expression(Op.SELF, reader.class_))


def call_somehow(reader: ScopedReader, callee: int, node: Node) -> int:
    """Record a call whose arguments are not in sight."""
    return reader.use(reader.call(callee, (UNKNOWN,), (SPREAD,)), Use.CALL, node)


def note_built_name(reader: ScopedReader, pieces: Iterable[str], node: Node) -> bool:
    """Mark a string that is put together, with `*` for each computed piece, if it may be a name."""
    pattern = re.sub(r"\*+", "*", re.split(r"::|\\", "".join(pieces))[-1])
    is_name = bool(_NAME_PATTERN.fullmatch(pattern)) and (
        sum(map(str.isalpha, pattern)) >= _MIN_LETTERS or bool(_SHORT_NAME.match(pattern))
    )
    if is_name:
        reader.mark(Mark.DYNAMIC, pattern.replace("?", "*"), node)
    return is_name


def use_fixtures(reader: ScopedReader, class_: int) -> None:
    """A test class depends on its set-up methods."""
    for index in range(class_ + 1, len(reader.definitions)):
        member = reader.definitions[index]
        if member.parent == class_ and member.flags & Flag.FIXTURE:
            reader.uses += (class_, reader.expression(Op.DEFINITION, index), Use.REFERENCE, member.line)


def undeclared_member(evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
    """A member that an object's class lacks but another has. The object may be of that other class,
    whatever its own inherits from a library. Empty where the evaluator's own rule is as careful."""
    tag, class_, _ = receiver
    if tag >= RECEIVER or class_ <= 0 or not guesses.definers(evaluator, unit, name):
        return ()
    below = members.bound(guesses.in_subclasses(evaluator, unit, class_, name), receiver)
    return narrow((*below, UNKNOWN_ATOM)) if below else (UNKNOWN_ATOM, (FOREIGN_MEMBER, 0, name))
