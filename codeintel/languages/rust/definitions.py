"""What each kind of Rust item defines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.rust import names
from codeintel.languages.rust.items import Attributes, ItemReader, ReadItem
from codeintel.languages.rust.names import FIELD, MACRO, OF_TRAIT, TYPE, VALUE
from codeintel.languages.rust.types import types_in
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Definition, Hidden, Mode, Op, Use
from codeintel_graphstore.model import Flag, Kind

# The standard traits whose methods run without being named: by an operator, a macro or a conversion.
_IMPLICIT_TRAITS = re.compile(
    r"Drop|Deref(Mut)?|Display|Debug|Default|Clone|Hash|(Partial)?(Eq|Ord)|(Try)?(From|Into)|From(Str|Iterator)"
    r"|(Into|DoubleEnded|ExactSize)?Iterator|(Into)?Future|Index(Mut)?|As(Ref|Mut)|Borrow|Error|Read|Write"
    r"|(Add|Sub|Mul|Div|Rem|Bit(And|Or|Xor)|Sh[lr])(Assign)?|Neg|Not|(Des|S)erialize"
)
# The associated type that the stub's version of a trait takes as its argument.
_TRAIT_ARGUMENTS = {"Iterator": "Item", "IntoIterator": "Item", "Future": "Output", "Index": "Output"}
_SELF = re.compile(rb"\((?:[\s&]|//.*|/\*.*?\*/|#\[.*?\]|'\w+|mut\b)*+self\b(?!::)")
# A macro that defines a test, named by the first thing that it is given.
_TEST_MAKER = re.compile(r"\s*\(\s*(\$\w+):ident.*test\]\s*(#\[.*?\]\s*)*(async\s+)?fn\s+\1\b", re.DOTALL)


class RustReader(ItemReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar, _item_readers(grammar))

    @contextmanager
    def _item(self, node: Node, attributes: Attributes, kind: str, *spaces: str) -> Iterator[Definition]:
        """Define an item, bind it in these namespaces, and make it the owner of what is read."""
        name_node = node.child_by_field_name("name") or node.children[0]
        name = self.word(name_node)
        index = self.define(
            name, kind, self.parent, node, name_node, self.member_flags or self.visibility(node)
        )
        meaning = self.expression(Op.DEFINITION, index)
        for space in spaces:
            key = (OF_TRAIT if self.member_flags else "") + space + name
            self.bind(self.scope if self.holder is None else self.holder, key, meaning)
            if self.holder and self.definitions[self.holder].flags & Flag.INTERFACE:
                self.provides.append((index, names.trait_member_key(space + name)))
        line = self.definitions[index].line
        for at in range(0, len(self.heading), 4):
            self.uses += (index, *self.heading[at + 1 : at + 3], line)
        outer, self.owner, opened = self.owner, index, self.open_scope()
        self.apply_attributes(attributes)
        yield self.definitions[index]
        self.close_scope(opened)
        self.owner = outer

    def read_module(self, node: Node, attributes: Attributes) -> None:
        name, body = self.word(node.child_by_field_name("name") or node), node.child_by_field_name("body")
        if body is None:
            self.read_module_file(node, name, attributes)
            return
        module = self.define_scope(name, node)
        self.bind(self.scope, TYPE + name, self.expression(Op.DEFINITION, module))
        self.publish(node, name)
        with self.within(scope=module, parent=module):
            self.read_items(body.named_children)

    def read_foreign_items(self, node: Node, attributes: Attributes) -> None:
        self.read_items((node.child_by_field_name("body") or node).named_children)

    def read_macro(self, node: Node, attributes: Attributes) -> None:
        with self._item(node, attributes, Kind.MACRO, MACRO) as macro:
            macro.flags |= Flag.STATIC
            self.provides.append((self.owner, names.macro_key(macro.name)))
            if "test]" in self.text(node):
                rules = [self.text(each) for each in node.named_children if each.type == "macro_rule"]
                self.test_makers[macro.name] = any(map(_TEST_MAKER.match, rules))
            for rule in node.named_children:
                if body := rule.child_by_field_name("right"):
                    self.mention_words(body)

    def read_constant(self, node: Node, attributes: Attributes) -> None:
        if self.word(node.child_by_field_name("name") or node) == "_":
            self.read_field(node, "type")
            self.read_field(node, "value")
            return
        with self._item(node, attributes, Kind.FIELD if self.holder else Kind.CONSTANT, VALUE) as constant:
            constant.value = self.read_field(node, "type")
            self.read_field(node, "value")

    def read_function(self, node: Node, attributes: Attributes) -> None:
        listed = node.child_by_field_name("parameters")
        takes_self = listed and _SELF.match(self.data, listed.start_byte)
        space = names.STATIC if self.holder and not self.member_flags and not takes_self else VALUE
        with self._item(node, attributes, Kind.METHOD if self.holder else Kind.FUNCTION, space) as function:
            function.type_parameters = self.declare_generics(node)
            function.flags |= Flag.STATIC
            self._read_parameters(function, listed)
            function.value = self.read_field(node, "return_type")
            if function.qualname == "main":
                function.flags |= Flag.ENTRY
            if body := node.child_by_field_name("body"):
                self.read(body)
            elif self.holder:
                function.flags |= Flag.ABSTRACT

    def _read_parameters(self, function: Definition, listed: Node | None) -> None:
        for each in listed.named_children if listed else ():
            kind, pattern = each.type, each.child_by_field_name("pattern")
            if kind == "self_parameter" or (pattern and pattern.type == "self"):
                function.flags &= ~Flag.STATIC
                value = self.read_field(each, "type") if pattern else self.locals.get(TYPE + "Self", UNKNOWN)
                self.declare("self", value if pattern else self.value_of(value))
            elif kind == "variadic_parameter":
                function.parameters += (("...", Mode.REST, UNKNOWN),)
            elif kind == "attribute_item":
                function.flags |= Flag.DECORATED  # the parameter may be left out of a build
                self.read(each)
            elif not each.is_extra:
                value = self.read_field(each, "type") if pattern else self.read(each)
                self.match(pattern, value)
                name = self.word(pattern) if pattern and pattern.type == "identifier" else "_"
                function.parameters += ((name, Mode.POSITIONAL_ONLY, value),)

    def read_alias(self, node: Node, attributes: Attributes) -> None:
        with self._item(node, attributes, Kind.TYPE, TYPE) as alias:
            parameters = self.declare_generics(node)
            target = self.first((self.read_field(node, "type"), self.read_field(node, "bounds")))
            alias.value = self.type_of(target)
            if parameters:
                # A class that derives from the target puts its arguments in their places.
                index = self.define(alias.name, Hidden.PART, self.owner, node)
                self.definitions[index].type_parameters, self.definitions[index].bases = parameters, (target,)
                alias.value = self.expression(Op.DEFINITION, index)

    # Types

    def _key(self, type_: Definition) -> str:
        return "" if self.is_stub else names.type_key(type_.name)

    def _declare_self(self, value: int) -> None:
        for space in (TYPE, VALUE):
            self.declare(space + "Self", self.type_of(value))

    def read_data_type(self, node: Node, attributes: Attributes) -> None:
        body = node.child_by_field_name("body")
        is_callable = body is None or body.type == "ordered_field_declaration_list"
        with self._item(node, attributes, Kind.CLASS, TYPE, *[VALUE] * is_callable) as type_:
            type_.shares, type_.type_parameters = self._key(type_), self.declare_generics(node)
            arguments = [self.value_of(self.locals[TYPE + name]) for name in type_.type_parameters]
            value = self.instance(self.expression(Op.DEFINITION, self.owner), *arguments)
            self._declare_self(value)
            if body is None:
                self.bind(self.scope, type_.name, value)  # the name of a unit struct is its value too
                return
            with self.within(parent=self.owner, holder=self.owner, macro=""):
                self._read_fields(body, FIELD)

    def _read_fields(self, body: Node, prefix: str) -> None:
        holder = self.holder or 0
        attributes: list[Node] = []
        if body.type == "ordered_field_declaration_list":
            for position, each in enumerate(body.children_by_field_name("type")):
                self.define_attribute(holder, f"{prefix}{position}", each, self.read(each))
        for each in body.named_children:
            kind = each.type
            if kind == "attribute_item" and body.type != "ordered_field_declaration_list":
                attributes.append(each)
            elif kind == "field_declaration" and prefix != FIELD:
                name = self.word(each.child_by_field_name("name") or each)
                self.define_attribute(holder, prefix + name, each, self.read_field(each, "type"))
            elif kind in ("field_declaration", "enum_variant"):
                self._read_member(each, attributes)
                attributes = []
            elif kind in ("attribute_item", "ERROR"):
                self.read(each)
        for each in attributes:
            self.read(each)

    def _read_member(self, node: Node, attributes: Attributes) -> None:
        is_variant = node.type == "enum_variant"
        with self._item(node, attributes, Kind.FIELD, *((VALUE, TYPE) if is_variant else (FIELD,))) as member:
            # Derived traits and exhaustive matches depend on every member without naming it.
            self.uses += (self.parent, self.expression(Op.DEFINITION, self.owner), Use.REFERENCE, member.line)
            member.value = self.read_field(node, "type")
            if is_variant:
                member.flags = self.definitions[self.parent].flags & (Flag.EXPORTED | Flag.PRIVATE)
                member.value = self.value_of(self.locals[TYPE + "Self"])
                self.read_field(node, "value")
                if body := node.child_by_field_name("body"):
                    member.value = self.function_value(member.value)
                    self._read_fields(body, f"{FIELD}{member.name}.")

    def read_trait(self, node: Node, attributes: Attributes) -> None:
        with self._item(node, attributes, Kind.CLASS, TYPE) as trait:
            trait.flags |= Flag.INTERFACE
            self._declare_self(self.expression(Op.SELF, self.owner))
            trait.shares, trait.type_parameters = self._key(trait), self.declare_generics(node)
            trait.bases = tuple(self.read_types(node.child_by_field_name("bounds")))
            flags = Flag.EXPORTED if trait.flags & Flag.EXPORTED else Flag.PRIVATE
            with self.within(parent=self.owner, holder=self.owner, member_flags=flags):
                self.read_foreign_items(node, ())

    def read_impl(self, node: Node, attributes: Attributes) -> None:
        type_, trait = node.child_by_field_name("type") or node.children[0], node.child_by_field_name("trait")
        first_use, opened = len(self.uses), self.open_scope()
        self.declare(TYPE + "Self", UNKNOWN)  # as the bounds see it
        generics = self.declare_generics(node)
        value = self.read(type_)
        self._declare_self(value)
        base = self.read(trait) if trait else NOTHING
        holder = self._define_impl(node, type_, generics, value)
        trait_name = self._last_name(trait) if trait else ""
        flags = Flag.OVERRIDE | (Flag.IMPLICIT if _IMPLICIT_TRAITS.fullmatch(trait_name) else 0)
        heading, count = self.uses[first_use:], len(self.definitions)
        with self.within(parent=holder, holder=holder, heading=heading, member_flags=flags if trait else 0):
            self.read_foreign_items(node, ())
        if len(self.definitions) > count:
            del self.uses[first_use : first_use + len(heading)]
        if trait and not any(child.type == "!" for child in node.children):
            self._implement(holder, trait_name, base, node)
        self.close_scope(opened)

    def _define_impl(self, node: Node, type_: Node, generics: tuple[str, ...], value: int) -> int:
        while type_.type in ("reference_type", "pointer_type", "dynamic_type"):
            type_ = type_.named_children[-1]
        name = self._last_name(type_)
        extended = "Fn" if self.is_function(value) else names.ANY_TYPE if name in generics else name
        if self.is_stub:
            return next(at for at, each in enumerate(self.definitions) if each.qualname == name)
        index = self.define(name, Hidden.PART, self.parent, node)
        part = self.definitions[index]
        part.shares, part.value = (
            names.type_key(extended),
            self.type_of(value),
        )
        part.type_parameters = tuple(map(self.word, types_in(type_.child_by_field_name("type_arguments"))))
        return index

    def _last_name(self, type_: Node) -> str:
        """`Iter` for `slice::Iter<T>`."""
        unnamed = {"array_type": "slice", "tuple_type": "tuple", "unit_type": "tuple", "function_type": "Fn"}
        words = re.findall(r"\w+", self.text(type_).partition("<")[0])
        return unnamed.get(type_.type) or (words[-1] if words else "_")

    def _implement(self, holder: int, trait: str, base: int, node: Node) -> None:
        part = self.definitions[holder]

        def associated(name: str) -> int:
            return self.instance((part.members or {}).get(OF_TRAIT + TYPE + name, UNKNOWN))

        if trait in _TRAIT_ARGUMENTS and self.expressions[base][0] == Op.INSTANCE:
            base = self.instance(self.expressions[base][1], associated(_TRAIT_ARGUMENTS[trait]))
        elif trait == "Deref":
            self.define_attribute(holder, names.DEREF, node, associated("Target"))
        part.bases += (base,)


@cache
def _item_readers(grammar: Grammar) -> dict[int, ReadItem]:
    readers = {
        "use_declaration": RustReader.read_use,
        "extern_crate_declaration": RustReader.read_extern_crate,
        "mod_item": RustReader.read_module,
        "foreign_mod_item": RustReader.read_foreign_items,
        "macro_definition": RustReader.read_macro,
        "const_item static_item": RustReader.read_constant,
        "function_item function_signature_item": RustReader.read_function,
        "type_item associated_type": RustReader.read_alias,
        "struct_item enum_item union_item": RustReader.read_data_type,
        "trait_item": RustReader.read_trait,
        "impl_item": RustReader.read_impl,
    }
    return {kind: read for types, read in readers.items() for kind in kinds(grammar, *types.split())}
