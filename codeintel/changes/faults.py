"""The names that a change leaves undefined and the calls that it leaves unfit, as the linker marked them."""

import re
from collections.abc import Callable, Iterator

from codeintel.analysis.neighbours import uses_of
from codeintel.changes.broken import MISFIT, Broken
from codeintel.changes.diffs import Diff
from codeintel.changes.effects import ExtraEdge
from codeintel.changes.sides import Sides, faults_of
from codeintel.languages import language_of
from codeintel.languages.traits import traits_of
from codeintel_graphstore.model import Mark
from codeintel_graphstore.records import NodeMark


def new_faults(
    sides: Sides, diff: Diff, extra_edges: list[ExtraEdge], read: Callable[[str], str]
) -> Iterator[Broken]:
    return (site for site in _not_in_base(sides, diff, extra_edges) if not _is_meant_to_fail(site, read))


def _not_in_base(sides: Sides, diff: Diff, extra_edges: list[ExtraEdge]) -> Iterator[Broken]:
    after = sides.after.graph
    faults = sides.faults
    if not faults or not _may_be_new(sides, diff, extra_edges, faults):
        return
    before = sides.before.graph
    old_faults = faults_of(before)
    old_users = before.symbols({mark.node for mark in old_faults})
    known: dict[tuple[int, str], list[int | None]] = {}
    for mark in old_faults:
        if user := sides.now(old_users[mark.node]):
            known.setdefault((user.node, _gist(mark)), []).append(
                sides.line_now(old_users[mark.node], mark.line)
            )
    users = after.symbols({mark.node for mark in faults})
    for mark in sorted(faults, key=lambda mark: mark.line):
        lines = known.get((mark.node, _gist(mark)), [])
        if mark.line in lines or None in lines:  # None: it was on a line that has been edited since
            lines.remove(mark.line if mark.line in lines else None)
        else:
            yield Broken(users[mark.node].id, users[mark.node].path, mark.line, _describe(mark))


def _is_meant_to_fail(site: Broken, read: Callable[[str], str]) -> bool:
    """As in a test that a wrong call is refused."""
    previous = read(site.path).split("\n")[max(site.line - 2, 0) : site.line - 1]
    return any(re.search(traits_of(language_of(site.path)).expects_failure, line) for line in previous)


def _may_be_new(sides: Sides, diff: Diff, extra_edges: list[ExtraEdge], faults: list[NodeMark]) -> bool:
    """Whether any fault is near enough to the change to be worth building the base's graph for."""
    changed = [symbol for _, symbol in sides.changed()]
    near = {symbol.node for symbol in changed} | {edge.source for edge in uses_of(sides.after.graph, changed)}
    near |= {user.node for extra_edge in extra_edges if (user := sides.after.get(extra_edge.source))}
    if diff.changes_a_manifest or any(mark.node in near for mark in faults):
        return True
    lost_words: set[bytes] = set()
    for file in diff.files:
        if language_of(file.old_path, file.before) and file.before:
            lost_lines = set(file.before.splitlines()) - set((file.after or b"").splitlines())
            lost_words.update(re.findall(rb"[\w\x80-\xff]+", b" ".join(lost_lines)))
    return any(mark.text.encode() in lost_words for mark in faults)


def _gist(mark: NodeMark) -> str:
    """A fault's text, less the callee's name, which a rename may have changed."""
    return mark.text.rpartition(": ")[2]


def _describe(mark: NodeMark) -> str:
    if mark.kind == Mark.MISSING:
        return f"`{mark.text}` is not defined"
    callee, _, why = mark.text.partition(": ")
    return f"{MISFIT} `{callee}`, which {why}"
