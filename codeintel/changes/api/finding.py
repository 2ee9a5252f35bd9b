"""From a diff's changed symbols to its changes of API. An edit inside a body costs next to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from codeintel.analysis.implicit.settings import DeadSettings
from codeintel.changes.api.results import ApiChange
from codeintel.changes.diffs import Diff
from codeintel.changes.results import CodeChanges, SymbolChange
from codeintel.indexing.workspace import Workspace
from codeintel.languages import NAMES, is_test_path, language_of, steered_family
from codeintel.model import ids
from codeintel.model.facts import FileFacts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import with_descendants

if TYPE_CHECKING:
    from codeintel.changes.symbols import Versions

# A comment can take a definition out of the API.
_MARK = re.compile(rb"@(internal|private|api |hide)|:nodoc:|\\internal")


def api_changes(
    workspace: Workspace,
    diff: Diff,
    changes: CodeChanges,
    versions: Versions,
    bases: Mapping[str, FileFacts],
    graph: Graph,
) -> list[ApiChange]:
    """`bases` has the facts of the changed files as they were. The breaks come first."""
    names = _names_touched(diff, changes, versions, graph)
    return sorted([*_routes(changes), *name_changes(workspace, diff, names, bases, graph)], key=_order)


def name_changes(
    workspace: Workspace, diff: Diff, names: dict[str, set[str]], bases: Mapping[str, FileFacts], graph: Graph
) -> list[ApiChange]:
    """`names` has, by language, at least the top-level names whose definitions or meanings differ."""
    is_library = workspace.settings.section("dead", DeadSettings).library
    if is_library is False or not names:
        return []
    from codeintel.changes.api.comparison import Comparison
    from codeintel.changes.api.packages import Packages
    from codeintel.changes.api.sides import Code, SideStore, texts_of
    from codeintel.changes.api.surface import Surface
    from codeintel.languages.api import api_rules_of

    old_texts, new_texts = texts_of(workspace.root, graph, diff)
    after = SideStore(new_texts, graph, graph.files())
    before = after.base(old_texts, diff, bases)
    rows = []
    for language, touched in sorted(names.items()):
        rules = api_rules_of(language)
        old, new = (Surface(Code(store, language, is_library), rules) for store in (before, after))
        changed = {path for path in diff.paths if path in before.files or path in after.files}
        derived = _subclasses(graph, touched, changed)
        affected = changed | {each.path for each in derived}
        touched.update(each.name for each in derived)
        affected.update(rules.files_affected(new.code, affected, touched))
        found = Comparison(old, new, changed, affected, touched).changes()
        rows += Packages(before.texts, language).placed(found)
    return sorted(rows, key=_order)


def _order(row: ApiChange) -> tuple[bool, bool, str, str]:
    return not row.breaking, not row.declared, row.name, row.reason


def _routes(changes: CodeChanges) -> Iterator[ApiChange]:
    for each in changes.symbols:
        if (
            each.kind == Kind.ROUTE
            and each.change != "changed"
            and not each.is_respelled
            and not is_test_path(each.path)
        ):
            id_, name = each.old_id or each.id, ids.name_of(each.old_id or each.id)
            if each.change == "renamed":
                reason = f"the route `{name}` is now `{ids.name_of(each.id)}`"
                is_wider = ids.name_of(each.id) == f"ANY {name.partition(' ')[2]}"
                yield ApiChange(id_, "moved", not is_wider, reason, each.path, each.line, name, False)
            elif each.change == "added":
                yield ApiChange(
                    id_, "added", False, f"the route `{name}` was added", each.path, each.line, name, False
                )
            else:
                yield ApiChange(
                    id_, "removed", True, f"the route `{name}` was removed", each.path, each.line, name, False
                )


def _names_touched(diff: Diff, changes: CodeChanges, versions: Versions, graph: Graph) -> dict[str, set[str]]:
    """By language, the top-level names whose definitions or meanings may differ for their users."""
    found: dict[str, set[str]] = {language: set() for language in steered_languages(diff)}
    unread = {file.path for file in changes.files if file.is_unread}
    for each in changes.symbols:
        language = language_of(each.path)
        if (
            language in NAMES
            and each.kind not in Kind.RESOURCES
            and each.path not in unread
            and not _is_inside(each, versions)
        ):
            file = graph.file(ids.path_of(each.old_id or each.id))
            if not (file.is_test if file else is_test_path(each.path)):
                keys = (ids.key_of(name) for name in (each.id, each.old_id or ""))
                found.setdefault(language, set()).update(
                    each.rebound, (re.split(r"[.#]", key)[0] for key in keys)
                )
    for change in diff.files:
        language, sides = language_of(change.path), (change.before, change.after)
        is_edited = language in NAMES and all(sides) and not is_test_path(change.path)
        if language and is_edited and len({tuple(_MARK.findall(each or b"")) for each in sides}) > 1:
            found.setdefault(language, set())
    return found


def steered_languages(diff: Diff) -> set[str]:
    """Those whose manifests name a package's entries, if one of these changes."""
    families = {steered_family(change.path) for change in diff.files if change.before is not None}
    return {"typescript", "rust"}.intersection(families)


def _is_inside(change: SymbolChange, versions: Versions) -> bool:
    """Whether it only edits a function's body, or what is defined there."""
    if change.change != "changed" or change.id not in versions:
        return False
    old, new = versions[change.id]
    if new.definition.flags & Flag.LOCAL:
        return True
    if (
        new.kind not in Kind.CALLABLE
        or change.signature is not None
        or new.name == new.file.language.catch_all_member
    ):
        return False
    from codeintel.changes.api.declarations import declarations
    from codeintel.languages.api import api_rules_of

    rules = api_rules_of(new.file.language.name)
    before, after = (declarations(each.definition, each.file.data, rules) for each in (old, new))
    return before == after and old.definition.flags == new.definition.flags


def _subclasses(graph: Graph, names: set[str], changed: set[str]) -> list[Symbol]:
    """Those outside tests that inherit from one of these names in the changed files."""
    classes = [each.node for each in graph.named(*names) if each.kind == Kind.CLASS and each.path in changed]
    return [
        each for each in graph.symbols(with_descendants(graph, classes)).values() if not each.in_test_file
    ]
