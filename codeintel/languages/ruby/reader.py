"""The state of reading one Ruby file, and the expressions that depend on where code stands."""

from collections.abc import Sequence
from typing import Final

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import dynamic, is_test_path
from codeintel.languages.reader import Handlers
from codeintel.languages.ruby.names import BARE_CALL, ELEMENT, HINT, SINGLETON, camel_case
from codeintel.languages.ruby.plugin import plugins_of
from codeintel.languages.scoped import ScopedReader
from codeintel.linking.language import Idioms
from codeintel.model.facts import NOTHING, OP, UNKNOWN, Op
from codeintel_graphstore.model import Kind

Context = tuple[int, int, int, bool, bool, int]


class Self:
    """What `self` is where code stands."""

    INSTANCE: Final = 0
    CLASS: Final = 1
    EITHER: Final = 2  # in a block of a class's body, which a framework may run on an instance


class RubyReader(ScopedReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar, handlers: Handlers, idioms: Idioms) -> None:
        super().__init__(path, data, grammar, handlers)
        self.meanings = idioms.meanings  # for a framework's method, the one of Ruby's that it behaves like
        self.plugins = plugins_of(idioms)
        self.is_test = is_test_path(path)
        self.scope = 0  # the innermost `class` or `module`, where constants are looked up
        self.self_is = Self.INSTANCE
        self.visibility = 0
        self.defines_singletons = False  # as within `class << self`
        self.in_block = False
        self.method = 0  # the method whose namesake `super` calls
        self.made: set[str] = set()  # the instance variables that are plainly given a new object
        self.attributes: dict[tuple[int, str], int] = {}
        self.assigned: dict[int, list[int]] = {}  # to each of those
        self.open_sends: set[int] = set()  # the definitions that send others a computed name
        self.lookups_on_others: set[int] = set()  # the lines that look up a computed name, not on `self`
        self.input_takers: set[int] = set()  # the definitions that take in text from outside
        self.texts: list[Node] = []  # that may be code, if the file `evaluates` any
        self.evaluates = False

    def context(self) -> Context:
        """What the body of a class or method may change, for `restore` at its end."""
        return self.scope, self.self_is, self.visibility, self.defines_singletons, self.in_block, self.method

    def restore(self, saved: Context) -> None:
        self.scope, self.self_is, self.visibility, self.defines_singletons, self.in_block, self.method = saved

    def is_in_class_body(self) -> bool:
        return self.owner == self.class_ != 0

    def is_in_method(self) -> bool:
        return self.definitions[self.owner].kind in (Kind.METHOD, Kind.FUNCTION)

    def constant(self, path: str) -> int:
        return self.expression(Op.NAME, path, self.scope)

    def constant_path(self, node: Node) -> str | None:
        """`A::B` as it is written, if the node is nothing but that."""
        kind = node.type
        if kind == "constant":
            return self.text(node)
        if kind != "scope_resolution":
            return None
        *scope, name = node.named_children
        outer = self.constant_path(scope[0]) if scope else ""
        return None if outer is None else f"{outer}::{self.text(name)}"

    def core_instance(self, name: str) -> int:
        return self.instance(self.expression(Op.NAME, f"::{name}", 0))

    def own_method(self, name: str) -> int:
        """What a call without a receiver names."""
        if not self.class_:
            return self.expression(Op.NAME, BARE_CALL + name, 0)
        if self.self_is == Self.INSTANCE:
            return self.instance_method(name)
        if name == "new" and self.self_is == Self.CLASS:
            return dynamic.self_class(self)
        of_class = self.member(dynamic.self_class(self), SINGLETON + name)
        if self.self_is == Self.CLASS:
            return of_class
        return self.expression(Op.FIRST, (of_class, self.instance_method(name)), True, True)

    def instance_method(self, name: str) -> int:
        return self.member(self.expression(Op.SELF, self.class_), name)

    def method_of(self, receiver: int, name: str) -> int:
        """A class and its instances may each have a method of one name."""
        is_class = self.expressions[receiver][OP] in (Op.NAME, Op.TYPE_OF)
        return self.member(receiver, SINGLETON + name if is_class else name)

    def element_of(self, collection: int) -> int:
        return self.call(self.member(collection, ELEMENT)) if collection > NOTHING else UNKNOWN

    def named_like(self, name: str, value: int) -> int:
        """`issue` and `@issue` may well hold an `Issue`, where nothing else says what they hold."""
        hinted = self.instance(self.constant(HINT + camel_case(name.lstrip("@"))))
        return self.union((value, hinted, UNKNOWN))

    def literal_name(self, node: Node) -> str | None:
        """The text of a symbol, or of a string that has nothing computed in it."""
        kind = node.type
        if kind == "simple_symbol":
            return self.text(node)[1:]
        if kind in ("string", "delimited_symbol", "bare_symbol", "bare_string"):
            parts = node.named_children
            if len(parts) == 1 and parts[0].type == "string_content":
                return self.text(parts[0])
        return None

    def names_in(self, arguments: Sequence[Node]) -> list[tuple[str, Node]]:
        return [(name, node) for node in arguments if (name := self.literal_name(node))]

    def options_in(self, arguments: Sequence[Node]) -> dict[str, Node]:
        pairs = [node.named_children for node in arguments if node.type == "pair"]
        return {self.text(pair[0]).strip(":"): pair[-1] for pair in pairs}
