"""From what a person types to the symbols they mean."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from codeintel.languages.traits import PACKAGE_STEMS
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, file_of, module_of
from codeintel_graphstore.records import File, Symbol

MAX_CANDIDATES: Final = 20  # more would scroll the error itself off the screen
# A file is part of what these are. Other resources may lie in one only because it is the first to use them.
_DECLARED: Final = (Kind.ROUTE, Kind.TABLE, Kind.COLUMN, Kind.SETTING)


class TargetError(CodeIntelError):
    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        lines = [message, *(f"  {candidate}" for candidate in candidates[:MAX_CANDIDATES])]
        if len(candidates) > MAX_CANDIDATES:
            lines.append(f"  and {len(candidates) - MAX_CANDIDATES} more, which `codeintel find` lists")
        super().__init__("\n".join(lines))
        self.candidates = list(candidates)


class UnknownTargetError(TargetError):
    """`candidates` are near names."""


class AmbiguousTargetError(TargetError):
    """`candidates` are the targets that the text could mean."""


class Target(NamedTuple):
    symbols: list[Symbol]  # those named; for a file or a folder, each file's top-level code
    members: list[Symbol]  # what those hold, which the target covers too
    files: Sequence[File] = ()  # if whole files were named
    folder: str | None = None


def resolve(graph: Graph, root: Path, text: str) -> Target:
    """An id, a name or dotted tail, a file, a folder, `path:LINE`, `path:FROM-TO` or a resource."""
    return _Resolver(graph, root, text).resolve()


def resolve_all(graph: Graph, root: Path, texts: Iterable[str]) -> Target:
    """Several targets as one."""
    targets = [resolve(graph, root, text) for text in texts]
    if not targets:
        raise CodeIntelError("name at least one target: a symbol, a file, a folder or path:LINE")
    if len(targets) == 1:
        return targets[0]
    symbols = dict.fromkeys(symbol for target in targets for symbol in target.symbols)
    members = dict.fromkeys(
        member for target in targets for member in target.members if member not in symbols
    )
    files = dict.fromkeys(file for target in targets for file in target.files)
    return Target(list(symbols), list(members), list(files))


def path_inside(root: Path, text: str) -> str | None:
    """A typed path, from the root or from the working directory, as the repository names it."""
    if not text.strip() or not text.isprintable():
        return None
    text = text.replace("\\", "/")
    places = [Path(os.path.realpath(start / text)) for start in (root, Path.cwd())]
    inside = [place for place in places if place.is_relative_to(root)]
    best = next(filter(os.path.exists, inside), inside[0] if inside else None)
    return None if best is None else "/".join(best.relative_to(root).parts)


def module_name(path: str) -> str:
    """`pkg/store.py` as `pkg.store`."""
    folder, stem = posixpath.split(posixpath.splitext(path)[0])
    return (folder if stem in PACKAGE_STEMS else posixpath.join(folder, stem)).replace("/", ".")


def _has_tail(dotted: str, tail: str) -> bool:
    return f".{dotted}".endswith(f".{tail}")


class _Resolver:
    def __init__(self, graph: Graph, root: Path, text: str) -> None:
        self.graph = graph
        self.root = root
        # Undecodable bytes in an argument can't be passed to SQLite, and match nothing anyway.
        self.text = text.encode(errors="replace").decode()

    def resolve(self) -> Target:
        if (exact := self.graph.by_id(self.text)) and exact.kind not in (Kind.MODULE, Kind.TABLE):
            return self._of_symbols([exact])
        text = self.text if exact else self.text.strip().removesuffix("()")
        if not text:
            raise UnknownTargetError("the target is empty; name a symbol, a file or a folder")
        if text.partition(":")[0] in Kind.RESOURCES and (found := self._resources(text)):
            return found
        if files := self._files_at(text):
            return self._of_files([self._only(files)])
        if ":" in text and (found := self._inside_file(text)):
            return found
        return self._by_name(text)

    def _inside_file(self, text: str) -> Target | None:
        # A column, as compilers and grep print it, is allowed and ignored.
        span = re.fullmatch(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?", text)
        if span and (files := self._files_at(span[1])):
            return self._at_lines(self._only(files), int(span[2]), int(span[3] or span[2]))
        path, name = ids.split(text)
        name = name.replace("::", ".")
        symbols = [symbol for file in self._files_at(path) for symbol in self.graph.in_file(file.id)]
        found = [symbol for symbol in symbols if name in (symbol.qualname, ids.key_of(symbol.id))]
        found = found or [symbol for symbol in symbols if _has_tail(symbol.qualname, name)]
        return self._of_symbols(found) if name and found else None

    def _by_name(self, text: str) -> Target:
        dotted = text.replace("::", ".")
        found = self._symbols_ending(dotted)
        symbols = _declared(found)
        for folder in self._paths(text):
            if files := _sources(self.graph.files_under(folder)):
                if symbols:
                    raise self._ambiguous([f"{folder}/", *_ids(symbols)])
                return self._of_files(files, folder)
        if symbols:
            return self._of_symbols(symbols)
        # Code keeps its name, whatever resource shares it.
        module = (
            None if text.startswith("/") else self._module_or_package(dotted.rstrip("/").replace("/", "."))
        )
        if target := module or self._resources(text) or (found and self._of_symbols(found)):
            return target
        raise self._unknown()

    def _resources(self, text: str) -> Target | None:
        """A table covers its columns, and a path with no method all of its routes."""
        from codeintel.resources.naming import resources_named

        found = resources_named(self.graph, text)
        if len({each.kind for each in found}) > 1:
            raise self._ambiguous(_ids(found))
        starts = tuple(
            f"{Kind.COLUMN}:{each.id.partition(':')[2]}." for each in found if each.kind == Kind.TABLE
        )
        columns = self.graph.resources([Kind.COLUMN]) if starts else []
        return Target(found, [each for each in columns if each.id.startswith(starts)]) if found else None

    def _symbols_ending(self, dotted: str) -> list[Symbol]:
        named = [s for s in self.graph.named(dotted.rpartition(".")[2]) if s.kind != Kind.MODULE]
        if found := [s for s in named if _has_tail(f"{module_name(s.path)}.{s.qualname}", dotted)]:
            return found
        # By the package that offers it, as in `flask.Flask` for flask/app.py.
        return [
            symbol
            for symbol in named
            if _has_tail(dotted, symbol.qualname)
            and f".{dotted.removesuffix(symbol.qualname)}" in f".{module_name(symbol.path)}"
        ]

    def _module_or_package(self, dotted: str) -> Target | None:
        sources = _sources(self.graph.files())
        folders = {file.path[: slash.start()] for file in sources for slash in re.finditer("/", file.path)}
        packages = sorted(folder for folder in folders if _has_tail(folder.replace("/", "."), dotted))
        modules = [
            file for file in sources if _has_tail(posixpath.splitext(file.path)[0].replace("/", "."), dotted)
        ]
        if len(packages) + len(modules) > 1:
            raise self._ambiguous([f"{folder}/" for folder in packages] + [file.path for file in modules])
        if packages:
            return self._of_files(_sources(self.graph.files_under(packages[0])), packages[0])
        return self._of_files(modules) if modules else None

    def _at_lines(self, file: File, first: int, last: int) -> Target:
        symbols = self.graph.in_file(file.id)
        if not symbols:
            return self._of_files([file])
        length = symbols[0].end_line
        if not 1 <= first <= min(last, length):
            raise UnknownTargetError(
                f"`{self.text}` is not a range of {file.path}, which has lines 1-{length}"
            )
        lines = range(first, min(last, length) + 1)
        if len(lines) > 1:
            from codeintel.analysis.implicit.texts import Texts

            # The space between two definitions does not belong to what holds them.
            source = Texts(self.root, self.graph).read(file.path).split(b"\n")
            blank = {number for number, line in enumerate(source, 1) if not line.strip()}
        else:
            blank = set()
        innermost: dict[int, Symbol] = {}
        for symbol in _declared(symbols):
            span = range(max(symbol.start_line, first), min(symbol.end_line, last) + 1)
            innermost.update(dict.fromkeys(span, symbol))
        wanted = [line for line in lines if line not in blank] or [first]
        named = list(dict.fromkeys(innermost.get(line, symbols[0]) for line in wanted))
        # A class is meant whole only if its header is in the range.
        whole = [s.node for s in named if s.kind != Kind.MODULE and s.start_line <= last and first <= s.line]
        members = [member for member in self.graph.members(*whole) if member not in named]
        resources = (each for each in self.graph.resources(_DECLARED) if each.path == file.path)
        return Target(named, members + [each for each in resources if each.line in lines])

    def _paths(self, text: str) -> list[str]:
        """Where a typed path may lie, relative to the root: from there, or from the working directory."""
        text = text.replace("\\", "/")
        from_root = posixpath.normpath(text)
        paths = ["" if from_root == "." else from_root]
        if "\0" not in text and (from_here := Path(os.path.realpath(text))).is_relative_to(self.root):
            explicit = text.split("/")[0] in (".", "..")
            paths.insert(0 if explicit else 1, "/".join(from_here.relative_to(self.root).parts))
        return paths

    def _files_at(self, text: str) -> list[File]:
        paths = self._paths(text)
        for path in paths:
            if file := self.graph.file(path):
                return [file]
        return self.graph.files_ending(paths[0]) if "." in paths[0] else []

    def _only(self, files: list[File]) -> File:
        if len(files) > 1:
            raise self._ambiguous([file.path for file in files])
        return files[0]

    def _of_files(self, files: list[File], folder: str | None = None) -> Target:
        modules = [module_of(file.id) for file in files]
        symbols = sorted(self.graph.symbols(modules).values(), key=lambda symbol: symbol.path)
        held = {file.id for file in files}
        declared = [each for each in self.graph.resources(_DECLARED) if file_of(each.node) in held]
        return Target(symbols, self.graph.members(*modules) + declared, files, folder)

    def _of_symbols(self, symbols: list[Symbol]) -> Target:
        """Overloads of one name are one target, and so are a class and the constructors named for it."""
        nodes = {symbol.node for symbol in symbols}
        symbols = [s for s in symbols if not (s.flags & Flag.CONSTRUCTOR and s.parent in nodes)]
        if len({(symbol.path, symbol.qualname) for symbol in symbols}) > 1:
            raise self._ambiguous(_ids(symbols))
        symbols = sorted(symbols, key=lambda symbol: (symbol.line, symbol.id))
        return Target(symbols, self.graph.members(*(symbol.node for symbol in symbols)))

    def _ambiguous(self, candidates: list[str]) -> AmbiguousTargetError:
        return AmbiguousTargetError(f"`{self.text}` is ambiguous. Name one of these:", candidates)

    def _unknown(self) -> UnknownTargetError:
        from codeintel.analysis.search import near_names

        for path in self._paths(self.text):
            if not os.path.isabs(path) and not path.startswith("..") and os.path.exists(self.root / path):
                return UnknownTargetError(
                    f"`{self.text}` holds no indexed code: it is ignored, excluded or not in a supported "
                    "language. `codeintel status` says what is indexed."
                )
        kind = self.text.partition(":")[0] if ids.is_resource(self.text) else None
        problem = f"no {kind or 'symbol, file or folder'} matches `{self.text}`."
        if incomplete := self.graph.incomplete_files():
            problem += f" Files not fully indexed: {len(incomplete)} (see `codeintel status`)."
        if near := near_names(self.graph, self.text):
            return UnknownTargetError(f"{problem} Did you mean:", near)
        return UnknownTargetError(
            f"{problem} Search with `codeintel find{f' --kind {kind}' if kind else ''}`."
        )


def _declared(symbols: list[Symbol]) -> list[Symbol]:
    """A line or a bare name means an inline field last: `self.store = store` is not the function `store`."""
    return [symbol for symbol in symbols if not symbol.flags & Flag.INLINE]


def _sources(files: list[File]) -> list[File]:
    return [file for file in files if file.language]


def _ids(symbols: list[Symbol]) -> list[str]:
    return [symbol.id for symbol in sorted(symbols, key=lambda symbol: (symbol.in_test_file, symbol.id))]
