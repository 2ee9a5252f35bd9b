"""The routes of ASP.NET: its controllers and its minimal APIs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.frameworks.csharp.resources._route_attributes import selectors_of
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names
from codeintel.resources.routes.controllers import Filters, concrete_classes, inherited, methods_of, place_of
from codeintel.resources.routes.findings import Middleware, Mount, Reference, Route
from codeintel.resources.routes.patterns import Pattern, Unrouted
from codeintel.resources.routes.rules import Declares, Groups, Mounts
from codeintel.resources.routes.starting import Starts, StartUp
from codeintel.resources.rules import Calls, Classes, Description, Files, Reads, arguments_at, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_APPLICATION = "aspnet"
_ROUTERS = ((_APPLICATION,),)
_PATTERNS = "MapControllerRoute MapAreaControllerRoute MapDefaultControllerRoute MapRoute"
_DEFAULT_PATTERN = "{controller=Home}/{action=Index}/{id?}"
_FILTERS = """
    IMiddleware IStartupFilter IExceptionHandler I*ActionFilter I*ExceptionFilter I*ResultFilter
    I*ResourceFilter I*AuthorizationFilter IEndpointFilter AuthenticationHandler* AuthorizationHandler*
    IModelBinder*
"""
_MAP = Declares("0 pattern", "1 handler", ignores_case=True)


# Controllers


def _with_bases(class_: Defined) -> list[Defined]:
    return [part for each in class_.ancestors() for part in (each, *each.other_parts())]


def _is_controller(class_: Defined) -> bool:
    if not any(base.endswith(("Controller", "ControllerBase")) for base in class_.library_bases()):
        may_be = class_.name.endswith("Controller") or b"Controller]" in class_.file.data
        if not (may_be and inherited(_with_bases(class_), "ApiController", "Controller", "Route")):
            return False
    return not class_.decorators("NonController")


def _is_action(method: list[Defined]) -> bool:
    """The last of them overrides only what a library has, such as `OnActionExecuting`."""
    flags = method[0].facts.flags
    is_public = flags & Flag.EXPORTED and not flags & (Flag.PRIVATE | Flag.PROTECTED | Flag.STATIC)
    is_own = not method[-1].facts.flags & Flag.OVERRIDE and method[0].name != "Dispose"
    return bool(is_public) and is_own and not inherited(method, "NonAction")


def _controllers(file: SourceFile) -> Iterator[Finding]:
    for class_ in filter(_is_controller, concrete_classes(file)):
        ancestors = _with_bases(class_)
        prefixes = [each for each, _ in selectors_of(ancestors) if each is not None]
        area = next((texts_at(each, "0")[0] for each in inherited(ancestors, "Area")), "")
        for method in filter(_is_action, methods_of(class_)):
            own_name = method[0].name.removesuffix("Async")
            action = next((texts_at(each, "0")[0] for each in inherited(method, "ActionName")), own_name)
            values = {"area": area, "controller": class_.name.removesuffix("Controller"), "action": action}
            place, name = place_of(method[0], class_), f"{values['controller']}.{action}"
            for template, verbs in selectors_of(method):
                route = Route(
                    *place, _ROUTERS, verbs, "", (method[0].node, class_.node), name=name, ignores_case=True
                )
                if template is None and not prefixes:
                    parameters = tuple(each for each, _, _ in method[0].facts.parameters)
                    yield Unrouted(*place, route, tuple(values.items()), parameters)
                    continue
                for prefix in [""] if (template or "").startswith(("/", "~/")) else prefixes or [""]:
                    path = paths.joined(prefix.lstrip("~"), (template or "").lstrip("~")).rstrip("/")
                    for token, value in values.items():
                        path = re.sub(rf"(?i)\[{token}\]|\{{{token}\}}", value.replace("\\", ""), path)
                    yield replace(route, path=path)


def _pattern(call: Expression) -> Iterator[Pattern]:
    in_area = call.name == "MapAreaControllerRoute"
    entries = (each for given in arguments_at(call, f"defaults {2 + in_area}") for each in given.entries())
    defaults = [(key, value.constant() or "") for key, value in entries if key]
    defaults += [("area", texts_at(call, "areaName 1")[0])] * in_area
    for text in texts_at(call, f"pattern template url {1 + in_area}", _DEFAULT_PATTERN):
        yield Pattern(*call.place, text, tuple(defaults))


def _action_names(call: Expression) -> Iterator[str]:
    """Of `RedirectToAction`, whose second argument may be a controller or the route's values."""
    given = texts_at(call, "1 controllerName")[0].strip(HOLE)
    controller = given or call.owner.parent.name.removesuffix("Controller")
    return (f"{controller}.{action}" for action in texts_at(call, "0 actionName", HOLE))


# Minimal APIs


def _in_application(routers: tuple[Reference, ...]) -> tuple[Reference, ...]:
    """Whatever is no group is the application."""
    return tuple((*each, _APPLICATION) for each in routers)


def _map(call: Expression) -> Iterator[Route]:
    declares = _MAP.but(handlers="2 handler", method="1 httpMethods") if call.name == "MapMethods" else _MAP
    for route in declares(call) if not call.symbols() else ():
        yield replace(route, routers=_in_application(route.routers), path=route.path.rstrip("/"))


def _group(call: Expression) -> Iterator[Mount]:
    for each in Groups("0 prefix")(call):
        if isinstance(each, Mount):
            yield replace(each, parents=_in_application(each.parents), prefix=each.prefix.rstrip("/"))


def _middleware(call: Expression) -> Iterator[Middleware]:
    classes = tuple(each.node for given in call.type_arguments() for each in given.types())
    given = (each for each in Mounts("", middleware="0:")(call) if isinstance(each, Middleware))
    for each in [Middleware(*call.place, (), classes)] if classes else given:
        yield replace(each, routers=_ROUTERS)


# Tests


def _start_up(call: Expression) -> Iterator[StartUp]:
    yield StartUp(*call.place, f"{_APPLICATION}:{call.file.path[: call.file.path.rfind('/') + 1]}")


def _factory(name: Expression) -> Iterator[Starts]:
    """Its type argument only says which project's entry point is run."""
    for given in name.type_arguments():
        for path in [each.file.path for each in given.types()] or [HOLE]:
            yield Starts(*name.place, f"{_APPLICATION}:{path}")


DESCRIPTION = Description(
    (
        Files("*.cs", _controllers, mentions="Controller", in_tests=False),
        Calls(_PATTERNS, _pattern, mentions="Route(", in_tests=False),
        Calls("MapGet MapPost MapPut MapPatch MapDelete MapMethods", _map, mentions=".Map"),
        Calls("Map", _map, receiver=r"(?i)\b(app|endpoints|routes|group)$", mentions='.Map("'),
        Calls("Redirect LocalRedirect RedirectPermanent", Names(redirects=True), in_tests=False),
        Calls("RedirectToAction", Names(_action_names, redirects=True), in_tests=False),
        Calls("MapGroup", _group),
        Calls("UseMiddleware AddEndpointFilter", _middleware, in_tests=False),
        Calls(
            "CreateBuilder CreateSlimBuilder CreateDefaultBuilder",
            _start_up,
            receiver="(WebApplication|Host)$",
            in_tests=False,
        ),
        Reads("WebApplicationFactory", _factory),
        Calls("WebApplicationFactory", _factory),
        Classes(_FILTERS, Filters(_APPLICATION)),
        PATHS_IN_TESTS.but(mentions="Client client"),
    ),
)
