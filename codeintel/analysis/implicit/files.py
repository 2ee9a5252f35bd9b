"""What may be taken from a file that is reached by no import that we could follow."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, filterfalse, islice, pairwise
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.uses import OUTSIDE, ImplicitUse, Strength, Way
from codeintel.analysis.targets import module_name
from codeintel.languages import family_of, language_of, steered_family
from codeintel.languages.traits import PACKAGE_STEMS, traits_of
from codeintel.model import globs
from codeintel.model.paths import folders_up, join_path
from codeintel_graphstore.model import Flag, Mark, file_of, is_module
from codeintel_graphstore.records import NodeMark, Symbol
from codeintel_graphstore.usage import importers_of

# Their settings name the files that they read or skip, and don't run.
_CHECKERS: Final = (
    r"(^|/)(\.?(eslint|prettier|stylelint|biome|ruff|flake8|rubocop|codecov)[^/]*|\.\w+ignore)$"
)
_SEPARATORS: Final = re.compile(r"[./\\:]+")


def _offered(code: Codebase, subjects: list[Subject]) -> dict[str, list[Symbol]]:
    """By path: the file's top-level code, and what something that loads the file can take from it."""
    found: dict[str, list[Symbol]] = defaultdict(list)
    for symbol, *_ in subjects:
        if is_module(symbol.parent) and not symbol.flags & Flag.TEST and code.is_visible(symbol):
            found[symbol.path].append(symbol)
    return found


def by_unresolved_import(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """An import that was taken for a library's may mean our file of that name, by a way we don't know."""
    if not (subjects := [each for each in subjects if is_module(each.symbol.parent)]):
        return
    stems = {path: module_name(path).rpartition(".")[2] for path in {each.symbol.path for each in subjects}}
    imports, symbol_at = code.view(_foreign_imports), cache(code.graph.symbol)
    for path, symbols in _offered(code, [s for s in subjects if stems[s.symbol.path] in imports]).items():
        home = module_name(path).split(".")
        for parts, marks in imports[home[-1]]:
            names_a_member = parts[-1] != home[-1]
            module = parts[:-1] if names_a_member else parts
            # The first part may be an alias or a link. The rest are folders.
            if module[1:] != home[len(home) - len(module) + 1 :]:
                continue
            named = [
                each for each in symbols if each.parent and (not names_a_member or each.name == parts[-1])
            ]
            if named and not names_a_member and path.endswith(".py") and not path.endswith("__init__.py"):
                marks = _binding_the_module(marks, imports[home[-1]])
            for node, _, _, line in marks if named else ():
                user = symbol_at(node)
                if user.path == path or family_of(user.language) != family_of(symbols[0].language):
                    continue
                reason = f"{user.path}:{line} imports `{'.'.join(module)}`, which may be its file"
                for symbol in named:
                    if names_a_member or code.texts.has_word(user.path, symbol.name):
                        yield ImplicitUse(symbol, node, Way.ALIAS, Strength.LIKELY, reason, user.path, line)


def _binding_the_module(
    marks: list[NodeMark], imports: list[tuple[list[str], list[NodeMark]]]
) -> list[NodeMark]:
    """Python's `from a.b import c` imports `a.b` and then `a.b.c`, but gives access only to the second."""
    module = marks[0].text.split(".")
    members = [each for parts, found in imports if parts[:-1] == module for each in found]
    # By place, with a module before its members. The sort is stable.
    ordered = sorted([*marks, *members], key=lambda each: (each.node, each.line))
    sources = {a for a, b in pairwise(ordered) if a.node == b.node and b.text != marks[0].text}
    return [each for each in marks if each not in sources]


def _foreign_imports(code: Codebase) -> dict[str, list[tuple[list[str], list[NodeMark]]]]:
    """The parts of each imported name and its imports, by each of the last two, one of which is a module."""
    by_text: dict[str, list[NodeMark]] = defaultdict(list)
    for mark in code.graph.marks(Mark.FOREIGN_IMPORT):
        by_text[mark.text].append(mark)
    by_part: dict[str, list[tuple[list[str], list[NodeMark]]]] = defaultdict(list)
    for text, marks in sorted(by_text.items()):
        parts = _SEPARATORS.split(text)
        for part in set(parts[-2:]):
            by_part[part].append((parts, marks))
    return by_part


def by_unread_manifest(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """Such a file may declare any of its project's code as API, and decide where that code's imports lead."""
    for manifest in (file for file in code.graph.incomplete_files() if not file.language):
        family, folder = steered_family(manifest.path), posixpath.dirname(manifest.path)
        own = [file for file in code.graph.files_under(folder) if file.language]
        paths = {file.path for file in own if family_of(file.language or "") == family}
        visible = [s for s, *_ in subjects if family_of(s.language) == family and code.is_visible(s)]
        naming = code.texts.naming({each.name for each in visible if each.path not in paths}, sorted(paths))
        reason = f"{manifest.path} could not be read ({manifest.problem}), and may lead to it"
        for symbol in visible:
            if symbol.path in paths or (symbol.name in naming and is_module(symbol.parent)):
                yield ImplicitUse(symbol, OUTSIDE, Way.UNREAD, Strength.LIKELY, reason, manifest.path, 1)


class _Naming(NamedTuple):
    """A place that holds a path."""

    user: int
    path: str
    text: str

    def holds(self, path: str) -> bool:
        """Whether it could be a folder round this file, or a glob for it."""
        tail = re.sub(r"^(\.+/|/)+", "", self.text).rstrip("/")
        if not globs.is_glob(tail):
            return bool(tail) and f"/{tail}/" in f"/{path}/"
        return bool(tail.strip("*/")) and globs.names(f"*/{tail}", f"*/{tail}/*")(f"/{path}")


def _without_extension(path: str) -> str:
    """A built file is often named with another extension than its source."""
    return path.rpartition(".")[0] if language_of(path) else path


class _Paths:
    """The paths in the code's strings and in the files beside it."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        # By a path without its extension: from the root, and as any file's end.
        self._whole: dict[str, list[_Naming]] = defaultdict(list)
        self._ends: dict[str, list[_Naming]] = defaultdict(list)
        self.folders: list[_Naming] = []
        marks = code.graph.marks(Mark.PATH)
        modules = code.graph.symbols(mark.node for mark in marks)
        for mark in sorted(marks, key=lambda mark: modules[mark.node].path):
            for text in mark.text.split():
                naming = _Naming(mark.node, modules[mark.node].path, text)
                if text.endswith("/"):
                    self.folders.append(naming)
                else:
                    self._add(naming)
        # A compiler's settings say where imports lead, and those are followed.
        for path in filterfalse(globs.paths("[tj]sconfig*.json"), code.files_beside):
            for text in code.texts.paths_in(path):
                self._add(_Naming(OUTSIDE, path, text))

    def _add(self, naming: _Naming) -> None:
        """It may start at any folder round its own; or anywhere, if its end is telling."""
        wanted = _without_extension(naming.text)
        end = re.sub(r"^([.~@$][\w.]*/|\$?\{\w*\}/|/)+", "", wanted)
        if "/" in end or (wanted != naming.text and end not in PACKAGE_STEMS):
            self._ends[end].append(naming)
        else:
            for folder in folders_up(posixpath.dirname(naming.path)):
                self._whole[join_path(folder, wanted)].append(naming)

    def naming(self, path: str, *, is_imported: bool) -> Iterator[_Naming]:
        """Of a file that is imported, only a path with a folder and an extension shows another way in."""
        stem = _without_extension(path)
        ends = (stem.split("/", start)[-1] for start in range(stem.count("/") + 1))
        for each in chain(self._whole.get(stem, ()), *(self._ends[end] for end in ends if end in self._ends)):
            is_whole = "/" in each.text and language_of(each.text) and not re.search(_CHECKERS, each.path)
            if (is_whole or not is_imported) and each.path != path and _may_mean(each.text, path):
                yield each

    @cached_property
    def exported(self) -> dict[int, _Naming]:
        """All that the named files export, which may be defined in others."""
        code, found = self._code, {}
        for file in reversed(code.graph.files()):
            if file.language and file.state != "skipped" and traits_of(file.language).loaded_by_path:
                for naming in islice(self.naming(file.path, is_imported=file.id in self.imported), 1):
                    exports = code.conventions(file.language).exports(
                        code.repository(file.language), [file.path]
                    )
                    found.update(dict.fromkeys((each.node for each in exports), naming))
        return found

    @cached_property
    def imported(self) -> set[int]:
        """The files that the product imports, and those among the tests that anything does."""
        files = {file.id: file for file in self._code.graph.files()}
        importers = importers_of(self._code.graph, files)
        return {file for user, file in importers if files[file_of(user)].is_test <= files[file].is_test}


def by_path(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """A tool or a loader that is given a file's path, its stem or its folder may use all that it exports."""
    subjects = [each for each in subjects if traits_of(each.symbol.language).loaded_by_path]
    if not (offered := _offered(code, subjects)):
        return
    paths = code.view(_Paths)
    for path, symbols in offered.items():
        is_imported = file_of(symbols[0].node) in paths.imported
        own = next(paths.naming(path, is_imported=is_imported), None)
        own = own or (None if is_imported else next(_loading(code, paths, path), None))
        for symbol in symbols:
            if naming := own or paths.exported.get(symbol.node):
                reason = f'{naming.path} may load it as part of "{naming.text}"'
                yield ImplicitUse(symbol, naming.user, Way.PATH, Strength.POSSIBLE, reason, naming.path, 1)


def _loading(code: Codebase, paths: _Paths, path: str) -> Iterator[_Naming]:
    """What may lead to a file that nothing imports: its folder, or its module's name in the settings."""
    yield from (naming for naming in paths.folders if naming.path != path and naming.holds(path))
    dotted = module_name(path)
    for mention in code.named_in_text([stem := dotted.rpartition(".")[2]]).get(stem, ()):
        if mention.has_value(dotted):
            yield _Naming(OUTSIDE, mention.path, stem)


def _may_mean(text: str, path: str) -> bool:
    named = language_of(text)
    return named is None or family_of(named) == family_of(language_of(path) or named)
