"""The actions with which frameworks describe their keys."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from codeintel.resources.findings import HOLE
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.keys.findings import ENVIRONMENT, Key, KeyUse, System
from codeintel.resources.rules import Data, Where, arguments_at
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_MAX_NESTING: Final = 8
_NAME: Final = re.compile(r"[\w\0][\w\0.:/@-]{0,200}")
_VARIABLE: Final = re.compile(r"[A-Z][A-Z\d]*_[A-Z\d_]+")


class UsesKey(Data, frozen=True):
    """A call that is given a key's name, or a list or a map of several. With a map, it sets them."""

    system: System = ENVIRONMENT
    name: Where = "0"
    default: Where = "1 default"
    has_default: bool = False  # always
    writes: bool = False
    is_guess: bool = False
    prefix: str = ""

    def __call__(self, call: Expression) -> Iterator[KeyUse]:
        own = self.but(has_default=True) if arguments_at(call, self.default) else self
        for given in arguments_at(call, self.name):
            entries = given.entries()
            for key, value in entries or [(None, given)]:
                yield from own.but(writes=True).named(call, [key]) if key else own.named(call, value.texts())

    def member(self, holder: Expression) -> Iterator[KeyUse]:
        """An action for what holds all the keys, as in `env.X`, `env["X"]` and `{ X } = env`.

        A call of its methods is left to other rules. Handing it on as a whole is no use of any one key.
        """
        taken, around = holder.outer(), next(holder.around(), None)
        if taken and taken.shape in (Shape.MEMBER, Shape.INDEX):
            index = taken.argument(0)
            own = self.but(writes=True) if _is_assigned(taken) else self
            yield from own.named(taken, index.texts() if index else [taken.name])
        elif around and around.shape == Shape.ASSIGNMENT and (pattern := around.receiver):
            for key, part in pattern.parts() if pattern.shape == Shape.ITEMS else ():
                yield from self.named(part, [key] if key and key != SPREAD else [])

    def named(self, site: Expression, names: Iterable[str]) -> Iterator[KeyUse]:
        has_default = self.has_default or _has_fallback(site)
        for name in (self.prefix + each for each in names if _NAME.fullmatch(each)):
            name = name.replace(self.system.separator, ".")
            system = ENVIRONMENT if self.system.is_relaxed and _VARIABLE.fullmatch(name) else self.system
            yield KeyUse(*site.place, system, name, has_default, self.writes, self.is_guess)


READS_VARIABLE: Final = UsesKey()
SETS_VARIABLE: Final = UsesKey(writes=True)


def keys_in(value: Expression, system: System, name: str, depth: int = 0) -> Iterator[Key]:
    """Those that a map in code defines under a name. What is no map, or is partly computed, is one key."""
    value = value.plain()
    parts = value.parts() if value.shape == Shape.ITEMS and depth < _MAX_NESTING else []
    named = [(key, part) for key, part in parts if key and key != SPREAD and HOLE not in key]
    for key, part in named:
        yield from keys_in(part, system, f"{name}.{key}" if name else key, depth + 1)
    if name and (not parts or len(named) < len(parts)):
        first, last = value.node.start_point[0] + 1, value.node.end_point[0] + 1
        yield Key(value.owner.node, first, system, name, last)


def bound_fields(class_: Defined, system: System, prefix: str) -> Iterator[KeyUse]:
    """Each field of a class reads the key of its name, with all that lies below it."""
    for field in class_.all_members():
        is_field = field.kind == Kind.FIELD or field.facts.flags & Flag.PROPERTY
        if is_field and not field.facts.flags & Flag.STATIC:
            yield KeyUse(
                field.node,
                field.line,
                system,
                prefix + field.name,
                has_default=True,
                is_guess=True,
                is_field=True,
            )


def _is_assigned(target: Expression) -> bool:
    around = next(target.around(), None)
    return bool(around and around.shape == Shape.ASSIGNMENT and around.form.receiver == target.node)


def _has_fallback(value: Expression) -> bool:
    """As in `value ?? 1`, though not in `value ?? throw`."""
    parts = value.at(value.node.parent).parts() if value.node.parent else []
    is_first = len(parts) == 2 and parts[0][1].node == value.node and parts[1][1].shape != Shape.OTHER
    return is_first and value.at(value.node.parent or value.node).shape == Shape.EITHER
