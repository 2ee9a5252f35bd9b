"""Print a peer's graph in the form of `codeintel export`: peer_graphs.py PEER ROOT

It has every edge that the peer's own impact or callers query follows. This runs as a script, with the
standard library alone, because crg's graph can only be read in crg's environment.
"""

import functools
import json
import os
import re
import sqlite3
import sys
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Graph = tuple[list[Row], list[Row]]


def node(id: object, kind: str, qualname: str, path: str, line: int, end_line: int, name: str = "") -> Row:
    if kind == "file":
        kind, name, line = "module", Path(path).stem, 1
    name = name or re.split(r"\.|::", qualname)[-1]
    return {
        "id": str(id),
        "kind": kind,
        "name": name,
        "path": path,
        "line": line,
        "end_line": end_line or line,
    }


def edge(source: object, target: object, kind: str) -> Row:
    return {"source": str(source), "target": str(target), "kind": kind, "confidence": "likely"}


def rows(database: Path, query: str) -> list[Any]:
    return sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True).execute(query).fetchall()


def optave(root: Path) -> Graph:
    read = functools.partial(rows, root / ".codegraph/graph.db")
    nodes = read(
        "SELECT id, kind, name, file, line, end_line FROM nodes WHERE kind NOT IN ('directory', 'parameter')"
    )
    edges = read("SELECT source_id, target_id, kind FROM edges WHERE kind = 'calls'")
    return [node(*row) for row in nodes], [edge(*row) for row in edges]


def colby(root: Path) -> Graph:
    read = functools.partial(rows, root / ".codegraph/codegraph.db")
    columns = "id, kind, qualified_name, file_path, start_line, end_line, name"
    nodes = read(f"SELECT {columns} FROM nodes WHERE kind != 'import'")
    edges = []
    for source, target, kind, details in read("SELECT source, target, kind, metadata FROM edges"):
        origin = json.loads(details or "{}").get("synthesizedBy")
        if kind == "calls" and origin in ("interface-impl", "cpp-override"):
            # Dispatch is stored as a call from the base method to the override.
            edges.append(edge(target, source, "overrides"))
        else:
            edges.append(edge(source, target, "calls" if kind == "instantiates" else kind))
    return [node(*row) for row in nodes], edges


def crg(root: Path) -> Graph:
    """Its callers query adds the edges that only name their target, where its library admits them."""
    from code_review_graph.graph import GraphStore  # type: ignore[import-not-found]

    store = GraphStore(root / ".code-review-graph/graph.db")
    known = {each.qualified_name: each for each in store.get_all_nodes(exclude_files=False)}
    nodes = []
    for each in known.values():
        kind = each.kind.lower()
        if kind in ("function", "test"):
            kind = "method" if each.parent_name else "function"
        path = Path(os.path.relpath(root / each.file_path, root)).as_posix()
        qualname = each.qualified_name.partition("::")[2]
        nodes.append(node(each.id, kind, qualname, path, each.line_start, each.line_end, each.name))
    edges = [
        edge(known[stored.source_qualified].id, known[stored.target_qualified].id, stored.kind.lower())
        for stored in store.get_all_edges()
        if stored.source_qualified in known and stored.target_qualified in known
    ]

    @functools.cache
    def calls_naming(name: str, language: str) -> list[Any]:
        stored = store.iter_edges_by_target_name(name, kind="CALLS", language=language or None)
        undecided = {"ambiguous_targets", "unresolved_targets"}
        return [
            call for call in stored if call.source_qualified in known and not undecided & call.extra.keys()
        ]

    edges += [
        edge(known[call.source_qualified].id, each.id, "calls")
        for each in known.values()
        for call in calls_naming(each.name, each.language)
        if store.receiver_evidence_admits(call.extra, each)
    ]
    return nodes, edges


if __name__ == "__main__":
    nodes, edges = {"optave": optave, "colby": colby, "crg": crg}[sys.argv[1]](Path(sys.argv[2]).resolve())
    print(json.dumps({"nodes": nodes, "edges": edges}))
