"""A JavaScript package's API: what the entries in its package.json export."""

import re
from collections.abc import Collection, Iterator

from codeintel.languages.api import Access, ApiRules, Root, Side, is_for_users
from codeintel.languages.manifests import strings_in
from codeintel.languages.typescript.conventions import Packages
from codeintel.languages.typescript.names import IMPORTED, STARS, TYPE, WHOLE
from codeintel.languages.typescript.resolution import ENTRY_FIELDS
from codeintel.languages.words import words
from codeintel.linking import members
from codeintel.linking.values import MODULE, Value, join
from codeintel.linking.world import Unit
from codeintel.model import globs
from codeintel.model.facts import Definition, Hidden
from codeintel_graphstore.model import Flag, Kind
from codeintel_graphstore.walks import closure

_AROUND_STEM = re.compile(r"^(src|lib|dist)/|(/index)?(\.d)?\.\w+$")


class TypeScriptApi(ApiRules):
    internal_paths = r"(^|/)[Ii]nternal/|\.config\.\w+$"
    internal_mark = rb"@(internal|private)\b"
    universal_members = words("toString valueOf")
    type_place = "colon"
    modifiers = words(
        "export default declare public private protected static readonly abstract override async"
    )
    restricting = ("protected", "readonly")
    top_types = words("any unknown")
    is_structural = True
    made_from_fields = r"\binterface\b"

    def roots(self, side: Side, paths: Collection[str]) -> Iterator[Root]:
        packages = Packages(side.repository)
        for folder, manifest in packages.resolver.packages.items():
            name = manifest.get("name")
            access = Access.DECLARED
            if manifest.get("private"):  # yet one that says what to pack is published from its build's folder
                access = (
                    Access.PUBLIC if "files" in manifest or "publishConfig" in manifest else Access.HIDDEN
                )
            if isinstance(name, str) and access and is_for_users(folder):
                for subpath, path in self._entries(packages, folder):
                    unit = side.unit(path) if path else None
                    if not (unit and unit.is_test):
                        yield Root(name + subpath[1:], unit.definitions[0] if unit else None, access)

    def _entries(self, packages: Packages, folder: str) -> Iterator[tuple[str, str]]:
        """Each subpath that can be imported, with its source if that is found."""
        manifest = packages.resolver.packages[folder]
        exports = manifest.get("exports") or [manifest.get(field) for field in ENTRY_FIELDS]
        if not isinstance(exports, dict) or not all(key.startswith(".") for key in exports):
            exports = {".": exports}
        is_closed = globs.names(*(subpath for subpath, target in exports.items() if target is None))
        for subpath, targets in exports.items():
            sources = [path for each in strings_in(targets) for path in packages.named_by(folder, each)]
            if set(strings_in(targets)) == {"./*"}:  # it leaves all files within reach, and names none
                yield subpath, ""
            elif "*" in subpath:
                for path in dict.fromkeys(sources):
                    stem = _AROUND_STEM.sub("", path.removeprefix(folder).lstrip("/"))
                    start = subpath.partition("*")[0]
                    named = start + stem.removeprefix(start[2:])
                    if not is_closed(named) and not re.search(self.internal_paths, path):
                        yield named, path
            elif subpath == "." and not sources:
                is_program = "bin" in manifest and not any(strings_in(targets))
                yield from ((".", path) for path in sorted(packages.entries(folder)) if not is_program)
            elif targets and not subpath.endswith(".json"):
                yield subpath, min(sources, key=lambda path: ".d." in path, default="")

    def module_names(self, side: Side, module: Definition) -> dict[str, int]:
        evaluator = side.evaluator

        def starred(modules: set[int]) -> list[int]:
            return [n for each in modules for tag, n, _ in evaluator.own_member(each, STARS) if tag == MODULE]

        whole = members.read(evaluator, evaluator.own_member(module.id, WHOLE))
        objects = [node for _, node, _ in whole if node > 0 and evaluator.symbols[node].kind == Hidden.PART]
        names = {"default"} if whole and not objects else set()
        for node in (*closure([module.id], starred), *objects):
            keys = (key.removeprefix(TYPE) for key in evaluator.symbols[node].members or ())
            offered = (key for key in keys if not key.startswith(("<", IMPORTED)))
            names.update(key for key in offered if key != "default" or node == module.id)
        return dict.fromkeys(sorted(names), Access.DECLARED)

    def module_member(self, side: Side, module: Definition, name: str) -> Value:
        return join(side.evaluator.module_member(module.id, key) for key in (name, TYPE + name))

    def is_visible(self, unit: Unit, member: Definition) -> bool:
        if member.kind == Kind.FUNCTION:  # of a namespace
            return bool(member.flags & Flag.EXPORTED)
        return not member.flags & Flag.PRIVATE and not member.name.startswith("_")


RULES = TypeScriptApi()
