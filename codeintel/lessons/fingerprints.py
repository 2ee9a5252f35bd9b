"""The fingerprints of a file's definitions, kept by the file's digest."""

from __future__ import annotations

import functools
import json
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.indexing.digest import digest_of
from codeintel.indexing.version import program_stamp
from codeintel.lessons.checkout import Checkout
from codeintel.model.errors import CodeIntelError
from codeintel_knowledge.index import Index

if TYPE_CHECKING:
    from codeintel.indexing.outline import Outlined
    from codeintel_graphstore.graph import Graph

CODE_LENGTH: Final = 8
_OUTLINES_KEPT: Final = 100  # each holds a syntax tree


class Fingerprinted(NamedTuple):
    qualname: str
    name: str
    code: str
    lines: int


Fingerprints = dict[str, Fingerprinted]  # by the part of an id after `::`; the file itself is ""


def definitions_in(path: str, source: bytes, graph: Graph | None = None) -> list[Outlined]:
    """Empty for a file that can't be parsed. The graph may have its facts, which are slow to make."""
    from codeintel.indexing.outline import Outline
    from codeintel.model.facts import decode_facts

    source = source.replace(b"\r\n", b"\n")  # a checkout may have either
    stored = graph and graph.facts_of_content(path, digest_of(source))
    try:
        return Outline(path, source, decode_facts(stored) if stored else None).definitions
    except CodeIntelError:
        return []


def fingerprints_of(path: str, source: bytes) -> Fingerprints:
    return fingerprinted(definitions_in(path, source))


def fingerprinted(definitions: Iterable[Outlined]) -> Fingerprints:
    return {
        d.key: Fingerprinted(d.qualname, d.name, d.fingerprint[:CODE_LENGTH], d.end_line - d.start_line + 1)
        for d in definitions
    }


def code_of(fingerprints: Fingerprints, key: str) -> str:
    """A name without a suffix stands for all its overloads, and changes if any does."""
    qualname = fingerprints[key].qualname if key in fingerprints else key
    codes = [
        definition.code for definition in fingerprints.values() if definition.qualname == key == qualname
    ]
    if len(codes) > 1:
        return f"{sum(int(code, 16) for code in codes) % 16**CODE_LENGTH:0{CODE_LENGTH}x}"
    return codes[0] if codes else fingerprints[key].code if key in fingerprints else ""


class FingerprintCache:
    def __init__(self, checkout: Checkout, graph: Graph, index: Index, parsable: Container[str]) -> None:
        self._checkout = checkout
        self._connection = index.connection
        self._parsable = parsable
        self._known: dict[str, Fingerprints] = {}
        self.definitions_in = functools.lru_cache(_OUTLINES_KEPT)(
            functools.partial(definitions_in, graph=graph)
        )
        self._connection.execute(
            "CREATE TABLE IF NOT EXISTS outlines (path TEXT PRIMARY KEY, digest BLOB, data TEXT)"
        )

    def of(self, path: str) -> Fingerprints:
        if path not in self._known:
            self._known[path] = self._load(path) if path in self._parsable else {}
        return self._known[path]

    def _load(self, path: str) -> Fingerprints:
        if (source := self._checkout.read(path)) is None:
            return {}
        digest = digest_of(source) + program_stamp().to_bytes(4)
        query = "SELECT data FROM outlines WHERE path = ? AND digest = ?"
        if row := self._connection.execute(query, (path, digest)).fetchone():
            return {key: Fingerprinted(*fields) for key, fields in json.loads(row[0]).items()}
        outline = fingerprinted(self.definitions_in(path, source))
        self._connection.execute(
            "REPLACE INTO outlines VALUES (?, ?, ?)", (path, digest, json.dumps(outline))
        )
        return outline
