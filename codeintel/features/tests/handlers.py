"""The code that a framework runs for a route or a message, and how else a test may get to it."""

from functools import cached_property

from codeintel.features.tests.catalogue import Catalogue
from codeintel.languages import family_of
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import EdgeKind, Kind, file_of
from codeintel_graphstore.records import Symbol


class Handlers:
    def __init__(self, graph: Graph, catalogue: Catalogue) -> None:
        self._graph = graph
        self._catalogue = catalogue
        self._is_test = catalogue.is_test_code
        self._routes = {each.node: each for each in graph.resources([Kind.ROUTE])}
        self._route_files = set(map(file_of, self._routes))
        self.registrations = graph.registrations()
        self._nodes = {handler for user, handler in self.registrations if user == handler}
        self._nodes |= {handler for _, handler in graph.used_by(self._routes)}
        # A library calls these for a route, but also for other code that has an object of their class.
        self.hooks = {edge.target for edge in graph.edges_from(self._routes) if edge.confidence}

    def __contains__(self, node: int) -> bool:
        return node in self._nodes

    def starters(self, route: Symbol) -> list[int]:
        """The code that sets a route up, if no test is seen to request any route of its languages."""
        if family_of(route.language) in self._requested_families:
            return []
        handlers = {handler for _, handler in self._graph.used_by([route.node])}
        found = {user for user, handler in self.registrations if handler in handlers}
        found |= {parent for _, parent in self._graph.parents(handlers) if parent}
        return sorted({route.parent, *found})

    def is_held(self, class_: Symbol) -> bool:
        """Whether code besides a router names the class, and so may have an object of it."""
        files = {file_of(user) for user, _ in self._graph.uses_of([class_.node])}
        return bool(files - self._route_files - {file_of(class_.node)})

    def registers(self, node: int) -> bool:
        """Whether it is in a file that declares routes, or that a framework loads by itself."""
        file = self._catalogue.files.get(file_of(node))
        return file is not None and (file.id in self._route_files or self._catalogue.is_loaded(file))

    def direct_tests(self, class_: int) -> list[int]:
        """Those that may run a class's handlers without naming one, as `View.as_view()(request)` does."""
        uses = self._graph.edges_into([class_], [EdgeKind.CALLS, EdgeKind.REFERENCES])
        users = self._graph.symbols({use.source for use in uses if self._is_test(use.source)})
        # `@WebMvcTest(Owners.class)` on a class only says what its requests may reach.
        headings = {node: each.line for node, each in users.items() if each.kind == Kind.CLASS}
        tests = {
            use.source for use in uses if use.source in users and use.line >= headings.get(use.source, 0)
        }
        naming = (test for test, used in self._graph.used_by(tests) if used in self and used != class_)
        return sorted(tests.difference(naming))

    @cached_property
    def _requested_families(self) -> set[str]:
        """Those whose routes are requested in a way that we can follow: by a test, or by what one calls."""
        routes = dict(self._graph.uses_of(self._routes))
        called = {used for user, used in self._graph.uses_of(routes) if self._is_test(user)}
        tested = (user for user in routes if self._is_test(user) or (user in called and user not in self))
        return {family_of(self._routes[routes[user]].language) for user in tested}
