"""Linking a whole repository in batches. Only a process that links one imports the evaluator."""

import threading
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from codeintel.linking.rows import Rows
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.writer import Writer

if TYPE_CHECKING:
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
    try:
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
    finally:
        _release()


def _link_batch(languages: LoadLanguages, database: str, batch: list[int] | dict[int, list[int]]) -> Rows:
    """A list of files for the first pass, or their pending uses for the second."""
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.passes import first_pass, second_pass
    from codeintel.linking.world import World

    is_second = isinstance(batch, dict)
    if getattr(_worker, "database", None) != database or _worker.evaluator.remembered > MAX_REMEMBERED:
        _release()
        _worker.database, _worker.world = database, World(LinkStore.open(database), languages())
        _worker.evaluator = Evaluator(_worker.world)
    if is_second and not _worker.evaluator.knows_flows:
        _worker.evaluator = _worker.evaluator.with_flows()
    _worker.world.forget_seldom_used()
    with _worker.world.store.snapshot():
        if isinstance(batch, dict):
            return second_pass(_worker.evaluator, batch)
        return first_pass(_worker.evaluator, batch)


def _release() -> None:
    if hasattr(_worker, "world"):
        _worker.world.store.graph.close()
    vars(_worker).clear()
