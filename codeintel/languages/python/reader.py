"""The state of reading one Python file."""

from dataclasses import dataclass
from functools import cache
from typing import Final

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.python.names import is_conftest
from codeintel.languages.reader import Handlers, Locals, Reader, kind_id
from codeintel.linking.language import Idioms
from codeintel.model.facts import NOTHING, OP, UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Mark

STAR: Final = ord("*")

# A dotted name: its root, the local that this was, its expression, the receivers that it uses, its last name.
Chain = tuple[str, int | None, int, list[int], str]


@dataclass(slots=True)
class Body:
    """A function's body, read once the scope around it is complete."""

    function: int
    node: Node
    closure: Locals
    parameters: Locals
    class_: int
    declared_result: int
    decorators: list[str]


def parts_of(node: Node) -> list[Node]:
    """The children that are neither punctuation nor comments."""
    return [child for child in node.named_children if not child.is_extra]


@cache
def _field_ids(grammar: Grammar) -> dict[str, int]:
    """Finding a child by its field's name takes several times as long."""
    return {grammar.field_name_for_id(each) or "": each for each in range(1, grammar.field_count + 1)}


def privacy(name: str) -> int:
    return Flag.PRIVATE if name[:1] == "_" and not (name[:2] == name[-2:] == "__") else 0


class PythonReader(Reader):
    """A local holds whatever was last assigned to it, on each way through the code."""

    __slots__ = (
        *("identifier", "attribute", "keyword_argument", "extras", "splats", "argument_list"),
        *("chains", "plain_strings", "string", "number", "symbols", "class_", "yields", "instance_checks"),
        *("grammar", "self_type", "annotation", "has_getattr", "scope", "in_function", "globals", "declared"),
        *("sources", "variables", "nonlocals", "stored", "type_variables", "stars", "shadowable", "exports"),
        *("all_is_known", "returns", "abandoned", "with_prefix", "has_left", "is_test", "closure", "methods"),
        *("bodies", "overloads", "idioms", "lookups", "assigned", "reassigned", "texts", "embedded"),
        *("looks_ahead", "is_conftest", "fields", "modules", "outer_names", "library_classes"),
        "helper_classes",
    )

    def __init__(self, path: str, data: bytes, grammar: Grammar, handlers: Handlers, idioms: Idioms) -> None:
        super().__init__(path, data, grammar, handlers)
        self.identifier = kind_id(grammar, "identifier")
        self.attribute = kind_id(grammar, "attribute")
        self.keyword_argument = kind_id(grammar, "keyword_argument")
        self.extras = {kind_id(grammar, kind) for kind in ("comment", "line_continuation")}
        self.splats = {kind_id(grammar, kind) for kind in ("list_splat", "dictionary_splat")}
        self.argument_list = kind_id(grammar, "argument_list")
        self.chains: dict[bytes, Chain] = {}  # most attributes repeat, and text is cheaper than nodes
        self.plain_strings: set[bytes] = set()  # those that say nothing new when read again
        self.fields = _field_ids(grammar)
        self.modules: set[str] = set()  # the first names of what import statements name
        self.outer_names: dict[str, int] = {}  # the expressions of names that are not local
        self.library_classes: dict[str, int] = {}
        self.string = self.library_instance("str")
        self.number = self.last_plain = self.library_instance("int")
        self.symbols: set[int] = set()  # expressions that a local name holds but that are definitions
        self.class_ = 0  # the class whose method is being read
        self.yields: list[int] = []
        self.instance_checks = 0
        self.grammar = grammar
        self.self_type = UNKNOWN  # what `Self` means here
        self.annotation = kind_id(grammar, "type")
        self.has_getattr = b"getattr" in data
        self.scope = 0  # the module, class or function whose body is being read
        self.in_function = False
        self.globals: set[str] = set()  # the names that this function declares `global`
        self.declared: dict[str, int] = {}  # this function's annotated locals
        self.sources: dict[str, Node] = {}  # what this function last assigned to each local
        self.variables: dict[tuple[int, str], int] = {}  # definitions, by holder and name
        self.nonlocals: set[str] = set()  # names that some nested function assigns
        self.stored: set[str] = set()  # members assigned on objects other than `self`
        self.type_variables: set[str] = set()
        self.stars: list[int] = []
        self.shadowable: set[str] = set()  # module names that a star import may also bind
        self.exports: set[str] = set()
        self.all_is_known: bool | None = None
        self.returns: list[int] = []
        self.abandoned: list[Locals] = []  # this function's locals, wherever it left early
        self.with_prefix = "__"  # of the methods that the `with` being read calls
        self.has_left = False  # the block being read has returned or raised
        self.is_test = is_test_path(path)
        self.helper_classes: set[int] = set()  # in a test file, those whose methods can't be tests
        self.is_conftest = is_conftest(path)
        self.looks_ahead = False  # this function has code that may name a local before it is bound
        self.closure: Locals = {}  # what functions in the class being read can see
        self.methods: dict[int, list[int]] = {}  # by class
        self.bodies: list[Body] = []
        self.overloads: dict[tuple[int, str], int] = {}
        self.idioms = idioms
        # Those by a computed name: the owner, the line, the text of `getattr`'s receiver, and the result.
        self.lookups: list[tuple[int, int, str, int]] = []
        self.assigned: dict[int, set[str]] = {}  # by class, the attributes that its methods set
        self.reassigned: set[str] = set()  # module names that more than one statement may set
        self.texts: list[bytes] = []  # the strings that are no names, and so may hold code
        self.embedded: list[bytes] = []  # text that is known to be code

    def meaning(self, name: str) -> str:
        """What a framework takes the name for, or else the name itself."""
        return self.idioms.meanings.get(name, name)

    def library_instance(self, name: str, *arguments: int) -> int:
        class_ = self.library_classes.get(name)
        if class_ is None:
            class_ = self.library_classes[name] = self.expression(Op.LIBRARY, name)
        return self.expression(Op.INSTANCE, class_, arguments)

    def starts_from(self, name: str) -> bool:
        """Whether it is a global that the file uses, or the first name of a module."""
        return (
            name in self.modules
            or (Op.NAME, name, 0, 0) in self._indexes
            or (Op.IMPORT, name, 0, 0) in self._indexes
        )

    def sign(self, definition: int, text: str) -> None:
        self.marks.append((definition, Mark.SIGN, text, self.definitions[definition].line))

    def either(self, one: int, other: int) -> int:
        both = self.union((one, other))
        if both > NOTHING and (one in self.symbols or other in self.symbols):
            self.symbols.add(both)
        return both

    def name(self, name: str) -> int:
        local = self.locals.get(name)
        return self.expression(Op.NAME, name) if local is None else local

    def constant(self, node: Node) -> str | None:
        """The text of a plain string."""
        if node.type != "string" or node.child_count != 3:
            return None
        content = node.children[1]
        return self.text(content) if content.type == "string_content" else None

    def is_literal(self, index: int) -> bool:
        """Whether it is an instance of one of the library's classes, whose members are none of ours."""
        op, class_, _, _ = self.expressions[index]
        return op == Op.INSTANCE and self.expressions[class_][OP] == Op.LIBRARY

    def implicit(self, receiver: int, method: str, node: Node) -> int:
        """A call that the syntax makes; returns its result."""
        if receiver <= NOTHING:
            return UNKNOWN
        callee = self.member(receiver, method)
        if not self.is_literal(receiver):
            self.use(callee, Use.IMPLICIT, node)
        return self.expression(Op.CALL, callee, (), ())

    def enter(self, manager: int, prefix: str, node: Node) -> int:
        """What a context manager gives. `prefix` is that of its methods' names: `__` or `__a`."""
        entered = self.implicit(manager, f"{prefix}enter__", node)
        self.implicit(manager, f"{prefix}exit__", node)
        return entered

    def element(self, iterable: int, node: Node, is_async: bool = False) -> int:
        iterator = self.implicit(iterable, "__aiter__" if is_async else "__iter__", node)
        return self.implicit(iterator, "__anext__" if is_async else "__next__", node)

    def variable(self, holder: int, name: str, kind: str, node: Node, name_node: Node | None = None) -> int:
        index = self.variables.get((holder, name))
        if index is None:
            index = self.define(name, kind, holder, node, name_node, privacy(name) | Flag.INFERRED)
            self.variables[holder, name] = index
            self.definitions[index].value = NOTHING
            self.bind_definition(index)
            if holder == 0 and self.stars:
                self.shadowable.add(name)
        return index

    def hold(self, variable: int, value: int, declared: bool = False) -> None:
        definition = self.definitions[variable]
        if declared:
            definition.flags &= ~Flag.INFERRED
            definition.value = value
        elif definition.flags & Flag.INFERRED:
            definition.value = self.union((definition.value, value))

    def bind_name(self, name: str, value: int) -> None:
        """Bind a definition or an import."""
        if self.scope:
            self.symbols.add(value)
            self.locals[name] = value
        if name in self.globals:
            self.bind(0, name, value)
        elif not self.in_function:
            self.bind(self.scope, name, value)

    def type_variable(self, name: str, bound: int) -> int:
        return self.expression(Op.TYPE_OF, self.expression(Op.GENERIC, name, bound))

    def bind_late(self, names: Locals, first_use: int) -> None:
        """Annotations and lambdas are evaluated late, so they may name what is only bound below them."""
        late = {
            early: value if value in self.symbols else UNKNOWN
            for name, value in names.items()
            if (early := self._indexes.get((Op.NAME, name, 0, 0))) is not None
        }
        uses = self.uses
        for at in range(first_use + 1, len(uses), 4) if late else ():
            op, callee, arguments, keywords = self.expressions[uses[at]]
            if op == Op.CALL and callee in late:
                uses[at] = self.call(late[callee], arguments, keywords)
            else:
                uses[at] = late.get(uses[at], uses[at])

    def carry_round(self, entering: Locals, first_use: int) -> None:
        """A name that a loop reads above its first assignment is the local, not the module's."""
        for name in [name for name in self.locals if name not in entering]:
            early = self._indexes.get((Op.NAME, name, 0, 0))
            if early is not None:
                entering[name] = early
                for at in range(first_use, len(self.uses), 4):
                    if self.uses[at + 1] == early:
                        self.uses[at + 1] = UNKNOWN
