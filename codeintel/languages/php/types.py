"""PHP's names, which one file's namespace and imports settle, and its declared and documented types."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.dynamic import DynamicReader
from codeintel.languages.lexical import add_import
from codeintel.languages.php.comments import split_outside_brackets
from codeintel.languages.php.names import CLASS, CONSTANT, DOCUMENTED, FUNCTION, OR_GLOBAL
from codeintel.languages.words import words
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

_WITHOUT_MEMBERS = words("""
    null void never bool boolean true false int integer float double string resource
""")
_COLLECTIONS = words("""
    array list iterable non-empty-array non-empty-list Generator Iterator Traversable
""")
_UNTELLING = _COLLECTIONS | {"mixed", "object", "callable"}
_DOCUMENTED_TYPE = re.compile(r"(\$this|[\w\\-]+)(?:<(.*)>)?")
_IMPORTED = {"function": FUNCTION, "const": CONSTANT}


class TypeReader(DynamicReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.namespace = ""  # with a colon after each part
        self.imports: dict[str, str] = {}  # by kind of name and alias, in lower case
        self._resolved: dict[str, int] = {}  # until the namespace or the imports change
        self.parent_class = UNKNOWN
        self.templates: frozenset[str] = frozenset()

    # Names

    def on_namespace_definition(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        self.namespace = self.text(name).replace("\\", ":") + ":" if name else ""
        self.imports, self._resolved = {}, {}
        return self.read_field(node, "body")

    def on_namespace_use_declaration(self, node: Node) -> int:
        self._resolved = {}
        group = node.child_by_field_name("body")
        prefix = "".join(
            self.text(each) + "\\" for each in node.named_children if each.type == "namespace_name"
        )
        for clause in (group or node).named_children:
            if clause.type != "namespace_use_clause":
                continue
            keyword = clause.child_by_field_name("type") or node.child_by_field_name("type")
            kind = _IMPORTED[keyword.type] if keyword else CLASS
            full = (prefix + self.text(clause.named_children[0])).lstrip("\\").replace("\\", ":")
            alias = clause.child_by_field_name("alias")
            self.imports[kind + (self.text(alias) if alias else full.rpartition(":")[2]).lower()] = full
            self.use(self.name(kind + full), Use.IMPORT, clause)
        return UNKNOWN

    def name(self, key: str) -> int:
        return self.expression(Op.NAME, key, 0)

    def full_name(self, written: str, kind: str = CLASS) -> str:
        first, separator, rest = written.replace("\\", ":").partition(":")
        if not first:
            return rest
        if separator and first.lower() == "namespace":
            return self.namespace + rest
        imported = self.imports.get((CLASS if separator else kind) + first.lower())
        full = (imported or self.namespace + first) + separator + rest
        if imported:  # so that a diff finds the users of a changed `use`
            add_import(self, full.rpartition(":")[2], f"{full} as {first}")
        return full

    def function_or_constant(self, written: str, kind: str) -> int:
        known = self._resolved.get(kind + written)
        if known is None:
            known = self._resolved[kind + written] = self._resolve(written, kind)
        return known

    def _resolve(self, written: str, kind: str) -> int:
        is_open = self.namespace and "\\" not in written and kind + written.lower() not in self.imports
        return self.name((OR_GLOBAL if is_open else "") + kind + self.full_name(written, kind))

    def class_named(self, written: str) -> int:
        lowered = written.lower()
        if lowered not in ("self", "static", "parent"):
            return self.name(CLASS + self.full_name(written))
        if not self.class_:
            return UNKNOWN
        return self.parent_class if lowered == "parent" else self.self_class()

    # Types

    def read_type(self, node: Node | None) -> int:
        """A value of a declared type; UNKNOWN if that says nothing of its members."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "named_type":
            return self.instance(self.use(self.class_named(self.text(node)), Use.REFERENCE, node))
        if kind in ("primitive_type", "bottom_type"):
            return NOTHING if self.text(node).lower() in _WITHOUT_MEMBERS else UNKNOWN
        return self.union([self.read_type(each) for each in node.named_children if not each.is_extra])

    def documented_type(self, text: str, node: Node) -> int:
        return self.union(
            [self._documented(each.strip("?( )"), node) for each in split_outside_brackets(text, "|&")]
        )

    def _documented(self, text: str, node: Node) -> int:
        if text.endswith("[]"):
            return self.items(self.documented_type(text[:-2], node))
        match = _DOCUMENTED_TYPE.fullmatch(text)
        if match is None:
            return UNKNOWN
        name, arguments = match[1], split_outside_brackets(match[2], ",") if match[2] else []
        if name.lower() in _WITHOUT_MEMBERS:
            return NOTHING
        if name.lstrip("\\") in _COLLECTIONS and arguments:
            return self.items(self.documented_type(arguments[:2][-1], node))
        if name in self.templates:
            return self.generic(name)
        if name in _UNTELLING or "-" in name:
            return UNKNOWN
        if name in ("$this", "self", "static"):
            return self.instance(self.class_named("static"))
        is_certain = name[0] == "\\" or CLASS + name.lower() in self.imports
        class_ = self.name((CLASS if is_certain else DOCUMENTED) + self.full_name(name))
        given = [self.documented_type(each, node) for each in arguments]
        return self.instance(self.use(class_, Use.MENTION, node), *given)

    def items(self, element: int) -> int:
        return self.library_instance("Items", element) if element > NOTHING else UNKNOWN

    def typed(self, declared: Node | None, documented: str | None, node: Node) -> int:
        """The declared type is enforced, so it counts first."""
        enforced = self.read_type(declared)
        return enforced if enforced != UNKNOWN or not documented else self.documented_type(documented, node)
