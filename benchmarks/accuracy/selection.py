"""Selected test files against those that really ran each of a sample of functions."""

import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from suite.sampling import Figures

from accuracy.truth import Definition, Truth

SAMPLE = 100


class SelectionScore:
    def __init__(self, truth: Truth, select: Callable[[Definition], Iterable[str]]) -> None:
        self._truth = truth
        self._ran_by: dict[int, set[str]] = defaultdict(set)
        # The truth says nothing of test files that were not run.
        self._test_files = {path for path in truth.ran if path}
        for path in self._test_files:
            for id in truth.ran[path]:
                self._ran_by[id].add(path)
        pool = [d for d in truth.definitions if d.id in self._ran_by and truth.is_own(d)]
        sample = sorted(random.Random(1).sample(pool, min(SAMPLE, len(pool))))
        self._selected = {d.id: self._test_files.intersection(select(d)) for d in sample}

    def figures(self) -> Figures:
        pairs = [(self._ran_by[id], selected) for id, selected in self._selected.items()]
        measures = {
            "recall": [len(real & selected) / len(real) for real, selected in pairs],
            "share": [len(selected) / len(self._test_files) for _, selected in pairs],
            "ideal_share": [len(real) / len(self._test_files) for real, _ in pairs],
        }
        return {name: round(statistics.mean(values), 4) for name, values in measures.items()}

    def mistakes(self, count: int) -> Iterator[str]:
        missed = {id: sorted(self._ran_by[id] - selected) for id, selected in self._selected.items()}
        for id in sorted(missed, key=lambda id: -len(missed[id]))[:count]:
            if missed[id]:
                yield f"missed for {self._truth.label(id)}: {len(missed[id])} files, such as {missed[id][0]}"
