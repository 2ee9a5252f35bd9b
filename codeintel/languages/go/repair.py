"""Parsing Go that is newer than the grammar. Offsets stay, so the reader still reads the original text."""

import re
from typing import Final

from tree_sitter import Language as Grammar
from tree_sitter import Tree

from codeintel.languages.parsing import parse

# The grammar wants a type after these, but `new` also takes a value, and either name can be redefined.
_TAKES_TYPE: Final = re.compile(rb"\b(?:new|make)\(")
_GENERIC_METHOD: Final = re.compile(rb"(?m)^(func ?\([^()]*\) ?\w+)\[((?s:.){1,1000}?)\]\(")


def parse_current(grammar: Grammar, data: bytes) -> Tree:
    tree = parse(grammar, data)
    root = tree.root_node
    if not root.has_error:
        return tree

    def as_plain_call(found: re.Match[bytes]) -> bytes:
        name = root.descendant_for_byte_range(found.start(), found.end() - 1)
        return found[0].upper() if name and name.parent and name.parent.has_error else found[0]

    repaired = _GENERIC_METHOD.sub(_as_plain_method, _TAKES_TYPE.sub(as_plain_call, data))
    return tree if repaired == data else parse(grammar, repaired)


def _as_plain_method(found: re.Match[bytes]) -> bytes:
    """`M[T ~int | Size](x T)` becomes `M(T  int,_ Size, x T)`."""
    listed = re.sub(rb"~|,(?=\s*$)", b" ", found[2]).replace(b" | ", b",_ ")
    return b"%s(%s, " % (found[1], listed)
