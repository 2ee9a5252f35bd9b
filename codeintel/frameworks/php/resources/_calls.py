"""The classes and methods that Laravel's calls and strings name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.php.names import ANY_CASE, CLASS, provided_key
from codeintel.linking.values import UNKNOWN_ATOM
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

# Laravel's functions and facades need no import.
TELL_TALES = "/routes/web.php /routes/api.php /bootstrap/app.php .blade.php"


def own_methods(call: Expression) -> list[Defined]:
    """Those of the repository that it calls, unless they are only a guess by name."""
    return [] if UNKNOWN_ATOM in call.meaning.denoted else call.symbols()


def classes_in(value: Expression) -> list[Defined]:
    """Those that it names, as `Cart::class`, `new Cart` or `'App\\Cart'` does."""
    found = [each for origin in value.origins() for each in origin.symbols() if each.kind == Kind.CLASS]
    return found or classes_named(value.file, value.constant() or "")


def classes_named(file: SourceFile, name: str) -> list[Defined]:
    if "\\" not in name:
        return []
    file.frame()
    key = provided_key(CLASS + name.strip("\\").replace("\\", ":"))
    return file.code.definitions(file.code.evaluator.provided(key))


def methods_of(class_: Defined, *names: str) -> list[Defined]:
    return [method for name in names for method in class_.member(ANY_CASE + name.lower())]


def class_around(place: Expression) -> Defined | None:
    owner = place.owner
    while owner.kind not in (Kind.CLASS, Kind.MODULE):
        owner = owner.parent
    return owner if owner.kind == Kind.CLASS else None
