"""The templates that nothing renders, and the reasons to doubt that."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.outside import Outside
from codeintel.analysis.implicit.texts import is_page
from codeintel.analysis.liveness.results import DeadSymbol, Why
from codeintel.model import globs
from codeintel.resources.joining import join
from codeintel.resources.templates.findings import TemplateFile
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import USES
from codeintel_graphstore.model import EdgeKind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol, source_order
from codeintel_graphstore.walks import closure

KIND: Final = "template"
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


def unused_templates(code: Codebase, dead: Collection[int]) -> tuple[list[DeadSymbol], list[DeadSymbol]]:
    """The dead ones and the uncertain ones, given the symbols that are dead."""
    found = (
        join(code.graph).findings(TemplateFile) if any(is_page(f.path) for f in code.graph.files()) else []
    )
    templates = {each.node: code.symbols[each.node] for each in found}
    users: dict[int, set[int]] = defaultdict(set)
    used: dict[int, set[int]] = defaultdict(set)
    for user, template in code.graph.uses_of(templates, [*USES, EdgeKind.IMPORTS]):
        user = _template_or_symbol(user, templates)
        users[template].add(user)
        used[user].add(template)

    def with_included(nodes: Iterator[int] | set[int]) -> set[int]:
        return closure(nodes, lambda level: (each for node in level for each in used[node]))

    is_entry = globs.paths(*code.settings.entry_points)
    live = with_included(
        node
        for node, each in templates.items()
        if each.in_test_file
        or is_entry(each.path)
        or any(user not in templates and user not in dead for user in users[node])
    )
    unused = {node: each for node, each in templates.items() if node not in live}
    doubts = _Doubts(code, [templates[node] for node in live], {*dead, *unused})
    reasons: dict[int, str] = {}
    # A template that may be used keeps those that it includes or names.
    while more := {
        node: why for node in unused.keys() - reasons.keys() if (why := doubts.about(unused[node]))
    }:
        reasons |= more
        doubts.gone -= with_included(set(more))
    kept = with_included(set(reasons))
    lists: tuple[list[DeadSymbol], list[DeadSymbol]] = [], []
    for each in sorted(unused.values(), key=source_order):
        names = sorted(code.symbols[user].qualname or code.symbols[user].path for user in users[each.node])
        if each.node in kept:
            why, reason = Why.IMPLICIT, reasons.get(each.node) or f"reached only through {names[0]}"
        else:
            why, reason = (
                Why.UNREACHABLE,
                f"used only by dead code: {names[0]}" if names else "nothing renders it",
            )
        place = each.id, each.path, 1, each.name, KIND, 1, each.end_line, each.end_line
        lists[each.node in kept].append(DeadSymbol(*place, why, reason, bool(names), []))
    return lists


def _template_or_symbol(node: int, templates: Collection[int]) -> int:
    return module if (module := module_of(file_of(node))) in templates else node


def _folded(name: str) -> str:
    return re.sub(r"[-_]", "", name).lower()


class _Doubts:
    def __init__(self, code: Codebase, live: list[Symbol], gone: set[int]) -> None:
        self._code = code
        self._live_folders = {posixpath.dirname(each.path) for each in live}
        self.gone = gone  # the symbols and templates whose text counts for nothing
        self._paths = sorted({*(f.path for f in code.graph.files() if f.language), *code.files_beside})
        self._paths = [path for path in self._paths if ".min." not in path]

    def about(self, template: Symbol) -> str | None:
        """Why it may be used after all."""
        *folders, name = (below := _ROOT.split(template.path)[-1]).split("/")
        stem = name.lstrip("._").partition(".")[0]
        if _BY_CONVENTION.search(below):
            return "a framework may look for it by its name"
        if library := next((each for each in folders if _folded(each) in self._libraries), None):
            return f"it may override a template of {library}"
        if reason := self._mention(template, stem, folders):
            return reason
        for namesake in self._symbols.get(_folded(_GENERIC_VIEW.sub("", stem)), []) + self._symbols.get(
            _folded(stem), []
        ):
            if namesake.node not in self.gone and file_of(namesake.node) != file_of(template.node):
                return f"a framework may pair it with {namesake.qualname or namesake.id}"
        if posixpath.dirname(template.path) not in self._live_folders:
            return "nothing here is seen to render any template of its folder, so a library may"
        return self._about_all()

    def _about_all(self) -> str | None:
        code = self._code
        for use in sorted(
            code.graph.unresolved_named([f"{KIND}:*"]), key=lambda u: code.symbols[u.source].id
        ):
            if use.source not in self.gone:
                return f"{code.symbols[use.source].path}:{use.line} renders a template whose name is computed"
        for path in code.texts.unfetched():
            return f"may be named in {path}, which this partial clone has not fetched"
        outside = code.view(Outside)
        return (
            "other projects may render a library's templates"
            if outside.public or code.settings.library
            else None
        )

    def _mention(self, template: Symbol, stem: str, folders: list[str]) -> str | None:
        """Its name as a whole, or its folder with a name that is computed."""
        folder, own = (re.escape(each).encode() for each in (folders[-1] if folders else "\0", stem))
        starts = b"|".join(re.escape(stem[:end]).encode() for end in range(len(stem) + 1))
        pattern = re.compile(
            rb"""(?im)(?:["'`]|[:=,\[-] *|[^\w-][./]|\b(?:%b|templates?|views|%%[sv]|x)[./-])_?%b(?![\w-])"""
            rb"""|\b%b[./]_?(?:%b)["'`{$#%%*]|/ ?["']?%b["'`]""" % (folder, own, folder, starts, folder)
        )
        words = {re.split(r"\W", each)[0] for each in (stem, f"_{stem}", *folders[-1:])}
        texts = self._code.texts
        for path in sorted(
            {each.path for found in texts.naming(words, self._paths).values() for each in found}
        ):
            content = texts.read(path) if path != template.path else b""
            for line in (content.count(b"\n", 0, each.start()) + 1 for each in pattern.finditer(content)):
                if not self._is_gone(path, line):
                    return f"may be named in {path}:{line}"
        return None

    def _is_gone(self, path: str, line: int) -> bool:
        known = self._code.graph.id_and_digest(path)
        inside = self._code.graph.in_file(known[0]) if known else ()
        return any(each.node in self.gone and each.start_line <= line <= each.end_line for each in inside)

    @cached_property
    def _symbols(self) -> dict[str, list[Symbol]]:
        """What a framework may make a template's name from: a class, a function, or the end of a route."""
        found: dict[str, list[Symbol]] = defaultdict(list)
        for each in (*self._code.symbols.values(), *self._code.graph.resources(["route"])):
            if each.parent and each.kind not in ("field", "constant") and not each.in_test_file:
                found[_folded(each.name.rstrip("/").rpartition("/")[2])].append(each)
        return {name: sorted(own, key=lambda each: each.id) for name, own in found.items()}

    @cached_property
    def _libraries(self) -> set[str]:
        graph = self._code.graph
        imported = {re.split(r"[./\\:]", mark.text)[0] for mark in graph.marks(Mark.FOREIGN_IMPORT)}
        return set(
            map(_folded, imported | set(re.findall(r"[\w-]+", " ".join(project_texts(graph).values()))))
        )
