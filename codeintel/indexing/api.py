"""The part of `Project` that builds the index and reports on it."""

from codeintel.workspace import Workspace


class Indexing(Workspace):
    pass
