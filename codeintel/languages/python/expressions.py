"""Reading Python expressions."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.facts import NOTHING, SPREAD, UNKNOWN, Op, Use
from codeintel.languages.python.names import AWAITED, FIXTURE
from codeintel.languages.reader import Reader, kind_id
from graphstore.model import Mark

_NAME_OR_PATH = re.compile(rb"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)*")
_DOTTED_NAME = re.compile(rb"[A-Za-z_][\w.]*")
_PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[a-z]|\{[^{}]*\}")
_LONGEST_NAME = 200
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_ATTRIBUTE_FUNCTIONS = ("getattr", "hasattr", "setattr", "delattr")
# Calls whose arguments say more than their types do.
_TELLING_CALLS = frozenset(
    {*_ATTRIBUTE_FUNCTIONS, "super", "type", "isinstance", "cast", "object", "getfixturevalue", "usefixtures"}
    | {"globals", "import_module", "__import__", "getmembers", "dir", "vars", "attrgetter", "methodcaller"}
)
_STAR = ord("*")
_COLLECTING_METHODS = frozenset({"append", "add", "appendleft", "insert", "extend", "update", "setdefault"})

# A dotted name: its root, the local that this was, its expression, the receivers that it uses, its last name.
_Chain = tuple[str, int | None, int, list[int], str]
_Access = tuple[int, int, str]  # an expression, and the line and text of its last name


def _under_star(splat: Node) -> Node:
    """The grammar sometimes reads `*a.b()` as `(*a).b()`, which is not Python."""
    return splat.children[-1]


@lru_cache(maxsize=4096)
def _keyword(before_value: bytes) -> str:
    return re.split(rb"[\s=#\\]", before_value, maxsplit=1)[0].decode()


class ExpressionReader(Reader):
    __slots__ = (
        *("identifier", "attribute", "keyword_argument", "extras", "splats", "argument_list"),
        *("chains", "plain_strings", "string", "number", "symbols", "class_", "yields", "instance_checks"),
    )

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.identifier = kind_id(grammar, "identifier")
        self.attribute = kind_id(grammar, "attribute")
        self.keyword_argument = kind_id(grammar, "keyword_argument")
        self.extras = {kind_id(grammar, kind) for kind in ("comment", "line_continuation")}
        self.splats = {kind_id(grammar, kind) for kind in ("list_splat", "dictionary_splat")}
        self.argument_list = kind_id(grammar, "argument_list")
        self.chains: dict[bytes, _Chain] = {}  # most attributes repeat, and text is cheaper than nodes
        self.plain_strings: set[bytes] = set()
        self.string = self.library_instance("str")
        self.number = self.library_instance("int")
        self.symbols: set[int] = set()  # expressions that a local name holds but that are definitions
        self.class_ = 0  # the class whose method is being read
        self.yields: list[int] = []
        self.instance_checks = 0

    def assign(self, target: Node, value: int) -> None:
        raise NotImplementedError

    def read_type(self, node: Node) -> int:
        raise NotImplementedError

    def parts(self, node: Node) -> list[Node]:
        """The children that are neither punctuation nor comments."""
        return [child for child in node.named_children if not child.is_extra]

    def either(self, one: int, other: int) -> int:
        both = self.union((one, other))
        if both > NOTHING and (one in self.symbols or other in self.symbols):
            self.symbols.add(both)
        return both

    # Names and members

    def name(self, name: str) -> int:
        local = self.locals.get(name)
        return self.expression(Op.NAME, name) if local is None else local

    def on_identifier(self, node: Node, use: int = Use.REFERENCE) -> int:
        name = self.data[node.start_byte : node.end_byte].decode()
        found = self.locals.get(name)
        if found is None:
            found = self.expression(Op.NAME, name)
        elif found not in self.symbols:
            return found
        self.uses += (self.owner, found, use, node.start_point[0] + 1)
        return found

    def _dotted_name(self, node: Node, end: int) -> _Access | None:
        """Read the start of a node if it is no more than a dotted name, recording its receivers' uses."""
        start = node.start_byte
        text = self.data[start:end] if end - start < _LONGEST_NAME else b""
        chain = self.chains.get(text)
        if chain is None or self.locals.get(chain[0]) != chain[1]:
            if not _DOTTED_NAME.fullmatch(text):
                return None
            chain = self.chains[text] = self._chain(text.decode())
        line = node.start_point[0] + 1
        for receiver in chain[3]:
            self.uses += (self.owner, receiver, Use.RECEIVER, line)
        return chain[2], line, chain[4]

    def _chain(self, dotted: str) -> _Chain:
        names = dotted.split(".")
        root = name = names.pop(0)
        local = self.locals.get(root)
        found = self.expression(Op.NAME, root) if local is None else local
        receivers = []
        for name in names:
            if found != local or local in self.symbols:
                receivers.append(found)
            found = self._attribute(found, name)
        return root, local, found, receivers, name

    def _attribute(self, receiver: int, name: str) -> int:
        if name == "__class__":
            return self.expression(Op.TYPE_OF, receiver)
        return self.expression(Op.MEMBER, receiver, name)

    def _access_by_parts(self, node: Node) -> _Access:
        receiver_node, name_node = node.child(0), node.child(node.child_count - 1)
        assert receiver_node is not None and name_node is not None
        kind = receiver_node.kind_id
        if kind in self.splats:
            receiver_node = _under_star(receiver_node)
            kind = receiver_node.kind_id
        if kind == self.identifier:
            receiver = self.on_identifier(receiver_node, Use.RECEIVER)
        elif kind == self.attribute:
            receiver = self.on_attribute(receiver_node, Use.RECEIVER)
        else:
            receiver = self.handlers[kind](self, receiver_node)
        name = self.data[name_node.start_byte : name_node.end_byte].decode()
        return self._attribute(receiver, name), name_node.start_point[0] + 1, name

    def on_attribute(self, node: Node, use: int = Use.REFERENCE) -> int:
        found, line, _ = self._dotted_name(node, node.end_byte) or self._access_by_parts(node)
        self.uses += (self.owner, found, use, line)
        return found

    def is_literal(self, index: int) -> bool:
        """Whether it is an instance of one of the library's classes, whose members are none of ours."""
        op, class_, _, _ = self.expressions[index]
        return op == Op.INSTANCE and self.expressions[class_][0] == Op.LIBRARY

    def implicit(self, receiver: int, method: str, node: Node) -> int:
        """A call that the syntax makes; returns its result."""
        if receiver <= NOTHING:
            return UNKNOWN
        callee = self.member(receiver, method)
        if not self.is_literal(receiver):
            self.use(callee, Use.IMPLICIT, node)
        return self.expression(Op.CALL, callee, (), ())

    def element(self, iterable: int, node: Node, is_async: bool = False) -> int:
        iterator = self.implicit(iterable, "__aiter__" if is_async else "__iter__", node)
        return self.implicit(iterator, "__anext__" if is_async else "__next__", node)

    def on_subscript(self, node: Node) -> int:
        value_node, *keys = node.named_children
        container = self.read(value_node)
        for key in keys:
            self.read(key)
        item = self.implicit(container, "__getitem__", node)
        kind = keys[0].type if keys else ""
        if kind == "slice":
            return container
        if kind == "integer" and (position := self.text(keys[0])).isdecimal() and len(position) < 3:
            return self.expression(Op.COMPONENT, container, int(position), item)
        return item

    # Calls

    def on_call(self, node: Node, use: int = Use.CALL) -> int:
        argument_list = node.child(node.child_count - 1)
        assert argument_list is not None
        callee, line, name = self._dotted_name(node, argument_list.start_byte) or self._callee(
            node, argument_list
        )
        arguments, names = self._arguments(argument_list)
        call = self.expression(Op.CALL, callee, arguments, names)
        if use == Use.DECORATE:
            self.uses += (self.owner, callee, use, line)
        self.uses += (self.owner, call, Use.CALL, line)
        if name in _TELLING_CALLS:
            return (
                self._telling_call(name, callee, arguments[: len(arguments) - len(names)], argument_list)
                or call
            )
        if (
            name in _COLLECTING_METHODS
            and arguments
            and (function := node.children[0]).kind_id == self.attribute
        ):
            self.collect(function.children[0], UNKNOWN if name in ("extend", "update") else arguments[-1])
        return call

    def _callee(self, call: Node, argument_list: Node) -> _Access:
        function = call.child(0)
        assert function is not None
        if function.kind_id in self.splats:
            function = _under_star(function)
        if function.kind_id == self.attribute:
            return self._access_by_parts(function)
        if function.kind_id == self.identifier:
            return self.name(self.text(function)), function.start_point[0] + 1, self.text(function)
        return self.read(function), argument_list.start_point[0] + 1, ""

    def _arguments(self, node: Node) -> tuple[tuple[int, ...], tuple[str, ...]]:
        count = node.named_child_count
        if not count:
            return (), ()
        if node.kind_id != self.argument_list:
            return (self.read(node),), ()
        handlers, data = self.handlers, self.data
        arguments: tuple[int, ...] = ()
        names: tuple[str, ...] = ()
        # Fetching one child costs a fraction of listing them, but each fetch starts from the first.
        children: Iterable[Any] = map(node.named_child, range(count)) if count < 8 else node.named_children
        for child in children:
            kind = child.kind_id
            if kind == self.keyword_argument:
                value = child.child(child.child_count - 1)
                names += (_keyword(data[child.start_byte : value.start_byte]),)
                arguments += (handlers[value.kind_id](self, value),)
            elif kind not in self.extras:
                arguments += (handlers[kind](self, child),)
                if names or data[child.start_byte] == _STAR:
                    names += (SPREAD,)
        return arguments, names

    def collect(self, container: Node, item: int) -> None:
        """`container` now holds `item` too."""
        raise NotImplementedError

    def _telling_call(self, name: str, callee: int, arguments: Sequence[int], argument_list: Node) -> int:
        """The call's value where it is better known than from the callee; else UNKNOWN."""
        nodes = self.parts(argument_list)[: len(arguments)] if argument_list.type == "argument_list" else []
        op = self.expressions[callee][0]
        if name == "super" and op == Op.NAME and self.class_:
            return self.expression(Op.SUPER, self.class_, self._skipped_to(arguments, nodes))
        if name == "type" and op == Op.NAME and len(nodes) == 1:
            return self.expression(Op.TYPE_OF, arguments[0])
        if name == "isinstance":
            self.instance_checks += 1
        elif name == "cast" and len(nodes) == 2:
            return self.expression(Op.FIRST, (self.read_type(nodes[0]), arguments[1]))
        elif name in ("getfixturevalue", "usefixtures"):
            fixtures = [self.request_fixture(text, node) for node in nodes if (text := self.constant(node))]
            return fixtures[0] if fixtures else UNKNOWN
        elif name in (*_ATTRIBUTE_FUNCTIONS, "object") and len(nodes) > 1:
            if name != "object" or op == Op.MEMBER:  # mock.patch.object
                return self._named_attribute(name, arguments, nodes[1])
        elif name in ("import_module", "__import__") and nodes and (text := self.constant(nodes[0])):
            return (
                self.use(self.expression(Op.IMPORT, text), Use.IMPORT, nodes[0])
                if text[0] != "."
                else UNKNOWN
            )
        elif name in ("attrgetter", "methodcaller"):
            self.use_words(
                " ".join(filter(None, map(self.constant, nodes))), argument_list.start_point[0] + 1
            )
        elif name == "getmembers" or (op == Op.NAME and name in ("globals", "dir", "vars")):
            self.mark(Mark.DYNAMIC, "*", argument_list)
        return UNKNOWN

    def _skipped_to(self, arguments: Sequence[int], nodes: list[Node]) -> int:
        """The class in `super(Class, self)`, if it is not the method's own."""
        is_own = not nodes or self.text(nodes[0]) == self.definitions[self.class_].name
        return UNKNOWN if is_own else arguments[0]

    def _named_attribute(self, function: str, arguments: Sequence[int], name_node: Node) -> int:
        name = self.constant(name_node)
        if name is None:
            if function == "getattr":
                self.mark(Mark.DYNAMIC, self.name_pattern(name_node), name_node)
            return UNKNOWN
        found = self.member(arguments[0], name)
        if function != "getattr":
            self.use(found, Use.MENTION, name_node)
            return UNKNOWN
        # With a default, a module's lack of the name is no fault.
        self.use(found if len(arguments) == 2 else self.member(UNKNOWN, name), Use.REFERENCE, name_node)
        if len(arguments) > 2:
            self.use(found, Use.MENTION, name_node)
        return self.union([found, *arguments[2:3]])

    def request_fixture(self, name: str, node: Node) -> int:
        fixture = self.expression(Op.NAME, FIXTURE + name, self.owner)
        return self.call(self.use(fixture, Use.MENTION, node))

    # Strings

    def constant(self, node: Node) -> str | None:
        """The text of a plain string."""
        if node.type != "string" or node.child_count != 3:
            return None
        content = node.children[1]
        return self.text(content) if content.type == "string_content" else None

    def name_pattern(self, node: Node) -> str:
        """A glob for the names that a computed string can be."""
        kind = node.type
        if kind == "string":
            pieces = [self.text(c) if c.type == "string_content" else "*" for c in node.children[1:-1]]
            return _PLACEHOLDER.sub("*", "".join(pieces))
        if kind == "binary_operator":
            left, operator, right = node.children[0], node.children[1].type, node.children[-1]
            return self.name_pattern(left) + (self.name_pattern(right) if operator == "+" else "")
        if kind == "call" and (function := node.children[0]).type == "attribute":
            return self.name_pattern(function.children[0]) if function.children[0].type == "string" else "*"
        if kind == "identifier":
            return self.assigned_pattern(self.text(node))
        return "*"

    def assigned_pattern(self, name: str) -> str:
        raise NotImplementedError

    def on_string(self, node: Node) -> int:
        quoted = self.data[node.start_byte : node.end_byte]
        if quoted in self.plain_strings:
            return self.string
        if quoted[0] not in b"\"'":
            for child in node.named_children if b"{" in quoted else ():
                if child.type == "interpolation":
                    self.read_children(child)
        elif len(quoted) < _LONGEST_NAME and _NAME_OR_PATH.fullmatch(quoted, 1, len(quoted) - 1):
            text = quoted[1:-1].decode()
            if "." in text or ":" in text:
                self._mention(text.replace(":", ".").split("."), node)
            else:
                self.strings.add(text)
                self.plain_strings.add(quoted)
        return self.string

    def _mention(self, segments: list[str], node: Node) -> None:
        """A dotted path, which may name a symbol: in a setting, a mock or an entry point."""
        self.strings.update(segments)
        found = self.expression(Op.IMPORT, segments[0])
        for segment in segments[1:]:
            found = self.member(found, segment)
        self.use(found, Use.MENTION, node)

    def on_concatenated_string(self, node: Node) -> int:
        pieces = [self.constant(child) for child in self.parts(node)]
        text = "".join(filter(None, pieces))
        if None not in pieces and "." in text and _NAME_OR_PATH.fullmatch(text.encode()):
            self._mention(text.replace(":", ".").split("."), node)
        else:
            self.read_children(node)
        return self.string

    # Literals and operators

    def on_integer(self, node: Node) -> int:
        return self.number

    on_float = on_true = on_false = on_integer

    def on_none(self, node: Node) -> int:
        return NOTHING

    on_comment = on_line_continuation = on_ellipsis = on_none

    def _items(self, node: Node) -> list[int]:
        handlers, extras, data = self.handlers, self.extras, self.data
        items = []
        for child in node.named_children:
            if (kind := child.kind_id) not in extras:
                item = handlers[kind](self, child)
                items.append(UNKNOWN if data[child.start_byte] == _STAR else item)
        return items

    def on_list(self, node: Node) -> int:
        return self.library_instance("list", self.union(self._items(node)))

    def on_set(self, node: Node) -> int:
        return self.library_instance("set", self.union(self._items(node)))

    def on_tuple(self, node: Node) -> int:
        items = self._items(node)
        if len(items) > 8:
            return self.library_instance("Sequence", self.union(items))
        return self.library_instance("tuple", *items)

    on_expression_list = on_tuple

    def on_dictionary(self, node: Node) -> int:
        keys, values = [], []
        for child in node.named_children:
            if child.type == "pair":
                key, value = child.child(0), child.child(child.child_count - 1)
                assert key is not None and value is not None
                keys.append(self.read(key))
                values.append(self.read(value))
            else:
                values.append(self.read(child))
        return self.library_instance("dict", self.union(keys), self.union(values))

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.union(self._items(node))

    def on_boolean_operator(self, node: Node) -> int:
        left, right = node.children[0], node.children[-1]
        checks = self.instance_checks
        first = self.read(left)
        if checks == self.instance_checks:
            return self.union((first, self.read(right)))
        is_and = any(child.type == "and" for child in node.children)
        return self.union((first, self._read_narrowed(right, left, is_and)))

    def on_conditional_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.read_children(node)
        checks = self.instance_checks
        self.read(parts[1])
        if checks == self.instance_checks:
            return self.union((self.read(parts[0]), self.read(parts[2])))
        return self.union((self._read_narrowed(parts[0], parts[1], True), self.read(parts[2])))

    def on_binary_operator(self, node: Node) -> int:
        children = node.children
        left, right = self.read(children[0]), self.read(children[-1])
        if left == self.string or left == self.number == right:
            return left
        return self.combined(left, right)

    def combined(self, left: int, right: int) -> int:
        """Operators mostly give back the kind of thing that they were given."""
        return self.union((left, right if self.is_literal(left) and self.is_literal(right) else UNKNOWN))

    def on_comparison_operator(self, node: Node) -> int:
        children = node.children
        if len(children) == 3 and children[1].type in ("in", "not in"):
            self.read(children[0])
            self.implicit(self.read(children[2]), "__contains__", node)
        else:
            self.read_children(node)
        return self.number

    def on_await(self, node: Node) -> int:
        return self.expression(Op.UNWRAP, self.union(self._items(node)), AWAITED)

    def on_yield(self, node: Node) -> int:
        value = self.union(self._items(node))
        is_from = node.child_count > 1 and node.children[1].type == "from"
        self.yields.append(self.element(value, node) if is_from else value)
        return UNKNOWN

    def on_named_expression(self, node: Node) -> int:
        value = self.read(node.children[-1])
        self.assign(node.children[0], value)
        return value

    # Scopes within an expression

    def on_lambda(self, node: Node) -> int:
        outer = self.locals
        inner = dict(outer)
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            self.read_field(parameter, "value")
            name = (
                parameter
                if parameter.kind_id == self.identifier
                else parameter.named_child(0)
                if parameter.named_child_count
                else None
            )
            if name is not None:
                inner[self.text(name)] = UNKNOWN
        self.locals = inner
        result = self.read_field(node, "body")
        self.locals = outer
        return self.library_instance("Callable", result)

    def _comprehension(self, node: Node, container: str) -> int:
        outer = self.locals
        self.locals = dict(outer)
        body, *clauses = self.parts(node) or [node]
        bound: set[str] = set()
        for clause in clauses:
            left = clause.child_by_field_name("left") if clause.type == "for_in_clause" else None
            if left is None:
                checks = self.instance_checks
                self.read(clause)
                if checks != self.instance_checks and clause.named_child_count:
                    self.narrow(clause.named_children[0], True)
                continue
            iterable = self.union([self.read(each) for each in clause.children_by_field_name("right")])
            self._bind_loop_names(
                left, self.element(iterable, clause, clause.children[0].type == "async"), bound
            )
        items = (
            [self.read(part) for part in self.parts(body)]
            if body.type == "pair"
            else [self.read(body)]
            if clauses
            else []
        )
        # Only a walrus binds outside the comprehension.
        for name in self.locals.keys() - outer.keys() - bound:
            outer[name] = self.locals[name]
        self.locals = outer
        return self.library_instance(container, *items)

    def _bind_loop_names(self, target: Node, value: int, bound: set[str]) -> None:
        if target.kind_id == self.identifier:
            bound.add(self.text(target))
            self.locals[self.text(target)] = value
        else:
            for part, component in self.unpack(target, value):
                self._bind_loop_names(part, component, bound)

    def unpack(self, pattern: Node, value: int) -> list[tuple[Node, int]]:
        """Each target within a pattern, with what it gets."""
        kind, parts = pattern.type, self.parts(pattern)
        if kind in ("list_splat_pattern", "list_splat"):
            return [(part, UNKNOWN) for part in parts]
        if kind == "parenthesized_expression" or (kind == "tuple_pattern" and pattern.child_count == 3):
            return [(part, value) for part in parts]
        if kind not in _PATTERNS:
            return []
        if value <= NOTHING or any("splat" in part.type for part in parts):
            return [(part, UNKNOWN) for part in parts]
        element = self.call(self.member(self.call(self.member(value, "__iter__")), "__next__"))
        return [(part, self.expression(Op.COMPONENT, value, at, element)) for at, part in enumerate(parts)]

    def on_list_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "list")

    def on_set_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "set")

    def on_dictionary_comprehension(self, node: Node) -> int:
        return self._comprehension(node, "dict")

    def on_generator_expression(self, node: Node) -> int:
        return self._comprehension(node, "Iterator")

    # isinstance

    def _read_narrowed(self, node: Node, condition: Node, holds: bool) -> int:
        before = dict(self.locals)
        self.narrow(condition, holds)
        value = self.read(node)
        self.locals |= before
        return value

    def narrow(self, condition: Node, holds: bool) -> None:
        """Give locals the types that they must have if the condition has this outcome."""
        kind, parts = condition.type, self.parts(condition)
        if kind in ("not_operator", "parenthesized_expression") and parts:
            self.narrow(parts[0], holds == (kind != "not_operator"))
        elif kind == "boolean_operator":
            if holds == any(child.type == "and" for child in condition.children):
                for part in parts:
                    self.narrow(part, holds)
        elif kind == "call" and holds and self.text(parts[0]) == "isinstance":
            arguments = self.parts(parts[-1])
            if len(arguments) == 2 and (name := self.text(arguments[0])) in self.locals:
                classes = self.parts(arguments[1]) if arguments[1].type == "tuple" else arguments[1:]
                self.locals[name] = self.union([self.read_type(each) for each in classes])
