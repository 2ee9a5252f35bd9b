"""The routes of NestJS."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.clients import PATHS_IN_TESTS
from codeintel.resources.routes.findings import Mount, Route
from codeintel.resources.routes.rules import Declares, Groups
from codeintel.resources.rules import Calls, Description, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_APPLICATION, _VERSION = "nestjs", "nestjs version"  # routers: the one holds the other
_AROUND = ("UseGuards", "UseInterceptors", "UsePipes", "UseFilters")


def _route(call: Expression) -> Iterator[Route]:
    decorators = [*call.owner.decorators(*_AROUND), *call.owner.parent.decorators(*_AROUND)]
    middleware, _ = handlers_in(each for decorator in decorators for each in decorator.positional())
    for route in Declares(handlers="", ignores_case=True)(call):
        yield replace(route, handlers=route.handlers + middleware)


def _global_prefix(call: Expression) -> Iterator[Mount]:
    yield Mount(*call.place, ((_VERSION,),), ((_APPLICATION,),))
    yield from (Mount(*call.place, ((_APPLICATION,),), prefix=prefix) for prefix in texts_at(call, "0"))


def _versioning(call: Expression) -> Iterator[Mount]:
    for version in texts_at(call, "0.defaultVersion") if "URI" in call.source else ():
        yield Mount(*call.place, ((_VERSION,),), prefix=version and f"v{version}")


DESCRIPTION = Description(
    (
        Calls("Get Post Put Patch Delete Head Options All Sse", _route, of="@nestjs/*"),
        Calls("Controller", Groups("0.path 0", parent=_VERSION), of="@nestjs/*"),
        Calls("setGlobalPrefix", _global_prefix, in_tests=False),
        Calls("enableVersioning", _versioning, in_tests=False),
        PATHS_IN_TESTS,
    ),
    imports="@nestjs/common",
)
