"""Observed runs in place of the graph, wherever they can be trusted."""

from collections.abc import Callable, Collection, Sequence

from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.observed import Observations
from codeintel.features.tests.report import Evidence
from codeintel.features.tests.tracing import Cause, Trace
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind, module_of
from codeintel_graphstore.records import Symbol


class Weighing:
    def __init__(
        self,
        graph: Graph,
        catalogue: Catalogue,
        observations: Observations,
        trace: Callable[[Collection[Symbol]], Trace],
    ) -> None:
        self._graph = graph
        self._catalogue = catalogue
        self._observations = observations
        self._trace = trace
        self.unobserved: list[Symbol] = []  # the seeds that were left to the graph

    def tests(self, seeds: Sequence[Symbol], *, direct: bool) -> dict[Run, Cause]:
        """With `direct`, observed runs are added to the call chains and rule none out."""
        # A function's own locals run only when it does.
        functions = {seed.node for seed in seeds if seed.kind in (Kind.FUNCTION, Kind.METHOD)}
        seeds = [seed for seed in seeds if not (seed.flags & Flag.LOCAL and seed.parent in functions)]
        sightings = {seed: sighting for seed in seeds if (sighting := self._observations.of(seed))}
        known = {seed for seed, sighting in sightings.items() if sighting.is_whole}
        self.unobserved = [seed for seed in seeds if seed not in known]

        trace = self._trace(known)
        offered = trace.tests(chains_only=direct)
        needed = self._trace(self.unobserved).tests(chains_only=direct)
        observed: dict[Run, Cause] = {}
        for seed, sighting in sightings.items():
            reason = f"ran {seed.qualname} when coverage was recorded"
            for run in sighting.runs:
                traced = offered.get(run) or needed.get(run)
                observed.setdefault(run, Cause(Evidence.OBSERVED, traced.depth if traced else None, reason))
        if offered and not direct:
            offered = self._not_ruled_out(offered, trace, observed)
        changed = {run: cause for run, cause in needed.items() if cause.evidence == Evidence.CHANGED}
        return offered | needed | observed | changed

    def _not_ruled_out(
        self, offered: dict[Run, Cause], trace: Trace, observed: dict[Run, Cause]
    ) -> dict[Run, Cause]:
        observations = self._observations
        unrecorded = set(self._changed_since())
        for node, symbol in self._graph.symbols(trace.steps).items():
            step = trace.steps[node]
            if (
                step.launches  # coverage does not follow a test into a program that it starts
                or (symbol.language == "python" and observations.has_changed(symbol.path))
                or (not step.implied and observations.hides_runs(symbol, observed.keys()))
            ):
                unrecorded.add(symbol)
        unsure = self._trace(unrecorded).tests()
        return {
            run: cause
            for run, cause in offered.items()
            if run in unsure
            or run not in observations.recorded
            # A test that names the code breaks with its name or signature, even if it only mocks it.
            or (cause.evidence, cause.depth) == (Evidence.CHAIN, 1)
        }

    def _changed_since(self) -> list[Symbol]:
        """Any of these may now send a test down another branch."""
        files = (file for file in self._catalogue.files.values() if file.language == "python")
        return self._graph.members(
            *(module_of(file.id) for file in files if self._observations.has_changed(file.path))
        )
