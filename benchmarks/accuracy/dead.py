"""A list of dead code: how much of it really ran, and how much planted unused code it has."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from suite.corpora import checkout
from suite.sampling import Figures

from accuracy.plants import plant
from accuracy.truth import Truth


class Listed(NamedTuple):
    path: str
    name: str
    line: int


class DeadScore:
    def __init__(self, truth: Truth, list_dead: Callable[[Path], list[Listed]]) -> None:
        self._truth = truth
        with checkout(truth.root) as root:
            self._listed = {meant.id for entry in list_dead(root) if (meant := truth.find(*entry))}
            self._plants = plant(truth, root)
            reported = {(entry.path, entry.name.rpartition(".")[2]) for entry in list_dead(root)}
        self._ran = sorted(self._listed & truth.executed())
        self._missed = [each for each in self._plants if (each.path, each.name) not in reported]

    def figures(self) -> Figures:
        found = len(self._plants) - len(self._missed)
        return {
            "listed": len(self._listed),
            "ran": len(self._ran),
            "planted": len(self._plants),
            "found": found,
        }

    def mistakes(self, count: int) -> Iterator[str]:
        yield from (f"listed, but ran: {self._truth.label(id)}" for id in self._ran[:count])
        yield from (f"missed: the {each.kind} {each.name} in {each.path}" for each in self._missed[:count])
