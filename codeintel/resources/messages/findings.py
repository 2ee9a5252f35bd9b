"""What a scan finds about messages.

A message is known by its name, which makes it a resource, or else by a *channel*: the node of its class, or
any text that the two sides agree on, such as the place where a signal is made.
"""

from codeintel.model.facts import Parameter
from codeintel.resources.findings import Finding, UseFinding
from codeintel.resources.handlers.findings import Span

Channel = int | str


class Handler(Finding, frozen=True):
    handlers: tuple[int, ...]
    spans: tuple[Span, ...] = ()
    name: str = ""  # it may hold a HOLE
    channels: tuple[Channel, ...] = ()
    carriers: tuple[str, ...] = ()  # the emitters or systems that a name is meant for; none if not known
    is_guess: bool = False  # it may be no handler at all, and counts only if something is sent to it
    is_open: bool = False  # a library may send it too, so whatever registers it may run it
    subjects: tuple[int, ...] = ()  # a library may send it too, but only where these classes are in use
    takes_namesakes: bool = False  # of its classes, as other programs have their own copies
    parameters: tuple[Parameter, ...] | None = None  # if it is called with the sender's arguments


class Sending(UseFinding, frozen=True):
    name: str = ""
    channels: tuple[Channel, ...] = ()
    carriers: tuple[str, ...] = ()
    is_guess: bool = False
    needs_handler: bool = False  # as a task does; an event may go unheard
    is_link: bool = False  # it names the message without sending it, as a schedule does
    arguments: tuple[int, tuple[str, ...]] | None = None  # their number, and the keywords of the last
