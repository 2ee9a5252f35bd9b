"""The classes and methods that Laravel's calls and strings name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.php.names import ANY_CASE, CLASS, provided_key
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

# Laravel's functions and facades need no import.
TELL_TALES = "/routes/web.php /routes/api.php /bootstrap/app.php .blade.php"


def classes_in(value: Expression) -> list[Defined]:
    """Those that it names, as `Cart::class`, `new Cart` or `'App\\Cart'` does."""
    found = [each for origin in value.origins() for each in origin.symbols() if each.kind == Kind.CLASS]
    return found or classes_named(value.file, value.constant() or "")


def classes_named(file: SourceFile, name: str) -> list[Defined]:
    if "\\" not in name:
        return []
    return file.provided(provided_key(CLASS + name.strip("\\").replace("\\", ":")))


def methods_of(class_: Defined, *names: str) -> list[Defined]:
    return [method for name in names for method in class_.member(ANY_CASE + name.lower())]


def class_around(place: Expression) -> Defined | None:
    owner = place.owner
    while owner.kind not in (Kind.CLASS, Kind.MODULE):
        owner = owner.parent
    return owner if owner.kind == Kind.CLASS else None
