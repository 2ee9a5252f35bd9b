"""What may use C and C++ code from outside the repository, or in ways that can't be traced."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from weakref import WeakKeyDictionary

from codeintel.languages.c.names import is_header
from codeintel.languages.conventions import Conventions, Repository
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of
from codeintel_graphstore.records import Symbol

_BUILD_FILES = (
    "CMakeLists.txt",
    "Makefile",
    "Makefile.am",
    "Makefile.in",
    "meson.build",
    "BUILD",
    "BUILD.bazel",
)
_BUILDS_A_LIBRARY = re.compile(r"library\s*\(|LIBRARIES\s*\+?=|-shared\b|\blib[\w$(){}-]*\.(?:a|so|dylib)\b")
_NOT_THE_PRODUCT = re.compile(r"(^|/)(examples?|samples?|demos?|bench\w*|fuzz\w*|tools|scripts)/")
_FRAGMENT = re.compile(r"[(,]\s*(\w+_|_\w+)\s*(?=[,)])")
_FUNCTION_LIKE = re.compile(r"define\s+\w+\(")
_EXPORTS = re.compile(r"EXPORT|_API\b|\bvisibility\b|\bweak\b")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|/\*.*?\*/|//[^\n]*', re.DOTALL)
_CALLABLE = (Kind.FUNCTION, Kind.METHOD, Kind.MACRO)


class _Survey:
    """What is worked out once for a repository."""

    def __init__(self, repository: Repository) -> None:
        self.symbols = repository.symbols
        self.text = repository.text
        self.paths = list(repository.files)
        self.patterns = {
            mark.text for mark in repository.graph.marks(Mark.DYNAMIC) if mark.node in self.symbols
        }
        self.builds_a_library = cache(self._builds_a_library)

    def is_in_a_library(self, path: str) -> bool:
        return not self.has_a_program or self.builds_a_library(path.rpartition("/")[0])

    def _builds_a_library(self, folder: str) -> bool:
        prefix = f"{folder}/" if folder else ""
        if any(_BUILDS_A_LIBRARY.search(self.text(prefix + name)) for name in _BUILD_FILES):
            return True
        return bool(folder) and self.builds_a_library(folder.rpartition("/")[0])

    @cached_property
    def has_a_program(self) -> bool:
        return any(
            symbol.name.lower().endswith("main")
            and symbol.flags & Flag.ENTRY
            and not symbol.in_test_file
            and not _NOT_THE_PRODUCT.search(symbol.path)
            for symbol in self.symbols.values()
        )

    @cached_property
    def shared_names(self) -> Counter[str]:
        """How many functions and macros that other files can see have each qualified name."""
        return Counter(
            s.qualname for s in self.symbols.values() if s.kind in _CALLABLE and not _is_file_local(s)
        )

    @cached_property
    def named(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in self.symbols.values():
            found[symbol.name].append(symbol)
        return found

    def has_one_class(self, method: Symbol) -> bool:
        """False for a method that is written outside its class, if several classes have that name."""
        if self.symbols[method.parent].kind == Kind.CLASS:
            return True
        return sum(each.kind == Kind.CLASS for each in self.named[method.qualname.split(".")[-2]]) == 1

    @cached_property
    def affixes(self) -> tuple[set[str], set[str]]:
        """How the names that `##` makes begin and end."""
        starts = {pattern.partition("*")[0] for pattern in self.patterns}
        ends = {pattern.rpartition("*")[2] for pattern in self.patterns if pattern.startswith("*")}
        if "*" in self.patterns:  # the pieces are then in the arguments: CONCAT(on_, event)
            pieces = {piece for path in self.paths for piece in _FRAGMENT.findall(self.text(path))}
            starts |= {piece for piece in pieces if piece.endswith("_")}
            ends |= {piece for piece in pieces if piece.startswith("_")}
        return {each for each in starts if each.strip("_")}, {each for each in ends if each.strip("_")}

    def may_be_pasted(self, name: str) -> bool:
        starts, ends = self.affixes
        return any(name[:at] in starts or name[-at:] in ends for at in range(1, len(name) + 1))


def _is_file_local(symbol: Symbol) -> bool:
    return bool(symbol.flags & Flag.PRIVATE) and symbol.kind != Kind.METHOD


class CConventions(Conventions):
    def __init__(self) -> None:
        self._surveys: WeakKeyDictionary[Repository, _Survey] = WeakKeyDictionary()

    def _survey(self, repository: Repository) -> _Survey:
        if repository not in self._surveys:
            self._surveys[repository] = _Survey(repository)
        return self._surveys[repository]

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        """What a library's headers define and declare."""
        survey = self._survey(repository)
        for path, file in repository.files.items():
            if not is_header(path) or file.is_test:
                continue
            if "/include/" in f"/{path}" or survey.is_in_a_library(path):
                yield from repository.top_level(path)
                yield from (symbol for symbol in repository.imported_by(path) if symbol.parent)

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        survey = self._survey(repository)
        if symbol.flags & (Flag.IMPLICIT | Flag.CONSTRUCTOR):
            is_enumerator = symbol.kind == Kind.CONSTANT
            return (
                "gives the enumerators after it their values" if is_enumerator else "runs without being named"
            )
        is_macro = symbol.kind == Kind.MACRO
        if is_macro and is_header(symbol.path) and not _FUNCTION_LIKE.search(repository.source(symbol)):
            return "may configure code outside the repository"
        if survey.may_be_pasted(symbol.name):
            return "a macro may put its name together with `##`"
        if reason := self._untraced_mention(repository, symbol):
            return reason
        if is_macro:
            return None
        if symbol.kind in _CALLABLE and survey.shared_names[symbol.qualname] > (not _is_file_local(symbol)):
            return "has overloads or twins, and the compiler may choose it"
        if symbol.kind == Kind.METHOD and not survey.has_one_class(symbol):
            return "its class has namesakes, so what it overrides is not certain"
        if symbol.kind == Kind.CLASS and re.match(r"\s*(typedef\s+)?enum\b", repository.source(symbol)):
            return "its enumerators may stand for stored values"
        has_linkage = not symbol.flags & Flag.PRIVATE and symbol.kind in (Kind.FUNCTION, Kind.CONSTANT)
        if has_linkage and not symbol.in_test_file and survey.is_in_a_library(symbol.path):
            return "has external linkage in a library"
        if not symbol.flags & Flag.PRIVATE and _EXPORTS.search(repository.source(symbol).partition("{")[0]):
            return "is marked for export"
        return None

    def _untraced_mention(self, repository: Repository, symbol: Symbol) -> str | None:
        """Macros can hide any use, so each line of its file that names it must be accounted for."""
        mentions = _lines_by_word(repository.text(symbol.path)).get(symbol.name, ())
        lines = {line for line in mentions if not symbol.start_line <= line <= symbol.end_line}
        if lines:
            namesakes = self._survey(repository).named[symbol.name]
            is_macro = symbol.kind == Kind.MACRO  # which renames whatever else is defined under its name
            lines -= {
                s.line for s in namesakes if s.path == symbol.path and (s.kind == Kind.MACRO) == is_macro
            }
            edges = repository.graph.edges_into([each.node for each in namesakes], range(len(EdgeKind.NAMES)))
            lines -= {edge.line for edge in edges if file_of(edge.source) == file_of(symbol.node)}
        return f"is named on line {min(lines)}, in a way that was not traced" if lines else None

    def searches_its_file(self, source: str) -> bool:
        return False  # `possible_use` deals with pasted names

    def loads_by_name(self, repository: Repository) -> bool:
        return False


@lru_cache(maxsize=1)
def _lines_by_word(text: str) -> dict[str, list[int]]:
    """Outside comments. Symbols are judged file by file, so one text is enough to keep."""
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    lines: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(code.split("\n"), 1):
        for word in re.findall(r"\w+", line):
            lines[word].append(number)
    return lines


CONVENTIONS = CConventions()
