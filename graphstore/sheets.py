"""Sheets: what a wide traversal needs of each file, stored as a few texts that parse at C speed.

Each column of a sheet has one entry for each of the file's symbols, in source order.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import compress
from typing import Any, Final

import orjson

from graphstore.model import SLOT_BITS

_READ: Final = """SELECT f.path, nodes, lines, traits, tails, users, suites
    FROM json_each(?) given CROSS JOIN sheets ON file = given.value CROSS JOIN files f ON f.id = file"""


class Sheets:
    """The sheets read so far, joined into one table. A symbol's `row` is its place in every column."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.row_of: dict[int, int] = {}  # by node
        self.nodes: list[int] = []
        self.ids: list[str] = []
        self.paths: list[str] = []
        self.lines: list[int] = []
        self.own_tests: dict[int, list[int]] = {}  # the nodes of each class's tests, by its node
        self._traits = bytearray()
        self._users: list[str] = []

    def read(self, nodes: Iterable[int]) -> None:
        """Add the files of these nodes."""
        row_of = self.row_of
        files = {node >> SLOT_BITS for node in nodes if node not in row_of}
        if not files:
            return
        start = len(self.nodes)
        for path, own, lines, traits, tails, users, suites in self._connection.execute(
            _READ, (json.dumps(sorted(files)),)
        ):
            self.nodes += _parse(own)
            self.lines += _parse(lines)
            self.paths += [path] * len(traits)
            self._traits += traits.encode()
            self._users += users.split(";")
            # Each tail is a JSON string after a line break, which no such string holds.
            self.ids += _parse(tails.replace('\n"', "," + json.dumps(path)[:-1])[1:])
            if suites:
                self.own_tests.update((suite[0], suite[1:]) for suite in _parse(suites))
        row_of.update(zip(self.nodes[start:], range(start, len(self.nodes)), strict=True))

    def rows_of(self, nodes: Collection[int]) -> list[int]:
        """In source order."""
        self.read(nodes)
        rows = sorted(map(self.row_of.__getitem__, nodes))
        rows.sort(key=self.paths.__getitem__)
        return rows

    def users(self, rows: list[int]) -> list[tuple[int, list[int]]]:
        """Each row that is used, with its users' nodes: negative for a use that is only likely."""
        texts = list(map(self._users.__getitem__, rows))
        return list(zip(compress(rows, texts), _parse(f"[{'],['.join(filter(None, texts))}]"), strict=False))

    def traits(self, rows: list[int]) -> bytes:
        return bytes(map(self._traits.__getitem__, rows))


def having(items: Iterable[int], traits: bytes, wanted: int, unwanted: int = 0) -> Iterator[int]:
    """The items whose traits include all the wanted ones and none of the unwanted."""
    return compress(items, traits.translate(_sieve(wanted, unwanted)))


@cache
def _sieve(wanted: int, unwanted: int) -> bytes:
    return bytes(traits & (wanted | unwanted) == wanted for traits in range(256))


def _parse(items: str) -> list[Any]:
    parsed: list[Any] = orjson.loads(f"[{items}]")
    return parsed
