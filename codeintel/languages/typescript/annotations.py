"""Turning types into references to what they name, and into the values that they describe."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.typescript import type_syntax
from codeintel.languages.typescript.names import AWAITED, BUILT_IN, TYPE
from codeintel.languages.typescript.scopes import ScopeReader
from codeintel.languages.typescript.type_syntax import Shape
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_PRIMITIVES = frozenset({"string", "number", "boolean", "bigint", "symbol", "true", "false"})
_EMPTY = frozenset({"void", "null", "undefined", "never"})
_VAGUE = frozenset({"any", "unknown", "object", "Object", "Function", "const", "Parameters", "ThisType"})
# These have the members of their first argument, or some of them.
_TRANSPARENT = frozenset(
    {"Partial", "Required", "Readonly", "NonNullable", "NoInfer", "Omit", "Pick", "Exclude", "Extract"}
)
_SYNONYMS = {
    **dict.fromkeys(("ReadonlyArray", "ArrayLike"), "Array"),
    **dict.fromkeys(("ReadonlyMap", "WeakMap"), "Map"),
    **dict.fromkeys(("ReadonlySet", "WeakSet"), "Set"),
    **dict.fromkeys(("AsyncIterable", "IterableIterator", "Generator", "AsyncGenerator"), "Iterable"),
    "PromiseLike": "Promise",
}
_STANDARD = BUILT_IN | _TRANSPARENT | _SYNONYMS.keys() | {"Record", "Iterable", "Iterator", "ReturnType"}


class TypeReader(ScopeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self._values: dict[tuple[object, ...], int] = {}
        self._mentioned: set[tuple[int, str]] = set()

    def refer_to_types(self, node: Node) -> int:
        self._refer(self.data[node.start_byte : node.end_byte], node)
        return UNKNOWN

    on_type_arguments = on_type_annotation = on_index_signature = on_construct_signature = refer_to_types

    def _refer(self, text: bytes, node: Node) -> tuple[str, ...]:
        """A definition refers to a type once, where it first names it. Returns the names' first words."""
        names, heads = type_syntax.mentions(text)
        types, owner, mentioned = self.types, self.owner, self._mentioned
        for name, head in zip(names, heads, strict=True):
            known = types.get(head)
            if known is None:
                if len(head) < 3 or head in _STANDARD:
                    continue
            elif known not in self.symbols:
                continue
            if (owner, name) not in mentioned:
                mentioned.add((owner, name))
                line = node.start_point[0] + 1
                if 10 in text:
                    line += text.count(b"\n", 0, text.find(name.encode()))
                self._mention(name, known is not None, line)
        return heads

    def _mention(self, name: str, is_known: bool, line: int) -> None:
        head = name.partition(".")[0]
        if is_known or name.startswith("import("):
            self.uses += (self.owner, self.type_named(name), Use.REFERENCE, line)
            if name.count(".") > (self.locals.get(head) in self.namespaces) and is_known:
                self.uses += (self.owner, self.type_named(name.rpartition(".")[0]), Use.RECEIVER, line)
        elif name.startswith("typeof ") or head in self.locals:  # the latter is a key such as [TAG]
            self.use_loosely(name.removeprefix("typeof "), line)
        elif head[0].isupper() and head not in _STANDARD:
            self.uses += (self.owner, self.type_named(name), Use.MENTION, line)

    def type_named(self, dotted: str) -> int:
        if dotted.startswith("import("):
            specifier, _, rest = dotted[len("import('") :].partition(")")
            found, members = self.expression(Op.IMPORT, TYPE + specifier[:-1]), rest.split(".")[1:]
        else:
            head, *members = dotted.split(".")
            found = self.types.get(head) or self.expression(Op.NAME, TYPE + _SYNONYMS.get(head, head))
        for member in members:
            found = self.member(found, member)
        return found

    def read_type(self, node: Node) -> int:
        """Record what a type or an annotation names; returns a value of that type."""
        text = self.data[node.start_byte : node.end_byte]
        heads = self._refer(text, node)
        if b"typeof " in text:
            return self.value_of(type_syntax.shape_of(text))
        key = (text, self.this if "this" in heads else 0, *map(self.types.get, heads))
        value = self._values.get(key)
        if value is None:
            value = self._values[key] = self.value_of(type_syntax.shape_of(text))
        return value

    def read_type_arguments(self, node: Node | None) -> list[int]:
        if node is None:
            return []
        text = self.data[node.start_byte : node.end_byte]
        self._refer(text, node)
        return [self.value_of(shape) for shape in type_syntax.type_arguments(text)]

    def read_type_parameters(self, declaration: Node) -> tuple[str, ...]:
        """Bring a declaration's type parameters into the current scope."""
        node = declaration.child_by_field_name("type_parameters")
        if node is None:
            return ()
        text = self.data[node.start_byte : node.end_byte]
        parameters = type_syntax.type_parameters(text)
        for name, _ in parameters:
            self.shadow(self.types, name, self.expression(Op.GENERIC, name, NOTHING))
        if b"=" in text or b"extends" in text:
            for name, bound in parameters:
                if bound:
                    self.types[name] = self.expression(Op.GENERIC, name, self.value_of(bound))
            self._refer(text, node)
        return tuple([name for name, _ in parameters])

    def value_of(self, shape: Shape) -> int:
        if shape is None:
            return UNKNOWN
        tag = shape[0]
        if tag == type_syntax.NAMED:
            return self._instance(shape[1], [self.value_of(argument) for argument in shape[2]])
        if tag == type_syntax.TYPE_OF:
            head, *members = shape[1].split(".")
            value = UNKNOWN if "(" in shape[1] else self.name(head)
            for member in members:
                value = self.member(value, member)
            return self.opaque(value)
        if tag == type_syntax.LOOKUP:
            return self.opaque(self.member(self.value_of(shape[1]), shape[2]))
        if tag == type_syntax.RECORD:
            return self.record({name: self.value_of(field) for name, field in shape[1]})
        parts = [self.value_of(part) for part in shape[1]]
        if tag == type_syntax.EITHER:
            return self.union(parts)
        return self.library_instance("Function" if tag == type_syntax.FUNCTION else "Tuple", *parts)

    def opaque(self, expression: int) -> int:
        """What an expression holds, without naming the variable that holds it."""
        return self.expression(Op.UNWRAP, expression, "")

    def record(self, members: dict[str, int]) -> int:
        """An object with these members, if any of them could lead somewhere."""
        telling = {name: value for name, value in members.items() if value > self.string}
        if not telling:
            return UNKNOWN
        key = tuple(telling.items())
        if key not in self._values:
            self._values[key] = self.instance_of(self.anonymous_part(telling))
        return self._values[key]

    def _instance(self, name: str, arguments: list[int]) -> int:
        known = self.types.get(name)
        if known is not None:
            return known if known not in self.symbols else self.instance(known, *arguments)
        if name in _PRIMITIVES:  # none has members of ours, so one class stands for them all
            return self.string
        if name in _EMPTY:
            return NOTHING
        if name in _VAGUE:
            return UNKNOWN
        if name == "this":
            return self.this
        if arguments:
            if name in _TRANSPARENT:
                return arguments[0]
            if name in ("ReturnType", "InstanceType"):
                return self.call(arguments[0])
            if name == "Awaited":
                return self.expression(Op.UNWRAP, arguments[0], AWAITED)
        return self.instance(self.type_named(name), *arguments)
