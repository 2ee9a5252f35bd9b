"""One file's facts: its code, its markup if it is a component, and what is left of its broken regions."""

import re
from collections import defaultdict

from tree_sitter import Node

from codeintel.errors import UnindexableError
from codeintel.facts import UNKNOWN, FileFacts, Hidden, Op, Use
from codeintel.languages.parsing import broken_nodes, syntax_problem
from codeintel.languages.typescript import components, syntax
from codeintel.languages.typescript.imports import ImportReader
from codeintel.languages.typescript.names import (
    COMMONJS,
    COMPONENT_EXTENSIONS,
    GLOBAL,
    OPEN_ENDED,
    TYPED_EXTENSIONS,
)
from codeintel.linking.classes import ALL_METHODS, structural_key
from codeintel.linking.guesses import member_key
from graphstore.model import Flag, Kind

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
        # A comment before anything else in a section says nothing of what it declares.
        statements = [
            [child for child in each.named_children if child.type != "comment"] for each in sections
        ]
        lost = [
            (nodes, index)
            for section, nodes in zip(sections, statements, strict=True)
            if section.has_error and (index := self._salvage(section, nodes))
        ]
        wrecked = {node for nodes, _ in lost for node in nodes[:1]}
        self.read_statements([node for nodes in statements for node in nodes if node not in wrecked])
        for nodes, self.owner in lost:
            self._read_unparsed(nodes[0])
        for section in sections:
            if section.is_error:
                self.owner = 0
                self._read_unparsed(section)
            else:
                self._read_broken(section)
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

    def _read_broken(self, section: Node) -> None:
        """Count the names in each error as uses by the definition around it, wherever in the tree it is."""
        for node in broken_nodes(section):
            if node.is_error:
                at = node.start_byte
                around = [
                    (d.start_byte, i)
                    for i, d in enumerate(self.definitions)
                    if d.start_byte <= at < d.end_byte
                ]
                self.owner = max(around, default=(0, 0))[1]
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
        if self.is_commonjs:
            self.bind(0, COMMONJS, UNKNOWN)
        for index, part in self.parts.items():
            self.hold(index, self.instance_of(part))
        methods = defaultdict(list)
        for index, definition in enumerate(self.definitions):
            if not index or definition.kind in Hidden.KINDS:
                continue
            if definition.parent == 0:
                if is_script and not self.modules and not definition.flags & Flag.PRIVATE:
                    self.provides.append((index, GLOBAL + definition.name))
                elif not definition.flags & Flag.EXPORTED:
                    definition.flags |= Flag.PRIVATE
            elif definition.kind == Kind.METHOD and not definition.flags & (Flag.CONSTRUCTOR | Flag.IMPLICIT):
                holder = self.definitions[definition.parent]
                if holder.kind == Kind.CLASS:
                    if definition.flags & Flag.ABSTRACT or not holder.flags & Flag.INTERFACE:  # not optional
                        methods[definition.parent].append(self.expression(Op.DEFINITION, index))
                    self.provides.append((index, member_key("typescript", definition.name)))
                    if holder.flags & Flag.STRUCTURAL:
                        self.provides.append(
                            (definition.parent, structural_key("typescript", definition.name))
                        )
        for class_, own in methods.items():
            self.bind(class_, ALL_METHODS, self.union(own, limit=len(own)))
        return self.finish(problem)
