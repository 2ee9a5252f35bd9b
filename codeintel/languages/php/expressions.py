"""PHP's expressions and statements."""

import re
from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.dynamic import DynamicReader
from codeintel.languages.php.comments import tags_of
from codeintel.languages.php.names import CLASS_CONSTANT, CONSTANT, ELEMENT, FUNCTION, ITEM, PROPERTY
from codeintel.languages.php.types import TypeReader
from codeintel.languages.scoped import kinds
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Op, Use
from codeintel_graphstore.model import Mark

_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_STRINGS = ("string", "encapsed_string")
_NAME_IN_STRING = re.compile(r"[\\\w]+(?:(?:::|@)\w+)?|::\w+")
_SEPARATOR = re.compile(r"\\|::|@")
_NOT_A_NAME = re.compile(rb"""['"][^'"]*[ </]""")
_LONGEST_NAME = 200
_NAMES_SOMETHING = re.compile(
    r"define|class_alias|call_user_func(_array)?|array_(map|filter|reduce|walk)|u[ak]?sort|preg_replace_callback|ob_start"
    r"|\w+_(handler|register|function)|add_(action|filter|shortcode)"
)


def _operator(node: Node) -> str:
    return (node.child_by_field_name("operator") or node).type


class ExpressionReader(TypeReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self._unpacking = kinds(grammar, "variadic_unpacking")
        self._literals: set[bytes] = set()  # that have been seen

    # Variables

    def on_variable_name(self, node: Node) -> int:
        return self.locals.get(self.text(node), UNKNOWN)

    def on_name(self, node: Node) -> int:
        return self.use(self.function_or_constant(self.text(node), CONSTANT), Use.REFERENCE, node)

    on_qualified_name = on_relative_name = on_name

    def assign_property(self, name: str, value: int, node: Node) -> None:
        """Note what `$this->name` is given."""

    def assign(self, target: Node, value: int) -> None:
        kind = target.type
        if kind == "variable_name":
            name = self.text(target)
            self.locals[name] = self.locals.pop(f"@{name}", value)
        elif kind in ("list_literal", "by_ref", "pair"):
            for each in target.named_children:
                self.assign(each, value if kind == "by_ref" else UNKNOWN)
        else:
            self.read(target)
            holder, *rest = target.named_children or [target]
            if kind == "member_access_expression" and self.text(holder) == "$this":
                self.assign_property(self.text(rest[-1]), value, target)

    def on_assignment_expression(self, node: Node) -> int:
        value = self.read_field(node, "right")
        self.assign(node.named_children[0], value)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> int:
        target, value = node.named_children[0], self.read_field(node, "right")
        if _operator(node) != "??=":
            return self.read(target)
        value = self.union((self.read(target), value))
        self.assign(target, value)
        return value

    def on_comment(self, node: Node) -> int:
        """`/** @var Foo $x */` holds for the variable, and for the next assignment to it."""
        if self.data.find(b"@var", node.start_byte, node.end_byte) >= 0:
            for type_, variable in (tag.type_and_variable() for tag in tags_of(self.text(node))):
                if variable and (value := self.documented_type(type_, node)) > NOTHING:
                    self.locals[f"${variable}"] = self.locals[f"@${variable}"] = value
        return UNKNOWN

    def on_static_variable_declaration(self, node: Node) -> int:
        self.read_field(node, "value")
        return UNKNOWN

    # Members

    def read_class(self, node: Node) -> int:
        """What stands before `::`, or after `new` or `instanceof`."""
        return self.class_named(self.text(node)) if node.type in _NAMES else self.read(node)

    def _read_scope(self, node: Node) -> int:
        class_ = self.read_class(node)
        return self.use(class_, Use.RECEIVER, node) if self.expressions[class_][0] == Op.NAME else class_

    def on_member_access_expression(self, node: Node) -> int:
        holder, *_, name = node.named_children
        receiver = self.read(holder)
        if name.type != "name":
            self.read(name)
            return UNKNOWN
        return self.use(self.member(receiver, PROPERTY + self.text(name)), Use.REFERENCE, name)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_scoped_property_access_expression(self, node: Node) -> int:
        scope, *_, name = node.named_children
        return self.use(
            self.member(self._read_scope(scope), PROPERTY + self.text(name)[1:]), Use.REFERENCE, name
        )

    def on_class_constant_access_expression(self, node: Node) -> int:
        scope, *_, name = node.named_children
        class_, written = self._read_scope(scope), self.text(name)
        if written == "class":
            return class_
        return self.use(self.member(class_, CLASS_CONSTANT + written), Use.REFERENCE, name)

    def on_subscript_expression(self, node: Node) -> int:
        holder, *_ = [self.read(child) for child in node.named_children]
        return self._implicitly(holder, ITEM, node)

    def _implicitly(self, receiver: int, method: str, node: Node) -> int:
        if receiver <= NOTHING:
            return UNKNOWN
        return self.call(self.use(self.member(receiver, method), Use.IMPLICIT, node))

    # Calls

    def read_call(self, callee: int, listed: Node | None, site: Node) -> int:
        values: list[int] = []
        names: list[str] = []
        for argument in listed.named_children if listed else ():
            parts = argument.named_children
            if len(parts) > 1:
                parts = [each for each in parts if not each.is_extra]
            if not parts:
                if argument.type == "variadic_placeholder":
                    return self.use(callee, Use.REFERENCE, site)
                continue
            kind = parts[-1].kind_id
            values.append(self.handlers[kind](self, parts[-1]))
            if len(parts) > 1:
                names.append(self.text(parts[0]))
            elif names or kind in self._unpacking:
                names.append(SPREAD)
        return self.use(self.call(callee, values, names), Use.CALL, site)

    def _call_method(self, receiver: int, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        if name.type == "name":
            callee = self.member(receiver, self.text(name))
        else:
            callee = UNKNOWN
            self._read_computed_name(name)
        return self.read_call(callee, node.child_by_field_name("arguments"), name)

    def _read_computed_name(self, node: Node) -> None:
        marks = len(self.marks)
        self.read(node)
        if len(self.marks) == marks:
            self.mark(Mark.DYNAMIC, "*", node)

    def on_member_call_expression(self, node: Node) -> int:
        return self._call_method(self.read_field(node, "object"), node)

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> int:
        scope = node.named_children[0]
        if self.class_ and self.parent_class == UNKNOWN and self.text(scope) == "parent":  # in a trait
            return self._call_method(self.expression(Op.SUPER, self.class_), node)
        return self._call_method(self._read_scope(scope), node)

    def read_special_call(self, function: str, arguments: Sequence[Node], node: Node) -> None:
        """Read what a call of one of PHP's own functions declares."""

    def on_function_call_expression(self, node: Node) -> int:
        function, *_, listed = node.named_children
        if function.type not in _NAMES:
            return self.read_call(self.read(function), listed, node)
        name = self.text(function)
        bare = name.lstrip("\\")
        if _NAMES_SOMETHING.fullmatch(bare):
            arguments = [each.named_children[-1] for each in listed.named_children if each.named_children]
            self.read_special_call(bare, arguments, node)
            # A hook's first argument is its own name.
            for argument in arguments[bare.startswith("add_") :] if bare != "define" else ():
                if callback := self.literal(argument):
                    self.use(self.name(FUNCTION + callback.replace("\\", ":")), Use.MENTION, argument)
        return self.read_call(self.function_or_constant(name, FUNCTION), listed, node)

    def on_object_creation_expression(self, node: Node) -> int:
        class_, *rest = [each for each in node.named_children if not each.is_extra]
        if class_.type == "anonymous_class":
            return self.read(class_)
        return self.read_call(self.read_class(class_), rest[-1] if rest else None, node)

    def on_array_creation_expression(self, node: Node) -> int:
        elements = node.named_children
        values = [self.read_last(each) if each.child_count else UNKNOWN for each in elements]
        if len(values) == len(("object", "method")) and all(each.child_count == 1 for each in elements):
            self._read_callable(values[0], elements[0].children[0], elements[1].children[0])
        return UNKNOWN

    def _read_callable(self, receiver: int, holder: Node, method: Node) -> None:
        """`[$this, 'save']`, if that is what the array is."""
        is_own = self.text(holder) in ("$this", "__CLASS__", "self::class", "static::class")
        if is_own and self.class_:
            receiver = self.expression(Op.SELF, self.class_)
        name = self.literal(method)
        if name and name.isidentifier() and holder.type not in _STRINGS:
            self.use(self.member(receiver, name), Use.REFERENCE if is_own else Use.MENTION, method)
        elif is_own and method.type == "variable_name":
            self.mark(Mark.DYNAMIC, "*", method)

    # Strings

    def literal(self, node: Node) -> str | None:
        """The text of a string that could be a name."""
        if node.type not in _STRINGS or node.end_byte - node.start_byte > _LONGEST_NAME:
            return None
        text = self.text(node)[1:-1].replace("\\\\", "\\").lstrip("\\")
        return text if _NAME_IN_STRING.fullmatch(text) else None

    def on_string(self, node: Node) -> int:
        text = self.data[node.start_byte : node.end_byte]
        if b" " not in text and text not in self._literals:
            self._literals.add(text)
            if name := self.literal(node):
                self.strings.add(_SEPARATOR.sub(".", name))
        return UNKNOWN

    def on_encapsed_string(self, node: Node) -> int:
        if self.data.find(b"$", node.start_byte, node.end_byte) < 0:
            return self.on_string(node)
        self.note_built_name(self._pieces(node), node)
        return self.read_children(node)

    def _pieces(self, node: Node) -> list[str]:
        if node.type not in _STRINGS:
            return ["*"]
        return [
            self.text(each) if each.type in ("string_content", "escape_sequence") else "*"
            for each in node.named_children
        ]

    def on_binary_expression(self, node: Node) -> int:
        operator = _operator(node)
        left, *_, right = node.named_children
        if operator == ".":
            return self._read_concatenation(node)
        value = self.read(left)
        if operator == "instanceof":
            tested = self.instance(self._read_scope(right))
            if left.type == "variable_name" and value != self.locals.get("$this"):
                self.locals[self.text(left)] = self.union((value, tested))
            return UNKNOWN
        other = self.read(right)
        return self.union((value, other)) if operator == "??" else UNKNOWN

    def _read_concatenation(self, node: Node) -> int:
        operands, rest = [], node
        while rest.type == "binary_expression" and _operator(rest) == ".":
            rest, *_, last = rest.named_children
            operands.append(last)
        operands = [rest, *reversed(operands)]
        for operand in operands:
            self.read(operand)
        if node.end_byte - node.start_byte < _LONGEST_NAME and not _NOT_A_NAME.match(
            self.data, node.start_byte
        ):
            self.note_built_name([piece for each in operands for piece in self._pieces(each)], node)
        return UNKNOWN

    def on_require_expression(self, node: Node) -> int:
        strings = re.findall(r"""['"]([^'"$]+\.php)['"]""", self.text(node))
        if strings:
            ups = "../" * self.text(node).count("dirname") if "__DIR__" in self.text(node) else ""
            self.use(self.expression(Op.IMPORT, ups + strings[-1].lstrip("/")), Use.IMPORT, node)
        return self.read_children(node)

    on_require_once_expression = on_include_expression = on_include_once_expression = on_require_expression

    # Control flow

    on_parenthesized_expression = on_clone_expression = DynamicReader.read_last
    on_compound_statement = on_colon_block = DynamicReader.read_branch
    on_case_statement = on_default_statement = DynamicReader.read_branch
    on_while_statement = on_do_statement = on_for_statement = DynamicReader.read_loop
    on_text = on_text_interpolation = on_nowdoc = on_string_content = on_integer = DynamicReader.skip
    on_named_label_statement = on_goto_statement = on_declare_directive = DynamicReader.skip

    def on_if_statement(self, node: Node) -> int:
        for child in node.named_children:
            if child.type in ("expression_statement", "else_clause", "else_if_clause"):
                self.read_branch(child)
            else:
                self.read(child)
        return UNKNOWN

    def on_null(self, _: Node) -> int:
        return NOTHING

    on_boolean = on_null

    def on_conditional_expression(self, node: Node) -> int:
        values = [self.read(child) for child in node.named_children if not child.is_extra]
        return self.union(values[-2:])

    def on_foreach_statement(self, node: Node) -> int:
        source, target, *body = [each for each in node.named_children if not each.is_extra]
        element = self._implicitly(self.read(source), ELEMENT, source)
        if target.type == "pair":
            key, *_, target = target.named_children
            self.assign(key, UNKNOWN)
        before, first_use = dict(self.locals), len(self.uses)
        self.assign(target, element)
        before.pop(self.text(target), None)
        for statement in body:
            self.read(statement)
        self.close_loop(before, first_use)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        caught = self.read_type(node.child_by_field_name("type"))
        if variable := node.child_by_field_name("name"):
            self.assign(variable, caught)
        return self.read_field(node, "body")

    def on_return_statement(self, node: Node) -> int:
        self.returned.append(self.read_last(node))
        return UNKNOWN

    def on_yield_expression(self, node: Node) -> int:
        self.returned.append(UNKNOWN)
        return self.read_children(node)
