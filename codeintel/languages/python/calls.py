"""Reading Python's calls, some of which name what they use."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from tree_sitter import Node

from codeintel.languages.python.access import Access, AccessReader, under_star
from codeintel.languages.python.names import FIXTURE
from codeintel.model.facts import SPREAD, UNKNOWN, Op, Use
from codeintel_graphstore.model import Mark

_ATTRIBUTE_FUNCTIONS = ("getattr", "hasattr", "setattr", "delattr")
# Calls whose arguments say more than their types do.
_TELLING_CALLS = frozenset(
    {*_ATTRIBUTE_FUNCTIONS, "super", "type", "isinstance", "cast", "object", "getfixturevalue", "usefixtures"}
    | {"globals", "import_module", "__import__", "getmembers", "dir", "vars", "attrgetter", "methodcaller"}
)
STAR = ord("*")
_COLLECTING_METHODS = frozenset({"append", "add", "appendleft", "insert", "extend", "update", "setdefault"})


@lru_cache(maxsize=4096)
def _keyword(before_value: bytes) -> str:
    return re.split(rb"[\s=#\\]", before_value, maxsplit=1)[0].decode()


class CallReader(AccessReader):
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

    def _callee(self, call: Node, argument_list: Node) -> Access:
        function = call.child(0)
        assert function is not None
        if function.kind_id in self.splats:
            function = under_star(function)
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
                if names or data[child.start_byte] == STAR:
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
