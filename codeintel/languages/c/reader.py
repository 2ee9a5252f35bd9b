"""The state of reading one C or C++ file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.c import names
from codeintel.languages.c.repair import Repaired
from codeintel.languages.reader import Handlers
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.linking.language import Idioms
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Op
from codeintel_graphstore.model import Flag, Kind

_OWNER: Final = 0  # of the four fields of a use


def _weak_names(data: bytes) -> set[str]:
    """The words of each heading or pragma that says `weak`, however it is spelled."""
    if b"weak" not in data and b"WEAK" not in data:
        return set()
    pieces = re.split(rb"[;{}]", re.sub(rb"(?s)/\*.*?\*/|//[^\n]*", b"", data))
    headings = (each for each in pieces if re.search(rb"(?i)(\b|_)weak_*\b", each))
    return {word.decode() for each in headings for word in re.findall(rb"\w+", each)}


class CReader(ScopedReader):
    __slots__ = ("accesses", "binaries", "identifiers", "lists", "paths", "plain_names")  # kinds of node

    def __init__(
        self, path: str, source: Repaired, grammar: Grammar, handlers: Handlers, idioms: Idioms, is_cpp: bool
    ) -> None:
        super().__init__(path, source.data, grammar, handlers)
        self.source = source
        self.meanings = idioms.meanings  # "entry": a function of that name starts a program
        self.is_cpp = is_cpp
        self.is_header = names.is_header(path)
        self.holder = 0  # the module, namespace, class or function that new definitions go in
        self.namespace = ""  # dotted
        self.is_anonymous = False  # inside a namespace without a name
        self.problem: str | None = None
        self.plain_names = kinds(grammar, "identifier", "field_identifier", "type_identifier")
        # Only C++ tells functions apart by the types of their arguments.
        self.int_, self.bool_, self.char_, self.double_, self.text_ = [
            self.library_instance(name) if is_cpp else UNKNOWN
            for name in ("int_", "bool_", "char_", "double_", "text_")
        ]
        self.identifiers = kinds(grammar, "identifier")
        self.accesses = kinds(grammar, "field_expression")
        self.binaries = kinds(grammar, "binary_expression")
        self.lists = kinds(grammar, "initializer_list")
        self.paths = kinds(grammar, "qualified_identifier", "template_function")
        self.this = UNKNOWN
        self.access = 0  # Flag.PRIVATE in a private section
        self.template: tuple[str, ...] = ()  # the type parameters of the definition that comes next
        self.classes: dict[str, list[int]] = defaultdict(list)
        self.has_methods = False  # which shows a header that was taken for C to be C++
        self.extensions: dict[tuple[int, str], int] = {}  # by holder and qualifier, for `part_of`
        self.in_tests = is_test_path(path)
        # "suite": a macro of that name runs the methods that the file defines as tests.
        suites = (name.encode() for name, meaning in self.meanings.items() if meaning == "suite")
        self.runs_methods = self.in_tests and any(each in source.data for each in suites)
        self.weak = _weak_names(source.data)
        # For each name and length of prototype, what the last parameters are called.
        self.with_defaults: dict[str, set[str]] = defaultdict(set)
        self.without_defaults: dict[str, set[str]] = defaultdict(set)

    def read_first(self, node: Node) -> int:
        """Read the children, and give the value of the first."""
        handlers = self.handlers
        first, *others = node.named_children
        found = handlers[first.kind_id](self, first)
        for other in others:
            handlers[other.kind_id](self, other)
        return found

    def read_last(self, node: Node) -> int:
        """Read the children, and give the value of the last."""
        found, handlers = UNKNOWN, self.handlers
        for child in node.named_children:
            found = handlers[child.kind_id](self, child)
        return found

    def code(self, start: int, end: int) -> bytes:
        """Part of the text that was parsed, which has no comments or directives."""
        return bytes(self.source.code[start:end])

    def name(self, written: str) -> int:
        return self.expression(Op.NAME, written, self.class_)

    def library_instance(self, name: str, *arguments: int) -> int:
        return super().library_instance(names.TYPE + name, *arguments)

    def add(self, name: str, kind: str, node: Node, name_node: Node | None = None, flags: int = 0) -> int:
        """Define something in the holder. Namespaces are no part of a qualified name."""
        index = self.define(name, kind, self.holder, node, name_node, flags)
        if self.definitions[self.holder].qualname.startswith(names.NAMESPACE_MARK):
            self.definitions[index].qualname = name
        return index

    @property
    def in_class(self) -> bool:
        return self.definitions[self.holder].kind in (Kind.CLASS, Hidden.PART)

    @property
    def in_function(self) -> bool:
        return self.definitions[self.holder].kind in (Kind.FUNCTION, Kind.METHOD)

    def publish(self, index: int, prefix: str = "", *, has_linkage: bool = False) -> None:
        """Make a definition known by its name: in its block, its class, or its namespace."""
        definition = self.definitions[index]
        expression = self.expression(Op.DEFINITION, index)
        if self.in_function:
            self.declare(prefix + definition.name, expression)
        elif self.in_class:
            self.bind(self.holder, prefix + definition.name, expression)
        else:
            key = prefix + names.within(self.namespace, definition.name)
            self.bind(0, key, expression)
            if self.is_header or (has_linkage and not self.is_anonymous):
                self.provides.append((index, names.DEFINED + key))
                if self.namespace:
                    self.provides.append((index, names.BARE + prefix + definition.name))
            else:
                definition.flags |= Flag.PRIVATE

    def unwrap(self, value: int, member: str) -> int:
        return self.expression(Op.UNWRAP, value, member) if self.is_cpp and value > NOTHING else value

    @contextmanager
    def inside(self, holder: int) -> Iterator[None]:
        outer = self.holder, self.owner, self.class_, self.this, self.access
        self.holder = self.owner = holder
        kind = self.definitions[holder].kind
        if self.is_cpp and (kind == Kind.CLASS or kind in Hidden.KINDS):
            self.class_ = holder
            self.this = UNKNOWN if kind == Hidden.ATTRIBUTE else self.expression(Op.SELF, holder)
        opened = self.open_scope()
        yield
        self.close_scope(opened)
        self.holder, self.owner, self.class_, self.this, self.access = outer

    def take_template(self) -> tuple[str, ...]:
        taken, self.template = self.template, ()
        return taken

    def member_key(self, name: str) -> str:
        return names.CONSTRUCTOR if name == self.definitions[self.holder].name else name

    def take_uses(self, first: int) -> list[int]:
        """Withdraw the current owner's latest uses, for `give_uses`."""
        uses, owner = self.uses, self.owner
        rows = [uses[at : at + 4] for at in range(first, len(uses), 4)]
        uses[first:] = [field for row in rows if row[_OWNER] != owner for field in row]
        return [field for row in rows if row[_OWNER] == owner for field in row]

    def give_uses(self, uses: list[int], owner: int) -> None:
        uses[_OWNER::4] = [owner] * (len(uses) // 4)
        self.uses += uses
