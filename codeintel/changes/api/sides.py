"""Each side of a diff as the evaluator reads it. Unlike an overlay, the base is neither copied nor linked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from codeintel.analysis.implicit.known import application_plugins
from codeintel.analysis.implicit.texts import Texts
from codeintel.changes.diffs import Diff
from codeintel.dependencies.manifests import decoded
from codeintel.indexing.prepare import Prepared, prepare
from codeintel.languages import NAMES, is_manifest_in_code, is_project_file, is_test_path, language_of, load
from codeintel.languages.conventions import Repository, conventions_of
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.language import Languages
from codeintel.linking.world import Unit, World
from codeintel.model.errors import UnindexableError
from codeintel.model.facts import FileFacts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.model import file_of
from codeintel_graphstore.records import File


def texts_of(root: Path, graph: Graph, diff: Diff) -> tuple[Texts, Texts]:
    """All files before the diff, and after it. Edits that a staged one leaves out are in neither."""
    others = diff.unstaged_contents(root)
    return Texts(root, graph, others | diff.base_contents()), Texts(root, graph, others | diff.contents())


class SideStore(LinkStore):
    """The index, with other versions of some files in place of its own."""

    def __init__(self, texts: Texts, graph: Graph, files: Iterable[File]) -> None:
        super().__init__(graph)
        self.texts = texts
        self.files = {file.path: file for file in files}
        self.manifests = super().project_texts()
        self._replaced: dict[int, tuple[File, Prepared] | None] = {}
        self._provided: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        self.world = World(self, Languages(NAMES, load))

    def base(self, texts: Texts, diff: Diff, facts: Mapping[str, FileFacts]) -> "SideStore":
        """Before the diff, given its files' old `facts`. A file that can't be read stays as it is."""
        base = SideStore(texts, self.graph, self.files.values())
        base._put_back(diff, facts)
        if base.files.keys() == self.files.keys() and base.manifests == self.manifests:
            base.world = World(base, self.world.languages, self.world.layout)
        return base

    def _put_back(self, diff: Diff, facts: Mapping[str, FileFacts]) -> None:
        indexed, new_ids = dict(self.files), count(self.graph.next_file_id())
        changed = [each for each in diff.files if each.before is None or each.old_path in facts]
        for change in changed:
            if file := self.files.pop(change.path, None):
                self._replaced[file.id] = None
        for change in (each for each in changed if each.before is not None):
            path, content, now = change.old_path, change.before or b"", indexed.get(change.path)
            is_test = now.is_test if now and now.path == path else is_test_path(path)
            number = indexed[path].id if path in indexed else next(new_ids)
            file = self.files[path] = File(number, path, language_of(path, content), is_test, "ok", None)
            prepared = prepare(file.id, path, content, None, facts[path])
            self._replaced[file.id] = file, prepared
            for node, key, tag, position in prepared.provides:
                self._provided[key].append((tag, node, position))
        for path, old in diff.base_contents().items():
            if old is None:
                self.manifests.pop(path, None)
            elif is_project_file(path) or is_manifest_in_code(path):
                with suppress(ValueError):
                    self.manifests[path] = decoded(old)

    def project_texts(self) -> dict[str, str]:
        return self.manifests

    def source_ids(self) -> dict[str, int]:
        return {p: f.id for p, f in self.files.items() if f.language in NAMES and f.state != "skipped"}

    def test_paths(self) -> Iterator[tuple[int, str]]:
        return ((file.id, path) for path, file in self.files.items() if file.is_test)

    def source(self, file: int) -> tuple[str, str, int, bytes]:
        if not (replaced := self._replaced.get(file)):
            return super().source(file)
        old, prepared = replaced
        return old.path, old.language or "", old.is_test, prepared.facts

    def providers(self, key: str) -> list[tuple[int, int, int]]:
        kept = [row for row in super().providers(key) if file_of(row[1]) not in self._replaced]
        return kept + self._provided.get(key, [])


class Code:
    """One language on one side: the `Side` that a language's `ApiRules` are given."""

    def __init__(self, store: SideStore, language: str, is_library: bool | None) -> None:
        """`is_library` overrules the manifests."""
        self.evaluator = Evaluator(store.world)
        plugins = application_plugins(language)
        self.repository = Repository(
            store.graph, language, store.graph.all_symbols, store.texts.text, plugins
        )
        self.repository.files = {
            path: file for path, file in store.files.items() if file.language == language
        }
        self.repository.project_texts = store.manifests
        self._store, self._is_library = store, is_library
        self._sources: dict[str, bytes] = {}

    @cached_property
    def library_files(self) -> Collection[str]:
        if self._is_library:
            return self.repository.files
        return set(conventions_of(self.repository.language).library_files(self.repository))

    def unit(self, path: str) -> Unit | None:
        file = self.repository.files.get(path)
        return self._store.world.units[file.id] if file and file.state != "skipped" else None

    def source(self, unit: Unit) -> bytes:
        if unit.path not in self._sources:
            try:
                self._sources[unit.path] = unit.language.decode(self._store.texts.read(unit.path))
            except UnindexableError:  # it has changed on the disk since it was indexed
                self._sources[unit.path] = b""
        return self._sources[unit.path]
