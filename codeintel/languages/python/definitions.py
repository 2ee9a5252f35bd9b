"""Reading a Python file and its classes."""

import re

from tree_sitter import Node

from codeintel.languages.python.bindings import privacy
from codeintel.languages.python.functions import FunctionReader
from codeintel.languages.python.names import AUTOUSE
from codeintel.linking.classes import ALL_METHODS
from codeintel.linking.guesses import member_key
from codeintel.model.facts import UNKNOWN, FileFacts, Op, Use
from codeintel_graphstore.model import Flag, Kind

_BASES_WITHOUT_MEMBERS = frozenset({"object", "Generic", "Protocol", "ABC"})
_NONLOCAL = re.compile(rb"\bnonlocal (.*)")


class PythonReader(FunctionReader):
    def read_module(self, root: Node, unread: list[tuple[int, str]], problem: str | None) -> FileFacts:
        """`unread` holds the lines that had to be blanked for the rest to parse."""
        if b"nonlocal " in self.data:
            self.nonlocals = set(re.findall(r"\w+", b" ".join(_NONLOCAL.findall(self.data)).decode()))
        self.read_children(root)
        self.read_bodies({})
        self.close_module()
        for class_, methods in self.methods.items():
            self.bind(class_, ALL_METHODS, self.expression(Op.UNION, tuple(methods)))
        for line, text in unread:
            spans = [
                (d.start_line, at)
                for at, d in enumerate(self.definitions)
                if d.start_line <= line <= d.end_line
            ]
            self.owner = max(spans, default=(0, 0))[1]
            self.use_words(text, line)
        for index, d in enumerate(self.definitions):
            if (
                self.definitions[d.parent].kind == Kind.CLASS
                and d.name[:2] != "__"
                and not d.flags & Flag.TEST
            ):
                self.provides.append((index, member_key("python", d.name)))
        return self.finish(problem)

    def on_decorated_definition(self, node: Node) -> int:
        *decorators, definition = self.parts(node)
        decorators = [
            parts[0] for each in decorators if each.type == "decorator" and (parts := self.parts(each))
        ]
        if definition.type == "class_definition":
            return self.on_class_definition(definition, node, decorators)
        return self.on_function_definition(definition, node, decorators)

    def on_type_alias_statement(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return UNKNOWN
        name, *parameters = re.findall(r"\w+", self.text(left)) or [""]
        outer = self.owner, self.locals
        self.locals = self.locals | dict.fromkeys(parameters, UNKNOWN)
        if not self.in_function:
            self.owner = self.variable(self.scope, name, Kind.TYPE, node, left)
        value, alias = self.expression(Op.TYPE_OF, self.read_type(right)), self.owner
        self.owner, self.locals = outer
        if self.in_function:
            self.locals[name] = value
        else:
            self.hold(alias, value)
        return UNKNOWN

    # Classes

    def on_class_definition(
        self, node: Node, whole: Node | None = None, decorators: list[Node] | None = None
    ) -> int:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.read_children(node)
        name = self.text(name_node)
        index = self.define(name, Kind.CLASS, self.scope, whole or node, name_node, privacy(name))
        class_ = self.definitions[index]
        outer = (
            self.owner,
            self.scope,
            self.in_function,
            self.locals,
            self.closure,
            self.self_type,
            self.globals,
        )
        visible = self.locals if self.in_function else self.closure
        self.owner, self.locals = index, dict(self.locals)
        class_.type_parameters = self.bind_type_parameters(node)
        self.decorate(index, decorators or [])
        self._read_bases(index, node.child_by_field_name("superclasses"))
        if self.is_test and class_.bases and not self.scope and "Test" in self.text(node).partition(":")[0]:
            # The tests that it inherits from another file run under this file's fixtures.
            self.use(self.expression(Op.NAME, AUTOUSE, self.scope), Use.MENTION, name_node)
        self.closure = visible | {
            name: self.locals[name] for name in class_.type_parameters if name in self.locals
        }
        self.scope, self.in_function, self.locals, self.globals = index, False, dict(self.closure), set()
        self.self_type = self.expression(Op.SELF, index)
        self.read_field(node, "body")
        self.owner, self.scope, self.in_function, self.locals, self.closure, self.self_type, self.globals = (
            outer
        )
        self.has_left = False
        self.bind_name(name, self.expression(Op.DEFINITION, index))
        return UNKNOWN

    def _read_bases(self, index: int, arguments: Node | None) -> None:
        class_ = self.definitions[index]
        bases: list[int] = []
        variables: dict[str, None] = {}
        for node in self.parts(arguments) if arguments else ():
            if node.kind_id == self.keyword_argument:
                self.read(node.children[-1])
                continue
            text = self.text(node)
            head, _, subscript = text.partition("[")
            last = head.rpartition(".")[2]
            if subscript:
                words = re.findall(r"\w+", subscript)
                is_declaration = last in ("Generic", "Protocol")
                found = dict.fromkeys(w for w in words if is_declaration or w in self.type_variables)
                variables = found if is_declaration else variables | found
            if last == "Protocol":
                class_.flags |= Flag.INTERFACE | Flag.STRUCTURAL
            if node.type in ("identifier", "attribute", "subscript"):
                first_use = len(self.uses)
                base = self.read_type(node)
                if not subscript and self.uses[first_use:]:
                    self.uses[-2] = Use.BASE
            else:
                base = self.instance(max(self.read(node), UNKNOWN))
            if last not in _BASES_WITHOUT_MEMBERS:
                bases.append(base)
        class_.bases = tuple(bases)
        class_.type_parameters = class_.type_parameters or tuple(variables)
