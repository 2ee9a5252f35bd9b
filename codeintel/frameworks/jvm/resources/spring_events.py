"""Spring's events, which go to the listeners for their types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.messages.findings import Handler
from codeintel.resources.messages.rules import HANDLER_INTERFACES, SendsType, handles_types
from codeintel.resources.rules import Calls, Description, arguments_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression


def _listener(annotation: Expression) -> Iterator[Handler]:
    named = (item for each in arguments_at(annotation, "classes value 0") for item in each.each())
    return handles_types(annotation.owner, [class_ for each in named for class_ in each.plain().types()])


DESCRIPTION = Description(
    (
        Calls("EventListener TransactionalEventListener ApplicationModuleListener", _listener),
        HANDLER_INTERFACES,
        Calls("publishEvent multicastEvent registerEvent", SendsType()),
    ),
    imports="org.springframework",
)
