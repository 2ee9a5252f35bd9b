"""Nuxt loads whole folders."""

from codeintel.frameworks.description import EntryPoint, Framework

_PATHS = "pages/ layouts/ middleware/ plugins/ server/ modules/ app.vue error.vue"
_FILES = tuple(root + path for root in ("/", "/app/", "/src/") for path in _PATHS.split())

FRAMEWORK = Framework("Nuxt", packages="nuxt", entry_points=(EntryPoint(files=_FILES),))
