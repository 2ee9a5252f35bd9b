"""The graph as it would be if some files held something else, such as their content in another revision."""

from collections.abc import Mapping
from contextlib import ExitStack, closing

from codeintel.indexing.changes import compare, store_and_relink
from codeintel.indexing.digest import digest_of
from codeintel.indexing.discovery import Selection, is_unicode
from codeintel.indexing.manifest import stored_scope
from codeintel.indexing.sources import source_of
from codeintel.indexing.workers import Workers
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.resources import ResourceStore
from codeintel_graphstore.writer import Writer


def overlay(graph: Graph, contents: Mapping[str, bytes | None]) -> Writer:
    """A private copy of the index with `contents` laid over it, relinked; None removes a file.

    The index is not changed. Paths that would not be indexed are passed over, and nodes keep their ids.
    The caller closes the copy.
    """
    root, settings = stored_scope(graph)
    selection = Selection(settings)
    sources = (
        (path, None if content is None else source_of(path, content, settings.max_file_bytes))
        for path, content in sorted(contents.items())
        if selection.takes_file(path) and is_unicode(path)
    )
    changes = compare(graph, sources)
    with ExitStack() as cleanup:
        copy = cleanup.enter_context(closing(Writer.copy_of(graph)))
        if changes:
            ResourceStore(copy).keep_contents(
                (digest_of(each), each) for each in contents.values() if each is not None
            )
            with Workers(root, settings) as workers:
                store_and_relink(copy, graph, changes, workers)
            copy.commit()
        cleanup.pop_all()
    return copy
