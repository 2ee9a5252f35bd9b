"""PHP's classes, traits, functions, properties and constants."""

import re
from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.php.comments import Tag, tags_of
from codeintel.languages.php.expressions import ExpressionReader
from codeintel.languages.php.names import (
    ANY_CASE,
    CLASS,
    CLASS_CONSTANT,
    CONSTANT,
    FUNCTION,
    HEIR_OF,
    PROPERTY,
    provided_key,
)
from codeintel.linking.guesses import member_key
from codeintel.model.facts import NOTHING, UNKNOWN, Hidden, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_MODIFIERS = {"private": Flag.PRIVATE, "static": Flag.STATIC, "abstract": Flag.ABSTRACT}
_CLASS_FLAGS = {"interface_declaration": Flag.INTERFACE, "trait_declaration": Flag.ABSTRACT}
_FIXTURE = re.compile(r"(setUp|tearDown)(BeforeClass|AfterClass)?|(before|after)(Class)?", re.IGNORECASE)
_NAMING_A_METHOD = ("dataprovider", "depends")
_PROMISES = frozenset(("api", "since", "stable", "deprecated"))
_PEST = re.compile(rb"^(?:it|test|describe)\(", re.MULTILINE)


class PhpReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_test = is_test_path(path)
        self._comment: Node | None = None  # the latest documentation
        self._properties: dict[tuple[int, str], int] = {}
        self._assignments: list[tuple[str, int, Node]] = []  # to the properties of the class being read
        if self.is_test and _PEST.search(data):
            self.definitions[0].flags |= Flag.TEST

    # Comments, attributes and modifiers

    def on_comment(self, node: Node) -> int:
        if self.data.startswith(b"/**", node.start_byte):
            self._comment = node
        return super().on_comment(node) if self.owner != self.class_ or not self.owner else UNKNOWN

    def _tags(self, node: Node) -> list[Tag]:
        comment, self._comment = self._comment, None
        if comment is None or re.sub(rb"//.*|\s", b"", self.data[comment.end_byte : node.start_byte]):
            return []
        return tags_of(self.text(comment))

    def _modifiers(self, node: Node) -> int:
        words = (self.text(each).lower() for each in node.named_children if each.type.endswith("_modifier"))
        return sum({_MODIFIERS.get(word, 0) for word in words})

    def _annotate(self, node: Node, tags: Sequence[Tag]) -> list[Tag]:
        """Read the attributes of what is being defined. Returns its tags, and the attributes as tags."""
        found = list(tags)
        for tag in tags:
            if tag.name in _PROMISES:
                self.definitions[self.owner].flags |= Flag.EXPORTED
            elif tag.name[0].isupper() and (tag.text[:1] in ("", "(")) and not tag.name.isupper():
                self.use(self.class_named(tag.name), Use.DECORATE, node)
        groups = node.child_by_field_name("attributes")
        for attribute in (
            [each for group in groups.named_children for each in group.named_children] if groups else ()
        ):
            if attribute.type == "attribute":
                name, *listed = attribute.named_children
                self.use(self.class_named(self.text(name)), Use.DECORATE, attribute)
                self.read_call(UNKNOWN, listed[-1] if listed else None, attribute)
                text = self.text(listed[-1]).strip("('\" )") if listed else ""
                found.append(Tag(self.text(name).rpartition("\\")[2], text))
        return found

    def _enter_templates(self, index: int, tags: Sequence[Tag]) -> None:
        names = tuple(tag.text.split()[0] for tag in tags if tag.name.startswith("template") and tag.text)
        self.definitions[index].type_parameters = names
        self.templates = self.templates.union(names)

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name, tags = node.child_by_field_name("name"), self._tags(node)
        flags = self._modifiers(node) | _CLASS_FLAGS.get(node.type, 0)
        index = self.define(self.text(name) if name else "class", Kind.CLASS, self.owner, node, name, flags)
        itself = self.expression(Op.DEFINITION, index)
        if name:
            self.bind_definition(index)
            self.provides.append((index, provided_key(CLASS + self.namespace + self.text(name))))
        else:
            self.read_call(
                itself, next((c for c in node.named_children if c.type == "arguments"), None), node
            )
        outer = self.parent_class, self.templates, self._assignments
        self.parent_class, self._assignments = UNKNOWN, []
        with self.inside(index):
            self.class_ = index
            self._enter_templates(index, tags)
            self._annotate(node, tags)
            self._read_bases(index, node)
            if node.type == "enum_declaration":
                self.definitions[index].bases += (self.library_instance("Cases", self.instance(itself)),)
            self._read_documented_properties(tags, node)
            if body := node.child_by_field_name("body"):
                self.read_children(body)
            self._settle_properties()
        if self.is_test:
            self.use_fixtures(index)
        self.parent_class, self.templates, self._assignments = outer
        return self.instance(itself)

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration
    on_anonymous_class = on_class_declaration

    def _base(self, node: Node) -> int:
        self.provides.append((self.class_, provided_key(HEIR_OF + self.full_name(self.text(node)))))
        return self.use(self.class_named(self.text(node)), Use.BASE, node)

    def _read_bases(self, index: int, node: Node) -> None:
        for clause in node.named_children:
            if clause.type in ("base_clause", "class_interface_clause"):
                bases = [self._base(each) for each in clause.named_children if not each.is_extra]
                self.definitions[index].bases += tuple(map(self.instance, bases))
                if clause.type == "base_clause" and bases:
                    self.parent_class = bases[0]

    def on_use_declaration(self, node: Node) -> int:
        """A trait's members hide those of the parent class."""
        class_ = self.definitions[self.class_]
        traits = [self._base(each) for each in node.named_children if each.type.endswith("name")]
        class_.bases = (*map(self.instance, traits), *class_.bases)
        for rule in (
            node.named_children[-1].named_children if node.named_children[-1].type == "use_list" else ()
        ):
            if rule.is_extra:
                continue
            source, *_, last = rule.named_children
            *holder, name = source.named_children or [source]
            holders = [self.read_class(holder[0])] if holder else traits
            methods = tuple(self.member(each, self.text(name)) for each in holders)
            method = self.use(self.expression(Op.FIRST, methods, False, True), Use.REFERENCE, rule)
            if rule.type == "use_instead_of_clause":
                self.bind(self.class_, self.text(name), method)
            elif last.type == "name":
                self.bind(self.class_, self.text(last), method)
        return UNKNOWN

    # Properties and constants

    def _define_property(self, name: str, kind: str, node: Node, value: int, flags: int = 0) -> int:
        index = self._properties[self.class_, name] = self.define(name, kind, self.class_, node, flags=flags)
        self.definitions[index].value = value
        self.bind(self.class_, PROPERTY + name, self.expression(Op.DEFINITION, index))
        return index

    def on_property_declaration(self, node: Node) -> int:
        tags = self._tags(node)
        documented = next((tag.type_and_variable()[0] for tag in tags if tag.name == "var"), None)
        elements = [each for each in node.named_children if each.type == "property_element"]
        for element in elements:
            name, span = self.text(element.named_children[0])[1:], element if elements[1:] else node
            index = self._define_property(name, Kind.FIELD, span, UNKNOWN, self._modifiers(node))
            self.definitions[index].line = element.start_point[0] + 1
            with self.inside(index):
                self.locals["$this"] = self.expression(Op.SELF, self.class_)
                self._annotate(node, tags)
                self.definitions[index].value = self.typed(node.child_by_field_name("type"), documented, node)
                self.read_field(element, "default_value")
                if node.named_children[-1].type == "property_hook_list":
                    for hook in node.named_children[-1].named_children:
                        self.on_anonymous_function(hook)
        return UNKNOWN

    def _read_documented_properties(self, tags: Sequence[Tag], node: Node) -> None:
        for type_, name in (tag.type_and_variable() for tag in tags if tag.name.startswith("property")):
            self._define_property(name, Hidden.ATTRIBUTE, node, self.documented_type(type_, node))

    def assign_property(self, name: str, value: int, node: Node) -> None:
        self._assignments.append((name, value, node))

    def _settle_properties(self) -> None:
        """A property without a type holds what it is assigned, and may be declared below its uses."""
        for name, value, node in self._assignments:
            index = self._properties.get((self.class_, name))
            if index is None:
                index = self._define_property(name, Hidden.ATTRIBUTE, node, UNKNOWN)
            if self.definitions[index].value <= NOTHING:
                self.assigned.setdefault(index, []).append(value)

    def _define_constant(self, name: str, node: Node, name_node: Node, namespace: str) -> int:
        is_member = self.owner == self.class_ != 0
        holder = self.class_ if is_member else 0
        index = self.define(name, Kind.FIELD if is_member else Kind.CONSTANT, holder, node, name_node)
        if is_member:
            self.bind(holder, CLASS_CONSTANT + name, self.expression(Op.DEFINITION, index))
        else:
            self.provides.append((index, provided_key(CONSTANT + namespace + name)))
        return index

    def on_const_declaration(self, node: Node) -> int:
        elements = [each for each in node.named_children if each.type == "const_element"]
        for element in elements:
            name, *_, value = element.named_children
            index = self._define_constant(
                self.text(name), element if elements[1:] else node, name, self.namespace
            )
            with self.inside(index):
                self.definitions[index].value = self.read(value)
        return UNKNOWN

    def on_enum_case(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        index = self._define_constant(self.text(name), node, name, self.namespace)
        self.definitions[index].value = self.instance(self.expression(Op.DEFINITION, self.class_))
        with self.inside(index):
            return self.read_field(node, "value")

    def read_special_call(self, function: str, arguments: Sequence[Node], node: Node) -> None:
        if function == "define" and not self.owner and arguments and (name := self.literal(arguments[0])):
            self._define_constant(name, node, arguments[0], "")
        elif function == "class_alias" and arguments[1:]:
            original, alias = (self._class_in(each) for each in arguments[:2])
            classes = [index for index, key in self.provides if key == provided_key(CLASS + original)]
            self.provides += [(index, provided_key(CLASS + alias)) for index in classes if alias]

    def _class_in(self, node: Node) -> str:
        """The full name that `Foo::class` or a string gives."""
        if node.type == "class_constant_access_expression":
            return self.full_name(self.text(node.named_children[0]))
        return (self.literal(node) or "").replace("\\", ":")

    # Functions

    def on_function_definition(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        index = self.define(self.text(name), Kind.FUNCTION, self.owner, node, name)
        self.provides.append((index, provided_key(FUNCTION + self.namespace + self.text(name))))
        self._read_function(index, node)
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> int:
        name_node = node.child_by_field_name("name") or node
        name, flags = self.text(name_node), self._modifiers(node)
        if name.startswith("__"):
            flags |= Flag.CONSTRUCTOR if name == "__construct" else Flag.IMPLICIT
        if node.child_by_field_name("body") is None:
            flags |= Flag.ABSTRACT
        index = self.define(name, Kind.METHOD, self.class_, node, name_node, flags)
        self.bind(self.class_, ANY_CASE + name.lower(), self.bind_definition(index))
        self._read_function(index, node)
        if not self.definitions[index].flags & (Flag.CONSTRUCTOR | Flag.IMPLICIT | Flag.TEST):
            self.provides.append((index, member_key("php", name)))
        return UNKNOWN

    def _read_function(self, index: int, node: Node) -> None:
        function, tags, templates = self.definitions[index], self._tags(node), self.templates
        with self.inside(index):
            self._enter_templates(index, tags)
            annotations = self._annotate(node, tags)
            if function.kind == Kind.METHOD:
                self.locals["$this"] = self.expression(Op.SELF, self.class_)
                if self.is_test:
                    self._read_test(index, annotations, node)
            function.parameters = self._read_parameters(node, tags, index)
            documented = next((tag.type_and_variable()[0] for tag in tags if tag.name == "return"), None)
            function.value = self.typed(node.child_by_field_name("return_type"), documented, node)
            if body := node.child_by_field_name("body"):
                self.read_children(body)
                if function.value == UNKNOWN:
                    function.value = self.union(self.returned)
                    function.flags |= Flag.INFERRED
        self.templates = templates

    def _read_test(self, index: int, annotations: Sequence[Tag], node: Node) -> None:
        method = self.definitions[index]
        words = {tag.name.lower() for tag in annotations}
        if (method.name.startswith("test") or "test" in words) and not method.flags & Flag.PRIVATE:
            method.flags |= Flag.TEST
        elif _FIXTURE.fullmatch(method.name) or any(map(_FIXTURE.fullmatch, words)):
            method.flags |= Flag.FIXTURE
        for tag in annotations:
            if tag.name.lower().startswith(_NAMING_A_METHOD) and (names := re.findall(r"\w+", tag.text)):
                is_own = "::" not in tag.text
                receiver = self.locals["$this"] if is_own else UNKNOWN
                self.use(self.member(receiver, names[0 if is_own else -1]), Use.REFERENCE, node)

    def _read_parameters(self, owner: Node, tags: Sequence[Tag], function: int = 0) -> tuple[Parameter, ...]:
        listed = owner.child_by_field_name("parameters")
        documented = {
            name: type_ for type_, name in (t.type_and_variable() for t in tags if t.name == "param")
        }
        parameters: list[Parameter] = []
        for node in listed.named_children if listed else ():
            field = node.child_by_field_name
            variable = field("name")
            if variable is None:
                continue
            name, declared = self.text(variable).lstrip("&$ "), field("type")
            type_ = value = self.typed(declared, documented.get(name), node)
            mode = Mode.OPTIONAL if field("default_value") else 0
            self.read_field(node, "default_value")
            if node.type == "variadic_parameter":
                mode, value = Mode.REST, self.items(value)
            elif function and value == UNKNOWN and declared is None:
                mode, value = mode | Mode.INFERRED, self.expression(Op.PARAMETER, function, len(parameters))
            self.locals[f"${name}"] = value
            self._annotate(node, ())
            if node.type == "property_promotion_parameter":
                index = self._define_property(name, Kind.FIELD, node, value, self._modifiers(node))
                self.definitions[index].flags &= ~Flag.LOCAL
            parameters.append((name, mode, type_))
        return tuple(parameters)

    def on_anonymous_function(self, node: Node) -> int:
        with self.inside(self.owner, sees_locals=True):
            self._read_parameters(node, ())
            self.read_type(node.child_by_field_name("return_type"))
            self.read_field(node, "body")
        for clause in node.named_children:
            for captured in clause.named_children if clause.type == "anonymous_function_use_clause" else ():
                if captured.type == "by_ref":
                    self.assign(captured, self.union((self.read_last(captured), UNKNOWN)))
        return UNKNOWN

    on_arrow_function = on_anonymous_function
