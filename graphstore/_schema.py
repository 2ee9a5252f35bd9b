"""The tables of code_intel.db."""

from typing import Final

from codeintel_graphstore.model import EdgeKind, Flag, Mark

EACH: Final = "(SELECT value FROM json_each(?))"  # the items of a parameter that is a JSON list
IS_SOURCE: Final = "language IS NOT NULL AND state != 'skipped'"  # of a row in `files`
IS_RESOURCE: Final = f"flags & {Flag.RESOURCE}"  # in `nodes`
IS_TEST: Final = f"flags & {Flag.TEST}"  # in `nodes`
IS_IMPORT: Final = f"(kind = {Mark.FOREIGN_IMPORT} OR kind = {Mark.OPENED})"  # in `marks`
IS_WIRED: Final = f"kind >= {EdgeKind.WIRED}"  # in `edges` and `unresolved`

# A key's columns come first and in order, or the quick check of SQLite 3.40 calls a sound table damaged.
TABLES: Final = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Source files, and the project files that steer imports (language is NULL, text is kept).
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    language TEXT,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    digest BLOB,
    is_test INTEGER NOT NULL,
    state TEXT NOT NULL,  -- ok, partial or skipped
    problem TEXT,
    text TEXT,
    is_overruled INTEGER NOT NULL DEFAULT 0  -- 1 if is_test is not what the path says
);

-- A symbol's public id is path::qualname followed by suffix, which tells overloads apart.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    qualname TEXT NOT NULL,  -- empty for a module
    suffix TEXT NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,  -- of the name
    start_line INTEGER NOT NULL,  -- of the first decorator
    end_line INTEGER NOT NULL,
    parent INTEGER NOT NULL,  -- 0 for a module
    flags INTEGER NOT NULL
);

-- One row a site; the line is in the source's file.
CREATE TABLE edges (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    line INTEGER NOT NULL,
    confidence INTEGER NOT NULL,
    PRIMARY KEY (source, target, kind, line)
) WITHOUT ROWID;

-- A member used on a receiver that is not fully known: a possible use of each of its namesakes.
CREATE TABLE unresolved (
    source INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind INTEGER NOT NULL,  -- calls or references
    line INTEGER NOT NULL,  -- the first such use in the source
    guessed INTEGER NOT NULL,  -- 1 if the use also has an edge, to a likely target
    PRIMARY KEY (source, name, kind)
) WITHOUT ROWID;

CREATE TABLE marks (
    node INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    text TEXT NOT NULL,
    line INTEGER NOT NULL,
    PRIMARY KEY (node, kind, text, line)
) WITHOUT ROWID;

-- Each file's symbols and their users once more, packed for wide traversals; see _adjacency.py.
CREATE TABLE adjacency (
    file INTEGER PRIMARY KEY,
    nodes TEXT NOT NULL,
    lines TEXT NOT NULL,
    traits TEXT NOT NULL,
    tails TEXT NOT NULL,  -- what follows the path in each public id
    users TEXT NOT NULL,
    suites TEXT,  -- each node that holds tests, followed by those
    bases TEXT,  -- each class that inherits, followed by its bases
    overridden TEXT  -- each member that overrides, followed by what it overrides
);

-- Code that names a handler only to register it. A change does not spread along those edges.
CREATE TABLE registrations (source INTEGER, target INTEGER, PRIMARY KEY (source, target)) WITHOUT ROWID;
CREATE INDEX registrations_by_target ON registrations (target);
-- What resources are joined from; see resources.py.
CREATE TABLE findings (file INTEGER PRIMARY KEY, rests_on TEXT NOT NULL, wrappers TEXT NOT NULL, data BLOB);
CREATE TABLE contents (digest BLOB PRIMARY KEY, data BLOB NOT NULL);

-- The latest updates, each from one version to the next; see journal.py.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY, earlier TEXT, later TEXT, files TEXT, keeps_meanings INTEGER, former_rows BLOB
);

-- The facts of what files held lately, which is mostly the base of a diff.
CREATE TABLE former_facts (id INTEGER PRIMARY KEY, path TEXT, digest BLOB, data BLOB, UNIQUE (path, digest));

-- The rest is the linker's: what it needs to relink a file without parsing or scanning others.
CREATE TABLE facts (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE provides (
    node INTEGER NOT NULL, key TEXT NOT NULL, tag INTEGER NOT NULL, position INTEGER NOT NULL,
    PRIMARY KEY (node, key)
) WITHOUT ROWID;
CREATE TABLE flows (
    target INTEGER NOT NULL, slot TEXT NOT NULL, file INTEGER NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (target, slot, file)
) WITHOUT ROWID;
CREATE TABLE questions (provider INTEGER NOT NULL, consumer INTEGER NOT NULL, asked BLOB NOT NULL);
"""

# Built after the bulk load, which is faster than keeping them up during it.
# But those that take few rows are made before their tables are filled.
LINKER_INDEXES: Final = f"""
CREATE INDEX provides_by_key ON provides (key, tag, position);
CREATE INDEX foreign_imports ON marks (kind) WHERE {IS_IMPORT};
CREATE INDEX wired_edges ON edges (kind, confidence) WHERE {IS_WIRED};
CREATE INDEX wired_unresolved ON unresolved (kind) WHERE {IS_WIRED};
"""
QUERY_INDEXES: Final = f"""
CREATE INDEX nodes_by_name ON nodes (name);
CREATE INDEX edges_by_target ON edges (target, kind, confidence);
CREATE INDEX unresolved_by_name ON unresolved (name, guessed);
CREATE INDEX files_incomplete ON files (path) WHERE state != 'ok';
CREATE INDEX rare_marks ON marks (kind)
    WHERE kind = {Mark.DYNAMIC} OR kind = {Mark.MISSING} OR kind = {Mark.MISFIT};
CREATE INDEX resources ON nodes (kind) WHERE {IS_RESOURCE};
CREATE INDEX tests ON nodes (id) WHERE {IS_TEST};
CREATE INDEX flows_by_file ON flows (file);
CREATE INDEX questions_by_provider ON questions (provider);
CREATE INDEX questions_by_consumer ON questions (consumer, provider);
"""
