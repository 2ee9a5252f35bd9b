"""Finding the items of a Rust file: at its top, in blocks and in the input of macros."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.parsing import broken_nodes, syntax_problem
from codeintel.languages.rust import names
from codeintel.languages.rust.imports import ImportReader
from codeintel.languages.rust.names import TYPE
from codeintel.model.facts import NOTHING, UNKNOWN, FileFacts, Hidden
from codeintel_graphstore.model import Flag, Kind

Attributes = Sequence[Node]
ReadItem = Callable[[Any, Node, Attributes], None]

_FOR_TESTS = re.compile(r"#\[(cfg\((all\()?|(\w+::)*)test\b")
_CONDITIONAL_ITEMS = re.compile(rb"\{\s*if\s*#")


class ItemReader(ImportReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar, item_readers: dict[int, ReadItem]) -> None:
        super().__init__(path, data, grammar)
        self.locals.update({"_": UNKNOWN, TYPE + "_": UNKNOWN})
        self.is_stub = path.endswith(".txt")  # which is in no index that would join a type to its impl blocks
        self.item_readers = item_readers  # by node kind
        self.parent = 0  # of the items being read
        self.holder: int | None = None  # the trait or impl that they are members of
        self.heading: list[int] = []  # the uses in that impl's heading, which count for each member
        self.member_flags = 0
        self.test_makers: dict[str, bool] = {}  # this file's macros that define tests: do they name them?

    def read_file(self, root: Node) -> FileFacts:
        self.read_items([root] if root.is_error else root.named_children)
        for node in broken_nodes(root):
            self.bind(0, names.UNREAD, UNKNOWN)
            self.mention_words(node)
        return self.finish(syntax_problem(root))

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

    def read_items(self, nodes: Sequence[Node], *, in_block: bool = False) -> int:
        attributes: list[Node] = []
        value = NOTHING
        for node in nodes:
            kind = node.type
            if kind == "attribute_item":
                attributes.append(node)
            elif not kind.endswith("_comment"):
                inner = node.children[0] if kind == "expression_statement" else node
                if read := self.item_readers.get(node.kind_id):
                    self._read_item(read, node, attributes)
                elif inner.type == "macro_invocation" and not in_block:
                    self._read_item_macro(inner)
                elif node.is_error and not in_block:
                    self.macro_depth += 1
                    self.read_items(node.named_children)
                    self.macro_depth -= 1
                else:
                    value = self.read(node)
                attributes = []
        return value

    def _read_item(self, read: ReadItem, node: Node, attributes: Attributes) -> None:
        members = self.definitions[self.scope].members or {}
        definition_count, member_count = len(self.definitions), len(members)
        read(self, node, attributes)
        texts = [self.text(each) for each in attributes]
        if any(map(_FOR_TESTS.match, texts)):
            for definition in self.definitions[definition_count:]:
                definition.flags |= Flag.FOR_TESTS
        if self.macro or any(text.startswith("#[cfg(") for text in texts):
            members = self.definitions[self.scope].members or {}
            for key in list(islice(reversed(members), len(members) - member_count)):
                members[names.CONDITIONAL + key] = UNKNOWN

    def on_block(self, node: Node) -> int:
        children = node.named_children
        if self.item_readers.keys().isdisjoint([child.kind_id for child in children]):
            return self.read_statements(children)
        scope = self.define_scope("", node)
        with self.within(scope=scope, parent=self.owner, holder=None, heading=[], member_flags=0):
            return self.read_items(children, in_block=True)

    def define_scope(self, name: str, node: Node) -> int:
        """A block's scope has no name, and sees what the scope around it does."""
        index = self.define(name, Hidden.PART, self.scope, node)
        if not name:
            self.definitions[index].qualname = self.definitions[self.scope].qualname
        return index

    def _read_item_macro(self, node: Node) -> None:
        """Such as `cfg_if!` and `lazy_static!`, which are given whole items."""
        self.bind(self.scope, names.UNREAD, UNKNOWN)
        tree = node.children[-1]
        with self.within(macro=self.call_macro(node)):
            if self.macro == "include":
                self.read_include(node)
            if self.test_makers.get(self.macro) and tree.named_child_count:
                self._read_made_test(node, tree)
                return
            if self.macro in self.test_makers or self.macro.startswith("test_"):
                self.definitions[0].flags |= Flag.TEST  # the file stands for tests that have no names here
            if _CONDITIONAL_ITEMS.match(self.data, tree.start_byte):
                bodies = [each for each in tree.named_children if self.data.startswith(b"{", each.start_byte)]
            elif self.data.startswith(b"{", tree.start_byte) or self.macro == "thread_local":
                bodies = [tree]
            else:
                bodies = []
                self.read_input(tree)
            for body in bodies:
                items = self.parse_input(body, is_block=True)
                self.macro_depth += 1
                self.read_items(items)
                self.macro_depth -= 1

    def _read_made_test(self, invocation: Node, tree: Node) -> None:
        name = tree.named_children[0]
        test = self.define(self.word(name), Kind.FUNCTION, self.parent, invocation, name, Flag.TEST)
        self.uses[-4] = test  # the call of the macro
        with self.within(owner=test):
            self.declare(self.word(name), UNKNOWN)
            self.read_input(tree)
