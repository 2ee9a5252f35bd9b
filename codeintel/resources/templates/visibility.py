"""Which of several namesakes a template means."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import TypeVar

from codeintel.languages.csharp.names import full_key
from codeintel.languages.csharp.projects import Projects
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore
from codeintel_graphstore.records import Symbol

T = TypeVar("T")


def nearest(found: Mapping[T, str], path: str) -> list[T]:
    """Of things with their paths, those that share most folders with this one."""
    if len(found) < 2:
        return list(found)
    shared = {each: posixpath.commonprefix([own.lstrip("/"), path]).count("/") for each, own in found.items()}
    most = max(shared.values())
    return [each for each in found if shared[each] == most]


class DotNet:
    """A Razor file can name the classes of its own project, and of those that this refers to."""

    def __init__(self, graph: Graph) -> None:
        self._store = LinkStore(graph)
        projects = Projects(project_texts(graph))
        self._home = cache(projects.home)
        self._referenced = cache(projects.referenced)

    def visible(self, classes: Sequence[Symbol], path: str, namespaces: Collection[str]) -> Sequence[Symbol]:
        if (home := self._home(posixpath.dirname(path))) is not None:
            homes = {None, *self._referenced(home)}
            classes = [each for each in classes if self._home(posixpath.dirname(each.path)) in homes]
        if len(classes) < 2:
            return classes
        keys = (full_key(each, classes[0].name) for each in namespaces)
        opened = {node for key in keys for _, node, _ in self._store.providers(key)}
        return [each for each in classes if each.node in opened] or classes
