"""The Python API. Each feature is a mixin over `Workspace` that imports its machinery late."""

from codeintel.changes.api import Changing
from codeintel.deadcode.api import DeadCodeSearch
from codeintel.gate.api import Gate
from codeintel.indexing.api import Indexing
from codeintel.lessons.api import Lessons
from codeintel.overview.api import Overview
from codeintel.queries.api import Queries
from codeintel.selection.api import Selecting


class Project(Gate, Overview, Changing, DeadCodeSearch, Indexing, Lessons, Queries, Selecting):
    """A repository to ask questions of: `Project(root).impact("Store.get")`.

    Every question first brings the index up to date, unless `refresh=False`.
    """
