"""TanStack Router, SolidStart and Qwik City find routes in one folder."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/routes/ app/routes/"

FRAMEWORK = Framework(
    "a router",
    packages="@tanstack/react-router @solidjs/start @builder.io/qwik-city",
    entry_points=(EntryPoint(files=_FILES),),
)
