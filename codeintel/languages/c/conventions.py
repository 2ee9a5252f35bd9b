"""What may use C and C++ code from outside the repository, or in ways that can't be traced."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from codeintel.languages.c import names
from codeintel.languages.conventions import Conventions, Repository
from codeintel.languages.words import words
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol

_BUILD_FILES = "CMakeLists.txt Makefile Makefile.am Makefile.in meson.build BUILD BUILD.bazel"
_BUILDS_A_LIBRARY = re.compile(r"library\s*\(|LIBRARIES\s*\+?=|-shared\b|\blib[\w$(){}-]*\.(?:a|so|dylib)\b")
_NOT_THE_PRODUCT = re.compile(r"(^|/)(examples?|samples?|demos?|bench\w*|fuzz\w*|tools|scripts)/")
_PLAIN = words("""
    tuple variant function make_pair make_tuple tie swap exchange addressof min max sort stable_sort find
    find_if lower_bound upper_bound reverse copy fill EXPECT_EQ EXPECT_NE EXPECT_TRUE EXPECT_FALSE ASSERT_EQ
    ASSERT_NE ASSERT_TRUE ASSERT_FALSE
""")


class _Survey:
    """What is worked out once for a repository."""

    def __init__(self, repository: Repository) -> None:
        self.symbols = repository.symbols
        self.text = repository.text
        self.graph = repository.graph
        self.patterns = {mark.text for mark in repository.marks(Mark.DYNAMIC)}
        self.builds_a_library = cache(self._builds_a_library)
        self.mentions = lru_cache(maxsize=1)(self._mentions)  # symbols are judged file by file

    def listed(self, files: Iterable[int], sign: str) -> list[str]:
        """The words that follow this one in the files' lists."""
        marks = [mark for mark in self.graph.marks_on(map(module_of, files)) if mark.kind == Mark.WORDS]
        return [word for mark in marks if mark.text.startswith(sign) for word in mark.text.split()[1:]]

    def _mentions(self, file: int) -> dict[str, list[int]]:
        entries = [each.split(":") for each in self.listed([file], names.MENTIONS)]
        return {name: list(map(int, lines)) for name, *lines in entries}

    def untraced_lines(self, symbol: Symbol) -> set[int]:
        """Macros can hide any use, so each line of its file that names it must be accounted for."""
        file = file_of(symbol.node)
        mentions = self.mentions(file).get(symbol.name, ())
        lines = {line for line in mentions if not symbol.start_line <= line <= symbol.end_line}
        if not lines:
            return lines
        namesakes = self.named[symbol.name]
        is_macro = symbol.kind == Kind.MACRO  # which renames whatever else is defined under its name
        lines -= {s.line for s in namesakes if s.path == symbol.path and (s.kind == Kind.MACRO) == is_macro}
        edges = self.graph.edges_into([each.node for each in namesakes], range(len(EdgeKind.NAMES)))
        return lines - {edge.line for edge in edges if file_of(edge.source) == file}

    def is_in_a_library(self, path: str) -> bool:
        return not self.has_a_program or self.builds_a_library(path.rpartition("/")[0])

    def _builds_a_library(self, folder: str) -> bool:
        prefix = f"{folder}/" if folder else ""
        if any(_BUILDS_A_LIBRARY.search(self.text(prefix + name)) for name in _BUILD_FILES.split()):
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
            s.qualname for s in self.symbols.values() if s.kind in Kind.CALLABLE and not _is_file_local(s)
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
            pieces = self.listed(set(map(file_of, self.symbols)), names.PIECES)
            starts |= {piece for piece in pieces if piece.endswith("_")}
            ends |= {piece for piece in pieces if piece.startswith("_")}
        return {each for each in starts if each.strip("_")}, {each for each in ends if each.strip("_")}

    def may_be_pasted(self, name: str) -> bool:
        starts, ends = self.affixes
        return any(name[:at] in starts or name[-at:] in ends for at in range(1, len(name) + 1))


_survey = lru_cache(maxsize=1)(_Survey)


def _is_file_local(symbol: Symbol) -> bool:
    return bool(symbol.flags & Flag.PRIVATE) and symbol.kind != Kind.METHOD


class CConventions(Conventions):
    has_templates = True

    def library_files(self, repository: Repository) -> Iterable[str]:
        headers = (
            path for path, file in repository.files.items() if names.is_header(path) and not file.is_test
        )
        return (p for p in headers if "/include/" in f"/{p}" or _survey(repository).is_in_a_library(p))

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        """What a library's headers define and declare."""
        for path in self.library_files(repository):
            yield from repository.top_level(path)
            yield from (symbol for symbol in repository.imported_by(path) if symbol.parent)

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        survey = _survey(repository)
        if symbol.flags & (Flag.IMPLICIT | Flag.CONSTRUCTOR):
            is_enumerator = symbol.kind == Kind.CONSTANT
            return (
                "gives the enumerators after it their values" if is_enumerator else "runs without being named"
            )
        signs = repository.texts_on(symbol.node, Mark.SIGN)
        is_macro = symbol.kind == Kind.MACRO
        if is_macro and names.is_header(symbol.path) and names.TAKES_ARGUMENTS not in signs:
            return "may configure code outside the repository"
        if survey.may_be_pasted(symbol.name):
            return "a macro may put its name together with `##`"
        if lines := survey.untraced_lines(symbol):
            return f"is named on line {min(lines)}, in a way that was not traced"
        if is_macro:
            return None
        if symbol.kind in Kind.CALLABLE and survey.shared_names[symbol.qualname] > (
            not _is_file_local(symbol)
        ):
            return "has overloads or twins, and the compiler may choose it"
        if symbol.kind == Kind.METHOD and not survey.has_one_class(symbol):
            return "its class has namesakes, so what it overrides is not certain"
        if symbol.kind == Kind.CLASS and any(
            not each.startswith("std") for each in repository.outside_ancestors(symbol.node)
        ):
            return "never named, but a library that it derives from may load it, as Qt does a plugin"
        if names.ENUM in signs:
            return "its enumerators may stand for stored values"
        has_linkage = not symbol.flags & Flag.PRIVATE and symbol.kind in (Kind.FUNCTION, Kind.CONSTANT)
        if has_linkage and not symbol.in_test_file and survey.is_in_a_library(symbol.path):
            return "has external linkage in a library"
        return "is marked for export" if names.MARKED_FOR_EXPORT in signs else None

    def calls_no_members(self, name: str) -> bool:
        return name in names.STANDARD or name.removeprefix("std::") in _PLAIN

    def loads_by_name(self, repository: Repository) -> bool:
        return False


CONVENTIONS = CConventions()
