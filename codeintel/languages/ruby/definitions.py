"""Ruby's classes, modules, methods and constants."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.ruby.calls import CallReader
from codeintel.languages.ruby.expressions import Self
from codeintel.languages.ruby.names import (
    BASE,
    CONSTANT,
    FUNCTION,
    LAST_NAME,
    OPENINGS,
    OTHER_METHOD,
    SINGLETON,
)
from codeintel.linking.guesses import member_key
from codeintel.model.facts import UNKNOWN, Hidden, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_MODES = {
    "identifier": Mode.INFERRED | Mode.POSITIONAL_ONLY,
    "optional_parameter": Mode.INFERRED | Mode.POSITIONAL_ONLY | Mode.OPTIONAL,
    "destructured_parameter": Mode.POSITIONAL_ONLY,
    "keyword_parameter": Mode.KEYWORD_ONLY,
    "splat_parameter": Mode.REST,
    "forward_parameter": Mode.REST,
    "hash_splat_parameter": Mode.KEYWORD_REST,
}
# Ruby calls these on the module itself. No call names them, and nothing inherits them.
_MODULE_HOOKS = frozenset(("included", "extended", "prepended", "append_features"))
_IMPLICIT = re.compile(r"\W.*|method_missing|respond_to_missing\?|initialize_(copy|dup|clone)")
_CLASS_HOOKS = _MODULE_HOOKS | {"new", "inherited", "const_missing", "method_added"}
_FIXTURE = re.compile(r"(before_|after_)?(setup|teardown)")
_CLASS_MAKER = re.compile(r"(?:::)?(?:(Class|Module|Struct)\.new|(Data)\.define)")


class DefinitionReader(CallReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_test = is_test_path(path)
        self.visibility = 0
        self.defines_singletons = False  # as within `class << self`

    # Classes and modules

    def _define_constant(self, path: str, kind: str, node: Node, name_node: Node) -> int:
        """A constant's qualified name is its full name, however it is nested or written."""
        *outer, name = path.split("::")
        around = self.definitions[self.scope].qualname.split(".") if self.scope else []
        if outer and (not outer[0] or outer[0] in around):
            around = around[: around.index(outer[0])] if outer[0] else []
        parent = self.owner if self.is_in_method() else self.scope
        index = self.define(name, kind, parent, node, name_node)
        qualname = self.definitions[index].qualname = ".".join(filter(None, (*around, *outer, name)))
        if kind != Hidden.PART:
            self.provides += [(index, CONSTANT + qualname), (index, LAST_NAME + name)]
        if kind == Kind.CLASS:
            self.definitions[index].shares = CONSTANT + qualname
        return index

    def on_class(self, node: Node) -> int:
        name, parent, body = (node.child_by_field_name(field) for field in ("name", "superclass", "body"))
        if name is None:
            return self.read_children(node)
        # A module that is opened in every file just to hold its classes is no symbol of each.
        inside = {child.type for child in body.named_children} - {"comment"} if body else set()
        is_wrapper = parent is None and bool(inside) and inside <= {"class", "module"}
        path = self.constant_path(name) or self.text(name.named_children[-1])
        index = self._define_constant(path, Hidden.PART if is_wrapper else Kind.CLASS, node, name)
        if not self.owner and not is_wrapper:
            self.bind_definition(index)
        if node.type == "module":
            self.definitions[index].flags |= Flag.ABSTRACT
        with self._class_body(index, parent.named_children[0] if parent else None):
            self.scope = index
            if body:
                self.read_children(body)
        return UNKNOWN

    on_module = on_class

    @contextmanager
    def _class_body(self, index: int, superclass: Node | None) -> Iterator[None]:
        outer = self.scope, self.self_is, self.visibility, self.defines_singletons, self.in_block, self.method
        class_ = self.definitions[index]
        with self.inside(index):
            if superclass:
                self.add_base(index, superclass)
            if class_.shares:
                self.uses += (index, self.expression(Op.NAME, OPENINGS, index), Use.MENTION, class_.line)
            self.class_, self.self_is = index, Self.CLASS
            self.visibility, self.defines_singletons, self.in_block, self.method = 0, False, False, 0
            yield
        if SINGLETON + "new" in (class_.members or ()):
            # It decides what the constructor is passed.
            for member in self.definitions[index:]:
                if member.parent == index and member.flags & Flag.CONSTRUCTOR:
                    member.flags |= Flag.DECORATED
        if self.is_test:
            self.use_fixtures(index)
        self.scope, self.self_is, self.visibility, self.defines_singletons, self.in_block, self.method = outer

    def add_base(self, index: int, node: Node) -> None:
        """The latest is searched first."""
        self.read(node)
        path = self.constant_path(node)
        base = self.instance(self.constant(BASE + path)) if path else UNKNOWN
        self.definitions[index].bases = (base, *self.definitions[index].bases)

    def on_singleton_class(self, node: Node) -> int:
        is_own = self._is_own_class(node.child_by_field_name("value"))
        outer = self.visibility, self.defines_singletons, self.in_block
        self.visibility, self.defines_singletons, self.in_block = 0, is_own, not is_own
        self.read_children(node)
        self.visibility, self.defines_singletons, self.in_block = outer
        return UNKNOWN

    def _is_own_class(self, node: Node | None) -> bool:
        return bool(node and self.class_ and self.text(node) in ("self", self.definitions[self.class_].name))

    # Constants

    def on_assignment(self, node: Node) -> int:
        target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or source is None:
            return self.read_children(node)
        path = self.constant_path(target)
        if path is None:
            value = self.read(source)
            self.assign(target, value)
            return value
        if source.type == "call" and (maker := _CLASS_MAKER.match(self.text(source))):
            self._make_class(
                self._define_constant(path, Kind.CLASS, node, target), maker[1] or maker[2], source
            )
            return UNKNOWN
        index = self._define_constant(path, Kind.FIELD if self.scope else Kind.CONSTANT, node, target)
        with self.inside(index, sees_locals=True):
            self.definitions[index].value = self.read(source)
        return UNKNOWN

    def _make_class(self, index: int, maker: str, call: Node) -> None:
        """`Point = Struct.new(:x, :y) do ... end` and its like."""
        listed, block = call.child_by_field_name("arguments"), call.child_by_field_name("block")
        arguments = listed.named_children if listed else []
        with self._class_body(index, arguments[0] if arguments and maker == "Class" else None):
            if maker in ("Struct", "Data"):
                self.definitions[index].bases = (self.core_instance(maker),)
                for argument in arguments:
                    self.read(argument)
                    if argument.type == "simple_symbol":
                        self.define_method(self.text(argument)[1:], argument, flags=Flag.DECORATED)
            if block:
                self.read_field(block, "body")

    # Methods

    def define_method(
        self, name: str, node: Node, name_node: Node | None = None, flags: int = 0, *, is_stray: bool = False
    ) -> int:
        """DECORATED marks one that a macro or a block defines, so perhaps on some other class.

        A stray is known to be another object's.
        """
        is_singleton = bool(flags & Flag.CLASS_BOUND) or self.defines_singletons
        is_stray = is_stray or self.is_in_method()
        flags |= Flag.CLASS_BOUND * is_singleton | Flag.DECORATED * (is_stray or self.in_block)
        if _IMPLICIT.fullmatch(name) or (is_singleton and name in _CLASS_HOOKS):
            flags |= Flag.IMPLICIT
        elif name == "initialize":
            flags |= Flag.CONSTRUCTOR
        elif self.is_test and self.class_ and not is_singleton:
            flags |= (
                Flag.TEST if name.startswith("test_") else Flag.FIXTURE if _FIXTURE.fullmatch(name) else 0
            )
        parent = self.owner if self.is_in_method() else self.class_
        index = self.define(
            name, Kind.METHOD if self.class_ else Kind.FUNCTION, parent, node, name_node, flags
        )
        if not is_stray and not (is_singleton and name in _MODULE_HOOKS):
            self.bind(parent, SINGLETON * is_singleton + name, self.expression(Op.DEFINITION, index))
        if flags & (Flag.IMPLICIT | Flag.CONSTRUCTOR | Flag.TEST):
            return index
        if is_stray or is_singleton or (self.in_block and not self.class_):
            self.provides.append((index, OTHER_METHOD + name))
        else:
            self.provides.append((index, member_key("ruby", name) if self.class_ else FUNCTION + name))
        return index

    @contextmanager
    def method_body(self, index: int, *, sees_locals: bool = False) -> Iterator[None]:
        outer = self.self_is, self.method, self.defines_singletons
        is_singleton = self.definitions[index].flags & Flag.CLASS_BOUND
        with self.inside(index, sees_locals=sees_locals):
            self.self_is, self.method = Self.CLASS if is_singleton else Self.INSTANCE, index
            yield
        self.self_is, self.method, self.defines_singletons = outer

    def on_method(self, node: Node) -> int:
        name, holder = node.child_by_field_name("name"), node.child_by_field_name("object")
        if name is None:
            return self.read_children(node)
        is_stray = holder is not None and not self._is_own_class(holder)
        if holder and is_stray:
            self.read(holder)
        flags = Flag.INFERRED | (Flag.CLASS_BOUND if holder else self.visibility)
        index = self.define_method(self.text(name), node, name, flags, is_stray=is_stray)
        method = self.definitions[index]
        is_elsewhere = is_stray or self.is_in_method()
        with self.method_body(index):
            if is_elsewhere:
                self.class_ = 0
            if listed := node.child_by_field_name("parameters"):
                method.parameters = self._read_parameters(index, listed)
            last = self.read_field(node, "body")
            method.value = self.union((*self.returned, last))
        return UNKNOWN

    on_singleton_method = on_method

    def _read_parameters(self, method: int, listed: Node) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        follows_optional = False
        for node in listed.named_children:
            name, mode = self.text(node.child_by_field_name("name") or node), _MODES.get(node.type)
            self.locals[name] = UNKNOWN
            if mode is None:
                continue
            if default := node.child_by_field_name("value"):
                self.read(default)
                mode |= Mode.OPTIONAL
            elif follows_optional and mode & Mode.POSITIONAL_ONLY:
                # Arguments fill it from the end, which matching by position does not see.
                mode = Mode.OPTIONAL
            follows_optional = follows_optional or bool(mode & (Mode.OPTIONAL | Mode.REST))
            if mode & Mode.INFERRED:
                self.locals[name] = self.named_like(
                    name, self.expression(Op.PARAMETER, method, len(parameters))
                )
            parameters.append((name, mode, UNKNOWN))
        return tuple(parameters)

    def define_alias(self, name: str, original: str, node: Node) -> None:
        index = self.define_method(name, node, flags=Flag.DECORATED)
        with self.method_body(index):
            self.definitions[index].value = self.call_somehow(self.own_method(original), node)

    def on_alias(self, node: Node) -> int:
        name, *_, original = (self.text(child).removeprefix(":") for child in node.named_children)
        if not name.startswith("$"):
            self.define_alias(name, original, node)
        return UNKNOWN
