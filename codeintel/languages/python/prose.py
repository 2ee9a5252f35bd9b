"""The comments and docstrings of a Python file that a program reads."""

import ast
import re
import warnings
from collections.abc import Callable
from typing import Final

from tree_sitter import Node

_METADATA: Final = rb"(?m)^# /// [\w-]+\r?\n(?:#(?: .*|\r)?\n)*# ///"  # PEP 723
# What a docstring is taken from; nothing, for the module's own.
_READ: Final = rb"(?:([\w)\]]+)\.)?\b__doc__\b(?!\s*=[^=])|\bgetdoc\(\s*(?:\w+\.)*(\w+)"
# These make a help text, or a tool's description for a model, of the docstring.
_SHOWS_IT: Final = rb"@(?:\w+\.)*(?:command|group|callback|\w*tool|prompt|resource|task)\b"
_GIVEN_TO: Final = rb"\b(?:typer\.run|Fire|command\([^()]*\)|dispatch_command)\(\s*(\w+)"


def prose_in_use(data: bytes) -> Callable[[Node], bool]:
    blocks = [found.span() for found in re.finditer(_METADATA, data)] if b"# /// " in data else []
    read = names_read(data)
    if b"typer" in data or b"Fire" in data or b"argh" in data:
        read.update(re.findall(_GIVEN_TO, data))
    # Through a variable, the docstring may be that of any of the file's definitions.
    is_open = any(
        not re.search(rb"\b(?:def|class|import) %b\b" % re.escape(name), data) for name in read if name
    )
    is_open |= (
        b"ply" in data and re.search(rb"\b(?:from|import) ply\b", data) is not None
    )  # its grammar rules

    def is_in_use(node: Node) -> bool:
        if node.type == "comment":
            return any(start <= node.start_byte < end for start, end in blocks)
        if node.type != "expression_statement" or node.children[0].type != "string" or not node.parent:
            return False
        if (holder := node.parent.parent) is None:
            return b"" in read
        if (name := holder.child_by_field_name("name")) is None:
            return False
        heading = (
            data[(holder.parent or holder).start_byte : holder.start_byte] if _is_decorated(holder) else b""
        )
        return is_open or data[name.start_byte : name.end_byte] in read or bool(re.search(_SHOWS_IT, heading))

    return is_in_use


def names_read(data: bytes) -> set[bytes]:
    """Those whose docstring the code reads. The empty one stands for its own module."""
    return (
        {b"".join(each) for each in re.findall(_READ, data)}
        if b"__doc__" in data or b"getdoc" in data
        else set()
    )


def line_reading(text: str, name: str) -> int:
    found = re.search(rf"\b{re.escape(name)}\.__doc__|getdoc\(", text)
    return text.count("\n", 0, found.start() if found else 0) + 1


def changed_docstrings(before: bytes, after: bytes) -> set[str]:
    """The names of their definitions. The empty one stands for the module."""
    return {name for name, _ in _docstrings(before) ^ _docstrings(after)}


def _docstrings(data: bytes) -> set[tuple[str, str | None]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            nodes = ast.walk(ast.parse(data))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    holders = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
    return {
        (getattr(each, "name", ""), ast.get_docstring(each)) for each in nodes if isinstance(each, holders)
    }


def _is_decorated(definition: Node) -> bool:
    return definition.parent is not None and definition.parent.type == "decorated_definition"
