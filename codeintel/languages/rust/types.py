"""Reading Rust's paths, types and generic parameters."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.rust.names import OF_TRAIT, TYPE, VALUE
from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_SEGMENTS = frozenset(("identifier", "type_identifier", "self", "super", "crate", "primitive_type"))
_PATHS = frozenset(("scoped_identifier", "scoped_type_identifier"))
_NO_TYPES = frozenset(("lifetime", "lifetime_parameter", "line_comment", "block_comment", "attribute_item"))
# Bounds that give a value no method worth following.
_MARKERS = re.compile(rb"Send|Sync|Sized|Copy|Clone|Unpin|(\w+::)*Debug|\?.*|use\b.*")


class TypeReader(ScopedReader):
    """The handler of a type gives a value of it. References and pointers are what they point to."""

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.scope = 0  # the module, or block with items, in which names are sought
        self.macro_depth = 0
        self.from_macros: set[str] = set()  # names that a macro in a function may have declared

    def word(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace").removeprefix("r#")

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

    # Paths

    def read_path(self, node: Node, space: str, use: int | None = Use.REFERENCE) -> int:
        """What a path names in one of the namespaces."""
        kind = node.type
        if kind in _SEGMENTS:
            key = space + self.word(node)
            found = self.locals.get(key)
            if found is not None:
                return found
            found = self.name(key)
        elif kind in _PATHS:
            prefix, last = node.child_by_field_name("path"), node.child_by_field_name("name") or node
            key = space + self.word(last)
            if prefix is None:
                found = self.name(key)
            else:
                # `<Type as Trait>::name` passes over the type's own member.
                is_qualified = prefix.type == "bracketed_type" and " as " in self.text(prefix)
                holder = self.read_path(prefix, TYPE, Use.RECEIVER)
                found = self.member(holder, OF_TRAIT + key if is_qualified else key)
            node = last
        else:
            return self.type_of(self.read(node))
        if self.macro_depth or (self.from_macros and self.word(node) in self.from_macros):
            # A macro may define the name itself, or take it for a type or a mere word.
            as_type = self._as_type(found) if space == VALUE else found
            found = self.expression(Op.FIRST, (found, as_type, self.member(UNKNOWN, key)))
        return found if use is None else self.use(found, use, node)

    def _as_type(self, path: int) -> int:
        op, first, second, _ = self.expressions[path]
        return self.name(TYPE + first) if op == Op.NAME else self.member(first, TYPE + second)

    def on_identifier(self, node: Node) -> int:
        found = self.locals.get(self.data[node.start_byte : node.end_byte].decode())
        return self.read_path(node, VALUE) if found is None else found

    def on_self(self, node: Node) -> int:
        return self.locals.get("self", UNKNOWN)

    def on_scoped_identifier(self, node: Node) -> int:
        return self.read_path(node, VALUE)

    # Types

    def on_type_identifier(self, node: Node) -> int:
        return self.value_of(self.read_path(node, TYPE))

    on_scoped_type_identifier = on_type_identifier

    def on_primitive_type(self, node: Node) -> int:
        return self.instance(self.name(TYPE + self.text(node)))

    def on_generic_type(self, node: Node) -> int:
        type_ = self.read_path(node.child_by_field_name("type") or node.children[0], TYPE)
        return self.instance(type_, *self.read_types(node.child_by_field_name("type_arguments")))

    on_generic_type_with_turbofish = on_generic_type

    def read_types(self, listed: Node | None) -> list[int]:
        return [self.read(each) for each in types_in(listed)]

    def on_reference_type(self, node: Node) -> int:
        return self.read_field(node, "type")

    # `Item = T` counts as an argument, and the stub's traits take their associated types so.
    on_pointer_type = on_type_binding = on_higher_ranked_trait_bound = on_reference_type

    def on_qualified_type(self, node: Node) -> int:
        self.read_field(node, "alias")
        return self.read_field(node, "type")

    def on_bracketed_type(self, node: Node) -> int:
        return self.first(self.read_types(node))

    def on_array_type(self, node: Node) -> int:
        self.read_field(node, "length")
        return self.library_instance(TYPE + "slice", self.read_field(node, "element"))

    def on_tuple_type(self, node: Node) -> int:
        return self.library_instance(TYPE + "tuple", *self.read_types(node))

    def on_function_type(self, node: Node) -> int:
        parameters = [
            self.read(each.child_by_field_name("type") or each if each.type == "parameter" else each)
            for each in types_in(node.child_by_field_name("parameters"))
        ]
        return self.function_value(self.read_field(node, "return_type"), *parameters)

    def function_value(self, result: int, *parameters: int) -> int:
        return self.library_instance(TYPE + "Fn", result, *parameters)

    def on_dynamic_type(self, node: Node) -> int:
        return self.read_field(node, "trait")

    on_abstract_type = on_dynamic_type

    def on_bounded_type(self, node: Node) -> int:
        bounds = [
            self.read(each)
            for each in types_in(node)
            if not _MARKERS.fullmatch(self.data, each.start_byte, each.end_byte)
        ]
        return self.union(bounds)

    on_trait_bounds = on_bounded_type

    # Generic parameters

    def declare_generics(self, item: Node) -> tuple[str, ...]:
        """Declare an item's type parameters, with their bounds here and in its `where` clause."""
        listed = item.child_by_field_name("type_parameters")
        names = []
        bounds: dict[str, list[Node]] = defaultdict(list)
        for each in types_in(listed):
            name = self.word(each.child_by_field_name("name") or each)
            names.append(name)
            self.declare(TYPE + name, self.type_of(self.generic(name)))
            if each.type == "const_parameter":
                self.declare(name, self.read_field(each, "type"))
            bounds[name] += each.children_by_field_name("bounds")
            self.read_field(each, "default_type")
        for clause in [child for child in item.named_children if child.type == "where_clause"]:
            for predicate in clause.named_children:
                left = predicate.child_by_field_name("left")
                if left and self.word(left) in names:
                    bounds[self.word(left)] += predicate.children_by_field_name("bounds")
                else:
                    self.read_children(predicate)
        # Last, so that a function's parameters have their own bounds by then.
        for name in sorted(bounds, key=lambda name: any("Fn" in self.text(each) for each in bounds[name])):
            bound = self.union([self.read(each) for each in bounds[name]])
            value = bound if self.is_function(bound) else self.generic(name, [bound])
            self.declare(TYPE + name, self.type_of(value))
        return tuple(names)

    def is_function(self, value: int) -> bool:
        op, type_, _, _ = self.expressions[value]
        return op == Op.INSTANCE and self.expressions[type_][:2] == (Op.LIBRARY, TYPE + "Fn")

    def on_line_comment(self, node: Node) -> int:
        return NOTHING

    on_block_comment = on_lifetime = on_label = on_unit_type = on_never_type = on_line_comment
    on_integer_literal = on_float_literal = on_boolean_literal = on_unit_expression = on_line_comment
    on_visibility_modifier = on_for_lifetimes = on_continue_expression = on_line_comment


def types_in(listed: Node | None) -> list[Node]:
    return [each for each in listed.named_children if each.type not in _NO_TYPES] if listed else []
