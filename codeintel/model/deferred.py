"""Long lists in results, whose rows are made only if someone looks at them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Generic, TypeVar

import orjson

Row = TypeVar("Row")


class Deferred(ABC, Generic[Row]):
    """The makings of a list of dataclasses. It can be counted, cut and serialised without making it."""

    def __init__(self, row: Callable[..., Row], length: int) -> None:
        self._row = row
        self._length = length

    @abstractmethod
    def batches(self) -> Iterator[str]:
        """The rows as JSON objects with commas between them, few enough at a time to reuse memory."""

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, head: slice) -> list[Row]:
        parsed = (orjson.loads(f"[{batch}]") for batch in self.batches())
        rows = islice(chain.from_iterable(parsed), *head.indices(self._length))
        return [self._row(*row.values()) for row in rows]


class OnDemand(Generic[Row]):
    """A dataclass field that reads as a list, and may be given a `Deferred`, which `vars` still shows."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: object, owner: type) -> list[Row]:
        if result is None:
            raise AttributeError(self._name)  # tells `dataclass` that there is no default
        rows: list[Row] | Deferred[Row] = vars(result)[self._name]
        if isinstance(rows, Deferred):
            rows = vars(result)[self._name] = rows[:]
        return rows

    def __set__(self, result: object, rows: list[Row] | Deferred[Row]) -> None:
        vars(result)[self._name] = rows
