"""The actions with which frameworks describe their messages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE
from codeintel.resources.messages.findings import Channel, Handler, Sending
from codeintel.resources.routes.rules import handlers_in
from codeintel.resources.rules import Data, Where, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import Defined


# By name


class HandlesName(Data, frozen=True):
    """A call that registers a handler for a name, or a decorator that makes its function one."""

    name: Where = "0"
    handlers: Where = "1"
    carrier: str = ""  # the system that delivers it

    def __call__(self, call: Expression) -> Iterator[Handler]:
        own = ((call.owner.node,), ())
        handlers, spans = own if call.is_decorator() else handlers_in(arguments_at(call, self.handlers))
        for name in texts_at(call, self.name, HOLE) if handlers or spans else ():
            yield Handler(*call.place, handlers, spans, name, carriers=tuple(self.carrier.split()))


class SendsName(Data, frozen=True):
    name: Where = "0"
    carrier: str = ""
    needs_handler: bool = False

    def __call__(self, call: Expression) -> Iterator[Sending]:
        carriers = tuple(self.carrier.split())
        for name in texts_at(call, self.name, HOLE):
            yield Sending(*call.place, name, carriers=carriers, needs_handler=self.needs_handler)


# By type


def handles_types(method: Defined, classes: Iterable[Defined] = ()) -> Iterator[Handler]:
    """A method is run for messages of these classes, or by default for those of its first parameter's."""
    nodes = [each.node for each in list(classes) or next(iter(method.parameter_types()), [])]
    if nodes:
        yield Handler(method.node, method.line, (method.node,), channels=tuple(nodes))


class HandlerClass(Data, frozen=True):
    """An action for a class whose methods of these names are run by the type of their first parameter."""

    methods: str

    def __call__(self, class_: Defined) -> Iterator[Handler]:
        for each in class_.own_members():
            if each.kind in Kind.CALLABLE and each.name in self.methods.split():
                yield from handles_types(each)


class SendsType(Data, frozen=True):
    """A call that is given a message, or its class. The handlers of the class's ancestors get it too."""

    message: Where = "0"
    is_guess: bool = False

    def __call__(self, call: Expression) -> Iterator[Sending]:
        for message in arguments_at(call, self.message):
            if channels := channels_of(message.types()):
                yield Sending(*call.place, channels=channels, is_guess=self.is_guess)


def channels_of(classes: Iterable[Defined]) -> tuple[Channel, ...]:
    return tuple(dict.fromkeys(ancestor.node for each in classes for ancestor in each.ancestors()))
