"""Reading a Go file: its package, imports and declarations."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages.go import names
from codeintel.languages.go.expressions import ExpressionReader
from codeintel.languages.go.modules import FIRST_FILE
from codeintel.languages.go.platforms import constraint_of
from codeintel.languages.go.types import visibility
from codeintel.languages.lexical import PACKAGE, WILDCARD, add_import
from codeintel.languages.parsing import broken_nodes
from codeintel.linking.classes import ALL_METHODS, structural_key
from codeintel.model.facts import UNKNOWN, FileFacts, Hidden, Op, Use
from codeintel_graphstore.model import Flag, Kind

_TEST = re.compile(r"(Test|Benchmark|Fuzz|Example)(?![a-z])")
_SUITE_HOOK = re.compile(r"(Set[uU]p|TearDown)(Suite|Test|SubTest)|(Before|After)Test")
# A name that the linker joins to other code, and the name that it has there.
_LINK = re.compile(rb"//(?:export|go:linkname|go:wasmexport) (\w+)(?: \S+\.(\w+))?")
_VERSION_OR_AFFIX = re.compile(r"[/.]v\d+$|[-.]go$")
# The methods of the standard library's interfaces, which it calls on the values that it is given.
_PROTOCOL = re.compile(
    r"String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|ServeHTTP|RoundTrip|Read|Write|Close|Seek"
    r"|ReadAt|WriteAt|ReadFrom|WriteTo|Scan|Value|LogValue|(Unm|M)arshal[A-Z]\w*|Gob(En|De)code"
)


def _likely_name(path: str) -> str:
    """The name that by convention the package at an import path has."""
    return _VERSION_OR_AFFIX.sub("", path).rpartition("/")[2].removeprefix("go-")


class GoReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.locals.update(_=UNKNOWN, nil=UNKNOWN)  # `case nil:` is parsed as a type
        self.folder = path.rpartition("/")[0]
        self.is_test = path.endswith("_test.go")
        self.package = ""
        self.key = names.package_key(self.folder)
        self._links = [(own.decode(), other.decode()) for own, other in _LINK.findall(data)]
        self._linked = {own for own, _ in self._links}
        self._unaliased: list[str] = []
        self._parts: dict[tuple[str, ...], int] = {}
        self._methods: dict[int, list[int]] = {}

    def read_file(self, root: Node) -> FileFacts:
        for node in root.named_children:
            if node.type in ("var_declaration", "const_declaration"):
                self._read_globals(node)
            else:
                self.read(node)
        self.use_words(" ".join(other for _, other in self._links), 1)
        for holder, methods in self._methods.items():
            self.bind(holder, ALL_METHODS, self.expression(Op.UNION, tuple(methods)))
        for path in self._unaliased:
            if _likely_name(path) not in self.names:
                add_import(self, names.MISNAMED, path)
        return self.finish(self._problem(root))

    def _problem(self, root: Node) -> str | None:
        # The grammar wants a line end where Go does not: after the last declaration of a group or file.
        broken = [node for node in broken_nodes(root) if node.is_error or not node.type.endswith("token1")]
        for node in broken:
            self.use_words(self.text(node), node.start_point[0] + 1)
        return f"syntax error at line {broken[0].start_point[0] + 1}" if broken else None

    # The package and its imports

    def on_package_clause(self, node: Node) -> int:
        self.package = self.text(node).split()[-1]
        self.key = names.package_key(self.folder, self.package)
        add_import(self, PACKAGE, self.key)
        if constraint := constraint_of(self.path, self.data[: node.start_byte]):
            add_import(self, names.BUILD, constraint)
        if self.package != self.folder.rpartition("/")[2] and not self.is_test:
            self.provides.append((0, f"{self.key}.{names.DECLARES}{self.package}"))
        if self.is_test or self.package == "main":
            self.use(self.name(names.INITIALISERS), Use.IMPORT, node)
        return UNKNOWN

    def on_import_spec(self, node: Node) -> int:
        path = self.text(node.child_by_field_name("path") or node)[1:-1]
        alias = node.child_by_field_name("name")
        name = self.text(alias) if alias else _likely_name(path)
        package = self.expression(Op.IMPORT, path)
        self.use(self.expression(Op.IMPORT, FIRST_FILE + path), Use.IMPORT, node)
        self.use(self.member(package, names.INITIALISERS), Use.IMPORT, node)
        if name == ".":
            add_import(self, WILDCARD, path)
        elif name == "_":
            self._acts_when_imported()
        else:
            self.bind(0, name, package)
            if alias is None:
                self._unaliased.append(path)
        return UNKNOWN

    def _acts_when_imported(self) -> None:
        self.provides.append((0, f"{self.key}.{names.INITIALISERS}"))

    def _define_global(self, name_node: Node, kind: str, node: Node) -> int:
        name = self.text(name_node)
        flags = visibility(name) or (0 if self.is_test or self.package == "main" else Flag.EXPORTED)
        index = self.define(
            name, kind, 0, node, name_node, flags | (Flag.ENTRY if name in self._linked else 0)
        )
        if name not in ("_", "init"):
            self.bind_definition(index)
            self.provides.append((index, f"{self.key}.{name}"))
        return index

    # Variables and constants

    def _read_globals(self, declaration: Node) -> None:
        previous, is_constant = 0, declaration.type == "const_declaration"
        for spec in declaration.named_children:
            if spec.type == "var_spec_list":
                self._read_globals(spec)
                continue
            name_nodes = [name for name in spec.children_by_field_name("name") if name.is_named]
            listed = spec.child_by_field_name("value")
            values = [each for each in listed.named_children if not each.is_extra] if listed else []
            for position, name in enumerate(name_nodes):
                own = values[position] if len(values) == len(name_nodes) else None
                if is_constant or self.text(name) != "_":
                    self.owner = self._define_global(name, Kind.CONSTANT, spec)
                if previous and is_constant and (own is None or "iota" in self.text(own)):
                    # Its value depends on its place in the list.
                    self.use(self.expression(Op.DEFINITION, previous), Use.REFERENCE, name)
                given = self.read(own) if own else self.read_values(listed, len(name_nodes))[position]
                if is_constant and listed is None:
                    given = self.definitions[previous].value
                value = self.read_type_field(spec) or given
                if self.owner:
                    self.definitions[self.owner].value = value
                previous, self.owner = self.owner, 0

    # Functions

    def on_function_declaration(self, node: Node) -> int:
        name_node = node.child_by_field_name("name")
        if name_node is None or self.owner:
            return self.on_ERROR(node)
        index = self._define_global(name_node, Kind.FUNCTION, node)
        function = self.definitions[index]
        if function.name in ("init", "_") or function.name == self.package == "main":
            function.flags |= Flag.ENTRY
        if not self.data.startswith(b"}", node.end_byte - 1):
            function.flags |= Flag.ABSTRACT  # written in assembly
        if function.name == "init":
            self._acts_when_imported()
            self.use(self.call(self.expression(Op.DEFINITION, index)), Use.CALL, name_node)
        elif self.is_test and _TEST.match(function.name):
            function.flags |= Flag.FIXTURE if function.name == "TestMain" else Flag.TEST
        self._read_function(index, node, self.open_scope())
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> int:
        listed = node.child_by_field_name("receiver") or node
        receiver = next((each for each in listed.named_children if not each.is_extra), listed)
        type_name, *parameters = re.findall(
            r"\w+", self.text(receiver.child_by_field_name("type") or receiver)
        ) or [""]
        if not type_name or self.owner:
            return self.on_ERROR(node)
        part = self._parts.get((type_name, *parameters))
        if part is None:
            part = self._parts[type_name, *parameters] = self.define(type_name, Hidden.PART, 0, node)
            self.definitions[part].shares = f"{self.key}.{type_name}"
            self.definitions[part].type_parameters = tuple(parameters)
        self.owner = index = self._define_method(part, node)
        method = self.definitions[index]
        if _PROTOCOL.fullmatch(method.name):
            method.flags |= Flag.IMPLICIT
        elif self.is_test and _TEST.match(method.name):
            method.flags |= Flag.TEST
        elif self.is_test and _SUITE_HOOK.fullmatch(method.name):
            method.flags |= Flag.FIXTURE
        elif not method.flags & Flag.PRIVATE:
            method.flags |= Flag.MAY_IMPLEMENT
        opened = self.open_scope()
        type_ = self.use(self.name(type_name), Use.REFERENCE, receiver)
        value = self.instance(type_, *map(self.declare_type_parameter, parameters))
        for name in receiver.children_by_field_name("name"):
            self.declare(self.text(name), value)
        self.owner = 0
        self._read_function(index, node, opened)
        return UNKNOWN

    def _define_method(self, holder: int, node: Node, flags: int = 0) -> int:
        name_node = node.child_by_field_name("name") or node
        name = self.text(name_node)
        index = self.define(name, Kind.METHOD, holder, node, name_node, flags | visibility(name))
        self._methods.setdefault(holder, []).append(self.bind_definition(index))
        return index

    def _read_function(self, index: int, node: Node, opened: int) -> None:
        function = self.definitions[index]
        outer, self.owner = self.owner, index
        function.type_parameters = self.declare_type_parameters(node)
        function.parameters, function.value = self.read_signature(node)
        self.read_field(node, "body")
        self.close_scope(opened)
        self.owner = outer

    # Types

    def on_type_spec(self, node: Node) -> int:
        name_node, type_ = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name_node is None or type_ is None:
            return self.on_ERROR(node)
        kind = Kind.TYPE if node.type == "type_alias" else Kind.CLASS
        if self.owner:
            index = self.define(self.text(name_node), kind, self.owner, node, name_node, Flag.PRIVATE)
            self.declare(
                self.text(name_node), self.use(self.expression(Op.DEFINITION, index), Use.REFERENCE, node)
            )
        else:
            index = self._define_global(name_node, kind, node)
        definition = self.definitions[index]
        if kind == Kind.CLASS and not self.owner and self.path.endswith(".go"):  # the stub has no parts
            definition.shares = f"{self.key}.{definition.name}"
        outer, self.owner, opened = self.owner, index, self.open_scope()
        definition.type_parameters = self.declare_type_parameters(node)
        if kind == Kind.TYPE:
            definition.value = self.expression(Op.TYPE_OF, self.read_type(type_))
        elif type_.type == "struct_type":
            self.read_fields(index, type_, Kind.FIELD)
        elif type_.type == "interface_type":
            self._read_interface(index, type_)
        elif type_.type == "function_type":
            definition.bases = (self.read_type(type_),)
        else:
            self.define_attribute(index, names.UNDERLYING, type_, self.read_type(type_))
        self.close_scope(opened)
        self.owner = outer
        return UNKNOWN

    on_type_alias = on_type_spec

    def _read_interface(self, index: int, node: Node) -> None:
        interface = self.definitions[index]
        interface.flags |= Flag.INTERFACE | Flag.STRUCTURAL
        methods = []
        for element in node.named_children:
            if element.type == "method_elem":
                method = self._define_method(index, element, Flag.ABSTRACT)
                methods.append(self.definitions[method].name)
                self._read_function(method, element, self.open_scope())
            elif element.named_child_count == 1 and element.named_children[0].type != "negated_type":
                interface.bases += (self.read(element),)
            else:
                self.read(element)
        if methods:
            # An implementer has them all, so the one that fewest other types have is enough to find it by.
            rarest = max(
                methods, key=lambda name: (visibility(name), not _PROTOCOL.fullmatch(name), len(name))
            )
            self.provides.append((index, structural_key("go", rarest)))
