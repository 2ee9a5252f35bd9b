"""What tests are wanted for: named targets or a diff, in one shape."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from codeintel.analysis.blocks import Edited
from codeintel.analysis.opening import graph_for
from codeintel.analysis.resources import package_doubts
from codeintel.analysis.targets import UnknownTargetError, resolve
from codeintel.indexing.workspace import Workspace
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol

if TYPE_CHECKING:
    from codeintel.changes.analysed_diff import AnalysedDiff
    from codeintel.changes.diffs import Diff, FileChange


class Subject(NamedTuple):
    graph: Graph
    seeds: list[Symbol]
    opaque: list[str]  # files that hold no symbols of ours
    paths: list[str]  # every file concerned
    notes: Sequence[str] = ()
    edited: Sequence[Symbol] = ()  # the seeds that a diff gives new code
    files: "Sequence[FileChange]" = ()
    edited_blocks: Edited = MappingProxyType({})
    diff: "Diff | None" = None
    unchanged: str = ""  # why a diff has nothing to test


@contextmanager
def named(workspace: Workspace, texts: Sequence[str]) -> Iterator[Subject]:
    with graph_for(workspace, texts) as graph:
        seeds: list[Symbol] = []
        opaque: list[str] = []
        for text in texts:
            try:
                target = resolve(graph, workspace.root, text)
            except UnknownTargetError:
                if not (path := _file_at(workspace.root, text)):
                    raise
                opaque.append(path)
            else:
                seeds += [*target.symbols, *target.members]
                opaque += [file.path for file in target.files if not file.language or file.state == "skipped"]
        doubts = package_doubts(graph, seeds)
        opaque += {package.path for package in doubts}
        paths = sorted({*opaque, *(seed.path for seed in seeds)})
        notes = [f"{package.id}: {doubt}." for package, doubt in doubts.items()]
        yield Subject(graph, list(dict.fromkeys(seeds)), opaque, paths, notes)


@contextmanager
def changed(workspace: Workspace, revision: str | None, staged: bool) -> Iterator[Subject]:
    from codeintel.changes.analysed_diff import analyse_diff
    from codeintel.changes.empty import ONLY_COSMETIC, nothing_compared, why_empty

    with analyse_diff(workspace, revision=revision, staged=staged) as change:
        subject = of_change(change)._replace(notes=nothing_compared(workspace.root, change.diff))
        if not (subject.seeds or subject.paths):
            subject = subject._replace(unchanged=ONLY_COSMETIC if subject.files else why_empty(change.diff))
        yield subject


def of_change(change: "AnalysedDiff") -> Subject:
    graph, target = change.graph, change.target
    # An import of something that is gone stops its whole file, and each file that imports that.
    broken = [module for site in change.broken if site.id == site.path and (module := graph.by_id(site.id))]
    seeds = list(dict.fromkeys([*target.symbols, *target.members, *broken]))
    files = [file for file in change.changes.files if not file.cosmetic]
    paths = sorted({path for file in files for path in (file.path, file.old_path) if path})
    opaque = [path for file in change.unanalysed for path in (file.path, file.old_path) if path]
    edited = {
        each.id
        for each in change.changes.symbols
        if each.change != "deleted" and each.edited and (each.kind != Kind.MODULE or each.runs_on_import)
    }
    own = [seed for seed in seeds if seed.id in edited]
    return Subject(
        graph,
        seeds,
        list(dict.fromkeys(opaque)),
        paths,
        edited=own,
        files=change.diff.files,
        edited_blocks=change.edited_blocks,
        diff=change.diff,
    )


def _file_at(root: Path, text: str) -> str | None:
    """The path from the root of a file that is not indexed, such as a template."""
    for place in (root / text, Path(text)):
        if os.path.isfile(place) and (whole := Path(os.path.abspath(place))).is_relative_to(root):
            return whole.relative_to(root).as_posix()
    return None
