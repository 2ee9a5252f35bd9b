"""Keeping the graph's resources current: which files to scan, and who scans them."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Set
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Final

import msgspec

from codeintel.frameworks import description, description_names
from codeintel.indexing.digest import digest_of
from codeintel.indexing.manifest import blobs_outside_checkout, locator, stored_scope
from codeintel.indexing.parsing import all_languages
from codeintel.indexing.sources import read_sources
from codeintel.indexing.workers import Workers
from codeintel.languages import DOCUMENT, family_of, is_notebook
from codeintel.linking.batches import evaluator_of_worker
from codeintel.linking.rows import Rows
from codeintel.model.interpreter import collector_paused
from codeintel.model.paths import is_vendored
from codeintel.resources.findings import Fault
from codeintel.resources.joining import Join, join
from codeintel.resources.rules import Files, Rule
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore, QuestionsRow
from codeintel_graphstore.model import EdgeKind, Mark, file_of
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
_NO_TABLES: Final = ("", "")  # listed with the active descriptions
_ALWAYS: Final = 0  # as `resources.files.UNREAD`

Active = list[tuple[str, str]]  # each description's family and name
Scan = Callable[[list[int], Active, Set[int]], Iterable[tuple[list[FindingsRow], list[QuestionsRow]]]]


def build_resources(database: str, writer: Writer, workers: Workers) -> None:
    """For an index that was just linked, and which the workers can read."""

    def scan(
        files: list[int], active: Active, wrappers: Set[int]
    ) -> Iterable[tuple[list[FindingsRow], list[QuestionsRow]]]:
        batches = workers.in_stretches([files[at : at + _BATCH] for at in range(0, len(files), _BATCH)])
        return workers.run(_scan_in_worker, [(database, batch, active, wrappers) for batch in batches])

    writer.set_meta(descriptions="")
    _settle(writer, _active(writer), set(), scan, lambda rows: rows.write(LinkStore(writer)))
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
        if not is_narrow or digest(_code(evaluator, ()), node) != known:
            stale.add(file)
    has_same_signs = before and _signs_in(before, changed) == _signs_in(writer, changed)
    active = _stored_active(writer) if has_same_signs else _active(writer)
    with collector_paused():
        return _settle(writer, active, stale, lambda *task: [_scan(evaluator, *task)], keep)


def _settle(
    writer: Writer, active: Active, stale: set[int], scan: Scan, keep: Callable[[Rows], None]
) -> set[int]:
    store, has_tables = ResourceStore(writer), bool(writer.meta("has_tables"))
    touched: set[int] = set()

    def tests() -> set[int]:
        return {file.id for file in writer.files() if _is_read(file) and file.is_test}

    def scan_and_join(stale: set[int], *, with_tests: bool = True) -> Join:
        wrappers, used = store.wrappers(), active if has_tables else [*active, _NO_TABLES]
        for _ in range(_MAX_ROUNDS):
            asked, found = Rows(), []
            files = (
                file for file in writer.files_by_id(stale) if _is_read(file) and not is_notebook(file.path)
            )
            due = sorted(file.id for file in files if with_tests or not file.is_test)
            for rows, questions in scan(due, used, wrappers) if stale else ():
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
        has_tables, stale = _has_tables(scan_and_join(every, with_tests=False)), tests()
    joined = scan_and_join(stale)
    if _has_tables(joined) != has_tables:
        has_tables = not has_tables
        joined = scan_and_join(tests())
    # A diff needs these to tell whether it may have broken a use, and joining again would slow it.
    unmet = " ".join(sorted({use.key for use in joined.uses if not use.targets}))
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


def _is_read(file: File) -> bool:
    return bool(file.language) and file.state != "skipped"


def _signs_in(graph: Graph, files: set[int]) -> object:
    """What these files add to the signs by which descriptions are chosen."""
    marks_in = ResourceStore(graph).marks_in
    imports = {(file, text) for file in files for _, text in marks_in(file, Mark.FOREIGN_IMPORT)}
    return imports, {(file.id, file.language) for file in graph.files_by_id(files)}


def _stored_active(graph: Graph) -> Active:
    return [(family, name) for family, name in json.loads(graph.meta("descriptions"))]


def _active(writer: Writer) -> Active:
    """It is kept with a digest of what decides it, since loading every description would slow an update."""
    files = list(filter(_is_read, writer.files()))
    foreign = sorted(ResourceStore(writer).foreign_imports())
    paths = "".join(f"/{file.path}\n" for file in files)
    manifests = "".join(project_texts(writer).values())
    languages = sorted({file.language or "" for file in files})
    signs_digest = digest_of(json.dumps((foreign, paths, manifests, languages)).encode())
    if writer.meta("signs") == signs_digest and writer.meta("descriptions"):
        return _stored_active(writer)
    writer.set_meta(signs=signs_digest)
    imports: dict[str, list[str]] = defaultdict(list)
    for language, name in foreign:
        imports[family_of(language)].append(name)
    active = []
    for family in sorted(set(map(family_of, languages))):
        names = "".join(f"\n{name}" for name in imports[family])
        for name in description_names(family):
            each = description(family, name)
            signs = [f"\n{start}" in names for start in each.imports.split()]
            signs += [f"{end}\n" in paths for end in each.files.split()]
            signs += [f'"{package}":' in manifests for package in each.packages.split()]
            if (any(signs) or not signs) and not any(f"{end}\n" in paths for end in each.unless.split()):
                active.append((family, name))
    return active


def _scan_in_worker(
    database: str, files: list[int], active: Active, wrappers: Set[int]
) -> tuple[list[FindingsRow], list[QuestionsRow]]:
    evaluator = evaluator_of_worker(all_languages, database, knows_flows=True)
    with evaluator.world.store.snapshot():
        return _scan(evaluator, files, active, wrappers)


def _scan(
    evaluator: "Evaluator", files: Collection[int], active: Active, wrappers: Set[int]
) -> tuple[list[FindingsRow], list[QuestionsRow]]:
    from codeintel.linking.passes import take_questions
    from codeintel.resources.scanning import Scanner

    scanner, rows = Scanner(_code(evaluator, tuple(active)), wrappers), []
    for file in files:
        findings, own, called, rests_on = scanner.scan(file)
        if findings or own or called or rests_on:
            data = msgspec.msgpack.encode((findings, called)) if findings or called else None
            rows.append(FindingsRow(file, json.dumps(rests_on), json.dumps(own), data))
    return rows, take_questions(evaluator.asked_by_file)


@lru_cache(maxsize=1)  # so that a file which many others lead to is parsed once
def _code(evaluator: "Evaluator", active: tuple[tuple[str, str], ...]) -> "Code":
    from codeintel.resources.data.rules import SQL_STRINGS
    from codeintel.resources.files import Code
    from codeintel.resources.routes.clients import PATHS_IN_TESTS
    from codeintel.resources.sites import may_fit_path

    described = [(family, description(family, name)) for family, name in active if name]
    rules = dict.fromkeys(
        (family, rule.but(in_tests=False) if rule is SQL_STRINGS and _NO_TABLES in active else rule)
        for family, each in described
        for rule in each.rules
    )
    _, settings = stored_scope(evaluator.world.store.graph)
    has_server = any(each.provides == "route" for each in settings.wrappers)
    # With no server, a test's request leads nowhere.
    if not has_server and not any(rule.action is PATHS_IN_TESTS.action for _, rule in rules):
        clients = [(family, rule) for family, each in described if each.is_http_client for rule in each.rules]
        rules = {key: None for key in rules if key not in clients}
        rules |= {(family, rule.but(in_tests=False)): None for family, rule in clients if not rule.in_tests}

    if settings.wrappers:
        from codeintel.resources import wrappers

        stated = [rule for each in settings.wrappers for rule in wrappers.rules_for(each)]
        rules |= {(family, rule): None for family, _ in active for rule in stated}

    @cache
    def rules_of(language: str) -> list[Rule]:
        is_document, own = language == DOCUMENT, family_of(language)
        return [rule for family, rule in rules if (isinstance(rule, Files) if is_document else family == own)]

    def rules_for(file: File) -> list[Rule]:
        return [rule for rule in rules_of(file.language or "") if may_fit_path(rule, file.path, file.is_test)]

    return Code(evaluator, _reader(evaluator.world.store.graph), rules_for)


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
