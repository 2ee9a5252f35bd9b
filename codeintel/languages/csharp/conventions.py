"""What runs C# code from outside it: its users, if it is a library, and common frameworks."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.csharp import projects
from codeintel.languages.csharp.names import QUERY_METHODS
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol

_GENERATED = (".designer.cs", ".g.cs", ".g.i.cs", ".generated.cs")
_SCANS = re.compile(r"\.(Get(Exported)?Types\(|DefinedTypes|ExportedTypes|\w*(From|Register)Assembl|Scan\()")
# Stand-ins for types that older platforms lack, and the class of top-level statements.
_FOR_THE_COMPILER = re.compile(r"\bnamespace\s+System\b|\bpartial class Program\b")
_LOADS = re.compile(r"\bAssembly\.(Unsafe)?Load(From|File)\(|\.CreateInstanceFrom\(|\.LoadFromAssemblyPath\(")
_TYPE_OF = re.compile(r"\btypeof\(\s*(?:[\w.]+\.)?(\w+)")
# Those that are listed or kept in a variable: a name that is spelled out is among the strings.
_SEARCHED = re.compile(r"\btypeof\(\s*(?:[\w.]+\.)?(\w+)\)\s*(?:;|\.Get\w+\(\s*(?![\s\"]|nameof))")
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_NAME_IN_STRING = re.compile(r"(?<=\w[.+])[A-Z]\w+(?=,|$)|(?<=\{)\w+(?=\(\)|,nq)")
# Frameworks find these by their names: a class, and a member of a class that is in use.
_CLASS_BY_NAME = re.compile(
    r"\w*(Controller|ViewComponent|ViewModel|Plugin|Module|Handler|Consumer)|Startup\w*"
)
_NEVER_SOUGHT = re.compile(
    r"(Object|Enum|Attribute|\w*Exception|EventArgs|I(Async)?Disposable|ICloneable"
    r"|I(Equatable|Comparable|Comparer|EqualityComparer|Enumerable|Enumerator))(`1)?"
)
_MEMBER_BY_NAME = re.compile(
    r"(ShouldSerialize|Reset|Application_|Session_|Page_|Configure)\w+|Handle(Async)?"
)


class CSharpConventions(Conventions):
    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        homes = projects.by_folder(project_texts(repository.graph).items(), ".csproj")

        def is_application(path: str) -> bool:
            if _reflection(repository).hosts_plugins:
                return False  # what is public is there for them
            home = nearest(path, homes)
            return repository.has_main if home is None else projects.is_application(homes[home])

        return [
            symbol
            for path in repository.files
            if not is_application(path)
            for symbol in repository.top_level(path)
            if symbol.flags & Flag.EXPORTED and not symbol.in_test_file
        ]

    def is_visible(self, member: Symbol) -> bool:
        return bool(member.flags & Flag.EXPORTED)

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        if symbol.kind == Kind.METHOD and symbol.name in QUERY_METHODS:
            return "never named, but a query expression may call it"
        if symbol.path.lower().endswith(_GENERATED):
            return "its file is generated"
        if symbol.kind == Kind.CLASS:
            return self._doubt_class(repository, symbol)
        owner = repository.symbols.get(symbol.parent)
        if owner is None or owner.kind != Kind.CLASS:
            return None
        if symbol.flags & Flag.PROPERTY and not symbol.flags & (Flag.PRIVATE | Flag.STATIC):
            return "never named, but serialisers and data binding find properties by reflection"
        if _MEMBER_BY_NAME.fullmatch(symbol.name):
            return "never called, but frameworks look for methods of such a name"
        reflection = _reflection(repository)
        if owner.name in (reflection.classes if symbol.flags & Flag.EXPORTED else reflection.searched):
            return f"never called, but the class {owner.name} is handed to code that may use reflection"
        if "MonoBehaviour" in " ".join(repository.outside_ancestors(owner.node)):
            return "never called, but Unity sends messages to methods by name"
        return None

    def _doubt_class(self, repository: Repository, class_: Symbol) -> str | None:
        if class_.flags & (Flag.INTERFACE | Flag.ABSTRACT):
            return None
        if _FOR_THE_COMPILER.search(repository.text(class_.path)):
            return "never named, but the compiler may look for it"
        if class_.flags & Flag.EXPORTED and _CLASS_BY_NAME.fullmatch(class_.name):
            return "never named, but frameworks look for classes of such a name"
        for base in repository.outside_ancestors(class_.node):
            if not _NEVER_SOUGHT.fullmatch(base.rpartition(".")[2]):
                return f"never named, but a framework may look for what derives from {base}"
        scanner = _reflection(repository).scanner
        if scanner and repository.graph.edges_from([class_.node], [EdgeKind.INHERITS]):
            return f"never named, but {scanner} goes through the types of an assembly"
        return None

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # types are loaded, not files: see `possible_use`

    def embedded_names(self, source: str) -> Iterable[str]:
        """Assembly-qualified type names and the debugger's expressions stand in strings."""
        return [name for text in _STRING.findall(source) for name in _NAME_IN_STRING.findall(text)]


class _Reflection(NamedTuple):
    classes: set[str]  # those that stand in a `typeof`
    searched: set[str]  # those among them whose members that are not public may be asked for
    scanner: str | None  # a file that lists an assembly's types
    hosts_plugins: bool


@lru_cache(maxsize=1)
def _reflection(repository: Repository) -> _Reflection:
    texts = {path: repository.text(path) for path in sorted(repository.files)}
    classes = {name for text in texts.values() for name in _TYPE_OF.findall(text)}
    prying = [text for text in texts.values() if "NonPublic" in text]
    searched = {name for text in prying for name in _SEARCHED.findall(text)}
    scanner = next((path for path, text in texts.items() if _SCANS.search(text)), None)
    loaders = (path for path, text in texts.items() if _LOADS.search(text))
    return _Reflection(
        classes, searched, scanner, any(not repository.files[path].is_test for path in loaders)
    )


CONVENTIONS = CSharpConventions()
