"""Reading definitions from git's history, parsing as few versions of a file as will do."""

from __future__ import annotations

import functools
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from codeintel.changes.log import Commit, is_shallow, read_log, read_name_status
from codeintel.indexing import git
from codeintel.indexing.digest import digest_of
from codeintel.languages import may_be_source
from codeintel.lessons.checkout import Checkout
from codeintel.lessons.fingerprints import FingerprintCache, code_of, fingerprinted
from codeintel_knowledge.index import Index

if TYPE_CHECKING:
    from codeintel.indexing.outline import Outlined

T = TypeVar("T")

WORKING_TREE: Final = ""  # in place of a commit
MAX_COMMITS: Final = 2000  # of those that changed one file
_FIRST_COMMITS: Final = 20  # git has to walk the whole history only to find more
_FILES_A_READ: Final = 40
# Anchors that one commit took away ask for the same files.
_READS_KEPT: Final = 100
_FILES_KEPT: Final = 1000


class Step(NamedTuple):
    """Two neighbouring states of the code, in either order of time. Only the first has some name."""

    having: str
    lacking: str


class Changes(NamedTuple):
    paths: list[str]  # as the second state names them
    renames: dict[str, str]


class Past:
    """Its methods raise GitError where git is missing, or lacks what they need."""

    def __init__(self, checkout: Checkout, index: Index, cache: FingerprintCache, *, thorough: bool) -> None:
        self.root = checkout.root
        self._checkout = checkout
        self.thorough = thorough
        self._connection = index.connection
        self._cache = cache
        self.changes = functools.cache(self._changes)
        self.log = functools.cache(self._log)
        self.source = functools.lru_cache(_FILES_KEPT)(self._source)
        self._blobs = functools.lru_cache(_READS_KEPT)(functools.partial(git.read_blobs, self.root))
        self._connection.execute("CREATE TABLE IF NOT EXISTS past (question TEXT PRIMARY KEY, answer TEXT)")

    @functools.cached_property
    def head(self) -> str:
        """Empty if there is no history."""
        try:
            return (git.work_tree(self.root) and git.commit_id(self.root, "HEAD")) or ""
        except git.GitError:
            return ""

    @functools.cached_property
    def lacks(self) -> str:
        """What keeps this checkout from telling all that became of some code."""
        if not self.head:
            return "there is no git history"
        if is_shallow(self.root):
            return "this clone is shallow (`git fetch --unshallow`)"
        is_partial = git.run(self.root, "config", "--get-regexp", r"^remote\..*\.promisor$", ok=(0, 1))
        return "this clone is partial" if is_partial else ""

    def remembered(self, question: Sequence[object], work_out: Callable[[], T]) -> T:
        """The answer goes through JSON. A thorough search works None out again: history may be deeper."""
        answer: T = self.recall(question, ...)
        if answer is ... or (answer is None and self.thorough):
            self.remember(question, answer := work_out())
        return answer

    def recall(self, question: Sequence[object], otherwise: object = None) -> Any:
        query = "SELECT answer FROM past WHERE question = ?"
        row = self._connection.execute(query, (json.dumps(question),)).fetchone()
        return json.loads(row[0]) if row else otherwise

    def remember(self, question: Sequence[object], answer: object) -> None:
        self._connection.execute(
            "REPLACE INTO past VALUES (?, ?)", (json.dumps(question), json.dumps(answer))
        )

    def sources(self, versions: Sequence[tuple[str, str]]) -> Iterator[bytes | None]:
        """Each is a commit and a path. They are read as they are needed."""
        for start in range(0, len(versions), _FILES_A_READ):
            batch = versions[start : start + _FILES_A_READ]
            names = tuple(f"{commit}:./{path}" for commit, path in batch if commit)
            blobs = iter(self._blobs(names) if names else ())
            yield from (next(blobs) if commit else self._in_working_tree(path) for commit, path in batch)

    def definitions(self, path: str, source: bytes | None) -> list[Outlined]:
        return self._cache.definitions_in(path, source) if source is not None and may_be_source(path) else []

    def called(self, key: str, path: str, source: bytes | None) -> list[Outlined]:
        """A name without a suffix stands for all its overloads."""
        return [each for each in self.definitions(path, source) if key in (each.key, each.qualname)]

    def code(self, key: str, path: str, source: bytes | None) -> str:
        """The fingerprint of a definition; empty if it is not there."""
        if source is None or not may_define(key, source):
            return ""
        question = "code", path, key, digest_of(source).hex()
        return self.remembered(question, lambda: code_of(fingerprinted(self.called(key, path, source)), key))

    def last_seen(self, path: str, key: str) -> Step | None:
        """The change that took away a symbol, file or folder which is not there now."""
        if self._has(self.head, path, key):
            return Step(self.head, WORKING_TREE)
        return self._latest_step(path, key, is_removal=True)

    def first_seen(self, path: str, key: str) -> Step | None:
        """The change that last brought one."""
        if self._has(WORKING_TREE, path, key) and not self._has(self.head, path, key):
            return Step(WORKING_TREE, self.head)
        return self._latest_step(path, key, is_removal=False)

    def _latest_step(self, path: str, key: str, *, is_removal: bool) -> Step | None:
        if not (latest := self.log(path, 1)):
            return None
        question = "step", path, key, is_removal, latest[0].id
        found = self.remembered(question, lambda: next(self._steps(path, key, is_removal), None))
        return found and Step(*found)

    def _steps(self, path: str, key: str, is_removal: bool) -> Iterator[Step]:
        """A merge counts only if it differs from all its parents, so a step is as small as it can be."""
        known: dict[int, bool] = {}

        def has(commit: str, source: bytes | None) -> bool:
            if source is None or not key:
                return source is not None or (path.endswith("/") and self._has(commit, path, key))
            if (mentions := hash(_mentions(key, source))) not in known:
                known[mentions] = bool(self.code(key, path, source))
            return known[mentions]

        for start, end in ((0, _FIRST_COMMITS), (_FIRST_COMMITS, MAX_COMMITS)):
            commits = self.log(path, end)[start:]
            sources = self.sources([(name, path) for each in commits for name in (each.id, *each.parents)])
            for commit in commits:
                after, *before = (has(name, next(sources)) for name in (commit.id, *commit.parents))
                if before and after != is_removal and after not in before:
                    ends = commit.parents[0], commit.id
                    yield Step(*ends) if is_removal else Step(*reversed(ends))
            if len(commits) < _FIRST_COMMITS:
                return

    def _has(self, commit: str, path: str, key: str) -> bool:
        if path.endswith("/"):
            return bool(git.run(self.root, "ls-tree", commit, "--", path))
        source = self.source(commit, path)
        return bool(self.code(key, path, source)) if key else source is not None

    def _source(self, commit: str, path: str) -> bytes | None:
        return next(self.sources([(commit, path)]))

    def _in_working_tree(self, path: str) -> bytes | None:
        return None if os.path.islink(self.root / path) else self._checkout.read(path)

    def _log(self, path: str, limit: int) -> list[Commit]:
        return read_log(self.root, self.head, limit, path=path)

    def _changes(self, first: str, second: str) -> Changes:
        options = "--name-status", "--find-renames", "--relative", *(() if first else ("-R",))
        fields = git.fields(self.root, "diff", *options, *filter(None, (first, second)), "--")
        paths, renames = read_name_status(fields)
        untracked = [] if second else git.fields(self.root, "ls-files", "--others", "--exclude-standard")
        return Changes([*paths, *untracked], renames)


def may_define(key: str, source: bytes) -> bool:
    return all(part.encode() in source for part in key.split(".") if part.isidentifier() and part.isascii())


def _mentions(key: str, source: bytes) -> tuple[bytes, ...]:
    """The lines with its name, and those that they are indented under. While these stay, so does the name."""
    words = [word.encode() for word in re.findall(r"\w+", re.split("[(#]", key)[0])]
    found: list[bytes] = []
    for match in re.finditer(rb"\b%s\b" % (words or [b""])[-1], source):
        start = source.rfind(b"\n", 0, match.start()) + 1
        found.append(line := source[start : source.find(b"\n", start)])
        indent = len(line) - len(line.lstrip())
        while start and indent:
            start = source.rfind(b"\n", 0, (end := start - 1)) + 1
            if source[start:end][:indent].strip(b" \t\r{"):
                found.append(source[start:end])
                break
    return (*found, *(word for word in words if word in source))
