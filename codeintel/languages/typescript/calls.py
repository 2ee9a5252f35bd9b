"""Reading calls, among them those that load modules."""

import re

from tree_sitter import Node

from codeintel.languages.typescript.expressions import bare
from codeintel.languages.typescript.functions import FunctionReader
from codeintel.languages.typescript.names import GLOB, WHOLE
from codeintel.linking.classes import ALL_METHODS
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use
from codeintel_graphstore.model import Kind, Mark

_LOADERS = frozenset({b"require", b"import", b"jest.requireActual", b"vi.importActual"})
_PATH_TAKERS = frozenset({b"require.resolve", b"jest.mock", b"jest.doMock", b"vi.mock", b"vi.doMock", b"URL"})
_GLOBBERS = frozenset({b"import.meta.glob", b"import.meta.globEager", b"require.context"})
_SPIES = frozenset(
    {b"jest.spyOn", b"vi.spyOn", b"sinon.stub", b"sinon.spy", b"mock.method", b"t.mock.method"}
)
_INHERITS = frozenset({b"inherits", b"util.inherits", b"Object.setPrototypeOf"})
_SPECIAL = _LOADERS | _PATH_TAKERS | _GLOBBERS | _SPIES | _INHERITS
_LONGEST_SPECIAL = max(map(len, _SPECIAL))
_CALLEE = re.compile(rb"(?:new )?([\w$.]+)(?:<[^()\n]*>)?\(")
# Calling one of these runs nothing that we could name.
_UNTRACEABLE = (Op.UNKNOWN, Op.NOTHING, Op.PARAMETER, Op.GENERIC)


class CallReader(FunctionReader):
    def on_call_expression(self, node: Node, use: int = Use.CALL) -> int:
        children = node.children
        function, argument_list = children[0], children[-1]
        if len(children) > 2:
            for child in children[1:-1]:
                self.read(child)
            if function.type == "await_expression":  # the grammar reads `await f<T>()` as `(await f)<T>()`
                return self.awaited(self._call(function.children[-1], argument_list, use))
        return self._call(function, argument_list, use)

    def _call(self, function: Node, argument_list: Node, use: int) -> int:
        start, end = function.start_byte, function.end_byte
        spelled = self.data[start:end] if end - start <= _LONGEST_SPECIAL else b""
        if spelled in _SPECIAL and (value := self._special(spelled, argument_list)) is not None:
            return value
        site, kind = function, function.kind_id
        if kind == self.identifier:
            callee = self.name(self.data[start:end].decode())
        elif kind == self.member_expression:
            receiver, name, site = self.access(function)
            callee = self.expression(Op.MEMBER, receiver, name)
            if name in ("call", "apply", "bind"):
                return self._call_indirectly(receiver, name, argument_list, site)
        else:
            callee = self._read_callee(function)
        call = self._read_arguments(callee, argument_list)
        if call:
            self.uses += (self.owner, callee if use else call, use, site.start_point[0] + 1)
        return call

    def _read_callee(self, node: Node) -> int:
        if node.type == "super":
            return self.member(self.super, "constructor") if self.super else UNKNOWN
        first_use = len(self.uses)
        callee = self.read(node)
        if len(self.uses) > first_use and self.uses[-3:-1] == [callee, Use.REFERENCE]:  # as in `f!()`
            del self.uses[-4:]
        inner = bare(node)
        index = inner.child_by_field_name("index")
        if index is not None and index.type != "number" and self.constant(index) is None:
            self._call_by_computed_name(inner.children[0], self.pattern(index))
        return callee

    def _call_by_computed_name(self, receiver: Node, pattern: str) -> None:
        is_own = bare(receiver).type == "this"
        if is_own or pattern.strip("*"):
            self.mark(Mark.DYNAMIC, pattern, receiver)
        value = self.this if is_own else self.locals.get(self.text(bare(receiver)))
        if value and pattern == "*":
            self.use(self.member(value, ALL_METHODS), Use.MENTION, receiver)

    def _read_arguments(self, callee: int, node: Node | None) -> int:
        """The call, or UNKNOWN if it can lead nowhere."""
        is_traceable = self.expressions[callee][0] not in _UNTRACEABLE
        arguments: list[int] = []
        spread_at = None
        children = [] if node is None else node.named_children
        handlers, functions = self.handlers, self.function_kinds
        for child in children:
            kind = child.kind_id
            if kind in functions:
                context = (callee, tuple(arguments), len(children)) if is_traceable else None
                arguments.append(self.read_lambda(child, context))
            elif kind != self.comment:
                if spread_at is None and kind == self.spread_element:
                    spread_at = len(arguments)
                arguments.append(handlers[kind](self, child))
        if not is_traceable:
            return UNKNOWN
        if node is not None and node.kind_id == self.template_string:
            spread_at = 0
        if spread_at is not None:
            return self.call(callee, (*arguments[:spread_at], UNKNOWN), (SPREAD,))
        return self.expression(Op.CALL, callee, tuple(arguments), ())

    def _call_indirectly(self, function: int, name: str, argument_list: Node, site: Node) -> int:
        """`f.call(...)` calls `f`, unless that is an object with a method of this name."""
        as_method = self.use(self._read_arguments(self.member(function, name), argument_list), Use.CALL, site)
        if name == "bind":
            return self.expression(Op.FIRST, (as_method, self.opaque(function)))
        if function <= NOTHING:
            return as_method
        direct = self.use(self.call(function, (UNKNOWN,), (SPREAD,)), Use.CALL, site)
        return self.expression(Op.FIRST, (as_method, direct))

    def on_new_expression(self, node: Node) -> int:
        constructor, argument_list = (
            node.child_by_field_name("constructor"),
            node.child_by_field_name("arguments"),
        )
        if constructor is None:
            return self.read_children(node)
        if constructor.kind_id == self.identifier:
            class_ = self.name(self.text(constructor))
            if argument_list is not None and self.text(constructor) == "URL":
                self._special(b"URL", argument_list)
        elif constructor.kind_id == self.member_expression:
            receiver, name, constructor = self.access(constructor)
            class_ = self.member(receiver, name)
            if name == "constructor":
                class_ = self.expression(Op.TYPE_OF, receiver)
        else:
            class_ = self._read_callee(constructor)
        type_arguments = self.read_type_arguments(node.child_by_field_name("type_arguments"))
        call = self._read_arguments(class_, argument_list)
        if not call:
            return UNKNOWN
        self.use(call, Use.CALL, constructor)
        instance = self.instance(class_, *type_arguments)
        return instance if type_arguments else self.expression(Op.FIRST, (call, instance))

    def decorate(self, decorator: Node) -> None:
        node = decorator.children[-1]
        if node.type == "call_expression":
            self.on_call_expression(node, Use.DECORATE)
        elif node.kind_id == self.member_expression:
            self.on_member_expression(node, Use.DECORATE)
        else:
            value = self.name(self.text(node)) if node.kind_id == self.identifier else self.read(node)
            self.use(value, Use.DECORATE, node)

    # Calls that mean more than a call

    def _special(self, spelled: bytes, argument_list: Node) -> int | None:
        """The call's value, or None if it is yet to be read as an ordinary one."""
        nodes = [child for child in argument_list.named_children if not child.is_extra]
        if not nodes:
            return None
        if spelled in _LOADERS:
            return self._load(nodes[0], is_promised=b"import" in spelled)
        if spelled in _GLOBBERS:
            self._load_matching(nodes[0], "/*" if spelled == b"require.context" else "")
        elif spelled in _PATH_TAKERS:
            specifier = self.constant(nodes[0])
            if specifier and (spelled != b"URL" or specifier[0] == "."):
                self.use(self.expression(Op.IMPORT, specifier), Use.IMPORT, nodes[0])
        elif len(nodes) > 1 and spelled in _INHERITS:
            self.inherit(self.text(nodes[0]), self.text(nodes[1]))
        elif len(nodes) > 1 and (name := self.constant(nodes[1])):
            self.use(self.member(self.dotted(self.text(nodes[0])), name), Use.MENTION, nodes[1])
        return None

    def guess_value(self, node: Node) -> int:
        """What a call or construction gives, for the callbacks in it that use its result."""
        found = _CALLEE.match(self.data, node.start_byte)
        if found is None or node.named_child_count < 2 or node.children[-1].start_byte != found.end() - 1:
            return UNKNOWN
        return self.call(self.dotted(found[1].decode()), (UNKNOWN,), (SPREAD,))

    def dotted(self, text: str) -> int:
        """The value of a dotted name, without using it."""
        if not re.fullmatch(r"[\w$.]+", text):
            return UNKNOWN
        head, *members = text.split(".")
        value = self.name(head)
        for member in members:
            value = self.instance(value) if member == "prototype" else self.member(value, member)
        return value

    def inherit(self, derived: str, base: str) -> None:
        class_ = self.definitions[self.definition_in(self.locals.get(derived.removesuffix(".prototype")))]
        instance = self.instance(self.dotted(base.removesuffix(".prototype")))
        if class_.kind == Kind.CLASS and instance not in class_.bases:
            class_.bases += (instance,)

    def _load(self, node: Node, is_promised: bool) -> int:
        specifier = self.constant(node)
        if specifier is None:
            self.read(node)
            self._load_matching(node, "")
            return UNKNOWN
        module = self.import_module(specifier, node)
        value = module if is_promised else self.required(module)
        self.let_escape(module, node.start_point[0] + 1)
        return self.library_instance("Promise", value) if is_promised else value

    def import_module(self, specifier: str, node: Node) -> int:
        module = self.use(self.expression(Op.IMPORT, specifier), Use.IMPORT, node)
        self.modules[module] = module
        self.symbols.add(module)
        self.import_lines[module] = node.start_point[0] + 1
        return module

    def required(self, module: int) -> int:
        value = self.member(module, WHOLE)
        self.modules[value] = module
        self.symbols.add(value)
        return value

    def _load_matching(self, node: Node, suffix: str) -> None:
        for each in node.named_children if node.type == "array" else [node]:
            pattern = self.pattern(each) + suffix
            if pattern[:1] in ("", "*"):
                self.mark(Mark.DYNAMIC, "*", each)
            elif pattern[0] != "!":
                modules = self.use(self.expression(Op.IMPORT, GLOB + pattern), Use.IMPORT, each)
                self.use(modules, Use.REFERENCE, each)  # this holds for files named like tests too
                self.let_escape(modules, each.start_point[0] + 1)
