"""Joining the code that sends a message to the code that handles it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from codeintel.linking.signatures import misfit
from codeintel.resources.findings import HOLE, may_be
from codeintel.resources.handlers.matching import Handlers
from codeintel.resources.messages.findings import Channel, Handler, Sending
from codeintel_graphstore.model import EdgeKind, Kind

if TYPE_CHECKING:
    from codeintel.resources.joining import Join


def join(joined: "Join") -> None:
    matcher = _Matcher(joined)
    matcher.join_channels()
    matcher.join_names()
    matcher.closed.finish()


class _Matcher:
    def __init__(self, joined: "Join") -> None:
        self._joined, self._graph = joined, joined.graph
        self._handlers, self._sendings = joined.findings(Handler), joined.findings(Sending)
        self.closed, self._open = (
            Handlers(
                joined,
                (span for each in self._handlers if each.is_open == is_open for span in each.spans),
                only_named=True,
            )
            for is_open in (False, True)
        )

    def _link(self, node: int, line: int, handler: Handler, likely: bool = False) -> None:
        (self._open if handler.is_open else self.closed).link(
            node, line, handler.handlers, handler.spans, likely
        )
        if handler.node in handler.handlers and not handler.is_open:
            self._joined.registers(handler.node, handler.node)

    def join_channels(self) -> None:
        by_channel: dict[Channel, list[Handler]] = defaultdict(list)
        for handler in self._handlers:
            for channel in (*handler.channels, *self._namesakes(handler)):
                by_channel[channel].append(handler)
            for subject, target in product(self._graph.symbols(handler.subjects).values(), handler.handlers):
                self._joined.link(subject.node, target, subject.line, EdgeKind.LINKS, likely=True)
        classes = [each for each in by_channel if isinstance(each, int)]
        for sending in (*self._sendings, *self._made(classes)):
            for channel in filter(by_channel.__contains__, sending.channels):
                for handler in by_channel[channel]:
                    self._link(sending.node, sending.line, handler, sending.is_guess)
                if isinstance(channel, int) and not sending.is_guess:
                    self._joined.link(sending.node, channel, sending.line)

    def _namesakes(self, handler: Handler) -> Iterator[int]:
        own = [each for each in handler.channels if isinstance(each, int) and handler.takes_namesakes]
        for class_ in self._graph.symbols(own).values() if own else ():
            for each in self._graph.named(class_.name):
                if each.node != class_.node and (each.kind, each.language) == (class_.kind, class_.language):
                    self._joined.link(handler.node, each.node, handler.line, likely=True)
                    yield each.node

    def _made(self, classes: list[int]) -> Iterator[Sending]:
        """A message is often kept to be sent later as just some message, so its maker is a sender."""
        heirs = defaultdict(list, {each: [each] for each in classes})
        for heir, base in self._graph.uses_of(classes, [EdgeKind.INHERITS]):
            heirs[heir].append(base)
        for edge in self._graph.edges_into(heirs, [EdgeKind.CALLS]):
            yield Sending(edge.source, edge.line, channels=tuple(heirs[edge.target]), is_guess=True)

    def join_names(self) -> None:
        handlers: dict[str, list[Handler]] = defaultdict(list)
        sendings: dict[str, list[Sending]] = defaultdict(list)
        for handler in (each for each in self._handlers if each.name):
            handlers[handler.name].append(handler)
        for sending in (each for each in self._sendings if each.name):
            sendings[sending.name].append(sending)
        for name in dict.fromkeys([*handlers, *sendings]):
            if HOLE not in name:
                self._join_name(name, handlers.get(name, []), sendings.get(name, []))
        computed = [(sent, heard) for sent in sendings if HOLE in sent for heard in handlers]
        computed += [(sent, heard) for heard in handlers if HOLE in heard for sent in sendings]
        for sent, heard in computed:
            if sent != HOLE and (may_be(sent, heard) or may_be(heard, sent)):
                for sending, handler in product(sendings[sent], handlers[heard]):
                    if (_shares_carrier if heard == HOLE else _may_reach)(sending, handler):
                        self._link(sending.node, sending.line, handler, likely=True)
        for sending in sendings.get(HOLE, ()):
            if not sending.is_guess:
                self._joined.unresolved(sending.node, sending.line, Kind.MESSAGE)
            for handler in self._handlers if sending.is_guess else ():
                if _shares_carrier(sending, handler):
                    self._link(sending.node, sending.line, handler, likely=True)

    def _join_name(self, name: str, handlers: list[Handler], sendings: list[Sending]) -> None:
        joined, key = self._joined, f"{Kind.MESSAGE}:{name}"
        heard = {each: [handler for handler in handlers if _may_reach(each, handler)] for each in sendings}
        reached = {handler for found in heard.values() for handler in found}
        handlers = [each for each in handlers if each in reached or not each.is_guess]
        sendings = [each for each in sendings if heard[each] or not each.is_guess]
        if not (first := handlers[0] if handlers else next(iter(sendings), None)):
            return
        node = joined.declare(key, first.node, first.line)
        # Where two emitters use one name, its node would lead the senders of each to the handlers of both.
        is_one = all(len(heard[each]) == len(handlers) for each in sendings)
        for handler in handlers if is_one else ():
            self._link(node, first.line, handler)
        for each in sendings:
            likely = each.is_guess and not any(_shares_carrier(each, handler) for handler in heard[each])
            problem = next(filter(None, (_misfit(each, handler) for handler in heard[each])), "")
            targets = [node] if heard[each] and not problem else []
            kind, optional = EdgeKind.LINKS if each.is_link else EdgeKind.WIRED, not each.needs_handler
            joined.use(
                each.node, each.line, key, targets, kind, likely=likely, optional=optional, misfit=problem
            )
            joined.link(each.node, node, each.line, kind, likely)
            for target in (code for handler in heard[each] if each.is_link for code in handler.handlers):
                joined.registers(each.node, target)  # the linker takes a dotted name for a use
            for handler in () if is_one else heard[each]:
                self._link(each.node, each.line, handler, not _shares_carrier(each, handler))


def _shares_carrier(sending: Sending, handler: Handler) -> bool:
    return not set(sending.carriers).isdisjoint(handler.carriers)


def _may_reach(sending: Sending, handler: Handler) -> bool:
    return not sending.carriers or not handler.carriers or _shares_carrier(sending, handler)


def _misfit(sending: Sending, handler: Handler) -> str | None:
    if sending.arguments is None or handler.parameters is None:
        return None
    return misfit(handler.parameters, *sending.arguments)
