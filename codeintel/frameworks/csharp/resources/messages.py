"""Handlers that are chosen by a message's type: MediatR, MassTransit, and an application's own bus."""

from codeintel.resources.messages.rules import HANDLER_INTERFACES, SendsType
from codeintel.resources.rules import Calls, Description

DESCRIPTION = Description(
    (
        HANDLER_INTERFACES,
        Calls("Send SendAsync Publish PublishAsync Dispatch DispatchAsync CreateStream", SendsType()),
    )
)
