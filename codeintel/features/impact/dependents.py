"""Which direct dependents a diff is likeliest to reach, and which of them it leaves as they were."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Final, NamedTuple

from codeintel.analysis.neighbours import Neighbour, Site
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.diffs import FileChange
from codeintel.changes.results import Lines, SymbolChange
from codeintel.features.impact.change_reports import NotUpdated
from codeintel.features.impact.report import is_product
from codeintel.model import ids
from codeintel_graphstore.dispatch import Dispatch
from codeintel_graphstore.model import EdgeKind, Kind, is_module


class Edit(IntEnum):
    """How a symbol changed, from the least likely to matter to its users."""

    NEW = auto()
    CONTENTS = auto()  # of a class or a file, most of whose users use some other part
    BODY = auto()
    RESULT = auto()
    SIGNATURE = auto()
    GONE = auto()


_WORDS: Final = {
    Edit.RESULT: ", whose result may differ",
    Edit.SIGNATURE: ", whose signature changed",
    Edit.GONE: ", which is gone",
}
_LEAVES: Final = rb"\b((return|yield)\b[ \t]*[^\s;]|(raise|throw)\b)"  # a bare `return` gives no result


class _Use(NamedTuple):
    edit: Edit
    site: Site
    target: str  # what changed, where the site may name its base method

    @property
    def weight(self) -> tuple[int, bool]:
        """Real commits go on to edit a caller in the same file several times as often as another."""
        return self.edit, self.site.path == ids.path_of(self.target)


def by_edit(change: AnalysedDiff, direct: list[Neighbour]) -> tuple[list[Neighbour], list[NotUpdated]]:
    """`direct`, with the users of the most disruptive edits first; and those that may be left to update."""
    uses = dict(_strongest_uses(change, direct))
    weights = {name: use.weight for name, use in uses.items()}
    ranked = sorted(direct, key=lambda u: (not u.in_test_file, weights.get(u.id, (0, False))), reverse=True)
    edited = (each for each in change.changes.symbols if each.edited)
    handled = {each.id for group in (change.broken, change.at_risk, edited) for each in group}
    left = (user.id for user in ranked if is_product(user) and user.id not in handled)
    return ranked, [_not_updated(name, uses[name]) for name in left if name in uses]


def _strongest_uses(change: AnalysedDiff, direct: list[Neighbour]) -> Iterator[tuple[str, _Use]]:
    """For each that uses code which was there before."""
    files = {file.path: file for file in change.diff.files}
    edits = {each.id: Edit.CONTENTS for each in change.target.members}
    edits |= {each.id: _edit(each, files.get(each.path)) for each in change.changes.symbols}
    old = [each for each in (*change.target.symbols, *change.target.members) if edits[each.id] != Edit.NEW]
    dispatched = {(edge.target, method) for edge, method in Dispatch(change.graph).uses(old)}
    symbols = change.graph.symbols({node for pair in dispatched for node in pair})
    meant = {symbols[base].id: symbols[method].id for base, method in dispatched}
    meant |= {each.id: each.id for each in old}
    # A route follows its handler, and the line that registers it is no caller.
    registering = {(each.path, each.line) for each in direct if ids.is_resource(each.id)}
    # A framework's use of a setting is an edge from its file. That edge outlives the line that made it.
    gone = [each.node for each in old if edits[each.id] == Edit.GONE and each.kind == Kind.CONSTANT]
    wired = (edge for edge in change.graph.edges_into(gone, [EdgeKind.WIRED]) if is_module(edge.source))
    own = {
        (used.path, e.line, used.id)
        for e in wired
        if (used := change.graph.symbol(e.target)).parent == e.source
    }
    rebinding = {each.id for each in change.changes.symbols if each.rebound}
    for user in direct:
        if uses := [
            _Use(edits[target], site, target)
            for site in user.sites
            if (target := meant.get(site.target)) and not ids.is_resource(user.id)
            if site.kind != "declares" and (site.path, site.line) not in registering
            if (site.path, site.line, target) not in own
            # Whatever has the name of a changed import is linked to that file, in case it came from there.
            if site.confidence == "exact" or target not in rebinding
        ]:
            yield user.id, max(uses, key=lambda use: use.weight)


def _edit(change: SymbolChange, file: FileChange | None) -> Edit:
    if change.change in ("added", "deleted"):
        return Edit.NEW if change.change == "added" else Edit.GONE
    if change.signature is not None:
        return Edit.SIGNATURE
    if change.kind in (Kind.MODULE, Kind.CLASS):
        return Edit.CONTENTS
    if change.kind in Kind.CALLABLE and file:
        edited = _text(file.after, change.lines) + _text(file.before, change.old_lines)
        is_heading = any(first <= change.line <= last for first, last in change.lines)
        return Edit.RESULT if is_heading or re.search(_LEAVES, edited) else Edit.BODY
    return Edit.BODY


def _text(content: bytes | None, spans: Lines) -> bytes:
    lines = (content or b"").split(b"\n", spans[-1][1]) if spans else []
    return b"".join(line + b"\n" for first, last in spans for line in lines[first - 1 : last])


def _not_updated(user: str, use: _Use) -> NotUpdated:
    edit, site, target = use
    verb = site.verb if target == site.target else "may reach"
    return NotUpdated(
        user, site.path, site.line, target, f"{verb} {_name(target, user)}{_WORDS.get(edit, '')}"
    )


def _name(symbol_id: str, user: str) -> str:
    """With its class, unless that is the user's too."""
    if not (key := ids.key_of(symbol_id)):
        return symbol_id
    is_sibling = ids.is_within(user, ids.holder_of(symbol_id))
    return ".".join(key.split(".")[-1 if is_sibling else -2 :])
