"""PHP's rules for files, names and members."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from tree_sitter import Language as Grammar

from codeintel.languages import dynamic
from codeintel.languages.lexical import nearest
from codeintel.languages.parsing import parse
from codeintel.languages.php import definitions, expressions, functions, names, signs, strings, types
from codeintel.languages.php.reader import PhpReader
from codeintel.languages.reader import Handlers
from codeintel.languages.scoped import ScopedReader
from codeintel.languages.words import words
from codeintel.linking import members
from codeintel.linking.language import NO_IDIOMS, Idioms, Language
from codeintel.linking.values import (
    EXTERNAL,
    FOREIGN,
    FOREIGN_MEMBER,
    NODE,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    Atom,
    Value,
)
from codeintel.model.facts import written_name
from codeintel.model.paths import folders_up, join_path
from codeintel_graphstore.model import Flag, file_of

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Layout, Unit
    from codeintel.model.facts import Definition, FileFacts

_HANDLERS = Handlers(
    {"ERROR": ScopedReader.read_broken},
    *[module.HANDLERS for module in (types, strings, expressions, definitions, functions)],
)
_PEST = re.compile(rb"^(?:it|test|describe)\(", re.MULTILINE)
# The tags that PHPUnit and annotation readers act on.
_ACTIVE_TAG = re.compile(rb"@(?:test\b|dataProvider|depends|before|after|[A-Z][\w\\]*\()[^\n*]*")
_COMMON_METHODS = words("""
    add all append beginTransaction bindParam bindValue call clear close commit contains count create
    current debug delete diff error exec execute fetch fetchAll filter find findAll first flush format get
    getCode getContent getData getFile getFilename getId getIterator getLine getMessage getName
    getParameters getPath getPathname getPrevious getSize getStatusCode getTimestamp getTrace getType
    getValue has info invoke isEmpty item key keys load log map merge method modify next open prepare
    query read remove render rewind rollBack run save send set setValue toArray update valid values
    warning where with write
""")


@cache
def _grammar() -> Grammar:
    import tree_sitter_php

    return Grammar(tree_sitter_php.language_php())


class Php(Language):
    name = "php"
    library_stub = "library.php.txt"
    typed = True
    ignores_extra_arguments = True
    constructor_member = "__construct"
    call_member = "__invoke"
    catch_all_member = "__call"
    common_members = _COMMON_METHODS

    def parse(self, path: str, data: bytes) -> Tree:
        return parse(_grammar(), data)

    def extract(self, path: str, data: bytes, idioms: Idioms = NO_IDIOMS) -> FileFacts:
        reader = PhpReader(path, data, _grammar(), _HANDLERS, idioms)
        if reader.is_test and _PEST.search(data):
            reader.definitions[0].flags |= Flag.TEST
        root = self.parse(path, data).root_node
        reader.read(root)
        signs.finish(reader)
        return dynamic.finish(reader, root, reader.assigned)

    def token(self, node: Node, data: bytes) -> bytes | None:
        if node.type != "comment":
            return None
        return b" ".join(tag.strip() for tag in _ACTIVE_TAG.findall(data, node.start_byte, node.end_byte))

    def find_module(self, layout: Layout, folder: str, specifier: str) -> Value:
        """The path may start from the file's folder, or from a constant that names one above it."""
        for start in folders_up(folder):
            if found := layout.module(join_path(start, specifier)):
                return found
        return ((EXTERNAL, 0, specifier),)

    def resolve_name(self, evaluator: Evaluator, unit: Unit, scope: Definition, name: str) -> Value:
        kind, _, full = name.removeprefix(names.OR_GLOBAL).partition(":")
        is_documented = name.startswith(names.DOCUMENTED)
        found = self._defined(evaluator, unit, names.CLASS + full if is_documented else f"{kind}:{full}")
        if not found and name.startswith(names.OR_GLOBAL):
            found = self._defined(evaluator, unit, f"{kind}:{written_name(full)}")
        return found or (UNKNOWN_VALUE if is_documented else ((EXTERNAL, 0, full.replace(":", ".")),))

    def _defined(self, evaluator: Evaluator, unit: Unit, name: str) -> Value:
        found = evaluator.provided(names.provided_key(name))
        if not unit.is_test:
            found = tuple([atom for atom in found if not evaluator.world.is_test(atom[NODE])])
        own = tuple([atom for atom in found if file_of(atom[NODE]) == unit.file])
        return own or nearest(evaluator, unit, found)

    def trusts_guess(self, evaluator: Evaluator, member: Definition, is_on_self: bool) -> bool:
        """What is looped over or indexed is far more often an array than an object."""
        return member.name not in (names.ELEMENT, names.ITEM)

    def foreign_member(self, evaluator: Evaluator, dotted: str) -> Value:
        return ((FOREIGN_MEMBER, 0, dotted),)

    def extension_member(self, evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
        tag, class_, dotted = receiver
        if tag == FOREIGN:
            # A value of a library's type may be of a class of ours that derives from it.
            has_subclasses = evaluator.provided(
                names.provided_key(names.SUBCLASS_OF + dotted.replace(".", ":"))
            )
            return ((FOREIGN_MEMBER, 0, name), UNKNOWN_ATOM) if has_subclasses else ()
        if class_ < 0 or ":" in name:
            return UNKNOWN_VALUE
        found = members.bound(evaluator.lookup(class_, names.ANY_CASE + name.lower()), receiver)
        return found or dynamic.undeclared_member(evaluator, unit, receiver, name)


LANGUAGE = Php()
