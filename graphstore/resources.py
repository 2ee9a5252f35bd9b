"""Storing resources: each file's findings, and the nodes and edges that are joined from them all."""

import json
from collections.abc import Collection, Iterable, Sequence, Set
from typing import Any, NamedTuple

from codeintel_graphstore._connections import insert_rows
from codeintel_graphstore._schema import EACH, IS_IMPORT, IS_RESOURCE, IS_WIRED
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_BITS, EdgeKind, Flag, file_of, module_of, node_range


class FindingsRow(NamedTuple):
    file: int
    rests_on: str  # JSON: a digest for each node in another file that its scan read
    wrappers: str  # JSON: nodes
    data: bytes | None  # None if it has no findings


class Resources:
    def __init__(self) -> None:
        self.nodes: dict[int, tuple[str, int]] = {}  # an id and a line
        self.edges: dict[tuple[int, int, int, int], int] = {}  # confidence, by source, target, kind and line
        self.unresolved: dict[tuple[int, str], int] = {}  # a line, by source and name
        self.registrations: set[tuple[int, int]] = set()


class ResourceStore:
    def __init__(self, graph: Graph) -> None:
        self._connection = graph._connection

    # What a scan reads

    def foreign_imports(self) -> set[tuple[str, str]]:
        """Each language, with what its code imports from outside the repository, or by a wildcard."""
        query = f"""SELECT DISTINCT language, marks.text FROM marks INDEXED BY foreign_imports
                    CROSS JOIN files ON id = node >> {SLOT_BITS} WHERE {IS_IMPORT}"""
        return set(self._connection.execute(query))

    def importers_of(self, beginnings: Iterable[str]) -> set[int]:
        """The files that import something from outside the repository whose name begins so."""
        query = f"""SELECT node >> {SLOT_BITS} FROM marks INDEXED BY foreign_imports
                    WHERE {IS_IMPORT} AND instr(text, ?) = 1"""
        return {file for each in beginnings for (file,) in self._connection.execute(query, (each,))}

    def marks_in(self, file: int, kind: int) -> list[tuple[int, str]]:
        query = "SELECT node, text FROM marks WHERE node BETWEEN ? AND ? AND +kind = ?"
        return self._connection.execute(query, (*node_range(file), kind)).fetchall()

    def edges_in(self, file: int, kind: int) -> list[tuple[int, int]]:
        """(target, line)."""
        query = "SELECT target, line FROM edges WHERE source BETWEEN ? AND ? AND +kind = ?"
        return self._connection.execute(query, (*node_range(file), kind)).fetchall()

    def contents(self) -> dict[bytes, bytes]:
        """By digest, those of the files that were laid over a private copy of the index."""
        return dict(self._connection.execute("SELECT digest, data FROM contents"))

    def keep_contents(self, contents: Iterable[tuple[bytes, bytes]]) -> None:
        self._connection.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?)", contents)

    # Findings

    def findings(self, file: int | None = None) -> list[bytes]:
        """Of one file, or of all by path."""
        which = "data IS NOT NULL" + (f" AND file = {file:d}" if file else "")
        query = f"SELECT data FROM findings JOIN files ON id = file WHERE {which} ORDER BY path"
        return [data for (data,) in self._connection.execute(query)]

    def findings_holding(self, text: str) -> list[bytes]:
        """Those whose bytes have this text, by path."""
        query = """SELECT data FROM findings JOIN files ON id = file
                   WHERE instr(data, CAST(? AS BLOB)) ORDER BY path"""
        return [data for (data,) in self._connection.execute(query, (text,))]

    def wrappers(self) -> set[int]:
        query = "SELECT value FROM findings, json_each(wrappers)"
        return {node for (node,) in self._connection.execute(query)}

    def resting_on(self, files: Iterable[int]) -> list[tuple[int, int, int]]:
        """Each file whose scan read a node in one of these, with that node and its digest."""
        query = f"""SELECT file, CAST(key AS INTEGER), value FROM findings, json_each(rests_on)
                    WHERE key >> {SLOT_BITS} IN {EACH}"""
        return self._connection.execute(query, (json.dumps(list(files)),)).fetchall()

    def replace_findings(self, files: Collection[int], rows: Sequence[FindingsRow]) -> set[int]:
        """Returns the files whose rows differ."""
        differing = self._replace("findings", f"file IN {EACH}", "file", set(rows), json.dumps(list(files)))
        return {row[0] for row in differing}

    # What is joined from them

    def replace(self, resources: Resources) -> set[int]:
        """Write only what differs. Returns the files at either end of those rows."""
        nodes = {
            (
                node,
                name,
                name,
                "",
                name.partition(":")[0],
                line,
                line,
                line,
                module_of(file_of(node)),
                Flag.RESOURCE,
            )
            for node, (name, line) in resources.nodes.items()
        }
        edges = {(*key, confidence) for key, confidence in resources.edges.items()}
        unresolved = {(*key, EdgeKind.WIRED, line, 0) for key, line in resources.unresolved.items()}
        touched = [row[0] for row in self._replace("unresolved", IS_WIRED, "source name kind", unresolved)]
        touched += [row[0] for row in self._replace("nodes", IS_RESOURCE, "id", nodes)]
        links = [*self._replace("edges", IS_WIRED, "source target kind line", edges)]
        links += self._replace("registrations", "1", "source target", resources.registrations)
        return set(map(file_of, (*touched, *(node for row in links for node in row[:2]))))

    def _replace(
        self, table: str, which: str, key: str, rows: Set[tuple[Any, ...]], *values: str
    ) -> Set[tuple[Any, ...]]:
        old = set(self._connection.execute(f"SELECT * FROM {table} WHERE {which}", values))
        columns = key.split()
        query = f"DELETE FROM {table} WHERE {' AND '.join(f'{column} = ?' for column in columns)}"
        self._connection.executemany(query, [row[: len(columns)] for row in old - rows])
        insert_rows(self._connection, table, sorted(rows - old))
        return old ^ rows
