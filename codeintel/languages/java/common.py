"""What reading Java and reading Kotlin have in common."""

import re
from typing import Final

from tree_sitter import Node

from codeintel.languages.common_syntax import defined_in
from codeintel.languages.conventions import REFLECTS
from codeintel.languages.java.annotations import NAMED_METHOD, NAMING_METHODS, UNRECORDED
from codeintel.languages.java.names import CALL, FULL, TYPE, VALUE, package_key
from codeintel.languages.lexical import PACKAGE, WILDCARD, add_import
from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import Op, Use
from codeintel_graphstore.model import Flag, Kind, Mark

_LOOKING_UP: Final = frozenset({"getMethod", "getDeclaredMethod", "getField", "getDeclaredField"})
_LISTING: Final = frozenset({"getMethods", "getDeclaredMethods", "getFields", "getDeclaredFields"})
REFLECTION: Final = _LOOKING_UP | _LISTING
_LAST_WORD: Final = re.compile(r"\w+$")
_MAY_EMBED: Final = re.compile(r"[.$#(]")  # far quicker to rule out
_NAME_IN_EXPRESSION: Final = re.compile(r"(?<=[\w)][.$#])\w+|\b\w+(?=\()")


def read_package(reader: ScopedReader, name: Node) -> str:
    package = _dotted(reader, name)
    add_import(reader, PACKAGE, package)
    return package


def _dotted(reader: ScopedReader, node: Node) -> str:
    return "".join(reader.text(node).replace("`", "").split())


def import_name(reader: ScopedReader, target: Node, name: str, node: Node) -> None:
    dotted = _dotted(reader, target)
    add_import(reader, name or dotted.rpartition(".")[2], dotted)
    if name == WILDCARD:
        reader.mark(Mark.OPENED, dotted, node)
    else:
        reader.use(reader.expression(Op.NAME, FULL + dotted), Use.IMPORT, node)


def publish(reader: ScopedReader, package: str, index: int, *keys: str, is_local: bool = False) -> None:
    """Make a definition known by name: in its block, its class, or its package."""
    definition = reader.definitions[index]
    itself = reader.expression(Op.DEFINITION, index)
    is_local = is_local or reader.definitions[definition.parent].kind not in (Kind.CLASS, Kind.MODULE)
    for prefix in keys:
        if is_local:
            reader.declare(prefix + definition.name, itself)
        else:
            reader.bind(definition.parent, prefix + definition.name, itself)
    if not definition.parent and definition.kind == Kind.CLASS and reader.path.endswith(".txt"):
        reader.bind(0, definition.name, itself)  # in the library stub: Op.LIBRARY takes a bare name
    elif not definition.parent:
        reader.provides.append((index, package_key(package, definition.name)))
    elif definition.flags & Flag.FIXTURE and not is_local:
        reader.uses += (definition.parent, itself, Use.REFERENCE, definition.line)
    elif definition.flags & Flag.TEST:
        _run_inside_outer_classes(reader, definition.parent)


def _run_inside_outer_classes(reader: ScopedReader, index: int) -> None:
    """The set-up of the classes round a nested class runs before each of its tests."""
    class_ = reader.definitions[index]
    if reader.definitions[class_.parent].kind == Kind.CLASS:
        reader.uses += (index, reader.expression(Op.DEFINITION, class_.parent), Use.REFERENCE, class_.line)
        _run_inside_outer_classes(reader, class_.parent)


def note_functional_method(reader: ScopedReader, index: int) -> None:
    """Note the method that a lambda would implement."""
    if reader.definitions[index].flags & Flag.INTERFACE:
        own = [(at, each) for at, each in defined_in(reader, index) if each.flags & Flag.ABSTRACT]
        abstract = [at for at, each in own if each.name not in ("equals", "toString")]
        if len(abstract) == 1:
            reader.bind(index, CALL, reader.expression(Op.DEFINITION, abstract[0]))


def annotate(reader: ScopedReader, dotted: str, text: str, node: Node) -> None:
    """Record an annotation of the current owner."""
    name = dotted.rpartition(".")[2]
    if name.startswith("Suppress") and '"unused"' in text.lower():
        reader.mark(Mark.DECORATOR, f'{name}("unused")', node)  # its author knows of a use that tools miss
    elif name not in UNRECORDED:
        reader.use_type(TYPE + dotted, node, Use.DECORATE)
    if name in NAMING_METHODS:
        named = NAMED_METHOD.findall(text)
        if not named and name == "MethodSource":
            named = [("", reader.definitions[reader.owner].name)]
        for class_, method in named:
            holder = reader.expression(Op.NAME, TYPE + class_.replace("$", "."), reader.class_)
            own = reader.expression(Op.NAME, method, reader.class_)
            reader.use(reader.member(holder, method) if class_ else own, Use.MENTION, node)


def reflect(reader: ScopedReader, method: str, receiver: int, arguments: list[Node], node: Node) -> None:
    """A call such as `getMethod(...)`, which finds members by name."""
    if method in _LISTING or not arguments:
        reader.mark(Mark.DYNAMIC, "*", node)
        return
    first = reader.text(arguments[0])
    literal = first[1:].partition('"')[0].partition("$")[0] if first[0] == '"' else ""
    if first != f'"{literal}"':
        reader.mark(Mark.DYNAMIC, literal + "*", node)
        return
    op, _, class_, _ = reader.expressions[receiver]
    if op == Op.INSTANCE and class_:
        key = VALUE + literal if method.endswith("Field") else literal
        reader.use(reader.member(class_[0], key), Use.MENTION, node)


def note_class_literal(reader: ScopedReader, written: str, node: Node) -> None:
    """Whatever is handed the class may look through its members. A logger only wants its name."""
    start, end = reader.data.rfind(b"\n", 0, node.start_byte) + 1, reader.data.find(b"\n", node.end_byte)
    if (name := _LAST_WORD.search(written)) and b"Logger" not in reader.data[start : max(end, node.end_byte)]:
        reader.mark(Mark.SIGN, REFLECTS + name[0], node)


def embedded_names(string: str) -> list[str]:
    """Expression languages, pointcuts and class names for a loader all stand in strings."""
    return _NAME_IN_EXPRESSION.findall(string) if _MAY_EMBED.search(string) else []
