"""Reading what binds a Python name: assignments and imports."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.python.annotations import AnnotationReader
from codeintel.languages.python.names import CLOSED_ALL, EXPORT, FROM_STARS, STARS
from codeintel.languages.reader import kind_id
from codeintel.linking.guesses import store_key
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind, Mark

_TYPE_NAME = re.compile(r"_*[A-Z]\w*[a-z]\w*")
_COMPUTED_STRINGS = ("string", "binary_operator", "call")


def privacy(name: str) -> int:
    return Flag.PRIVATE if name[:1] == "_" and not (name[:2] == name[-2:] == "__") else 0


class BindingReader(AnnotationReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.annotation = kind_id(grammar, "type")
        self.has_getattr = b"getattr" in data
        self.scope = 0  # the module, class or function whose body is being read
        self.in_function = False
        self.globals: set[str] = set()  # the names that this function declares `global`
        self.declared: dict[str, int] = {}  # this function's annotated locals
        self.sources: dict[str, Node] = {}  # what this function last assigned to each local
        self.variables: dict[tuple[int, str], int] = {}  # definitions, by holder and name
        self.nonlocals: set[str] = set()  # names that some nested function assigns
        self.stored: set[str] = set()  # members assigned on objects other than `self`
        self.type_variables: set[str] = set()
        self.stars: list[int] = []
        self.shadowable: set[str] = set()  # module names that a star import may also bind
        self.exports: set[str] = set()
        self.all_is_known: bool | None = None

    # Variables

    def variable(self, holder: int, name: str, kind: str, node: Node, name_node: Node | None = None) -> int:
        index = self.variables.get((holder, name))
        if index is None:
            index = self.variables[holder, name] = self.define(
                name, kind, holder, node, name_node, privacy(name) | Flag.INFERRED
            )
            self.definitions[index].value = NOTHING
            self.bind_definition(index)
            if holder == 0 and self.stars:
                self.shadowable.add(name)
        return index

    def hold(self, variable: int, value: int, declared: bool = False) -> None:
        definition = self.definitions[variable]
        if declared:
            definition.flags &= ~Flag.INFERRED
            definition.value = value
        elif definition.flags & Flag.INFERRED:
            definition.value = self.union((definition.value, value))

    def bind_name(self, name: str, value: int) -> None:
        """Bind a definition or an import."""
        if self.scope:
            self.symbols.add(value)
            self.locals[name] = value
        if name in self.globals:
            self.bind(0, name, value)
        elif not self.in_function:
            self.bind(self.scope, name, value)

    def assign(self, target: Node, value: int, declared: bool = False) -> None:
        kind = target.kind_id
        if kind == self.identifier:
            name = self.data[target.start_byte : target.end_byte].decode()
            if not self.in_function:
                self.hold(self._scope_variable(name, Hidden.ATTRIBUTE, target, target), value, declared)
            elif name in self.globals:
                self.use(self.expression(Op.NAME, name), Use.STORE, target)
                self.hold(self.variable(0, name, Hidden.ATTRIBUTE, target), value)
            elif declared:
                self.locals[name] = self.declared[name] = value
            elif name in self.declared:
                self.locals[name] = self.expression(Op.FIRST, (self.declared[name], value))
            else:
                self.locals[name] = self.union((value, UNKNOWN)) if name in self.nonlocals else value
        elif kind == self.attribute:
            if not self.in_function and self._is_own_function(target.children[0]):
                return  # a label such as `save.alters_data = True` makes no use of the function
            stored = self.on_attribute(target, Use.STORE)
            variable = self._own_attribute(stored, target)
            if variable:
                self.hold(variable, value, declared)
            elif value not in (NOTHING, self.string, self.number):
                self.stored.add(self.text(target).rpartition(".")[2].strip())
        elif target.type == "subscript":
            container, *keys = target.named_children
            self.implicit(self.read(container), "__setitem__", target)
            self.collect(container, value, self.union(map(self.read, keys)))
        else:
            for part, component in self.unpack(target, value):
                self.assign(part, component)

    def _is_own_function(self, node: Node) -> bool:
        op, index, _, _ = self.expressions[self.locals.get(self.text(node), UNKNOWN)]
        return op == Op.DEFINITION and self.definitions[index].kind == Kind.METHOD

    def _scope_variable(self, name: str, kind: str, statement: Node, name_node: Node) -> int:
        index = self.variable(self.scope, name, kind, statement, name_node)
        if self.scope:
            expression = self.locals[name] = self.expression(Op.DEFINITION, index)
            self.symbols.add(expression)
        return index

    def _own_attribute(self, access: int, node: Node) -> int:
        """The variable for `self.name` or `cls.name`; 0 for any other access."""
        op, receiver, name, _ = self.expressions[access]
        if op != Op.MEMBER:
            return 0
        op, operand, _, _ = self.expressions[receiver]
        if op == Op.TYPE_OF:
            op, operand, _, _ = self.expressions[operand]
        return self.variable(operand, name, Hidden.ATTRIBUTE, node) if op == Op.SELF else 0

    def collect(self, container: Node, item: int, key: int = UNKNOWN) -> None:
        if item in (self.string, self.number):
            return
        name, variable = self.text(container), 0
        receiver, _, attribute = name.partition(".")
        if attribute and self.expressions[self.locals.get(receiver, UNKNOWN)][0] == Op.SELF:
            variable = self.variables.get((self.class_, attribute), 0)
        elif name not in self.locals:
            variable = self.variables.get((0, name), 0)
        held = self.definitions[variable].value if variable else self.locals.get(name, UNKNOWN)
        _, class_, arguments, _ = self.expressions[held]
        is_declared = (
            not self.definitions[variable].flags & Flag.INFERRED if variable else name in self.declared
        )
        if not self.is_literal(held) or not arguments or is_declared:
            return
        # What is filled in one place may be filled in others.
        keys = [self.union((arguments[0], key))] if len(arguments) > 1 else []
        grown = self.instance(
            class_, *keys, self.union((arguments[-1], item, UNKNOWN if variable else NOTHING))
        )
        if variable:
            self.definitions[variable].value = grown
        else:
            self.locals[name] = grown

    def assigned_pattern(self, name: str) -> str:
        source = self.sources.pop(name, None)
        return self.name_pattern(source) if source is not None and source.type in _COMPUTED_STRINGS else "*"

    def on_assignment(self, node: Node) -> int:
        left, right = node.child(0), node.child(node.child_count - 1)
        assert left is not None and right is not None
        if self.in_function and node.child_count == 3 and right.kind_id != self.annotation:
            value = self.handlers[right.kind_id](self, right)
            self.assign(left, value)
            if self.has_getattr and left.kind_id == self.identifier:
                self.sources[self.text(left)] = right
            return value
        annotation, value_node = node.child_by_field_name("type"), node.child_by_field_name("right")
        outer = self.owner
        name = self.text(left) if left.kind_id == self.identifier and not self.in_function else ""
        if not self.in_function:
            self._declare_targets(left, node)
        declared = self.read_type(annotation) if annotation else UNKNOWN
        value = self._read_assigned(name, annotation, value_node) if value_node else NOTHING
        self.owner = outer
        if declared <= NOTHING:
            self.assign(left, value if value_node or not annotation else UNKNOWN)
        else:
            self.assign(left, declared, declared=True)
        return value

    def _declare_targets(self, target: Node, statement: Node) -> None:
        """Define the constants or fields that a statement assigns; a lone one owns its uses."""
        if target.kind_id == self.identifier:
            kind = Kind.FIELD if self.scope else Kind.CONSTANT
            self.owner = self.variable(self.scope, self.text(target), kind, statement, target)
            return
        outer = self.owner
        for part, _ in self.unpack(target, UNKNOWN):
            self._declare_targets(part, statement)
            # Several names share one initialiser, which belongs to the code around them.
            if self.owner != outer:
                self.use(self.expression(Op.DEFINITION, outer), Use.REFERENCE, part)
            self.owner = outer

    def _read_assigned(self, name: str, annotation: Node | None, node: Node) -> int:
        """The right side of an assignment; `name` is set for a constant or field."""
        if not name:
            return self.read(node)
        if name == "__all__" and not self.scope:
            self._export(node)
        is_alias = annotation is not None and self.text(annotation).endswith("TypeAlias")
        if is_alias or (_TYPE_NAME.fullmatch(name) and self._looks_like_type(node)):
            return self.expression(Op.TYPE_OF, self.read_type(node))
        if node.type == "call":
            function = self.text(node.children[0]).rpartition(".")[2]
            arguments = self.parts(node.children[-1])
            if function == "TypeVar":
                bounds = [a.children[-1] for a in arguments if self.text(a).startswith("bound")]
                bounds += [a for a in arguments[1:] if a.kind_id != self.keyword_argument]
                self.type_variables.add(name)
                self.read(node.children[0])
                return self.type_variable(name, self.union([self.read_type(bound) for bound in bounds]))
            if function in ("property", "cached_property") and arguments and self.scope:
                self.read(node)
                return self.call(self.read(arguments[0]))
            if function in ("staticmethod", "classmethod", "NewType") and arguments:
                self.read(node)
                return self.read(arguments[-1])
        return self.read(node)

    def type_variable(self, name: str, bound: int) -> int:
        return self.expression(Op.TYPE_OF, self.expression(Op.GENERIC, name, bound))

    def _looks_like_type(self, node: Node) -> bool:
        if node.type == "binary_operator":
            return node.children[1].type == "|"
        if node.type != "subscript":
            return False
        head = self.text(node.children[0]).rpartition(".")[2]
        return head in ("list", "dict", "set", "tuple", "type") or _TYPE_NAME.fullmatch(head) is not None

    def on_augmented_assignment(self, node: Node) -> int:
        left, right = node.children[0], node.children[-1]
        outer = self.owner
        if not self.in_function and left.kind_id == self.identifier:
            self.owner = self.variables.get((self.scope, self.text(left)), outer)
            if self.text(left) == "__all__":
                self._export(right)
        before, added = self.read(left), self.read(right)
        self.owner = outer
        if before in (self.string, self.number):
            return UNKNOWN
        if left.kind_id == self.identifier and self.text(left) in self.locals and self.in_function:
            self.assign(left, self.combined(before, added))
        elif left.type != "subscript":
            self.assign(left, NOTHING)
        return UNKNOWN

    def on_global_statement(self, node: Node) -> int:
        for name in map(self.text, self.parts(node)) if self.in_function else ():
            self.globals.add(name)
            self.locals.pop(name, None)
        return UNKNOWN

    def on_nonlocal_statement(self, node: Node) -> int:
        return UNKNOWN

    # __all__

    def _export(self, node: Node) -> None:
        if self.all_is_known is None:
            self.all_is_known = True
        name = self.constant(node)
        if name is not None:
            self.exports.add(name)
            self.marks.append((0, Mark.EXPORT, name, node.start_point[0] + 1))
            self.use(self.member(self.expression(Op.DEFINITION, 0), name), Use.REFERENCE, node)
        elif node.type in ("list", "tuple", "expression_list", "binary_operator", "argument_list"):
            for part in self.parts(node):
                self._export(part)
        else:
            self.all_is_known = False

    def read_export_call(self, call: Node) -> None:
        """`__all__.extend([...])` and the like."""
        self._export(call.children[-1])

    # Imports

    def on_import_statement(self, node: Node) -> int:
        for item in node.children_by_field_name("name"):
            path, alias = self._aliased(item)
            module = self.use(self.expression(Op.IMPORT, path), Use.IMPORT, item)
            top = path.partition(".")[0]
            self.bind_name(alias or top, module if alias else self.expression(Op.IMPORT, top))
        return UNKNOWN

    def on_import_from_statement(self, node: Node) -> int:
        source = node.child_by_field_name("module_name")
        if source is None:
            return UNKNOWN
        module = self.use(self.expression(Op.IMPORT, "".join(self.text(source).split())), Use.IMPORT, source)
        items = node.children_by_field_name("name")
        for item in items:
            name, alias = self._aliased(item)
            self.bind_name(alias or name, self.use(self.member(module, name), Use.IMPORT, item))
        if not items:
            self.stars.append(module)
            self.shadowable.update(self.definitions[0].members or ())
        return UNKNOWN

    def on_future_import_statement(self, node: Node) -> int:
        return UNKNOWN

    def _aliased(self, item: Node) -> tuple[str, str]:
        if item.type != "aliased_import":
            return self.text(item), ""
        return self.text(item.children[0]), self.text(item.children[-1])

    def close_module(self) -> None:
        members = self.definitions[0].members
        assert members is not None
        self.provides += [(0, store_key("python", name)) for name in sorted(self.stored)]
        if self.stars:
            for name in sorted(self.shadowable):
                self.bind(0, name, self.expression(Op.NAME, FROM_STARS + name))
            members[STARS] = self.expression(Op.UNION, tuple(reversed(self.stars)))
        if self.all_is_known:
            members[CLOSED_ALL] = UNKNOWN
        members.update({EXPORT + name: UNKNOWN for name in sorted(self.exports)})
        for definition in self.definitions[1:] if self.exports else ():
            if definition.parent == 0 and definition.name in self.exports:
                definition.flags |= Flag.EXPORTED
