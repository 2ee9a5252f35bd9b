"""The routes of FastAPI and Starlette."""

from codeintel.resources.routes.clients import PATHS_IN_TESTS, Names
from codeintel.resources.routes.rules import VERBS, Declares, Groups, Mounts, guards
from codeintel.resources.rules import Calls, Description

_OURS = "fastapi.* starlette.*"
_ROUTER = r"(?i)(router|\bapp|\bapi)$"
_ROUTE = Declares("0 path", "dependencies", "methods", "GET", "name", named_for_handler=True, is_ordered=True)
_URL_FOR = Names()

DESCRIPTION = Description(
    (
        Calls(
            f"{VERBS} api_route route websocket",
            _ROUTE,
            of=_OURS,
            receiver=_ROUTER,
            mentions="@",
            in_tests=False,
        ),
        Calls("add_api_route add_route", _ROUTE.but(handlers="1 endpoint"), of=_OURS),
        Calls(r"\w*Router FastAPI", Groups("prefix", "dependencies", nests=False), of=_OURS),
        Calls("include_router", Mounts("0 router", "prefix", "dependencies")),
        Calls("mount", Mounts("1 app", "0 path"), of=_OURS),
        Calls("middleware exception_handler", guards, of=_OURS),
        Calls("url_path_for url_for", _URL_FOR, value=_URL_FOR.value),
        Calls("RedirectResponse", Names("0 url", redirects=True), of=_OURS),
        PATHS_IN_TESTS,
    ),
    imports="fastapi starlette",
)
