"""Reading Python's control flow, keeping track of what each local may hold."""

from tree_sitter import Node

from codeintel.languages.python import access, bindings, imports
from codeintel.languages.python.annotations import narrow
from codeintel.languages.python.reader import PythonReader, parts_of
from codeintel.languages.reader import Handler, Locals
from codeintel.model.facts import NOTHING, UNKNOWN, Move, Use


def _read_expression_statement(reader: PythonReader, node: Node) -> int:
    child = node.child(0)
    if child is None or node.child_count > 1:
        return reader.read_children(node)
    reader.handlers[child.kind_id](reader, child)
    if not reader.scope and child.type == "call" and reader.data.startswith(b"__all__.", child.start_byte):
        imports.export(reader, child.children[-1])  # as in `__all__.extend([...])`
    return UNKNOWN


def _read_return(reader: PythonReader, node: Node) -> int:
    reader.returns += [reader.read(child) for child in node.named_children]
    reader.has_left = True
    return UNKNOWN


def _read_raise(reader: PythonReader, node: Node) -> int:
    reader.lose_children(node)
    reader.has_left = True
    return UNKNOWN


def _read_assert(reader: PythonReader, node: Node) -> int:
    checks = reader.instance_checks
    reader.read_children(node)
    if checks != reader.instance_checks:
        narrow(reader, node.named_children[0], True)
    return UNKNOWN


def _read_delete(reader: PythonReader, node: Node) -> int:
    for target in node.named_children:
        if target.type == "subscript":
            container, *_ = [reader.read(part) for part in target.named_children]
            reader.implicit(container, "__delitem__", target)
        else:
            reader.read(target)
    return UNKNOWN


def _branch(reader: PythonReader, block: Node | None, ends: list[Locals]) -> None:
    """Read a block; if control comes out of it, add what its locals then hold to `ends`."""
    reader.has_left = False
    if block is not None:
        reader.read_children(block)
    if reader.has_left:
        reader.abandoned.append(reader.locals)
    else:
        ends.append(reader.locals)


def _join(reader: PythonReader, ends: list[Locals]) -> int:
    reader.has_left = not ends
    reader.merge_locals(ends)
    return UNKNOWN


def _read_if(reader: PythonReader, node: Node) -> int:
    ends: list[Locals] = []
    for clause in (node, *node.children_by_field_name("alternative")):
        condition = clause.child_by_field_id(reader.fields["condition"])
        if condition is None:
            _branch(reader, clause.child_by_field_id(reader.fields["body"]), ends)
            return _join(reader, ends)
        checks = reader.instance_checks
        reader.read(condition)
        narrows = checks != reader.instance_checks
        otherwise, reader.locals = reader.locals, dict(reader.locals)
        if narrows:
            narrow(reader, condition, True)
        _branch(reader, clause.child_by_field_id(reader.fields["consequence"]), ends)
        reader.locals = otherwise
        if narrows:
            narrow(reader, condition, False)
    return _join(reader, [*ends, reader.locals])


def _read_for(reader: PythonReader, node: Node) -> int:
    iterable = reader.read_field(node, "right")
    before, target = dict(reader.locals), node.child_by_field_id(reader.fields["left"])
    if target is not None:
        bindings.assign(
            reader, target, reader.element(iterable, node, reader.data.startswith(b"async", node.start_byte))
        )
    return _loop(reader, node, before)


def _read_while(reader: PythonReader, node: Node) -> int:
    return _loop(reader, node, dict(reader.locals))


def _loop(reader: PythonReader, node: Node, before: Locals) -> int:
    first_use, entering = len(reader.uses), dict(reader.locals)
    reader.read_field(node, "condition")
    reader.read_field(node, "body")
    if reader.in_function:
        reader.carry_round(entering, first_use)
    reader.close_loop(entering, first_use)
    reader.merge_locals([reader.locals, before])
    reader.read_field(node, "alternative")
    reader.has_left = False
    return UNKNOWN


def _read_try(reader: PythonReader, node: Node) -> int:
    before = dict(reader.locals)
    ends: list[Locals] = []
    _branch(reader, node.child_by_field_id(reader.fields["body"]), ends)
    succeeded = reader.locals
    reader.merge_locals([dict(succeeded), before])
    interrupted = reader.locals
    for clause in node.named_children[1:]:
        kind = clause.type
        if kind == "except_clause":
            reader.locals = dict(interrupted)
            _branch(reader, clause, ends)
        elif kind == "else_clause":
            reader.locals, ends = succeeded, [end for end in ends if end is not succeeded]
            _branch(reader, clause, ends)
        elif kind == "finally_clause":
            reader.merge_locals(ends or [interrupted])
            reader.read_children(clause)
            reader.has_left = not ends
            return UNKNOWN
    return _join(reader, ends)


def _read_as_pattern(reader: PythonReader, node: Node) -> int:
    """`except Error as name`."""
    caught, target = node.children[0], node.children[-1]
    classes = parts_of(caught) if caught.type == "tuple" else [caught]
    value = reader.union([reader.instance(reader.read(each)) for each in classes])
    for name in target.named_children:
        bindings.assign(reader, name, value)
    return value


def _read_with(reader: PythonReader, node: Node) -> int:
    reader.with_prefix = "__a" if reader.data.startswith(b"async", node.start_byte) else "__"
    return reader.read_children(node)


def _read_with_item(reader: PythonReader, node: Node) -> int:
    item = node.children[0]
    while item.type == "parenthesized_expression" and parts_of(item):
        item = parts_of(item)[0]
    is_named = item.type == "as_pattern"
    manager = reader.read(item.children[0] if is_named else item)
    entered = reader.enter(manager, reader.with_prefix, node)
    for target in item.children[-1].named_children if is_named else ():
        reader.move(manager, Move.RETYPED, entered, node)
        bindings.assign(reader, target, entered)
    return UNKNOWN


def _read_match(reader: PythonReader, node: Node) -> int:
    subjects = node.children_by_field_name("subject")
    for subject in subjects:
        reader.lose(reader.read(subject), subject)  # patterns capture it
    before, body = reader.locals, node.child_by_field_id(reader.fields["body"])
    ends = [dict(before)]
    for case in parts_of(body) if body else ():
        reader.locals = dict(before)
        for pattern in case.named_children:
            if pattern.type == "case_pattern":
                matched = _pattern(reader, pattern)
                if matched > NOTHING and len(subjects) == 1 and reader.text(subjects[0]) in before:
                    reader.locals[reader.text(subjects[0])] = matched
        reader.read_field(case, "guard")
        _branch(reader, case.child_by_field_id(reader.fields["consequence"]), ends)
    return _join(reader, ends)


def _pattern(reader: PythonReader, node: Node) -> int:
    """Bind a case pattern's captures; returns what the subject must be."""
    kind, parts = node.type, parts_of(node)
    if kind == "dotted_name" and len(parts) > 1:
        _dotted(reader, parts)
    elif kind in ("dotted_name", "splat_pattern"):
        for name in parts:
            bindings.assign(reader, name, UNKNOWN)
    elif kind == "class_pattern":
        matched = reader.instance(_dotted(reader, parts_of(parts[0])))
        for part in parts[1:]:
            _pattern(reader, part)
        return matched
    elif kind == "as_pattern":
        matched = _pattern(reader, parts[0])
        bindings.assign(reader, parts[-1], matched)
        return matched
    elif kind == "keyword_pattern":
        reader.use(reader.member(UNKNOWN, reader.text(parts[0])), Use.REFERENCE, node)
        for part in parts[1:]:
            _pattern(reader, part)
    else:
        alternatives = [_pattern(reader, part) for part in parts]
        return reader.union(alternatives) if kind in ("case_pattern", "union_pattern") else UNKNOWN
    return UNKNOWN


def _dotted(reader: PythonReader, names: list[Node]) -> int:
    found = access.read_identifier(reader, names[0], Use.RECEIVER)
    for name in names[1:]:
        found = reader.use(reader.member(found, reader.text(name)), Use.RECEIVER, name)
    return found


HANDLERS: dict[str, Handler] = {
    "expression_statement": _read_expression_statement,
    "return_statement": _read_return,
    "raise_statement": _read_raise,
    "assert_statement": _read_assert,
    "delete_statement": _read_delete,
    "if_statement": _read_if,
    "for_statement": _read_for,
    "while_statement": _read_while,
    "try_statement": _read_try,
    "as_pattern": _read_as_pattern,
    "with_statement": _read_with,
    "with_item": _read_with_item,
    "match_statement": _read_match,
}
