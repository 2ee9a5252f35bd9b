"""One file's facts: its code, its markup if it is a component, and what is left of its broken regions."""

import re
from bisect import bisect_left
from collections import defaultdict

from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.parsing import broken_nodes, syntax_problem
from codeintel.languages.typescript import components, syntax
from codeintel.languages.typescript.imports import ImportReader
from codeintel.languages.typescript.names import (
    COMMONJS,
    COMPONENT_EXTENSIONS,
    DECLARES_TESTS,
    GLOBAL,
    OPEN_ENDED,
    STARS,
    TYPED_EXTENSIONS,
)
from codeintel.linking.classes import ALL_METHODS, structural_key
from codeintel.linking.guesses import member_key
from codeintel.model.errors import UnindexableError
from codeintel.model.facts import UNKNOWN, FileFacts, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind

_HEADER = re.compile(
    rb"\s*(export\s+)?(default\s+)?(?:declare\s+|abstract\s+|async\s+)*"
    rb"(function|class|interface|enum|type|const|let|var)[\s*]+([\w$]+)"
)
_KINDS = {b"function": Kind.FUNCTION, b"type": Kind.TYPE} | dict.fromkeys(
    (b"class", b"interface", b"enum"), Kind.CLASS
)


def extract(path: str, data: bytes) -> FileFacts:
    component = components.Component(data) if path.endswith(COMPONENT_EXTENSIONS) else None
    if component is None and syntax.is_minified(path, data):
        raise UnindexableError("a minified bundle")
    extension = component.extension if component else extension_of(path)
    code = component.code() if component else data
    parsed = syntax.parse_tolerantly(extension, code)
    reader = FileReader(path, code, parsed.grammar)
    reader.is_typed = extension in TYPED_EXTENSIONS
    sections = syntax.sections(parsed)
    reader.read_sections(sections)
    if component:
        reader.read_markup(component)
    return reader.close(next(filter(None, map(syntax_problem, sections)), None))


def extension_of(path: str) -> str:
    return "." + path.removesuffix(".txt").rpartition(".")[2]


class FileReader(ImportReader):
    def read_sections(self, sections: list[Node]) -> None:
        statements = [self.statements_in(section) for section in sections]
        lost = [
            (nodes, index)
            for section, nodes in zip(sections, statements, strict=True)
            if section.has_error and (index := self._salvage(section, nodes))
        ]
        wrecked = {node for nodes, _ in lost for node in nodes[:1]}
        self.read_statements([node for nodes in statements for node in nodes if node not in wrecked])
        for nodes, self.owner in lost:
            self._read_unparsed(nodes[0])
        self._read_broken([node for each in sections for node in broken_nodes(each) if node.is_error])
        self.owner = 0

    def _salvage(self, section: Node, nodes: list[Node]) -> int:
        """Define what a section sets out to declare, if the parser made nothing of that."""
        if not nodes or not (section.is_error or nodes[0].is_error):
            return 0
        span = section if section.is_error else nodes[0]
        header = _HEADER.match(self.data, span.start_byte)
        if header is None:
            return 0
        kind = _KINDS.get(header[3], Kind.CONSTANT)
        index = self.declare(header[4].decode(), kind, section, span, Flag.DECORATED)
        self.exporting = ("default" if header[2] else "") if header[1] else None
        self.introduce(index, as_type=kind in (Kind.CLASS, Kind.TYPE))
        self.exporting = None
        return index

    def _read_broken(self, errors: list[Node]) -> None:
        """Count the names in each error as uses by the definition around it, wherever in the tree it is."""
        spans = (
            sorted((d.start_byte, at) for at, d in enumerate(self.definitions) if d.end_byte)
            if errors
            else []
        )
        for node in errors:
            self.owner = spans[bisect_left(spans, (node.start_byte + 1, 0)) - 1][1] if spans else 0
            while self.owner and self.definitions[self.owner].end_byte <= node.start_byte:
                self.owner = self.definitions[self.owner].parent
            self._read_unparsed(node)

    def _read_unparsed(self, node: Node) -> None:
        text, line = self.text(node), node.start_point[0] + 1
        self.use_loosely(text, line)
        self.use_words(text, line)

    def read_markup(self, component: components.Component) -> None:
        markup = component.markup()
        options = self.parts.get(self.definition_in((self.definitions[0].members or {}).get("default")))
        if options:  # Vue's methods and computed properties
            members = self.definitions[options].members or {}
            self.locals = {
                name: each for name, each in members.items() if self.definition_in(each)
            } | self.locals
        is_vue = self.path.endswith(".vue")
        line, at = 1, 0
        snippets = components.vue_snippets(markup) if is_vue else components.svelte_snippets(markup)
        for offset, code, is_tag in sorted(snippets):
            line, at = line + markup.count("\n", at, offset), offset
            if not is_tag or code.partition(".")[0] in self.locals:
                self.use_loosely(code, line)
            else:  # registered elsewhere, or imported by the framework
                self.uses += (0, self.dotted(components.pascal_case(code)), Use.MENTION, line)
        for source in component.sources:
            module = self.expression(Op.IMPORT, source)
            self.uses += (0, module, Use.IMPORT, 1)
            self.let_escape(module, 1)
        members = self.definitions[0].members or {}
        for name in list(members):  # options and props are the framework's to use
            if name == "default" or not (is_vue or ":" in name):
                self.uses += (0, members[name], Use.REFERENCE, 1)
        self.definitions[0].members = members | {"default": self.exports}
        self.provides.append((0, GLOBAL + components.pascal_case(self.definitions[0].name.partition(".")[0])))
        self.is_module = True

    def close(self, problem: str | None) -> FileFacts:
        is_script = not self.is_module and not self.is_commonjs
        if is_script or problem or self.path.endswith(COMPONENT_EXTENSIONS):
            self.bind(0, OPEN_ENDED, UNKNOWN)
        if is_test_path(self.path) and re.search(DECLARES_TESTS, self.data):
            self.definitions[0].flags |= Flag.TEST  # its tests are callbacks, which have no definitions
        if self.is_commonjs:
            self.bind(0, COMMONJS, UNKNOWN)
        if self.stars:
            self.bind(0, STARS, self.union(self.stars, limit=len(self.stars)))
        for index, part in self.parts.items():
            self.hold(index, self.instance_of(part))
        self._close_top_level(is_global=is_script and not self.modules)
        self._list_methods()
        return self.finish(problem)

    def _close_top_level(self, is_global: bool) -> None:
        for index, definition in enumerate(self.definitions):
            if not index or definition.parent or definition.kind in Hidden.KINDS:
                continue
            if definition.flags & Flag.PRIVATE:  # in a block, outside which old JavaScript can still see it
                if (Op.NAME, definition.name, 0, 0) in self._indexes:
                    self.uses += (0, self.symbol(index), Use.MENTION, definition.line)
            elif is_global:
                self.provides.append((index, GLOBAL + definition.name))
            elif not definition.flags & Flag.EXPORTED:
                definition.flags |= Flag.PRIVATE

    def _list_methods(self) -> None:
        """Offer the classes' methods to guesses about unknown receivers, and to structural matching."""
        required = defaultdict(list)
        for index, method in enumerate(self.definitions):
            if method.kind != Kind.METHOD or method.flags & (Flag.CONSTRUCTOR | Flag.IMPLICIT):
                continue
            holder = self.definitions[method.parent]
            if holder.kind == Kind.CLASS:
                if not method.flags & (Flag.PROPERTY | Flag.SETTER):  # plain data has such names too
                    self.provides.append((index, member_key("typescript", method.name)))
                if holder.flags & Flag.STRUCTURAL:
                    self.provides.append((method.parent, structural_key("typescript", method.name)))
                if method.flags & Flag.ABSTRACT or not holder.flags & Flag.INTERFACE:  # not optional
                    required[method.parent].append(self.symbol(index))
        for class_, own in required.items():
            self.bind(class_, ALL_METHODS, self.union(own, limit=len(own)))
