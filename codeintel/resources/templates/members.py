"""Whose members a template reads.

A variable's classes come from its declaration, from the code that renders the template, or else from its own
name. A member's classes are those that its declaration names, so a collection stands for its elements.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple, TypeVar

from codeintel.languages import family_of
from codeintel.resources.joining import Join
from codeintel.resources.templates.findings import SCOPE, SELF, Chain, Given, TemplateFile
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import distances

T = TypeVar("T")
_MAX_DEPTH: Final = 30  # of variables that are bound to one another, and of includes
_GETTERS: Final = {"jvm": ("get", "is")}


class _Value(NamedTuple):
    classes: tuple[Symbol, ...] = ()
    is_guess: bool = False


def nearest(found: Mapping[T, str], path: str) -> list[T]:
    """Of things with their paths, those that share most folders with this one."""
    if len(found) < 2:
        return list(found)
    shared = {each: posixpath.commonpath([own.lstrip("/"), path]) for each, own in found.items()}
    return [each for each in found if shared[each] == max(shared.values())]


def link_members(joined: Join, users: Mapping[int, Sequence[int]]) -> None:
    """`users` gives the code that renders each template, and the templates that include it."""
    for family in sorted({each.family for each in joined.findings(TemplateFile) if each.family}):
        templates = [each for each in joined.findings(TemplateFile) if each.family == family]
        members = _Members(joined, users, templates, family)
        for template in templates:
            for chain, line in template.reads:
                members.follow(template, chain, line)
            for (class_, method), line in template.actions:
                members.link_action(template, class_, method, line)


class _Members:
    def __init__(
        self, joined: Join, users: Mapping[int, Sequence[int]], templates: list[TemplateFile], family: str
    ) -> None:
        self._joined, self._graph, self._users = joined, joined.graph, users
        self._templates = {each.node: each for each in templates}
        self._getters = _GETTERS.get(family, ())
        self._given: dict[tuple[int, str], list[int]] = defaultdict(list)
        for each in joined.findings(Given):
            self._given[each.node, each.variable] += each.classes
        self._symbols = self._graph.symbols({node for nodes in self._given.values() for node in nodes})
        words = {name for each in templates for chain, _ in (*each.reads, *each.actions) for name in chain}
        words |= {name for each in templates for _, name in each.types}
        names = {name for word in words for name in (*self._spellings(word), *_class_names(word))}
        self._classes: dict[str, list[Symbol]] = defaultdict(list)
        self._members: dict[str, dict[tuple[str, str], list[Symbol]]] = defaultdict(dict)  # by name and class
        for symbol in self._graph.named(*names):
            if family_of(symbol.language) == family and not (
                symbol.flags & Flag.LOCAL or symbol.in_test_file
            ):
                self._add(symbol)
        self._variables: dict[tuple[int, str], _Value] = {}
        self._depth = 0
        self._lineage = cache(self._find_lineage)
        self._held = cache(self._find_held)

    def _add(self, symbol: Symbol) -> None:
        """A class's members may be in any file of its folder."""
        if symbol.kind == Kind.CLASS:
            self._classes[symbol.name].append(symbol)
        if (owner := symbol.qualname.rpartition(".")[0]) and not symbol.flags & Flag.CONSTRUCTOR:
            self._members[symbol.name].setdefault((posixpath.dirname(symbol.path), owner), []).append(symbol)

    def follow(self, template: TemplateFile, chain: Chain, line: int = 0) -> _Value:
        """With a line, it links each member on the way."""
        root, *names = chain
        value = self._variable(template, SELF if root == SCOPE else root)
        if root in (SELF, SCOPE) and names and not any(self._named(each, names[0]) for each in value.classes):
            variable = self._variable(template, names[0])
            if root == SCOPE and line and names[0][0].isupper():
                self._link(template, value, names[0], line)  # so that it is unmet
                self._link_class(template, names[0], line)
            elif line and (variable.is_guess or not variable.classes):
                self._link(template, value, names[0], line)
            value, names = variable, names[1:]
        for name in names:
            found = self._link(template, value, name, line)
            held = tuple(dict.fromkeys(each for member in found for each in self._held(member)))
            # What is no member of the elements may be one of their collection, such as `first`.
            rest = self._guess(template, name).classes or (() if found else value.classes)
            value = _Value(held, value.is_guess) if held else _Value(rest, True)
        return value

    def _link(self, template: TemplateFile, value: _Value, name: str, line: int) -> list[Symbol]:
        found = {each: self._named(each, name) for each in value.classes}
        members = [member for each in found.values() for member in each]
        for class_, own in found.items() if line else ():
            key, targets = f"{class_.qualname}.{name}", [each.node for each in own]
            self._joined.use(template.node, line, key, targets, likely=value.is_guess)
        for spelling in self._spellings(name) if line and not members else ():
            if spelling in self._members:
                self._joined.result.unresolved.setdefault((template.node, spelling), line)
        return members

    def link_action(self, template: TemplateFile, class_: str, method: str, line: int) -> None:
        """A page that links to a handler does not run it, so it depends on the handler's routes alone."""
        found = [
            member.node for each in self._called(template, class_) for member in self._named(each, method)
        ]
        self._joined.use(template.node, line, f"{class_}.{method}", found, EdgeKind.LINKS)

    def _link_class(self, template: TemplateFile, name: str, line: int) -> None:
        is_variable = any(variable == name != type_ for variable, type_ in template.types)
        found = [] if is_variable else self._called(template, name)
        self._joined.use(template.node, line, name, [each.node for each in found], likely=len(found) > 1)

    def _variable(self, template: TemplateFile, name: str) -> _Value:
        known = self._known(template, name)
        return known if known.classes else self._guess(template, name)

    def _known(self, template: TemplateFile, name: str) -> _Value:
        if (key := (template.node, name)) not in self._variables and self._depth < _MAX_DEPTH:
            self._variables[key] = _Value()  # for a variable that is bound to itself
            self._depth += 1
            values = [each for each in self._sources(template, name) if each.classes]
            self._depth -= 1
            classes = sorted({class_ for each in values for class_ in each.classes}, key=lambda each: each.id)
            self._variables[key] = _Value(tuple(classes), all(each.is_guess for each in values))
        return self._variables.get(key, _Value())

    def _sources(self, template: TemplateFile, name: str) -> Iterable[_Value]:
        own = [_Value(tuple(self._called(template, each))) for held, each in template.types if held == name]
        own += [self.follow(template, chain) for held, chain in template.bindings if held == name]
        yield from own
        for user in self._users.get(template.node, ()):
            given = self._given.get((user, name), ())
            yield _Value(tuple(self._symbols[node] for node in given if node in self._symbols))
            if user in self._templates and not own and not template.types and name != SELF:
                yield self._known(self._templates[user], name)

    def _guess(self, template: TemplateFile, name: str) -> _Value:
        if name[0].isupper() and name in self._classes and template.types:
            return _Value(tuple(found := self._called(template, name)), len(found) > 1)
        return _Value(
            tuple(each for word in _class_names(name) for each in self._called(template, word)), True
        )

    def _called(self, template: TemplateFile, name: str) -> list[Symbol]:
        return nearest({each: each.path for each in self._classes.get(name, ())}, template.path)

    def _named(self, class_: Symbol, name: str) -> list[Symbol]:
        """The members of this name, own or inherited."""
        for spelling in self._spellings(name):
            for owner in self._lineage(class_) if spelling in self._members else ():
                if found := self._members[spelling].get(owner):
                    return found
        return []

    def _spellings(self, name: str) -> list[str]:
        shown = re.fullmatch(r"get_(\w+)_display", name)  # Django makes it for a field with choices
        return [
            *(each + name[0].upper() + name[1:] for each in self._getters),
            name,
            *(shown.groups() if shown else ()),
        ]

    def _find_lineage(self, class_: Symbol) -> list[tuple[str, str]]:
        steps = distances(
            [class_.node], lambda level: (base for _, base in self._graph.used_by(level, [EdgeKind.INHERITS]))
        )
        classes = self._graph.symbols(steps).values() if len(steps) > 1 else [class_]
        ordered = sorted(classes, key=lambda each: (steps[each.node], each.id))
        return [(posixpath.dirname(each.path), each.qualname) for each in ordered]

    def _find_held(self, member: Symbol) -> list[Symbol]:
        edges = self._graph.edges_from([member.node], [EdgeKind.REFERENCES, EdgeKind.CALLS])
        named = [each.target for each in edges if member.kind == Kind.FIELD or each.line == member.line]
        found = (
            [member] if member.kind == Kind.CLASS else self._graph.symbols(named).values() if named else ()
        )
        return sorted((each for each in found if each.kind == Kind.CLASS), key=lambda each: each.id)


@cache
def _class_names(variable: str) -> tuple[str, ...]:
    """`OrderLine`, for `order_line`, `orderLines` or `order_line_list`."""
    stem = re.sub(r"_(set|list)$|List$", "", variable)
    name = "".join(word[:1].upper() + word[1:] for word in stem.split("_"))
    return tuple(dict.fromkeys([name, re.sub(r"ies$", "y", name).removesuffix("s")]))
