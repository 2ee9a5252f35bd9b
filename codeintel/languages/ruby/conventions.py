"""What runs Ruby code from outside it: a gem's users, Rails, and the language's many ways in by name."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from codeintel.languages.conventions import Conventions, Repository, nearest
from codeintel.languages.ruby.names import CORE_CLASSES, is_at_home, named_in_paths, squeezed
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol

_RUN_BY_RAILS = re.compile(r"(^|/)(app/(controllers|channels|mailboxes)|db/(post_)?migrate|lib/generators)/")
_FOUND_BY_NAME = re.compile(r"(^|/)(app|config)/")
_CONSTANT_LOOKUP = re.compile(r"constantize|const_get|\.constants\b|ObjectSpace")
_CODE_AS_TEXT = re.compile(r"eval\b|ERB\b")
_HEREDOC_OR_STRING = re.compile(r"""<<[~-]?['"]?([A-Z_]+)\b(?s:.*?)^\s*\1$|eval\b.*""", re.MULTILINE)
_WORD = re.compile(r"\w+[?!]?")
_OPEN_SEND = re.compile(r"""(?<!self)\.(public_|__)?(send|try|method)(__|!)?[( ]+(?!:\w|['"]\w+['"])""")
_OUTSIDE_INPUT = re.compile(r"\b(ARGV|ENV|params|request|gets|(public_|instance_)*methods)\b")
_COMPUTED_PREDICATE = re.compile(r'"#\{[^}\n]*\}([?!])"')
_RUNS_BLOCKS = re.compile(r"instance_(eval|exec)\b")


class RubyConventions(Conventions):
    duck_typed = True

    def entry_points(self, repository: Repository) -> Iterable[Symbol]:
        return [
            s for s in repository.symbols.values() if s.kind == Kind.CLASS and _RUN_BY_RAILS.search(s.path)
        ]

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        gems = [path.rpartition("/")[0] for path in repository.files if path.endswith(".gemspec")]
        is_all_library = all(
            file.is_test or path.startswith("lib/") or not path.endswith(".rb")
            for path, file in repository.files.items()
        )
        return [
            symbol
            for path in repository.files
            if is_all_library or nearest(path, gems) is not None
            for symbol in repository.top_level(path)
            if not symbol.in_test_file
        ]

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        survey = _survey(repository)
        if survey.extends_a_library(symbol):
            return "it reopens a class that may be a library's"
        return survey.doubt_class(symbol) if symbol.kind == Kind.CLASS else survey.doubt_method(symbol)

    def embedded_names(self, source: str) -> Iterable[str]:
        texts = _HEREDOC_OR_STRING.finditer(source) if _CODE_AS_TEXT.search(source) else ()
        return [word for text in texts for word in _WORD.findall(text[0])]

    def looks_only_at_itself(self, line: str) -> bool:
        return not _OPEN_SEND.search(line)

    def calls_on_strangers(self, source: str) -> bool:
        """A name that the source spells, whole or in part, is doubted anyway. One from outside is not."""
        return bool(_OPEN_SEND.search(source) and _OUTSIDE_INPUT.search(source))

    def loads_by_name(self, repository: Repository) -> bool:
        return False  # `possible_use` judges classes, which no import has to name


class _Survey:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.classes = [symbol for symbol in repository.symbols.values() if symbol.kind == Kind.CLASS]

    def extends_a_library(self, symbol: Symbol) -> bool:
        outermost, *inner = symbol.qualname.split(".")
        is_in_namespace = len(inner) > (symbol.kind != Kind.CLASS)
        is_own = squeezed(outermost) in self._path_names or is_at_home(symbol.qualname, symbol.path)
        return outermost in CORE_CLASSES or (is_in_namespace and not is_own)

    def doubt_class(self, class_: Symbol) -> str | None:
        if class_.name in self._namespaces:
            return "never named, but it is the namespace of other classes"
        if _FOUND_BY_NAME.search(class_.path):
            return "never named, but frameworks find the classes in this folder by their names"
        if self.repository.has_bases(class_.node):
            return "never named, but what it inherits from may keep a list of its heirs"
        if self._looks_up_constants:
            return "never named, but the project looks up constants by computed names"
        if self._runs_code(class_):
            return "never named, but its body runs code, which may register it"
        return None

    def doubt_method(self, method: Symbol) -> str | None:
        owner = self.repository.symbols.get(method.parent)
        if method.flags & Flag.DECORATED:
            return "never called, but it is defined by a macro or in a block"
        if method.name.endswith("="):
            return "never called, but setters are called by mass assignment"
        if method.name[-1] in self._computed_marks:
            return f"never called, but the project computes names that end in {method.name[-1]}"
        if owner is None or owner.kind != Kind.CLASS:
            return None
        if not method.flags & Flag.PRIVATE and _RUNS_BLOCKS.search(self.repository.source(owner)):
            return f"never called, but {owner.name} runs blocks, which may be written elsewhere"
        family = self._heirs(owner.node)
        if any(map(self.repository.outside_ancestors, family)):
            return f"never called, but a library that {owner.name} builds on may call it"
        if owner.flags & Flag.ABSTRACT and not method.flags & Flag.CLASS_BOUND and len(family) == 1:
            return f"never called, but {owner.name} may be mixed in at run time"
        if not method.flags & (Flag.PRIVATE | Flag.CLASS_BOUND) and not self._is_called_from_outside(family):
            return (
                f"no call is known to reach {owner.name}'s methods, so it may be made for a library to call"
            )
        return None

    def _is_called_from_outside(self, classes: set[int]) -> bool:
        graph = self.repository.graph
        members = {member.node: member for member in graph.members(*classes)}
        methods = [node for node, member in members.items() if member.kind == Kind.METHOD]
        return any(edge.source not in members for edge in graph.edges_into(methods, [EdgeKind.CALLS]))

    def _heirs(self, class_: int) -> set[int]:
        """The class, its other definitions and all that derive from it."""
        name = self.repository.symbols[class_].qualname
        return self.repository.with_heirs({each.node for each in self.classes if each.qualname == name})

    def _runs_code(self, class_: Symbol) -> bool:
        members = self.repository.graph.members(class_.node)
        defining = {at for member in members for at in range(member.start_line, member.end_line + 1)}
        lines = self.repository.lines(class_.path)
        return any(
            lines[at - 1].split("#")[0].strip() not in ("", "private", "protected", "end", "class << self")
            for at in range(class_.line + 1, min(class_.end_line, len(lines)))
            if at not in defining
        )

    @cached_property
    def _looks_up_constants(self) -> bool:
        files = self.repository.files
        return any(_CONSTANT_LOOKUP.search(self.repository.text(p)) for p in files if not files[p].is_test)

    @cached_property
    def _computed_marks(self) -> set[str]:
        texts = map(self.repository.text, self.repository.files)
        return {mark for text in texts for mark in _COMPUTED_PREDICATE.findall(text)}

    @cached_property
    def _namespaces(self) -> set[str]:
        return {name for class_ in self.classes for name in class_.qualname.split(".")[:-1]}

    @cached_property
    def _path_names(self) -> set[str]:
        return named_in_paths(self.repository.files)


_survey = lru_cache(maxsize=1)(_Survey)

CONVENTIONS = RubyConventions()
