"""Fixtures that carry their own expected edges.

    # file: shop.py
    def checkout():
        pay()       # calls: billing.py::charge
        other()     # calls: nothing

A comment `calls:`, `references:`, `imports:`, `inherits:` or `overrides:` lists every target of
that kind on its line, each as an id or as a qualified name.
"""

import re
import textwrap
from collections import defaultdict

from codeintel_graphstore.model import Confidence, EdgeKind, Mark

HEADER = re.compile(r"^(?:#|//) file: (.+)\n", re.MULTILINE)
EXPECTATION = re.compile(
    r"(?:#|//) (calls|references|imports|inherits|overrides): ([^;\n]+?)(?= +(?:#|//) |$)"
)

ID = (
    "(SELECT path FROM files WHERE files.id = {0}.id >> 20)"
    " || iif({0}.parent, '::', '') || {0}.qualname || {0}.suffix"
)


def split_files(text):
    _, *pieces = HEADER.split(textwrap.dedent(text))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


class Linked:
    """An indexed project, with its rows by public id."""

    def __init__(self, project):
        self.project = project
        source, target = ID.format("s"), ID.format("t")
        with project.graph() as graph:
            connection = graph._connection
            self.flags = dict(connection.execute(f"SELECT {source}, flags FROM nodes s"))
            self.edges = [
                (a, b, EdgeKind.NAMES[kind], line, Confidence.NAMES[confidence])
                for a, b, kind, line, confidence in connection.execute(
                    f"SELECT {source}, {target}, e.kind, e.line, confidence"
                    " FROM edges e LEFT JOIN nodes s ON s.id = source LEFT JOIN nodes t ON t.id = target"
                )
            ]
            self.unresolved = set(
                connection.execute(f"SELECT {source}, u.name FROM unresolved u JOIN nodes s ON s.id = source")
            )
            self._marks = connection.execute(
                f"SELECT {source}, m.kind, text FROM marks m JOIN nodes s ON s.id = node"
            ).fetchall()
        assert all(a and b for a, b, *_ in self.edges), "an edge has an end that is no node"

    def marks(self, kind):
        """(id, text) pairs, for the name of a Mark."""
        return {(node, text) for node, each, text in self._marks if each == getattr(Mark, kind)}

    def confidence(self, source, target):
        (found,) = {edge[4] for edge in self.edges if edge[:2] == (source, target)}
        return found

    def check_expectations(self, files):
        found = defaultdict(set)
        for source, target, kind, line, _ in self.edges:
            found[source.partition("::")[0], line, kind].add(target)
        faults = []
        for path, text in files.items():
            for number, line in enumerate(text.split("\n"), 1):
                for kind, listed in EXPECTATION.findall(line):
                    wanted = sorted(set(listed.split(", ")) - {"nothing"})
                    actual = sorted(
                        t if t in wanted else t.rpartition("::")[2] for t in found[path, number, kind]
                    )
                    if actual != wanted:
                        faults.append(
                            f"{path}:{number}: {line.strip()}\n    got {sorted(found[path, number, kind])}"
                        )
        assert not faults, "\n".join(faults)
