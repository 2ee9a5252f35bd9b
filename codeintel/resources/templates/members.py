"""Whose members a template reads.

A variable's classes come from its declaration, from the code that renders the template, or else from its own
name. A member's classes are those that its declaration names, so a collection stands for its elements.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple

from codeintel.languages import family_of
from codeintel.resources.joining import Join
from codeintel.resources.templates.findings import SCOPE, SELF, Chain, Given, TemplateFile
from codeintel.resources.templates.visibility import DotNet, nearest
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import distances

_MAX_DEPTH: Final = 30  # of variables that are bound to one another, and of includes
_GETTERS: Final = {"jvm": ("get", "is")}


class _Value(NamedTuple):
    classes: tuple[Symbol, ...] = ()
    is_guess: bool = False


_NOTHING: Final = _Value()


def link_members(joined: Join, users: Mapping[int, Sequence[int]]) -> None:
    """`users` gives the code that renders each template, and the templates that include it."""
    for family in sorted({each.family for each in joined.findings(TemplateFile) if each.family}):
        templates = [each for each in joined.findings(TemplateFile) if each.family == family]
        reader = _Reader(joined, users, templates, _Classes(joined, templates, family))
        for template in templates:
            for chain, line in template.reads:
                reader.follow(template, chain, line)
            for (class_, method), line in template.actions:
                reader.link_action(template, class_, method, line)


class _Classes:
    """The classes and members of one family of languages that its templates may name."""

    def __init__(self, joined: Join, templates: Sequence[TemplateFile], family: str) -> None:
        self._graph = joined.graph
        self._getters = _GETTERS.get(family, ())
        self._dotnet = DotNet(self._graph) if family == "csharp" else None
        self.spellings = cache(self._spellings)
        self.held_by = cache(self._held_by)
        self._lineage = cache(self._find_lineage)
        words = {name for each in templates for chain, _ in (*each.reads, *each.actions) for name in chain}
        words |= {name for each in templates for _, name in each.types}
        self._classes: dict[str, list[Symbol]] = defaultdict(list)
        # By name, then by folder and class: a class's members may be in any file of its folder.
        self.members: dict[str, dict[tuple[str, str], list[Symbol]]] = defaultdict(dict)
        for symbol in self._graph.named(*{n for w in words for n in (*self.spellings(w), *_class_names(w))}):
            if family_of(symbol.language) != family or symbol.flags & Flag.LOCAL or symbol.in_test_file:
                continue
            if symbol.kind == Kind.CLASS:
                self._classes[symbol.name].append(symbol)
            if (owner := symbol.qualname.rpartition(".")[0]) and not symbol.flags & Flag.CONSTRUCTOR:
                self.members[symbol.name].setdefault((symbol.path.rpartition("/")[0], owner), []).append(
                    symbol
                )

    def called(self, name: str, template: TemplateFile, namespaces: Sequence[str]) -> list[Symbol]:
        found: Sequence[Symbol] = self._classes.get(name, ())
        if found and self._dotnet:
            found = self._dotnet.visible(found, template.path, namespaces)
        return nearest({each: each.path for each in found}, template.path) if found else []

    def member(self, class_: Symbol, name: str) -> list[Symbol]:
        """Its own or inherited."""
        for spelling in self.spellings(name):
            for owner in self._lineage(class_) if spelling in self.members else ():
                if found := self.members[spelling].get(owner):
                    return found
        return []

    def _spellings(self, name: str) -> list[str]:
        getters = [each + name[0].upper() + name[1:] for each in self._getters]
        return [*getters, name, *re.findall(r"^get_(\w+)_display$", name)]  # Django adds that for a field

    def _find_lineage(self, class_: Symbol) -> list[tuple[str, str]]:
        graph = self._graph
        steps = distances(
            [class_.node], lambda level: (b for _, b in graph.used_by(level, [EdgeKind.INHERITS]))
        )
        classes = graph.symbols(steps).values() if len(steps) > 1 else [class_]
        ordered = sorted(classes, key=lambda each: (steps[each.node], each.id))
        return [(posixpath.dirname(each.path), each.qualname) for each in ordered]

    def _held_by(self, member: Symbol) -> list[Symbol]:
        if member.kind == Kind.CLASS:
            return [member]
        edges = self._graph.edges_from([member.node], [EdgeKind.REFERENCES, EdgeKind.CALLS])
        named = [each.target for each in edges if member.kind == Kind.FIELD or each.line == member.line]
        found = self._graph.symbols(named).values() if named else ()
        return sorted((each for each in found if each.kind == Kind.CLASS), key=lambda each: each.id)


class _Reader:
    def __init__(
        self,
        joined: Join,
        users: Mapping[int, Sequence[int]],
        templates: list[TemplateFile],
        classes: _Classes,
    ) -> None:
        self._joined, self._users, self._classes = joined, users, classes
        self._templates = {each.node: each for each in templates}
        self._namespaces = {each.node: list(each.namespaces) for each in templates}
        for each in (each for each in templates if each.namespaces and "/_" in f"/{each.path}"):
            for user in users.get(each.node, ()):  # a file of imports opens them for its users
                self._namespaces.get(user, []).extend(each.namespaces)
        symbols = joined.graph.symbols({node for each in joined.findings(Given) for node in each.classes})
        self._ever_given = symbols.keys()
        self._given: dict[tuple[int, str], list[Symbol]] = defaultdict(list)
        for given in joined.findings(Given):
            self._given[given.node, given.variable] += filter(None, map(symbols.get, given.classes))
        self._variables: dict[tuple[int, str], _Value] = {}
        self._depth = 0

    def follow(self, template: TemplateFile, chain: Chain, line: int = 0) -> _Value:
        """With a line, it links each member on the way, and its result means nothing."""
        root, *names = chain
        if line and not names:
            return _NOTHING
        value = self._variable(template, SELF if root == SCOPE else root)
        if (
            root in (SELF, SCOPE)
            and names
            and not any(self._classes.member(c, names[0]) for c in value.classes)
        ):
            name = names.pop(0)
            own, value = value, self._variable(template, name)
            if line and (name[0].isupper() if root == SCOPE else value.is_guess):
                self._link(template, own, name, line)
            if line and root == SCOPE and not any(held == name != type_ for held, type_ in template.types):
                found = self._called(template, name)
                self._joined.use(
                    template.node, line, name, [c.node for c in found.classes], likely=found.is_guess
                )
        for left, name in enumerate(names, 1 - len(names)):
            members = self._link(template, value, name, line)
            if left or not line:
                held = tuple(dict.fromkeys(c for member in members for c in self._classes.held_by(member)))
                # What is no member of the elements may be one of their collection, such as `first`.
                rest = () if members else value.classes
                value = (
                    _Value(held, value.is_guess)
                    if held
                    else _Value(self._guess(template, name).classes or rest, True)
                )
        return value

    def link_action(self, template: TemplateFile, class_: str, method: str, line: int) -> None:
        """A page that links to a handler does not run it."""
        classes = self._called(template, class_).classes
        found = [member.node for each in classes for member in self._classes.member(each, method)]
        result = self._joined.result
        routes = [
            route for route, handler, _, _ in result.edges if handler in found and route in result.nodes
        ]
        self._joined.use(template.node, line, f"{class_}.{method}", routes or found, EdgeKind.LINKS)

    def _link(self, template: TemplateFile, value: _Value, name: str, line: int) -> list[Symbol]:
        members: list[Symbol] = []
        for class_ in value.classes:
            members += (own := self._classes.member(class_, name))
            if line:
                key, targets = f"{class_.qualname}.{name}", [each.node for each in own]
                self._joined.use(template.node, line, key, targets, likely=value.is_guess or len(own) > 1)
        for spelling in self._classes.spellings(name) if line and not members else ():
            if spelling in self._classes.members:
                self._joined.result.unresolved.setdefault((template.node, spelling), line)
        return members

    def _variable(self, template: TemplateFile, name: str) -> _Value:
        known = self._known(template, name)
        return known if known.classes else self._guess(template, name)

    def _known(self, template: TemplateFile, name: str) -> _Value:
        if (key := (template.node, name)) not in self._variables and self._depth < _MAX_DEPTH:
            self._variables[key] = _NOTHING  # for a variable that is bound to itself
            self._depth += 1
            if values := [each for each in self._sources(template, name) if each.classes]:
                classes = sorted({class_ for each in values for class_ in each.classes}, key=lambda c: c.id)
                self._variables[key] = _Value(tuple(classes), all(each.is_guess for each in values))
            self._depth -= 1
        return self._variables.get(key, _NOTHING)

    def _sources(self, template: TemplateFile, name: str) -> Iterable[_Value]:
        own = [self._called(template, each) for held, each in template.types if held == name]
        own += [self.follow(template, chain) for held, chain in template.bindings if held == name]
        yield from own
        is_handed_on = not own and not template.types and name != SELF
        for user in self._users.get(template.node, ()):
            if (user, name) in self._given:
                yield _Value(tuple(self._given[user, name]))
            elif is_handed_on and user in self._templates:
                yield self._known(self._templates[user], name)

    def _guess(self, template: TemplateFile, name: str) -> _Value:
        if template.types and (static := self._called(template, name)).classes:
            return static
        found = [each for word in _class_names(name) for each in self._called(template, word).classes]
        # Of namesakes, it is more likely what templates are seen to be given, or else a model.
        given = [each for each in found if each.node in self._ever_given]
        return _Value(tuple(given or [each for each in found if "model" in each.path.lower()] or found), True)

    def _called(self, template: TemplateFile, name: str) -> _Value:
        found = self._classes.called(name, template, self._namespaces[template.node])
        return _Value(tuple(found), len(found) > 1) if found else _NOTHING


@cache
def _class_names(variable: str) -> tuple[str, ...]:
    """`OrderLine`, for `order_line`, `orderLines` or `order_line_list`."""
    stem = variable.removesuffix("_set").removesuffix("_list").removesuffix("List")
    name = "".join(word[:1].upper() + word[1:] for word in stem.split("_"))
    singular = f"{name[:-3]}y" if name.endswith("ies") else name.removesuffix("s")
    return tuple(dict.fromkeys([name, singular]))
