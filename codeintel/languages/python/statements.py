"""Reading Python's control flow, keeping track of what each local may hold."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.python.bindings import BindingReader
from codeintel.languages.reader import Locals
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use


class StatementReader(BindingReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.returns: list[int] = []
        self.abandoned: list[Locals] = []  # this function's locals, wherever it left early
        self.with_prefix = "__"  # of the methods that the `with` being read calls
        self.has_left = False  # the block being read has returned or raised

    def on_expression_statement(self, node: Node) -> int:
        child = node.child(0)
        if child is None or node.child_count > 1:
            return self.read_children(node)
        self.handlers[child.kind_id](self, child)
        if not self.scope and child.type == "call" and self.data.startswith(b"__all__.", child.start_byte):
            self.read_export_call(child)
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        self.returns += [self.read(child) for child in node.named_children]
        self.has_left = True
        return UNKNOWN

    def on_raise_statement(self, node: Node) -> int:
        self.read_children(node)
        self.has_left = True
        return UNKNOWN

    def on_assert_statement(self, node: Node) -> int:
        checks = self.instance_checks
        self.read_children(node)
        if checks != self.instance_checks:
            self.narrow(node.named_children[0], True)
        return UNKNOWN

    def on_delete_statement(self, node: Node) -> int:
        for target in node.named_children:
            if target.type == "subscript":
                container, *_ = [self.read(part) for part in target.named_children]
                self.implicit(container, "__delitem__", target)
            else:
                self.read(target)
        return UNKNOWN

    def _branch(self, block: Node | None, ends: list[Locals]) -> None:
        """Read a block; if control comes out of it, add what its locals then hold to `ends`."""
        self.has_left = False
        if block is not None:
            self.read_children(block)
        if self.has_left:
            self.abandoned.append(self.locals)
        else:
            ends.append(self.locals)

    def _join(self, ends: list[Locals]) -> int:
        self.has_left = not ends
        self.merge_locals(ends)
        return UNKNOWN

    def on_if_statement(self, node: Node) -> int:
        ends: list[Locals] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition")
            if condition is None:
                self._branch(clause.child_by_field_name("body"), ends)
                return self._join(ends)
            checks = self.instance_checks
            self.read(condition)
            narrows = checks != self.instance_checks
            otherwise, self.locals = self.locals, dict(self.locals)
            if narrows:
                self.narrow(condition, True)
            self._branch(clause.child_by_field_name("consequence"), ends)
            self.locals = otherwise
            if narrows:
                self.narrow(condition, False)
        return self._join([*ends, self.locals])

    def on_for_statement(self, node: Node) -> int:
        iterable = self.read_field(node, "right")
        before, target = dict(self.locals), node.child_by_field_name("left")
        if target is not None:
            self.assign(target, self.element(iterable, node, self.data.startswith(b"async", node.start_byte)))
        return self._loop(node, before)

    def on_while_statement(self, node: Node) -> int:
        return self._loop(node, dict(self.locals))

    def _loop(self, node: Node, before: Locals) -> int:
        first_use, entering = len(self.uses), dict(self.locals)
        self.read_field(node, "condition")
        self.read_field(node, "body")
        if self.in_function:
            self._carry_round(entering, first_use)
        self.close_loop(entering, first_use)
        self.merge_locals([self.locals, before])
        self.read_field(node, "alternative")
        self.has_left = False
        return UNKNOWN

    def _carry_round(self, entering: Locals, first_use: int) -> None:
        """A name that a loop reads above its first assignment is the local, not the module's."""
        for name in [name for name in self.locals if name not in entering]:
            early = self._indexes.get((Op.NAME, name, 0, 0))
            if early is not None:
                entering[name] = early
                for at in range(first_use, len(self.uses), 4):
                    if self.uses[at + 1] == early:
                        self.uses[at + 1] = UNKNOWN

    def on_try_statement(self, node: Node) -> int:
        before = dict(self.locals)
        ends: list[Locals] = []
        self._branch(node.child_by_field_name("body"), ends)
        succeeded = self.locals
        self.merge_locals([dict(succeeded), before])
        interrupted = self.locals
        for clause in node.named_children[1:]:
            kind = clause.type
            if kind == "except_clause":
                self.locals = dict(interrupted)
                self._branch(clause, ends)
            elif kind == "else_clause":
                self.locals, ends = succeeded, [end for end in ends if end is not succeeded]
                self._branch(clause, ends)
            elif kind == "finally_clause":
                self.merge_locals(ends or [interrupted])
                self.read_children(clause)
                self.has_left = not ends
                return UNKNOWN
        return self._join(ends)

    def on_as_pattern(self, node: Node) -> int:
        """`except Error as name`."""
        caught, target = node.children[0], node.children[-1]
        classes = self.parts(caught) if caught.type == "tuple" else [caught]
        value = self.union([self.instance(self.read(each)) for each in classes])
        for name in target.named_children:
            self.assign(name, value)
        return value

    def on_with_statement(self, node: Node) -> int:
        self.with_prefix = "__a" if self.data.startswith(b"async", node.start_byte) else "__"
        return self.read_children(node)

    def on_with_item(self, node: Node) -> int:
        item = node.children[0]
        while item.type == "parenthesized_expression" and self.parts(item):
            item = self.parts(item)[0]
        is_named = item.type == "as_pattern"
        manager = self.read(item.children[0] if is_named else item)
        entered = self.implicit(manager, f"{self.with_prefix}enter__", node)
        self.implicit(manager, f"{self.with_prefix}exit__", node)
        for target in item.children[-1].named_children if is_named else ():
            self.assign(target, entered)
        return UNKNOWN

    def on_match_statement(self, node: Node) -> int:
        subjects = node.children_by_field_name("subject")
        for subject in subjects:
            self.read(subject)
        before, body = self.locals, node.child_by_field_name("body")
        ends = [dict(before)]
        for case in self.parts(body) if body else ():
            self.locals = dict(before)
            for pattern in case.named_children:
                if pattern.type == "case_pattern":
                    matched = self._pattern(pattern)
                    if matched > NOTHING and len(subjects) == 1 and self.text(subjects[0]) in before:
                        self.locals[self.text(subjects[0])] = matched
            self.read_field(case, "guard")
            self._branch(case.child_by_field_name("consequence"), ends)
        return self._join(ends)

    def _pattern(self, node: Node) -> int:
        """Bind a case pattern's captures; returns what the subject must be."""
        kind, parts = node.type, self.parts(node)
        if kind == "dotted_name" and len(parts) > 1:
            self._dotted(parts)
        elif kind in ("dotted_name", "splat_pattern"):
            for name in parts:
                self.assign(name, UNKNOWN)
        elif kind == "class_pattern":
            matched = self.instance(self._dotted(self.parts(parts[0])))
            for part in parts[1:]:
                self._pattern(part)
            return matched
        elif kind == "as_pattern":
            matched = self._pattern(parts[0])
            self.assign(parts[-1], matched)
            return matched
        elif kind == "keyword_pattern":
            self.use(self.member(UNKNOWN, self.text(parts[0])), Use.REFERENCE, node)
            for part in parts[1:]:
                self._pattern(part)
        else:
            alternatives = [self._pattern(part) for part in parts]
            return self.union(alternatives) if kind in ("case_pattern", "union_pattern") else UNKNOWN
        return UNKNOWN

    def _dotted(self, names: list[Node]) -> int:
        found = self.on_identifier(names[0], Use.RECEIVER)
        for name in names[1:]:
            found = self.use(self.member(found, self.text(name)), Use.RECEIVER, name)
        return found
