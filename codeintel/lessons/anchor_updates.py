"""Keeping the table of resolved anchors current, resolving only the anchors that a change can have moved."""

import json
import posixpath
import sqlite3
from typing import Final

from codeintel.lessons.drift import RULES_VERSION
from codeintel.lessons.locating import Locator, Place
from codeintel.lessons.moves import MoveTracker
from codeintel.model import ids
from codeintel.model.globs import literal_folder, path_regex
from codeintel_graphstore.database import EACH
from codeintel_graphstore.journal import files_edited_since
from codeintel_knowledge.library import Library

_TABLES: Final = (
    """CREATE TABLE IF NOT EXISTS anchors (
        link INTEGER, kind TEXT, target TEXT, status TEXT, path TEXT, name TEXT, code TEXT, regex TEXT)""",
    "CREATE INDEX IF NOT EXISTS anchors_by_link ON anchors (link)",
    "CREATE INDEX IF NOT EXISTS anchors_by_target ON anchors (target)",
    "CREATE INDEX IF NOT EXISTS anchors_by_path ON anchors (path)",
    "CREATE TABLE IF NOT EXISTS placed_files (path TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS drifts (link INTEGER PRIMARY KEY, basis TEXT, drift TEXT)",
)
_MANY_FILES: Final = 200  # past this, starting over is quicker than working out what is stale


def update_anchors(library: Library, locator: Locator) -> None:
    connection = library.index.connection
    for statement in _TABLES:
        connection.execute(statement)
    for table in ("anchors", "drifts"):
        connection.execute(f"DELETE FROM {table} WHERE link NOT IN (SELECT id FROM links)")
    version = f"{RULES_VERSION} {locator.graph.meta('version')}"
    if library.index.recall("parser") != version:
        for table in ("anchors", "drifts", "past"):
            connection.execute(f"DELETE FROM {table}")
        library.index.remember("parser", version)
    edited = files_edited_since(locator.graph, library.index.recall("placed_graph") or "")
    _drop_stale(connection, locator, None if edited is None else [file.path for file in edited])
    library.index.remember("placed_graph", locator.graph.version())

    tracker = MoveTracker(locator, guesses=True)
    unplaced = """
        SELECT id, subject, space, predicate = 'mentions', object, code FROM links
        WHERE predicate IN ('applies_to', 'mentions') AND id NOT IN (SELECT link FROM anchors)"""
    rows = []
    for link, lesson, space, implicit, anchor, stamp in connection.execute(unplaced).fetchall():
        places = locator.locate(anchor, implicit=implicit)
        is_anchor = not implicit or places[0].status == "ok"
        if not is_anchor:
            # No anchor today, but a change to any of these places, or a new namesake, may make it one.
            places = places[:2]
        elif not (implicit or space) and (places[0].status != "ok" or (stamp and places[0].target != anchor)):
            assessed = library.by_id([lesson]).get(lesson)
            cited = library.cited_code(assessed).get(anchor) if assessed else None
            if not assessed or assessed.status != "superseded":
                places = tracker.follow(anchor, {stamp, str(cited or "")} - {""})
        rows += [(link, *_columns(anchor, place, is_anchor)) for place in places]
    connection.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _columns(anchor: str, place: Place, is_anchor: bool) -> tuple[str | None, ...]:
    target = literal_folder(anchor) if place.kind == "glob" else place.target
    return (
        place.kind,
        target if is_anchor else "",
        place.status,
        place.path,
        _last_name(anchor),
        place.code or None,
        path_regex(anchor) if place.kind == "glob" and not ids.is_resource(anchor) else None,
    )


def _last_name(anchor: str) -> str:
    """What a symbol or a file must be called for the anchor to match it, less any extension."""
    path, name = ids.split(anchor)
    return (name or posixpath.basename(path)).rpartition(".")[2]


def _drop_stale(connection: sqlite3.Connection, locator: Locator, paths: list[str] | None) -> None:
    """Only `paths` can have changed, if they are known."""
    clause, values = ("", ()) if paths is None else (f"WHERE path IN {EACH}", (json.dumps(paths),))
    before = dict(connection.execute(f"SELECT path, digest FROM placed_files {clause}", values))
    now = locator.graph.digests(paths)
    changed = {path for path, _ in before.items() ^ now.items()}
    if locator.thorough or len(changed) > _MANY_FILES:
        connection.execute("DELETE FROM anchors")
    elif changed:
        present = changed & now.keys()
        added_or_removed = before.keys() ^ now.keys()
        names = {symbol.name for path in present for symbol in locator.symbols_in(path)}
        names |= {part for path in added_or_removed for part in path.replace(".", "/").split("/")}
        names |= {_last_name(ids.name_of(e.id)) for e in locator.graph.resources() if e.path in present}
        lost = "status = 'missing' AND target != '' AND kind IN ('symbol', 'file')"
        anything_lost = connection.execute(f"SELECT 1 FROM anchors WHERE {lost}").fetchone()
        codes = [d.code for path in present if anything_lost for d in locator.fingerprints.of(path).values()]
        # Any file may add to a resource. Only a glob of resources has no regex.
        connection.execute(
            f"""DELETE FROM anchors WHERE link IN (
                SELECT link FROM anchors p JOIN links l ON l.id = p.link
                WHERE path IN {EACH} OR name IN {EACH}
                   OR kind = 'resource' OR (kind = 'glob' AND regex IS NULL)
                   OR (? AND kind != 'symbol' AND (kind != 'file' OR status != 'ok'))
                   OR ({lost} AND (l.code IN {EACH} OR p.code IN {EACH})))""",
            (
                json.dumps(list(changed)),
                json.dumps(list(names)),
                bool(added_or_removed),
                *[json.dumps(codes)] * 2,
            ),
        )
    connection.executemany("DELETE FROM placed_files WHERE path = ?", [(path,) for path in changed])
    connection.executemany(
        "INSERT INTO placed_files VALUES (?, ?)", [(p, now[p]) for p in changed & now.keys()]
    )
