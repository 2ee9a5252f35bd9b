"""The code that uses some packages, by the names from outside the repository that each file has."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from itertools import chain
from typing import NamedTuple

from codeintel.dependencies.foreign_names import ForeignName, foreign_names_by_file
from codeintel.dependencies.imports import ANYWHERE, Imports, names_of
from codeintel.dependencies.inventory import Package, Packages
from codeintel.indexing.workspace import Workspace
from codeintel.linking.values import EXTERNAL, FOREIGN_MEMBER
from codeintel.model.facts import Use
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import file_of, module_of
from codeintel_graphstore.usage import importers_of

_Site = tuple[int, int, bool, bool]  # a file, a line, and whether the use is exact and shared


class PackageUse(NamedTuple):
    node: int
    line: int
    is_import: bool
    is_exact: bool
    is_shared: bool  # its name may be another package's as well
    is_mention: bool = False  # it is in a string


def uses_of(
    graph: Graph,
    packages: Packages,
    wanted: Collection[Package],
    text: Callable[[str], str],
    within: Collection[int] | None = None,
    workspace: Workspace | None = None,
) -> dict[Package, list[PackageUse]]:
    """`wanted` may have some that `packages` no longer has. `within` limits the files.

    With a workspace, what the evaluation finds is kept there.
    """
    is_open, imports = packages.ecosystem.opens_namespaces, Imports(graph, packages, wanted, text)
    files = set(imports.files) if within is None else imports.files.keys() & within
    if not is_open:
        files &= _may_use(graph, files, {package: imports.importing[package] for package in wanted})
    foreign = foreign_names_by_file(graph, sorted(files), workspace)
    found: dict[Package, list[PackageUse]] = {package: [] for package in wanted}
    written: dict[Package, list[_Site]] = defaultdict(list)

    def owners_of(name: ForeignName) -> dict[Package, bool]:
        return imports.owners_of(name.text, is_import=name.use in (Use.IMPORT, Use.MENTION))

    for file, names in foreign.items():
        # To hold one of its objects is to use it only in a file that names it too.
        spelled = found.keys() & {each for name in names if name.tag == EXTERNAL for each in owners_of(name)}
        used = (
            {f"{name.text}." for name in names if name.use != Use.IMPORT and name.is_sure} if spelled else ()
        )
        for name in names if spelled else ():
            is_import, owners = name.use == Use.IMPORT, owners_of(name)
            for package in spelled.intersection(owners):
                is_exact = owners[package] and name.tag == EXTERNAL and name.is_sure
                is_shared, is_mention = len(owners) > 1, name.use == Use.MENTION
                found[package].append(
                    PackageUse(name.node, name.line, is_import, is_exact, is_shared, is_mention)
                )
                # What is imported and never named may bring in other names, as a namespace or a trait does.
                if is_import and not any(each.startswith(f"{name.text}.") for each in used):
                    imports.opening[package].add(file)
        for word, line in packages.ecosystem.paths_in(imports.files[file], text):
            owners = imports.owners_of(word, is_import=True)
            for package in found.keys() & owners:
                written[package].append((file, line, owners[package], len(owners) > 1))
    unowned: dict[str, list[ForeignName]] = defaultdict(list)
    for name in chain.from_iterable(foreign.values() if any(map(imports.opening.get, found)) else ()):
        is_unplaced = is_open or (not name.is_sure and name.tag != FOREIGN_MEMBER)
        if is_unplaced and name.use != Use.IMPORT and not owners_of(name):
            unowned[_bare(name)].append(name)
    for package, uses in found.items():
        uses += _unindexed(graph, written[package], uses)
        uses += _brought_in(unowned, imports.opening[package], imports.importing[package])
    return found


def _may_use(graph: Graph, files: set[int], importing: dict[Package, set[int]]) -> set[int]:
    """The files that import one, those that import them, and those whose facts have one of its names."""
    direct = {file for own in importing.values() for file in own}
    found = direct | {file_of(node) for node, _ in importers_of(graph, direct)}
    words = {
        max(name.removeprefix(ANYWHERE).split("."), key=len).encode()
        for p in importing
        for name in names_of(p)
    }
    for file in files - found:
        facts = (graph.facts(file) or b"").lower().translate(None, b"-_./:\\")
        if any(word in facts for word in words):
            found.add(file)
    return found


def _unindexed(graph: Graph, sites: list[_Site], known: list[PackageUse]) -> list[PackageUse]:
    """Those on lines where no use is known, each in the innermost definition around it."""
    seen, in_file = {(file_of(use.node), use.line) for use in known}, cache(graph.in_file)
    found = []
    for file, line, is_exact, is_shared in sites:
        if (file, line) not in seen:
            around = [each for each in in_file(file) if each.start_line <= line <= each.end_line]
            inner = max(around, key=lambda each: (each.start_line, bool(each.parent)), default=None)
            found.append(
                PackageUse(inner.node if inner else module_of(file), line, False, is_exact, is_shared)
            )
    return found


def _bare(name: ForeignName) -> str:
    """The part that an import may have brought in: a type, or an extension method."""
    return name.text.rpartition(".")[2] if name.tag == FOREIGN_MEMBER else name.text.partition(".")[0]


def _brought_in(
    unowned: dict[str, list[ForeignName]], opening: set[int], importing: set[int]
) -> list[PackageUse]:
    """A name may be the package's if every file that has it imports the package."""
    files = opening | importing
    return [
        PackageUse(name.node, name.line, is_import=False, is_exact=False, is_shared=True)
        for sites in (unowned.values() if opening else ())
        if all(file_of(name.node) in files for name in sites)
        for name in sites
        if file_of(name.node) in opening
    ]
