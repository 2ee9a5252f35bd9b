"""The repository's text, line by line."""

import codecs
from collections.abc import Iterable, Mapping
from typing import Final

from codeintel.analysis.secrets import may_be_quoted
from codeintel.analysis.source_lines import SourceLines
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.review.results import SourceLine
from codeintel.model.wording import count

MAX_LINE: Final = 500  # characters
_WHOLE: Final = 14  # a definition of so many lines is quoted whole
_BEFORE, _AFTER = 3, 4  # lines around a use; what becomes of its result comes after


def lines_in(content: bytes) -> list[str] | None:
    """None if it is not text. Bytes that are not UTF-8 are escaped, so that an edit of one still shows."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    if b"\0" in content:
        return None
    return [
        line.decode(errors="backslashreplace") for line in content.removeprefix(codecs.BOM_UTF8).splitlines()
    ]


def shortened(text: str) -> str:
    more = len(text) - MAX_LINE
    return f"{text[:MAX_LINE]} [{count(more, 'more character')} not shown]" if more > 0 else text


class Excerpts:
    """Of the changed side. `contents` stands in for the files that differ on the disk."""

    def __init__(
        self, source: SourceLines, symbols: SymbolTable, contents: Mapping[str, bytes | None]
    ) -> None:
        self._source = source
        self._symbols = symbols
        self._contents = contents

    def line(self, path: str, number: int) -> list[SourceLine]:
        return self._numbered(path, [number])

    def around(self, user: str, path: str, uses: Iterable[int]) -> list[SourceLine]:
        """A short definition whole; of a longer one, its heading and the lines around each use."""
        wanted = {near for use in uses for near in range(use - _BEFORE, use + _AFTER + 1)}
        symbol = self._symbols.get(user)
        if symbol and symbol.qualname and symbol.path == path:
            body = range(symbol.start_line, symbol.end_line + 1)
            if inside := wanted.intersection(body):
                wanted = {*body} if len(body) <= _WHOLE else {symbol.line, *inside}
        return self._numbered(path, sorted(wanted))

    def _numbered(self, path: str, numbers: Iterable[int]) -> list[SourceLine]:
        if not may_be_quoted(path):
            return []
        lines = self._source.of(path) or lines_in(self._contents.get(path) or b"") or []
        return [SourceLine(n, shortened(lines[n - 1])) for n in numbers if 0 < n <= len(lines)]
