"""Whether an edit left alone what another file's scan read, so that the scan need not be made again."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Final

from codeintel.resources.files import UNREAD, VARIABLES, Code, SourceFile
from codeintel.resources.findings import Finding, UseFinding
from codeintel_graphstore.model import Kind, file_of, is_module, module_of

ANY_EDIT: Final = -1  # in place of a digest
_MAY_ASSIGN: Final = rb"\b%b\b(?:[^\n]*?[^=!<>\n]=(?!=)|\s*<<|(?:\.|->)(?:ap|pu|[aA]d|in|un|ex|up))"


def digests(code: Code, nodes: Iterable[int], findings: Sequence[Finding], file: int) -> dict[int, int]:
    """Of the definitions in other files that a scan read. What declares something may hold their places."""
    only_uses = all(isinstance(each, UseFinding) and file_of(each.node) == file for each in findings)
    others = sorted(node for node in nodes if file_of(node) != file)
    if not only_uses:
        return {module_of(file_of(node)): ANY_EDIT for node in others}
    return {node: ANY_EDIT if is_module(node) or node == UNREAD else digest(code, node) for node in others}


def digest(code: Code, node: int) -> int:
    """Of the code outside its file's functions, and of the functions that hold it or may assign to it."""
    file, facts = code.file(file_of(node)), code.evaluator.symbols[node]
    if (key := ("digest", node)) not in file.memo:
        total, functions = _functions(file)
        name = facts.name.lstrip("@$#").encode()
        assigns = re.compile(_MAY_ASSIGN % re.escape(name)).search if facts.kind in VARIABLES else None
        for start, end in functions:
            if start <= facts.start_byte < end or (assigns and assigns(file.data, start, end)):
                total = zlib.crc32(file.data[start:end], total)
        file.memo[key] = total
    known: int = file.memo[key]
    return known


def _functions(file: SourceFile) -> tuple[int, list[tuple[int, int]]]:
    """A digest of all else, and the bytes of the outermost ones."""
    if "functions" not in file.memo:
        total, position, spans = 0, 0, []
        for each in file.definitions:
            if each.kind in Kind.CALLABLE and each.facts.start_byte >= position:
                total = zlib.crc32(file.data[position : each.facts.start_byte], total)
                position = each.facts.end_byte
                spans.append((each.facts.start_byte, position))
        file.memo["functions"] = zlib.crc32(file.data[position:], total), spans
    known: tuple[int, list[tuple[int, int]]] = file.memo["functions"]
    return known
