"""Code that depends on prose: it names a file that is gone, or reads another file's docstring."""

import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from codeintel.analysis.targets import module_name
from codeintel.changes.diffs import Diff
from codeintel.changes.inert import is_inert
from codeintel.changes.results import AtRisk
from codeintel.indexing import git
from codeintel.languages import language_of
from codeintel.languages.conventions import conventions_of
from codeintel.model.paths import join_path
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, file_of, module_of


def uses_of_lost_prose(root: Path, diff: Diff, read: Callable[[str], str]) -> Iterator[AtRisk]:
    """As `setup.py` reads the README. Any other file that is not code counts as unanalysed anyway."""
    lost = [f.old_path for f in diff.files if f.status in ("deleted", "renamed") and is_inert(f.old_path)]
    names = {posixpath.basename(path) for path in lost}
    if not names:
        return
    listed = "\n".join(sorted(names)).encode(errors="replace")
    found = git.run(root, "grep", "-IlzF", "--untracked", "-f", "-", stdin=listed, ok=(0, 1))
    for user in found.decode(errors="replace").split("\0")[:-1]:
        if is_inert(user) or user.endswith((".md", ".rst")):
            continue
        # Code names a file in a string; a manifest or a script may do without the quotes.
        pattern = r"""["'`]([\w./-]+)(?=["'`])""" if language_of(user) else r"(?<![\w./:-])([\w./-]+)"
        for number, line in enumerate(read(user).split("\n"), 1):
            if any(name in line for name in names) and not line.lstrip().startswith(("#", "//")):
                for text in re.findall(pattern, line):
                    if path := _meant(root, user, text, lost):
                        yield AtRisk(user, user, number, f"names {path}, which is gone", path)


def _meant(root: Path, user: str, text: str, lost: list[str]) -> str | None:
    """A file that is still beside the user is the likelier meaning."""
    tail, beside = re.sub(r"^(\.*/)+", "", text), join_path(posixpath.dirname(user), text.lstrip("/"))
    path = next((each for each in lost if f"/{each}".endswith(f"/{tail}")), None)
    return path if path and (beside == path or not (root / beside).exists()) else None


def readers_of_docstrings(diff: Diff, graph: Graph, read: Callable[[str], str]) -> Iterator[AtRisk]:
    """In the files that import the changed one. Within that file, the docstring counts as code."""
    for change in diff.files:
        if not (change.before and change.after and (language := language_of(change.path, change.after))):
            continue
        if not ((docstrings := conventions_of(language).docstrings()) and (file := graph.file(change.path))):
            continue
        importers = {file_of(user) for user, _ in graph.uses_of([module_of(file.id)], [EdgeKind.IMPORTS])}
        readers = {
            each.path: docstrings.names_read(read(each.path).encode()) - {b""}
            for each in graph.files_by_id(importers)
        }
        if not any(readers.values()):
            continue
        for name in sorted(docstrings.changed(change.before, change.after)):
            name = name or module_name(change.path).rpartition(".")[2]
            for path in (path for path, names in readers.items() if name.encode() in names):
                line = docstrings.line_reading(read(path), name)
                yield AtRisk(path, path, line, f"reads the docstring of `{name}`, which changed", change.path)
