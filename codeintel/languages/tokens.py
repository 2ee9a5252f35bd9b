"""A stretch of a syntax tree as tokens and shape, with all that a formatter may change left out.

Stored fingerprints and approvals are digests of these tokens, so they must stay as they are.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import Final

from tree_sitter import Node

from codeintel.linking.language import Language

Span = tuple[int, int]  # of bytes
Token = bytes | Span  # a span stands where a definition was cut out

OPEN: Final = b"\x02"  # followed by the node's type
CLOSE: Final = b"\x03"

# The shape of what is inside already says how it groups.
_TRANSPARENT: Final = ("parenthesized_expression", "parenthesized_type", "required_parameter")
_SAME_SHAPE: Final = {"expression_list": "tuple", "pattern_list": "tuple_pattern"}
_SAME_LEAF: Final = {"(": b"", ")": b"", "'": b'"'}
_CLOSERS: Final = frozenset((")", "]", "}", ">", "|"))
_BLOCKS: Final = ("block", "body", "body_statement", "statements", "compound_statement")
_LISTS_OF_STATEMENTS: Final = ("declaration_list", "statement_list")
_LITERAL_TEXT: Final = ("string", "format_specifier", "heredoc", "regex")


@cache
def is_block(kind: str) -> bool:
    """Whether a node of this type is a run of statements or members."""
    return kind.endswith(_BLOCKS + _LISTS_OF_STATEMENTS)


def is_shape(token: bytes) -> bool:
    return token == CLOSE or token.startswith(OPEN)


class Tokenizer:
    def __init__(self, language: Language, root: Node, data: bytes) -> None:
        self._token: Callable[[Node, bytes], bytes | None] = language.token
        self._root = root
        self._data = data

    def of_file(self, cuts: Sequence[Span]) -> list[Token]:
        return self._walk(self._inside(self._root, (0, len(self._data))), cuts)

    def of_span(self, span: Span, cuts: Sequence[Span]) -> list[Token]:
        """`cuts` are sorted and do not overlap."""
        node = self.covering(span)
        if node.byte_range == span and node != self._root:
            return self._walk([node], cuts)
        return self._walk([c for c in node.children if c.end_byte > span[0] and c.start_byte < span[1]], cuts)

    def of_heading(self, node: Node, child: Node) -> list[Token]:
        """What comes before `child` in a statement such as an `if`, less the other branches' code."""
        earlier = [each for each in node.children if each.end_byte <= child.start_byte]
        return [node.type.encode(), *self._walk(earlier, (), enter_blocks=False)]

    def covering(self, span: Span) -> Node:
        return self._root.descendant_for_byte_range(*span) or self._root

    def _walk(
        self, items: Sequence[Node | bytes], cuts: Sequence[Span], enter_blocks: bool = True
    ) -> list[Token]:
        data, token_of = self._data, self._token
        starts = [start for start, _ in cuts]
        tokens: list[Token] = []
        stack = list(reversed(items))
        while stack:
            node = stack.pop()
            if isinstance(node, bytes):
                tokens.append(node)
                continue
            kind = node.type
            if is_block(kind):
                if not enter_blocks:
                    continue
            elif cuts:
                at = bisect_right(starts, node.start_byte) - 1
                if at >= 0 and node.end_byte <= cuts[at][1]:
                    if tokens[-1:] != [cuts[at]]:
                        tokens.append(cuts[at])
                    continue
            token = token_of(node, data)
            if token is None and node.child_count:
                inside = self._inside(node, node.byte_range)
                stack += reversed(inside if _is_transparent(node) else _shaped(kind, inside))
                continue
            if token is None:
                token = _leaf(kind, data[node.start_byte : node.end_byte])
            if token:
                tokens.append(token)
        return _without_separators(tokens) if cuts else tokens

    def _inside(self, node: Node, span: Span) -> list[Node | bytes]:
        """The children that matter, and any text between them that the grammar gives no node."""
        data, children = self._data, node.children
        optional = _optional_punctuation(node, children)
        keeps_spaces = _is_literal_text(node.type)
        inside: list[Node | bytes] = []
        at = span[0]
        for child in (*children, None):
            start, end = child.byte_range if child else (span[1], span[1])
            if start > at:
                between = data[at:start]
                if keeps_spaces:
                    inside.append(between)
                elif not between.isspace():
                    inside += [word for word in between.split() if word != b"\\"]
            if child and not (optional and child in optional):
                inside.append(child)
            at = end
        return inside


def _leaf(kind: str, text: bytes) -> bytes:
    if kind == "jsx_text":
        return b" ".join(text.split())
    if _is_literal_text(kind):  # so that no text passes for punctuation, a name or a mark
        return b'"' + text
    return b"" if is_block(kind) and not text.strip() else _SAME_LEAF.get(kind, text)


def _shaped(kind: str, inside: list[Node | bytes]) -> list[Node | bytes]:
    return [OPEN + _SAME_SHAPE.get(kind, kind).encode(), *inside, CLOSE]


@cache
def _is_literal_text(kind: str) -> bool:
    return any(word in kind for word in _LITERAL_TEXT) and not kind.startswith(("concatenated", "chained"))


def _is_transparent(node: Node) -> bool:
    if node.type == "formal_parameters":  # x => y is (x) => y
        return node.parent is not None and node.parent.type == "arrow_function"
    if node.type == "argument_list":  # f((x for x in y)) is f(x for x in y)
        return [child.type for child in node.named_children] == ["generator_expression"]
    if node.type == "tuple_pattern":  # for (x) in y
        return all(child.type != "," for child in node.children)
    return node.type in _TRANSPARENT


def _optional_punctuation(node: Node, children: list[Node]) -> list[Node]:
    """Semicolons that end statements, and a trailing comma."""
    if is_block(node.type):
        return [child for child in children if child.type in (";", ",")]
    if len(children) < 2:
        return []
    code = [child for child in children if not child.is_extra] if len(children) > 2 else children
    if len(code) < 2:
        return []
    if code[-1].type in (";", ","):
        return code[-1:]
    if (
        code[-1].type in _CLOSERS
        and code[-2].type == ","
        and len(code) > 2
        and code[-3].type not in (",", "[")
    ):
        # In Python, x[1,] is not x[1].
        is_needed = node.type == "subscript" and sum(child.type == "," for child in code) == 1
        return [] if is_needed else code[-2:-1]
    return []


def _without_separators(tokens: list[Token]) -> list[Token]:
    """Drop the comma or semicolon that came with each definition that was cut out."""
    kept: list[Token] = []
    last_text = -1  # where in `kept` the latest token that is no cut stands
    for previous, token in zip([b"", *tokens], tokens, strict=False):
        if not isinstance(previous, bytes):
            if token in (b",", b";"):
                continue
            if token in (b"}", CLOSE) and last_text >= 0 and kept[last_text] == b",":
                del kept[last_text]
        if isinstance(token, bytes):
            last_text = len(kept)
        kept.append(token)
    return kept
