"""Anchors on resources, which have no source of their own."""

import hashlib
import re
from collections.abc import Callable

from codeintel.lessons.checkout import Checkout
from codeintel.lessons.fingerprints import CODE_LENGTH
from codeintel.model import ids
from codeintel.resources.naming import packages_named, resources_named
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol


def anchored_resources(graph: Graph, anchor: str) -> list[Symbol]:
    """As for a target, but once `/items/new` has gone it does not come to mean `/items/{id}`."""
    if ids.is_package(anchor):
        packages = {each.id: each for each in resources_for(graph, anchor)}
        return [packages[name] for name in packages_named(packages, anchor)]
    words = {part.casefold() for part in anchor.split("/")[1:] if re.fullmatch(r"[^\W\d][\w.-]*", part)}
    return [each for each in resources_named(graph, anchor) if words <= {*each.id.casefold().split("/")}]


def resources_for(graph: Graph, anchor: str) -> list[Symbol]:
    """All that it could be about. Packages are read from their manifests."""
    if not ids.is_package(anchor):
        return graph.resources()
    from codeintel.dependencies.listing import package_symbols

    return package_symbols(graph)


def fingerprint_of(checkout: Checkout, graph: Graph, resource: Symbol, of_code: Callable[[str], str]) -> str:
    """Of what defines it, and not of its name, so that a route can be followed to another path."""
    if resource.kind == Kind.PACKAGE:
        return ""
    used = graph.symbols({used for _, used in graph.used_by([resource.node])}).values()
    parts = [of_code(each.id) if ids.key_of(each.id) else each.id for each in used]
    if resource.kind == Kind.TABLE:
        parts += [each.id for each in graph.resources([Kind.COLUMN]) if ids.is_within(each.id, resource.id)]
    elif resource.kind in (Kind.COLUMN, Kind.SETTING):
        parts.append(_words_at(checkout.read(resource.path) or b"", resource.line))
    digest = hashlib.sha256(ascii(sorted(parts)).encode())
    return digest.hexdigest()[:CODE_LENGTH] if parts else ""


def _words_at(content: bytes, line: int) -> str:
    text = b"".join(content.splitlines()[line - 1 : line]).decode(errors="replace")
    return " ".join(text.rstrip(", ").split())
