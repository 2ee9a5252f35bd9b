"""The routes of Express, and of the servers that declare theirs in the same way: Koa, Fastify and Hono."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import Finding
from codeintel.resources.routes.clients import PATHS_IN_TESTS
from codeintel.resources.routes.findings import Route
from codeintel.resources.routes.rules import VERBS, Declares, Groups, Mounts
from codeintel.resources.rules import Calls, Description, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_OURS = "express* koa* @koa/* fastify* hono*"
_ROUTER = r"(?i)(router|\bapp|\bserver|\bfastify)$"
_ROUTE = Declares(is_ordered=True, ignores_case=True)


def _route(call: Expression) -> Iterator[Route]:
    """In `router.route("/a").get(show)` the path has been given already."""
    on_route = call.receiver is not None and ".route(" in "".join(call.receiver.source.split())
    return (_ROUTE.but(path="", handlers="0:") if on_route else _ROUTE)(call)


def _guard(call: Expression) -> Iterable[Finding]:
    """`all("/api/*", check)` mostly hands on to a later route."""
    return Mounts("", "0", "1:")(call) if texts_at(call, "0")[0].endswith("*") else ()


DESCRIPTION = Description(
    (
        Calls(f"{VERBS} all", _route, of=_OURS, receiver=_ROUTER, in_tests=False),
        Calls("all", _guard, of=_OURS, receiver=_ROUTER),
        Calls("route basePath", Groups(), of=_OURS, receiver=_ROUTER),
        Calls("Router", Groups("0.prefix", nests=False), of=_OURS),
        Calls("register", Groups("1.prefix"), of="fastify*"),
        Calls("use", Mounts("0:", "0", "0:"), of=_OURS, receiver=_ROUTER),
        Calls("route", Mounts("1", "0"), of="hono*"),
        Calls("mount", Mounts("1", "0"), of="koa-mount*"),
        PATHS_IN_TESTS,
    ),
    imports="express koa @koa/ fastify hono",
)
