"""Ruby's blocks and control flow."""

from tree_sitter import Node

from codeintel.languages import dynamic
from codeintel.languages.reader import Handler
from codeintel.languages.ruby import expressions
from codeintel.languages.ruby.reader import RubyReader, Self
from codeintel.model.facts import NOTHING, UNKNOWN


def read_block(reader: RubyReader, node: Node, yielded: int = UNKNOWN, self_is: int | None = None) -> int:
    """Read a block, which sees the variables around it and keeps its own to itself."""
    outer = reader.self_is, reader.in_block
    if self_is is not None:
        reader.self_is = self_is
    elif reader.self_is == Self.CLASS and not reader.is_in_method():
        reader.self_is = Self.EITHER
    reader.in_block = True
    before, first_use = reader.locals, len(reader.uses)
    reader.locals = dict(before)
    own = _declare_parameters(reader, node.child_by_field_name("parameters"), yielded)
    body = node.child_by_field_name("body")
    if body and node.type == "lambda":
        body = body.child_by_field_name("body")
    value = reader.read(body) if body else NOTHING
    after = reader.locals
    reader.locals = {name: old if name in own else after.get(name, old) for name, old in before.items()}
    reader.locals.update({name: held for name, held in after.items() if name.startswith("@")})
    reader.close_loop(before, first_use)
    reader.self_is, reader.in_block = outer
    return value


def _declare_parameters(reader: RubyReader, listed: Node | None, yielded: int) -> set[str]:
    if listed is None:
        reader.locals["_1"] = yielded
        return {"_1"}
    names = set()
    waiting = [(each, UNKNOWN if at else yielded) for at, each in enumerate(listed.named_children)]
    for node, value in waiting:
        if node.type == "destructured_parameter":
            waiting += [(each, UNKNOWN) for each in node.named_children]
            continue
        reader.lose(reader.read_field(node, "value"), node)
        name = reader.text(node.child_by_field_name("name") or node)
        reader.locals[name] = reader.named_like(name, value) if node.type == "identifier" else UNKNOWN
        names.add(name)
    return names


def _read_lambda(reader: RubyReader, node: Node) -> int:
    reader.lose(read_block(reader, node), node)
    return UNKNOWN


def _read_body_statement(reader: RubyReader, node: Node) -> int:
    value = NOTHING
    for child in node.named_children:
        found, kind = reader.read(child), child.type
        if kind in ("rescue", "else"):
            value = reader.union((value, found))
        elif kind not in ("ensure", "comment", "heredoc_body"):
            value = found
    return value


def _read_if(reader: RubyReader, node: Node) -> int:
    reader.read_field(node, "condition")
    return reader.union((reader.read_field(node, "consequence"), reader.read_field(node, "alternative")))


def _read_if_modifier(reader: RubyReader, node: Node) -> int:
    reader.read_field(node, "condition")
    before = dict(reader.locals)
    value = reader.read_field(node, "body")
    reader.merge_locals([reader.locals, before])
    return value


def _read_for(reader: RubyReader, node: Node) -> int:
    target, source, *_ = node.named_children
    expressions.assign(reader, target, reader.element_of(dynamic.read_last(reader, source)))
    return dynamic.read_loop(reader, node.named_children[-1])


def _read_rescue(reader: RubyReader, node: Node) -> int:
    caught, variable = node.child_by_field_name("exceptions"), node.child_by_field_name("variable")
    classes = [reader.instance(reader.read(each)) for each in caught.named_children] if caught else []
    if variable:
        expressions.assign(reader, variable.named_children[0], reader.union(classes) if classes else UNKNOWN)
    return reader.read_field(node, "body")


def _read_in_clause(reader: RubyReader, node: Node) -> int:
    pattern = node.child_by_field_name("pattern")
    waiting = [pattern] if pattern else []
    while waiting:
        each = waiting.pop()
        if each.type in ("identifier", "hash_key_symbol"):
            reader.locals.setdefault(reader.text(each), UNKNOWN)
        if each.type not in ("expression_reference_pattern", "interpolation", "lambda"):  # these bind nothing
            waiting += each.named_children
    return reader.read_children(node)


def _read_return(reader: RubyReader, node: Node) -> int:
    values = [reader.read(each) for listed in node.named_children for each in listed.named_children]
    for value in values if len(values) > 1 else ():
        reader.lose(value, node)
    reader.returns.append(UNKNOWN if len(values) > 1 else reader.union(values))
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "lambda block do_block": _read_lambda,
    "parenthesized_statements block_body": dynamic.read_last,
    "then else": dynamic.read_branch,
    "while until while_modifier until_modifier": dynamic.read_loop,
    "body_statement begin": _read_body_statement,
    "if unless elsif conditional": _read_if,
    "if_modifier unless_modifier": _read_if_modifier,
    "for": _read_for,
    "rescue": _read_rescue,
    "in_clause match_pattern test_pattern": _read_in_clause,
    "return": _read_return,
}
