"""A document has no conventions of its own."""

from codeintel.languages.conventions import Conventions

CONVENTIONS = Conventions()
