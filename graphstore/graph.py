"""Typed reading of the graph, for the layers that answer questions.

Methods take many nodes at once: one statement a level is what keeps a large traversal quick.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Final, Self, TypeVar

from codeintel_graphstore._connections import connect, open_snapshot, read_meta
from codeintel_graphstore._schema import EACH, IS_RESOURCE, IS_SOURCE, IS_WIRED
from codeintel_graphstore.model import SLOT_BITS, EdgeKind, Flag, Kind, file_of, node_range
from codeintel_graphstore.records import Brief, Edge, File, NodeMark, Symbol, UnresolvedUse

ALL_KINDS: Final = tuple(range(len(EdgeKind.NAMES)))
# The edges along which a change spreads. Importing a file does not make all of the importer affected.
USES: Final = (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.INHERITS, EdgeKind.WIRED, *EdgeKind.WRITING)

_LONGEST_PATTERN: Final = 1000
_LONGEST_PATH: Final = 4096
_FILES: Final = "SELECT id, path, language, is_test, state, problem FROM files"
_EDGES: Final = "SELECT source, target, kind, line, confidence FROM edges"
_UNRESOLVED: Final = "SELECT source, name, kind, line, guessed FROM unresolved"
_MARKS: Final = "SELECT node, kind, text, line FROM marks"
_ID: Final = f"""iif(n.qualname = '', f.path,
    iif(n.{IS_RESOURCE}, n.qualname, f.path || '::' || n.qualname || n.suffix))"""
_IN_TESTS: Final = f"f.is_test OR n.flags & {Flag.FOR_TESTS}"
_WITH_FILE: Final = f"CROSS JOIN files f ON f.id = n.id >> {SLOT_BITS}"
_SYMBOLS: Final = f"""
    SELECT n.id, {_ID}, n.name, n.qualname, n.kind, f.path, n.line, n.start_line, n.end_line, n.parent,
           n.flags, f.language, {_IN_TESTS}
    FROM nodes n {_WITH_FILE}"""

_Record = TypeVar("_Record", bound=tuple[Any, ...])


def _packed(values: Iterable[int | str]) -> str:
    """Any number of values as one parameter, for `IN {EACH}`."""
    return json.dumps(list(values))


def _of_kinds(kinds: Iterable[int]) -> str:
    """For several, a mask rather than IN, for which SQLite would seek each node once for every kind."""
    distinct = set(kinds)
    if len(distinct) == 1:
        return f"kind = {min(distinct)}"
    return f"(1 << kind) & {sum(1 << kind for kind in distinct)}"


def _may_hold(column: str, texts: Sequence[str]) -> str:
    """A sieve for `_patterns`. LIKE folds only ASCII, so all that has other characters passes."""
    likes = f"{column} LIKE ? OR " * len(texts)
    return f"({likes}length({column}) < length(CAST({column} AS BLOB)))"


def _patterns(texts: Sequence[str]) -> list[str]:
    """What can't be asked of LIKE is left open."""
    return [
        f"%{text[:_LONGEST_PATTERN].encode('ascii', 'replace').decode().replace('?', '_')}%" for text in texts
    ]


class Graph:
    """A view of one index. Rows come in no particular order unless a method says so."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._last_walk: dict[int, Any] = {}  # see _walk.py

    @classmethod
    def open(cls, path: Path) -> Self:
        """The database as it is now, until this is closed."""
        return cls(open_snapshot(path))

    def forget_walk(self) -> None:
        """Free what is kept in case another radius has the same seeds."""
        self._last_walk = {}

    def close(self) -> None:
        self.forget_walk()
        self._connection.close()

    def save_as(self, path: Path) -> None:
        """Write this snapshot to a new file."""
        with closing(connect(path, "rwc")) as copy:
            self._connection.backup(copy)

    def meta(self, key: str) -> Any:
        """What `Writer.set_meta` stored, or None."""
        return read_meta(self._connection, key)

    def version(self) -> str:
        """Differs after every change to the graph."""
        return repr(self.meta("updated"))

    # Files

    def digests(self, paths: Iterable[str] | None = None) -> dict[str, bytes]:
        """The digest of each file's content as it was indexed, by path."""
        query = "SELECT path, digest FROM files WHERE digest IS NOT NULL"
        if paths is None:
            return dict(self._connection.execute(query))
        return dict(self._connection.execute(f"{query} AND path IN {EACH}", (_packed(paths),)))

    def files(self) -> list[File]:
        """Every known file, by path."""
        return self._files("ORDER BY path")

    def file(self, path: str) -> File | None:
        # A path that is not Unicode can't be passed to SQLite, and is in no index.
        return next(iter(self._files("WHERE path = ?", path.encode(errors="replace").decode())), None)

    def files_by_id(self, ids: Iterable[int]) -> list[File]:
        return self._files(f"WHERE id IN {EACH}", _packed(ids))

    def file_ids(self, paths: Iterable[str]) -> set[int]:
        query = f"SELECT id FROM files WHERE path IN {EACH}"
        return {file for (file,) in self._connection.execute(query, (_packed(paths),))}

    def files_under(self, folder: str) -> list[File]:
        """By path. The root is the empty string."""
        if not folder:
            return self.files()
        # "0" is the character after "/".
        return self._files("WHERE path > ? AND path < ? ORDER BY path", folder + "/", folder + "0")

    def files_ending(self, tail: str) -> list[File]:
        """Those whose last path components are `tail`."""
        # LIKE is the quick sieve, and lets more through.
        ends = "path LIKE ?2 AND substr('/' || path, -length(?1)) = ?1"
        return self._files(f"WHERE {ends} ORDER BY path", f"/{tail}", f"%{tail[-_LONGEST_PATTERN:]}")

    def files_holding(self, text: str) -> list[File]:
        """By path: at least those whose path holds this case-folded text."""
        return self._files(f"WHERE {_may_hold('path', [text])} ORDER BY path", *_patterns([text]))

    def incomplete_files(self) -> list[File]:
        """Those that were skipped or only partly understood, by path."""
        return self._files("WHERE state != 'ok' ORDER BY path")

    def overruled_files(self) -> set[int]:
        """Those that are test code though their paths say otherwise, and the reverse."""
        return {file for (file,) in self._connection.execute("SELECT id FROM files WHERE is_overruled")}

    def id_and_digest(self, path: str) -> tuple[int, bytes] | None:
        query = "SELECT id, digest FROM files WHERE path = ?"
        return next(self._connection.execute(query, (path,)), None)

    def facts(self, file_id: int) -> bytes | None:
        """As the linker stores them. None for a project file, a skipped file and one that has gone."""
        row = self._connection.execute("SELECT data FROM facts WHERE file = ?", (file_id,)).fetchone()
        return row[0] if row else None

    def facts_of_content(self, path: str, digest: bytes) -> bytes | None:
        """None unless the file was indexed with just this content, now or lately."""
        file_id, stored = self.id_and_digest(path) or (0, None)
        if stored == digest:
            return self.facts(file_id)
        query = "SELECT data FROM former_facts WHERE path = ? AND digest = ?"
        return next((data for (data,) in self._connection.execute(query, (path, digest))), None)

    def next_file_id(self) -> int:
        """Above every id ever used, so that nothing recorded about a removed file can mean a new one."""
        last = self._connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'files'").fetchone()
        return int(last[0]) + 1 if last else 1

    def size(self) -> tuple[int, int]:
        """The number of source files, and of the symbols in them."""
        nodes = f"(SELECT count(*) FROM nodes) - (SELECT count(*) FROM nodes WHERE {IS_RESOURCE})"
        query = f"SELECT count(*), {nodes} FROM files WHERE {IS_SOURCE}"
        files, nodes = self._connection.execute(query).fetchone()
        return files, nodes - files

    # Symbols

    def symbol(self, node: int) -> Symbol:
        return self.symbols([node])[node]

    def symbols(self, nodes: Iterable[int]) -> dict[int, Symbol]:
        return {symbol.node: symbol for symbol in self._symbols(f"WHERE n.id IN {EACH}", _packed(nodes))}

    def briefs(self, nodes: Iterable[int]) -> list[Brief]:
        """In source order. Twice as fast as `symbols`."""
        query = f"""SELECT f.path, n.line, {_ID}, n.id, n.kind, n.flags, {_IN_TESTS}
                    FROM json_each(?) given CROSS JOIN nodes n ON n.id = given.value {_WITH_FILE}"""
        return sorted(self._read(Brief, query, (_packed(sorted(nodes)),)))

    def all_symbols(self) -> list[Symbol]:
        """Less the resources."""
        return self._symbols(f"WHERE NOT n.{IS_RESOURCE}")

    def resources(self, kinds: Iterable[str] = Kind.RESOURCES) -> list[Symbol]:
        """By id."""
        return self._symbols(f"WHERE n.{IS_RESOURCE} AND n.kind IN {EACH} ORDER BY n.name", _packed(kinds))

    def by_id(self, public_id: str) -> Symbol | None:
        if public_id.partition(":")[0] in Kind.RESOURCES and (found := self.named(public_id)):
            return found[0]
        # Its path is one of its beginnings, whatever characters a path may hold.
        starts = _packed(public_id[:end] for end in range(min(len(public_id), _LONGEST_PATH), 0, -1))
        files = self._files(f"WHERE path IN {EACH}", starts)
        return next((s for file in files for s in self.in_file(file.id) if s.id == public_id), None)

    def named(self, *names: str) -> list[Symbol]:
        return self._symbols(f"WHERE n.name IN {EACH}", _packed(names))

    def named_among(self, nodes: Iterable[int], names: Iterable[str]) -> list[Symbol]:
        return self._symbols(f"WHERE n.id IN {EACH} AND +n.name IN {EACH}", _packed(nodes), _packed(names))

    def parents(self, nodes: Iterable[int]) -> Iterator[tuple[int, int]]:
        """(node, parent), in the order of `nodes`."""
        query = "SELECT n.id, n.parent FROM json_each(?) given CROSS JOIN nodes n ON n.id = given.value"
        return self._connection.execute(query, (_packed(nodes),))

    def parents_of_kinds(self, nodes: Iterable[int], kinds: Iterable[str]) -> dict[int, int]:
        """The parent of each of the nodes that is of one of these kinds."""
        query = f"""SELECT n.id, n.parent FROM json_each(?) given CROSS JOIN nodes n ON n.id = given.value
                    WHERE n.kind IN {EACH}"""
        return dict(self._connection.execute(query, (_packed(sorted(nodes)), _packed(kinds))))

    def count_files(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM files").fetchone()[0])

    def count_named(self, names: Iterable[str]) -> dict[str, int]:
        query = f"SELECT name, count(*) FROM nodes WHERE name IN {EACH} GROUP BY name"
        return dict(self._connection.execute(query, (_packed(names),)))

    def names(self, holding: Sequence[str] = ("",), most: int | None = None) -> list[str]:
        """The distinct names, in order: at least those that hold one of these case-folded texts."""
        query = f"SELECT DISTINCT name FROM nodes WHERE {_may_hold('name', holding)} ORDER BY name LIMIT ?"
        return [name for (name,) in self._connection.execute(query, (*_patterns(holding), most or -1))]

    def in_file(self, file_id: int) -> list[Symbol]:
        """The file's top-level code, then its definitions in source order. Its resources are left out."""
        return self._symbols(
            f"WHERE n.id BETWEEN ? AND ? AND NOT n.{IS_RESOURCE} "
            "ORDER BY n.parent != 0, n.start_line, n.end_line DESC, n.qualname",
            *node_range(file_id),
        )

    def members(self, *nodes: int) -> list[Symbol]:
        """All that is defined inside these, at any depth."""
        found = []
        for file_id in sorted({file_of(node) for node in nodes}):
            children: dict[int, list[Symbol]] = {}
            for symbol in self.in_file(file_id):
                children.setdefault(symbol.parent, []).append(symbol)
            pending = list(children.keys() & nodes)
            while pending:
                inside = children.pop(pending.pop(), [])
                found += inside
                pending += [symbol.node for symbol in inside]
        return found

    # Edges

    def edges_into(self, nodes: Iterable[int], kinds: Iterable[int] = USES) -> list[Edge]:
        return self._edges(f"WHERE target IN {EACH} AND {_of_kinds(kinds)}", _packed(nodes))

    def edges_from(self, nodes: Iterable[int], kinds: Iterable[int] = USES) -> list[Edge]:
        return self._edges(f"WHERE source IN {EACH} AND {_of_kinds(kinds)}", _packed(nodes))

    def edges_across(self, files: Collection[int]) -> list[Edge]:
        """Those that leave these files, and those between their code and any resource."""
        inside = f">> {SLOT_BITS} IN (SELECT value FROM json_each(?1))"
        resources = f"(SELECT id FROM nodes WHERE {IS_RESOURCE})"
        leaving = f"source {inside} AND (NOT target {inside} OR target IN {resources})"
        return self._edges(f"WHERE {leaving} OR (source IN {resources} AND target {inside})", _packed(files))

    def all_edges(self, kinds: Iterable[int] = ALL_KINDS) -> list[Edge]:
        return self._edges(f"WHERE {_of_kinds(kinds)}")

    def uses_of(self, nodes: Iterable[int], kinds: Iterable[int] = USES) -> Iterator[tuple[int, int]]:
        """(source, target) for each site that uses one of `nodes`, in their order. Lighter than edges."""
        return self._pairs("target", nodes, kinds)

    def used_by(self, nodes: Iterable[int], kinds: Iterable[int] = USES) -> Iterator[tuple[int, int]]:
        """(source, target) for each site in one of `nodes`, in their order."""
        return self._pairs("source", nodes, kinds)

    def first_used(
        self, nodes: Sequence[int], kinds: Iterable[int] = USES, *, exact_only: bool = False
    ) -> dict[int, int]:
        """For each user of any of `nodes`, the first of them that it uses."""
        clause = "AND confidence = 0" if exact_only else ""
        return dict(self._pairs("target", nodes[::-1], kinds, clause)) if nodes else {}

    def linked(self) -> list[int]:
        """The targets of the edges that are only links."""
        query = f"SELECT DISTINCT target FROM edges WHERE {IS_WIRED} AND kind = {EdgeKind.LINKS}"
        return [node for (node,) in self._connection.execute(query)]

    def users_by_kind(self, nodes: Iterable[int]) -> Iterator[tuple[int, int, int, list[int]]]:
        """(target, kind, confidence, the source of each such site). Far lighter than the edges of a hub."""
        query = f"""SELECT target, kind, confidence, json_group_array(source) FROM edges
                    WHERE target IN {EACH} AND {_of_kinds(USES)} GROUP BY target, kind, confidence"""
        rows = self._connection.execute(query, (_packed(nodes),)).fetchall()
        sources = json.loads(f"[{','.join([row[3] for row in rows])}]")
        return ((target, kind, sure, own) for (target, kind, sure, _), own in zip(rows, sources, strict=True))

    def registrations(self) -> set[tuple[int, int]]:
        """(code, a handler that it only registers). A change to the handler does not spread to that code."""
        return set(self._connection.execute("SELECT source, target FROM registrations"))

    # What the linker could not settle, and what it noted

    def unresolved_named(self, names: Iterable[str]) -> list[UnresolvedUse]:
        return self._unresolved(f"WHERE name IN {EACH}", _packed(names))

    def unguessed_users(self, names: Iterable[str]) -> Iterator[tuple[str, list[int]]]:
        """Each of the names that has uses with no edge at all, with the source of each use."""
        query = f"""SELECT name, json_group_array(source) FROM unresolved
                    WHERE name IN {EACH} AND NOT guessed GROUP BY name"""
        return ((name, json.loads(own)) for name, own in self._connection.execute(query, (_packed(names),)))

    def unresolved_from(self, nodes: Iterable[int]) -> list[UnresolvedUse]:
        return self._unresolved(f"WHERE source IN {EACH}", _packed(nodes))

    def has_more_symbols_than(self, count: int) -> bool:
        return (
            self._connection.execute("SELECT 1 FROM nodes LIMIT 1 OFFSET ?", (count,)).fetchone() is not None
        )

    def count_unresolved(self, nodes: Iterable[int]) -> int:
        """How many uses that have no edge at all share a name with one of these."""
        query = f"""SELECT count(*) FROM unresolved WHERE NOT guessed
                    AND name IN (SELECT name FROM nodes WHERE id IN {EACH})"""
        return int(self._connection.execute(query, (_packed(nodes),)).fetchone()[0])

    def marks(self, kind: int) -> list[NodeMark]:
        return self._marks(f"WHERE kind = {kind:d}")  # written out, so that a partial index can serve

    def marks_on(self, nodes: Iterable[int]) -> list[NodeMark]:
        return self._marks(f"WHERE node IN {EACH}", _packed(nodes))

    def marks_of_kind_on(self, kind: int, nodes: Iterable[int]) -> list[NodeMark]:
        return self._marks(f"WHERE node IN {EACH} AND kind = ?", _packed(nodes), kind)

    def marks_saying(self, kind: int, texts: Iterable[str]) -> list[NodeMark]:
        return self._marks(f"WHERE kind = ? AND text IN {EACH}", kind, _packed(texts))

    def marks_holding(self, kind: int, texts: Iterable[str]) -> list[NodeMark]:
        """Those whose text has one of these in it."""
        # DISTINCT has the texts unpacked once, and not again for each mark.
        wanted = "CROSS JOIN (SELECT DISTINCT value FROM json_each(?))"
        found = self._marks(f"{wanted} WHERE kind = ? AND instr(text, value)", _packed(texts), kind)
        return list(dict.fromkeys(found))

    def _files(self, clause: str, *values: object) -> list[File]:
        return self._read(File, f"{_FILES} {clause}", values)

    def _symbols(self, clause: str, *values: object) -> list[Symbol]:
        return self._read(Symbol, f"{_SYMBOLS} {clause}", values)

    def _edges(self, clause: str, *values: object) -> list[Edge]:
        return self._read(Edge, f"{_EDGES} {clause}", values)

    def _unresolved(self, clause: str, *values: object) -> list[UnresolvedUse]:
        return self._read(UnresolvedUse, f"{_UNRESOLVED} {clause}", values)

    def _marks(self, clause: str, *values: object) -> list[NodeMark]:
        return self._read(NodeMark, f"{_MARKS} {clause}", values)

    def _pairs(
        self, end: str, nodes: Iterable[int], kinds: Iterable[int], clause: str = ""
    ) -> sqlite3.Cursor:
        # CROSS JOIN makes SQLite keep the order of the loops, and so that of the nodes.
        query = f"""SELECT source, target FROM json_each(?) given CROSS JOIN edges ON {end} = given.value
                    WHERE {_of_kinds(kinds)} {clause}"""
        return self._connection.execute(query, (_packed(nodes),))

    def _read(self, record: type[_Record], query: str, values: Sequence[object]) -> list[_Record]:
        # This skips the named tuple's constructor, which is Python code.
        return list(map(partial(tuple.__new__, record), self._connection.execute(query, values)))
