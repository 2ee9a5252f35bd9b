"""The signals of Django and Blinker. A signal is known by its variable, and a model's by the model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.handlers.rules import registered_by
from codeintel.resources.messages.findings import Handler, Sending
from codeintel.resources.rules import Calls, Description, arguments_at

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_MODEL_SIGNALS = ("pre_save", "post_save", "pre_delete", "post_delete")
_CHANGES = "save create get_or_create update_or_create create_user create_superuser delete"
_MAX_CHAIN = 6


def _channels(signal: Expression | None) -> tuple[str, ...]:
    """A signal of the repository is the call that made it, and a library's is its name."""
    found: list[str] = []
    for origin in (each for value in signal.each() for each in value.origins()) if signal else ():
        names = origin.library()
        if origin.parameter_of:
            if "sig" in origin.name and origin.is_given():
                origin.inquiry.ask_callers(moves=True)
        elif origin.name.lower().endswith("signal"):
            found.append(origin.key)
        elif any(".signals." in name for name in names):
            found.append(origin.name)
    return tuple(found)


def _models(sender: Expression) -> list[Defined]:
    """The classes that it is an instance of, or that its chain of members and calls starts from."""
    for _ in range(_MAX_CHAIN):
        if classes := [each for each in sender.types() if not each.name.endswith(("Manager", "QuerySet"))]:
            return classes
        origin = next(iter(sender.origins()), sender)
        if not origin.receiver or (origin.shape == Shape.MEMBER and "objects" not in origin.name):
            break
        sender = origin.receiver
    return []


def _receives(call: Expression) -> Iterator[Handler]:
    is_receiver = call.name == "receiver"
    for channel in _channels(call.argument(0, "signal") if is_receiver else call.receiver):
        code = registered_by(call, "0 receiver")
        handler = Handler(*call.place, *code, channels=(channel,), is_open=channel.isidentifier())
        if channel in _MODEL_SIGNALS:
            senders = arguments_at(call, "sender" if is_receiver else "1 sender")
            models = [model for each in senders for model in each.types()]
            names = [each.name for each in models] or [
                (each.constant() or "?").rpartition(".")[2] for each in senders
            ]
            change = channel.partition("_")[2]
            channels = (channel, *(f"{change}:{name}" for name in names or [""]))
            subjects = tuple(each.node for each in models)
            # Deleting any row may delete those that refer to it.
            is_open = not subjects or change == "delete"
            handler = Handler(*call.place, *code, channels=channels, is_open=is_open, subjects=subjects)
        yield handler


def _changes_row(call: Expression) -> Iterator[Sending]:
    models = call.receiver_types() or (_models(call.receiver) if call.receiver else [])
    if names := [each.name for each in models if any("django" in base for base in each.library_bases())]:
        change = "delete" if "delete" in call.name else "save"
        yield Sending(*call.place, channels=tuple(f"{change}:{name}" for name in ("", *names)))


def _sends(call: Expression) -> Iterator[Sending]:
    if channels := _channels(call.receiver):
        yield Sending(*call.place, channels=channels)


DESCRIPTION = Description(
    (
        Calls("receiver connect connect_via", _receives),
        Calls("send send_robust asend asend_robust send_async", _sends, mentions=".send .asend"),
        Calls(f"{_CHANGES} asave acreate aget_or_create aupdate_or_create adelete", _changes_row),
    ),
    imports="django blinker",
)
