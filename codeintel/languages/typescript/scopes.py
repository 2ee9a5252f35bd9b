"""What each name means at the point being read. Declarations are hoisted, so no name is left to the linker
but the global ones."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.reader import Reader
from codeintel.languages.typescript.names import BUILT_IN, EVERYTHING, GLOBAL, GLOBAL_OBJECTS, IMPORTED, TYPE
from codeintel.model.facts import NOTHING, SPREAD, UNKNOWN, Definition, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind

Scope = dict[str, int]
_Shadowed = list[tuple[Scope, str, int | None]]

_LOOSE_NAME = re.compile(
    r""""[^"\n]*"|'[^'\n]*'|(?P<dot>(?<!\.)\.)?(?<![\w$])(?P<path>(?!\d)[\w$]+(?:[?!]?\.[\w$]+)*)(?P<call>\()?"""
)
_KEYWORDS = "as async await const else false function if in let new null of return this true typeof"


class ScopeReader(Reader):
    __slots__ = (
        *("types", "shadowed", "shadowed_by_var", "symbols", "modules", "namespaces", "import_lines"),
        *("parts", "holder", "exporting", "is_global", "this", "super", "string"),
    )

    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.types: Scope = {}  # beside `locals`, which holds every value in scope
        self.shadowed: _Shadowed = []  # what to restore when the block ends
        self.shadowed_by_var: _Shadowed = []  # and when the function does
        self.symbols: set[int] = set()  # the expressions that name a definition or an import
        self.modules: dict[int, int] = {}  # those that stand for a whole module, each with that module
        self.namespaces: set[int] = set()  # those of them that can be nothing else
        self.import_lines: dict[int, int] = {}
        self.parts: dict[int, int] = {}  # the holder of each named object's members
        self.holder: int | None = 0  # the module or namespace, while reading its own statements
        self.exporting: str | None = None  # "" under `export`, "default" under `export default`
        self.is_global = False  # inside `declare global`
        self.this = self.super = UNKNOWN
        self.string = self.library_instance("String")

    # Scopes

    def shadow(self, scope: Scope, name: str, expression: int) -> None:
        self.shadowed.append((scope, name, scope.get(name)))
        scope[name] = expression

    def leave(self, depth: int) -> None:
        """End the scope that began when `shadowed` was this long."""
        shadowed = self.shadowed
        while len(shadowed) > depth:
            scope, name, earlier = shadowed.pop()
            if earlier is None:
                scope.pop(name, None)
            else:
                scope[name] = earlier

    def name(self, name: str) -> int:
        found = self.locals.get(name)
        if found is None and name[:1] == "$" and name not in BUILT_IN:  # Svelte's way to read a store
            found = self.locals.get(name[1:])
        if found is None:
            found = self.expression(Op.NAME, name)
            if name not in BUILT_IN and name not in GLOBAL_OBJECTS:
                self.symbols.add(found)
        return found

    def symbol(self, index: int) -> int:
        expression = self.expression(Op.DEFINITION, index)
        self.symbols.add(expression)
        return expression

    def definition_in(self, expression: int | None) -> int:
        """The definition in this file that an expression names, or 0."""
        op, index, _, _ = self.expressions[expression or UNKNOWN]
        return int(index) if op == Op.DEFINITION else 0

    # Declaring

    def declare(self, name: str, kind: str, node: Node, name_node: Node | None, flags: int = 0) -> int:
        """Define something in the current scope. It is not yet known by its name."""
        parent = self.holder
        if parent is None:
            parent = self.owner
            flags |= Flag.LOCAL if parent else Flag.PRIVATE
        index = self.define(name, kind, parent, node, name_node, flags)
        if self.is_global:
            self.provides.append((index, GLOBAL + name))
        return index

    def introduce(self, index: int, *, as_value: bool = True, as_type: bool = False) -> None:
        definition = self.definitions[index]
        name, symbol = definition.name, self.symbol(index)
        if as_value:
            self.shadow(self.locals, name, symbol)
        if as_type:
            self.shadow(self.types, name, symbol)
        if self.holder:
            self.bind(self.holder, name, symbol)
        if self.exporting is not None or self.is_global:
            definition.flags |= Flag.EXPORTED
        if self.exporting is not None and self.holder == 0:
            self.bind(0, ("" if as_value else TYPE) + (self.exporting or name), symbol)

    def introduce_import(self, scope: Scope, name: str, imported: int) -> None:
        """At the top level it goes by its name, so that a diff can tell who uses an import that changed."""
        value = imported
        if self.holder == 0:
            key = IMPORTED + (TYPE if scope is self.types else "") + name
            self.bind(0, key, imported)
            value = self.expression(Op.NAME, key)
            if imported in self.modules:
                self.modules[value] = self.modules[imported]
        self.symbols.add(value)
        self.shadow(scope, name, value)

    def sibling(self, scope: Scope, name: str) -> int:
        """The definition of that name made by an earlier statement of the same module or function, or 0."""
        index = self.definition_in(scope.get(name))
        parent = self.owner if self.holder is None else self.holder
        return index if self.definitions[index].parent == parent else 0

    def anonymous_part(self, members: dict[str, int]) -> int:
        """A holder for the members of an object or a type that has no name."""
        index = len(self.definitions)
        itself = self.expression(Op.DEFINITION, index)
        self.definitions.append(
            Definition("", "", Hidden.PART, 0, 1, 1, 1, -index, 0, 0, itself, (), members)
        )
        return index

    def part_of(self, index: int) -> int:
        """The holder for the members of a named object."""
        part = self.parts.get(index)
        if part is None:
            part = self.parts[index] = self.anonymous_part({})
            named, holder = self.definitions[index], self.definitions[part]
            holder.parent, holder.name, holder.qualname = index, named.name, named.qualname
            holder.flags = named.flags & Flag.LOCAL
        return part

    def instance_of(self, class_: int) -> int:
        return self.instance(self.expression(Op.DEFINITION, class_))

    def hold(self, index: int, value: int) -> None:
        """Add to what a variable may hold."""
        variable = self.definitions[index]
        variable.value = self.union((variable.value, value))

    def variable(self, index: int) -> Definition | None:
        definition = self.definitions[index]
        return definition if definition.kind in (Kind.CONSTANT, Kind.FIELD, Hidden.ATTRIBUTE) else None

    # Using

    def let_escape(self, module: int, line: int) -> None:
        """A module is handed on whole, so anything that it exports may be used."""
        self.uses += (self.owner, self.member(module, EVERYTHING), Use.MENTION, line)

    def use_loosely(self, code: str, line: int) -> None:
        """Count the dotted names in code that has no tree: a template's, or a broken region's."""
        at = 0
        for found in _LOOSE_NAME.finditer(code):
            if not found["path"]:
                continue
            line, at = line + code.count("\n", at, found.start()), found.start()
            head, *members = re.split(r"[?!]?\.", found["path"])
            if found["dot"]:
                value, members = UNKNOWN, [head, *members]
            else:
                value = UNKNOWN if head in _KEYWORDS.split() else self.name(head)
            for member in members:
                if value > NOTHING:
                    self.uses += (self.owner, value, Use.RECEIVER, line)
                value = self.member(value, member)
            if value in self.modules:
                self.let_escape(self.modules[value], line)
            if value > NOTHING and found["call"]:
                self.uses += (self.owner, self.call(value, (UNKNOWN,), (SPREAD,)), Use.CALL, line)
            elif value > NOTHING:
                self.uses += (self.owner, value, Use.REFERENCE, line)
