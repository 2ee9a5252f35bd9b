"""Stimulus finds controllers by the names of their files."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "*_controller.*"

FRAMEWORK = Framework("Stimulus", packages="@hotwired/stimulus", entry_points=(EntryPoint(files=_FILES),))
