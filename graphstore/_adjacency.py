"""Adjacency rows: what a wide traversal needs of each file, stored as a few texts that parse at C speed.

A file has one record, each column of which has one entry for each of the file's symbols, in source order.
"""

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import compress, count, islice
from typing import Any, Final

import orjson

from codeintel_graphstore.model import SLOT_BITS, is_resource

_RESOURCE_TAIL: Final = re.compile(r'\n"\w')
_READ: Final = """SELECT f.path, json_quote(f.path), nodes, lines, traits, tails, users, suites, bases
    FROM json_each(?) given CROSS JOIN adjacency ON file = given.value CROSS JOIN files f ON f.id = file"""


class Adjacency:
    """The files read so far, joined into one table. A symbol's `row` is its place in every column."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._files: set[int] = set()
        self.row_of: dict[int, int] = {}  # by node
        self.own_tests: dict[int, list[int]] = {}  # the nodes of each class's tests, by its node
        self.bases: dict[int, list[int]] = {}  # likewise
        self.nodes: list[int] = []
        self.paths: list[str] = []
        self.lines: list[int] = []
        # These two together are the public id as a JSON string: `"path` and `::Qualified.name"`.
        self.heads: list[str] = []
        self.tails: list[str] = []
        self.path_heads: list[str] = []  # as `heads`, but a resource has its path here too
        self.has_resources = False
        self._traits = bytearray()
        self._users: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        """A report can be pickled with what was read for it, though not with the means to read more."""
        return vars(self) | {"_connection": None}

    def read(self, nodes: Iterable[int]) -> None:
        """Add the files of these nodes."""
        if not (files := {node >> SLOT_BITS for node in nodes} - self._files):
            return
        self._files |= files
        if not (records := self._connection.execute(_READ, (str(sorted(files)),)).fetchall()):
            return
        paths, quoted, own, lines, traits, tails, users, suites, bases = zip(*records, strict=True)
        for path, head, symbols in zip(paths, quoted, map(len, traits), strict=True):
            self.paths += [path] * symbols
            self.heads += [head[:-1]] * symbols
        added = _parse(",".join(own))
        self.row_of.update(zip(added, count(len(self.nodes))))
        self.nodes += added
        self.lines += _parse(",".join(lines))
        first, text = len(self.tails), "".join(tails)
        self.tails += islice(text.split('\n"'), 1, None)  # no JSON string holds a line break
        self.path_heads += self.heads[first:]
        if _RESOURCE_TAIL.search(text):
            self.has_resources = True
            for row in compress(count(first), map(is_resource, added)):
                self.heads[row] = '"'
        self._traits += "".join(traits).encode()
        self._users += ";".join(users).split(";")
        self.own_tests.update(_by_first(suites))
        self.bases.update(_by_first(bases))

    def rows_of(self, nodes: Collection[int]) -> list[int]:
        """In source order."""
        self.read(nodes)
        rows = sorted(map(self.row_of.__getitem__, nodes))
        rows.sort(key=self.paths.__getitem__)
        return rows

    def ids(self, rows: Iterable[int]) -> list[str]:
        return _parse(",".join([self.heads[row] + self.tails[row] for row in rows]))

    def traits(self, rows: list[int]) -> bytes:
        return bytes(map(self._traits.__getitem__, rows))

    def users(self, rows: list[int], *, signed: bool = False) -> Iterator[tuple[int, list[int]]]:
        """Each row that is used, with its users' nodes. If `signed`, one that is only likely is negative."""
        texts = list(map(self._users.__getitem__, rows))
        text = f"[{'],['.join(filter(None, texts))}]"
        return zip(compress(rows, texts), _parse(text if signed else text.replace("-", "")), strict=False)


def having(items: Iterable[int], traits: bytes, wanted: int, unwanted: int = 0) -> Iterator[int]:
    """The items whose traits include all the wanted ones and none of the unwanted."""
    return compress(items, traits.translate(_sieve(wanted, unwanted)))


@cache
def _sieve(wanted: int, unwanted: int) -> bytes:
    return bytes(traits & (wanted | unwanted) == wanted for traits in range(256))


def _by_first(texts: Iterable[str | None]) -> Iterator[tuple[int, list[int]]]:
    lists = _parse(",".join(filter(None, texts)))
    return zip([each.pop(0) for each in lists], lists, strict=True)


def _parse(items: str) -> list[Any]:
    parsed: list[Any] = orjson.loads(f"[{items}]")
    return parsed
