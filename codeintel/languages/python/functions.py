"""Reading Python's functions."""

import re
from functools import reduce
from operator import or_

import msgspec
from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.python.bindings import privacy
from codeintel.languages.python.names import AUTOUSE, FIXTURE
from codeintel.languages.python.statements import StatementReader
from codeintel.languages.reader import Locals
from codeintel.linking.classes import structural_key
from codeintel.model.facts import NOTHING, UNKNOWN, Definition, Mode, Op, Parameter, Use
from codeintel_graphstore.model import Flag, Kind

_DECORATOR_FLAGS = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_BOUND,
    "abstractmethod": Flag.ABSTRACT,
    "override": Flag.OVERRIDE,
    "setter": Flag.SETTER,
    "deleter": Flag.SETTER,
    "getter": Flag.PROPERTY,
    "reify": Flag.PROPERTY,
    "classproperty": Flag.PROPERTY | Flag.CLASS_BOUND,
    "fixture": Flag.FIXTURE | Flag.DECORATED,
    # These leave the parameters as they are.
    **dict.fromkeys(("final", "cache", "lru_cache", "contextmanager", "asynccontextmanager"), 0),
}
_SPECIAL_METHODS = {
    "__init__": Flag.CONSTRUCTOR,
    "__new__": Flag.STATIC,
    "__init_subclass__": Flag.CLASS_BOUND,
    "__class_getitem__": Flag.CLASS_BOUND,
}
_RUN_BY_CONSTRUCTION = ("__new__", "__post_init__", "__attrs_post_init__", "__init_subclass__")
_SET_UP = re.compile(
    r"(async)?([sS]etUp|[tT]earDown)(Class|Module|TestData)?|(setup|teardown)(_(method|class|module|function))?"
)
_FIXTURE_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_PARAMETRIZED = re.compile(r"""parametrize\(\s*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")


class _Body(msgspec.Struct, gc=False):
    """A function's body, read once the scope around it is complete."""

    function: int
    node: Node
    closure: Locals
    parameters: Locals
    class_: int
    declared_result: int
    decorators: list[str]


class FunctionReader(StatementReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.is_test = is_test_path(path)
        self.closure: Locals = {}  # what functions in the class being read can see
        self.methods: dict[int, list[int]] = {}  # by class
        self.bodies: list[_Body] = []
        self.overloads: dict[tuple[int, str], int] = {}

    def decorate(self, index: int, decorators: list[Node]) -> None:
        """Read the decorators, as uses by the definition itself."""
        applied = []
        for node in decorators:
            if node.type == "call":
                applied.append(self.on_call(node, Use.DECORATE))
            elif node.kind_id == self.attribute:
                applied.append(self.on_attribute(node, Use.DECORATE))
            elif node.kind_id == self.identifier:
                applied.append(self.use(self.name(self.text(node)), Use.DECORATE, node))
            else:
                applied.append(self.use(self.read(node), Use.DECORATE, node))
        if applied:
            self.definitions[index].wrapped = self.call(applied[0], [self.expression(Op.DEFINITION, index)])

    def bind_type_parameters(self, node: Node) -> tuple[str, ...]:
        parameters = node.child_by_field_name("type_parameters")
        names = []
        for parameter in self.parts(parameters) if parameters else ():
            name, *bounds = self.parts(self.parts(parameter)[0]) or [parameter]
            names.append(self.text(name).lstrip("*"))
            bound = self.union([self.read_type(bound) for bound in bounds])
            self.locals[names[-1]] = self.type_variable(names[-1], bound)
        return tuple(names)

    def on_function_definition(
        self, node: Node, whole: Node | None = None, decorators: list[Node] | None = None
    ) -> int:
        name_node, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        body = node.child_by_field_name("body")
        if name_node is None or parameters is None or body is None:
            return self.read_children(node)
        name = self.text(name_node)
        is_method = self.scope != 0 and not self.in_function
        spelled = [self.text(each) for each in decorators] if decorators else []
        short = [text.partition("(")[0].rpartition(".")[2] for text in spelled] if spelled else []
        index = self._define_function(name, is_method, whole or node, name_node, short)
        function = self.definitions[index]

        outer_owner, outer_locals = self.owner, self.locals
        closure = self.closure if is_method else outer_locals
        self.owner = index
        if decorators:
            self.decorate(index, decorators)
        if self.data[name_node.end_byte : name_node.end_byte + 1] == b"[":
            self.locals = dict(outer_locals)
            function.type_parameters = self.bind_type_parameters(node)
            closure = closure | {name: self.locals[name] for name in function.type_parameters}
        bound = self._read_parameters(index, parameters, is_method, spelled)
        returns = node.child_by_field_name("return_type")
        declared = self.read_type(returns) if returns else UNKNOWN
        if returns is None and is_method:
            function.flags |= Flag.INFERRED
        if function.flags & (Flag.TEST | Flag.FIXTURE):
            self._join_test_run(index, name_node, spelled)
        self.owner, self.locals = outer_owner, outer_locals

        if "overload" not in short or not self.overloads.setdefault((self.scope, name), index):
            class_ = self.scope if is_method else self.class_
            self.bodies.append(_Body(index, body, dict(closure), bound, class_, declared, short))
        else:
            function.value = declared
        self.bind_name(name, self.expression(Op.DEFINITION, index))
        if is_method:
            self._list_method(index)
        return UNKNOWN

    def _define_function(
        self, name: str, is_method: bool, node: Node, name_node: Node, decorators: list[str]
    ) -> int:
        flags = privacy(name)
        if name[:2] == name[-2:] == "__":
            flags |= (
                Flag.IMPLICIT | _SPECIAL_METHODS.get(name, 0) if is_method else Flag.ENTRY * (not self.scope)
            )
        for decorator in decorators:
            is_property = decorator.lower().endswith("property")
            flags |= _DECORATOR_FLAGS.get(decorator, Flag.PROPERTY if is_property else Flag.DECORATED)
        if self.is_test and not self.in_function and not flags & Flag.FIXTURE:
            if name.startswith("test") and not self.path.endswith("conftest.py"):
                flags |= Flag.TEST
            elif _SET_UP.fullmatch(name):
                flags |= Flag.FIXTURE
        index = self.define(
            name, Kind.METHOD if is_method else Kind.FUNCTION, self.scope, node, name_node, flags
        )
        first = self.overloads.get((self.scope, name)) if self.overloads else None
        if first is None:
            return index
        # Overloads and their implementation are one function, which spans them all.
        latest, earlier = self.definitions.pop(), self.definitions[first]
        latest.start_line, latest.start_byte = earlier.start_line, earlier.start_byte
        self.definitions[first] = latest
        if "overload" not in decorators:
            del self.overloads[self.scope, name]
        return first

    def _list_method(self, index: int) -> None:
        method, class_ = self.definitions[index], self.definitions[self.scope]
        if method.name in _RUN_BY_CONSTRUCTION:
            self.uses += (self.scope, self.expression(Op.DEFINITION, index), Use.REFERENCE, method.line)
        if method.flags & (Flag.TEST | Flag.CONSTRUCTOR | Flag.IMPLICIT):
            return
        if class_.flags & Flag.STRUCTURAL:
            self.provides.append((self.scope, structural_key("python", method.name)))
        self.methods.setdefault(self.scope, []).append(self.expression(Op.DEFINITION, index))

    def _read_parameters(self, index: int, node: Node, is_method: bool, decorators: list[str]) -> Locals:
        function = self.definitions[index]
        takes_receiver = is_method and not function.flags & Flag.STATIC
        if takes_receiver and self.data[node.start_byte : node.end_byte] == b"(self)":
            return {"self": self._receiver(function)}
        takes_fixtures = function.flags & (Flag.TEST | Flag.FIXTURE)
        given = (
            re.findall(r"\w+", " ".join(_PARAMETRIZED.findall(" ".join(decorators)))) if decorators else []
        )
        parameters: list[Parameter] = []
        bound: Locals = {}
        mode_after_star = 0
        for child in node.named_children:
            name_node, mode, declared, default = child, mode_after_star, UNKNOWN, NOTHING
            if child.kind_id != self.identifier:
                kind = child.type
                if kind == "keyword_separator":
                    mode_after_star = Mode.KEYWORD_ONLY
                if kind == "positional_separator":
                    parameters = [
                        (name, mode | Mode.POSITIONAL_ONLY, type_) for name, mode, type_ in parameters
                    ]
                if not child.named_child_count or kind == "ERROR":
                    continue
                name_node = child.children[0] if kind.endswith("parameter") else child
                annotation, value = child.child_by_field_name("type"), child.child_by_field_name("value")
                declared = max(self.read_type(annotation), UNKNOWN) if annotation else UNKNOWN
                if value is not None:
                    mode, default = mode | Mode.OPTIONAL, self.read(value)
            name = self.data[name_node.start_byte : name_node.end_byte].decode()
            if name[0] == "*":
                is_keywords = name[1] == "*"
                mode, mode_after_star = Mode.KEYWORD_REST if is_keywords else Mode.REST, Mode.KEYWORD_ONLY
                name = name.lstrip("* ")
            elif takes_receiver:
                bound[name] = self._receiver(function)
                takes_receiver = False
                continue
            takes_receiver = False
            held = declared
            if takes_fixtures and not mode & ~Mode.KEYWORD_ONLY and name not in given:
                fixture = self.request_fixture(name, name_node)
                held = declared if declared > NOTHING else fixture
            elif declared <= NOTHING and not mode & Mode.KEYWORD_REST:
                mode |= Mode.INFERRED
                held = self.expression(Op.PARAMETER, index, len(parameters))
                if default > NOTHING and default not in (self.string, self.number):
                    held = self.union((held, default))
            if mode & Mode.REST:
                held = self.library_instance("Sequence", held)
            elif mode & Mode.KEYWORD_REST:
                held = self.library_instance("dict", self.string, held)
            bound[name] = held
            parameters.append((name, mode, declared))
        function.parameters = tuple(parameters)
        if function.name == "__new__" and is_method and parameters:
            bound[parameters[0][0]] = self.expression(Op.TYPE_OF, self.self_type)
        return bound

    def _receiver(self, method: Definition) -> int:
        return (
            self.expression(Op.TYPE_OF, self.self_type) if method.flags & Flag.CLASS_BOUND else self.self_type
        )

    def _join_test_run(self, index: int, node: Node, decorators: list[str]) -> None:
        """Tie a test or fixture to what the runner calls around it."""
        function = self.definitions[index]
        itself = self.expression(Op.DEFINITION, index)
        if function.flags & Flag.TEST:
            self.use(self.expression(Op.NAME, AUTOUSE, self.scope), Use.MENTION, node)
            return
        decorator = next((text for text in decorators if text.partition("(")[0].endswith("fixture")), None)
        if decorator is not None:
            renamed = _FIXTURE_NAME.search(decorator)
            name = renamed[1] if renamed else function.name
            self.bind(self.scope, FIXTURE + name, itself)
            if not self.scope and not self.path.endswith("conftest.py"):
                self.provides.append((index, FIXTURE + name))
            if not re.search(r"autouse\s*=\s*True", decorator):
                return
            function.flags |= Flag.AUTOUSE
        if decorator is None and self.scope:
            self.uses += (self.scope, itself, Use.REFERENCE, function.line)
        else:
            self.bind(self.scope, AUTOUSE, itself)

    def read_bodies(self, final: Locals) -> None:
        """Read the functions of the scope that just ended; `final` is what its locals ended as."""
        bodies, self.bodies = self.bodies, []
        for body in bodies:
            if final:
                self.merge_locals([body.closure, final])
            self.locals = body.closure | body.parameters
            self.owner = self.scope = body.function
            self.class_ = body.class_
            self.self_type = self.expression(Op.SELF, body.class_) if body.class_ else UNKNOWN
            self.in_function = True
            self.globals, self.declared, self.sources, self.returns, self.yields = set(), {}, {}, [], []
            self.abandoned = []
            self.read_children(body.node)
            self.definitions[body.function].value = self._result(body)
            if self.bodies:
                self.read_bodies(reduce(or_, reversed(self.abandoned), {}) | self.locals)

    def _result(self, body: _Body) -> int:
        declared = body.declared_result
        if not self.yields:
            return declared if declared != UNKNOWN else self.union(self.returns)
        yielded = self.union(self.yields)
        if self.expressions[declared][0] == Op.INSTANCE and self.expressions[declared][2]:
            yielded = self.expressions[declared][2][0]
        if "fixture" in body.decorators:
            return yielded
        is_manager = any(name.endswith("contextmanager") for name in body.decorators)
        return self.library_instance("ContextManager" if is_manager else "Iterator", yielded)
