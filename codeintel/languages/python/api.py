"""A Python library's API: its public modules, and what each defines, lists or re-exports."""

import builtins
import collections
import collections.abc
import enum
import io
import re
import typing
from collections.abc import Collection, Iterable, Iterator

from codeintel.languages.api import NEVER, Access, ApiRules, Root, Side
from codeintel.languages.conventions import nearest
from codeintel.languages.python.names import CLOSED_ALL, EXPORT, STARS, Sign
from codeintel.languages.python.package_dirs import MANIFESTS, package_dirs
from codeintel.languages.words import words
from codeintel.linking.values import MODULE, UNKNOWN_VALUE, Value
from codeintel.linking.world import Unit
from codeintel.model.facts import Definition, Hidden, Op
from codeintel.model.paths import join_path
from codeintel_graphstore.model import Flag, Kind, file_of, is_module
from codeintel_graphstore.usage import importers_of
from codeintel_graphstore.walks import closure

_USUAL_ROOTS = ("src", "lib", "python")
_CHORE = re.compile(
    rb"\s*(for|with|except) |\s*\w+\s*(:[^=\n]+)?=\s*[\w.]*\b(TypeVar(Tuple)?|ParamSpec|get_?[lL]ogger)\("
)
_FORWARDS = re.compile(rb"\b(getattr|import_module|__import__)\(|\[\w+\]")
# A module that hands over its own namespace, as in `lazy_import(globals(), {"old": ".legacy"})`.
_SETS_NAMES = re.compile(rb"[(,]\s*(globals\(\)|sys\.modules\[__name__\])\s*[,)]|globals\(\)\.update")
_ASKED_FOR = re.compile(rb"\bif \w+ (?:== (\S+)|in ([({\[].*?[)}\]])):", re.DOTALL)
# Those that say how a class is built, and that no user calls.
_MACHINERY = words(
    "__slots__ __del__ __post_init__ __getattr__ __setstate__ __all__ __copy__ __deepcopy__ __ne__ __test__"
)


class PythonApi(ApiRules):
    internal_paths = r"(^|/)(__main__\.py|migrations/\d\w+\.py)$"
    internal_mark = rb"(?!)"
    has_modules_as_roots = True
    hiding_is_advice = True
    universal_members = frozenset(dir(object)) | _MACHINERY
    empty_bases = words("object Generic ABC Protocol")
    has_statics_on_instances = True
    restricting = ("final",)
    sealed = NEVER
    made_from_fields = r"\b(dataclass|define|frozen|attrs|attr\.s|NamedTuple|TypedDict|BaseModel|Struct)\b"

    def files_affected(self, side: Side, changed: Collection[str], names: set[str]) -> Iterable[str]:
        """Those that may export one of the names again."""
        graph, files = side.repository.graph, side.repository.files

        def exporters(paths: set[str]) -> Iterator[str]:
            importers = importers_of(graph, [files[path].id for path in paths if path in files])
            for file in graph.files_by_id({file_of(user) for user, _ in importers if is_module(user)}):
                text = "" if file.is_test else side.repository.text(file.path)
                imports = " ".join(re.findall(r"from \S+ import (\([^)]*|.*)", text))
                pairs = re.findall(r"\b(\w+) as (\w+)", imports) if " as " in imports else []
                aliases = {new for old, new in pairs if old in names}
                names.update(aliases)
                is_listing = file.path.endswith("__init__.py") or "__all__" in text
                if (
                    aliases
                    or "*" in imports
                    or (is_listing and names.intersection(re.findall(r"\w+", imports)))
                ):
                    yield file.path

        return closure(changed, exporters)

    def roots(self, side: Side, paths: Collection[str]) -> Iterator[Root]:
        homes = _homes(side)
        in_packages = any(path.endswith("/__init__.py") for path in side.library_files)
        for unit in self.offering(side, paths):
            home = nearest(unit.path, homes) or ""
            inside = unit.path.removeprefix(home).strip("/")
            steps = re.sub(r"(^|/)__init__\.pyi?$|\.pyi?$", "", inside).split("/")
            name = ".".join(filter(None, [homes.get(home, ""), *steps]))
            # Beside a project's packages, a lone file is a script.
            is_script = in_packages and "/" not in unit.path.removeprefix(home) and not homes.get(home)
            if all(map(str.isidentifier, name.split("."))) and not is_script:
                yield Root(name, unit.definitions[0])

    def project_of(self, side: Side, path: str) -> str:
        folders = (folder for name in MANIFESTS for folder in side.repository.project_files(name))
        return nearest(path, folders) or ""

    def module_names(self, side: Side, module: Definition) -> dict[str, int]:
        return self._names(side, side.evaluator.world.unit_of(module.id), set())

    def _names(self, side: Side, unit: Unit, seen: set[int]) -> dict[str, int]:
        members, source = unit.definitions[0].members or {}, side.source(unit)
        listed = {key.removeprefix(EXPORT): Access.DECLARED for key in members if key.startswith(EXPORT)}
        served = dict.fromkeys(_served(side, unit, unit.definitions[0]), Access.PUBLIC)
        if CLOSED_ALL in members:
            return served | listed
        is_package = unit.path.endswith("__init__.py")
        found: dict[str, int] = {}
        if is_package or seen:
            seen.add(unit.module)
            for tag, starred, _ in side.evaluator.own_member(unit.module, STARS):
                if tag == MODULE and starred not in seen:
                    names = self._names(side, side.evaluator.world.unit_of(starred), seen)
                    found |= dict.fromkeys(names, Access.DECLARED)
        own = {each.name: each for each in unit.definitions[1:] if not each.parent}
        again = set(re.findall(rb"\b(\w+) as \1\b", source)) if b" as " in source else set()
        for name, index in members.items():
            if not name.isidentifier() or (name.startswith("_") and name != "__version__"):
                continue
            if name.encode() in again or (is_package and _is_own_import(side, unit, index)):
                found[name] = Access.DECLARED
            elif name in own and not _is_chore(source, own[name]):
                is_entry = is_package and (own[name].kind != Kind.CONSTANT or name.isupper())
                found[name] = Access.DECLARED if is_entry else Access.PUBLIC
        return served | found | listed

    def unlisted(self, module: Definition, name: str) -> int:
        """One that is loaded lazily is offered as before, unless `__all__` leaves it out."""
        members = module.members or {}
        return Access.HIDDEN if CLOSED_ALL in members or name in members else Access.PUBLIC

    def module_member(self, side: Side, module: Definition, name: str) -> Value:
        evaluator, members = side.evaluator, module.members or {}
        unit, found = evaluator.world.unit_of(module.id), evaluator.module_member(module.id, name)
        if not found and _SETS_NAMES.search(source := side.source(unit)) and _is_quoted(name, source):
            return UNKNOWN_VALUE
        if found != UNKNOWN_VALUE or unit.facts.problem:
            return found
        if name in members:  # imported from a module that may have lost it
            return evaluator.own_member(module.id, name)
        is_starred = any(tag != MODULE for tag, _, _ in evaluator.own_member(module.id, STARS))
        is_listed = EXPORT + name in members
        return found if is_starred or is_listed or _may_serve(side, unit, module, name) else ()

    def is_visible(self, unit: Unit, member: Definition) -> bool:
        return not member.name.startswith("_") or member.name.endswith("__")

    def is_demanded(self, member: Definition, heading: Collection[str]) -> bool:
        return member.kind == Kind.METHOD and member.name not in self.universal_members

    def supplies(
        self, side: Side, class_: Definition, foreign_bases: list[str], name: str, lost: Definition
    ) -> bool:
        if any(hasattr(known, name) for base in foreign_bases if (known := _standard_class(base))):
            return True
        unit = side.evaluator.world.unit_of(class_.id)
        slots = next((d for d in unit.definitions if d.qualname == f"{class_.qualname}.__slots__"), None)
        if slots and _is_quoted(name, side.source(unit)[slots.start_byte : slots.end_byte]):
            return True
        if lost.kind in Kind.CALLABLE and not lost.flags & (Flag.PROPERTY | Flag.SETTER):
            return b"getattr(" in (_catch_all(side, unit, class_) or b"")
        return "__getattr__" in (class_.members or ()) and _may_serve(side, unit, class_, name)

    def calls_inherited(self, unit: Unit, method: Definition) -> bool:
        signs = (index for index, kind, text, _ in unit.facts.marks if text == Sign.CALLS_SUPER)
        return bool(method.flags & Flag.OVERRIDE) or any(unit.definitions[at] is method for at in signs)

    def foreign_ancestors(self, name: str) -> Collection[str] | None:
        known = _standard_class(name)
        return [each.__name__ for each in known.__mro__] if known else None


def _homes(side: Side) -> dict[str, str]:
    """The folders that imports start from, each with the package that it stands for, if any."""
    homes: dict[str, str] = {}
    for manifest in MANIFESTS:
        for folder, text in side.repository.project_files(manifest).items():
            roots = (join_path(folder, each) for each in _USUAL_ROOTS)
            homes |= {root: "" for root in roots if f"{root}/__init__.py" not in side.repository.files}
            homes.setdefault(folder, "")
            homes |= {join_path(folder, home): package for package, home in package_dirs(manifest, text)}
    return homes


def _is_chore(source: bytes, definition: Definition) -> bool:
    """Whether it is a type variable, a logger or a loop's variable, which nobody means to offer."""
    start = source.rfind(b"\n", 0, definition.start_byte) + 1
    return definition.kind in (Kind.CONSTANT, Hidden.ATTRIBUTE) and _CHORE.match(source, start) is not None


def _is_own_import(side: Side, unit: Unit, index: int) -> bool:
    """Whether a package takes a definition from one of its own modules."""
    op, module, _, _ = unit.expressions[index]
    if op == Op.UNION:
        return any(_is_own_import(side, unit, each) for each in module)
    if op != Op.MEMBER or unit.expressions[module][0] != Op.IMPORT:
        return False
    found = side.evaluator.module(unit.language, unit.folder, unit.expressions[module][1])
    paths = [side.evaluator.world.unit_of(node).path for tag, node, _ in found if tag == MODULE]
    return any(path != unit.path and path.startswith(unit.folder + "/") for path in paths)


def _catch_all(side: Side, unit: Unit, holder: Definition) -> bytes | None:
    qualname = f"{holder.qualname}.__getattr__".lstrip(".")
    function = next((d for d in unit.definitions if d.qualname == qualname and d.kind in Kind.CALLABLE), None)
    return side.source(unit)[function.start_byte : function.end_byte] if function else None


def _served(side: Side, unit: Unit, module: Definition) -> list[str]:
    """The names that a module's `__getattr__` tests for, which are mostly deprecated."""
    code = _catch_all(side, unit, module) if "__getattr__" in (module.members or ()) else None
    tested = b" ".join(map(b"".join, _ASKED_FOR.findall(code or b""))).decode(errors="replace")
    return [
        name for name in re.findall(r"""["'](\w+)["']""", tested) if not re.match(r"_(?!_version_)", name)
    ]


def _may_serve(side: Side, unit: Unit, holder: Definition, name: str) -> bool:
    """Whether a `__getattr__` spells the name, or passes on any name that it is given."""
    code = _catch_all(side, unit, holder)
    if code is None or _is_quoted(name, side.source(unit)):
        return True
    return _FORWARDS.search(code) is not None and not re.search(rb"\bif \w+ (not in|in|==) ", code)


def _is_quoted(name: str, source: bytes) -> bool:
    return f'"{name}"'.encode() in source or f"'{name}'".encode() in source


def _standard_class(dotted: str) -> type | None:
    for module in (builtins, collections.abc, collections, enum, io, typing):
        found = getattr(module, dotted.rpartition(".")[2], None)
        if isinstance(found := typing.get_origin(found) or found, type):
            return found
    return None


RULES = PythonApi()
