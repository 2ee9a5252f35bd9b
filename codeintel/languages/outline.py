"""A file's definitions with fingerprints that ignore comments, docstrings and formatting."""

from bisect import bisect_left
from collections import defaultdict
from hashlib import blake2b
from typing import NamedTuple

from tree_sitter import Node

from codeintel.facts import Definition, Hidden
from codeintel.languages.extraction import extract, language_for
from codeintel.languages.language import Language

_CLOSERS = (b")", b"]", b"}", b">")
_CLOSE = b"\x01"


class Outlined(NamedTuple):
    key: str  # qualname and suffix: the id within its file
    qualname: str
    name: str
    kind: str
    start_line: int
    end_line: int
    fingerprint: str  # of its tokens and tree shape, less its own name
    own_fingerprint: str  # the same, less the definitions inside it
    definition: Definition


def outline(path: str, source: bytes) -> list[Outlined]:
    """The module, then its definitions. Raises UnindexableError."""
    language = language_for(path)
    data = language.decode(source)
    shown = [found for found in extract(path, source).definitions if found.kind not in Hidden.KINDS]
    offsets, tokens = _tokens(language, language.parse(path, data).root_node, data)
    spans = [(bisect_left(offsets, d.start_byte), bisect_left(offsets, d.end_byte)) for d in shown]
    inner = _directly_inside(spans)
    outlined = []
    for index, definition in enumerate(shown):
        start, end = spans[index]
        own: list[bytes] = []
        at = start
        for inner_start, inner_end in inner[index]:
            own += tokens[at:inner_start]
            at = inner_end
        own += tokens[at:end]
        outlined.append(
            Outlined(
                definition.qualname + definition.suffix,
                definition.qualname,
                definition.name,
                definition.kind,
                definition.start_line,
                definition.end_line,
                _digest(tokens[start:end], definition.name),
                _digest(own, definition.name, across_gaps=bool(inner[index])),
                definition,
            )
        )
    return outlined


def _digest(tokens: list[bytes], name: str, across_gaps: bool = False) -> str:
    own_name = name.encode()
    if own_name in tokens:
        del tokens[tokens.index(own_name)]
    # The shape marks at the edges belong to the nodes around the definition.
    while tokens and tokens[-1] == _CLOSE:
        tokens.pop()
    first = next((at for at, token in enumerate(tokens) if token[:1] != b"\x02"), 0)
    return blake2b(b"\0".join(tokens[first:]), digest_size=8).hexdigest()


def _directly_inside(spans: list[tuple[int, int]]) -> dict[int, list[tuple[int, int]]]:
    inner: dict[int, list[tuple[int, int]]] = defaultdict(list)
    around = [0]
    for index in sorted(range(1, len(spans)), key=lambda at: (spans[at][0], -spans[at][1])):
        while len(around) > 1 and (
            spans[around[-1]][1] < spans[index][1] or spans[around[-1]] == spans[index]
        ):
            around.pop()
        inner[around[-1]].append(spans[index])
        around.append(index)
    return inner


def _tokens(language: Language, root: Node, data: bytes) -> tuple[list[int], list[bytes]]:
    """The file as tokens with their offsets; marks around each block-like node record the shape."""
    offsets: list[int] = []
    tokens: list[bytes] = []
    stack: list[Node | int] = list(reversed(root.children))
    while stack:
        node = stack.pop()
        if isinstance(node, int):
            offsets.append(node)
            tokens.append(_CLOSE)
            continue
        token = language.token(node, data)
        if token is None:
            children = node.children
            if not children:
                token = data[node.start_byte : node.end_byte]
            elif node.type == "parenthesized_expression":
                # The shape of what is inside already says how it groups.
                stack.extend(reversed(node.named_children))
            else:
                if len(children) > 1 and children[-2].type == "," and children[-1].text in _CLOSERS:
                    del children[-2]
                # A run of statements opens with no mark, so that a definition can be cut out of it.
                if node.type != "block":
                    token = b"\x02" + node.type.encode()
                stack.append(node.end_byte - 1 if token else node.end_byte)
                stack.extend(reversed(children))
        if token:
            offsets.append(node.start_byte)
            tokens.append(token)
    return offsets, tokens
