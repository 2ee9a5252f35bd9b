"""Ruby's rules for files, names and members."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Language as Grammar

from codeintel.languages.dynamic import undeclared_member
from codeintel.languages.lexical import nearest
from codeintel.languages.parsing import parse
from codeintel.languages.ruby import constants, vocabulary
from codeintel.languages.ruby.macros import RubyReader
from codeintel.languages.ruby.names import (
    BARE_CALL,
    BASE,
    CORE_CLASSES,
    EXTENDS,
    FUNCTION,
    HINT,
    NAMESPACE,
    OPENINGS,
    OTHER_METHOD,
    SINGLETON,
    VIEW,
    is_at_home,
    named_in_paths,
    squeezed,
)
from codeintel.languages.ruby.templates import embedded_code
from codeintel.linking import guesses, members
from codeintel.linking.language import NO_IDIOMS, Idioms, Language
from codeintel.linking.values import (
    CLASS,
    EXTERNAL,
    FOREIGN,
    FOREIGN_MEMBER,
    INSTANCE,
    RECEIVER,
    RECEIVER_CLASS,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    Atom,
    Value,
    join,
)
from codeintel.model.facts import written_name
from codeintel.model.paths import join_path, shared_start
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Layout, Unit
    from codeintel.model.facts import Definition, FileFacts

_LOAD_PATH = re.compile(r"(?:^|/)(?:lib|test|spec|app/\w+)/")
_VIEW = re.compile(r"(?:^|/)app/views/(.+/)_?([^/.]+)\.[^/]+$")
_IDIOM = re.compile(r"^(each|to)_")
_MAGIC_COMMENT = re.compile(rb"#.*\b(frozen_string_literal|coding): *[\w-]+")
_ACTIVE_RECORD = (FOREIGN, 0, "ActiveRecord.Base")


def _by_feature(layout: Layout) -> dict[str, list[str]]:
    """The files that `require` may find under each name."""
    found = defaultdict(list)
    for path in sorted(layout.sources):
        if path.endswith(".rb"):
            for folder in _LOAD_PATH.finditer(path):
                found[path[folder.end() :]].append(path)
    return found


def _by_view(layout: Layout) -> dict[str, list[str]]:
    """The templates and partials, in all their formats, that Rails renders under each name."""
    found = defaultdict(list)
    for path in sorted(layout.sources):
        if view := _VIEW.search(path):
            found[view[1] + view[2]].append(path)
    return found


def _own_namespaces(layout: Layout) -> set[str]:
    return named_in_paths(layout.sources)


class Ruby(Language):
    name = "ruby"
    library_stub = "library.rb.txt"
    constructor_member = "initialize"
    catch_all_member = "method_missing"
    common_members = vocabulary.COMMON_METHODS

    @cached_property
    def grammar(self) -> Grammar:
        import tree_sitter_ruby

        return Grammar(tree_sitter_ruby.language())

    def parse(self, path: str, data: bytes) -> Tree:
        return parse(self.grammar, embedded_code(data) if path.endswith(".erb") else data)

    def extract(self, path: str, data: bytes, idioms: Idioms = NO_IDIOMS) -> FileFacts:
        return RubyReader(path, data, self.grammar).read_module(self.parse(path, data).root_node)

    def token(self, node: Node, data: bytes) -> bytes | None:
        if node.type != "comment":
            return None
        magic = _MAGIC_COMMENT.match(data, node.start_byte, node.end_byte)
        return magic[0] if magic else b""

    def find_module(self, layout: Layout, folder: str, specifier: str) -> Value:
        if specifier.startswith(NAMESPACE):
            is_own = squeezed(specifier.removeprefix(NAMESPACE)) in layout.view(_own_namespaces)
            return UNKNOWN_VALUE if is_own else ()
        if specifier.startswith(VIEW):
            return join(map(layout.module, layout.view(_by_view).get(specifier.removeprefix(VIEW), ())))
        file = specifier if specifier.endswith(".rb") else f"{specifier}.rb"
        if specifier.startswith("."):
            found = layout.module(join_path(folder, file))
        else:
            paths = layout.view(_by_feature).get(file) or [file]
            found = layout.module(max(paths, key=lambda path: shared_start(path, folder)))
        return found or ((EXTERNAL, 0, specifier),)

    def resolve_name(self, evaluator: Evaluator, unit: Unit, scope: Definition, name: str) -> Value:
        if name == OPENINGS:
            return constants.other_openings(evaluator, unit, scope)
        if name.startswith(BARE_CALL):
            return self._bare_call(evaluator, unit, written_name(name))
        if name.startswith(HINT):
            found = constants.find_constant(evaluator, unit, scope, name.removeprefix(HINT), inherits=False)
            return found if found[0][0] == CLASS else UNKNOWN_VALUE
        if name.startswith(BASE):
            return self._base(evaluator, unit, scope, name.removeprefix(BASE))
        return constants.find_constant(evaluator, unit, scope, name, inherits=True)

    def _base(self, evaluator: Evaluator, unit: Unit, scope: Definition, path: str) -> Value:
        """A library's class stays the library's, however the repository reopens it."""
        found = constants.find_constant(evaluator, unit, scope, path, inherits=False)
        if found[0][0] != CLASS:
            return found
        qualname = evaluator.symbols[found[0][1]].qualname
        outermost, is_nested, _ = qualname.partition(".")
        is_foreign = (
            is_nested
            and not is_at_home(qualname, evaluator.world.unit_of(found[0][1]).path)
            and not evaluator.module(self, "", NAMESPACE + outermost)
        )
        return (*found, (EXTERNAL, 0, qualname)) if is_foreign or qualname in CORE_CLASSES else found

    def _bare_call(self, evaluator: Evaluator, unit: Unit, name: str) -> Value:
        """Templates and blocks run on objects that the file does not show."""
        if found := self._function(evaluator, unit, name):
            return found
        if guesses.definers(evaluator, unit, name):
            guessed = guesses.guess_member(evaluator, unit, 0, name)
            return (*[atom for atom in guessed if self._is_helper(evaluator, unit, atom)], UNKNOWN_ATOM)
        return UNKNOWN_VALUE if evaluator.provided(OTHER_METHOD + name) else ((FOREIGN_MEMBER, 0, name),)

    def _is_helper(self, evaluator: Evaluator, unit: Unit, method: Atom) -> bool:
        """Whether the method is of a kind that frameworks mix into such a file: views, or specs."""
        if unit.is_test:
            return evaluator.world.is_test(method[1])
        holder = evaluator.world.parent_of(evaluator.symbols[method[1]])
        return "views/" in unit.path and holder.name.endswith("Helper")

    def _function(self, evaluator: Evaluator, unit: Unit, name: str) -> Value:
        if own := tuple([atom for atom in evaluator.own_member(unit.module, name) if atom[0] != CLASS]):
            return own
        found = evaluator.provided(FUNCTION + name)
        visible = tuple([atom for atom in found if unit.is_test or not evaluator.world.is_test(atom[1])])
        # Nothing says that their files are loaded, so a library's namesake may be meant.
        return (*nearest(evaluator, unit, visible), UNKNOWN_ATOM) if visible else ()

    def trusts_guess(self, evaluator: Evaluator, member: Definition, is_on_self: bool) -> bool:
        """Only a mixin adds to `self`. Elsewhere a name of one word is too likely a library's too."""
        if is_on_self:
            return bool(evaluator.world.parent_of(member).flags & Flag.ABSTRACT)
        return "_" in _IDIOM.sub("", member.name) and not member.flags & Flag.PRIVATE

    def foreign_member(self, evaluator: Evaluator, dotted: str) -> Value:
        is_added = evaluator.provided(OTHER_METHOD + written_name(dotted))
        return ((FOREIGN_MEMBER, 0, dotted), UNKNOWN_ATOM) if is_added else ((FOREIGN_MEMBER, 0, dotted),)

    def extension_member(self, evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
        tag, class_, _ = receiver
        written = written_name(name)
        if "@" in name:
            return UNKNOWN_VALUE
        if tag == FOREIGN:
            return self._added_to_core(evaluator, unit, "Object", written)
        if class_ < 0:
            return self._collection_member(evaluator, unit, receiver, written)
        if tag in (CLASS, RECEIVER_CLASS):
            return self._class_method(evaluator, unit, receiver, written) or UNKNOWN_VALUE
        if name != written:  # of a constant that holds an instance
            return members.member(evaluator, unit, (receiver,), written)
        if tag == RECEIVER and (found := self._function(evaluator, unit, name)):
            return found
        if not guesses.definers(evaluator, unit, name) and evaluator.provided(OTHER_METHOD + name):
            return UNKNOWN_VALUE
        return undeclared_member(evaluator, unit, receiver, name)

    def _class_method(self, evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
        if found := evaluator.lookup(receiver[1], SINGLETON + name):
            return members.bound(found, receiver)
        ancestors = evaluator.ancestry(receiver[1])
        for ancestor in (atom[1] for atom in ancestors if atom[1] > 0):
            # By convention a mixin extends its host with its `ClassMethods`.
            nested = constants.named(evaluator, unit, f"{evaluator.symbols[ancestor].qualname}.ClassMethods")
            for tag, module, _ in (*reversed(members.declared_in(evaluator, ancestor, EXTENDS)), *nested):
                if tag in (CLASS, RECEIVER_CLASS) and (found := evaluator.lookup(module, name)):
                    return members.bound(found, receiver)
        if _ACTIVE_RECORD in ancestors:
            return self._query(evaluator, (INSTANCE, receiver[1], ()), name)
        return ()

    def _query(self, evaluator: Evaluator, element: Atom, name: str) -> Value:
        if name in vocabulary.GIVES_ONE or name.startswith("find_by"):
            method = "one"
        elif name in vocabulary.GIVES_MANY:
            method = "many"
        else:
            return ()
        (query,) = evaluator.library(self, "Query")
        return members.bound(evaluator.own_member(query[1], method), element)

    def _collection_member(self, evaluator: Evaluator, unit: Unit, collection: Atom, name: str) -> Value:
        found = [self._added_to_core(evaluator, unit, "Array", name)]
        for element in collection[2][0] if collection[2] else UNKNOWN_VALUE:
            if element[0] not in (INSTANCE, RECEIVER) or element[1] < 0:
                is_ours = name not in vocabulary.COMMON_METHODS
                found.append((UNKNOWN_ATOM,) * is_ours + ((FOREIGN_MEMBER, 0, name),))
            elif _ACTIVE_RECORD in evaluator.ancestry(element[1]):
                found.append(self._class_method(evaluator, unit, (CLASS, element[1], ()), name))
            else:
                found.append(self._query(evaluator, element, name))
        return join(found)

    def _added_to_core(self, evaluator: Evaluator, unit: Unit, class_: str, name: str) -> Value:
        reopened = constants.named(evaluator, unit, class_)
        return join(evaluator.lookup(atom[1], name) for atom in reopened if atom[0] == CLASS)


LANGUAGE = Ruby()
