"""The graph as it would be if some files held something else, such as their content in another revision."""

import json
import sqlite3
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from codeintel.indexing.changes import compare, store_and_relink
from codeintel.indexing.crew import Crew
from codeintel.indexing.discovery import Selection
from codeintel.indexing.sources import as_source
from codeintel.model.settings import IndexSettings
from codeintel_graphstore import database


def overlay(
    connection: sqlite3.Connection, contents: Mapping[str, bytes | None], *, final: bool = False
) -> sqlite3.Connection:
    """A private copy of the index with `contents` laid over it, relinked; None removes a file.

    The index is not changed. Paths that would not be indexed are passed over, and nodes keep their ids.
    The caller closes the copy. If it will not be copied in turn, say `final`, which spares copying a
    large index.
    """
    scope = json.loads(json.loads(database.read_meta(connection, "listing"))[0])
    root = Path(scope.pop("root"))
    settings = IndexSettings(**scope)
    selection = Selection(settings)
    sources = (
        (path, None if content is None else as_source(content, settings.max_file_bytes))
        for path, content in sorted(contents.items())
        if selection.takes_file(path) and path.encode(errors="replace").decode() == path
    )
    changes = compare(connection, sources, on_disk=False)
    with ExitStack() as cleanup:
        copy = cleanup.enter_context(closing(database.private_copy(connection, final=final)))
        if changes:
            with Crew(root, settings) as crew:
                store_and_relink(copy, connection, changes, crew)
            database.write_meta(copy, updated=time.time())  # caches must not take it for the real graph
            copy.commit()
        cleanup.pop_all()
    return copy
