"""The words of every symbol, in a full-text index of its own beside the graph.

The first search builds it, so that indexing pays nothing. Later ones renew the files that have changed.
"""

import math
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Final, TypeVar

from codeintel.analysis.source_lines import SourceLines
from codeintel.features.context.terms import Terms
from codeintel.indexing.cache import own_database
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_configuration
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.database import is_damage, remove
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, module_of, node_range
from codeintel_graphstore.records import File, Symbol

_Result = TypeVar("_Result")

_STAGE: Final = "Indexing words"
_LOCK_SECONDS: Final = 600  # another process may be building it
_TOKENIZER: Final = "tokenize = 'porter unicode61'"
# A row's id is like a node's: its file's id, then the symbol's position in `searchable`.
_TABLES: Final = f"""
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path TEXT, digest BLOB, symbols INTEGER);
    CREATE VIRTUAL TABLE IF NOT EXISTS names USING fts5(words, {_TOKENIZER});
    CREATE VIRTUAL TABLE IF NOT EXISTS bodies USING fts5(words, {_TOKENIZER});
    CREATE VIRTUAL TABLE temp.texts USING fts5(words, {_TOKENIZER})"""
_ABOVE_DEFINITION: Final = re.compile(r"\s*(#|//|/?\*)")


def searchable(graph: Graph, file_id: int) -> list[Symbol]:
    """The top-level code and the definitions, outer before inner."""
    return [symbol for symbol in graph.in_file(file_id) if not symbol.flags & Flag.INLINE]


def first_line(symbol: Symbol, lines: Sequence[str]) -> int:
    """That of the comment above it, if it has one."""
    first = symbol.start_line
    while 1 < first <= len(lines) and _ABOVE_DEFINITION.match(lines[first - 2]):
        first -= 1
    return first


def own_lines(symbols: Sequence[Symbol], lines: Sequence[str]) -> list[list[int]]:
    """For each of a file's symbols, the numbers of the lines that lie in no other inside it."""
    owners = [0] * len(lines)
    for position, symbol in enumerate(symbols):
        if symbol.kind != Kind.MODULE:
            span = slice(first_line(symbol, lines) - 1, symbol.end_line)
            owners[span] = [position] * len(owners[span])
    own: list[list[int]] = [[] for _ in symbols]
    for number, position in enumerate(owners if symbols else (), 1):
        own[position].append(number)
    return own


class WordIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._terms = Terms()

    def scores(self, table: str, term: str) -> list[tuple[int, float]]:
        """BM25 for each row of `names` or `bodies` that has the term."""
        query = f"SELECT rowid, -bm25({table}) FROM {table}(?)"
        return self._connection.execute(query, (f'"{term}"',)).fetchall()

    def rarity(self, holders: int) -> float:
        """The weight of a term that so many symbols have."""
        (total,) = self._connection.execute("SELECT total(symbols) FROM files").fetchone()
        return math.log(1 + (total + 1) / (holders + 0.5))

    def weigh(self, texts: Sequence[str], weights: Mapping[str, float]) -> list[float]:
        """For each of some other texts, the sum of the weights of the terms that it has."""
        self._connection.execute("DELETE FROM texts")
        self._insert("texts", 0, texts)
        sums = [0.0] * len(texts)
        for term, weight in weights.items():
            for (position,) in self._connection.execute("SELECT rowid FROM texts(?)", (f'"{term}"',)):
                sums[position] += weight
        return sums

    def update(self, workspace: Workspace, graph: Graph, sources: SourceLines) -> None:
        digests = graph.digests()
        files = [file for file in graph.files() if file.is_source]
        wanted = {(file.id, file.path, digests.get(file.path)): file for file in files}
        stored = set(self._connection.execute("SELECT id, path, digest FROM files"))
        for file_id, _, _ in stored - wanted.keys():
            self._connection.execute("DELETE FROM files WHERE id = ?", (file_id,))
            for table in ("names", "bodies"):
                query = f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?"
                self._connection.execute(query, node_range(file_id))
        new = sorted(wanted.keys() - stored)
        for done, key in enumerate(new, 1):
            # Without lines it has changed since it was indexed, and is left for next time.
            if (lines := sources.read(key[1])) or is_configuration(key[1]):
                symbols = self._add(graph, wanted[key], lines)
                self._connection.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (*key, symbols))
            if workspace.progress:
                workspace.progress(_STAGE, done, len(new))

    def _add(self, graph: Graph, file: File, lines: list[str]) -> int:
        symbols = searchable(graph, file.id)
        bodies = ["\n".join([lines[number - 1] for number in own]) for own in own_lines(symbols, lines)]
        path = file.path.rpartition(".")[0] or file.path
        self._insert("names", module_of(file.id), [symbol.qualname or path for symbol in symbols])
        self._insert("bodies", module_of(file.id), bodies)
        return len(symbols)

    def _insert(self, table: str, first: int, texts: Sequence[str]) -> None:
        rows = enumerate(map(self._terms.of, texts), first)
        self._connection.executemany(f"INSERT INTO {table} (rowid, words) VALUES (?, ?)", rows)


def with_word_index(
    workspace: Workspace, graph: Graph, sources: SourceLines, work: Callable[[WordIndex], _Result]
) -> _Result:
    """The index matches `graph`, and stays so during the work. If it is damaged, it is made again."""
    path = own_database(workspace.cache_dir, "words")

    def attempt() -> _Result:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as connection, connection:
            connection.executescript(f"BEGIN IMMEDIATE; {_TABLES}")
            index = WordIndex(connection)
            index.update(workspace, graph, sources)
            return work(index)

    try:
        return attempt()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise CodeIntelError(f"can't use the index of words in {path.parent}: {error}") from error
    remove(path)
    return attempt()
