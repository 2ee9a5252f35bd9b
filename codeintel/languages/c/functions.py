"""Reading the definitions of functions and methods."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.c import names
from codeintel.languages.c.classes import ClassReader
from codeintel.languages.c.repair import Repaired
from codeintel.languages.c.types import Declarator
from codeintel.model.facts import SPREAD, UNKNOWN, Definition, Hidden, Op, Parameter, Use, written_name
from codeintel_graphstore.model import Flag, Kind

_ENTRIES = frozenset("main wmain _tmain WinMain wWinMain DllMain _start LLVMFuzzerTestOneInput".split())  # noqa: SIM905
_KEPT_BY_ATTRIBUTE = re.compile(
    rb"(?:\b|__)(?:constructor|destructor|used|section|interrupt|dllexport)(?:\b|__)"
)
STATIC = re.compile(rb"\bstatic\b")
_VIRTUAL = re.compile(rb"\b(?:override|final)\b")
_TEST_MACRO = re.compile(r"(?:\w+_)?(?:TEST|SCENARIO)(?:_\w+)?|Test")
_FIXTURE_TESTS = ("TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P", "TEST_CASE_METHOD")
_SET_UP = ("SetUp", "TearDown", "SetUpTestSuite", "TearDownTestSuite", "SetUpTestCase", "TearDownTestCase")
OPERATOR = re.compile(r"operator\b")
_WRAPPED_BY = {
    "operator->": (names.POINTEE,),
    "operator*": (names.POINTEE,),
    "operator[]": (names.ELEMENT,),
}
_ATTRIBUTES_AFTER = 80  # bytes


class FunctionReader(ClassReader):
    def __init__(self, path: str, source: Repaired, grammar: Grammar, is_cpp: bool) -> None:
        super().__init__(path, source, grammar, is_cpp)
        self.in_tests = is_test_path(path)
        # For each name and length of prototype, what the last parameters are called.
        self.with_defaults: dict[str, set[str]] = defaultdict(set)
        self.without_defaults: dict[str, set[str]] = defaultdict(set)

    def read_strays(self, node: Node) -> None:
        """What the parser skipped in the heading of a declaration, which is otherwise read by its fields."""
        for child in node.children:
            if child.is_error:
                self.read_words(
                    bytes(self.source.code[child.start_byte : child.end_byte]), child.start_point[0] + 1
                )
            elif child.has_error and child.type.endswith("declarator"):
                self.read_strays(child)

    def heading_of(self, node: Node, name: Node) -> bytes:
        """What stands before a definition's name, attributes and macros included."""
        return bytes(self.source.code[node.start_byte : name.start_byte])

    def take_in_macros(self, definition: Definition, name: Node) -> None:
        """Let a definition span the macros before it on its line, and heed its attributes."""
        data = self.data
        start = data.rfind(b"\n", 0, definition.start_byte) + 1
        before = data[start : definition.start_byte]
        if (
            before.strip()
            and b"/" not in before
            and self.source.code[start : definition.start_byte].isspace()
        ):
            definition.start_byte -= len(before.lstrip())
        above = data.rfind(b"\n", 0, max(0, start - 1)) + 1
        heading = data[above : name.end_byte + _ATTRIBUTES_AFTER].partition(b"{")[0]
        if b"__" in heading and _KEPT_BY_ATTRIBUTE.search(heading):
            definition.flags |= Flag.ENTRY

    def on_function_definition(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        if written is not None and written.start_byte in self.source.headings:
            return self._read_generated(node, written)
        if self.in_function and not node.start_point[1]:
            return self._read_swallowed(node)
        first_use = len(self.uses)
        declarator = self.read_declarator(node.child_by_field_name("declarator"))
        name = declarator.name
        if name is not None and name.type.endswith(("operator_cast", "qualified_identifier")):
            declarator = declarator._replace(function=declarator.function or name)
        if name is None or declarator.function is None or self.in_function:
            return self._read_misparsed(node)
        parts, last, _ = self.split_path(name)
        if len(parts) > 1 and parts[-2]:
            dotted = names.within(self.namespace, ".".join(filter(None, parts)))
            with self.inside(self.part_of(parts[:-1], node)):
                index = self.read_function(node, declarator, parts[-1], last)
            # Only linking can tell whether the qualifier is a class or a namespace.
            self.provides.append((index, names.DEFINED + dotted))
            self.bind(0, dotted, self.expression(Op.DEFINITION, index))
        else:
            index = self.read_function(node, declarator, parts[-1], last)
        uses = self.uses
        while first_use < len(uses) and uses[first_use] == self.owner:
            uses[first_use] = index  # those in its declarator
            first_use += 4
        return UNKNOWN

    def _read_swallowed(self, node: Node) -> int:
        """A function that the parser put inside the one before it, having missed that one's end."""
        before = self.definitions[self.holder]
        if before.end_byte > node.start_byte:
            before.end_byte = (
                self.source.code.rfind(b"}", before.start_byte, node.start_byte) + 1 or node.start_byte
            )
            before.end_line = before.start_line + self.data.count(b"\n", before.start_byte, before.end_byte)
        outer, self.locals = self.locals, {}
        with self.inside(before.parent):
            self.read(node)
        self.locals = outer
        return UNKNOWN

    def _read_misparsed(self, node: Node) -> int:
        """Such as a macro that heads a block: `repeat(3) { ... }`."""
        body = node.child_by_field_name("body")
        end = body.start_byte if body else node.end_byte
        self.read_words(bytes(self.source.code[node.start_byte : end]), node.start_point[0] + 1)
        return self.read(body) if body else UNKNOWN

    def read_function(self, node: Node, declarator: Declarator, name: str, name_node: Node) -> int:
        assert declarator.function is not None
        is_static = STATIC.search(self.heading_of(node, name_node)) is not None
        holder = self.definitions[self.holder]
        index = self.add(name, Kind.METHOD if self.in_class else Kind.FUNCTION, node, name_node, self.access)
        function = self.definitions[index]
        own_template = self.take_template()
        function.type_parameters = tuple(
            [each for each in own_template if each not in holder.type_parameters]
        )
        self.take_in_macros(function, name_node)
        body = node.child_by_field_name("body")
        if self.in_class:
            self.has_methods = True
            self._make_method(index, declarator.function, is_static)
        else:
            self.publish(index, has_linkage=not is_static)
            function.flags |= self._role(name)
        with self.inside(index):
            self.access = 0
            function.value = self.typed(self.read_type(node.child_by_field_name("type")), declarator)
            function.parameters = self.read_parameters(declarator.function)
            if self.is_cpp:
                self._read_cpp_heading(node, declarator.function, function)
            elif body is not None and body.start_byte - declarator.function.end_byte > 4:
                for child in node.named_children:
                    if child.type == "declaration":  # of parameters, as before prototypes
                        self.read(child)
            if node.has_error:
                self.read_strays(node)
            if body is not None:
                self.read(body)
        if not function.parameters or name != "operator*":
            self.bind_wrapped(name, function.value, node)
        if function.kind == Kind.FUNCTION and OPERATOR.match(name):
            self.tie_operator(self.expression(Op.DEFINITION, index), function.parameters, function.line)
        return index

    def tie_operator(self, operator: int, parameters: Sequence[Parameter], line: int) -> None:
        """Code that uses a class may use its free operators. If the class is not here, the file stands in."""
        types = [self.expressions[self.expressions[e][1]] for _, _, e in parameters if self._is_instance(e)]
        written = {written_name(name) for op, name, _, _ in types if op == Op.NAME}
        for owner in [at for name in sorted(written) for at in self.classes.get(name, ())] or [0]:
            self.uses += (owner, operator, Use.MENTION, line)

    def _is_instance(self, expression: int) -> bool:
        return self.expressions[expression][0] == Op.INSTANCE

    def _role(self, name: str) -> int:
        if name in _ENTRIES and not self.namespace:
            return Flag.ENTRY | (Flag.TEST if self.in_tests else 0)
        if self.in_tests and not self.is_header:
            if name in ("setUp", "tearDown"):
                return Flag.FIXTURE
            return Flag.TEST if name.lower().startswith("test_") else 0
        return Flag.IMPLICIT if OPERATOR.match(name) else 0

    def _make_method(self, index: int, declarator: Node, is_static: bool) -> None:
        method = self.definitions[index]
        key = self.member_key(method.name)
        method.flags |= (
            (Flag.CONSTRUCTOR if key == names.CONSTRUCTOR else Flag.IMPLICIT if is_implicit(key) else 0)
            | (Flag.STATIC if is_static else 0)
            | (Flag.OVERRIDE if _VIRTUAL.search(self.source.code, *declarator.byte_range) else 0)
            | (Flag.FIXTURE if key in _SET_UP else 0)
        )
        expression = self.expression(Op.DEFINITION, index)
        self.bind(self.holder, key, expression)
        if is_implicit(key) and self.definitions[self.holder].kind == Kind.CLASS:
            # Conversions, containers and the end of a scope run these wherever the class is used.
            self.uses += (self.holder, expression, Use.MENTION, method.line)

    def member_key(self, name: str) -> str:
        return names.CONSTRUCTOR if name == self.definitions[self.holder].name else name

    def bind_wrapped(self, name: str, result: int, node: Node) -> None:
        """Let `->`, `*` and `[]` on an instance give what its operator returns."""
        for member in _WRAPPED_BY.get(name, ()) if self.definitions[self.holder].kind == Kind.CLASS else ():
            index = self.add(member, Hidden.ATTRIBUTE, node)
            self.definitions[index].value = result
            self.bind_definition(index)

    def _read_cpp_heading(self, node: Node, declarator: Node, function: Definition) -> None:
        for child in declarator.named_children[2:]:
            found = self.on_parenthesized_expression(child)
            if child.type == "trailing_return_type":
                function.value = found
        for child in node.named_children:
            if child.type == "field_initializer_list":
                for initialiser in child.named_children:
                    self._read_member_initialiser(initialiser)
            elif child.type == "try_statement" and child != node.child_by_field_name("body"):
                self.read(child)
            elif child.type == "pure_virtual_clause":
                function.flags |= Flag.ABSTRACT

    def _read_member_initialiser(self, node: Node) -> None:
        if node.is_error or node.named_child_count < 2:
            self.read_as_words(node)
            return
        name, listed = node.named_children[0], node.named_children[-1]
        parts, _, _ = self.split_path(name)
        written = self.name("::".join(parts))  # never a parameter of the same name
        self.use(written, Use.REFERENCE, name)
        is_base = len(parts) > 1 or parts[0][:1].isupper()
        self.call_with(written if is_base else UNKNOWN, listed, name)

    def _read_generated(self, node: Node, macro: Node) -> int:
        """A function that a macro heads: a test, a system call, a handler. It is named by the arguments."""
        called = self.text(macro)
        start, arguments = self.source.headings[macro.start_byte]
        words = re.findall(r"\w+", arguments.decode(errors="replace"))
        title = re.search(r'"([^"]*)"', self.data[start : start + len(arguments)].decode(errors="replace"))
        is_test = _TEST_MACRO.fullmatch(called) is not None
        name = words[0] if words and not called.islower() else called
        suite = name if is_test and words and (title or len(words) > 1) else ""
        if is_test:
            name = "_".join(re.findall(r"\w+", title[1])) if title else words[1] if suite else name
        has_fixture = bool(suite) and self.is_cpp and called in _FIXTURE_TESTS
        with self.inside(self.part_of([suite], node) if has_fixture else self.holder):
            flags = Flag.TEST if is_test else Flag.ENTRY
            index = self.add(
                name or called, Kind.METHOD if has_fixture else Kind.FUNCTION, node, macro, flags
            )
            if suite:
                self.definitions[index].qualname = f"{suite}.{name}"
            with self.inside(index):
                if name == called:  # no macro after all: `main() {`
                    self.publish(index)
                else:
                    self.use(self.call(self.name(called), (UNKNOWN,), (SPREAD,)), Use.CALL, macro)
                if has_fixture:
                    self.use(self.definitions[self.class_].value, Use.REFERENCE, macro)
                    for member in _SET_UP:
                        self.use(self.member(self.this, member), Use.MENTION, macro)
                elif not is_test:
                    self.use_words(" ".join(words[1:]), macro.start_point[0] + 1)
                    for word in words[1:]:  # among them are its parameters
                        self.declare(word, UNKNOWN)
                self.read_field(node, "body")
        return UNKNOWN


def is_implicit(key: str) -> bool:
    """Whether code runs this member without naming it."""
    return key == names.CONSTRUCTOR or key.startswith("~") or OPERATOR.match(key) is not None
