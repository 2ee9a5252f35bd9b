"""What reading Java and reading Kotlin have in common."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.java.annotations import NAMED_METHOD, NAMING_METHODS, UNRECORDED
from codeintel.languages.java.names import CALL, FULL, TYPE, VALUE, package_key
from codeintel.languages.lexical import PACKAGE, WILDCARD, add_import
from codeintel.languages.scoped import ScopedReader
from codeintel.model.facts import Op, Use
from codeintel_graphstore.model import Flag, Kind, Mark

_LOOKING_UP = frozenset({"getMethod", "getDeclaredMethod", "getField", "getDeclaredField"})
_LISTING = frozenset({"getMethods", "getDeclaredMethods", "getFields", "getDeclaredFields"})
REFLECTION = _LOOKING_UP | _LISTING


class JvmReader(ScopedReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_test = is_test_path(path)
        self.is_library = path.endswith(".txt")
        self.package = ""
        self.aliases: list[tuple[int, str, int]] = []  # to be bound after the real names
        self.string = self.instance(self.expression(Op.NAME, TYPE + "String"))

    def enter_package(self, dotted: str) -> None:
        self.package = "".join(dotted.replace("`", "").split())
        add_import(self, PACKAGE, self.package)

    def import_name(self, dotted: str, name: str, node: Node) -> None:
        dotted = "".join(dotted.replace("`", "").split())
        add_import(self, name or dotted.rpartition(".")[2], dotted)
        if name != WILDCARD:
            self.use(self.expression(Op.NAME, FULL + dotted), Use.IMPORT, node)

    def named_type(self, dotted: str, node: Node, use: int = Use.REFERENCE) -> int:
        return self.use_type(TYPE + dotted, node, use)

    def publish(self, index: int, *keys: str, is_local: bool = False) -> None:
        """Make a definition known by name: in its block, its class, or its package."""
        definition = self.definitions[index]
        itself = self.expression(Op.DEFINITION, index)
        is_local = is_local or self.definitions[definition.parent].kind not in (Kind.CLASS, Kind.MODULE)
        for prefix in keys:
            if is_local:
                self.declare(prefix + definition.name, itself)
            else:
                self.bind(definition.parent, prefix + definition.name, itself)
        if self.is_library and not definition.parent and definition.kind == Kind.CLASS:
            self.bind(0, definition.name, itself)  # Op.LIBRARY takes a bare name
        elif not definition.parent:
            self.provides.append((index, package_key(self.package, definition.name)))
        elif definition.flags & Flag.FIXTURE and not is_local:
            self.uses += (definition.parent, itself, Use.REFERENCE, definition.line)
        elif definition.flags & Flag.TEST:
            self._run_inside_outer_classes(definition.parent)

    def _run_inside_outer_classes(self, index: int) -> None:
        """The set-up of the classes round a nested class runs before each of its tests."""
        class_ = self.definitions[index]
        if self.definitions[class_.parent].kind == Kind.CLASS:
            self.uses += (index, self.expression(Op.DEFINITION, class_.parent), Use.REFERENCE, class_.line)
            self._run_inside_outer_classes(class_.parent)

    def note_functional_method(self, index: int) -> None:
        """Note the method that a lambda would implement."""
        if self.definitions[index].flags & Flag.INTERFACE:
            abstract = [
                at
                for at, d in enumerate(self.definitions[index:], index)
                if d.parent == index and d.flags & Flag.ABSTRACT and d.name not in ("equals", "toString")
            ]
            if len(abstract) == 1:
                self.bind(index, CALL, self.expression(Op.DEFINITION, abstract[0]))

    def annotate(self, dotted: str, text: str, node: Node) -> None:
        """Record an annotation of the current owner."""
        name = dotted.rpartition(".")[2]
        if name.startswith("Suppress") and '"unused"' in text.lower():
            self.mark(Mark.DECORATOR, f'{name}("unused")', node)  # its author knows of a use that tools miss
        elif name not in UNRECORDED:
            self.named_type(dotted, node, Use.DECORATE)
        if name == "JvmName" and self.owner and (renamed := NAMED_METHOD.search(text)):
            # What Java calls it. A property's accessor is found by way of the field of its name.
            prefix = VALUE if ":" in text.partition("(")[0] else ""
            holder = self.definitions[self.owner].parent
            self.aliases.append((holder, prefix + renamed[2], self.expression(Op.DEFINITION, self.owner)))
        if name in NAMING_METHODS:
            named = NAMED_METHOD.findall(text)
            if not named and name == "MethodSource":
                named = [("", self.definitions[self.owner].name)]
            for class_, method in named:
                holder = self.expression(Op.NAME, TYPE + class_.replace("$", "."), self.class_)
                own = self.expression(Op.NAME, method, self.class_)
                self.use(self.member(holder, method) if class_ else own, Use.MENTION, node)

    def reflect(self, method: str, receiver: int, arguments: list[Node], node: Node) -> None:
        """A call such as `getMethod(...)`, which finds members by name."""
        if method in _LISTING or not arguments:
            self.mark(Mark.DYNAMIC, "*", node)
            return
        first = self.text(arguments[0])
        literal = first[1:].partition('"')[0].partition("$")[0] if first[0] == '"' else ""
        if first != f'"{literal}"':
            self.mark(Mark.DYNAMIC, literal + "*", node)
            return
        op, _, class_, _ = self.expressions[receiver]
        if op == Op.INSTANCE and class_:
            key = VALUE + literal if method.endswith("Field") else literal
            self.use(self.member(class_[0], key), Use.MENTION, node)
