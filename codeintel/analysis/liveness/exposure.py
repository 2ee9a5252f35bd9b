"""What code outside a library could use, though the library does not promise it."""

from codeintel.analysis.liveness.web import Web
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol


def public_surface(web: Web) -> list[Symbol]:
    return web.surface(symbol for rules in web.rules.values() for symbol in rules.public_names)


def handed_out(web: Web, public: list[Symbol]) -> list[Symbol]:
    """The members of the unexported classes that the API makes, itself or through a helper."""
    exposed = [*public, *web.surface(s for rules in web.rules.values() for s in rules.declared_api)]
    known = {symbol.node for symbol in exposed}
    holders = known | {node for symbol in exposed for node in web.kept_with(symbol)}
    used = {node for holder in holders for node in web.used_by(holder)} - known
    helpers = [node for node in used if web.symbols[node].kind != Kind.CLASS]
    used.update(node for helper in helpers for node in web.used_by(helper))
    classes = {node for node in used - known if web.symbols[node].kind == Kind.CLASS}
    return [each for each in web.surface(web.symbols[node] for node in classes) if each.node not in classes]
