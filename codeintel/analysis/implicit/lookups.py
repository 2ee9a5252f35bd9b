"""What code may reach by a name that it computes, or by handing a whole module on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import islice
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.namesakes import is_member
from codeintel.languages import family_of
from codeintel.languages.conventions import LISTS_NAMES
from codeintel_graphstore.bulk import targets_of
from codeintel_graphstore.model import EdgeKind, Flag, Kind, Mark, Place, file_of, is_module, module_of
from codeintel_graphstore.records import NodeMark, Symbol
from codeintel_graphstore.walks import Relatives

# With fewer letters than this, a pattern such as `a*` or `*_id` says next to nothing of its target.
MIN_TELLING_LETTERS: Final = 3


@cache
def is_telling(glob: str) -> bool:
    letters = 0 if "[" in glob else sum(map(str.isalnum, glob))
    return letters >= MIN_TELLING_LETTERS or (letters > 1 and not glob.startswith("*"))


class Lookup(NamedTuple):
    user: Symbol
    line: int
    pattern: str
    places: Collection[str]
    own_class: int  # 0 if it is made outside any class

    def fits(self, code: Codebase, symbol: Symbol) -> bool:
        """A private name is taken to be meant only where the pattern holds some of it.

        A lookup on the code's own object also finds private members that are named like any other.
        """
        is_in_reach = Place.SELF in self.places and symbol.name[:1].isalpha()
        return (
            (self.pattern == "*" or fnmatchcase(symbol.name, self.pattern))
            and family_of(self.user.language) == family_of(symbol.language)
            and (self.pattern[0] != "*" or is_telling(self.pattern) or is_in_reach or code.is_visible(symbol))
        )

    def of(self, symbol: Symbol, strength: int) -> ImplicitUse:
        name = f"the computed name {self.pattern}" if self.pattern.strip("?*") else "a computed name"
        user = self.user
        return ImplicitUse(symbol, user.node, Way.LOOKUP, strength, f"looks up {name}", user.path, self.line)


class Lookups:
    """All that the code makes. A large repository has thousands, so only those asked for are filled in."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self.marks = code.graph.marks(Mark.DYNAMIC)
        self.relatives = Relatives(code.graph)
        self.patterns = {mark.text for mark in self.marks}
        self.telling = set(filter(is_telling, self.patterns))

    @cached_property
    def open(self) -> list[Lookup]:
        """Those whose pattern says next to nothing."""
        return self.with_patterns(self.patterns - self.telling)

    def with_patterns(self, patterns: Collection[str], nodes: Collection[int] | None = None) -> list[Lookup]:
        graph = self._code.graph
        marks = [m for m in self.marks if m.text in patterns and (nodes is None or m.node in nodes)]
        users = graph.symbols({mark.node for mark in marks})
        places: dict[tuple[int, int], set[str]] = defaultdict(set)
        for mark in graph.marks_on(users):
            if mark.kind == Mark.LOOKUP_PLACE:
                places[mark.node, mark.line].add(mark.text)
        classes = self._classes_around(users.values())
        found = [
            Lookup(users[m.node], m.line, m.text, places[m.node, m.line], classes[m.node]) for m in marks
        ]
        return sorted(found, key=lambda lookup: (lookup.user.path, lookup.line, lookup.pattern))

    def _classes_around(self, users: Collection[Symbol]) -> dict[int, int]:
        owners = {each.symbol.node: each.owner for each in self._code.subjects(users)}
        outer = {owner for owner in owners.values() if owner and owner.kind != Kind.CLASS}
        further = self._classes_around(outer) if outer else {}
        found = {node: further.get(owner.node, owner.node) if owner else 0 for node, owner in owners.items()}
        return found | {user.node: user.node for user in users if user.kind == Kind.CLASS}


def _findable(subjects: list[Subject]) -> list[Subject]:
    """A test needs no lookup to reach it."""
    return [each for each in subjects if is_member(each.symbol) and not each.symbol.flags & Flag.TEST]


def by_computed_name(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    yield from by_telling_pattern(code, subjects)
    yield from _by_open_pattern(code, subjects)


def first_by_computed_name(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """At least one for each that has any. A member of a large family of classes has hundreds."""
    yield from by_telling_pattern(code, subjects)
    yield from _by_open_pattern(code, subjects, 1)


def by_telling_pattern(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """`getattr(self, "visit_" + kind)` makes entry points of its own class's `visit_` methods."""
    lookups = code.view(Lookups)
    if not lookups.telling or not (matching := _matching(lookups.telling, _findable(subjects))):
        return
    kin = lookups.relatives.of({owner.node for own in matching.values() for s in own for owner in s.owners})

    def is_own(lookup: Lookup, subject: Subject) -> bool:
        return any(lookup.own_class in kin[owner.node] for owner in subject.owners)

    for lookup in lookups.with_patterns(matching):
        for subject in matching[lookup.pattern]:
            if is_own(lookup, subject):
                yield lookup.of(subject.symbol, Strength.CERTAIN)
            elif lookup.fits(code, subject.symbol) and not _stays_at_home(code, lookup):
                yield lookup.of(subject.symbol, Strength.LIKELY)


def _by_open_pattern(
    code: Codebase, subjects: list[Subject], most: int | None = None
) -> Iterator[ImplicitUse]:
    """A name that could be anything counts in its own class, in its own file and in what that imports."""
    lookups = code.view(Lookups)
    if lookups.patterns == lookups.telling or not (subjects := _findable(subjects)):
        return
    kin = lookups.relatives.of({owner.node for subject in subjects for owner in subject.owners})
    homes = _homes(code, subjects)
    classes = set().union(*kin.values())
    by_file: dict[int, list[Lookup]] = defaultdict(list)
    by_class: dict[int, list[Lookup]] = defaultdict(list)
    files = {file_of(node) for node in (*classes, *(home for own in homes.values() for home in own))}
    near = {mark.node for mark in lookups.marks if file_of(mark.node) in files}
    for lookup in lookups.with_patterns(lookups.patterns - lookups.telling, near):
        by_class[lookup.own_class].append(lookup)
        if Place.SELF not in lookup.places:
            by_file[file_of(lookup.user.node)].append(lookup)
    for subject in subjects if near else ():
        own, *importing = homes[subject.symbol.node]
        related = by_class.keys() & set().union(*(kin[owner.node] for owner in subject.owners))
        found = [lookup for class_ in sorted(related) for lookup in by_class[class_]]
        found += [lookup for lookup in by_file.get(file_of(own), ()) if lookup.own_class not in related]
        found += [e for home in importing for e in by_file.get(file_of(home), ()) if Place.FILE in e.places]
        for lookup in islice((each for each in found if each.fits(code, subject.symbol)), most):
            # Code seldom holds its own module as an object.
            is_far = subject.symbol.kind == Kind.FUNCTION and Place.FILE not in lookup.places
            yield lookup.of(subject.symbol, Strength.POSSIBLE if is_far else Strength.LIKELY)


def _matching(patterns: Iterable[str], subjects: list[Subject]) -> dict[str, list[Subject]]:
    named: dict[str, list[Subject]] = defaultdict(list)
    for subject in subjects:
        named[subject.symbol.name].append(subject)
    everything, found = " ".join(named), {}
    for pattern in patterns:
        # Compiling a pattern is slow, and few have any name that holds even their longest piece.
        if (piece := max(pattern.split("*"), key=len)) in everything:
            names = (name for name in named if piece in name and fnmatchcase(name, pattern))
            found[pattern] = [subject for name in names for subject in named[name]]
    return found


def _stays_at_home(code: Codebase, lookup: Lookup) -> bool:
    """With a library's base the class may be a metaclass, whose own object is any other class."""
    if Place.SELF not in lookup.places or not lookup.own_class:
        return False
    (class_,) = code.subjects(code.graph.symbols([lookup.own_class]).values())
    return all(map(code.known(lookup.user.language).is_inert_base, class_.bases))


def _homes(code: Codebase, subjects: list[Subject]) -> dict[int, list[int]]:
    """The modules that each can be taken from: its own, then those that import it at their top level."""
    homes = {subject.symbol.node: [subject.module] for subject in subjects}
    top_level = (each.symbol.node for each in subjects if is_module(each.symbol.parent))
    for importer, node in code.graph.uses_of(top_level, [EdgeKind.IMPORTS]):
        if is_module(importer):
            homes[node].append(importer)
    return homes


def by_whole_module(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    subjects = [each for each in subjects if each.symbol.parent and is_module(each.symbol.parent)]
    homes = _homes(code, subjects)
    edges = code.graph.edges_into({home for own in homes.values() for home in own}, [EdgeKind.REFERENCES])
    users = code.graph.symbols({edge.source for edge in edges})
    holders: dict[int, list[tuple[int, str, int]]] = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: (users[edge.source].path, edge.line)):
        if file_of(edge.source) != file_of(edge.target):
            holders[edge.target].append((edge.source, users[edge.source].path, edge.line))
    for symbol, *_ in subjects if holders else ():
        for user, path, line in (holder for home in homes[symbol.node] for holder in holders.get(home, ())):
            strength = Strength.POSSIBLE if code.is_visible(symbol) else Strength.REMOTE
            yield ImplicitUse(symbol, user, Way.MODULE, strength, "uses its whole module", path, line)


def lookups_in_holder(code: Codebase, symbols: Iterable[Symbol]) -> Iterator[ImplicitUse]:
    """Lines that name a symbol's module or class and look into it: `getattr(m, name)`, `m.__dict__`."""
    held: dict[int, list[Symbol]] = defaultdict(list)
    for symbol in filter(is_member, symbols):
        held[symbol.parent].append(symbol)
    edges = code.graph.edges_into(held, [EdgeKind.REFERENCES])
    marks: dict[tuple[int, int], list[NodeMark]] = defaultdict(list)
    for mark in code.graph.marks_on({edge.source for edge in edges}):
        marks[mark.node, mark.line].append(mark)
    for edge in sorted(edges):
        for _, kind, text, line in marks.get((edge.source, edge.line), ()):
            if kind == Mark.DYNAMIC or (kind == Mark.SIGN and text == LISTS_NAMES):
                lookup = Lookup(
                    code.graph.symbol(edge.source), line, text if kind == Mark.DYNAMIC else "*", (), 0
                )
                yield from (
                    lookup.of(s, Strength.LIKELY)
                    for s in held[edge.target]
                    if fnmatchcase(s.name, lookup.pattern)
                )


def by_any_name(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """What a name that could be anything may mean on the other objects that its code holds."""
    if not code.view(Lookups).open:
        return
    far, subjects = code.view(_FarLookups), _findable(subjects)
    kin = code.view(Lookups).relatives.of({owner.node for subject in subjects for owner in subject.owners})
    for subject in subjects:
        symbol = subject.symbol
        related = far.by_class.keys() & set().union(*(kin[owner.node] for owner in subject.owners))
        found = [lookup for class_ in sorted(related) for lookup in far.by_class[class_]]
        found += far.on_strangers if symbol.kind == Kind.METHOD else ()
        yield from (each.of(symbol, Strength.POSSIBLE) for each in found if each.fits(code, symbol))
        if (
            is_module(symbol.parent)
            and symbol.kind != Kind.FIELD
            and file_of(symbol.node) not in far.imported
        ):
            who = "only tests import" if file_of(symbol.node) in far.imported_at_all else "nothing imports"
            reason = f"{who} its file, and this code loads files and members by name"
            for lookup in far.loaders:
                if lookup.fits(code, symbol):
                    yield ImplicitUse(symbol, lookup.user.node, Way.STRING, Strength.POSSIBLE, reason)


class _FarLookups:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self.by_class: dict[int, list[Lookup]] = defaultdict(list)
        self.on_strangers: list[Lookup] = []
        self.loaders: list[Lookup] = []
        lookups = [each for each in code.view(Lookups).open if Place.SELF not in each.places]
        loading = {
            language
            for language in {each.user.language for each in lookups}
            if code.conventions(language).loads_by_name(code.repository(language))
        }
        at_hand = cache(self._classes_at_hand)
        for lookup in lookups:
            user, classes = lookup.user, at_hand(lookup.user.node, lookup.own_class)
            for class_ in classes:
                self.by_class[class_].append(lookup)
            if (
                not classes
                and (Place.ANY in lookup.places or (Place.RESULT in lookup.places and self._is_called(user)))
                and not any(map(is_module, self._used_by([user.node])))
            ):
                self.on_strangers.append(lookup)
            if lookup.pattern == "*" and not user.in_test_file and user.language in loading:
                self.loaders.append(lookup)

    @cached_property
    def _imports(self) -> list[tuple[int, int]]:
        graph = self._code.graph
        return list(graph.uses_of((module_of(file.id) for file in graph.files()), [EdgeKind.IMPORTS]))

    @cached_property
    def imported_at_all(self) -> set[int]:
        return {file_of(target) for _, target in self._imports}

    @cached_property
    def imported(self) -> set[int]:
        """The files that the product imports, and those among the tests that anything does."""
        code = self._code
        return {
            file_of(target)
            for source, target in self._imports
            if code.symbols[source].in_test_file <= code.symbols[target].in_test_file
        }

    def _is_called(self, function: Symbol) -> bool:
        """Whether what it returns is called, in a file that uses it."""
        from codeintel.model.callees import Callees
        from codeintel.model.facts import decode_facts

        graph = self._code.graph
        users = [user for user, _ in graph.uses_of([function.node])]
        users += [use.source for use in graph.unresolved_named([function.name])]
        stored = (decode_facts(graph.facts(file) or b"") for file in {file_of(user) for user in users})
        return any(
            Callees(each.expressions, each.definitions).calls_result_of(function.name) for each in stored
        )

    def _classes_at_hand(self, node: int, own_class: int) -> set[int]:
        """The classes whose instances the function plainly has, is given, or shares with its class."""
        code = self._code
        holders = {node, *(source for source, _ in code.graph.uses_of([node]))}
        holders |= {each.node for each in code.members.get(own_class, ()) if each.flags & Flag.CONSTRUCTOR}
        used = self._used_by(holders)
        used |= self._used_by(
            [each for each in used if code.symbols[each].kind in (Kind.CONSTANT, Kind.FIELD)]
        )
        return {each for each in used if code.symbols[each].kind == Kind.CLASS} - {own_class}

    def _used_by(self, nodes: Iterable[int]) -> set[int]:
        return {each for each in targets_of(self._code.graph, nodes) if each in self._code.symbols}
