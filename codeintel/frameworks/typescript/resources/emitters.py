"""Node's event emitters, and the libraries that copy them. An event's name holds for one emitter."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.languages.words import words
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.messages.findings import Handler, Sending
from codeintel.resources.messages.rules import HandlesName
from codeintel.resources.rules import Calls, Description, arguments_at, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_MAKERS = ("EventEmitter", "EventEmitter2", "Emitter", "Emittery", "mitt", "createNanoEvents")
# So many objects have these that the name alone says nothing.
_COMMON = words("""
    abort change click close connect connection data disconnect done drain end error exit finish input load
    message open progress ready request response start stop timeout update
""")


def _emitters(call: Expression) -> tuple[str, ...]:
    """The calls that made it, or else its classes. None if they are not known."""
    origins = call.receiver.origins() if call.receiver else []
    if origins and all(each.shape == Shape.CALL and each.name in _MAKERS for each in origins):
        return tuple(each.key for each in origins)
    return tuple(f"class:{each.node}" for class_ in call.receiver_types() for each in class_.ancestors())


def _names(call: Expression, emitters: tuple[str, ...]) -> list[str]:
    names = texts_at(call, "0") if call.receiver else []
    return [name for name in names if name and (emitters or (name.strip(HOLE) and name not in _COMMON))]


def _listens(call: Expression) -> Iterator[Handler]:
    if given := arguments_at(call, "1"):
        emitters = _emitters(call)
        for name in _names(call, emitters):
            is_open = name in _COMMON or not emitters
            yield Handler(
                *call.place, *handlers_in(given), name, carriers=emitters, is_guess=True, is_open=is_open
            )


def _emits(call: Expression) -> Iterator[Sending]:
    emitters = _emitters(call)
    for name in _names(call, emitters):
        yield Sending(*call.place, name, carriers=emitters, is_guess=True)


DESCRIPTION = Description(
    (
        Calls("on once addListener prependListener prependOnceListener", _listens, mentions=".on Listener("),
        Calls("emit emitAsync", _emits),
        Calls("OnEvent", HandlesName()),
    ),
    imports="events node:events eventemitter mitt emittery nanoevents tiny- @nestjs/event-emitter socket.io",
)
