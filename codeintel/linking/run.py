"""Linking a whole repository, or only what a change touched."""

import threading
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any

from codeintel.linking import invalidation
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.language import Languages
from codeintel.linking.passes import first_pass, second_pass
from codeintel.linking.rows import Rows
from codeintel.linking.world import World
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.writer import Writer

Run = Callable[[Callable[..., Any], list[tuple[Any, ...]]], Iterable[Any]]

# A worker starts afresh once it holds this many definitions and answers: some 350 MB.
MAX_REMEMBERED = 450_000

_worker = threading.local()


def link_all(
    languages: Languages,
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


def _link_batch(languages: Languages, database: str, batch: list[int] | dict[int, list[int]]) -> Rows:
    """A list of files for the first pass, or their pending uses for the second."""
    is_second = isinstance(batch, dict)
    if getattr(_worker, "database", None) != database or _worker.evaluator.remembered > MAX_REMEMBERED:
        _release()
        _worker.database, _worker.world = database, World(LinkStore.open(database), languages)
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


def relink(
    languages: Languages, writer: Writer, before: Graph, changed: set[int], layout_changed: bool, limit: float
) -> set[int]:
    """Bring the links up to date with the facts of `changed`; return the files relinked.

    `before` must still see the index as it was. Nothing is committed. Raises
    `TooManyStaleError` rather than relink more than `limit` files.
    """
    store = LinkStore(writer)
    change = invalidation.Change(
        World(LinkStore(before), languages), World(store, languages), changed, layout_changed, limit
    )
    first = Evaluator(change.new)
    second = first.with_flows()
    store.delete_questions_from(change.reshaped)

    stale = change.stale_files(first, set())
    rows = first_pass(first, change.present(stale))
    flows_changed = store.replace_flows(stale, rows.flows)

    # Stale flows can only come from the first pass, so these files' own stay as they are.
    more = change.stale_files(second, flows_changed) - stale
    extra = first_pass(first, change.present(more))
    rows.flows = extra.flows = []
    last = second_pass(second, rows.pending | extra.pending)

    store.delete_links(stale | more)
    for each in (rows, extra, last):
        invalidation.merge_questions(store, each)
        each.write(store)
    return stale | more
