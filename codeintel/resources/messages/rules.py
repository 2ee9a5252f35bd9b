"""The actions with which frameworks describe their messages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from codeintel.resources.findings import HOLE
from codeintel.resources.handlers.rules import registered_by
from codeintel.resources.messages.findings import Channel, Handler, Sending
from codeintel.resources.rules import Data, Reads, Where, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_HANDLES: Final = re.compile(r"(?i)(handle|consume|execute|on\w*event)(async)?")


# By name


class HandlesName(Data, frozen=True):
    """A call that registers a handler for a name, or a decorator that makes its function one."""

    name: Where = "0"
    handlers: Where = "1"
    carrier: str = ""  # the system that delivers it

    def __call__(self, call: Expression) -> Iterator[Handler]:
        handlers, spans = registered_by(call, self.handlers)
        for name in texts_at(call, self.name, HOLE) if handlers or spans else ():
            yield Handler(*call.place, handlers, spans, name, carriers=tuple(self.carrier.split()))


# By type


def handles_types(method: Defined, classes: Iterable[Defined] = ()) -> Iterator[Handler]:
    """A method is run for messages of these classes, or by default for those of its first parameter's."""
    nodes = [each.node for each in list(classes) or next(iter(method.parameter_types()), [])]
    if nodes:
        yield Handler(method.node, method.line, (method.node,), channels=tuple(nodes))


def _implements(interface: Expression) -> Iterator[Handler]:
    """Among a class's bases, as `IRequestHandler<Message, Result>` is, with a method for that message."""
    owner, given = interface.owner, interface.type_arguments()[:1]
    classes = [class_ for each in given for class_ in each.symbols() if class_.kind == Kind.CLASS]
    if owner.kind != Kind.CLASS or not classes:
        return
    methods = [
        each for each in owner.own_members() if each.kind == Kind.METHOD and _HANDLES.fullmatch(each.name)
    ]
    for method in methods:
        own = [each.node for types in method.parameter_types()[:1] for each in types]
        if classes[0].node in own or (not own and method.facts.parameters):
            # An application's own bus is what joins its programs.
            is_shared = bool(interface.symbols()) and classes[0].name.endswith(("Event", "Message"))
            nodes = (method.node,)
            yield Handler(
                method.node, method.line, nodes, channels=(classes[0].node,), takes_namesakes=is_shared
            )


HANDLER_INTERFACES: Final = Reads(
    r"\w*(Handler|Consumer|Listener|Subscriber|HandleMessages)(?=<|$)",
    _implements,
    mentions="Handler< Consumer< Listener< Subscriber< HandleMessages<",
)


class SendsType(Data, frozen=True):
    """A call that is given a message, or its class. The handlers of the class's ancestors get it too."""

    message: Where = "0"

    def __call__(self, call: Expression) -> Iterator[Sending]:
        for message in arguments_at(call, self.message):
            if channels := channels_of(message.types()):
                yield Sending(*call.place, channels=channels)


def channels_of(classes: Iterable[Defined]) -> tuple[Channel, ...]:
    return tuple(dict.fromkeys(ancestor.node for each in classes for ancestor in each.ancestors()))
