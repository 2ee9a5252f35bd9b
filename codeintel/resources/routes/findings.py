"""What a scan finds about routes.

A *router* is anything that holds routes: an application, a group, a controller, a list or a file. It is known
by a key, mostly the place where it is made. Code that uses one gives a *reference*: the keys that it could
mean, of which the first that is a group counts, or else the last.
"""

from typing import Final

from codeintel.resources.findings import Finding, UseFinding
from codeintel.resources.handlers.findings import Span

Reference = tuple[str, ...]

NAMED: Final = "\3"  # on both sides of a route's name, in a text, it stands for that route's path


class Route(Finding, frozen=True):
    routers: tuple[Reference, ...]
    methods: tuple[str, ...]  # none is any
    path: str  # in any framework's spelling
    handlers: tuple[int, ...] = ()  # its middleware too
    spans: tuple[Span, ...] = ()  # it depends on all that these use
    name: str = ""
    is_ordered: bool = False  # the first route that fits is taken, not the most specific
    ignores_case: bool = False
    minds_slash: bool = False  # if its path does not end in a slash, a request's must not either
    hooks: tuple[int, ...] = ()  # what a library may call for it, and for other code too


class Mount(Finding, frozen=True):
    """With no `parents`, the prefixes are the routers' own, and come after those that they are mounted at."""

    routers: tuple[Reference, ...]
    parents: tuple[Reference, ...] = ()
    prefix: str = ""
    name_prefix: str = ""
    is_group: bool = False  # the place that it stands at is the router
    replaces: bool = False  # its prefixes, where it has them, take the place of the routers' own
    is_context: bool = False  # the server adds the prefix, so a request from inside may leave it out


class Middleware(Finding, frozen=True):
    """It runs for each route of the routers whose path there starts with the prefix."""

    routers: tuple[Reference, ...]
    handlers: tuple[int, ...]
    spans: tuple[Span, ...] = ()
    prefix: str = ""
    includes: tuple[str, ...] = ()  # the keys of routers whose middleware runs too, such as an alias's


class Request(UseFinding, frozen=True):
    url: str  # it may hold a HOLE, a PATH_HOLE or a route's name
    methods: tuple[str, ...] = ()  # none if that is not known
    is_link: bool = False  # it only names the route, as a page's link does
    is_guess: bool = False  # it may be no request at all
    browses: bool = False  # it may go on to any other route, as a browser does
    in_tests: bool = False
    is_redirect: bool = False  # a link that the client may follow at once
    stays: bool = False  # its client never follows a redirect
    varies: bool = False  # a test is run with several values for a hole, and any may be a route's own word
