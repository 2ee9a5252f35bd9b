"""What every part of the C and C++ reader shares: scopes, definitions, and code read word by word."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.repair import Repaired
from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import SPREAD, UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind

WORD = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_TOKEN = re.compile(
    rb"(?:(\.|->|\bstruct |\bunion |\benum ) *+)?(?<![\w\x80-\xff])(%b(?:::%b)*)(\s*\()?" % (WORD, WORD)
)
_PUNCTUATION = re.compile(rb"[(){},]|\w<|\.\.\.|__VA_|\bargs\b")
_LONGEST_ARGUMENTS = 2000  # bytes
_DEEPEST_ARGUMENT = 12
KEYWORDS = frozenset(
    b"if else for while do switch case default break continue return goto sizeof typeof __typeof__ defined "
    b"void int char short long float double signed unsigned bool auto const volatile static extern inline "
    b"typedef struct union enum register true false NULL nullptr size_t asm __asm__ __volatile__ "
    b"__attribute__ __VA_ARGS__ __FILE__ __LINE__ __func__ class template typename namespace using new "
    b"delete this operator public private protected virtual override try catch throw static_cast".split()
)


class BaseReader(ScopedReader):
    def __init__(self, path: str, source: Repaired, grammar: Grammar, is_cpp: bool) -> None:
        super().__init__(path, source.data, grammar)
        self.source = source
        self.is_cpp = is_cpp
        self.is_header = names.is_header(path)
        self.holder = 0  # the module, namespace, class or function that new definitions go in
        self.namespace = ""  # dotted
        self.is_anonymous = False  # inside a namespace without a name
        self.problem: str | None = None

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

    def read_words(self, text: bytes, line: int, use: int = Use.REFERENCE) -> None:
        """Record the uses in code that has no syntax tree, such as the body of a macro."""
        counted = 0
        for token in _TOKEN.finditer(text):
            before, word, parenthesis = token.groups()
            if word in KEYWORDS:
                continue
            line += text.count(b"\n", counted, token.start(2))
            counted = token.start(2)
            written = word.decode(errors="replace")
            if before in (b".", b"->"):
                found = UNKNOWN if written in self.locals else self.member(UNKNOWN, written)
            elif before:
                found = self.name(names.TYPE + written)
            else:
                found = UNKNOWN if written in self.locals else self.name(written)
            if found and parenthesis and use == Use.REFERENCE:
                count = _count_arguments(text, token.end())
                call = (
                    self.call(found, (UNKNOWN,), (SPREAD,))
                    if count is None
                    else self.call(found, (UNKNOWN,) * count)
                )
                self.uses += (self.owner, call, Use.CALL, line)
            elif found:
                self.uses += (self.owner, found, use, line)

    def read_as_words(self, node: Node) -> int:
        self.read_words(bytes(self.source.code[node.start_byte : node.end_byte]), node.start_point[0] + 1)
        return UNKNOWN

    def skip(self, node: Node) -> int:
        return UNKNOWN


def _count_arguments(text: bytes, start: int) -> int | None:
    """Of the call whose parenthesis opens before `start`; None if a macro or a template may add commas."""
    depth, commas = 1, 0
    for found in _PUNCTUATION.finditer(text, start, start + _LONGEST_ARGUMENTS):
        mark = found[0]
        if mark in b"({":
            depth += 1
            if depth > _DEEPEST_ARGUMENT:
                return None
        elif mark in b")}":
            depth -= 1
            if not depth:
                return commas + 1 if commas or text[start : found.start()].strip() else 0
        elif depth == 1:
            if mark != b",":
                return None
            commas += 1
    return None
