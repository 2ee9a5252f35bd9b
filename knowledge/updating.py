"""Bringing the index up to date with the files."""

import hashlib
import json
import os
import posixpath
import re
import sqlite3
import time
from datetime import date
from typing import TYPE_CHECKING, Final

from codeintel_graphstore.database import EACH
from codeintel_knowledge import events, search
from codeintel_knowledge.anchors import mentions
from codeintel_knowledge.ids import derived_id, fold
from codeintel_knowledge.model import (
    MENTIONS,
    NUMBERED_ID,
    RULES,
    KnowledgeError,
    Lesson,
    Link,
    Origin,
    Problem,
)
from codeintel_knowledge.sources import Role, Stamp, signature

if TYPE_CHECKING:
    from codeintel_knowledge.index import Index

_SCHEMA: Final = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE files (id INTEGER PRIMARY KEY, space TEXT, path TEXT, stamp TEXT, digest BLOB);
-- `id` is `claimed` unless an earlier entry claims that too. Then it is `spare`, or NULL for a mere copy.
CREATE TABLE lessons (
    row INTEGER PRIMARY KEY, file INTEGER, id TEXT, claimed TEXT, spare TEXT, title_key TEXT,
    type TEXT, is_lesson INTEGER, superseded_by TEXT, data TEXT
);
-- `entry` is the lesson that holds the link. A row of the YAML file has the names that it gave instead.
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER, line INTEGER, entry INTEGER, space TEXT,
    subject TEXT, predicate TEXT, object TEXT, code TEXT, expires TEXT, subject_name TEXT, object_name TEXT
);
CREATE TABLE events (
    lesson TEXT, token TEXT, date TEXT, action TEXT, space TEXT, file INTEGER, name TEXT,
    PRIMARY KEY (lesson, token, file, name)
) WITHOUT ROWID;
CREATE TABLE problems (file INTEGER, space TEXT, path TEXT, line INTEGER, message TEXT);
CREATE VIRTUAL TABLE words USING fts5(title, body, tags, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE INDEX lessons_by_id ON lessons (id);
CREATE INDEX lessons_by_claim ON lessons (claimed);
CREATE INDEX lessons_by_title ON lessons (title_key);
CREATE INDEX lessons_by_successor ON lessons (superseded_by);
CREATE INDEX lessons_by_file ON lessons (file);
CREATE INDEX links_by_subject ON links (subject);
CREATE INDEX links_by_object ON links (predicate, object);
CREATE INDEX links_by_file ON links (file);
CREATE INDEX problems_by_file ON problems (file);
CREATE INDEX events_by_file ON events (file)
"""
_UNSETTLED: Final = "unsettled"
# A file saved twice within one tick of the file system's clock keeps its stamp.
_FINE_TICK_NS: Final = 30_000_000
_COARSE_TICK_NS: Final = 2_100_000_000


def update(index: "Index") -> None:
    """The caller holds the lock. The scan is made under it, so that it is never older than the index."""
    connection = index.connection
    if index.recall("identity") != index.identity:
        _create_tables(connection)
        index.remember("identity", index.identity)
    started = time.time_ns()
    batches = index.source.scan()
    rows = connection.execute("SELECT space, path, id, stamp, digest FROM files")
    known = {row[:2]: row[2:] for row in rows}
    settled, changed = True, False
    for space, role, folder, names, stamps in batches:
        for name, stamp in zip(names, stamps, strict=True):
            path = f"{folder}/{name}" if folder else name
            file, before, old_digest = known.pop((space, _printable(path)), (None, None, None))
            if before == (now := f"{role} {stamp}"):
                continue
            if _is_recent(stamp, started):
                now, settled = _UNSETTLED, False
            if file is None:
                insertion = "INSERT INTO files (space, path) VALUES (?, ?)"
                file = connection.execute(insertion, (space, _printable(path))).lastrowid
            digest = _File(index, file or 0, space, path).load(role, old_digest)
            connection.execute("UPDATE files SET stamp = ?, digest = ? WHERE id = ?", (now, digest, file))
            changed |= digest != old_digest
    for file, *_ in known.values():
        _forget_contents(connection, file)
        connection.execute("DELETE FROM events WHERE file = ?", (file,))
        connection.execute("DELETE FROM files WHERE id = ?", (file,))
    if changed or known:
        _settle_ids(connection)
        _settle_names(connection)
        index.remember("generation", os.urandom(8).hex())
    index.remember("signature", signature(batches) if settled else _UNSETTLED)


def _create_tables(connection: sqlite3.Connection) -> None:
    for kind in ("view", "table"):
        # A virtual table takes its own tables with it, so it goes first.
        query = "SELECT name FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite_%' ORDER BY rootpage"
        for (name,) in connection.execute(query, (kind,)).fetchall():
            quoted = name.replace('"', '""')
            connection.execute(f'DROP {kind} IF EXISTS "{quoted}"')
    for statement in _SCHEMA.split(";"):  # `executescript` would give up the lock
        connection.execute(statement)


def _is_recent(stamp: Stamp, now: int) -> bool:
    tick = _FINE_TICK_NS if stamp[1] % 1_000_000_000 else _COARSE_TICK_NS
    return any(now - tick < moment < now + _COARSE_TICK_NS for moment in stamp[:2])


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="backslashreplace").decode()


def _forget_contents(connection: sqlite3.Connection, file: int) -> None:
    connection.execute("DELETE FROM words WHERE rowid IN (SELECT row FROM lessons WHERE file = ?)", (file,))
    for table in ("lessons", "links", "problems"):
        connection.execute(f"DELETE FROM {table} WHERE file = ?", (file,))


class _File:
    def __init__(self, index: "Index", file: int, space: str, path: str) -> None:
        self.source = index.source
        self.connection = index.connection
        self.file = file
        self.space = space
        self.path = path

    def load(self, role: str, old_digest: bytes | None) -> bytes | None:
        """Returns the digest of a file's text. One that was only touched keeps its rows."""
        try:
            if role == Role.UNREADABLE:
                raise KnowledgeError("is a symbolic link or can't be listed; make it a plain folder")
            if role == Role.EVENTS:
                _forget_contents(self.connection, self.file)
                self._note(self._load_events())
                return None
            data = self.source.read(self.space, self.path)
        except KnowledgeError as error:
            _forget_contents(self.connection, self.file)
            self._note([Problem(self.path, 1, str(error))])
            return None
        digest = hashlib.sha256(role.encode() + data).digest()
        if digest != old_digest:
            _forget_contents(self.connection, self.file)
            self._note(self._load_text(role, data))
        return digest

    def _note(self, problems: list[Problem]) -> None:
        self.connection.executemany(
            "INSERT INTO problems VALUES (?, ?, ?, ?, ?)",
            [
                (self.file, self.space, _printable(path), line, _printable(why))
                for path, line, why in problems
            ],
        )

    def _load_events(self) -> list[Problem]:
        names = {name for name in self.source.names_in(self.space, self.path) if not name.startswith(".")}
        known = {
            n for (n,) in self.connection.execute("SELECT name FROM events WHERE file = ?", (self.file,))
        }
        self.connection.execute(
            f"DELETE FROM events WHERE file = ? AND name IN {EACH}",
            (self.file, json.dumps(list(known - names))),
        )
        rows, problems, pattern = [], [], re.compile(events.NAME_PATTERN)
        for name in sorted(names - known):
            if (found := pattern.fullmatch(name)) and _is_date(found[1]):
                day, token, action, lesson = found.groups()
                rows.append((self._qualified(lesson), token, day, action, self.space, self.file, name))
            elif name.endswith(".json"):
                path = posixpath.join(self.path, name)
                problems.append(Problem(path, 1, "an event's name is DATE_TOKEN_ACTION_ID.json"))
        self.connection.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        return problems

    def _load_text(self, role: str, data: bytes) -> list[Problem]:
        from codeintel_knowledge.reading import read_file

        contents = read_file(_printable(self.path), data, role)
        for lesson in contents.lessons:
            self._add_lesson(lesson._replace(space=self.space))
        self.connection.executemany(
            "INSERT INTO links VALUES (NULL, ?, ?, NULL, ?, ?, ?, ?, '', ?, ?, ?)",
            [
                (self.file, line, self.space, self._qualified(s), p, self._object(p, o), expires, s, o)
                for s, p, o, expires, line in contents.relations
            ],
        )
        return contents.problems

    def _add_lesson(self, lesson: Lesson) -> None:
        links = [link._replace(object=self._object(link.predicate, link.object)) for link in lesson.links]
        lesson = lesson._replace(id=self._qualified(lesson.id), links=tuple(links))
        spare = derived_id(lesson.type, lesson.title, lesson.body, lesson.date, *lesson.objects("applies_to"))
        keys = (lesson.id, lesson.id, spare, fold(lesson.title), lesson.type, lesson.is_lesson)
        row = self.connection.execute(
            "INSERT INTO lessons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.file, *keys, self._qualified(lesson.superseded_by), json.dumps(lesson)),
        ).lastrowid
        self.connection.execute(
            "INSERT INTO words (rowid, title, body, tags) VALUES (?, ?, ?, ?)", (row, *search.columns(lesson))
        )
        if lesson.is_lesson:
            links += [Link(MENTIONS, name) for name in mentions(f"{lesson.title}\n{lesson.body}")]
        self.connection.executemany(
            "INSERT INTO links VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, '', NULL, NULL)",
            [(self.file, line, row, self.space, lesson.id, p, o, code) for p, o, code, line in links],
        )

    def _object(self, predicate: str, name: str) -> str:
        return name if predicate in ("applies_to", *RULES) else self._qualified(name)

    def _qualified(self, name: str) -> str:
        """Numbered ids such as GUI01 recur from one project to the next, so another space's bear its name."""
        if self.space and re.fullmatch(NUMBERED_ID, name):
            return f"{self.space}.{name}"
        return name


def _is_date(text: str) -> bool:
    try:
        return bool(date.fromisoformat(text))
    except ValueError:
        return False


def _settle_ids(connection: sqlite3.Connection) -> None:
    """Give each entry an id of its own. Two that state the same one are a problem, but both are kept."""
    connection.execute("DELETE FROM problems WHERE file IS NULL")
    contested = """
        SELECT row, file, id, claimed, spare, data FROM lessons WHERE claimed IN (
            SELECT claimed FROM lessons GROUP BY claimed HAVING count(*) > 1
            UNION SELECT claimed FROM lessons WHERE id IS NOT claimed)"""
    entries = [(Lesson(*json.loads(data)), row) for *row, data in connection.execute(contested)]
    entries.sort(key=lambda entry: _seniority(entry[0]))
    holders: dict[str, Lesson] = {}
    spares = set()
    for lesson, (row, file, before, claimed, spare) in entries:
        holder = holders.setdefault(claimed, lesson)
        is_copy = spare in spares and not lesson.rules
        given = claimed if holder is lesson else None if is_copy else spare
        spares.add(spare)
        if given != before:
            connection.execute("UPDATE lessons SET id = ? WHERE row = ?", (given, row))
            connection.execute(
                "UPDATE links SET subject = ? WHERE file = ? AND entry = ?", (given, file, row)
            )
        if holder is not lesson and _clash(holder, lesson):
            message = f"duplicate id `{claimed}`, also at {holder.path}:{holder.line}; give this one another"
            connection.execute(
                "INSERT INTO problems VALUES (NULL, ?, ?, ?, ?)",
                (lesson.space, lesson.path, lesson.line, message),
            )


def _seniority(lesson: Lesson) -> tuple[object, ...]:
    demerits = (not lesson.is_lesson, lesson.origin == Origin.ARCHIVE, not lesson.id_is_written)
    return (lesson.space, *demerits, lesson.date or "9", lesson.path, lesson.line)


def _clash(first: Lesson, second: Lesson) -> bool:
    """An archive may hold an old bearer of an id, and another space may hold a copy."""
    stated = first.id_is_written and second.id_is_written and second.is_lesson
    return stated and first.space == second.space and second.origin != Origin.ARCHIVE


def _settle_names(connection: sqlite3.Connection) -> None:
    """The YAML file may name a lesson by its title, or by the start of it."""

    def named(name: str, space: str) -> str:
        if connection.execute("SELECT 1 FROM lessons WHERE id = ?", (f"{space}.{name}",)).fetchone():
            return f"{space}.{name}"
        key = fold(name)
        query = """SELECT l.id, title_key FROM lessons l JOIN files f ON f.id = l.file
                   WHERE title_key BETWEEN ? AND ? AND space = ? AND l.id IS NOT NULL
                   ORDER BY title_key, is_lesson DESC LIMIT 2"""
        found = connection.execute(query, (key, key + "\U0010ffff", space)).fetchall()
        certain = found and (found[0][1] == key or (len(found) == 1 and len(key) >= 20))
        return found[0][0] if certain else name

    query = "SELECT id, space, predicate, subject_name, object_name FROM links WHERE entry IS NULL"
    for link, space, predicate, subject, target in connection.execute(query).fetchall():
        target = target if predicate == "applies_to" else named(target, space)
        connection.execute(
            "UPDATE links SET subject = ?, object = ? WHERE id = ?", (named(subject, space), target, link)
        )
