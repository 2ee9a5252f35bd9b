"""Keeping the graph's resources current: which files to scan, and who scans them."""

import json
from collections.abc import Callable, Collection, Iterable, Set
from functools import lru_cache
from typing import TYPE_CHECKING, Final

import msgspec

from codeintel.indexing.descriptions import (
    NO_TABLES,
    Active,
    Near,
    choose_active,
    imports_of_orms,
    rules_by_file,
    signs_in,
    stored_active,
)
from codeintel.indexing.manifest import blobs_outside_checkout, locator, stored_scope
from codeintel.indexing.parsing import all_languages
from codeintel.indexing.sources import read_sources
from codeintel.indexing.workers import Workers
from codeintel.languages import is_notebook
from codeintel.linking.batches import evaluator_of_worker
from codeintel.linking.rows import Rows
from codeintel.model.interpreter import collector_paused
from codeintel.model.paths import is_vendored
from codeintel.resources.data.findings import Model
from codeintel.resources.data.nearness import files_near
from codeintel.resources.findings import Fault
from codeintel.resources.joining import Join, join
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore, QuestionsRow
from codeintel_graphstore.model import EdgeKind, file_of
from codeintel_graphstore.records import File
from codeintel_graphstore.resources import FindingsRow, ResourceStore
from codeintel_graphstore.writer import Writer

if TYPE_CHECKING:
    from codeintel.linking.evaluator import Evaluator
    from codeintel.resources.files import Code

_BATCH: Final = 64
_BUNDLE_BYTES: Final = 500_000  # a larger script is a library's, or is built from sources that are scanned
_MAX_ROUNDS: Final = 8
_MAX_WARNINGS: Final = 3
_ALWAYS: Final = 0  # as `resources.files.UNREAD`

Scanned = tuple[list[FindingsRow], list[QuestionsRow]]
Scan = Callable[[list[int], Active, Near, Set[int]], Iterable[Scanned]]


def build_resources(database: str, writer: Writer, workers: Workers) -> None:
    """For an index that was just linked, and which the workers can read."""

    def scan(files: list[int], *task: object) -> Iterable[Scanned]:
        batches = workers.in_stretches([files[at : at + _BATCH] for at in range(0, len(files), _BATCH)])
        return workers.run(_scan_in_worker, [(database, batch, *task) for batch in batches])

    writer.set_meta(descriptions="")
    _settle(writer, choose_active(writer), set(), scan, lambda rows: rows.write(LinkStore(writer)))
    writer.commit()


def update_resources(
    writer: Writer, before: Graph | None, changed: set[int], only_edited: set[int]
) -> set[int]:
    """After these files were changed or relinked. Returns those whose rows it may have changed.

    Pass the index as it was `before` if it had the same files and manifests.
    """
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.invalidation import merge_questions
    from codeintel.linking.world import World
    from codeintel.resources.digests import ANY_EDIT, digest

    links = LinkStore(writer)
    evaluator = Evaluator(World(links, all_languages()), knows_flows=True)

    def keep(rows: Rows) -> None:
        merge_questions(links, rows)
        rows.write(links)

    stale = set(changed)
    for file, node, known in ResourceStore(writer).resting_on({*changed, _ALWAYS}):
        is_narrow = known != ANY_EDIT and file_of(node) in only_edited
        if not is_narrow or digest(_code(evaluator, (), None), node) != known:
            stale.add(file)
    has_same_signs = before and signs_in(before, changed) == signs_in(writer, changed)
    active = stored_active(writer) if has_same_signs else choose_active(writer)
    with collector_paused():
        return _settle(writer, active, stale, lambda *task: [_scan(evaluator, *task)], keep)


def _settle(
    writer: Writer, active: Active, stale: set[int], scan: Scan, keep: Callable[[Rows], None]
) -> set[int]:
    store, has_tables = ResourceStore(writer), bool(writer.meta("has_tables"))
    touched: set[int] = set()
    importers = store.importers_of(imports_of_orms(active))
    stored = json.loads(writer.meta("near_models") or "null")
    near = None if stored is None else frozenset(stored)

    def tests() -> set[int]:
        return {file.id for file in writer.files() if file.is_source and file.is_test}

    def scan_and_join(stale: set[int], *, with_tests: bool = True) -> Join:
        wrappers, used = store.wrappers(), active if has_tables else [*active, NO_TABLES]
        for _ in range(_MAX_ROUNDS):
            asked, found = Rows(), []
            files = (
                file for file in writer.files_by_id(stale) if file.is_source and not is_notebook(file.path)
            )
            due = sorted(file.id for file in files if with_tests or not file.is_test)
            for rows, questions in scan(due, used, near, wrappers) if stale else ():
                found += rows
                asked.questions += questions
            touched.update(store.replace_findings(stale, found))
            keep(asked)
            earlier, wrappers = wrappers, store.wrappers()
            if not (differing := earlier ^ wrappers):
                break
            callers = {file_of(caller) for caller, _ in writer.uses_of(differing, [EdgeKind.CALLS])}
            stale = callers | {file for file, _, _ in store.resting_on(-each for each in callers)}
        return join(writer)

    if (listed := json.dumps(active)) != writer.meta("descriptions"):
        writer.set_meta(descriptions=listed)
        # Tests come last, since their SQL is read only if the rest of the code has tables.
        every = stale | {file.id for file in writer.files()}
        near = files_near(writer, importers) if importers else None
        has_tables, stale = _has_tables(scan_and_join(every, with_tests=False)), tests()
    joined = scan_and_join(stale)
    if _has_tables(joined) != has_tables:
        has_tables = not has_tables
        joined = scan_and_join(tests())
    sources = importers | {file_of(model.node) for model in joined.findings(Model)}
    earlier, near = near, files_near(writer, sources) if importers else None
    if earlier != near:
        every = {file.id for file in writer.files()}
        joined = scan_and_join(set(every if earlier is None else earlier) ^ (every if near is None else near))
    writer.set_meta(near_models=json.dumps(None if near is None else sorted(near)))
    # A diff needs these to tell whether it may have broken a use, and joining again would slow it.
    unmet = " ".join(sorted(joined.unmet_words()))
    writer.set_meta(has_tables=has_tables, unmet=unmet.encode(errors="replace").decode())
    _code.cache_clear()
    for fault in joined.findings(Fault)[:_MAX_WARNINGS]:
        import logging

        logging.getLogger("codeintel").warning(
            "%s; its routes, queries and keys were not read.", fault.message
        )
    return touched | store.replace(joined.result)


def _has_tables(joined: Join) -> bool:
    return any(each.startswith("table:") for each in joined.nodes)


def _scan_in_worker(
    database: str, files: list[int], active: Active, near: Near, wrappers: Set[int]
) -> Scanned:
    evaluator = evaluator_of_worker(all_languages, database, knows_flows=True)
    with evaluator.world.store.snapshot():
        return _scan(evaluator, files, active, near, wrappers)


def _scan(
    evaluator: "Evaluator", files: Collection[int], active: Active, near: Near, wrappers: Set[int]
) -> Scanned:
    from codeintel.linking.passes import take_questions
    from codeintel.resources.scanning import Scanner

    scanner, rows = Scanner(_code(evaluator, tuple(active), near), wrappers), []
    for file in files:
        findings, own, called, rests_on = scanner.scan(file)
        if findings or own or called or rests_on:
            data = msgspec.msgpack.encode((findings, called)) if findings or called else None
            rows.append(FindingsRow(file, json.dumps(rests_on), json.dumps(own), data))
    return rows, take_questions(evaluator.asked_by_file)


@lru_cache(maxsize=1)  # so that a file which many others lead to is parsed once
def _code(evaluator: "Evaluator", active: tuple[tuple[str, str], ...], near: Near) -> "Code":
    from codeintel.resources.files import Code

    graph = evaluator.world.store.graph
    return Code(evaluator, _reader(graph), rules_by_file(graph, active, near))


def _reader(graph: Graph) -> Callable[[File], bytes | None]:
    """Gives a file only as it was indexed, since the facts must fit it and its parse has been tried."""
    (root, settings), blobs, store = stored_scope(graph), blobs_outside_checkout(graph), ResourceStore(graph)

    contents, locate = store.contents(), locator(root, graph)

    def read(file: File) -> bytes | None:
        _, digest = graph.id_and_digest(file.path) or (0, b"")
        is_script = file.path.endswith((".js", ".mjs", ".cjs"))
        if is_notebook(file.path) or ((is_script or file.language == "go") and is_vendored(file.path)):
            return b""
        if (content := contents.get(digest)) is None:
            home, path = locate(file.path)
            stored = {path: blobs[file.path]} if file.path in blobs else {}
            ((_, source),) = read_sources(str(home), [path], settings.max_file_bytes, stored)
            content = source.content if source and source.digest == digest else None
        is_bundle = content and len(content) > _BUNDLE_BYTES and is_script
        return b"" if is_bundle else content

    return read
