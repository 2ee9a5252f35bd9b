"""Reading a C or C++ file: its variables, prototypes and aliases."""

import re

from tree_sitter import Node

from codeintel.languages.c import names
from codeintel.languages.c.classes import TAGGED, ClassReader
from codeintel.languages.c.expressions import is_auto
from codeintel.languages.c.functions import OPERATOR, STATIC, FunctionReader, is_implicit
from codeintel.languages.c.repair import NAMELESS
from codeintel.languages.c.types import Declarator
from codeintel.languages.lexical import add_import
from codeintel.languages.parsing import syntax_problem
from codeintel.model.facts import UNKNOWN, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_NO_NAMES = frozenset({"void", "int", "char", "long", "unsigned", "struct"})  # the parser slipped
_EXTERN = re.compile(rb"\bextern\b")
_PARAMETER = re.compile(rb"void\b|[\w:]+\s+[*&]*\w|[\w:]+[*&]+\s")
# The children of an error that are worth reading as syntax.
_WHOLE = ("definition", "declaration", "statement", "call_expression", "struct_specifier", "class_specifier")


class FileReader(FunctionReader):
    def read_file(self, root: Node) -> None:
        if self.is_cpp:
            add_import(self, names.DIALECT, "")
        self.read(root)
        self.read_directives()
        for key, lasts in self.with_defaults.items():
            self.provides += [(0, f"{key}/{last}") for last in sorted(self.without_defaults[key] - lasts)]
        for start, end in self.source.strings:
            self.note_string(start + 1, end - 1)
        code = self.source.code
        if root.has_error and code.count(b"{") != code.count(b"}"):
            self.problem = self.problem or syntax_problem(root)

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
        self.read_words(bytes(code[at:end]) + b"(" * (self.source.next_after(end) == b"("), line)
        return UNKNOWN

    def on_declaration(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        nodes = node.children_by_field_name("declarator")
        if node.has_error:
            self.read_strays(node)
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
            if name is None or name.is_missing or self.text(name) in _NO_NAMES:
                owner: int | None = self.owner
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
            if self.is_cpp:
                self.read_as_words(function)
            else:
                self.read_parameter_types(function)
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
        heading, declared = self.heading_of(node, declarator.name), self.typed(base, declarator)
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
            if start:
                self.read_words(arguments, node.start_point[0] + 1)
            if value:
                self.read_initialiser(value, UNKNOWN)
            return self.owner
        is_member = len(parts) > 1 or self.in_class
        if value is None and self.is_header and not is_member and not STATIC.search(heading):
            self._join(parts, last)  # a macro may stand for `extern`
        with self.inside(self.part_of(parts[:-1], node) if len(parts) > 1 else self.holder):
            if written is not None and written.child_by_field_name("body") is not None:
                span = last.parent if value and last.parent else last  # beside its struct, not around it
            index = self.add(parts[-1], Kind.FIELD if is_member else Kind.CONSTANT, span, last, self.access)
            variable = self.definitions[index]
            variable.value, self.owner = declared, index
            self.publish(index, has_linkage=STATIC.search(heading) is None)
            if not is_member:
                self.take_in_macros(variable, last)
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
            index = self.read_function(node, declarator, name, last)
            self.definitions[index].flags |= Flag.ABSTRACT
            return None
        key = self.member_key(name) if self.in_class else name
        if (written is None and not is_implicit(key)) or (self.in_class and not self.is_cpp):
            self.has_methods |= written is not None and not node.has_error and not name.isupper()
            self.read_as_words(node)  # a macro
            return None
        self.take_template()
        if self.is_cpp:
            parameters = self.read_parameter_types(declarator.function)
            self._note_defaults(name, parameters)
            if not self.in_class and OPERATOR.match(name):
                self.tie_operator(self.name(names.OWN + name), parameters, last.start_point[0] + 1)
        if not self.in_class:
            self._join(parts, last)
            return self.owner if self.is_cpp else None
        is_unasked = is_implicit(key)
        self.use(self.name(names.OWN + key), Use.MENTION if is_unasked else Use.IMPORT, last)
        if name != "operator*":
            self.bind_wrapped(name, base, node)
        return self.owner

    def _note_defaults(self, name: str, parameters: tuple[Parameter, ...]) -> None:
        listed = [each for each in parameters if not each[1] & Mode.REST]
        key, required = names.defaults_key(name, len(listed)), sum(not mode for _, mode, _ in listed)
        self.provides += [(0, f"{key}/{given}") for given in range(required, len(listed))]
        if listed:
            (self.with_defaults if required < len(listed) else self.without_defaults)[key].add(listed[-1][0])

    def _join(self, parts: list[str], name: Node) -> None:
        """Tie a prototype or an `extern` to its definition."""
        if len(parts) > 1:
            return
        self.use(self.name(names.OWN + parts[0]), Use.IMPORT, name)
        if self.is_header:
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
            self.read_strays(node)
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
