"""An expression in any language, as a rule sees it. Nothing is looked at until it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Final, ParamSpec, TypeVar

from codeintel.linking.values import EXTERNAL, FOREIGN, FOREIGN_MEMBER, INSTANCE, RECEIVER_CLASS, UNKNOWN_ATOM
from codeintel.resources import following, scopes
from codeintel.resources.definitions import Defined
from codeintel.resources.files import TRANSPARENT, Meaning, SourceFile
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import OTHER, SPREAD, Form, How, Shape, children
from codeintel.resources.texts import GIVEN, marked_texts, plain
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from tree_sitter import Node

# The call that is running each function, by the function's file and first byte.
Arguments = Mapping[tuple[int, int], "Expression"]
Rest = ParamSpec("Rest")
Item = TypeVar("Item")

_MAX_DEPTH: Final = 24
_MAX_STEPS: Final = 1500  # of those below `_SHALLOW`, where the ways multiply
_SHALLOW: Final = 4
_MAX_VISITS: Final = 200  # to one place; a value that is built up under n conditions has 2**n ways to it
_MAX_CHAIN: Final = 6


class Inquiry:
    """One run of a rule's action: it limits the work, and notes whose parameters the answer depends on."""

    def __init__(self, site: tuple[int, int] = (0, 0), function: Node | None = None) -> None:
        self.site = site  # a module, and a byte in it
        self.function = function  # one with no name, whose callers are known all the same
        self.touched: Node | None = None  # the last function round the site whose parameter was met
        self.wrapper: Node | None = None
        self.moves = False  # whether the findings belong to the wrapper's callers
        self.known: dict[object, Any] = {}
        self._depth = self._steps = 0
        self._visits: dict[int, int] = {}

    def may_visit(self, node: Node) -> bool:
        self._visits[node.id] = visits = self._visits.get(node.id, 0) + 1
        return visits <= _MAX_VISITS

    def ask_callers(self, *, moves: bool) -> None:
        self.wrapper = self.touched
        self.moves |= moves

    def enter(self) -> bool:
        is_deep = self._depth >= _SHALLOW
        self._steps += is_deep
        if self._depth >= _MAX_DEPTH or (is_deep and self._steps > _MAX_STEPS):
            return False
        self._depth += 1
        return True

    def leave(self) -> None:
        self._depth -= 1


def once(
    follow: Callable[Concatenate[Expression, Rest], list[Item]],
) -> Callable[Concatenate[Expression, Rest], list[Item]]:
    """For a function that calls itself on each value of a variable.

    Each `if x: rows = rows.filter()` doubles the ways to the first value, but adds only one expression.
    """

    @wraps(follow)
    def remembering(expression: Expression, /, *rest: Rest.args, **named: Rest.kwargs) -> list[Item]:
        known, key = expression.inquiry.known, (follow, expression.identity(), *rest, *named.items())
        if key not in known:
            known[key] = follow(expression, *rest, **named)
        found: list[Item] = known[key]
        return found

    return remembering


class Expression:
    __slots__ = (
        "_name",
        "_parts",
        "_receiver",
        "added",
        "arguments",
        "file",
        "form",
        "inquiry",
        "is_certain",
        "node",
        "parameter_of",
        "shape",
    )

    def __init__(
        self,
        file: SourceFile,
        node: Node,
        inquiry: Inquiry,
        arguments: Arguments | None = None,
        form: Form | None = None,
    ) -> None:
        self.file = file
        self.node = node
        self.form = form or file.form(node)
        self.shape = self.form.shape
        self.inquiry = inquiry
        self.arguments = arguments or {}
        self.added = ""  # a `How`, if it is not a variable's value but is added to that
        self.is_certain = True  # that it is added
        self.parameter_of: Node | None = None  # a function, if it is whatever that is given
        self._name: str | None = None
        self._parts: list[tuple[str | None, Expression]] | None = None
        self._receiver: Expression | None = None

    def __repr__(self) -> str:
        return f"<{self.shape} {self.source:.60} at {self.file.path}:{self.line}>"

    # What is written

    @property
    def name(self) -> str:
        """Of a name, a member or a call; else empty."""
        if self._name is None:
            self._name = self.file.text(self.form.name) if self.form.name else ""
        return self._name

    @property
    def source(self) -> str:
        return self.file.text(self.node)

    @property
    def line(self) -> int:
        return (self.form.name or self.node).start_point[0] + 1

    @property
    def owner(self) -> Defined:
        """The definition that it stands in. For a decorator, that is what it decorates."""
        return self.file.owner(self.node.start_byte)

    @property
    def place(self) -> tuple[int, int]:
        """A finding's first two fields."""
        return self.owner.node, self.line

    @property
    def key(self) -> str:
        """Tells this place in the source from any other."""
        return f"{self.file.path}:{self.node.start_byte}-{self.node.end_byte}"

    @property
    def receiver(self) -> Expression | None:
        if self._receiver is None and self.form.receiver:
            self._receiver = self.at(self.form.receiver)
        return self._receiver

    @property
    def callee(self) -> Expression | None:
        """Of a call, the name or the member that is called."""
        name = self.form.name
        found = (
            self.at(name.parent) if name and name.parent and self.form.receiver else name and self.at(name)
        )
        return found if found and found.shape in (Shape.NAME, Shape.MEMBER) else None

    def parts(self) -> list[tuple[str | None, Expression]]:
        """A call's arguments or a literal's items, each with its keyword or key."""
        if self._parts is None:
            self._parts = [
                (key if key is None or isinstance(key, str) else self._key_text(key), self.at(value))
                for key, value in self.form.parts
                if value is not None and not isinstance(value, str)
            ]
        return self._parts[:]

    def positional(self) -> list[Expression]:
        found: list[Expression] = []
        for key, value in self.parts():
            found += [value] if key is None else value.items() if key == SPREAD else []
        return found

    def argument(self, *where: int | str) -> Expression | None:
        """The first that is given at one of these positions, or under one of these keywords."""
        for each in where:
            if isinstance(each, int):
                found = self.positional()[each:] if each >= 0 else []
            else:
                parts = self.parts()
                found = [value for key, value in parts if key == each]
                found += [inner for key, value in parts if key == SPREAD for inner in value.entry(each)]
            if found:
                return found[0]
        return None

    def type_arguments(self) -> list[Expression]:
        """Of a call or a type, as `Order` is in `Set<Order>()`."""
        name = self.form.name
        listed = name.next_named_sibling if name else None
        if name and not listed and name.parent:  # Kotlin's follow the whole callee
            listed = name.parent.next_named_sibling
        is_list = listed is not None and listed.type.startswith("type_argument")
        return [self.at(each).plain() for each in children(listed)] if is_list else []

    def around(self) -> Iterator[Expression]:
        """What it stands in, innermost first, as far as that has a shape."""
        for node in self.file.ancestors(self.node):
            if self.file.form(node).shape not in TRANSPARENT:
                yield self.at(node)

    def outer(self) -> Expression | None:
        """The member, index or call that is taken from it, as `X` is from `env` in `env.X` and `env["X"]`."""
        parent = next(self.around(), None)
        receiver = parent.receiver if parent else None
        if not parent or not receiver or receiver.plain().node != self.node or parent.shape == Shape.FUNCTION:
            return None
        return self.at((self.file.named_by(parent.form.name) if parent.form.name else None) or parent.node)

    def is_assigned(self) -> bool:
        """Whether it is the target of an assignment, or one of several."""
        parent = next((each for each in self.around() if each.shape != Shape.ITEMS), None)
        target = parent.receiver if parent and parent.shape == Shape.ASSIGNMENT else None
        return target is not None and target.node.start_byte <= self.node.start_byte < target.node.end_byte

    def is_decorator(self) -> bool:
        kinds, parent = self.file.syntax.decorators.split(), self.node.parent
        return self.node.type in kinds or (parent is not None and parent.type in kinds)

    def plain(self) -> Expression:
        """Without parentheses, casts and the like."""
        found = self
        while found.shape == Shape.EITHER and len(found.form.parts) == 1:
            ((_, found),) = found.parts()
        return found

    # What it may be

    def texts(self, *, from_callers: bool = True) -> list[str]:
        """The strings that it may be, with a HOLE for each computed part. Never empty.

        If they depend on a parameter, the action is run again for each caller, who gets its findings.
        """
        found = marked_texts(self)
        if from_callers and any(GIVEN in text for text in found):
            self.inquiry.ask_callers(moves=True)
        return list(dict.fromkeys(map(plain, found)))

    def constant(self) -> str | None:
        """Its one text, if that is wholly known."""
        first, *others = self.texts(from_callers=False)
        return None if others or HOLE in first else first

    def origins(self) -> list[Expression]:
        """Where it comes from, past variables, fields, parameters and the repository's own functions."""
        return [each for each in self._sources() if not each.added]

    def entries(self) -> list[tuple[str | None, Expression]]:
        """The keys and values of the maps and lists that it may be, with all that is added to those."""
        found: list[tuple[str | None, Expression]] = []
        if self.inquiry.enter():
            for source in self._sources():
                if source.added == How.APPENDS:
                    found.append((None, source.at(source.node)))
                elif source.added:
                    found += source.at(source.node).entries()
                elif source.is_given():
                    found.append((None, source))  # it stands for its items too
                elif source.shape == Shape.ITEMS:
                    for key, value in source.parts():
                        found += value.entries() if key == SPREAD else [(key, value)]
                elif source.shape == Shape.SUM:
                    summed = [entry for _, value in source.parts() for entry in value.entries()]
                    # With nothing but parameters in it, it is far more often a string than a list.
                    found += summed if not all(value.parameter_of for _, value in summed) else []
            self.inquiry.leave()
        return found

    def items(self) -> list[Expression]:
        return [value for key, value in self.entries() if key is None]

    def entry(self, key: str) -> list[Expression]:
        return [value for name, value in self.entries() if name == key]

    def each(self) -> list[Expression]:
        """Its items if it is a list, and else itself."""
        return self.items() or ([] if all(o.shape == Shape.ITEMS for o in self.origins()) else [self])

    # What the linker knows

    @property
    def meaning(self) -> Meaning:
        return self.file.meaning(self.node) if self.form is self.file.form(self.node) else Meaning()

    def symbols(self) -> list[Defined]:
        """The repository's definitions that it names or calls."""
        return self.file.code.definitions(self.meaning.denoted)

    def known_symbols(self) -> list[Defined]:
        """The same, unless they are only a guess by name."""
        return [] if UNKNOWN_ATOM in self.meaning.denoted else self.symbols()

    def types(self) -> list[Defined]:
        """The repository's classes that it is, is an instance of, or holds as type arguments."""
        classes = self.file.code.classes
        return classes(self.file.held(self.meaning)) or [
            c
            for each in self.origins()
            for c in classes(each.file.held(each.meaning)) or each._declared_types()
        ]

    def _declared_types(self) -> list[Defined]:
        """Of a parameter."""
        function = scopes.definition_of(self.file, self.parameter_of) if self.parameter_of else None
        typed = zip(function.facts.parameters, function.parameter_types(), strict=False) if function else ()
        return next((types for (name, _, _), types in typed if name == self.name), [])

    def receiver_types(self) -> list[Defined]:
        """The same for its receiver, which also serves where that is a local or is not written."""
        return self.file.code.classes(self.meaning.receiver)

    @once
    def library(self, depth: int = 0) -> list[str]:
        """Its dotted names outside the repository, such as `flask.Flask.route`.

        Where no type is known it goes by what made the receiver, as in `express.Router.get`.
        """
        meaning = self.meaning
        found = [detail for tag, _, detail in meaning.denoted if tag in (EXTERNAL, FOREIGN_MEMBER)]
        if self.shape == Shape.CALL:  # of our own subclass
            found += [
                base for each in self.symbols() if each.kind == Kind.CLASS for base in each.library_bases()
            ]
        receivers = [detail for tag, _, detail in meaning.receiver if tag in (FOREIGN, FOREIGN_MEMBER)]
        is_typed = any(INSTANCE <= tag <= RECEIVER_CLASS for tag, _, _ in meaning.receiver)
        if not found and not receivers and depth < _MAX_CHAIN:
            if self.receiver and not is_typed:
                receivers = [name for each in self.receiver.origins() for name in each.library(depth + 1)]
            elif self.shape == Shape.CALL and (callee := self.form.name) and not self.receiver:
                held = (each for each in self.at(callee).origins() if each.node != callee)
                found = [name for each in held for name in each.library(depth + 1)]
        return list(dict.fromkeys([*found, *(f"{each}.{self.name}" for each in receivers)]))

    # For following

    def identity(self) -> tuple[object, ...]:
        """Equal for two that can only be followed to the same values."""
        calls = (call.identity() for call in self.arguments.values())
        return (self.node, self.shape, self.name, self.parameter_of, self.added, *calls)

    def step(self) -> list[Expression] | None:
        return None if self.parameter_of or not self.inquiry.may_visit(self.node) else following.step(self)

    def at(
        self, node: Node, file: SourceFile | None = None, arguments: Arguments | None = None
    ) -> Expression:
        return Expression(
            file or self.file, node, self.inquiry, self.arguments if arguments is None else arguments
        )

    def is_given(self) -> bool:
        """Whether it is a parameter of a named function round the site, whose callers can say what it is."""
        function, (module, position) = self.parameter_of, self.inquiry.site
        if (
            not function
            or module != self.file.module
            or not function.start_byte <= position < function.end_byte
        ):
            return False
        if function != self.inquiry.function and not scopes.definition_of(self.file, function):
            return False
        self.inquiry.touched = function
        return True

    def unknown(self, parameter_of: Node | None = None) -> Expression:
        found = self._as(OTHER)
        found.parameter_of, found._name = parameter_of, self.name
        return found

    def nothing(self) -> Expression:
        return self._as(Form(Shape.NOTHING))

    def rest(self, position: int) -> Expression:
        """A call's arguments from this one on, and its keywords."""
        parts = self.form.parts
        return self._as(
            Form(Shape.ITEMS, parts=[p for at, p in enumerate(parts) if p[0] or at >= position >= 0])
        )

    def member_named(self, name: str | int) -> Expression:
        found = self._as(Form(Shape.MEMBER, None, self.node))
        found._name = str(name)
        return found

    def _as(self, form: Form) -> Expression:
        return Expression(self.file, self.node, self.inquiry, self.arguments, form)

    def _sources(self) -> list[Expression]:
        if self.added or not self.inquiry.enter():
            return [self]
        values = self.step()
        found = [self] if values is None else [source for each in values for source in each._sources()]
        self.inquiry.leave()
        return found

    def _key_text(self, key: Node) -> str:
        is_word = self.file.form(key).shape in (Shape.NAME, Shape.OTHER)
        return self.file.text(key) if is_word else self.at(key).texts(from_callers=False)[0]
