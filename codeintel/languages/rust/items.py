"""Finding the items of a Rust file: at its top, in blocks and in the input of macros."""

import re
from collections.abc import Sequence
from itertools import islice

from tree_sitter import Node

from codeintel.languages.parsing import broken_nodes, syntax_problem
from codeintel.languages.reader import Handler
from codeintel.languages.rust import names
from codeintel.languages.rust.expressions import read_statements
from codeintel.languages.rust.imports import read_include
from codeintel.languages.rust.macros import call_macro, mention_words, parse_input, read_input
from codeintel.languages.rust.reader import Attributes, ReadItem, RustReader
from codeintel.model.facts import NOTHING, UNKNOWN, FileFacts
from codeintel_graphstore.model import Flag, Kind

_FOR_TESTS = re.compile(r"#\[(cfg\((all\()?|(\w+::)*)test\b")
_CONDITIONAL_ITEMS = re.compile(rb"\{\s*if\s*#")


def read_file(reader: RustReader, root: Node) -> FileFacts:
    read_items(reader, [root] if root.is_error else root.named_children)
    for node in broken_nodes(root):
        reader.bind(0, names.UNREAD, UNKNOWN)
        mention_words(reader, node)
    return reader.finish(syntax_problem(root))


def read_items(reader: RustReader, nodes: Sequence[Node], *, in_block: bool = False) -> int:
    attributes: list[Node] = []
    value = NOTHING
    for node in nodes:
        kind = node.type
        if kind == "attribute_item":
            attributes.append(node)
        elif not kind.endswith("_comment"):
            inner = node.children[0] if kind == "expression_statement" else node
            if read := reader.item_readers.get(node.kind_id):
                _read_item(reader, read, node, attributes)
            elif inner.type == "macro_invocation" and not in_block:
                _read_item_macro(reader, inner)
            elif node.is_error and not in_block:
                reader.macro_depth += 1
                read_items(reader, node.named_children)
                reader.macro_depth -= 1
            else:
                value = reader.read(node)
            attributes = []
    return value


def _read_item(reader: RustReader, read: ReadItem, node: Node, attributes: Attributes) -> None:
    members = reader.definitions[reader.scope].members or {}
    definition_count, member_count = len(reader.definitions), len(members)
    read(reader, node, attributes)
    texts = [reader.text(each) for each in attributes]
    if any(map(_FOR_TESTS.match, texts)):
        for definition in reader.definitions[definition_count:]:
            definition.flags |= Flag.FOR_TESTS
    if reader.macro or any(text.startswith("#[cfg(") for text in texts):
        members = reader.definitions[reader.scope].members or {}
        for key in list(islice(reversed(members), len(members) - member_count)):
            members[names.CONDITIONAL + key] = UNKNOWN


def _read_block(reader: RustReader, node: Node) -> int:
    children = node.named_children
    if reader.item_readers.keys().isdisjoint([child.kind_id for child in children]):
        return read_statements(reader, children)
    scope = reader.define_scope("", node)
    with reader.within(scope=scope, parent=reader.owner, holder=None, heading=[], member_flags=0):
        return read_items(reader, children, in_block=True)


def _read_item_macro(reader: RustReader, node: Node) -> None:
    """Such as `cfg_if!` and `lazy_static!`, which are given whole items."""
    reader.bind(reader.scope, names.UNREAD, UNKNOWN)
    tree = node.children[-1]
    with reader.within(macro=call_macro(reader, node)):
        if reader.macro == "include":
            read_include(reader, node)
        if reader.test_makers.get(reader.macro) and tree.named_child_count:
            _read_made_test(reader, node, tree)
            return
        if reader.macro in reader.test_makers or reader.macro.startswith("test_"):
            reader.definitions[0].flags |= Flag.TEST  # the file stands for tests that have no names here
        if _CONDITIONAL_ITEMS.match(reader.data, tree.start_byte):
            bodies = [each for each in tree.named_children if reader.data.startswith(b"{", each.start_byte)]
        elif reader.data.startswith(b"{", tree.start_byte) or reader.macro == "thread_local":
            bodies = [tree]
        else:
            bodies = []
            read_input(reader, tree)
        for body in bodies:
            items = parse_input(reader, body, is_block=True)
            reader.macro_depth += 1
            read_items(reader, items)
            reader.macro_depth -= 1


def _read_made_test(reader: RustReader, invocation: Node, tree: Node) -> None:
    name = tree.named_children[0]
    test = reader.define(reader.word(name), Kind.FUNCTION, reader.parent, invocation, name, Flag.TEST)
    reader.uses[-4] = test  # the call of the macro
    with reader.within(owner=test):
        reader.declare(reader.word(name), UNKNOWN)
        read_input(reader, tree)


HANDLERS: dict[str, Handler] = {"block": _read_block}
