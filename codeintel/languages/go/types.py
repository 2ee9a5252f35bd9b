"""Reading Go's names, types and signatures."""

from functools import cache

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.go.names import PRIMITIVES
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind


@cache
def _kind_sets(grammar: Grammar) -> tuple[frozenset[int], frozenset[int], frozenset[int]]:
    names = ("identifier", "type_identifier", "qualified_type", "selector_expression", "unary_expression")
    return kinds(grammar, "identifier"), kinds(grammar, "selector_expression"), kinds(grammar, *names)


def visibility(name: str) -> int:
    return 0 if name[:1].isupper() else Flag.PRIVATE


def _mode(parameter: Node) -> int:
    return Mode.POSITIONAL_ONLY | (0 if parameter.type == "parameter_declaration" else Mode.REST)


class TypeReader(ScopedReader):
    """Types and values share one namespace, and the grammar often takes one for the other. So the
    handler of a name gives what it names, and that of any other type gives a value of that type.
    """

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.identifiers, self.selectors, self._naming = _kind_sets(grammar)
        self.names: dict[str, int] = {}  # the expressions of the names that are not local

    def name(self, name: str) -> int:
        found = self.names.get(name)
        if found is None:
            found = self.names[name] = self.expression(Op.NAME, name, 0)
        return found

    def on_identifier(self, node: Node) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(name)
        if found is not None:
            return found
        found = self.names.get(name) or self.name(name)
        if name not in PRIMITIVES:
            self.uses += (self.owner, found, Use.REFERENCE, node.start_point[0] + 1)
        return found

    on_type_identifier = on_package_identifier = on_identifier

    def on_qualified_type(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        return self.use(self.member(self.read_field(node, "package"), self.text(name)), Use.REFERENCE, name)

    # Types

    def read_type(self, node: Node | None) -> int:
        """A value of this type."""
        if node is None:
            return UNKNOWN
        kind = node.kind_id
        found = self.handlers[kind](self, node)
        return self.expression(Op.INSTANCE, found, ()) if kind in self._naming else found

    def read_type_field(self, node: Node, field: str = "type") -> int:
        return self.read_type(node.child_by_field_name(field))

    def on_pointer_type(self, node: Node) -> int:
        return self.union([self.read_type(child) for child in node.named_children])

    on_parenthesized_type = on_negated_type = on_type_elem = on_type_constraint = on_pointer_type

    def on_generic_type(self, node: Node) -> int:
        return self.instance(self.read_field(node, "type"), *self.read_type_arguments(node))

    def read_type_arguments(self, node: Node) -> list[int]:
        arguments = node.child_by_field_name("type_arguments")
        return (
            [self.read(each) for each in arguments.named_children if not each.is_extra] if arguments else []
        )

    def on_slice_type(self, node: Node) -> int:
        return self.library_instance("slice", self.read_type_field(node, "element"))

    on_implicit_length_array_type = on_slice_type

    def on_array_type(self, node: Node) -> int:
        self.read_field(node, "length")
        return self.on_slice_type(node)

    def on_map_type(self, node: Node) -> int:
        key = self.read_type_field(node, "key")
        return self.library_instance("mapping", key, self.read_type_field(node, "value"))

    def on_channel_type(self, node: Node) -> int:
        return self.library_instance("channel", self.read_type_field(node, "value"))

    def on_function_type(self, node: Node) -> int:
        opened = self.open_scope()
        result = self.read_signature(node)[1]
        self.close_scope(opened)
        return self.library_instance("function", result)

    def on_method_elem(self, node: Node) -> int:
        """Of an interface without a name, whose methods are known by their names alone."""
        return self.on_function_type(node)

    def on_struct_type(self, node: Node) -> int:
        unnamed = self.define("struct", Hidden.PART, self.owner, node)
        self.read_fields(unnamed, node, Hidden.ATTRIBUTE)
        return self.instance(self.expression(Op.DEFINITION, unnamed))

    def read_fields(self, holder: int, struct: Node, kind: str) -> None:
        owner = self.owner
        for field in struct.named_children[-1].named_children:
            type_ = field.child_by_field_name("type")
            if type_ is None:
                self.read(field)
                continue
            names = field.children_by_field_name("name")
            if not names:
                value = self.read_type(type_)
                self.definitions[holder].bases += (value,)
                name = self.text(type_).partition("[")[0].rpartition(".")[2]
                self.define_attribute(holder, name, field, value)
            for name_node in names:
                name = self.text(name_node)
                if kind != Kind.FIELD or name == "_":
                    self.define_attribute(holder, name, field, self.read_type(type_))
                    continue
                index = self.define(name, kind, holder, field, name_node, visibility(name))
                # Copying, comparing or encoding a struct uses every field without naming it.
                self.use(self.bind_definition(index), Use.REFERENCE, name_node)
                self.owner = index
                self.definitions[index].value = self.read_type(type_)
                self.owner = owner

    # Signatures

    def declare_type_parameters(self, node: Node) -> tuple[str, ...]:
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        declared = [
            (self.text(name), each)
            for each in listed.named_children
            for name in each.children_by_field_name("name")
        ]
        # A constraint may mention any of the parameters.
        for name, _ in declared:
            self.declare_type_parameter(name)
        for name, each in declared:
            self.declare_type_parameter(name, self.read_field(each, "type"))
        return tuple([name for name, _ in declared])

    def declare_type_parameter(self, name: str, *bounds: int) -> int:
        value = self.generic(name, bounds)
        self.declare(name, self.expression(Op.TYPE_OF, value))
        return value

    def read_signature(self, node: Node) -> tuple[tuple[Parameter, ...], int]:
        """Declare the parameters and named results; give the parameters and what is returned."""
        parameters = tuple(self._parameters(node.child_by_field_name("parameters")))
        result = node.child_by_field_name("result")
        named: tuple[Parameter, ...] = ()
        if result is None:
            returned = NOTHING
        elif result.type == "parameter_list":
            named = tuple(self._parameters(result))
            values = [value for _, _, value in named]
            returned = values[0] if len(values) == 1 else self.library_instance("tuple", *values)
        else:
            returned = self.read_type(result)
        for name, mode, value in parameters + named:
            if name != "_":
                self.declare(name, self.library_instance("slice", value) if mode & Mode.REST else value)
        return parameters, returned

    def _parameters(self, listed: Node | None) -> list[Parameter]:
        parameters: list[Parameter] = []
        unnamed: list[Node] = []
        for each in listed.named_children if listed else ():
            type_ = each.child_by_field_name("type")
            if type_ is None:
                self.read(each)
            elif names := each.children_by_field_name("name"):
                # In a long run such as `a, b, c int` the grammar takes the first names for types.
                value, mode = self.read_type(type_), _mode(each)
                parameters += [(self.text(name), mode, value) for name in unnamed + names]
                unnamed = []
            else:
                unnamed.append(each)
        return parameters + [("_", _mode(each), self.read_type_field(each)) for each in unnamed]

    def on_comment(self, node: Node) -> int:
        return NOTHING

    on_int_literal = on_float_literal = on_rune_literal = on_imaginary_literal = on_comment
    on_interpreted_string_literal = on_raw_string_literal = on_nil = on_true = on_false = on_comment
    on_break_statement = on_continue_statement = on_goto_statement = on_iota = on_comment
