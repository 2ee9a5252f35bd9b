"""ASP.NET, old and new, with Blazor and the host's container of services."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.csharp.names import CONSTRUCTS

_SERVICES = ("Scoped", "Singleton", "Transient", "HostedService", "DbContext", "HttpClient")
_REGISTRATIONS = [verb + each for verb in ("Add", "AddKeyed", "TryAdd", "TryAddKeyed") for each in _SERVICES]

FRAMEWORK = Framework(
    "ASP.NET",
    entry_points=(
        EntryPoint(decorators="ApiController Controller Route Http* AcceptVerbs JSInvokable WebMethod"),
        EntryPoint(decorators="Parameter Inject BindProperty", members="*"),
        EntryPoint(
            bases="""
                Controller ControllerBase ApiController PageModel ViewComponent TagHelper Hub Hub`1
                ComponentBase HttpApplication
            """
        ),
        EntryPoint(
            members="""
                Invoke InvokeAsync Configure ConfigureServices BindAsync TryParse CreateHostBuilder
                CreateWebHostBuilder
            """
        ),
        EntryPoint(
            members="Application_?* Session_?* Page_?* Configure?*",
            kinds="method field",
            perhaps="never called, but frameworks look for methods of such a name",
        ),
    ),
    meanings=dict.fromkeys([*_REGISTRATIONS, "UseMiddleware", "UseStartup"], CONSTRUCTS),
)
