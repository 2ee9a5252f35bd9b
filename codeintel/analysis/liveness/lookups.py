"""What code may reach by a name that it computes, or by handing a whole module or object on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final

from codeintel.analysis.liveness import patterns
from codeintel.analysis.liveness.reach import ALIVE, Cause, Reach
from codeintel.analysis.liveness.results import Why
from codeintel.analysis.liveness.web import Web, closure, is_module
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import NodeMark, Symbol

# With fewer letters than this, a pattern such as `a*` or `*_id` says next to nothing of its target.
MIN_TELLING_LETTERS: Final = 3
# A string that begins a name: "on_", "on_%s", f"on_{event}".
_PREFIX: Final = re.compile(r"""["'](_?[A-Za-z]\w+_)(?:["'{]|%s)""")


def is_telling(glob: str) -> bool:
    letters = sum(map(str.isalnum, glob))
    return letters >= MIN_TELLING_LETTERS or (letters > 1 and not glob.startswith("*"))


class Lookups:
    """Each lookup counts once the code that makes it has been reached."""

    def __init__(self, web: Web, reach: Reach) -> None:
        self.web = web
        self.reach = reach
        marks = web.graph.marks(Mark.DYNAMIC)
        self._waiting = sorted([*marks, *self._prefixes_beside(marks)], key=self._place)
        uses = web.graph.edges_into((module.node for module in web.modules), [EdgeKind.REFERENCES])
        self._modules_as_values = sorted(
            (edge for edge in uses if file_of(edge.source) != file_of(edge.target)),
            key=lambda edge: (web.symbols[edge.source].path, edge.line),
        )
        self._searched: set[tuple[str | int, str]] = set()  # where, and for which pattern
        self._opened: dict[str, set[int]] = defaultdict(set)  # classes, by pattern

    def _place(self, mark: NodeMark) -> tuple[str, int, str]:
        return self.web.symbols[mark.node].path, mark.line, mark.text

    def _prefixes_beside(self, marks: list[NodeMark]) -> Iterator[NodeMark]:
        """A wholly computed name may have been built elsewhere in its file."""
        opaque = sorted((mark for mark in marks if mark.text == "*"), key=self._place)
        for mark in {file_of(mark.node): mark for mark in opaque}.values():
            text = self.web.rules_of(mark.node).repository.text(self.web.symbols[mark.node].path)
            for prefix in set(_PREFIX.findall(text)):
                yield mark._replace(node=module_of(file_of(mark.node)), text=f"{prefix}*")

    def follow_certain(self, cause: Cause = ALIVE) -> None:
        """`getattr(self, "visit_" + kind)` makes entry points of its own class's `visit_` methods."""
        for mark in self._waiting:
            if is_telling(mark.text) and self.reach.has(mark.node):
                for symbol in self._matching(mark, self._members_of([self._own_class(mark.node)], mark.text)):
                    self.reach.offer(symbol.node, cause)

    def follow(self) -> None:
        has = self.reach.has
        due = [mark for mark in self._waiting if has(mark.node)]
        self._waiting = [mark for mark in self._waiting if not has(mark.node)]
        for mark in due:
            name = "a computed name" if mark.text == "*" else f"the computed name {mark.text}"
            self._offer(
                self._matching(mark, self._candidates(mark)), mark.node, mark.line, f"looks up {name}"
            )
        for mark in due:
            for symbol in self._matching(mark, self._loaded_by_name(mark)):
                reason = "nothing imports its file, and this code loads files and members by name"
                self.reach.offer(symbol.node, Cause(Why.UNSEEN, reason, symbol.node))
        uses = [use for use in self._modules_as_values if has(use.source)]
        self._modules_as_values = [use for use in self._modules_as_values if not has(use.source)]
        for use in uses:
            if self._is_new(use.target, "whole"):
                self._offer(self._names_of(use.target), use.source, use.line, "uses its whole module")

    def _offer(self, symbols: Iterable[Symbol], user: int, line: int, action: str) -> None:
        reason = f"{self.web.symbols[user].path}:{line} {action}"
        for symbol in symbols:
            if symbol.node not in self.reach.causes:
                self.reach.offer(symbol.node, Cause(Why.UNSEEN, reason, symbol.node))

    def _matching(self, mark: NodeMark, symbols: Iterable[Symbol]) -> Iterator[Symbol]:
        """A private name is taken to be meant only where the pattern spells some of it."""
        spelled = is_telling(mark.text) or not mark.text.startswith("*")
        for symbol in symbols:
            if (
                symbol.node not in self.reach.causes
                and (mark.text == "*" or patterns.one(mark.text)(symbol.name))
                and (spelled or self.web.is_visible(symbol))
            ):
                yield symbol

    def _candidates(self, mark: NodeMark) -> Iterator[Symbol]:
        user = self.web.symbols[mark.node]
        # With a library's base the class may be a metaclass, whose own object is any other class.
        is_plain = self._own_class(mark.node) not in self.web.called_from_outside
        if is_telling(mark.text) and not (is_plain and self._is_on_itself(mark)):
            yield from self._everywhere(user, mark.text)
            return
        yield from self._members_of([self._own_class(mark.node)], mark.text)
        if self._is_on_itself(mark):
            return
        rules = self.web.rules[user.language]
        conventions, repository = rules.conventions, rules.repository
        source, classes = repository.source(user), self._classes_at_hand(user)
        yield from self._members_of(classes, mark.text)
        if conventions.searches_its_file(source):
            yield from self._names_of(module_of(file_of(mark.node)))
        has_receiver = classes or any(map(is_module, self.web.used_by(user.node)))
        if not has_receiver and conventions.calls_on_strangers(source):
            yield from (each for each in self._everywhere(user, mark.text) if each.kind == Kind.METHOD)

    def _loaded_by_name(self, mark: NodeMark) -> Iterable[Symbol]:
        """What a wholly computed name may mean in the files that only a computed import could load."""
        user = self.web.symbols[mark.node]
        if mark.text != "*" or user.in_test_file or self._is_on_itself(mark):
            return ()
        rules = self.web.rules[user.language]
        if self._is_new(user.language, "unimported") and rules.conventions.loads_by_name(rules.repository):
            return filter(self._is_unimported, self._everywhere(user, "**"))
        return ()

    def _is_on_itself(self, mark: NodeMark) -> bool:
        if not self._own_class(mark.node):
            return False
        rules = self.web.rules_of(mark.node)
        lines = rules.repository.lines(self.web.symbols[mark.node].path)
        return rules.conventions.looks_only_at_itself("".join(lines[mark.line - 1 : mark.line]))

    def _is_new(self, where: str | int, pattern: str) -> bool:
        """Whether this search is being made for the first time."""
        before = len(self._searched)
        self._searched.add((where, pattern))
        return len(self._searched) > before

    def _members_of(self, classes: Iterable[int | None], pattern: str) -> list[Symbol]:
        """What instances of the classes may have, less what was searched for this pattern before."""
        opened = self._opened[pattern]
        asked = [each for each in classes if each and self._is_new(each, pattern)]
        fresh = closure(closure(asked, self.web.subclasses), self.web.bases) - opened
        opened |= fresh
        members = (member for class_ in fresh for member in self.web.members.get(class_, ()))
        return [member for member in members if not member.flags & Flag.TEST]

    def _everywhere(self, user: Symbol, pattern: str) -> list[Symbol]:
        """The symbols in the user's languages whose names hold the pattern's longest piece."""
        family, piece = self.web.families[user.language], max(pattern.split("*"), key=len)
        if not self._is_new(family, pattern):
            return []
        named = self._unreached[family]
        return [each for name in named if piece in name for each in named[name]]

    @cached_property
    def _unreached(self) -> dict[str, dict[str, list[Symbol]]]:
        """By family of languages and name. A test needs no lookup to reach it."""
        found: dict[str, dict[str, list[Symbol]]] = defaultdict(dict)
        for symbol in self.reach.unreached():
            if symbol.parent and not symbol.flags & Flag.TEST and symbol.kind != Kind.FIELD:
                found[self.web.families[symbol.language]].setdefault(symbol.name, []).append(symbol)
        return found

    def _is_unimported(self, symbol: Symbol) -> bool:
        """At the top level of a file that only a computed import could load."""
        return is_module(symbol.parent) and file_of(symbol.node) not in self._imported_files

    @cached_property
    def _imported_files(self) -> set[int]:
        modules = [module.node for module in self.web.modules]
        imports = self.web.graph.uses_of(modules, [EdgeKind.IMPORTS])
        return {file_of(target) for source, target in imports if not self.web.symbols[source].in_test_file}

    def _own_class(self, node: int) -> int | None:
        while node and self.web.symbols[node].kind != Kind.CLASS:
            node = self.web.owner.get(node, 0)
        return node or None

    def _classes_at_hand(self, user: Symbol) -> set[int]:
        """The classes whose instances the function plainly has, is given, or shares with its class."""
        web = self.web
        own = self._own_class(user.node)
        holders = {user.node, *(source for source, _ in web.graph.uses_of([user.node]))}
        holders |= {each.node for each in web.members.get(own or 0, ()) if each.flags & Flag.CONSTRUCTOR}
        used = {node for holder in holders for node in web.used_by(holder)}
        for node in [node for node in used if web.symbols[node].kind in (Kind.CONSTANT, Kind.FIELD)]:
            used.update(web.used_by(node))
        return {node for node in used if web.symbols[node].kind == Kind.CLASS and node != own}

    def _names_of(self, module: int) -> list[Symbol]:
        """What can be taken from a module: its visible top-level names, and what it imports."""
        path, repository = self.web.symbols[module].path, self.web.rules_of(module).repository
        names = [*repository.top_level(path), *repository.imported_by(path)]
        return [symbol for symbol in names if symbol.parent and self.web.is_visible(symbol)]
