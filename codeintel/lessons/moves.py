"""Following an anchor whose code was renamed or moved.

The fingerprint finds the code. Git, where there is any, says when the anchor last held: that narrows
the search to what has changed since, and rules out a twin that was there all along.
"""

import functools
import posixpath
from typing import Final, NamedTuple

from codeintel.analysis.resources import ENDPOINTS
from codeintel.changes.log import read_log, read_name_status
from codeintel.indexing import git
from codeintel.languages import language_of, may_be_source
from codeintel.lessons.fingerprints import Fingerprinted, Fingerprints, code_of, fingerprints_of
from codeintel.lessons.locating import Locator, Place
from codeintel.model import ids

_COMMITS_SEARCHED: Final = 40
# A query parses at most this many files for one anchor; `review` and `fix` parse all that it takes.
_FILES_SEARCHED: Final = 300
_FILES_OF_A_COMMIT: Final = 20  # parsed for what it renamed; the anchor's own file comes first
_DISTINCTIVE_LINES: Final = 3  # shorter code is too often written twice


class _LastSeen(NamedTuple):
    """The last commit that had what an anchor names, and what has changed since."""

    commit: str
    lost_in: str  # the commit after it; empty if the change is not committed
    code: str
    changed: set[str]
    renames: dict[str, str]


class _Candidate(NamedTuple):
    path: str
    key: str
    definition: Fingerprinted


class MoveTracker:
    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self.root = locator.root
        self.fingerprints_at = functools.cache(self._read_fingerprints)
        self._changes_since = functools.cache(self._read_changes)
        self._diff_of = functools.cache(self._read_diff)
        self._commits_of = functools.cache(self._read_commits)

    def follow(self, anchor: str, codes: set[str], earlier_names: tuple[str, ...] = ()) -> list[Place]:
        """Where an anchor is now, given the fingerprints that it is known to have had."""
        places = self.locator.locate(anchor)
        if self._is_mere_namesake(anchor, places[0]):
            places = [places[0]._replace(target=anchor, status="missing")]
        if places[0].status == "ok":
            return places
        if places[0].status == "ambiguous":
            same = [place for place in places if codes and self.locator.fingerprint(place.target) in codes]
            return [same[0]._replace(status="ok")] if len(same) == 1 else places
        lost = places[0]
        if lost.kind == "glob":
            return places
        if lost.kind == "resource":
            return self._follow_endpoint(lost, codes)
        path, key = ids.split(lost.target)
        last_seen = self._last_seen(path, key)
        if lost.kind == "folder":
            return self._follow_folder(lost, last_seen)
        if last_seen and not key and path in last_seen.renames:
            return [self.locator.file_place(last_seen.renames[path], "moved")]
        found = self._find(path, key, codes | {last_seen.code} if last_seen else codes, last_seen)
        status = "moved" if len(found) == 1 else "ambiguous"
        moved = [Place(lost.kind, ids.join(new, name), status) for new, name, _ in found]
        if not moved and last_seen and anchor not in earlier_names:
            for name in self._next_names(path, key, last_seen):
                later = self.follow(name, set(), (*earlier_names, anchor))
                moved += [place for place in later if place.status in ("ok", "moved")]
            moved = [place._replace(status="moved" if len(moved) == 1 else "ambiguous") for place in moved]
        return moved or [lost._replace(code=last_seen.code if last_seen else "")]

    def _next_names(self, path: str, key: str, last_seen: _LastSeen) -> list[str]:
        """What the change that took the name away called the code, which may have been edited since."""
        commit, lost_in = last_seen.commit, last_seen.lost_in
        try:
            changed, renames = self._diff_of(commit, lost_in) if lost_in else ([], last_seen.renames)
            home = renames.get(path, path)
            if not key:
                return [home] if home != path else []
            before = self.fingerprints_at(commit, path)
            after = self.fingerprints_at(lost_in, home) if lost_in else self.locator.fingerprints.of(home)
            others = [other for other in changed if other != home and language_of(other) == language_of(path)]
            for other in (home, *others[:_FILES_OF_A_COMMIT]):
                now = after if other == home else self.fingerprints_at(lost_in, other)
                same = [name for name, found in now.items() if name and found.code == last_seen.code]
                if new := [name for name in same if name not in self.fingerprints_at(commit, other)]:
                    own = [name for name in new if now[name].name == key.rpartition(".")[2]]
                    return [ids.join(other, name) for name in own or new]
        except git.GitError:
            return []
        return [ids.join(home, name) for name in _in_renamed_owner(key, before, after)]

    def _is_mere_namesake(self, anchor: str, place: Place) -> bool:
        """`a.py::size` may be short for `a.py::Pool.size`, but not if there was once a function `size`."""
        path, key = ids.split(anchor)
        if place.target == anchor or place.kind not in (("symbol",) if key else ("file", "other")):
            return False
        return self._last_seen(path, key) is not None

    def _find(self, path: str, key: str, codes: set[str], last_seen: _LastSeen | None) -> list[_Candidate]:
        if not codes:
            return []
        name = key.rpartition(".")[2]
        home = last_seen.renames.get(path, path) if last_seen else path
        namesakes = {symbol.path for symbol in self.locator.graph.named(name)} if key else set()
        same_type = {p for p in self.locator.files if posixpath.splitext(p)[1] == posixpath.splitext(path)[1]}
        suspects = last_seen.changed & same_type if last_seen else same_type
        paths = sorted(suspects | namesakes, key=lambda other: (other != home, other not in namesakes, other))
        candidates = [
            _Candidate(other, other_key, definition)
            for other in paths[: None if self.locator.thorough else _FILES_SEARCHED]
            for other_key, definition in self.locator.fingerprints.of(other).items()
            if bool(other_key) == bool(key) and (definition.code in codes or (key and other_key == key))
        ]
        same_code = [candidate for candidate in candidates if candidate.definition.code in codes]
        copies = [c for c in same_code if c.key == key != "" and c.definition.lines >= _DISTINCTIVE_LINES]
        if last_seen:
            is_new = functools.partial(self._is_new, last_seen)
            # What appeared under the same name as the old one went is the old one, edited.
            found = list(filter(is_new, same_code)) or copies or list(filter(is_new, candidates))
        else:
            found = same_code
        for preferred in (
            [c for c in found if c.path == home and c.definition.name == name],
            [c for c in found if key and c.key == key],
            [c for c in found if c.definition.name == name],
            [c for c in found if c.path == home or posixpath.basename(c.path) == posixpath.basename(path)],
        ):
            if preferred:
                return preferred
        return found

    def _is_new(self, last_seen: _LastSeen, candidate: _Candidate) -> bool:
        changed = candidate.path in last_seen.changed
        return changed and candidate.key not in self.fingerprints_at(last_seen.commit, candidate.path)

    def _follow_endpoint(self, lost: Place, codes: set[str]) -> list[Place]:
        """A route or a message has moved if just one of its kind, or of its method, has its handlers."""
        kinds = [kind for kind in ENDPOINTS if codes and lost.target.startswith(kind)]
        same = [e.id for e in self.locator.graph.resources(kinds) if self.locator.fingerprint(e.id) in codes]
        same = [name for name in same if name.split()[0] == lost.target.split()[0]] or same
        return [Place("resource", same[0], "moved")] if len(same) == 1 else [lost]

    def _follow_folder(self, lost: Place, last_seen: _LastSeen | None) -> list[Place]:
        """A folder has moved if its files all went to one place."""
        tails = {
            new: old.removeprefix(lost.target)
            for old, new in (last_seen.renames.items() if last_seen else ())
            if old.startswith(lost.target)
        }
        homes = {new.removesuffix(tail) for new, tail in tails.items() if new.endswith(f"/{tail}")}
        return [Place("folder", homes.pop(), "moved")] if len(homes) == 1 else [lost]

    def _last_seen(self, path: str, key: str) -> _LastSeen | None:
        if not git.work_tree(self.root):
            return None
        try:
            for commit, following in self._commits_of(path):
                code = (
                    code_of(self.fingerprints_at(commit, path), key)
                    if self._may_hold(commit, path, key)
                    else None
                )
                if code or (code is not None and not key):
                    return _LastSeen(commit, following, code, *self._changes_since(commit))
        except git.GitError:  # no commit yet, or no git: the fingerprint alone must do
            pass
        return None

    def _may_hold(self, commit: str, path: str, key: str) -> bool:
        if path.endswith("/"):
            return bool(git.run(self.root, "ls-tree", commit, "--", path))
        source = git.read_blobs(self.root, [f"{commit}:./{path}"])[0]
        return source is not None and all(
            part.encode() in source for part in key.split(".") if part.isalnum()
        )

    def _read_commits(self, path: str) -> list[tuple[str, str]]:
        """HEAD, then the state before each change to the path with that change, latest first."""
        log = read_log(self.root, "HEAD", _COMMITS_SEARCHED, path=path)
        parents = [(parent, commit.id) for commit in log for parent in commit.parents]
        return [("HEAD", ""), *parents] if parents or self._may_hold("HEAD", path, "") else []

    def _read_fingerprints(self, commit: str, path: str) -> Fingerprints:
        source = git.read_blobs(self.root, [f"{commit}:./{path}"])[0] if may_be_source(path) else None
        return {} if source is None else fingerprints_of(path, source)

    def _read_diff(self, *commits: str) -> tuple[list[str], dict[str, str]]:
        options = "--name-status", "--find-renames", "--relative"
        return read_name_status(git.fields(self.root, "diff", *options, *commits, "--"))

    def _read_changes(self, commit: str) -> tuple[set[str], dict[str, str]]:
        changed, renames = self._read_diff(commit)
        return {*changed, *git.fields(self.root, "ls-files", "--others", "--exclude-standard")}, renames


def _in_renamed_owner(key: str, before: Fingerprints, after: Fingerprints) -> list[str]:
    """A member that was edited as its class was renamed: a new class has most of the old one's members."""
    owner, _, name = key.rpartition(".")
    if not owner or owner in after:
        return []
    members = [old.removeprefix(owner) for old in before if old.startswith(f"{owner}.")]
    owners = [new for new in after if new not in before and f"{new}.{name}" in after]
    return [f"{new}.{name}" for new in owners if 2 * sum(new + m in after for m in members) > len(members)]
