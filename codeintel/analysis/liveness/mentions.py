"""Symbols whose names stand in strings, templates, settings and scripts."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Final

from codeintel.analysis.liveness import patterns
from codeintel.analysis.liveness.lookups import is_telling
from codeintel.analysis.liveness.skimming import Skim
from codeintel.analysis.liveness.texts import Mention, Texts
from codeintel.analysis.liveness.web import Web, closure, is_module
from codeintel.languages import family_of, is_project_file
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol

_PLACEHOLDER: Final = re.compile(r"%s|\$?\{[^{}\n]*\}")
_PRIVATE_TEMPLATE: Final = re.compile(r"""_(?<=["'`]_)(?:\w|%s|\$?\{[^{}\n]*\})+(?=["'`])""")


class Mentions:
    def __init__(self, web: Web, texts: Texts, skims: dict[str, Skim]) -> None:
        self._skims = skims
        self.web = web
        indexed = {file.path for file in web.graph.files() if file.language and file.state != "skipped"}
        self._unsearched = {
            family_of(file.language): file.path
            for file in web.graph.files()
            if file.language and file.state == "skipped" and texts.is_too_large(file.path)
        }
        self._in_text = texts.mentions(map(_word, web.named), indexed)

    def used_in_text(self, reached: Container[int]) -> Iterator[Symbol]:
        """What a template reads from an object, or a settings file names together with its module."""
        for name in self._in_text:
            for symbol in self.web.named.get(name, ()):
                if symbol.node in reached or symbol.in_test_file or symbol.kind == Kind.FIELD:
                    continue
                mentions = [m for m in self._text_mentions(symbol) if not m.is_test]
                if any(_is_qualified(symbol, mention) for mention in mentions):
                    yield symbol

    def doubt(self, symbol: Symbol) -> str | None:
        if path := self._unsearched.get(self.web.families[symbol.language]):
            return f"may be named in {path}, which is too large to search"
        for mention in self._text_mentions(symbol):
            # A project file's own keys, such as `name` and `version`, mean nothing here.
            if not is_project_file(mention.path) or mention.line_of(symbol.name, (".", ":")):
                return f"named in {mention.path}:{mention.line_of(_word(symbol.name))}"
        for module in self._embedded.get(symbol.name, ()):
            if self._may_mean(module, symbol, symbol.name):
                return f"named in a string or example in {module.path}"
        if self.web.rules[symbol.language].conventions.named_in_strings:
            for module in self._strings.get(symbol.name, ()):
                if self._may_mean(module, symbol, symbol.name) and not self._means_a_namesake(module, symbol):
                    return f"its name is a string in {module.path}"
            for stem in self._stems(symbol.name):
                for module in self._strings.get(stem, ()):
                    if self._may_mean(module, symbol, stem):
                        return f'a computed name may begin with "{stem}", a string in {module.path}'
            for template, matches, module in self._templates if symbol.name[0] == "_" else ():
                if matches(symbol.name) and self._may_mean(module, symbol, template):
                    return f'"{template}" in {module.path} may spell its name'
        return None

    @cached_property
    def _templates(self) -> list[tuple[str, patterns.Matcher, Symbol]]:
        """Format strings that make a private name, which is then for a lookup rather than for people."""
        found = []
        for module in self._modules_near_lookups():
            for template in _PRIVATE_TEMPLATE.findall(
                self.web.rules[module.language].repository.text(module.path)
            ):
                glob = _PLACEHOLDER.sub("*", template)
                if "*" in glob and is_telling(glob):
                    found.append((template, patterns.any_of([glob]), module))
        return found

    def _modules_near_lookups(self) -> list[Symbol]:
        """The files with code that makes an open lookup, inherits one, or calls what makes one."""
        web = self.web
        makers = {mark.node for mark in web.graph.marks(Mark.DYNAMIC) if mark.text in self._open_lookups}
        heirs = closure({web.owner[node] for node in makers if node in web.owner}, web.subclasses)
        callers = {source for source, _ in web.graph.uses_of(makers)}
        files = set(map(file_of, makers | heirs | callers))
        return [module for module in self._modules if file_of(module.node) in files]

    @cached_property
    def _modules(self) -> list[Symbol]:
        return self.web.in_place(self.web.modules)

    def _stems(self, name: str) -> Iterator[str]:
        """What a lookup could be given to build the name from: `_on_`, and `_on` where it adds the joint."""
        for joint in re.finditer(r"(?<=[^_]{2})_", name) if self._open_lookups else ():
            stem = name[: joint.start()]
            yield f"{stem}_"
            is_distinctive = stem.startswith("_") and "_" in stem.lstrip("_")
            if is_distinctive or "*_*" in self._open_lookups:
                yield stem

    @cached_property
    def _open_lookups(self) -> set[str]:
        """The patterns of the lookups that spell nothing of what they look for."""
        return {mark.text for mark in self.web.graph.marks(Mark.DYNAMIC) if not mark.text.strip("*_")}

    def _text_mentions(self, symbol: Symbol) -> list[Mention]:
        in_any_text = self.web.rules[symbol.language].conventions.named_in_text
        family = self.web.families[symbol.language]
        return [
            mention
            for mention in self._in_text.get(_word(symbol.name), ())
            if mention.family == family or (in_any_text and mention.family is None)
        ]

    def _may_mean(self, module: Symbol, symbol: Symbol, word: str) -> bool:
        if self.web.families[module.language] != self.web.families[symbol.language]:
            return False
        if module.path != symbol.path:
            return True
        # What a definition says of itself goes with it.
        lines = self.web.rules[symbol.language].repository.lines(symbol.path)
        return any(word in line for line in (*lines[: symbol.start_line - 1], *lines[symbol.end_line :]))

    def _means_a_namesake(self, module: Symbol, symbol: Symbol) -> bool:
        """Whether the file's string was traced to another definition, as that of `mock.patch` is."""
        edges = self.web.graph.edges_into(
            (each.node for each in self.web.named[symbol.name] if each != symbol), [EdgeKind.REFERENCES]
        )
        lines = self.web.rules[module.language].repository.lines(module.path)
        quoted = re.compile(rf"""["'.:]{re.escape(symbol.name)}["'.:]""")
        strings = {at for at, line in enumerate(lines, 1) if symbol.name in line and quoted.search(line)}
        traced = {
            edge.line
            for edge in edges
            if file_of(edge.source) == file_of(module.node)
            and (edge.confidence == Confidence.LIKELY or not self.web.symbols[edge.target].flags & Flag.LOCAL)
        }
        return bool(strings) and strings <= traced

    @cached_property
    def _strings(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = defaultdict(list)
        marks = {mark.node: mark.text for mark in self.web.graph.marks(Mark.STRING)}
        for module in self.web.in_place(self.web.symbols[module_of(file_of(node))] for node in marks):
            words = marks.get(module.node, "").replace(".", " ").replace(":", " ").split()
            for word in words:
                found[word].append(module)
        return found

    @cached_property
    def _embedded(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = defaultdict(list)
        for module in self._modules:
            for name in self._skims[module.path].embedded.split():
                found[name].append(module)
        return found


def _word(name: str) -> str:
    """Text is searched word by word, and a Ruby name may end in a mark."""
    return name.rstrip("?!=")


def _is_qualified(symbol: Symbol, mention: Mention) -> bool:
    if not is_module(symbol.parent):
        return symbol.name.encode(errors="replace") in mention.members_in_tags
    module = symbol.path.rpartition(".")[0].removesuffix("/__init__").rpartition("/")[2]
    return bool(mention.line_of(symbol.name, (f"{module}.", f"{module}:")))
