"""Member names that the extractor and the rules agree on. None can be a Python identifier."""

from typing import Final

STARS: Final = "<stars>"  # on a module: the modules that it star-imports, in order
FROM_STARS: Final = "star:"  # prefixes a name that is to be taken from those modules only
CLOSED_ALL: Final = "<all>"  # on a module whose `__all__` is fully known
EXPORT: Final = "export:"  # prefixes each name in `__all__`
FIXTURE: Final = "fixture:"  # prefixes a fixture's name, as a member and as a name to resolve
AUTOUSE: Final = FIXTURE + "<autouse>"
AWAITED: Final = "__awaited__"
