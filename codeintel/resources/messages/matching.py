"""Joining the code that sends a message to the code that handles it."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Final

from codeintel.resources.findings import HOLE
from codeintel.resources.handlers import Handlers
from codeintel.resources.messages.findings import Channel, Handler, Sending
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

_MAX_HOLES: Final = 4


def join(joined: "Join") -> None:
    every = joined.findings(Handler)
    code = Handlers(joined, (span for each in every for span in each.spans))
    by_channel: dict[Channel, list[Handler]] = defaultdict(list)
    for handler in every:
        for channel in handler.channels:
            by_channel[channel].append(handler)
    for sending in joined.findings(Sending):
        for channel in sending.channels:
            for handler in by_channel.get(channel, ()):
                _link(code, sending, handler, sending.is_guess)
                if isinstance(channel, int):
                    joined.link(sending.node, channel, sending.line, likely=sending.is_guess)
    _join_names(joined, code)
    code.finish()


def _join_names(joined: "Join", code: Handlers) -> None:
    handlers: dict[str, list[Handler]] = defaultdict(list)
    sendings: dict[str, list[Sending]] = defaultdict(list)
    for handler in joined.findings(Handler):
        handlers[handler.name].append(handler)
    for sending in joined.findings(Sending):
        sendings[sending.name].append(sending)
    for name in dict.fromkeys([*handlers, *sendings]):
        if name and HOLE not in name:
            _join_name(joined, code, name, handlers.get(name, []), sendings.get(name, []))
    # A computed name leads to the handlers that it may mean, or else to any.
    pairs = [(sent, heard) for sent in sendings if HOLE in sent for heard in handlers if heard]
    pairs += [
        (sent, heard) for heard in handlers if HOLE in heard for sent in sendings if HOLE not in sent and sent
    ]
    for sent, heard in pairs:
        if _fits(sent, heard) or _fits(heard, sent):
            is_open = not sent.strip(HOLE) or not heard.strip(HOLE)
            for sending, handler in ((s, h) for s in sendings[sent] for h in handlers[heard]):
                if _shares_carrier(sending, handler) or (not is_open and _may_reach(sending, handler)):
                    _link(code, sending, handler, likely=True)
    for sending in sendings.get(HOLE, ()):
        if not sending.carriers and not sending.is_guess:
            joined.unresolved(sending.node, sending.line, Kind.MESSAGE)


def _join_name(
    joined: "Join", code: Handlers, name: str, handlers: list[Handler], sendings: list[Sending]
) -> None:
    heard = {each: [handler for handler in handlers if _may_reach(each, handler)] for each in sendings}
    reached = {handler for found in heard.values() for handler in found}
    handlers = [each for each in handlers if each in reached or not each.is_guess]
    sendings = [each for each in sendings if heard[each] or not each.is_guess]
    sites: list[Handler | Sending] = [*handlers, *sendings]
    if not sites:
        return
    key = f"{Kind.MESSAGE}:{name}"
    node = joined.declare(key, sites[0].node, sites[0].line)
    # Where emitters that are apart use one name, its node would lead each one's senders to all the handlers.
    is_one = all(len(heard[each]) == len(handlers) for each in sendings)
    for handler in handlers if is_one else ():
        code.link(node, joined.result.nodes[node][1], handler.handlers, handler.spans)
    for each in sendings:
        is_sure = not each.is_guess and all(_shares_carrier(each, h) or not h.is_guess for h in heard[each])
        targets = [node] if heard[each] else []
        joined.use(each.node, each.line, key, targets, likely=not is_sure, optional=not each.needs_handler)
        joined.link(each.node, node, each.line, likely=not is_sure)
        for handler in () if is_one else heard[each]:
            _link(code, each, handler, not _shares_carrier(each, handler))


def _link(code: Handlers, sending: Sending, handler: Handler, likely: bool) -> None:
    code.link(sending.node, sending.line, handler.handlers, handler.spans, likely)


def _shares_carrier(sending: Sending, handler: Handler) -> bool:
    return not set(sending.carriers).isdisjoint(handler.carriers)


def _may_reach(sending: Sending, handler: Handler) -> bool:
    return not sending.carriers or not handler.carriers or _shares_carrier(sending, handler)


def _fits(computed: str, name: str) -> bool:
    pieces = computed.split(HOLE, _MAX_HOLES)
    return re.fullmatch(".*".join(map(re.escape, pieces)), name) is not None
