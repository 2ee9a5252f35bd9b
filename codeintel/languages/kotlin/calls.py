"""Reading Kotlin's calls and lambdas."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.java.names import TYPE, VALUE
from codeintel.languages.java.reading import REFLECTION
from codeintel.languages.kotlin.names import NameReader
from codeintel.languages.kotlin.types import RECEIVER_POSITION
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, SPREAD, TRAILING, UNKNOWN, Op, Use

# Library functions whose explicit type arguments are those of the collection that they return.
_COLLECTION_MAKER = re.compile(
    r"(?:empty|build)(List|Set|Map)|\w*?([lL]ist|[sS]et|[mM]ap|[aA]rray)Of\w*|filterIsInstance"
)
# Their lambdas take no parameter, so `it` still means what it did.
_WITHOUT_IT = frozenset({"run", "apply", "with", "synchronized", "lazy", "launch", "async", "withContext"})
# Theirs have no receiver, which spares every name inside a search.
_WITHOUT_RECEIVER = frozenset({"let", "also", "forEach", "repeat", "synchronized", "lazy", "use", "filter"})
_CONVERSIONS = frozenset({"toString", "toInt", "toLong", "toFloat", "toDouble", "toBoolean"})
_PREFIXED = ("unary_expression", "spread_expression", "labeled_expression")


class CallReader(NameReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.lambda_kinds = kinds(grammar, "lambda_literal", "annotated_lambda")
        self.blanked_type_arguments: dict[int, list[str]] = {}
        self.called = ""  # the function whose arguments are being read, which labels its lambdas

    def declare_variables(self, node: Node, value: int) -> None:
        raise NotImplementedError

    def on_call_expression(self, node: Node) -> int:
        function, *suffixes = self.parts(node)
        if function.type == "call_expression" and suffixes and suffixes[-1].type == "annotated_lambda":
            inner, *earlier = self.parts(function)
            if earlier and earlier[-1].type == "value_arguments":
                function, suffixes = inner, earlier + suffixes
        while function.type in _PREFIXED and function.children[-1].is_named:
            function = function.children[-1]  # the grammar reads `!f()` as `(!f)()`
        callee, name, name_node = self._callee(function, suffixes)
        types = [
            self.value_of_type(self.named_type(each, name_node))
            for each in self.blanked_type_arguments.get(function.end_byte, ())
        ]
        if suffixes and suffixes[0].type == "type_arguments":
            types = [self.read(each) for each in self.parts(suffixes[0])]
        found = self.invoke(callee, name, suffixes, name_node)
        if name[:1].isupper() and function.kind_id in self.identifiers:
            class_ = self.locals.get(TYPE + name) or self.expression(Op.NAME, TYPE + name, self.class_)
            made = self.instance(class_, *types)
            return self.expression(Op.FIRST, (made, found) if types else (found, made))
        if name in _CONVERSIONS:
            return self.string if name == "toString" else self.library_instance(name.removeprefix("to"))
        if types and (maker := _COLLECTION_MAKER.fullmatch(name)):
            return self.library_instance((maker[1] or maker[2] or "List").title(), *types)
        return found

    def _callee(self, node: Node, suffixes: list[Node]) -> tuple[int, str, Node]:
        if node.kind_id in self.identifiers:
            name = self.name(node)
            variable = self.locals.get(VALUE + name)
            if variable is not None and self._is_function(variable):
                return variable, name, node
            if variable is not None:
                self.use(self.member(variable, "invoke"), Use.IMPLICIT, node)
            local, outer = self.locals.get(name), self.non_local(name)
            return (
                (outer if local is None else self.expression(Op.FIRST, (local, outer), True, True)),
                name,
                node,
            )
        children = node.children
        if node.kind_id not in self.navigations or children[-2].type == "::":
            return self.read(node), "", node
        receiver, name = self.receiver(children[0]), self.name(children[-1])
        if name in REFLECTION and suffixes:
            self.reflect(name, receiver, self.parts(suffixes[-1]), node)
        callee, local = self.member(receiver, name), self.locals.get(name)
        if local is not None and self.definitions[self.expressions[local][1]].members:  # a local extension
            callee = self.expression(Op.FIRST, (local, callee), True)
        return callee, name, children[-1]

    def _is_function(self, value: int) -> bool:
        op, class_, _, _ = self.expressions[value]
        return op == Op.INSTANCE and self.expressions[class_][:2] == (Op.LIBRARY, "Lambda_")

    def invoke(self, callee: int, name: str, suffixes: list[Node], node: Node) -> int:
        """Record a call whose arguments are among `suffixes`."""
        values, names = [], []
        for suffix in suffixes:
            if suffix.type == "annotated_lambda":
                values.append(suffix)
                names.append(TRAILING)
            elif suffix.type == "value_arguments":
                for argument in self.parts(suffix):
                    parts = self.parts(argument) if not argument.is_error else [argument]
                    if not parts:
                        continue
                    values.append(parts[-1])
                    if len(parts) > 1 and parts[-2].kind_id in self.identifiers:
                        names.append(self.name(parts[-2]))
                    elif names or parts[-1].type == "spread_expression":
                        names.append(SPREAD)  # its place is not known from the call alone
            elif suffix.is_error:
                self.read(suffix)
        outer, self.called = self.called, name
        found = self.call(callee, self.read_arguments(callee, values, names), names)
        self.called = outer
        return self.use(found, Use.CALL, node)

    def on_infix_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.read_children(node)
        callee = self.member(self.read(parts[0]), self.name(parts[1]))
        return self.use(self.call(callee, self.read_arguments(callee, parts[2:])), Use.CALL, parts[1])

    def operator(self, receiver: int, method: str, node: Node, *arguments: int) -> int:
        """A call that the syntax makes; returns its result."""
        if receiver <= NOTHING:
            return UNKNOWN
        return self.call(self.use(self.member(receiver, method), Use.IMPLICIT, node), arguments)

    def on_annotated_lambda(self, node: Node) -> int:
        return self.read(node.children[-1])

    def on_lambda_literal(self, node: Node) -> int:
        expected, opened, receivers = self.take_expectation(), self.open_scope(), self.receivers
        label = self.called if expected and expected[2][0] else ""
        statements = self.parts(node)
        if expected and label not in _WITHOUT_RECEIVER:
            self.push_receiver(self.lambda_parameter(expected, RECEIVER_POSITION), label)
        if statements and statements[0].type == "lambda_parameters":
            for position, parameter in enumerate(self.parts(statements.pop(0))):
                self.declare_variables(parameter, self.lambda_parameter(expected, position))
        elif label not in _WITHOUT_IT:
            self.declare(VALUE + "it", self.lambda_parameter(expected, 0))
        result = NOTHING
        for statement in statements:
            result = self.read(statement)
        self.receivers = receivers
        self.close_scope(opened)
        return self.library_instance("Lambda_", result)
