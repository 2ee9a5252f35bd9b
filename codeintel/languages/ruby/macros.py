"""The calls that are declarations: Ruby's own, and those of Rails, Minitest and RSpec."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from tree_sitter import Node

from codeintel.languages.ruby.controllers import ControllerReader
from codeintel.languages.ruby.expressions import Self
from codeintel.languages.ruby.names import EXTENDS, camel_case, singular
from codeintel.model.facts import UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag

_CALLBACK = re.compile(r"((prepend|append|skip)_)?(before|after|around)_\w+|validate|helper_method")
_CALLBACK_OPTIONS = frozenset(
    ("if", "unless", "with", "before_add", "after_add", "before_remove", "after_remove")
)

Arguments = Sequence[Node]
Macro = Callable[["RubyReader", str, Node, Arguments], int | None]


class RubyReader(ControllerReader):
    def read_declaration(self, name: str, node: Node, arguments: Arguments) -> int | None:
        self.read_web_call(name, node, arguments)
        macro = self._ANYWHERE.get(name) or (self._IN_TESTS.get(name) if self.is_test else None)
        if macro is None and self.class_ and self.owner == self.class_:
            macro = self._IN_CLASSES.get(name)
            if macro is None:
                self._read_callbacks(name, arguments)
        return macro(self, name, node, arguments) if macro else None

    def on_identifier(self, node: Node) -> int:
        if self.owner == self.class_ and (name := self.text(node)) in self._IN_CLASSES:
            self._IN_CLASSES[name](self, name, node, ())
        return super().on_identifier(node)

    # Ruby's own

    def _require(self, how: str, node: Node, arguments: Arguments) -> None:
        for path, _ in self.names_in(arguments)[-1:]:
            specifier = f"./{path}" if how == "require_relative" else path
            self.use(self.expression(Op.IMPORT, specifier), Use.IMPORT, node)

    def _mix_in(self, how: str, _: Node, arguments: Arguments) -> int:
        for module in reversed(arguments):
            if how == "extend" or self.defines_singletons:
                self.bind(self.class_, EXTENDS, self.read(module))
            elif not module.is_extra:
                self.add_base(self.class_, module)
        return UNKNOWN

    def _set_visibility(self, how: str, _: Node, arguments: Arguments) -> int:
        flag = Flag.PRIVATE if how.startswith("private") else 0
        if how == "module_function":
            self.bind(self.class_, EXTENDS, self.self_class())
        if not arguments:
            self.visibility = flag
        first_new = len(self.definitions)
        for node in arguments:
            if not self.literal_name(node):
                self.read(node)
        named = {name for name, _ in self.names_in(arguments)}
        for index in range(self.class_ + 1, len(self.definitions)) if arguments else ():
            method = self.definitions[index]
            if method.parent == self.class_ and (index >= first_new or method.name in named):
                method.flags = method.flags & ~Flag.PRIVATE | flag
        return UNKNOWN

    def _define_accessors(self, how: str, _: Node, arguments: Arguments) -> int | None:
        names = self.names_in(arguments)
        for name, node in names:
            if how != "attr_writer":
                index = self.define_method(name, node, flags=Flag.DECORATED)
                with self.method_body(index):
                    self.definitions[index].value = self.attribute(f"@{name}")
            if how != "attr_reader":
                self.define_method(f"{name}=", node, flags=Flag.DECORATED)
        return UNKNOWN if len(names) == len(arguments) else None

    def _alias_method(self, _: str, node: Node, arguments: Arguments) -> int | None:
        names = [name for name, _ in self.names_in(arguments)]
        if len(names) != len(("new", "old")):
            return None
        self.define_alias(names[0], names[1], node)
        return UNKNOWN

    def _define_from_block(self, name: str, node: Node, block: Node, flags: int = 0) -> int:
        index = self.define_method(name, node, flags=flags | Flag.DECORATED)
        with self.method_body(index, sees_locals=True):
            self.read_block(block)
        return index

    def _define_method(self, _: str, node: Node, arguments: Arguments) -> int | None:
        names, block = self.names_in(arguments), node.child_by_field_name("block")
        if not names or block is None:
            return None
        self._define_from_block(names[0][0], node, block)
        return UNKNOWN

    # Rails

    def _read_callbacks(self, macro: str, arguments: Arguments) -> None:
        """`before_action :sign_in, if: :private?` has the class's instances call both."""
        nodes = list(arguments) if _CALLBACK.fullmatch(macro) else []
        for option, value in self.options_in(arguments).items():
            if option in _CALLBACK_OPTIONS:
                nodes += value.named_children if value.type.endswith("array") else [value]
        for name, node in self.names_in([node for node in nodes if node.type != "string"]):
            if macro.startswith(("skip_", "helper_")):
                self.use(self.instance_method(name), Use.REFERENCE, node)
            else:
                self.call_somehow(self.instance_method(name), node)

    def _associate(self, how: str, node: Node, arguments: Arguments) -> None:
        self._read_callbacks(how, arguments)
        options, is_many = self.options_in(arguments), how.endswith("many")
        for name, name_node in self.names_in(arguments)[:1]:
            model = camel_case(singular(name) if is_many else name)
            if "class_name" in options:
                model = self.literal_name(options["class_name"]) or ""
            index = self.define_method(name, name_node, flags=Flag.DECORATED)
            if model and options.keys().isdisjoint(("polymorphic", "source")):
                with self.method_body(index):
                    record = self.instance(self.use(self.constant(model), Use.MENTION, node))
                record = self.union((record, UNKNOWN))
                self.definitions[index].value = self.library_instance("Array", record) if is_many else record

    def _scope(self, _: str, node: Node, arguments: Arguments) -> int | None:
        if not arguments or not (name := self.literal_name(arguments[0])):
            return None
        index = self.define_method(name, node, flags=Flag.DECORATED | Flag.CLASS_BOUND)
        with self.method_body(index, sees_locals=True):
            for body in filter(None, (*arguments[1:], node.child_by_field_name("block"))):
                self.read(body)
        self.definitions[index].value = self.library_instance("Array", self.expression(Op.SELF, self.class_))
        return UNKNOWN

    def _delegate(self, how: str, _: Node, arguments: Arguments) -> None:
        names, options = self.names_in(arguments), self.options_in(arguments)
        target = (self.literal_name(options["to"]) if "to" in options else None) or ""
        if how == "def_delegators" and names:
            (target, _), *names = names
        for name, node in names if target and "prefix" not in options else ():
            index = self.define_method(name, node, flags=Flag.DECORATED)
            with self.method_body(index):
                is_variable = target.startswith("@")
                held = (
                    self.attribute(target)
                    if is_variable
                    else self.call_somehow(self.own_method(target), node)
                )
                self.definitions[index].value = self.call_somehow(self.member(held, name), node)

    def _read_as_class_body(self, how: str, node: Node, _: Arguments) -> int | None:
        """A concern's `included do` and `class_methods do`."""
        block = node.child_by_field_name("block")
        if block is None:
            return None
        outer = self.visibility, self.defines_singletons
        self.visibility, self.defines_singletons = 0, how == "class_methods"
        self.read_block(block, self_is=Self.CLASS)
        self.visibility, self.defines_singletons = outer
        return UNKNOWN

    # Tests

    def _test(self, how: str, node: Node, arguments: Arguments) -> int | None:
        names, block = self.names_in(arguments), node.child_by_field_name("block")
        if not self.class_ or self.owner != self.class_ or block is None:
            return None
        if how == "test" and not names:
            self.definitions[0].flags |= Flag.TEST
            return None
        self._define_from_block("test_" + re.sub(r"\W+", "_", names[0][0]) if names else how, node, block)
        return UNKNOWN

    def _describe(self, _: str, node: Node, arguments: Arguments) -> int | None:
        block = node.child_by_field_name("block")
        if block is None:
            return None
        self.definitions[0].flags |= Flag.TEST
        outer = self.locals
        self.locals = dict(outer)
        values = [self.read(argument) for argument in arguments]
        if arguments and self.constant_path(arguments[0]):
            self.locals["described_class"] = values[0]
            self.locals["subject"] = self.union((self.instance(values[0]), UNKNOWN))
            if not re.search(rb"\bsubject\b.*(\{|do)", block.text or b""):
                self.call_somehow(values[0], node)
        self.read_field(block, "body")
        self.locals = outer
        return UNKNOWN

    def _let(self, how: str, node: Node, arguments: Arguments) -> int | None:
        block = node.child_by_field_name("block")
        if block is None:
            return None
        # An inner group may give the name another value.
        value = self.union((self.read_block(block), UNKNOWN))
        for name in [name for name, _ in self.names_in(arguments)] + ["subject"] * how.startswith("subject"):
            self.locals[name] = value
        return UNKNOWN

    _ANYWHERE: ClassVar[dict[str, Macro]] = dict.fromkeys(
        ("require", "require_relative", "require_dependency", "load", "autoload"), _require
    )
    _IN_TESTS: ClassVar[dict[str, Macro]] = {
        **dict.fromkeys(("test", "setup", "teardown"), _test),
        **dict.fromkeys(("describe", "context", "feature"), _describe),
        **dict.fromkeys(("let", "let!", "subject", "subject!"), _let),
    }
    _IN_CLASSES: ClassVar[dict[str, Macro]] = {
        **dict.fromkeys(("include", "prepend", "extend"), _mix_in),
        **dict.fromkeys(("private", "protected", "public", "module_function"), _set_visibility),
        **dict.fromkeys(("attr_reader", "attr_writer", "attr_accessor"), _define_accessors),
        **dict.fromkeys(("belongs_to", "has_one", "has_many", "has_and_belongs_to_many"), _associate),
        **dict.fromkeys(("delegate", "def_delegators"), _delegate),
        **dict.fromkeys(("included", "class_methods"), _read_as_class_body),
        "private_class_method": _set_visibility,
        "alias_method": _alias_method,
        "define_method": _define_method,
        "scope": _scope,
    }
