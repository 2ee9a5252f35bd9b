"""oclif finds commands and hooks by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "src/commands/ src/hooks/"

FRAMEWORK = Framework("oclif", packages="@oclif/core", entry_points=(EntryPoint(files=_FILES),))
