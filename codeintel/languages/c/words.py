"""Reading C and C++ that has no syntax tree, word by word."""

import re

from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.reader import CReader
from codeintel.model.facts import SPREAD, UNKNOWN, Use

WORD = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_TOKEN = re.compile(
    rb"(?:(\.|->|\bstruct |\bunion |\benum ) *+)?(?<![\w\x80-\xff])(%b(?:::%b)*)(\s*\()?" % (WORD, WORD)
)
_PUNCTUATION = re.compile(rb"[(){},]|\w<|\.\.\.|__VA_|\bargs\b")
_LONGEST_ARGUMENTS = 2000  # bytes
_DEEPEST_ARGUMENT = 12
_KEYWORDS = frozenset(
    b"if else for while do switch case default break continue return goto sizeof typeof __typeof__ defined "
    b"void int char short long float double signed unsigned bool auto const volatile static extern inline "
    b"typedef struct union enum register true false NULL nullptr size_t asm __asm__ __volatile__ "
    b"__attribute__ __VA_ARGS__ __FILE__ __LINE__ __func__ class template typename namespace using new "
    b"delete this operator public private protected virtual override try catch throw static_cast".split()
)


def read_words(reader: CReader, text: bytes, line: int, use: int = Use.REFERENCE) -> None:
    """Record the uses in code that has no syntax tree, such as the body of a macro."""
    counted = 0
    for token in _TOKEN.finditer(text):
        before, word, parenthesis = token.groups()
        if word in _KEYWORDS:
            continue
        line += text.count(b"\n", counted, token.start(2))
        counted = token.start(2)
        written = word.decode(errors="replace")
        if before in (b".", b"->"):
            found = UNKNOWN if written in reader.locals else reader.member(UNKNOWN, written)
        elif before:
            found = reader.name(names.TYPE + written)
        else:
            found = UNKNOWN if written in reader.locals else reader.name(written)
        if found and parenthesis and use == Use.REFERENCE:
            count = _count_arguments(text, token.end())
            given, keywords = (1, (SPREAD,)) if count is None else (count, ())
            reader.uses += (reader.owner, reader.call(found, (UNKNOWN,) * given, keywords), Use.CALL, line)
        elif found:
            reader.uses += (reader.owner, found, use, line)


def read_as_words(reader: CReader, node: Node) -> int:
    read_words(reader, reader.code(node.start_byte, node.end_byte), node.start_point[0] + 1)
    return UNKNOWN


def _count_arguments(text: bytes, start: int) -> int | None:
    """Of the call whose parenthesis opens before `start`; None if a macro or a template may add commas."""
    depth, commas = 1, 0
    for found in _PUNCTUATION.finditer(text, start, start + _LONGEST_ARGUMENTS):
        mark = found[0]
        if mark in b"({":
            depth += 1
            if depth > _DEEPEST_ARGUMENT:
                return None
        elif mark in b")}":
            depth -= 1
            if not depth:
                return commas + 1 if commas or text[start : found.start()].strip() else 0
        elif depth == 1:
            if mark != b",":
                return None
            commas += 1
    return None
