"""Linking a whole repository in batches. Only a process that links one imports the evaluator."""

import threading
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from codeintel.linking.rows import Rows
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.writer import Writer

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.language import Languages

LoadLanguages = Callable[[], "Languages"]
Run = Callable[[Callable[..., Any], list[tuple[Any, ...]]], Iterable[Any]]

# A worker starts afresh once it holds this many definitions and answers: some 350 MB.
MAX_REMEMBERED = 450_000

_worker = threading.local()


def link_all(
    languages: LoadLanguages,
    database: str,
    writer: Writer,
    batches: list[list[int]],
    run: Run,
    meanwhile: Callable[[], object],
) -> None:
    """Link files whose facts are committed to `database`. `run` maps a function over batches.

    `meanwhile` is called once most rows are written, while the workers are busy with the rest.
    """
    waiting, store = [], LinkStore(writer)
    for rows in run(_link_batch, [(languages, database, batch) for batch in batches]):
        rows.write(store)
        waiting.append((languages, database, rows.pending))
    writer.commit()
    late = iter(run(_link_batch, waiting))
    earliest = list(islice(late, 1))
    meanwhile()
    for rows in chain(earliest, late):
        rows.write(store)
    writer.commit()


def _link_batch(languages: LoadLanguages, database: str, batch: list[int] | dict[int, list[int]]) -> Rows:
    """A list of files for the first pass, or their pending uses for the second."""
    from codeintel.linking.passes import first_pass, second_pass

    evaluator = evaluator_of_worker(languages, database, knows_flows=isinstance(batch, dict))
    with evaluator.world.store.snapshot():
        return second_pass(evaluator, batch) if isinstance(batch, dict) else first_pass(evaluator, batch)


def evaluator_of_worker(languages: LoadLanguages, database: str, *, knows_flows: bool) -> "Evaluator":
    """It is kept from one batch to the next, with what it has learnt, until `release`."""
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import World

    if getattr(_worker, "database", None) != database or _worker.evaluator.remembered > MAX_REMEMBERED:
        release()
        _worker.database, _worker.world = database, World(LinkStore.open(database), languages())
        _worker.evaluator = Evaluator(_worker.world)
    if knows_flows and not _worker.evaluator.knows_flows:
        _worker.evaluator = _worker.evaluator.with_flows()
    _worker.world.forget_seldom_used()
    evaluator: Evaluator = _worker.evaluator
    return evaluator


def release() -> None:
    if hasattr(_worker, "world"):
        _worker.world.store.graph.close()
    vars(_worker).clear()
