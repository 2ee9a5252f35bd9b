"""Gatsby finds pages and hooks by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/pages/ src/templates/ src/api/ /gatsby-*.*"

FRAMEWORK = Framework("Gatsby", packages="gatsby", entry_points=(EntryPoint(files=_FILES),))
