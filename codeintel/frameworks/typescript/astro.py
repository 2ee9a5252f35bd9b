"""Astro finds pages and hooks by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/pages/ src/middleware src/middleware[.-]* src/actions/ src/content/config.*"

FRAMEWORK = Framework("Astro", packages="astro", entry_points=(EntryPoint(files=_FILES),))
