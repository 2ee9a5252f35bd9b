"""What Rails declares in the body of a class: callbacks, associations, scopes, delegates and concerns."""

import re
from collections.abc import Iterator

from inflection import singularize
from tree_sitter import Node

from codeintel.languages import dynamic
from codeintel.languages.ruby import blocks, definitions, macros
from codeintel.languages.ruby.names import camel_case
from codeintel.languages.ruby.plugin import Arguments, Macro
from codeintel.languages.ruby.reader import RubyReader, Self
from codeintel.model.facts import UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag

_CALLBACK = re.compile(r"((prepend|append|skip)_)?(before|after|around)_\w+|validate|helper_method")
_COMPUTED_OPTION = re.compile(r"in|within|is|minimum|maximum|without|(less|greater|other)_than\w*|equal_to")
_CALLBACK_OPTIONS = frozenset(
    ("if", "unless", "with", "before_add", "after_add", "before_remove", "after_remove")
)


def read_callbacks(reader: RubyReader, macro: str, arguments: Arguments) -> None:
    """`before_action :sign_in, if: :private?` has the class's instances call both."""
    nodes = list(arguments) if _CALLBACK.fullmatch(macro) else []
    nodes += _in_options(reader, arguments, macro.startswith("validates"))
    for name, node in reader.names_in([node for node in nodes if node.type != "string"]):
        if macro.startswith(("skip_", "helper_")):
            reader.use(reader.instance_method(name), Use.REFERENCE, node)
        else:
            dynamic.call_somehow(reader, reader.instance_method(name), node)


def _in_options(reader: RubyReader, arguments: Arguments, validates: bool) -> Iterator[Node]:
    """The values that may name a method. A validation has options of its own: `length: {maximum: :cap}`."""
    for option, value in reader.options_in(arguments).items():
        if value.type == "hash":
            yield from _in_options(reader, value.named_children, validates)
        elif option in _CALLBACK_OPTIONS:
            yield from value.named_children if value.type.endswith("array") else [value]
        elif validates and _COMPUTED_OPTION.fullmatch(option):
            yield value


def _associate(reader: RubyReader, how: str, node: Node, arguments: Arguments) -> None:
    read_callbacks(reader, how, arguments)
    options, is_many = reader.options_in(arguments), how.endswith("many")
    for name, name_node in reader.names_in(arguments)[:1]:
        model = camel_case(singularize(name) if is_many else name)
        if "class_name" in options:
            model = reader.literal_name(options["class_name"]) or ""
        index = definitions.define_method(reader, name, name_node)
        if model and options.keys().isdisjoint(("polymorphic", "source")):
            with definitions.method_body(reader, index):
                record = reader.instance(reader.use(reader.constant(model), Use.MENTION, node))
            record = reader.union((record, UNKNOWN))
            reader.definitions[index].value = reader.library_instance("Array", record) if is_many else record


def _scope(reader: RubyReader, _: str, node: Node, arguments: Arguments) -> int | None:
    if not arguments or not (name := reader.literal_name(arguments[0])):
        return None
    index = definitions.define_method(reader, name, node, Flag.DECORATED | Flag.CLASS_BOUND)
    with definitions.method_body(reader, index, sees_locals=True):
        for body in filter(None, (*arguments[1:], node.child_by_field_name("block"))):
            reader.read(body)
    record = reader.expression(Op.SELF, reader.class_)
    reader.definitions[index].value = reader.library_instance("Array", record)
    return UNKNOWN


def _read_as_class_body(reader: RubyReader, how: str, node: Node, _: Arguments) -> int | None:
    """A concern's `included do` and `class_methods do`."""
    block = node.child_by_field_name("block")
    if block is None:
        return None
    outer = reader.context()
    reader.visibility, reader.defines_singletons = 0, how == "class_methods"
    blocks.read_block(reader, block, self_is=Self.CLASS)
    reader.restore(outer)
    return UNKNOWN


def _delegate(reader: RubyReader, _how: str, _node: Node, arguments: Arguments) -> None:
    options = reader.options_in(arguments)
    if "to" in options and "prefix" not in options and (target := reader.literal_name(options["to"])):
        for name, node in reader.names_in(arguments):
            macros.define_delegate(reader, name, target, node)


MACROS: dict[str, Macro] = {
    **dict.fromkeys(("belongs_to", "has_one", "has_many", "has_and_belongs_to_many"), _associate),
    **dict.fromkeys(("included", "class_methods"), _read_as_class_body),
    "delegate": _delegate,
    "scope": _scope,
}
