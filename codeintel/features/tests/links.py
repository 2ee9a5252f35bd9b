"""The steps back from a symbol that no edge shows, and what each counts for on the way to a test.

The central idea is that a method which is used implicitly can still only run where its class is in use.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Set
from functools import cached_property
from itertools import chain
from typing import Final, NamedTuple

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.lookups import by_computed_name, first_by_computed_name
from codeintel.analysis.implicit.mentions import files_naming
from codeintel.analysis.implicit.rules import implicit_uses
from codeintel.analysis.implicit.texts import is_page
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.source_lines import SourceLines
from codeintel.features.tests.callers import Callers
from codeintel.features.tests.catalogue import Catalogue
from codeintel.features.tests.handlers import Handlers
from codeintel.languages import DOCUMENT, family_of
from codeintel.resources.naming import wildcards
from codeintel.resources.routes.paths import METHODS
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, module_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.usage import MANY, Usage, importers_of, top_level_of, usage_of


class Step(NamedTuple):
    cost: int  # the less often it proves right, the more
    wording: str  # {} is the symbol that may be reached
    is_evidence: bool = True  # False if it is only taken because nothing rules it out


NESTED: Final = Step(0, "{} is defined inside code that it runs")
BY_LANGUAGE: Final = Step(1, "the language calls {} on instances of its class")
BY_BASE: Final = Step(1, "{} may be called through a base class")
BY_FRAMEWORK: Final = Step(2, "a framework may use {}")
BY_NAME: Final = Step(1, "{} may be used on a receiver of unknown type")
BY_NAME_ALONE: Final = Step(4, BY_NAME.wording)
BY_CALLER: Final = Step(1, "{} may be called through its base class, or by its name alone")
BY_LOOKUP: Final = Step(1, "{} may be looked up by a computed name")
BY_MODULE: Final = Step(1, "the module of {} is used as a value or named in a string")
BY_SIGNAL: Final = Step(0, "{} runs when a model that it uses is saved")
REGISTERED: Final = Step(1, "{} is registered by its decorator")
UNCALLED: Final = Step(2, "{} has no known user, so a framework may use it", False)
HANDED_OVER: Final = Step(2, "{} may be called by a library that is given its object")
IN_STRING: Final = Step(2, "{} is named in a string")
IN_TEMPLATE: Final = Step(2, "{} is named in a template")
BY_IMPORT: Final = Step(0, "an import that could not be followed may mean {}")
BY_PATH: Final = Step(1, "{} is named by its path")
LAUNCHED: Final = Step(1, "{} may be started as a program")
COMPUTED: Final = Step(0, "it makes a request or a lookup that was not resolved, and may reach {}")
SERVED: Final = Step(
    0, "no test is seen to make a request, so whatever starts the application may reach {}", False
)
TOP_LEVEL: Final = Step(3, "the top-level code of {} runs first")
IMPORTED: Final = Step(4, "{} runs when it is imported")

_NO_STRING: Final = r"""\s*(#|from |import )[^"']*$"""  # a line that is only a comment or an import

Link = tuple[int, int, Step]  # a node, the one that it may reach, and how

_THROUGH_CLASS: Final = {
    Way.PART: BY_LANGUAGE,
    Way.LANGUAGE: BY_LANGUAGE,
    Way.BASE: BY_BASE,
    Way.LOOKUP: BY_LOOKUP,
    Way.FRAMEWORK: BY_FRAMEWORK,
}


class Links:
    def __init__(
        self, code: Codebase, catalogue: Catalogue, changed: Set[int], reached: Collection[int]
    ) -> None:
        """`changed` holds the ids of files."""
        self.naming_files: set[str] = set()  # those that are not code, and lead to the change
        self._changed = changed
        self._handlers = Handlers(code.graph, catalogue)
        self.registrations = self._handlers.registrations
        self._callers = Callers(code, changed, reached)
        self._code = code
        self._graph = code.graph
        self._files = catalogue.files
        self._catalogue = catalogue
        self._is_test = catalogue.is_test_code
        self._sources = SourceLines(code.workspace, code.graph)
        self._importers: dict[int, list[int]] = {}  # by file
        self._perhaps_handed_over: list[Subject] = []

    def into(self, subjects: list[Subject], near: Set[int]) -> Iterator[Link]:
        """What may reach these symbols. Those `near` the change are followed in more ways."""
        yield from self._resources([each.symbol for each in subjects if each.symbol.flags & Flag.RESOURCE])
        subjects = [each for each in subjects if not each.symbol.flags & Flag.RESOURCE]
        heard = self._graph.uses_of((each.symbol.node for each in subjects), [EdgeKind.LINKS])
        yield from ((model, handler, BY_SIGNAL) for model, handler in heard)
        self._load_imports({file_of(each.module) for each in subjects} - self._importers.keys())
        usages = {
            usage.node: usage for usage in usage_of(self._graph, (each.symbol.node for each in subjects))
        }
        uses = self._implicit_uses(subjects, usages, near)
        wired = self._graph.uses_of(uses, [EdgeKind.WIRED])
        in_templates = {used for user, used in wired if self._files[file_of(user)].language == DOCUMENT}
        by_name: dict[str, list[tuple[int, Step]]] = defaultdict(list)
        for subject in subjects:
            symbol, node, owner = subject.symbol, subject.symbol.node, subject.owner
            own, usage = uses.get(node, []), usages[node]
            # Its routes, messages or templates say how a framework comes to run it.
            is_handler = node in self._handlers and node not in self._handlers.hooks
            if is_handler or (node in in_templates and symbol.kind == Kind.FUNCTION):
                own = [use for use in own if use.way not in (Way.FRAMEWORK, Way.DECORATOR, Way.BASE)]
                # The file that registers it may hold its whole module, and every test loads that.
                own = [
                    use
                    for use in own
                    if use.way not in (Way.MODULE, Way.ALIAS) or not self._handlers.registers(use.user)
                ]
            if symbol.kind == Kind.CONSTANT and (node, node) in self.registrations:  # a setting
                own = [use for use in own if use.way not in (Way.MODULE, Way.LOOKUP)]
                yield from (
                    (use.source, node, COMPUTED) for use in self._graph.unresolved_named(["setting:*"])
                )
            if symbol.kind == Kind.MODULE:
                yield from self._module(subject, usage, own)
                continue
            if owner and owner.kind in (Kind.FUNCTION, Kind.METHOD):
                if node not in self._handlers:
                    yield owner.node, node, NESTED
                continue
            is_member = bool(owner and owner.kind == Kind.CLASS) or symbol.kind == Kind.METHOD
            if is_member and node in self._handlers and owner:
                yield from ((user, node, BY_BASE) for user in self._handlers.direct_tests(owner.node))
            if is_member:
                yield from self._member(subject, usage, own, node in near)
            else:
                yield from self._top_level(subject, usage, own, node in near)
            yield from (
                (u.user, node, REGISTERED) for u in own if u.way == Way.DECORATOR and u.user != subject.module
            )
            can_be_receiver = is_member or any(use.way == Way.MODULE for use in own)
            if usage.namesake_uses and (step := self._by_name(subject, usage, can_be_receiver, node in near)):
                by_name[symbol.name].append((node, step))
        yield from self._namesakes(by_name)
        modules = [file_of(each.module) for each in subjects if each.symbol.kind == Kind.MODULE]
        yield from (
            (node, module_of(file_of(node)), TOP_LEVEL) for node in top_level_of(self._graph, modules)
        )

    def _resources(self, resources: list[Symbol]) -> Iterator[Link]:
        first = {name: each.node for each in reversed(resources) for name in wildcards(each)}
        yield from ((use.source, first[use.name], COMPUTED) for use in self._graph.unresolved_named(first))
        for route in (each for each in resources if each.kind == Kind.ROUTE):
            yield from ((user, route.node, SERVED) for user in self._handlers.starters(route))

    def _implicit_uses(
        self, subjects: list[Subject], usages: dict[int, Usage], near: Set[int]
    ) -> dict[int, list[ImplicitUse]]:
        ways = (*_THROUGH_CLASS.keys() - {Way.LOOKUP}, Way.MODULE, Way.DECORATOR, Way.IMPORT, Way.ALIAS)
        symbols = [each.symbol for each in subjects]
        # A string is followed only to what nothing else explains.
        named = [
            each
            for each in symbols
            if each.flags & Flag.FIXTURE
            or (
                self._is_unimported(file_of(each.node))
                if not each.parent
                else each.node in near and not usages[each.node].is_used
            )
        ]
        found: dict[int, list[ImplicitUse]] = defaultdict(list)
        for asked, wanted in ((symbols, ways), (named, (Way.STRING,))):
            for use in implicit_uses(self._code, asked, Strength.REMOTE, ways=wanted):
                found[use.symbol.node].append(use)
        # Who looks a symbol up matters only if its callers are listed.
        listed = [each for each in subjects if self._callers.may_list(each.symbol)]
        others = [each for each in subjects if not self._callers.may_list(each.symbol)]
        for use in chain(by_computed_name(self._code, listed), first_by_computed_name(self._code, others)):
            found[use.symbol.node].append(use)
        return found

    def _by_name(self, subject: Subject, usage: Usage, can_be_receiver: bool, is_near: bool) -> Step | None:
        """Where a name is common, what uses the symbol's class or module is the better guide."""
        symbol = subject.symbol
        if symbol.flags & Flag.CONSTRUCTOR:
            return None
        if symbol.node in self._handlers and (usage.namesake_uses == MANY or symbol.name.upper() in METHODS):
            return None  # `client.get` does not call a view's `get`
        if symbol.node in self._handlers and subject.owner and not self._handlers.is_held(subject.owner):
            return None
        if symbol.kind == Kind.CLASS and not usage.is_used:
            return BY_NAME  # a plug-in, taken from a module that is loaded by its name
        if (can_be_receiver or not self._importers[file_of(symbol.node)]) and usage.namesake_uses < MANY:
            return BY_NAME
        return BY_NAME_ALONE if is_near else None

    def _member(
        self, subject: Subject, usage: Usage, uses: list[ImplicitUse], is_near: bool
    ) -> Iterator[Link]:
        symbol = subject.symbol
        runner = self._catalogue.runner_of(self._files[file_of(symbol.node)])
        is_assertion = runner is not None and runner.is_assertion(symbol.name, subject.bases)
        callers = self._callers.of(subject, usage, [use for use in uses if use.way in _THROUGH_CLASS])
        if callers is not None:
            yield from (
                (user, symbol.node, BY_CALLER) for user in callers if self._can_use(user, symbol.node)
            )
            uses, usage = [], usage._replace(namesake_uses=0, is_used=True)
            is_near &= not subject.bases  # what those call is listed, though they are handed the object
        if is_assertion:
            uses = [use for use in uses if use.way == Way.BASE and use.strength == Strength.REMOTE]
        is_static = symbol.flags & (Flag.STATIC | Flag.FIXTURE | Flag.OVERRIDE) == Flag.STATIC
        if is_static and symbol.in_test_file and usage.is_used:  # a helper, or the cases of some tests
            is_compiled = not self._code.conventions(symbol.language).duck_typed
            uses = [use for use in uses if not (use.way == Way.BASE and is_compiled)]
        steps = [_THROUGH_CLASS[use.way] for use in uses if use.way in _THROUGH_CLASS]
        if usage.namesake_uses == MANY and symbol.node not in self._handlers:
            steps.append(BY_NAME)
        # Frameworks are handed instances.
        is_free = symbol.flags & Flag.STATIC and not any(use.way == Way.DECORATOR for use in uses)
        if not usage.is_used and not is_free and not is_assertion:
            is_listed = all(map(self._code.known(symbol.language).is_listed_base, subject.bases))
            steps.append(UNCALLED if is_listed else BY_FRAMEWORK)
        if is_near and not steps and not symbol.in_test_file and symbol.node not in self._handlers:
            self._perhaps_handed_over.append(subject)
        if step := min(steps, key=lambda step: step.cost, default=None):
            # A field is set as its class is made, so it is no further step.
            step = step._replace(cost=0) if symbol.kind == Kind.FIELD else step
            yield from (
                (user, symbol.node, step) for user in [o.node for o in subject.owners] or [symbol.parent]
            )

    def from_libraries(self, reached: Container[int]) -> list[Link]:
        """That our code calls a member does not mean that no library does. Slow, so it is asked last."""
        code, subjects = self._code, self._perhaps_handed_over
        self._perhaps_handed_over = []
        owners = {s.symbol: s.owner.node for s in subjects if s.owner and s.owner.node not in reached}
        members = [
            each for each in owners if code.is_visible(each) and code.conventions(each.language).duck_typed
        ]
        uses = implicit_uses(
            code, members, Strength.POSSIBLE, ways=[Way.HANDOVER], thorough=True, first_only=True
        )
        return [(owners[use.symbol], use.symbol.node, HANDED_OVER) for use in uses]

    def _top_level(
        self, subject: Subject, usage: Usage, uses: list[ImplicitUse], is_near: bool
    ) -> Iterator[Link]:
        symbol, module = subject.symbol, subject.module
        node, file = symbol.node, self._files[file_of(module)]
        ways = {use.way for use in uses}
        yield from ((use.user, node, BY_MODULE) for use in uses if use.way == Way.MODULE)
        yield from ((use.user, node, BY_IMPORT) for use in uses if use.way == Way.ALIAS)
        if symbol.flags & Flag.FIXTURE or not symbol.flags & Flag.DECORATED:
            # A string in the product says most where nothing else there uses the symbol.
            naming = (
                use.user
                for use in uses
                if use.way == Way.STRING
                and (self._is_test(use.user) or (not file.is_test and use.strength != Strength.REMOTE))
            )
            if symbol.flags & Flag.FIXTURE:
                naming = (user for module in naming for user in self._asking_for(symbol.name, module))
            yield from ((user, node, IN_STRING) for user in naming)
        if usage.is_used and not is_near:
            return
        if symbol.flags & Flag.ENTRY or (not file.is_test and symbol.name in self._declared_scripts):
            yield from ((launcher, node, LAUNCHED) for launcher in self._launchers)
        if usage.is_used or node in self._catalogue.by_node:
            return
        # Where calls are compiled, loading a file gives no way to a plain function in it.
        is_plain = symbol.kind == Kind.FUNCTION and not ways and not subject.decorators
        is_loadable = not is_plain or self._code.conventions(symbol.language).duck_typed
        if file.is_test or symbol.flags & Flag.ENTRY or (is_loadable and not self._importers[file.id]):
            is_run = bool(symbol.flags & Flag.ENTRY or ways & {Way.LANGUAGE, Way.FRAMEWORK})
            yield module, node, UNCALLED._replace(cost=1, is_evidence=is_run)
        elif Way.LOOKUP in ways or Way.DECORATOR in ways:
            yield module, node, BY_LOOKUP if Way.LOOKUP in ways else REGISTERED
        elif Way.FRAMEWORK in ways or self._catalogue.is_loaded(file):
            yield module, node, BY_FRAMEWORK if Way.FRAMEWORK in ways else UNCALLED

    def _asking_for(self, fixture: str, module: int) -> Set[int]:
        """The tests and fixtures of a file that hold the name; or the whole file, if other code may."""
        file, word = self._files[file_of(module)], re.compile(rf"\b{re.escape(fixture)}\b")
        if not file.is_test:
            return {module}
        symbols = self._graph.in_file(file.id)
        askers = [s for s in symbols if s.flags & (Flag.TEST | Flag.FIXTURE) and s.kind in Kind.CALLABLE]
        holders = {
            next((each.node for each in askers if each.start_line <= number <= each.end_line), module)
            for number, line in enumerate(self._sources.of(file.path), 1)
            if word.search(line) and not re.match(_NO_STRING, line)
        }
        return holders if holders and module not in holders else {module}

    def _module(self, subject: Subject, usage: Usage, uses: list[ImplicitUse]) -> Iterator[Link]:
        module, file = subject.module, self._files[file_of(subject.module)]
        yield from ((use.user, module, IMPORTED) for use in uses if use.way == Way.IMPORT)
        if is_page(file.path):
            # A library's view may render a template that our code does not, when a test asks for its URL.
            computed = self._graph.unresolved_named(["template:*", *["route:*"] * (not usage.is_used)])
            yield from ((use.source, module, COMPUTED) for use in computed)
        if not usage.is_used and self._is_unimported(file.id):
            if not file.is_test and self._code.conventions(subject.symbol.language).may_be_program(
                self._graph, file
            ):
                yield from ((launcher, module, LAUNCHED) for launcher in self._launchers)
            naming = (use.user for use in uses if use.way == Way.STRING and self._can_use(use.user, module))
            yield from ((user, module, IN_STRING) for user in naming)
            if file.id in self._changed:
                yield from self.from_beside([subject.symbol])

    def from_beside(self, symbols: list[Symbol]) -> Iterator[Link]:
        """What only a search of the files beside the code shows, which is too slow for every symbol."""
        naming = {(each.path, s.node) for s, own in files_naming(self._code, symbols).items() for each in own}
        for use in implicit_uses(
            self._code, symbols, Strength.POSSIBLE, ways=(Way.PATH, Way.TEXT), thorough=True
        ):
            if use.way == Way.PATH and use.user:
                yield use.user, use.symbol.node, BY_PATH
            else:
                naming.add((use.path, use.symbol.node))
        paths = {path for path, _ in naming}
        files = filter(None, map(self._catalogue.file, filter(is_page, paths)))
        pages = {file.path: module_of(file.id) for file in files if file.state != "skipped"}
        self.naming_files.update(paths.difference(pages))
        in_pages = sorted(each for each in naming if each[0] in pages)
        yield from ((pages[path], node, IN_TEMPLATE) for path, node in in_pages)

    def _is_unimported(self, file_id: int) -> bool:
        """That its own tests import a file does not explain how production comes to run it."""
        file = self._files[file_id]
        importers = (each for each in self._importers[file_id] if file.is_test or not self._is_test(each))
        return file.path not in self._catalogue.by_path and not any(importers)

    def _namesakes(self, by_name: dict[str, list[tuple[int, Step]]]) -> Iterator[Link]:
        for namesakes in by_name.values():
            namesakes.sort(key=lambda found: found[1].cost)
        for use in self._graph.unresolved_named(by_name):
            for node, step in by_name[use.name]:
                if self._can_use(use.source, node):
                    yield use.source, node, step
                    break

    def _load_imports(self, files: set[int]) -> None:
        self._importers |= {file: [] for file in files}
        for importer, file in importers_of(self._graph, files):
            self._importers[file].append(importer)

    def _can_use(self, user: int, used: int) -> bool:
        one, other = self._files[file_of(user)], self._files[file_of(used)]
        return one.is_test >= other.is_test and (
            one.language in (other.language, DOCUMENT)
            or family_of(one.language or "") == family_of(other.language or "")
        )

    @cached_property
    def _declared_scripts(self) -> set[str]:
        """The last names of entries such as `tool = "package.cli:main"`."""
        return set(re.findall(r"""=\s*["']?[\w.]+:(\w+)""", "\n".join(project_texts(self._graph).values())))

    @cached_property
    def _launchers(self) -> list[int]:
        """The modules of test code that start programs."""
        return [
            module_of(file.id)
            for file in self._files.values()
            if file.is_test and file.state != "skipped" and (runner := self._catalogue.runner_of(file))
            if any(map(self._code.texts.read(file.path).__contains__, runner.launchers))
        ]
