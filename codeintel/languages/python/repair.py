"""Confining a syntax error to the lines that it is on.

The grammar's own recovery can lose the rest of a file to one open bracket. Here each definition
is tried alone, and the lines that keep it from parsing are blanked. Offsets stay as they were.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from tree_sitter import Language as Grammar
from tree_sitter import Tree

from codeintel.languages.parsing import blank, damage, parse

# Each try is a parse of one definition; these bound the work on a file that is mostly rubble.
MAX_LINES_TRIED = 150
MAX_BROKEN_DEFINITIONS = 25
MAX_BYTES_TRIED = 2_000_000

_HEADER = re.compile(rb"([ \t]*)(?:(?:async[ \t]+)?def|class)[ \t]+[\w\x80-\xff]+")
_STRINGS = re.compile(rb'"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|#.*')
_CONTINUES = re.compile(rb"[ \t]*([)\]}#]|(else|elif|except|finally)\b|$)")
# Valid Python that the grammar predates: lazy imports, and defaults of type parameters.
_LAZY = re.compile(rb"(?m)^([ \t]*)lazy([ \t]+)(import|from)\b")
_TYPE_PARAMETERS = re.compile(
    rb"(?m)^[ \t]*(?:(?:async +)?def|class|type) +[\w\x80-\xff]+ *"
    rb"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]"
)
_DEFAULT = re.compile(rb"=(?:[^,\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*")
_MERGING = re.compile(rb"\{(\s*)\*\*(?=[^{},]*\sfor\s)")  # {**each for each in many}
# Outside a call or a display, the grammar lets a star unpack only what starts with a name.
_UNPACKING = re.compile(rb"""(?m)(?:^|[,=\[]|\b(?:return|yield|in))\s*\*(?= *[(\[{"'])""")
# Inside brackets a line may start anywhere, but after an operator the grammar takes that for a dedent.
_DEDENT_AFTER_OPERATOR = re.compile(
    rb"(?m)^(([ \t]++)[^\n#]*?[\w)\]])(\.| (?:[-+*/%|&^<>=!]+|and|or|if|else|in|is))\n(?!\2)(?=[ \t]*+\S)"
)


def _as_bound(default: re.Match[bytes]) -> bytes:
    """`T = int` becomes `T : int`, so that the names in it are still read. A star can't stand there."""
    return b":" + default[0][1:].replace(b"*", b" ")


def parse_tolerantly(grammar: Grammar, data: bytes) -> tuple[Tree, bytes, list[tuple[int, str]]]:
    """The tree, the text that it is of, and the (line, text) pairs that had to go."""
    tree = parse(grammar, data)
    if not tree.root_node.has_error:
        return tree, data, []
    data = _LAZY.sub(lambda m: m[1] + m[3] + b"    " + m[2], data)
    data = _MERGING.sub(rb"{\1  ", data)
    data = _TYPE_PARAMETERS.sub(lambda m: _DEFAULT.sub(_as_bound, m[0]), data)
    data = _without_bare_stars(data)
    tree = parse(grammar, data)
    if not tree.root_node.has_error:
        return tree, data, []
    # Kept only if it mends all: outside brackets, such an operator ends an unfinished line.
    joined = _DEDENT_AFTER_OPERATOR.sub(lambda m: m[1] + b"\n" + m[3].strip().ljust(len(m[3])), data)
    if joined != data and not (whole := parse(grammar, joined)).root_node.has_error:
        return whole, joined, []

    lines = data.split(b"\n")
    repaired = list(lines)
    budget, allowance = MAX_BROKEN_DEFINITIONS, MAX_BYTES_TRIED

    def try_out(lines: list[bytes]) -> bool:
        nonlocal allowance
        if allowance > 0:
            allowance -= sum(map(len, lines)) + len(lines)
        return allowance > 0 and _parses(grammar, lines)

    for start, end in pairwise(_boundaries(data, len(lines))):
        if budget and not _parses(grammar, lines[start:end]):
            repaired[start:end] = _mend(try_out, lines[start:end])
            budget -= 1
    mended = b"\n".join(repaired)
    second = parse(grammar, mended)
    if damage(second.root_node) > damage(tree.root_node):
        return tree, data, []
    pairs = enumerate(zip(lines, repaired, strict=True), 1)
    return second, mended, [(line, old.decode()) for line, (old, new) in pairs if old != new]


def _without_bare_stars(data: bytes) -> bytes:
    """`a, *(b)` becomes `a, ~(b)`, whose value is as unknown. In a call the star counts, and stays."""
    code = _STRINGS.sub(lambda m: m[0][:1].replace(b"#", b" ") + blank(m[0][1:]), data)
    stars = {found.end() - 1 for found in _UNPACKING.finditer(code)}
    repaired, opened = bytearray(data), [b""]
    for found in re.finditer(rb"[][(){}*]", code) if stars else ():
        if found[0] in b"([{":
            opened.append(found[0])
        elif found[0] != b"*":
            del opened[max(len(opened) - 1, 1) :]
        elif found.start() in stars and opened[-1] in (b"", b"["):
            repaired[found.start()] = ord("~")
    return bytes(repaired)


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _boundaries(data: bytes, count: int) -> list[int]:
    """The lines at which a top-level statement or a method starts, and the end."""
    code = _STRINGS.sub(lambda m: blank(m[0]), data).split(b"\n")
    starts = [0]
    decorated = in_class = False
    method_indent = 0
    for number, line in enumerate(code):
        if _CONTINUES.match(line):
            continue
        indent, opens = _indent(line), bool(_HEADER.match(line)) or line.lstrip().startswith(b"@")
        if indent == 0:
            in_class, method_indent = line.startswith(b"class"), 0
        elif in_class and not method_indent:
            method_indent = indent
        if indent == 0 or (opens and indent == method_indent):
            if number and not decorated:
                starts.append(number)
            decorated = line.lstrip().startswith(b"@")
    return [*starts, count]


def _parses(grammar: Grammar, lines: list[bytes]) -> bool:
    prefix = b"if 1:\n" if _indent(lines[0]) and lines[0].strip() else b""
    return not parse(grammar, prefix + b"\n".join(lines) + b"\n").root_node.has_error


def _stand_ins(line: bytes) -> list[bytes]:
    """Harmless lines of the same length to put in its place."""
    indent = line[: _indent(line)]
    header = _HEADER.match(line)
    if header:
        options = [header[0] + (b":" if header[0].lstrip().startswith(b"class") else b"():")]
    else:
        options = [indent + b"if 0:"] if line.rstrip().endswith(b":") else []
        options += [indent + b"0", indent + b"if 0:"]
    return [option.ljust(len(line)) for option in (*options, b"") if len(option) <= len(line)]


def _mend(parses: Callable[[list[bytes]], bool], lines: list[bytes]) -> list[bytes]:
    for at, line in enumerate(lines[:MAX_LINES_TRIED]):
        for stand_in in _stand_ins(line) if line.strip() else ():
            tried = [*lines[:at], stand_in, *lines[at + 1 :]]
            if parses(tried):
                return tried
    # No one line is to blame: keep the longest beginning that parses.
    for kept in range(min(len(lines), MAX_LINES_TRIED) - 1, 0, -1):
        if parses(lines[:kept]):
            return [
                *lines[:kept],
                *(_stand_ins(line)[0 if at == 0 else -1] for at, line in enumerate(lines[kept:])),
            ]
    return [_stand_ins(line)[0 if _HEADER.match(line) else -1] for line in lines]
