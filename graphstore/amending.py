"""Adding to a private copy of the graph what the code does not hold, such as what a diff deleted."""

import sqlite3
from collections.abc import Collection, Iterable

from codeintel_graphstore import _adjacency_writer
from codeintel_graphstore.database import write_meta
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import SLOT_MASK, file_of, module_of
from codeintel_graphstore.records import Edge, Symbol


def add_symbols(copy: sqlite3.Connection, symbols: Iterable[tuple[Symbol, str]]) -> None:
    """Each comes with its parent's id, and after that parent if it is added too. Its node is ignored."""
    graph = Graph(copy)
    nodes: dict[str, int] = {}
    files: dict[str, int] = {}
    for count, (symbol, parent_id) in enumerate(symbols):
        if symbol.path not in files:
            copy.execute(
                """INSERT OR IGNORE INTO files (path, language, size, mtime_ns, is_test, state)
                   VALUES (?, ?, 0, 0, ?, 'ok')""",
                (symbol.path, symbol.language, symbol.in_test_file),
            )
            (files[symbol.path],) = copy.execute(
                "SELECT id FROM files WHERE path = ?", (symbol.path,)
            ).fetchone()
            nodes |= {known.id: known.node for known in graph.in_file(files[symbol.path])}
        module = module_of(files[symbol.path])
        # A file's own slots count up from the other end, and fill half of them at most.
        node = nodes[symbol.id] = module + (SLOT_MASK - count if symbol.qualname else 0)
        parent = nodes.get(parent_id, module) if symbol.qualname else 0
        suffix = symbol.id.removeprefix(f"{symbol.path}::{symbol.qualname}") if symbol.qualname else ""
        lines = symbol.line, symbol.start_line, symbol.end_line
        copy.execute(
            "INSERT OR IGNORE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (node, symbol.name, symbol.qualname, suffix, symbol.kind, *lines, parent, symbol.flags),
        )
    _adjacency_writer.write(copy, files.values())


def add_edges(copy: sqlite3.Connection, edges: Collection[Edge]) -> None:
    copy.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?)", edges)
    _adjacency_writer.write(copy, {file_of(node) for edge in edges for node in edge[:2]})


def set_version(copy: sqlite3.Connection, version: str) -> None:
    """So that nothing cached for the index is taken to hold for the copy, or the other way round."""
    write_meta(copy, updated=version)
    copy.commit()
