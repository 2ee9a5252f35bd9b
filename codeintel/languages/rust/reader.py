"""The state of reading one Rust file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.reader import Handlers
from codeintel.languages.rust.names import TYPE
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.linking.language import Idioms
from codeintel.model import globs
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Op

Attributes = Sequence[Node]
ReadItem = Callable[[Any, Node, Attributes], None]
Items = dict[int, ReadItem]  # by node kind


@cache
def _names_meaning(idioms: Idioms, meaning: str) -> globs.Matcher:
    return globs.names(*[glob for glob, each in idioms.meanings.items() if each == meaning])


class RustReader(ScopedReader):
    def __init__(
        self, path: str, data: bytes, grammar: Grammar, handlers: Handlers, items: Items, idioms: Idioms
    ) -> None:
        super().__init__(path, data, grammar, handlers)
        self.scope = 0  # the module, or block with items, in which names are sought
        self.macro_depth = 0
        self.from_macros: set[str] = set()  # names that a macro in a function may have declared
        self.lambda_kinds = kinds(grammar, "closure_expression")
        self.grammar = grammar
        self.idioms = idioms
        self.macro = ""  # the innermost one whose input is being read
        self.macro_source = b""  # the file as the input of macros is parsed from it, once that is needed
        self.locals.update({"_": UNKNOWN, TYPE + "_": UNKNOWN})
        self.is_stub = path.endswith(".txt")  # which is in no index that would join a type to its impl blocks
        self.item_readers = items
        self.parent = 0  # of the items being read
        self.holder: int | None = None  # the trait or impl that they are members of
        self.heading: list[int] = []  # the uses in that impl's heading, which count for each member
        self.member_flags = 0
        self.in_tests = is_test_path(path)  # or under `#[cfg(test)]`
        self.plain_macros: set[str] = set()  # this file's macros that surely define no tests
        self.test_makers: dict[str, bool] = {}  # this file's macros that define tests: do they name them?

    def means(self, name: str, meaning: str) -> bool:
        """Whether a library gives the name this meaning, which is one of those in `names`."""
        return _names_meaning(self.idioms, meaning)(name)

    def word(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace").removeprefix("r#")

    def field_word(self, node: Node, field: str) -> str:
        return self.word(node.child_by_field_name(field) or node)

    def name(self, key: str) -> int:
        return self.expression(Op.NAME, key, self.scope)

    def first(self, alternatives: Iterable[int]) -> int:
        """The first of them of which something is known."""
        known = tuple(dict.fromkeys([each for each in alternatives if each > NOTHING]))
        return self.expression(Op.FIRST, known) if len(known) > 1 else known[0] if known else UNKNOWN

    def type_of(self, value: int) -> int:
        return self.expression(Op.TYPE_OF, value)

    def value_of(self, type_: int) -> int:
        op, value, _, _ = self.expressions[type_]
        return int(value) if op == Op.TYPE_OF else self.instance(type_)

    def function_value(self, result: int, *parameters: int) -> int:
        return self.library_instance(TYPE + "Fn", result, *parameters)

    def is_function(self, value: int) -> bool:
        op, type_, _, _ = self.expressions[value]
        return op == Op.INSTANCE and self.expressions[type_] == (Op.LIBRARY, TYPE + "Fn", 0, 0)

    def path_to(self, segments: Sequence[str], space: str, start: str = "") -> int:
        keys = [*[TYPE + each for each in segments[:-1]], space + segments[-1]]
        found = self.expression(Op.NAME, start + keys[0], self.scope)
        for key in keys[1:]:
            found = self.member(found, key)
        return found

    @contextmanager
    def within(self, **state: Any) -> Iterator[None]:
        """Change some of the reader's state for a while, in a scope of its own."""
        before, opened = {name: getattr(self, name) for name in state}, self.open_scope()
        self._adopt(state)
        yield
        self.close_scope(opened)
        self._adopt(before)

    def _adopt(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def define_scope(self, name: str, node: Node) -> int:
        """A block's scope has no name, and sees what the scope around it does."""
        index = self.define(name, Hidden.PART, self.scope, node)
        if not name:
            self.definitions[index].qualname = self.definitions[self.scope].qualname
        return index
