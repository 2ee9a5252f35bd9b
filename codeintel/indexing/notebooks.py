"""The code in a Jupyter notebook, and where in the .ipynb file each line of it stands."""

import json
import re
import textwrap
from bisect import bisect
from collections.abc import Iterator
from json import decoder, scanner
from typing import Any, Final, NamedTuple

from codeintel.model.errors import UnindexableError
from codeintel.model.facts import FileFacts, pack_uses

_RUNS_ITS_CODE: Final = "time|timeit|prun|capture|debug|memit|lprun|mprun"
_OTHER_LANGUAGE: Final = re.compile(rf"\s*%%(?!(?:{_RUNS_ITS_CODE}|pyspark|python3?)\b)")
# A magic starts a statement, so strings, comments and brackets are matched too, to be passed over.
_TOKEN: Final = re.compile(
    r"(?m)^(?P<lead>[ \t]*(?:[\w, .]+=[ \t]*)?)(?P<magic>(?:%%?[a-zA-Z]|!(?!=))(?:.*\\\n)*.*)"
    r"|^(?P<indent>[ \t]*)(?:\?.*|[\w.*]+\?\??[ \t]*$|(?:pip|conda) [a-z].*)"
    r"""|#.*|(?P<quote>"{3}|'{3})(?s:\\.|.)*?(?P=quote)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|(?P<opens>[(\[{])|(?P<closes>[)\]}])"
)
_WITH_CODE: Final = re.compile(rf"%(?:{_RUNS_ITS_CODE})(?:\s+-[nrpfs] ?[\w.]+|\s+-\w)*\s+(.+)", re.DOTALL)
_HOLDS_PYTHON: Final = re.compile(r"\bimport\s")
_RUN: Final = re.compile(r"%run(?:\s+-\w)*\s+(?:\./)?([\w/]+)\.py\b")


class Code(NamedTuple):
    text: bytes
    lines: list[int]  # for each of its lines, the line of the file


class _Placed(str):
    """A string that knows its offset in the JSON."""

    offset = 0


def code_of(source: bytes, *, has_magics: bool) -> Code:
    """All the code cells, as one program."""
    text = source.decode("utf-8-sig", "replace")
    breaks = [found.start() for found in re.finditer(r"\r\n?|\n", text)]
    code: list[str] = []
    lines: list[int] = []
    try:
        for pieces in _cells(text) if text.strip() else ():
            cell = "".join(pieces).replace("\r\n", "\n").replace("\r", "\n")
            places = [bisect(breaks, each.offset) + 1 for each in pieces for _ in _lines_begun_in(each)]
            cell = _without_magics(cell) if has_magics else cell
            for number, line in enumerate(cell.removesuffix("\n").split("\n") if places else ()):
                code.append(f"{line}\n")
                lines.append(places[min(number, len(places) - 1)])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnindexableError(f"is not a valid notebook: {error!s:.100}") from None
    return Code("".join(code).encode(errors="replace"), lines)


def _lines_begun_in(piece: str) -> list[str]:
    return piece.removesuffix("\n").split("\n")


def _cells(text: str) -> Iterator[list[_Placed]]:
    def placed(text: str, offset: int, strict: bool) -> tuple[_Placed, int]:
        value, end = decoder.scanstring(text, offset, strict)  # type: ignore[attr-defined]
        string = _Placed(value)
        string.offset = offset
        return string, end

    reader: Any = json.JSONDecoder(strict=False)
    reader.parse_string = placed
    reader.scan_once = scanner.py_make_scanner(reader)  # type: ignore[attr-defined]
    notebook = reader.decode(text)
    for sheet in notebook.get("worksheets", [notebook]):  # version 3 has them, and says "input"
        for cell in sheet["cells"]:
            if cell["cell_type"] == "code":
                pieces = cell.get("source", cell.get("input", []))
                yield [pieces] if isinstance(pieces, _Placed) else pieces


def _without_magics(cell: str) -> str:
    """IPython's own lines give way to the Python that they run, if any. Every line keeps its number."""
    depth = 0

    def plain(found: re.Match[str]) -> str:
        nonlocal depth
        depth = max(depth + bool(found["opens"]) - bool(found["closes"]), 0)
        lead, magic = found["lead"] or found["indent"] or "", found["magic"] or ""
        if not magic and found["indent"] is None:
            return found[0]
        if depth:
            depth += sum(map(found[0].count, "([{")) - sum(map(found[0].count, ")]}"))
            return found[0]
        if timed := _WITH_CODE.match(magic):
            return lead + timed[1]
        if script := _RUN.match(magic):
            return f"{lead}from {script[1].replace('/', '.')} import *" + "\n" * magic.count("\n")
        return lead + _stand_in(magic, "..." if lead else "") + "\n" * magic.count("\n")

    return _stand_in(cell) if _OTHER_LANGUAGE.match(cell) else _TOKEN.sub(plain, textwrap.dedent(cell))


def _stand_in(foreign: str, otherwise: str = "") -> str:
    """One line of Python that names the code and the files which a shell line or a foreign cell may run."""
    code = foreign if _HOLDS_PYTHON.search(foreign) else " ".join(re.findall(r"\{[^{}]*\}", foreign))
    # The index takes a template's words as possible uses, and a quoted path as a way to run that file.
    words = " ".join(f"{{{{ {word} }}}}" for word in dict.fromkeys(re.findall(r"[^\W\d]\w*", code)))
    paths = "".join(f' # "{path}"' for path in re.findall(r"(?<![\w./-])[\w./-]+\.py\b", foreign))
    return (f'"" + "{words}"' if words else otherwise) + paths


def point_into_file(facts: FileFacts, lines: list[int]) -> None:
    """Change each line number from the code's to the file's."""

    def moved(line: int) -> int:
        return lines[min(line, len(lines)) - 1] if lines and line > 0 else line

    for each in facts.definitions:
        each.line, each.start_line, each.end_line = map(moved, (each.line, each.start_line, each.end_line))
    facts.definitions[0].line = facts.definitions[0].start_line = 1
    facts.marks = [(at, kind, text, moved(line)) for at, kind, text, line in facts.marks]
    uses, moves = facts.uses, facts.moves
    for flat in (uses, moves):
        flat[3::4] = map(moved, flat[3::4])
    facts.packed_uses, facts.packed_moves = pack_uses(uses), pack_uses(moves)
    if facts.problem:
        facts.problem = re.sub(r"(?<=line )\d+", lambda found: str(moved(int(found[0]))), facts.problem)
