"""Tokens for comparing two versions of a file. They tell apart more than a stored fingerprint does.

Users have fingerprints in tracked files, so `Tokenizer` can't change. What it wrongly takes for
formatting is added here, as marks.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Final

from tree_sitter import Node

from codeintel.languages.python.prose import prose_in_use
from codeintel.languages.tokens import Span, Tokenizer
from codeintel.linking.language import Language

_MARK: Final = b"\x05"
# Comments that the system, a compiler or a bundler obeys.
_DIRECTIVE: Final = re.compile(
    rb"#!/|#\s*(?:-\*-.*)?(?:frozen[-_]string[-_]literal|shareable_constant_value|cython):"
    rb"|/[/*]+\s*(?:@ts-(?:ignore|expect-error|nocheck|check)|@vite-ignore|webpack[A-Z]\w+:|[#@]__[A-Z_]+__)"
)
_OPTIONAL_CHAIN: Final = re.compile(rb"\?\s*(?:\.|->|\[)")
_ACCESSES: Final = ("member_", "subscript_", "call_", "element_access_", "invocation_", "non_null_")


class ExactTokenizer(Tokenizer):
    def __init__(self, language: Language, root: Node, data: bytes) -> None:
        super().__init__(language, root, data)
        self._marks = _MARKS | _MARKS_BY_LANGUAGE.get(language.name, {})
        self._token = partial(_token, language, _PROSE_IN_USE.get(language.name, lambda _: None)(data))

    def _inside(self, node: Node, span: Span) -> list[Node | bytes]:
        inside = super()._inside(node, span)
        if (mark_of := self._marks.get(node.type)) and (mark := mark_of(node, self._data)):
            inside.append(_MARK + mark)
        if node.has_error:  # C's reader puts up with a missing semicolon, but a compiler does not
            inside += [_MARK + child.type.encode() for child in node.children if child.is_missing]
        return inside


def _token(
    language: Language, in_use: Callable[[Node], bool] | None, node: Node, data: bytes
) -> bytes | None:
    if in_use and in_use(node):
        return _MARK + b" ".join(_text(node, data).split())
    token = language.token(node, data)
    if token == b"" and node.type.endswith("comment") and _DIRECTIVE.match(data, node.start_byte):
        return _MARK + b" ".join(_text(node, data).split())
    return token


def _text(node: Node, data: bytes) -> bytes:
    return data[node.start_byte : node.end_byte]


def _code(node: Node) -> list[Node]:
    return [child for child in node.children if not child.is_extra]


def _echoed(node: Node, data: bytes) -> bytes:
    """`f"{x = }"` prints its own text."""
    return _text(node, data) if any(child.type == "=" for child in node.children) else b""


def _bare_object(arrow: Node, _: bytes) -> bytes:
    """The grammar takes the block of `() => {a: 1}` for an object, as in `() => ({a: 1})`."""
    return b"{}" if arrow.children[-1].type == "object" else b""


def _loop_parts(node: Node, _: bytes) -> bytes:
    """`for (;x;)` is not `for (x;;)`."""
    parts = (node.child_by_field_name(name) for name in ("initializer", "condition", "increment"))
    present = bytes(b"01"[part is not None and part.type != "empty_statement"] for part in parts)
    return b"" if all(each == ord("1") for each in present) else present


def _lone_comma(node: Node, _: bytes) -> bytes:
    """`(T,)` is a tuple, and `|a,|` takes an array apart."""
    kinds = [child.type for child in _code(node)]
    return b"," if kinds.count(",") == 1 and kinds[-2] == "," and kinds[0] in ("(", "|") else b""


def _tuple_in_macro(node: Node, data: bytes) -> bytes:
    before = node.prev_sibling
    is_arguments = before is not None and before.type in ("!", "identifier")
    return b"" if is_arguments else _lone_comma(node, data)


def _discarded_value(block: Node, data: bytes) -> bytes:
    """A Rust block that ends in `if a { b } else { c };` has no value."""
    last = _code(block)[-2:-1]
    return b";" if last and _text(last[0], data).endswith(b";") else b""


def _spaces_in_markup(element: Node, data: bytes) -> bytes:
    """JSX keeps a space beside a tag or an expression, unless a line break comes with it."""
    parts = [child for child in element.children if child.type != "jsx_text"]
    texts = (data[left.end_byte : right.start_byte] for left, right in pairwise(parts))
    edges = (edge for text in texts for edge in (text, text[::-1]))
    kept = bytes(b"01"[bool(re.match(rb"[ \t]+(?!\s)", edge))] for edge in edges)
    return kept if b"1" in kept else b""


def _leading_output(_: Node, data: bytes) -> bytes:
    """PHP prints the white space that a file starts with."""
    return data[: len(data) - len(data.lstrip())]


def _needed_parentheses(node: Node, data: bytes) -> bytes:
    """Those that do more than group."""
    parent, inner = node.parent, node
    while inner.type == node.type and len(_code(inner)) == 3:
        inner = _code(inner)[1]
    if parent is None or parent.type == node.type:
        return b""
    is_first = parent.start_byte == node.start_byte
    is_needed = (
        parent.type == "decltype"
        or (parent.type == "expression_statement" and _text(inner, data)[1:5] == b"use ")
        # In Rust `(a.f)()` calls a field, not a method.
        or (is_first and parent.type == "call_expression" and inner.type == "field_expression")
        or (is_first and parent.type.startswith(_ACCESSES) and _is_optional_chain(inner, data))
    )
    return b"()" if is_needed else b""


def _is_optional_chain(node: Node, data: bytes) -> bool:
    """Parentheses end one: `(x?.a).b` fails where `x?.a.b` does not."""
    is_chain = node.type.startswith((*_ACCESSES, "conditional_access_", "nullsafe_"))
    return is_chain and _OPTIONAL_CHAIN.search(data, node.start_byte, node.end_byte) is not None


def _parentheses_in_c(node: Node, data: bytes) -> bytes:
    """`(f)(x)` is never a macro, and a macro may not bracket its argument."""
    parent = node.parent
    call = parent.parent if parent and parent.type == "argument_list" else None
    is_for_macro = call is not None and _text(call.children[0], data).isupper()
    is_callee = parent is not None and parent.type == "call_expression"
    return b"()" if is_callee or is_for_macro else _needed_parentheses(node, data)


# From a file's text, a test for the comments and docstrings that a program reads.
_PROSE_IN_USE: Final[dict[str, Callable[[bytes], Callable[[Node], bool] | None]]] = {"python": prose_in_use}
_Marks = dict[str, Callable[[Node, bytes], bytes]]  # by a node's type
_MARKS: Final[_Marks] = {
    "character_literal": _text,
    "parenthesized_expression": _needed_parentheses,
}
_MARKS_BY_LANGUAGE: Final[dict[str, _Marks]] = {
    "c": {"parenthesized_expression": _parentheses_in_c},
    "csharp": {"interpolation_format_clause": _text},
    "php": {"text_interpolation": _text, "program": _leading_output},
    "python": {"interpolation": _echoed, "format_expression": _echoed},
    "ruby": {"block_parameters": _lone_comma},
    "rust": {"tuple_type": _lone_comma, "token_tree": _tuple_in_macro, "block": _discarded_value},
    "typescript": {
        "arrow_function": _bare_object,
        "for_statement": _loop_parts,
        "jsx_element": _spaces_in_markup,
    },
}
