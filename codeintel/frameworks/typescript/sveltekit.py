"""SvelteKit finds routes and hooks by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/routes/**/+* src/params/ src/hooks src/hooks[.-]* src/service-worker src/service-worker[.-]*"

FRAMEWORK = Framework("SvelteKit", packages="@sveltejs/kit", entry_points=(EntryPoint(files=_FILES),))
