"""Ember resolves every module by its name."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "/app/ /addon/"

FRAMEWORK = Framework("Ember", packages="ember-source", entry_points=(EntryPoint(files=_FILES),))
