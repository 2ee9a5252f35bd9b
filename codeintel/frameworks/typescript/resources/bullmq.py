"""The queues of BullMQ and Bull. A queue is a message, since one worker takes all its jobs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.messages.findings import Handler, Sending
from codeintel.resources.messages.rules import HandlesName
from codeintel.resources.rules import Calls, Description, arguments_at, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_CARRIER = "bull"
_OURS = "bullmq* bull bull.* @nestjs/bull*"


def _queues(call: Expression) -> Iterator[str]:
    """The names of those that a call is made on, which `new Queue` or `@InjectQueue` gives."""
    if not (receiver := call.receiver):
        return
    for maker in receiver.origins():
        if maker.name in ("Queue", "Bull") and any("bull" in each for each in maker.library()):
            yield from texts_at(maker, "0", HOLE)
    file = call.file
    for leaf in file.occurrences("InjectQueue"):
        holder = next(
            (up for up in file.ancestors(leaf) if up.type.endswith(("parameter", "definition"))), None
        )
        name = holder and (holder.child_by_field_name("pattern") or holder.child_by_field_name("name"))
        if name and file.text(name) == receiver.name and (decorator := file.named_by(leaf)):
            yield from texts_at(call.at(decorator), "0", HOLE)


def _adds(call: Expression) -> Iterator[Sending]:
    return (Sending(*call.place, name, carriers=(_CARRIER,), needs_handler=True) for name in _queues(call))


def _processes(call: Expression) -> Iterator[Handler]:
    for name in _queues(call):
        yield Handler(*call.place, *handlers_in(arguments_at(call, "0:")), name, carriers=(_CARRIER,))


def _processor(decorator: Expression) -> Iterator[Handler]:
    members = decorator.owner.own_members()
    methods = tuple(each.node for each in members if each.name == "process" or each.decorators("Process"))
    for name in texts_at(decorator, "0.name 0", HOLE):
        yield Handler(*decorator.place, methods or (decorator.owner.node,), name=name, carriers=(_CARRIER,))


DESCRIPTION = Description(
    (
        Calls("Worker", HandlesName(carrier=_CARRIER), of=_OURS),
        Calls("Processor", _processor, of=_OURS),
        Calls("process", _processes, mentions=".process("),
        Calls("add addBulk upsertJobScheduler", _adds, mentions="ueue"),
    ),
    imports="bull @nestjs/bull",
)
