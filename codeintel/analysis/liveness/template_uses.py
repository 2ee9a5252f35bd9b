"""The ways in which a template may be rendered that no edge shows."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.outside import Outside
from codeintel.analysis.implicit.texts import Mention
from codeintel.analysis.liveness.results import TEMPLATE
from codeintel.languages import family_of
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.model import Kind, Mark, file_of
from codeintel_graphstore.records import Symbol

_ROOT: Final = re.compile(r"(?i)(?:^|/)(?:templates?|views|jinja2)/")
# Below the root, what frameworks and their usual libraries look for unasked.
_BY_CONVENTION: Final = re.compile(
    r"""(?ix) (^|/)(\d\w\w(_\w+)?|errors?|\w+_error|base(_site)?|index|default|application|app
                    |main|_?layout|_?(view)?(start|imports)|_host|routes)\.[^/]*$
    | (^|/)(errors?|vendor|admin|registration|(social)?account|flatpages|widgets|layouts|security
            |search/indexes|livewire|(display|editor)templates|shared/components|areas/identity)/
    | ^pages/.*\.blade\.php$"""
)
_GENERIC_VIEW: Final = re.compile(r"_(list|detail|form|confirm_delete|archive\w*|landing)$")


def _parts(template: Symbol) -> tuple[list[str], str]:
    """Its folders below the root, and its name as code would give it."""
    *folders, name = _ROOT.split(template.path)[-1].split("/")
    return folders, name.lstrip("._").partition(".")[0]


def _words(template: Symbol) -> set[str]:
    """A file that names it has one of these."""
    folders, stem = _parts(template)
    return {re.split(r"\W", each)[0] for each in (stem, f"_{stem}", *folders[-1:])}


def _folded(name: str) -> str:
    return re.sub(r"[-_]", "", name).lower()


class ImplicitRendering:
    def __init__(
        self, code: Codebase, unused: list[Symbol], live: Iterable[str], dead: Collection[int]
    ) -> None:
        self._code = code
        self._unused = unused
        self._live_folders = set(map(posixpath.dirname, live))
        self.gone = {*dead, *(each.node for each in unused)}  # their text counts for nothing

    def reason(self, template: Symbol, family: str) -> str | None:
        """`family` is that of the code which renders such templates."""
        return next(self._reasons(template, family), None)

    def _reasons(self, template: Symbol, family: str) -> Iterator[str]:
        code, (folders, stem) = self._code, _parts(template)
        if _BY_CONVENTION.search(_ROOT.split(template.path)[-1]):
            yield "a framework may look for it by its name"
        yield from (f"it may override a template of {f}" for f in folders if _folded(f) in self._libraries)
        for path, line in self._mentions(template, family):
            if not self._is_gone(path, line):
                yield f"may be named in {path}:{line}"
        for name in dict.fromkeys(map(_folded, (stem, _GENERIC_VIEW.sub("", stem)))):
            for each in self._symbols.get((family, name), ()):
                if each.node not in self.gone and file_of(each.node) != file_of(template.node):
                    yield f"a framework may pair it with {each.qualname}"
        if posixpath.dirname(template.path) not in self._live_folders:
            yield "nothing here is seen to render any template of its folder, so a library may"
        computed = (
            use for use in code.graph.unresolved_named([f"{TEMPLATE}:*"]) if use.source not in self.gone
        )
        for path, line in sorted((code.symbols[use.source].path, use.line) for use in computed):
            yield f"{path}:{line} renders a template whose name is computed"
        for path in code.texts.unfetched():
            yield f"may be named in {path}, which this partial clone has not fetched"
        if code.settings.library or family in self._libraries_here:
            yield "other projects may render a library's templates"

    def _mentions(self, template: Symbol, family: str) -> Iterator[tuple[str, int]]:
        """Of its name, or of its folder with a name that is computed."""
        folders, stem = _parts(template)
        folder, name = re.escape(folders[-1] if folders else "\0"), f"_?{re.escape(stem)}"
        starts = "|".join(re.escape(stem[:end]) for end in range(len(stem) + 1))
        extension = re.escape(template.path.rpartition(".")[2])
        # The code of another language would have to give more than a word.
        telling = rf"\b{folder}[./]{name}(?![\w-])|(?<![\w-]){name}(\.\w+)?\.{extension}\b"
        before = r"""["'`]|[:=,\[] *|\s- +|[^\w<-][./]|\b(templates?|views|%[sv]|x)[./-]"""
        before += "|[<.]" * stem[:1].isupper()  # a component's tag
        loose = rf"{telling}|({before}){name}(?![\w-])"
        # The start of its name, and then something that may add the rest.
        loose += rf"""|\b{folder}[./]_?({starts})([{{$#%*]|["'`]\s*[.+~]|(?<=[-_./])["'`])"""
        loose += rf"""|/ ?["']?{folder}["'`]"""
        naming = {each.path: each for word in _words(template) for each in self._naming.get(word, ())}
        for path, mention in sorted(naming.items()):
            is_foreign = mention.language and family_of(mention.language) != family
            content = self._code.texts.read(path) if path != template.path else b""
            for found in re.finditer(
                (telling if is_foreign else loose).encode(errors="replace"), content, re.IGNORECASE
            ):
                yield path, content.count(b"\n", 0, found.start()) + 1

    def _is_gone(self, path: str, line: int) -> bool:
        known = self._code.graph.id_and_digest(path)
        inside = self._code.graph.in_file(known[0]) if known else ()
        return any(each.node in self.gone and each.start_line <= line <= each.end_line for each in inside)

    @cached_property
    def _naming(self) -> dict[str, list[Mention]]:
        code = self._code
        paths = {*(file.path for file in code.graph.files() if file.language), *code.files_beside}
        return code.texts.naming({word for each in self._unused for word in _words(each)}, sorted(paths))

    @cached_property
    def _symbols(self) -> dict[tuple[str, str], list[Symbol]]:
        """What a framework may make a template's name from: a class, a function, or the end of a route."""
        found: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        every = (*self._code.symbols.values(), *self._code.graph.resources([Kind.ROUTE]))
        for each in sorted(every, key=lambda each: each.id):
            if each.kind in (*Kind.CALLABLE, Kind.CLASS, Kind.ROUTE) and not each.in_test_file:
                found[family_of(each.language), _folded(each.name.rstrip("/").rpartition("/")[2])].append(
                    each
                )
        return found

    @cached_property
    def _libraries(self) -> set[str]:
        """The words by which the repository's dependencies may be known."""
        graph = self._code.graph
        imported = {re.split(r"[./\\:]", mark.text)[0] for mark in graph.marks(Mark.FOREIGN_IMPORT)}
        listed = re.findall(r"[\w-]+", " ".join(project_texts(graph).values()))
        return set(map(_folded, (*imported, *listed)))

    @cached_property
    def _libraries_here(self) -> set[str]:
        """The families in which the repository offers code to others."""
        return {family_of(self._code.symbols[node].language) for node in self._code.view(Outside).public}
