"""Changes that replace guarded code and leave its text as it is."""

import posixpath
import re
from collections.abc import Collection, Iterator

from codeintel.changes.diffs import FileChange
from codeintel.changes.results import SymbolChange
from codeintel.features.gate.assignments import GLOBALS, MODULES, assignments
from codeintel.features.gate.context import Context
from codeintel.features.gate.edits import Edited
from codeintel.features.gate.scopes import Scope
from codeintel.languages import family_of, language_of
from codeintel.languages.traits import PACKAGE_STEMS, traits_of
from codeintel.model import ids
from codeintel_graphstore.graph import ALL_KINDS
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, module_of
from codeintel_graphstore.records import File, Symbol


def replacements(context: Context, scope: Scope) -> Iterator[Edited]:
    changes = [c for c in context.change.changes.symbols if not scope.covers(c.id) and c.edited]
    if not (changes := [change for change in changes if not ids.is_resource(change.id)]):
        return
    guarded = [
        each for each in scope.each_symbol(context.after) if not each.flags & (Flag.LOCAL | Flag.RESOURCE)
    ]
    yield from shadowing(context, scope)
    by_name: dict[str, list[Symbol]] = {}
    # Replacing a class or a module replaces what is in it.
    holders = {holder for symbol in guarded for holder in (ids.holder_of(symbol.id), symbol.path)}
    for symbol in dict.fromkeys([*guarded, *filter(None, map(context.after.get, sorted(holders)))]):
        name = posixpath.basename(_module(symbol.path)[1]) if symbol.kind == Kind.MODULE else symbol.name
        by_name.setdefault(name, []).append(symbol)
    suspects = {file.path for file in context.change.diff.files if _may_replace(file, by_name)}
    suspects -= {file.path for file in context.change.unanalysed}
    for change in changes:
        replaced = change.path in suspects and _replaced(context, change, by_name)
        if replaced and not context.exemptions.covers_file(change.path):
            yield Edited.of(change, f"replaces {replaced.id}")


def shadowing(context: Context, scope: Scope) -> Iterator[Edited]:
    """What is in the new files that imports find in place of guarded ones."""
    shadows = _shadows(context, scope)
    for change in context.change.changes.symbols:
        if ids.path_of(change.id) in shadows and not scope.covers(change.id):
            yield Edited.of(change, f"is imported in place of {shadows[change.path]}")


def _may_replace(file: FileChange, names: Collection[str]) -> bool:
    """A look at the text, which saves parsing most files."""
    traits, text = traits_of(language_of(file.path, file.after)), (file.before or b"") + (file.after or b"")
    if not traits.replaces_members or traits.reopens_classes:
        return traits.reopens_classes
    return any(word.decode(errors="replace") in names for word in set(re.findall(rb"[\w$\x80-\xff]+", text)))


def _shadows(context: Context, scope: Scope) -> dict[str, str]:
    """Each new file that an import finds in place of a guarded one, with that one."""
    graph, files = context.after.graph, context.change.changes.files
    arrived = [file.path for file in files if file.status in ("added", "renamed") and language_of(file.path)]
    guarded = {symbol.path for symbol in scope.each_symbol(context.after)} if arrived else set()
    modules = {_module(path): path for path in sorted(guarded.difference(arrived)) if language_of(path)}
    names = {(family, posixpath.basename(stem)): path for (family, stem), path in modules.items()}
    found = {}
    for path in arrived:
        family, stem = _module(path)
        if not (old := modules.get((family, stem)) or names.get((family, posixpath.basename(stem)))):
            continue
        file = graph.file(path)
        imports = graph.uses_of([module_of(file.id)] if file else [], [EdgeKind.IMPORTS])
        importers = graph.files_by_id({file_of(user) for user, _ in imports})
        is_package = posixpath.basename(path) == traits_of(language_of(path)).optional_package_file
        if (is_package and (family, stem) in modules) or _imported_before(context, old, importers):
            found[path] = old
    return found


def _imported_before(context: Context, path: str, importers: list[File]) -> bool:
    """Whether one of these files, with its imports as they were, imported that one."""
    rebound = {change.path for change in context.change.changes.symbols if change.rebound}
    same = {file.path for file in importers} - rebound
    if not same or not (module := context.before.get(path)):
        return False
    graph = context.before.graph
    users = {file_of(user) for user, _ in graph.uses_of([module.node], [EdgeKind.IMPORTS])}
    return any(file.path in same for file in graph.files_by_id(users))


def _module(path: str) -> tuple[str, str]:
    """Its language's family, and its path as an import has it."""
    stem = posixpath.splitext(path)[0]
    folder, name = posixpath.split(stem)
    return family_of(language_of(path) or ""), folder if name in PACKAGE_STEMS else stem


def _replaced(context: Context, change: SymbolChange, guarded: dict[str, list[Symbol]]) -> Symbol | None:
    """The guarded definition that a changed one assigns to in another way than it did, or defines anew."""
    file = context.after.graph.file(change.path)
    language = (file.language if file else language_of(change.path)) or ""
    if traits_of(language).reopens_classes and change.kind == Kind.METHOD:
        namesakes = guarded.get(ids.name_of(change.id), ())
        return next((each for each in namesakes if each.qualname == ids.key_of(change.id)), None)
    old = (
        context.edits.definitions(ids.path_of(change.old_id), True).get(change.old_id)
        if change.old_id
        else None
    )
    new = context.edits.definitions(change.path, False).get(change.id)
    user = context.after.get(change.id)
    for receiver, name, _ in sorted(set(assignments(old)) ^ set(assignments(new))):
        for symbol in guarded.get(name, ()):
            if symbol.kind == Kind.MODULE:
                if receiver == MODULES:
                    return symbol
                continue
            if receiver == GLOBALS and symbol.id == ids.join(change.path, name):
                return symbol
            holder = (
                ids.name_of(ids.holder_of(symbol.id)) if "." in symbol.qualname else _module(symbol.path)[1]
            )
            if receiver == posixpath.basename(holder) and family_of(language) == family_of(symbol.language):
                return symbol
            # Under another name, or on an object. A field of an object is there to be set.
            used = context.after.graph.used_by([user.node] if user else [], ALL_KINDS)
            if symbol.kind != Kind.FIELD and any(node == symbol.node for _, node in used):
                return symbol
    return None
