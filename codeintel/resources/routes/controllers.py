"""For frameworks in which annotations make a class's methods into routes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.routes.findings import Middleware
from codeintel.resources.rules import Data
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile


def concrete_classes(file: SourceFile) -> list[Defined]:
    classes = (each for each in file.definitions if each.kind == Kind.CLASS)
    return [each for each in classes if not each.facts.flags & (Flag.ABSTRACT | Flag.INTERFACE)]


def methods_of(class_: Defined) -> list[list[Defined]]:
    """Its own and those that it inherits, each followed by those that it overrides."""
    found: dict[object, list[Defined]] = defaultdict(list)
    for ancestor in class_.ancestors():
        overloads: Counter[tuple[str, int]] = Counter()
        for each in ancestor.own_members():
            if each.kind == Kind.METHOD and not each.facts.flags & (Flag.CONSTRUCTOR | Flag.PROPERTY):
                key = each.name, len(each.facts.parameters)
                overloads[key] += 1
                found[key, overloads[key]].append(each)
    return list(found.values())


def inherited(definitions: Iterable[Defined], *names: str) -> list[Expression]:
    """The annotations of these names on the first that has any."""
    return next(filter(None, (each.decorators(*names) for each in definitions)), [])


def place_of(method: Defined, class_: Defined) -> tuple[int, int]:
    """An inherited method's route is declared by the class that inherits it."""
    own = method if method.parent.node == class_.node else class_
    return own.node, own.line


class Filters(Data, frozen=True):
    """An action for a class that runs round every handler of a router."""

    router: str

    def __call__(self, class_: Defined) -> Iterator[Middleware]:
        # A test of the class itself must still reach the methods that its library base calls.
        yield Middleware(class_.node, class_.line, ((self.router,),), (class_.node,))
