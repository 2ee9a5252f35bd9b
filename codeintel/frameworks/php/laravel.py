"""Laravel, with Eloquent, Blade and Laravel Actions."""

import re

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.php.names import PROPERTY
from codeintel.languages.php.plugin import Plugin

_RUNS_HANDLE = re.compile(r"(run|dispatch)(If|Unless|Sync|Now|AfterResponse)?")


def _stand_ins(key: str) -> tuple[str, ...]:
    if key.startswith(PROPERTY):  # an accessor, a mutator or a relation
        name = key.removeprefix(PROPERTY).replace("_", "")
        return f"get{name}Attribute", f"set{name}Attribute", name
    return ("handle", "__invoke", "__construct") if _RUNS_HANDLE.fullmatch(key) else (f"scope{key}",)


def _called_as(method: str) -> str:
    scope = re.fullmatch(r"scope([A-Z])(\w*)", method)
    return scope[1].lower() + scope[2] if scope else ""


FRAMEWORK = Framework(
    "Laravel",
    packages="laravel/* illuminate/*",
    entry_points=(
        EntryPoint(bases="*Migration ServiceProvider Command Seeder Eloquent.Factories.Factory"),
        EntryPoint(bases="Illuminate.Routing.Controller", members="*", kinds="method", visible=True),
    ),
    loaded_files="""
        **/routes/ /bootstrap/ **/[Cc]onfig/ /lang/ **/resources/lang/
        **/database/migrations/ **/database/factories/ **/database/seeders/
        **/Policies/ **/Listeners/ **/Composers/
    """,
    run_files="*.blade.php **/resources/views/",
    plugin=lambda: Plugin(_stand_ins, _called_as, proxy_namespaces=("Facades",)),
    # The router calls a controller's own methods, but none of the objects that it holds.
    inert_bases="Illuminate.Routing.Controller DispatchesJobs ValidatesRequests AuthorizesRequests",
    inert_traits="Illuminate.* Laravel.* Lorisleiva.Actions.*",
)
