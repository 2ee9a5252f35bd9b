"""What Python's nodes add to a fingerprint: a literal counts by its value, however it is spelled."""

import ast
import re
import warnings
from typing import Final

from tree_sitter import Node

_NO_CODE: Final = frozenset({"comment", "line_continuation", ";"})
_LITERALS: Final = frozenset({"string", "concatenated_string", "integer", "float"})
_PLAIN_STRING: Final = re.compile(rb"""(['"])([^\\'"]*)\1""")
_EXAMPLE: Final = re.compile(rb">>>.*(?:\n[ \t]*\S.*)*")
_ESCAPED_QUOTE: Final = re.compile(rb"""(\\\\)|\\(['"])""")


def token(node: Node, data: bytes) -> bytes | None:
    kind = node.type
    if kind == "identifier":
        return None
    if kind in _NO_CODE:
        return b""
    if kind in _LITERALS:
        return _value(data[node.start_byte : node.end_byte])
    if kind == "," and node.parent and node.parent.type in ("import_from_statement", "with_clause"):
        return b""
    if kind == "argument_list" and node.child_count == 2 and node.parent:
        return b"" if node.parent.type == "class_definition" else None
    if kind in ("string_start", "string_end"):
        return bytes(sorted(data[node.start_byte : node.end_byte].rstrip(b"\"'").lower()))
    if kind == "string_content":
        return b'"' + _ESCAPED_QUOTE.sub(rb"\1\2", data[node.start_byte : node.end_byte])
    if kind == "expression_statement" and node.child_count == 1 and node.children[0].type == "string":
        text = data[node.start_byte : node.end_byte]
        if text.lstrip(b"rRuU")[:1] in b"\"'":  # a docstring, of which only the examples are run
            return b" ".join(b" ".join(_EXAMPLE.findall(text.rstrip(b"\"'"))).split())
    return None


def _value(text: bytes) -> bytes | None:
    """None for an f-string, whose parts are code."""
    if plain := _PLAIN_STRING.fullmatch(text):
        return b'"' + plain[2]
    if text.isdigit():
        return text
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            value = ast.literal_eval(f"({text.decode()})")
        return b'"' + value.encode() if isinstance(value, str) else repr(value).encode()
    except (SyntaxError, ValueError, RecursionError):
        return None
