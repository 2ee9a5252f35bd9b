"""What runs C# code from outside it: its users, if it is a library, and reflection."""

import re
from collections.abc import Iterable

from codeintel.languages.conventions import Conventions, Repository
from codeintel.languages.csharp import names
from codeintel.languages.csharp.projects import Projects
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of
from codeintel_graphstore.records import Symbol

_GENERATED = (".designer.cs", ".g.cs", ".g.i.cs", ".generated.cs")
# Markup leaves these out: `Dock.Side="Top"` calls `SetSide`, and `{Translate}` makes a `TranslateExtension`.
_ACCESSOR = re.compile(r"(?:[GS]et|Add|Remove)([A-Z]\w*?)(?:Handler)?|(\w+)(?:Property|Event)")
_SUFFIXED = re.compile(r"(\w+)(?:Attribute|Extension)")
_NEVER_SOUGHT = re.compile(
    r"(Object|Enum|Attribute|\w*Exception|EventArgs|I(Async)?Disposable|ICloneable"
    r"|I(Equatable|Comparable|Comparer|EqualityComparer|Enumerable|Enumerator))(`1)?"
)


class CSharpConventions(Conventions):
    def library_files(self, repository: Repository) -> Iterable[str]:
        projects = Projects(repository.project_texts)
        hosts_plugins = any(not each.in_test_file for each in repository.signed(names.LOADS))

        def is_application(path: str) -> bool:
            if hosts_plugins:
                return False  # what is public is there for them
            home = projects.home(path.rpartition("/")[0])
            return repository.has_main if home is None else home in projects.unpublished

        return [path for path in repository.files if not is_application(path)]

    def is_visible(self, member: Symbol) -> bool:
        return bool(member.flags & Flag.EXPORTED)

    def leads_to_use(self, symbol: Symbol, path: str) -> tuple[str, ...]:
        if not path.endswith((".razor", ".cshtml", ".xaml", ".axaml")):
            return ()
        if symbol.kind == Kind.CLASS:
            return "<", ":", ".", "@", "@inject ", "@model ", "@inherits ", "new "
        return (".", "Binding ", "Path=", *(('="', "@") if symbol.path == f"{path}.cs" else ()))

    def name_in_markup(self, symbol: Symbol) -> str | None:
        if symbol.kind == Kind.CLASS:
            found = _SUFFIXED.fullmatch(symbol.name)
        else:
            is_open = symbol.flags & Flag.STATIC and not symbol.flags & Flag.PRIVATE
            found = _ACCESSOR.fullmatch(symbol.name) if is_open else None
        return found[found.lastindex or 0] if found else None

    def generated_into(self, repository: Repository, class_: Symbol) -> list[Symbol]:
        is_partial = names.PARTIAL in repository.texts_on(class_.node, Mark.SIGN)
        namesakes = repository.graph.named(class_.name) if is_partial else ()
        return [each for each in namesakes if each.qualname == class_.qualname]

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        if symbol.kind == Kind.METHOD and symbol.name in names.QUERY_METHODS:
            return "never named, but a query expression may call it"
        if symbol.path.lower().endswith(_GENERATED):
            return "its file is generated"
        if symbol.kind == Kind.CLASS:
            return self._possible_use_of_class(repository, symbol)
        owner = repository.symbols.get(symbol.parent)
        if owner is None or owner.kind != Kind.CLASS:
            return None
        if symbol.flags & Flag.PROPERTY and not symbol.flags & (Flag.PRIVATE | Flag.STATIC):
            return "never named, but serialisers and data binding find properties by reflection"
        if repository.signs(names.SEARCHES + owner.name):
            return f"never called, but the class {owner.name} is handed to code that may use reflection"
        return None

    def _possible_use_of_class(self, repository: Repository, class_: Symbol) -> str | None:
        if class_.flags & (Flag.INTERFACE | Flag.ABSTRACT):
            return None
        if any(file_of(sign.node) == file_of(class_.node) for sign in repository.signs(names.FOR_COMPILER)):
            return "never named, but the compiler may look for it"
        for base in repository.outside_ancestors(class_.node):
            if not _NEVER_SOUGHT.fullmatch(base.rpartition(".")[2]):
                named = "its unknown base" if base == "?" else base
                return f"never named, but a framework may look for what derives from {named}"
        scanner = min((each.path for each in repository.signed(names.SCANS)), default="")
        if scanner and repository.graph.edges_from([class_.node], [EdgeKind.INHERITS]):
            return f"never named, but {scanner} goes through the types of an assembly"
        return None

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # types are loaded, not files: see `possible_use`


CONVENTIONS = CSharpConventions()
