"""Docusaurus finds pages and theme components by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/pages/ src/theme/ /sidebars.*"

FRAMEWORK = Framework("Docusaurus", packages="@docusaurus/core", entry_points=(EntryPoint(files=_FILES),))
