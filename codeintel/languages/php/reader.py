"""The state of reading one PHP file."""

from collections import defaultdict

from tree_sitter import Language as Grammar
from tree_sitter import Node

from codeintel.languages import is_test_path
from codeintel.languages.php.plugin import Plugin
from codeintel.languages.reader import Handlers
from codeintel.languages.scoped import ScopedReader, kinds
from codeintel.linking.language import Idioms
from codeintel.model.facts import UNKNOWN, Op


class PhpReader(ScopedReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar, handlers: Handlers, idioms: Idioms) -> None:
        super().__init__(path, data, grammar, handlers)
        self.meanings = idioms.meanings
        self.plugins: list[Plugin] = [load() for load in idioms.plugins]
        self.is_test = is_test_path(path)
        self.unpacking_kinds = kinds(grammar, "variadic_unpacking")
        self.namespace = ""  # with a colon after each part
        self.imports: dict[str, str] = {}  # by kind of name and alias, in lower case
        self.resolved: dict[str, int] = {}  # functions and constants, until one of those two changes
        self.parent_class = UNKNOWN
        self.templates: frozenset[str] = frozenset()
        self.comment: Node | None = None  # the latest documentation
        self.properties: dict[tuple[int, str], int] = {}
        self.assignments: list[tuple[str, int, Node]] = []  # to the properties of the class being read
        self.assigned: dict[int, list[int]] = {}  # to each property that has no declared type
        self.signs: defaultdict[str, set[str]] = defaultdict(set)  # the names that each is about
        self.embedded: set[str] = set()  # the words in annotations
        self.open_lookups: dict[int, int] = {}  # by line, the definitions that compute a member of others

    def name(self, key: str) -> int:
        return self.expression(Op.NAME, key, 0)
