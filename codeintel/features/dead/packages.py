"""The declared dependencies that nothing is seen to use. None is proved dead: a package may act unnamed."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.liveness.results import DeadSymbol, Why
from codeintel.dependencies.ecosystem import Dependency, Role
from codeintel.dependencies.imports import ANYWHERE, Imports, folded, names_of
from codeintel.dependencies.inventory import Inventory, Package, Packages
from codeintel.dependencies.manifests import ecosystem_in, ecosystem_of
from codeintel.frameworks import frameworks_in
from codeintel.frameworks.description import listed
from codeintel.languages import family_of, is_test_path, language_of
from codeintel.model import globs
from codeintel_graphstore.model import Kind

_REASON: Final = "no code imports it and no script or setting names it, but another package may load it"
_PROSE: Final = (".md", ".rst", ".txt", ".adoc")
_FOR_DEVELOPERS: Final = r"(^|/)(docs?|ci|\.github|benchmarks?)/"
# These are matched in folded text, where `node_modules/` reads `nodemodules.`.
_IN_CODE: Final = rb"""(["'`+!]|nodemodules\.|import |from )\Z"""  # what stands before a package's name
_END: Final = rb"(?!\w)"
_FOLDING: Final = bytes.maketrans(b"/:\\", b"...")  # with the rest of `_folded_text`, as `folded` does


def unused_packages(code: Codebase, inventory: Inventory) -> list[DeadSymbol]:
    search = _Search(code, inventory)
    found = [
        DeadSymbol(
            id=package.id,
            path=path,
            line=each.line,
            name=package.name,
            kind=Kind.PACKAGE,
            start_line=each.line,
            end_line=each.line,
            lines=1,
            why=Why.DEPENDENCY,
            reason=_REASON,
            secondary=False,
            also_remove=[],
        )
        for packages in inventory
        for package, path, each in search.unused(packages)
    ]
    return sorted(found, key=lambda each: (each.path, each.line))


def _needed_by_none(packages: Packages) -> Iterator[Package]:
    """Less the frameworks, plug-ins and tools, the peers of other packages, and what pins an indirect one."""
    every = packages.by_key.values()
    frameworks = frameworks_in(packages.ecosystem.family)
    is_framework = globs.names(*(name for each in frameworks for name in listed(each.packages)))
    peers = {name for package in every for each in package.descriptions for name in each.peers}
    peers |= {package.name for package in every if any(each.role == Role.PEER for _, each in package.direct)}
    for key, package in packages.by_key.items():
        is_pin = packages.ecosystem.pins_indirect and packages.users[key]
        is_run = package.is_loaded or any(each.has_commands for each in package.descriptions)
        is_implied = re.search(packages.ecosystem.extras, key) or is_framework(package.name)
        if package.direct and not (is_run or is_implied or is_pin or package.name in peers):
            yield package


class _Search:
    def __init__(self, code: Codebase, inventory: Inventory) -> None:
        self._code = code
        self._inventory = inventory
        self._paths = cache(self._searched_paths)
        self._text = cache(self._folded_text)

    def unused(self, packages: Packages) -> Iterator[tuple[Package, str, Dependency]]:
        """Each with a manifest that declares it, and that declaration."""
        if not (suspects := list(_needed_by_none(packages))):
            return
        imports = Imports(self._code.graph, packages, (), self._inventory.text)
        for package in suspects:
            # A developer's dependency may be a tool that is run by hand, unless a lock file shows otherwise.
            is_library = packages.ecosystem.is_local and package.descriptions
            roles = (Role.RUNTIME, Role.DEVELOPMENT) if is_library else (Role.RUNTIME,)
            for path, each in dict(reversed(package.direct)).items():
                folder = path[: path.rfind("/") + 1] if packages.ecosystem.is_local else ""
                is_imported = any(
                    imports.files[file].startswith(folder) for file in imports.importing[package]
                )
                is_aside = is_test_path(path) or re.search(_FOR_DEVELOPERS, path)
                if each.role not in roles or is_imported or (is_aside and not is_library):
                    continue
                has_code = any(source.startswith(folder) for source in imports.files.values())
                if has_code and not self._is_named(package, packages, folder):
                    yield package, path, each

    def _is_named(self, package: Package, packages: Packages, folder: str) -> bool:
        """Code that needs an import to use it must have it in a string or an import."""
        ecosystem = packages.ecosystem
        # A guess may be any common word, so where names can be written in full it must start one.
        last = {folded(re.split(r"[-.:]", package.name)[-1]): False} if ecosystem.opens_namespaces else {}
        ends = {
            name.removeprefix(ANYWHERE).encode(): rb"\.\w"
            if ecosystem.opens_namespaces and not is_sure
            else _END
            for name, is_sure in (last | names_of(package) | {folded(package.name): True}).items()
        }
        for path in (path for path in self._paths() if path.startswith(folder)):
            text = self._text(path)
            for word in (word for word in ends if word in text):
                language = language_of(path)
                is_bare = not language or (
                    family_of(language) == ecosystem.family and not ecosystem.needs_import
                )
                for found in re.finditer(re.escape(word) + ends[word], text):
                    before = text[max(found.start() - 12, 0) : found.start()]
                    if re.search(rb"(?<!\w)\Z" if is_bare else _IN_CODE, before):
                        return True
        return False

    def _searched_paths(self) -> list[str]:
        """Code comes last, since there is most of it."""
        paths = [
            p
            for p in self._code.texts.written_by_hand()
            if not p.endswith(_PROSE) and (ecosystem_of(p) or not ecosystem_in(p))
        ]
        return sorted(paths, key=lambda path: bool(language_of(path)))

    def _folded_text(self, path: str) -> bytes:
        """Of a manifest, less the lines that declare dependencies."""
        content = self._code.texts.read(path)
        self._code.texts.searched.append(path)
        if name := ecosystem_in(path):
            packages = self._inventory.of(name).by_key.values()
            lines = {each.line for package in packages for own, each in package.declared if own == path}
            content = b"\n".join(
                text for line, text in enumerate(content.split(b"\n"), 1) if line not in lines
            )
        return content.lower().translate(_FOLDING, b"-_").replace(b"..", b".")
