"""Warning comments and rule files' instructions, kept by file, and found by what they name."""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final, Literal, NamedTuple

from codeintel.analysis.implicit.texts import MAX_TEXT_BYTES, Texts
from codeintel.indexing.digest import digest_of
from codeintel.indexing.sources import read_file
from codeintel.indexing.workspace import Workspace
from codeintel.languages import DOCUMENT, language_of
from codeintel.languages.words import words
from codeintel.lessons.found.cache import Cache, open_cache, set_state, state_of, writing
from codeintel.lessons.found.focus import Focus
from codeintel.model.paths import folders_up, is_vendored
from codeintel_graphstore.database import EACH
from codeintel_graphstore.records import File

# An aside only explains its lines. Besides its own code, a warning may matter to callers or to what
# must be kept in step with it. An instruction matters to what it names, and so, less, does a fact.
Reach = Literal["aside", "here", "callers", "partners", "named", "told"]
IN_RULE_FILES: Final = ("named", "told")

ANY_PATH: Final = "*"  # the key of the notes that have a glob or a scope
_MANY_FILES: Final = 1000  # reading these takes longer than starting workers
_BATCH_FILES: Final = 200
_NOT_AS_INDEXED: Final = "?"  # the stamp of a file that differed on the disk, and is to be read again
_MAX_BYTES: Final = 1 << 20
_IN_ANY_FOLDER: Final = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_RULE_FILES: Final = (
    *_IN_ANY_FOLDER,
    *words(".cursorrules .windsurfrules .clinerules .claude/CLAUDE.md .github/copilot-instructions.md"),
    *(f"{folder}CONTRIBUTING.{end}" for folder in ("", ".github/", "docs/") for end in ("md", "rst")),
)
_RULE_FOLDERS: Final = words(".cursor/rules .windsurf/rules .clinerules .claude/rules .github/instructions")
_RULE_ENDINGS: Final = (".md", ".mdc", ".rst", "rules")
# Files outside the index whose comments are read when they are in the focus, or in one of these folders.
_SETTINGS_FOLDERS: Final = ("", ".github/workflows/")
_SETTINGS: Final = tuple(words(".toml .cfg .ini .yml .yaml .sh .proto .gradle Makefile Dockerfile"))
_NAME: Final = (
    r"https?:\S+|`+~?([^`\s]{2,200}?)(?:\([^`]*\))?`|\{@(?:link|code) #?([\w.#]+)"
    r"|(?<![\w/.-])((?:[\w.*-]{0,80}/){1,12}[\w.*-]*|\.?[\w-]++(?:(?:\.|::|#)[\w-]++)+"
    r"|\w++(?=\()|(?=\w*(?:_|[a-z][A-Z])|[A-Z]\w+file\b)\w++"
    r"|(?:(?<=sync with )|(?<=step with )|(?<=update )|(?<=match ))[A-Z]\w++)"
)
_SCHEMA: Final = """
    CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, notes TEXT);
    CREATE TABLE IF NOT EXISTS file_keys (key TEXT, path BLOB, PRIMARY KEY (key, path)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS files_by_stamp ON files (stamp, path);
    CREATE INDEX IF NOT EXISTS keys_by_file ON file_keys (path);
"""


class Note(NamedTuple):
    line: int
    code_line: int  # where the code that a comment speaks of begins
    type: str
    title: str
    body: str
    reach: Reach
    names: list[str]  # what may be paths and symbols, as written
    scope: Sequence[str] = ()  # globs, for an instruction that holds only there


class _Reading(NamedTuple):
    digest: str  # of the file
    notes: str  # as JSON
    keys: set[str]


def names_in(text: str) -> list[str]:
    found = ("".join(groups).rstrip(".,:") for groups in re.findall(_NAME, text))
    return list(dict.fromkeys(name for name in found if len(name) > 2))


def keys_of(name: str) -> list[str]:
    """The last word of a name in a note, and the one before, as the last may be a file's extension."""
    return [ANY_PATH] if "*" in name else re.findall(r"\w+", name.rstrip("/").rpartition("/")[2])[-2:]


@contextmanager
def open_notes(workspace: Workspace, focus: Focus) -> Iterator["Notes"]:
    with open_cache(workspace, "notes", _SCHEMA, borrow=True) as cache:
        yield Notes(workspace, focus, cache)


class Notes:
    def __init__(self, workspace: Workspace, focus: Focus, cache: Cache) -> None:
        self._focus = focus
        self._cache = cache
        # What is in the index is known to be unchanged while its version is.
        version = focus.graph.version()
        is_current = state_of(cache) == version
        edited = [] if is_current else self._edited_files()
        known = self._stamps(None if edited is None else [file.path for file in edited])
        loose = {*self._loose_files(), *(path for path, stamp in known.items() if stamp[:3] == "at ")}
        stamps = {path: stamp for path in loose if (stamp := self._stamp(path))}
        stamps |= self._indexed_files(edited)
        stale = [path for path, stamp in stamps.items() if known.get(path) != stamp]
        if stale or known.keys() - stamps.keys() or not is_current:
            with writing(cache):
                self._forget([*stale, *known.keys() - stamps.keys()])
                for path, reading in _read_by_workers(workspace, [p for p in stale if p not in loose]):
                    if reading.digest == stamps[path]:
                        self._keep(path, stamps.pop(path), reading)
                for path in filter(stamps.__contains__, stale):
                    reading = _reading(path, Texts(focus.root, focus.graph).read(path))
                    is_other = path not in loose and reading.digest != stamps[path]
                    self._keep(path, _NOT_AS_INDEXED if is_other else stamps[path], reading)
                set_state(cache, version)

    def comments_of(self, path: str) -> list[Note]:
        """Those of tests are not kept, and what is staged may differ from the disk."""
        query = "SELECT stamp, notes FROM files WHERE path = ?"
        stamp, notes = self._cache.execute(query, (os.fsencode(path),)).fetchone() or ("", "")
        edit = self._focus.edits.get(path)
        if path.endswith(_RULE_ENDINGS) or not (stamp or self._focus.in_file(path)):
            return []
        if stamp and (not edit or stamp == digest_of(edit.file.after or b"").hex()):
            return [Note(*each) for each in json.loads(notes)]
        return _read(path, self._focus.texts.read(path))

    def comments_before(self, path: str) -> list[Note]:
        """Those of a changed file, as it was."""
        return _read(path, self._focus.edits[path].file.before or b"")

    def of_tests(self) -> Iterator[tuple[str, Note]]:
        paths = (file.path for file in self._focus.graph.files() if file.is_test)
        return ((path, note) for path in paths for note in self.comments_of(path))

    def naming(self, keys: Iterable[str] | None) -> Iterator[tuple[str, Note]]:
        """At least those that name something with one of these keys; with None, every note."""
        wanted = None if keys is None else set(keys)
        query = (
            f"SELECT path, notes FROM files WHERE path IN (SELECT path FROM file_keys WHERE key IN {EACH})"
        )
        everything = "SELECT path, notes FROM files WHERE notes != '[]'"
        rows = self._cache.execute(*((everything,) if wanted is None else (query, (json.dumps([*wanted]),))))
        for name, data in sorted(rows):
            for note in (Note(*each) for each in json.loads(data)):
                if wanted is None or not wanted.isdisjoint(_keys_of(note)):
                    yield os.fsdecode(name), note

    def _forget(self, paths: list[str]) -> None:
        names = [(os.fsencode(path),) for path in paths]
        self._cache.executemany("DELETE FROM files WHERE path = ?", names)
        self._cache.executemany("DELETE FROM file_keys WHERE path = ?", names)

    def _keep(self, path: str, stamp: str, reading: _Reading) -> None:
        name = os.fsencode(path)
        self._cache.execute("INSERT INTO files VALUES (?, ?, ?)", (name, stamp, reading.notes))
        self._cache.executemany("INSERT INTO file_keys VALUES (?, ?)", [(key, name) for key in reading.keys])

    def _edited_files(self) -> list[File] | None:
        """Since the last reading; None if any may be."""
        from codeintel_graphstore.journal import files_edited_since

        graph = self._focus.graph
        if (edited := files_edited_since(graph, state_of(self._cache))) is None:
            return None
        unsure = self._cache.execute("SELECT path FROM files WHERE stamp = ?", (_NOT_AS_INDEXED,))
        return [*edited, *filter(None, (graph.file(os.fsdecode(path)) for (path,) in unsure))]

    def _stamps(self, paths: list[str] | None) -> dict[str, str]:
        """Of these files and of those outside the index; with None, of all."""
        execute, query = self._cache.execute, "SELECT path, stamp FROM files"
        rows = execute(query if paths is None else f"{query} WHERE stamp GLOB 'at *'").fetchall()
        for path in paths or ():
            rows += execute(f"{query} WHERE path = ?", (os.fsencode(path),))
        return {os.fsdecode(path): stamp for path, stamp in rows}

    def _indexed_files(self, among: list[File] | None) -> dict[str, str]:
        graph = self._focus.graph
        digests = graph.digests(None if among is None else [file.path for file in among])
        every = graph.files() if among is None else among
        files = (file for file in every if not file.is_test and file.state != "skipped")
        paths = (f.path for f in files if f.language not in (None, DOCUMENT) or f.path.endswith(".sql"))
        return {path: digests[path].hex() for path in paths if path in digests and not is_vendored(path)}

    def _loose_files(self) -> Iterator[str]:
        """What may be there, outside the index."""
        root, paths = self._focus.root, self._focus.paths
        yield from _RULE_FILES
        for folder in {folder for path in paths for folder in folders_up(posixpath.dirname(path))}:
            yield from (posixpath.join(folder, name) for name in _IN_ANY_FOLDER)
        for folder in _RULE_FOLDERS:
            for inner, _, names in os.walk(root / folder):
                yield from (
                    f"{Path(inner).relative_to(root).as_posix()}/{name}"
                    for name in names
                    if name.endswith(_RULE_ENDINGS)
                )
        listed = [f + name for f in _SETTINGS_FOLDERS for name in next(os.walk(root / f), ("", [], []))[2]]
        settings = (path for path in (*listed, *paths) if path.endswith(_SETTINGS))
        yield from (path for path in settings if "lock" not in path and not language_of(path))

    def _stamp(self, path: str) -> str | None:
        status = plain_file(self._focus.root, path)
        return status and f"at {status.st_ctime_ns} {status.st_size}"


def plain_file(root: Path, path: str) -> os.stat_result | None:
    """None if it is absent, or is reached through a link, which could lead out of the repository."""
    full = os.path.join(root, path)
    return (
        os.stat(full) if os.path.isfile(full) and os.path.realpath(full) == os.path.normpath(full) else None
    )


def _read_by_workers(workspace: Workspace, paths: list[str]) -> Iterator[tuple[str, _Reading]]:
    """As they are on the disk. Nothing is read if they are few."""
    if len(paths) < _MANY_FILES:
        return
    from codeintel.indexing.workers import Workers

    tasks = [
        (str(workspace.root), paths[at : at + _BATCH_FILES]) for at in range(0, len(paths), _BATCH_FILES)
    ]
    with Workers(workspace.root, workspace.settings.index, workspace.progress) as workers:
        workers.start()
        for batch in workers.run(_read_from_disk, tasks, "Reading comments"):
            yield from batch


def _read_from_disk(root: str, paths: list[str]) -> list[tuple[str, _Reading]]:
    sources = ((path, read_file(root, path, MAX_TEXT_BYTES)) for path in paths)
    return [(path, _reading(path, source.content)) for path, source in sources if source]


def _reading(path: str, content: bytes) -> _Reading:
    notes = _read(path, content)
    return _Reading(digest_of(content).hex(), json.dumps(notes), {key for n in notes for key in _keys_of(n)})


def _read(path: str, content: bytes) -> list[Note]:
    from codeintel.lessons.found.comments import warnings_in
    from codeintel.lessons.found.rule_files import instructions_in

    text = content[:_MAX_BYTES].decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return list((instructions_in if path.endswith(_RULE_ENDINGS) else warnings_in)(path, text))


def _keys_of(note: Note) -> set[str]:
    return {key for name in note.names for key in keys_of(name)} | ({ANY_PATH} if note.scope else set())
