"""Reading a C or C++ file: its functions, variables, prototypes and aliases."""

import re
from collections import defaultdict

from tree_sitter import Node

from codeintel.facts import SPREAD, UNKNOWN, Definition, FileFacts, Hidden, Mode, Op, Use
from codeintel.languages import is_test_path
from codeintel.languages.c import names
from codeintel.languages.c.classes import TAGGED, ClassReader
from codeintel.languages.c.expressions import is_auto
from codeintel.languages.c.repair import NAMELESS
from codeintel.languages.c.types import Declarator
from codeintel.languages.lexical import add_import
from codeintel.languages.parsing import syntax_problem
from graphstore.model import Flag, Kind

_ENTRIES = frozenset("main wmain _tmain WinMain wWinMain DllMain _start LLVMFuzzerTestOneInput".split())  # noqa: SIM905
_KEPT_BY_ATTRIBUTE = re.compile(
    rb"(?:\b|__)(?:constructor|destructor|used|section|interrupt|dllexport)(?:\b|__)"
)
_STATIC = re.compile(rb"\bstatic\b")
_EXTERN = re.compile(rb"\bextern\b")
_VIRTUAL = re.compile(rb"\b(?:override|final)\b")
_TEST_MACRO = re.compile(r"(?:\w+_)?(?:TEST|SCENARIO)(?:_\w+)?|Test")
_FIXTURE_TESTS = ("TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P", "TEST_CASE_METHOD")
_SET_UP = ("SetUp", "TearDown", "SetUpTestSuite", "TearDownTestSuite", "SetUpTestCase", "TearDownTestCase")
_PARAMETER = re.compile(rb"void\b|[\w:]+\s+[*&]*\w|[\w:]+[*&]+\s")
_OPERATOR = re.compile(r"operator\b")
_WRAPPED_BY = {
    "operator->": (names.POINTEE,),
    "operator*": (names.POINTEE,),
    "operator[]": (names.ELEMENT,),
}


class FileReader(ClassReader):
    def read_file(self, root: Node) -> FileFacts:
        self.in_tests = is_test_path(self.path)
        # For each name and length of prototype, what the last parameters are called.
        self.with_defaults: dict[str, set[str]] = defaultdict(set)
        self.without_defaults: dict[str, set[str]] = defaultdict(set)
        if self.is_cpp:
            add_import(self, names.DIALECT, "")
        self.on_ERROR(root) if root.is_error else self.read_children(root)
        self.read_directives()
        for key, lasts in self.with_defaults.items():
            self.provides += [
                (0, key),
                *[(0, f"{key}/{last}") for last in sorted(self.without_defaults[key] - lasts)],
            ]
        for start, end in self.source.strings:
            self.note_string(start + 1, end - 1)
        code = self.source.code
        if root.has_error and code.count(b"{") != code.count(b"}"):
            self.problem = self.problem or syntax_problem(root)
        return self.finish(self.problem)

    def on_ERROR(self, node: Node) -> int:
        """Most come from a macro and lose nothing. One with a brace in it may hide a definition."""
        code, (at, end) = self.source.code, node.byte_range
        line = node.start_point[0] + 1
        for child in node.children:
            if child.type == "{" and not self.in_function:
                self.problem = self.problem or f"syntax error at line {line}"
            if child.is_named and child.type.endswith(_WHOLE):
                self.read_words(bytes(code[at : child.start_byte]), line)
                self.read(child)
                at, line = child.end_byte, child.end_point[0] + 1
        # A name at the very end may be that of a call.
        self.read_words(bytes(code[at:end]) + self.source.next_after(end).strip(b"_").lstrip(_LETTERS), line)
        return UNKNOWN

    def _read_strays(self, node: Node) -> None:
        """What the parser skipped in the heading of a declaration, which is otherwise read by its fields."""
        for child in node.children:
            if child.is_error:
                self.read_words(
                    bytes(self.source.code[child.start_byte : child.end_byte]), child.start_point[0] + 1
                )
            elif child.has_error and child.type.endswith("declarator"):
                self._read_strays(child)

    def _heading(self, node: Node, name: Node) -> bytes:
        """What stands before a definition's name, attributes and macros included."""
        return bytes(self.source.code[node.start_byte : name.start_byte])

    def _take_in_macros(self, definition: Definition, name: Node) -> None:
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

    # Functions

    def on_function_definition(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        if written is not None and written.start_byte in self.source.headings:
            return self._read_generated(node, written)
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
                index = self._read_function(node, declarator, parts[-1], last)
            # Only linking can tell whether the qualifier is a class or a namespace.
            self.provides.append((index, names.DEFINED + dotted))
        else:
            index = self._read_function(node, declarator, parts[-1], last)
        uses = self.uses
        while first_use < len(uses) and uses[first_use] == self.owner:
            uses[first_use] = index  # those in its declarator
            first_use += 4
        return UNKNOWN

    def _read_misparsed(self, node: Node) -> int:
        """Such as a macro that heads a block: `repeat(3) { ... }`."""
        body = node.child_by_field_name("body")
        end = body.start_byte if body else node.end_byte
        self.read_words(bytes(self.source.code[node.start_byte : end]), node.start_point[0] + 1)
        return self.read(body) if body else UNKNOWN

    def _read_function(self, node: Node, declarator: Declarator, name: str, name_node: Node) -> int:
        assert declarator.function is not None
        is_static = _STATIC.search(self._heading(node, name_node)) is not None
        holder = self.definitions[self.holder]
        index = self.add(name, Kind.METHOD if self.in_class else Kind.FUNCTION, node, name_node, self.access)
        function = self.definitions[index]
        own_template = self.take_template()
        function.type_parameters = tuple(
            [each for each in own_template if each not in holder.type_parameters]
        )
        self._take_in_macros(function, name_node)
        body = node.child_by_field_name("body")
        if self.in_class:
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
                self._read_strays(node)
            if body is not None:
                self.read(body)
        has_prototype = (
            not is_static or names.defaults_key(name, len(function.parameters)) in self.with_defaults
        )
        if self.is_cpp and holder.kind != Kind.CLASS and has_prototype:
            # Its default arguments are written in its prototype.
            function.parameters = tuple(
                [
                    (each, mode or Mode.OPTIONAL | Mode.POSITIONAL_ONLY, e)
                    for each, mode, e in function.parameters
                ]
            )
        if not function.parameters or name != "operator*":
            self._bind_wrapped(name, function.value, node)
        return index

    def _role(self, name: str) -> int:
        if name in _ENTRIES and not self.namespace:
            return Flag.ENTRY | (Flag.TEST if self.in_tests else 0)
        if self.in_tests and not self.is_header:
            if name in ("setUp", "tearDown"):
                return Flag.FIXTURE
            return Flag.TEST if name.lower().startswith("test_") else 0
        return Flag.IMPLICIT if _OPERATOR.match(name) else 0

    def _make_method(self, index: int, declarator: Node, is_static: bool) -> None:
        method = self.definitions[index]
        key = self._member_key(method.name)
        method.flags |= (
            (Flag.CONSTRUCTOR if key == names.CONSTRUCTOR else Flag.IMPLICIT if _is_implicit(key) else 0)
            | (Flag.STATIC if is_static else 0)
            | (Flag.OVERRIDE if _VIRTUAL.search(self.source.code, *declarator.byte_range) else 0)
            | (Flag.FIXTURE if key in _SET_UP else 0)
        )
        expression = self.expression(Op.DEFINITION, index)
        self.bind(self.holder, key, expression)
        if _is_implicit(key) and self.parent_of(method).kind == Kind.CLASS:
            # Conversions, containers and the end of a scope run these wherever the class is used.
            self.uses += (self.holder, expression, Use.MENTION, method.line)

    def _member_key(self, name: str) -> str:
        return names.CONSTRUCTOR if name == self.definitions[self.holder].name else name

    def _bind_wrapped(self, name: str, result: int, node: Node) -> None:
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
                self.use(
                    self.call(self.name(called), (UNKNOWN,), (SPREAD,)), Use.CALL, macro
                ) if name != called else self.publish(index)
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

    # Declarations

    def on_declaration(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        nodes = node.children_by_field_name("declarator")
        if node.has_error:
            self._read_strays(node)
        first_use = len(self.uses)
        if written is not None and written.type in TAGGED:
            is_bare = not nodes and written.child_by_field_name("body") is None  # class Later;
            user = self.read_declarator(nodes[0]).name if nodes and not self.in_function else None
            base = UNKNOWN if is_bare else self.on_struct_specifier(written, user=user)
        else:
            base = self.read_type(written)
        if self.in_function:
            for each in nodes:
                self._read_local(node, written, base, self.read_declarator(each))
            return UNKNOWN
        # The type is used by what is declared with it, not by the code around.
        type_uses = self._take_uses(first_use) if nodes else []
        for each in nodes:
            first_use = len(self.uses)
            declarator = self.read_declarator(each)
            name = declarator.name
            if name is not None and name.type == "operator_cast":
                declarator = declarator._replace(function=name)
            own_uses = type_uses + self._take_uses(first_use)
            if name is None or name.is_missing:
                owner = self.owner
            elif declarator.function and not declarator.value and not self._takes_values(declarator.function):
                owner = self._read_prototype(node, written, base, declarator)
            else:
                owner = self._read_variable(node, each if len(nodes) > 1 else node, base, declarator)
            if owner is not None:
                own_uses[::4] = [owner] * (len(own_uses) // 4)
                self.uses += own_uses
        if self.in_class and not self.is_cpp:
            for child in node.named_children[2:]:
                if child.type == "bitfield_clause":
                    self.read(child)
        return UNKNOWN

    on_field_declaration = on_declaration

    def _take_uses(self, first: int) -> list[int]:
        """Withdraw the current owner's latest uses."""
        uses, owner = self.uses, self.owner
        rows = [uses[at : at + 4] for at in range(first, len(uses), 4)]
        uses[first:] = [field for row in rows if row[0] != owner for field in row]
        return [field for row in rows if row[0] == owner for field in row]

    def _takes_values(self, function: Node) -> bool:
        """Whether `Lock guard(mutex);` makes an object, though it has the shape of a prototype."""
        listed = function.child_by_field_name("parameters")
        if not self.is_cpp or listed is None or self.in_class or not listed.named_child_count:
            return False
        if self.in_function:
            first = listed.named_children[0]
            return listed.has_error or not _PARAMETER.match(self.source.code, *first.byte_range)
        return not self.is_header and all(
            each.named_child_count == 1 and re.fullmatch(r"(?:k[A-Z]|[a-z]+[A-Z])\w*", self.text(each))
            for each in listed.named_children
        )

    def _read_local(self, node: Node, written: Node | None, base: int, declarator: Declarator) -> None:
        name, function, value = declarator[:3]
        declared = self.typed(base, declarator)
        if function is not None and not self._takes_values(function):
            # A prototype, or an expression that only looks like one.
            self.read_as_words(function) if self.is_cpp else self.read_parameter_types(function)
            return
        if not self.is_cpp:
            if name is not None and not _EXTERN.match(self.data, node.start_byte):
                self.declare(self.text(name), declared)
            if value is not None:
                self.read_initialiser(value, declared)
            return
        value = value or node.child_by_field_name("value")  # in a condition
        held = self._initialise(declared, declarator._replace(value=value), written or node)
        if not _EXTERN.match(self.data, node.start_byte):
            self.declare_variable(declarator, held if is_auto(written) else declared)

    def _initialise(self, declared: int, declarator: Declarator, at: Node) -> int:
        """Read how a C++ variable gets its value."""
        value, function = declarator.value, declarator.function
        if function is not None:
            listed = function.child_by_field_name("parameters") or function
            self.read_as_words(listed)
            known = [self.locals.get(self.text(each), UNKNOWN) for each in listed.named_children]
            if self.expressions[declared][0] == Op.INSTANCE:
                self.use(self.call(self.expressions[declared][1], known), Use.CALL, at)
        elif (
            value is not None and value.type != "argument_list" and self.data[value.start_byte - 1] in b" =\n"
        ):
            return self.read_initialiser(value, declared)
        elif value is not None or not declarator.is_indirect:
            self.construct(UNKNOWN if declarator.is_indirect else declared, value, at)
        return declared

    def _read_variable(self, node: Node, span: Node, base: int, declarator: Declarator) -> int | None:
        """Returns what its type is used by."""
        assert declarator.name is not None
        parts, last, _ = self.split_path(declarator.name)
        heading, declared = self._heading(node, declarator.name), self.typed(base, declarator)
        value = declarator.value or node.child_by_field_name("default_value")
        written = node.child_by_field_name("type")
        if value is None and _EXTERN.search(heading):
            self._join(parts, last)
            return None
        if parts == [NAMELESS] or (
            heading.rstrip().endswith(b"}") and re.match("__|[A-Z_]*PACKED", parts[0])
        ):
            # A macro's table, or an attribute after a struct.
            start, arguments = self.source.headings.get(written.start_byte if written else 0, (0, b""))
            self.read_words(arguments, node.start_point[0] + 1) if start else None
            self.read_initialiser(value, UNKNOWN) if value else None
            return self.owner
        is_member = len(parts) > 1 or self.in_class
        if value is None and self.is_header and not is_member and not _STATIC.search(heading):
            self._join(parts, last)  # a macro may stand for `extern`
        with self.inside(self.part_of(parts[:-1], node) if len(parts) > 1 else self.holder):
            if written is not None and written.child_by_field_name("body") is not None:
                span = last.parent if value and last.parent else last  # beside its struct, not around it
            index = self.add(parts[-1], Kind.FIELD if is_member else Kind.CONSTANT, span, last, self.access)
            variable = self.definitions[index]
            variable.value, self.owner = declared, index
            self.publish(index, has_linkage=_STATIC.search(heading) is None)
            if not is_member:
                self._take_in_macros(variable, last)
            if self.is_cpp and (value or not self.in_class):
                first_use = len(self.uses)
                held = self._initialise(declared, declarator._replace(value=value), last)
                variable.value = held if is_auto(written) else declared
                if not is_member and Use.CALL in self.uses[first_use + 2 :: 4] and b"const" not in heading:
                    variable.flags |= Flag.ENTRY  # making it may be the point, as with a registrar
            elif value is not None:
                self.read_initialiser(value, declared)
        return index

    def _read_prototype(
        self, node: Node, written: Node | None, base: int, declarator: Declarator
    ) -> int | None:
        """A function is at its definition. Returns what the type of its result is used by, if anything."""
        assert declarator.name is not None and declarator.function is not None
        parts, last, _ = self.split_path(declarator.name)
        name = parts[-1]
        if self.in_class and node.child_by_field_name("default_value") is not None:  # = 0
            index = self._read_function(node, declarator, name, last)
            self.definitions[index].flags |= Flag.ABSTRACT
            return None
        key = self._member_key(name) if self.in_class else name
        if (written is None and not _is_implicit(key)) or (self.in_class and not self.is_cpp):
            self.read_as_words(node)  # a macro
            return None
        self.take_template()
        if self.is_cpp:
            parameters = self.read_parameter_types(declarator.function)
            if any(mode & Mode.OPTIONAL for _, mode, _ in parameters):
                self.with_defaults[names.defaults_key(name, len(parameters))].add(parameters[-1][0])
            elif parameters:
                self.without_defaults[names.defaults_key(name, len(parameters))].add(parameters[-1][0])
        if not self.in_class:
            self._join(parts, last)
            return self.owner if self.is_cpp else None
        is_unasked = _is_implicit(key)
        self.use(self.name(names.OWN + key), Use.MENTION if is_unasked else Use.IMPORT, last)
        self._bind_wrapped(name, base, node) if name != "operator*" else None
        return self.owner

    def _join(self, parts: list[str], name: Node) -> None:
        """Tie a prototype or an `extern` to its definition."""
        if len(parts) == 1:
            is_operator = _OPERATOR.match(parts[0]) is not None
            self.use(self.name(names.OWN + parts[0]), Use.MENTION if is_operator else Use.IMPORT, name)
        if len(parts) == 1 and self.is_header:
            self.provides.append((0, names.DECLARED + names.within(self.namespace, parts[0])))

    def on_friend_declaration(self, node: Node) -> int:
        """A friend that is defined in place belongs to the namespace."""
        for child in node.named_children:
            if child.type == "function_definition":
                holder, first = self.holder, len(self.definitions)
                while self.in_class:
                    self.holder = self.definitions[self.holder].parent
                self.read(child)
                self.holder = holder
                if len(self.definitions) > first:
                    self.use(self.expression(Op.DEFINITION, first), Use.MENTION, child)
        return UNKNOWN

    # Aliases

    def on_type_definition(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        if node.has_error:
            self._read_strays(node)
        nodes = node.children_by_field_name("declarator")
        first_use, tag = len(self.uses), None
        if written is not None and written.type in TAGGED:
            plain = next((each for each in nodes if each.kind_id in self.plain_names), None)
            tag = written.child_by_field_name("name") or plain
            base = self.on_struct_specifier(
                written, alias=plain, user=self.read_declarator(nodes[0]).name if nodes else None
            )
        else:
            base = self.read_type(written)
        type_uses = self._take_uses(first_use)
        for each in nodes:
            first_use = len(self.uses)
            declarator = self.read_declarator(each)
            if declarator.function is not None:
                self.read_parameter_types(declarator.function)
            name = declarator.name
            if name is None or name.is_missing or (tag is not None and self.text(tag) == self.text(name)):
                continue  # `typedef struct node node;` adds nothing
            own_uses = type_uses + self._take_uses(first_use)
            is_alone = len(nodes) == 1 and not (written and written.child_by_field_name("body"))
            value = UNKNOWN if declarator.function else self.typed(base, declarator)
            own_uses[::4] = [self._add_alias(node if is_alone else each, name, value)] * (len(own_uses) // 4)
            self.uses += own_uses
        return UNKNOWN

    def on_alias_declaration(self, node: Node) -> int:
        owner, index = self.owner, self._add_alias(node, node.named_children[0], UNKNOWN)
        self.owner = index
        self.definitions[index].value = self.expression(Op.TYPE_OF, self.read_field(node, "type"))
        self.owner = owner
        return UNKNOWN

    on_concept_definition = ClassReader.read_as_words

    def _add_alias(self, span: Node, name: Node, value: int) -> int:
        index = self.add(self.text(name), Kind.TYPE, span, name, self.access)
        self.definitions[index].value = self.expression(Op.TYPE_OF, value)
        self.publish(index, names.TYPE)
        return index


# The children of an error that are worth reading as syntax.
_WHOLE = ("definition", "declaration", "statement", "call_expression", "struct_specifier", "class_specifier")
_LETTERS = bytes(byte for byte in range(256) if byte != ord("("))
_ATTRIBUTES_AFTER = 80  # bytes


def _is_implicit(key: str) -> bool:
    """Whether code runs this member without naming it."""
    return key == names.CONSTRUCTOR or key.startswith("~") or _OPERATOR.match(key) is not None
