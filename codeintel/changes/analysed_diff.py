"""A diff, joined to the graph: what `impact`, `tests`, `lessons` and `check` all start from."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from codeintel.analysis.implicit.reporting import ReportedUse
from codeintel.analysis.implicit.settings import DeadSettings
from codeintel.analysis.targets import Target
from codeintel.changes.api.results import ApiChange
from codeintel.changes.broken import Broken
from codeintel.changes.diffs import Diff, read_diff
from codeintel.changes.effects import Effects
from codeintel.changes.inert import is_inert
from codeintel.changes.results import AtRisk, ChangedFile, CodeChanges, MovedPackage, Updated
from codeintel.changes.symbol_table import SymbolTable
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.digest import digest_of
from codeintel.indexing.manifest import is_joint
from codeintel.indexing.workspace import Workspace
from codeintel.languages import may_be_indexed
from codeintel_graphstore import amending
from codeintel_graphstore.graph import ALL_KINDS, Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Edge
from codeintel_graphstore.writer import Writer


@dataclass
class AnalysedDiff:
    diff: Diff
    changes: CodeChanges
    present: Graph  # of the changed side, exactly as that is
    # The same, with the same node ids, plus what was deleted and the dependencies on the change that
    # its code no longer shows. Traverse this one from the target.
    graph: Graph
    target: Target
    gone: list[str]  # the ids and paths that change but are not in `present`
    broken: list[Broken]
    at_risk: list[AtRisk]
    updated: list[Updated]
    gaps: list[ReportedUse]
    api: list[ApiChange]
    packages: list[MovedPackage]

    @property
    def unanalysed(self) -> list[ChangedFile]:
        return [file for file in self.changes.files if file.unanalysed]

    @property
    def edited_blocks(self) -> dict[int, list[int]]:
        """By the node of a file of tests, the blocks in which it changes. A broken one changes as a whole."""
        lines = {each.id: each.edited_blocks for each in self.changes.symbols if each.change == "changed"}
        broken = {site.id for site in self.broken}
        return {s.node: lines[s.id] for s in self.target.symbols if lines.get(s.id) and s.id not in broken}


@contextmanager
def analyse_diff(
    workspace: Workspace,
    revision: str | None = None,
    staged: bool = False,
    *,
    diff: Diff | None = None,
    left_out: Mapping[str, bytes | None] | None = None,
) -> Iterator[AnalysedDiff]:
    """The working tree, or what is staged, against HEAD or the merge base of `revision` and HEAD.

    A caller that has its own `diff` up to the working tree passes that instead. `left_out` holds files
    that are not on the disk, and are to be in the graph.
    """
    diff = diff or read_diff(workspace.root, revision, staged=staged)
    with workspace.graph() as present, ExitStack() as copies:
        present, version = changed_side(workspace, diff, present, copies, left_out)
        effects = _effects(workspace, diff, present, version)
        graph = _amended(present, effects, f"{version} amended", copies)
        yield AnalysedDiff(
            diff,
            effects.changes,
            present,
            graph,
            _target(graph, effects),
            _gone(effects),
            effects.broken,
            effects.at_risk,
            effects.updated,
            list(_implicit_uses(effects)),
            effects.api,
            effects.packages,
        )


def changed_side(
    workspace: Workspace,
    diff: Diff,
    present: Graph,
    copies: ExitStack,
    left_out: Mapping[str, bytes | None] | None = None,
) -> tuple[Graph, str]:
    """The index, or a copy of it if that is not exactly the diff's changed side; and a key for the two."""
    version = f"{present.version()} {diff.side} {diff.base} {diff.digest()} {len(left_out or ())}"
    is_on_disk = all(f.after is None or os.path.lexists(workspace.root / f.path) for f in diff.files)
    if diff.side == "staged" or left_out or not workspace.refresh or not is_on_disk:
        contents = {**(left_out or {}), **diff.unstaged_contents(workspace.root)}
        contents |= diff.contents()
        present = _holding(present, contents, version, copies)
    return present, version


def _holding(graph: Graph, contents: Mapping[str, bytes | None], version: str, copies: ExitStack) -> Graph:
    """The graph as it is with these contents."""
    from codeintel.indexing.overlay import overlay

    digests = graph.digests()
    differing = {
        path: content
        for path, content in contents.items()
        if may_be_indexed(path) and digests.get(path) != (None if content is None else digest_of(content))
    }
    if not differing:
        return graph
    copy = copies.enter_context(closing(overlay(graph, differing)))
    copy.set_version(version)
    copy.commit()
    return copy


def _effects(workspace: Workspace, diff: Diff, graph: Graph, version: str) -> Effects:
    """Kept, as `impact`, `tests` and `check` tend to be asked about the same diff in turn."""
    if not diff.files:
        return Effects(CodeChanges([], []))
    settings = workspace.settings.index
    cached = CachedAnswer(
        workspace, "change", (version, settings, workspace.settings.section("dead", DeadSettings).library)
    )
    if kept := cached.read():
        return Effects.from_json(kept)

    from codeintel.analysis.implicit.texts import Texts
    from codeintel.changes.api.finding import api_changes
    from codeintel.changes.prose import readers_of_docstrings, uses_of_lost_prose
    from codeintel.changes.symbols import compare_versions
    from codeintel.changes.tracing import trace
    from codeintel.dependencies.manifests import ecosystem_in

    texts = Texts(workspace.root, graph, diff.contents())
    changes, versions, bases = compare_versions(diff.files, settings, graph)
    effects = trace(diff, changes, versions, graph, texts.text)
    if not is_joint(graph):  # our own index gives the API
        effects.api = api_changes(workspace, diff, changes, versions, bases, graph)
    effects.at_risk += uses_of_lost_prose(workspace.root, diff, texts.text)
    effects.at_risk += readers_of_docstrings(diff, graph, texts.text)
    if any(map(ecosystem_in, diff.paths)):
        from codeintel.changes.packages import account_for_packages

        account_for_packages(workspace, diff, graph, effects)
    cached.write(effects)
    return effects


def _amended(graph: Graph, effects: Effects, version: str, copies: ExitStack) -> Graph:
    if not effects.removed and not effects.extra_edges and not effects.package_nodes:
        return graph
    copy = copies.enter_context(closing(Writer.copy_of(graph)))
    amending.add_symbols(copy, effects.removed)
    if effects.package_nodes:
        from codeintel.dependencies.nodes import PackageNode, add_packages

        add_packages(copy, [PackageNode(*each) for each in effects.package_nodes])
    symbols = SymbolTable(copy)
    amending.add_edges(
        copy,
        [
            Edge(source.node, target.node, extra_edge.kind, extra_edge.line, extra_edge.confidence)
            for extra_edge in effects.extra_edges
            if (source := symbols.get(extra_edge.source)) and (target := symbols.get(extra_edge.target))
        ],
    )
    copy.set_version(version)
    copy.commit()
    return symbols.graph


def _target(graph: Graph, effects: Effects) -> Target:
    table = SymbolTable(graph)
    changes = (each for each in effects.changes.symbols if each.id not in effects.narrowed)
    changed = {symbol: c for c in changes if (symbol := table.get(c.id))}
    rebased = [
        s.node for s, change in changed.items() if s.kind == Kind.CLASS and change.signature is not None
    ]
    # A broken site is part of what changes, even if no edge says why.
    nodes = {symbol.node for symbol in changed}
    failing = [symbol for row in effects.broken if (symbol := table.get(row.id))]
    explained = {
        edge.source for edge in graph.edges_from({s.node for s in failing}, ALL_KINDS) if edge.target in nodes
    }
    covered = [*graph.members(*rebased), *(symbol for symbol in failing if symbol.node not in explained)]
    return Target(list(changed), [symbol for symbol in dict.fromkeys(covered) if symbol not in changed])


def _gone(effects: Effects) -> list[str]:
    changes = effects.changes
    ids = [c.old_id for c in changes.symbols if c.old_id and (c.change == "deleted" or c.old_id != c.id)]
    ids += [symbol.id for symbol, _ in effects.removed] + effects.narrowed
    ids += [path for file in changes.files if file.unanalysed for path in (file.path, file.old_path)]
    return list(dict.fromkeys(ids))


def _implicit_uses(effects: Effects) -> Iterator[ReportedUse]:
    changes = effects.changes
    for site in effects.at_risk:
        yield ReportedUse("unchecked", site.path, site.line, f"may fail: {site.reason}")
    for file in changes.files:
        if file.unanalysed and not is_inert(file.path):
            yield ReportedUse("unanalysed", file.path, 1, f"changed, but {file.unanalysed}")
    for change in changes.symbols:
        if change.runs_on_import:
            line = change.lines[0][0] if change.lines else 1
            yield ReportedUse(
                "import", change.path, line, "top-level code changed, and runs in whatever imports it"
            )
