"""To the linker, a document is a file with nothing in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages import DOCUMENT
from codeintel.linking.language import NO_IDIOMS, Idioms, Language
from codeintel.model.facts import Definition, FileFacts, Op, pack_uses
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from tree_sitter import Tree

    from codeintel.linking.values import Value
    from codeintel.linking.world import Layout


class Document(Language):
    name = DOCUMENT

    def parse(self, path: str, data: bytes) -> Tree:
        raise TypeError(f"{path} has no syntax tree")

    def extract(self, path: str, data: bytes, idioms: Idioms = NO_IDIOMS) -> FileFacts:
        last_line = data.count(b"\n") + (not data.endswith(b"\n"))
        module = Definition(
            path.rpartition("/")[2], "", Kind.MODULE, 0, 1, 1, last_line, 0, len(data), members={}
        )
        return FileFacts([module], [(Op.UNKNOWN, 0, 0, 0), (Op.NOTHING, 0, 0, 0)], pack_uses([]), [], [])

    def find_module(self, layout: Layout, folder: str, specifier: str) -> Value:
        return ()


LANGUAGE = Document()
