"""Ruby's calls and blocks, and the calls that name what they run."""

from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.ruby.expressions import ExpressionReader, Self
from codeintel.languages.ruby.names import SINGLETON
from codeintel.languages.words import words
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Mark

_ITERATORS = words("""
    each each_with_index each_with_object reverse_each find_each map map! collect collect! flat_map select
    select! filter filter_map reject reject! detect find find_all any? all? none? sum count sort_by
    sort_by! group_by index_by min_by max_by partition delete_if
""")
_SENDING = frozenset(("send", "__send__", "public_send", "try", "try!"))
_LOOKING_UP = _SENDING | {"method", "public_method", "instance_method", "const_get"}
_RETURNING_RECEIVER = frozenset(("freeze", "dup", "clone", "tap", "presence", "itself", "reload"))
_CHANGING_SELF = words("instance_eval instance_exec class_eval class_exec module_eval module_exec")
_ENQUEUING = words("perform_later perform_now perform_async perform_in perform_at perform_inline")
_SPREADING = frozenset(("pair", "splat_argument", "hash_splat_argument", "forward_argument"))


class CallReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.in_block = False
        self.method = 0  # the method whose namesake `super` calls

    def read_declaration(self, name: str, node: Node, arguments: Sequence[Node]) -> int | None:
        """The value of a call that defines or loads something; None for any other call."""
        return None

    def names_in(self, arguments: Sequence[Node]) -> list[tuple[str, Node]]:
        return [(name, node) for node in arguments if (name := self.literal_name(node))]

    def options_in(self, arguments: Sequence[Node]) -> dict[str, Node]:
        pairs = (node.named_children for node in arguments if node.type == "pair")
        return {self.text(pair[0]).strip(":"): pair[-1] for pair in pairs}

    def own_method(self, name: str) -> int:
        is_constructor = name == "new" and self.class_ and self.self_is == Self.CLASS
        return self.self_class() if is_constructor else super().own_method(name)

    def on_call(self, node: Node) -> int:
        field = node.child_by_field_name
        receiver_node, name_node, listed = field("receiver"), field("method"), field("arguments")
        name = self.text(name_node) if name_node else "call"
        arguments = listed.named_children if listed else []
        if (receiver_node is None or name == "describe") and (
            declared := self.read_declaration(name, node, arguments)
        ) is not None:
            return declared
        receiver = self._read_receiver(receiver_node, name) if receiver_node else self.on_self(node)
        is_own = receiver_node is None or receiver_node.type == "self"
        site = name_node or node
        yielded = self.element_of(receiver) if name in _ITERATORS else receiver if name == "tap" else UNKNOWN

        if name in _LOOKING_UP and arguments:
            self._look_up(name, receiver, arguments[0], is_own)
        if receiver_node:
            self._note_deferred(name, receiver_node, site)
        if name == "super" and receiver_node is None:
            callee = self._overridden()
        elif name == "new" and not is_own:
            callee = receiver
        else:
            callee = self.own_method(name) if is_own else self.method_of(receiver, name)
        values, is_spread = self._read_arguments(arguments, yielded)
        result = self.use(self.call(callee, values, (SPREAD,) * is_spread), Use.CALL, site)
        if block := field("block"):
            outer = self.class_
            if name in _CHANGING_SELF and not is_own:
                self.class_ = 0
            self.read_block(block, yielded)
            self.class_ = outer
        if name == "class" and not arguments:
            return self.expression(Op.TYPE_OF, receiver)
        if name == "raise" and values and self.expressions[values[0]][0] == Op.NAME:
            self.call_somehow(values[0], site)
        return NOTHING if name == "raise" else receiver if name in _RETURNING_RECEIVER else result

    def _note_deferred(self, name: str, receiver: Node, site: Node) -> None:
        """What is called on the class of a job or a mailer is run on an instance of it."""
        is_job = name in _ENQUEUING
        if not is_job and self.data.find(b"Mailer", receiver.start_byte, receiver.start_byte + 80) < 0:
            return
        options = receiver.child_by_field_name("method")
        if options and self.text(options) in ("set", "with"):
            receiver = receiver.child_by_field_name("receiver") or receiver
        path = self.constant_path(receiver)
        if path and (is_job or path.endswith("Mailer")):
            method = self.member(self.instance(self.constant(path)), "perform" if is_job else name)
            self.use(method, Use.MENTION, site)

    def _read_receiver(self, node: Node, method: str) -> int:
        path = self.constant_path(node) if method == "new" else None
        return self.constant(path) if path else self.read(node)

    def _read_arguments(self, nodes: Sequence[Node], yielded: int) -> tuple[list[int], bool]:
        """The positional arguments, and one more for any others: keywords may make up a last hash."""
        values, is_spread = [], False
        for node in nodes:
            kind = node.type
            if (
                kind == "block_argument"
                and node.named_children
                and (name := self.literal_name(node.named_children[0]))
            ):
                self.call_somehow(self.member(yielded, name), node)
                continue
            value = self.read(node)
            if kind in _SPREADING:
                is_spread = True
            elif not is_spread and kind not in ("block_argument", "comment", "heredoc_body"):
                values.append(value)
        return ([*values, UNKNOWN] if is_spread else values), is_spread

    def _look_up(self, how: str, receiver: int, wanted: Node, is_own: bool) -> None:
        name = self.literal_name(wanted)
        if name is None:
            is_spelled = wanted.type in ("string", "delimited_symbol") and self.note_built_name(
                ["*" if part.type == "interpolation" else self.text(part) for part in wanted.named_children],
                wanted,
            )
            if not is_spelled:
                self.mark(Mark.DYNAMIC, "*", wanted)
        elif how == "const_get":
            self.use(self.member(UNKNOWN, name), Use.REFERENCE, wanted)
        elif how == "instance_method":
            self.use(self.member(self.instance(receiver), name), Use.REFERENCE, wanted)
        else:
            method = self.own_method(name) if is_own else self.method_of(receiver, name)
            if how in _SENDING:
                self.call_somehow(method, wanted)
            else:
                self.use(method, Use.REFERENCE, wanted)

    def _overridden(self) -> int:
        if not self.method:
            return UNKNOWN
        method = self.definitions[self.method]
        method.flags |= Flag.OVERRIDE
        if not self.class_:
            return self.member(UNKNOWN, method.name)
        key = SINGLETON + method.name if method.flags & Flag.CLASS_BOUND else method.name
        return self.member(self.expression(Op.SUPER, self.class_), key)

    def on_super(self, node: Node) -> int:
        return self.call_somehow(self._overridden(), node)

    # Blocks

    def read_block(self, node: Node, yielded: int = UNKNOWN, self_is: int | None = None) -> int:
        """Read a block, which sees the variables around it and keeps its own to itself."""
        outer = self.self_is, self.in_block
        if self_is is not None:
            self.self_is = self_is
        elif self.self_is == Self.CLASS and not self.is_in_method():
            self.self_is = Self.EITHER
        self.in_block = True
        before, first_use = self.locals, len(self.uses)
        self.locals = dict(before)
        own = self._declare_parameters(node.child_by_field_name("parameters"), yielded)
        body = node.child_by_field_name("body")
        if body and node.type == "lambda":
            body = body.child_by_field_name("body")
        value = self.read(body) if body else NOTHING
        after = self.locals
        self.locals = {name: old if name in own else after.get(name, old) for name, old in before.items()}
        self.locals.update({name: held for name, held in after.items() if name[0] == "@"})
        self.close_loop(before, first_use)
        self.self_is, self.in_block = outer
        return value

    def _declare_parameters(self, listed: Node | None, yielded: int) -> set[str]:
        if listed is None:
            self.locals["_1"] = yielded
            return {"_1"}
        names = set()
        waiting = [(each, UNKNOWN if at else yielded) for at, each in enumerate(listed.named_children)]
        for node, value in waiting:
            if node.type == "destructured_parameter":
                waiting += [(each, UNKNOWN) for each in node.named_children]
                continue
            self.read_field(node, "value")
            name = self.text(node.child_by_field_name("name") or node)
            self.locals[name] = self.named_like(name, value) if node.type == "identifier" else UNKNOWN
            names.add(name)
        return names

    def on_lambda(self, node: Node) -> int:
        self.read_block(node)
        return UNKNOWN

    on_block = on_do_block = on_lambda
