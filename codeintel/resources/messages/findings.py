"""What a scan finds about messages.

A message is known by its name, or else by a *channel*: a signal's symbol or a class, as a node, or a text
that the two sides agree on, such as a library's signal.
"""

from codeintel.resources.findings import Finding
from codeintel.resources.routes.findings import Span

Channel = int | str


class Handler(Finding, frozen=True):
    handlers: tuple[int, ...]
    spans: tuple[Span, ...] = ()
    name: str = ""  # it may hold a HOLE
    channels: tuple[Channel, ...] = ()
    carriers: tuple[str, ...] = ()  # the emitters or systems that a name is meant for; none if not known
    is_guess: bool = False  # it may be no handler at all, and counts only if something is sent to it


class Sending(Finding, frozen=True):
    name: str = ""
    channels: tuple[Channel, ...] = ()
    carriers: tuple[str, ...] = ()
    is_guess: bool = False
    needs_handler: bool = False  # as a task does; an event may go unheard
