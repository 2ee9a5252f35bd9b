"""Kotlin's rules for names, companions and extensions."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Language as Grammar

from codeintel.languages.java.names import ACTUAL, COMPANION, FULL, TYPE, VALUE, extension_key, package_key
from codeintel.languages.java.platform import CONVERSIONS, Jvm, as_accessor
from codeintel.languages.kotlin.classes import KotlinReader
from codeintel.languages.kotlin.repair import parse_tolerantly
from codeintel.languages.kotlin.twins import may_implement, nearest_twins
from codeintel.languages.lexical import PACKAGE, enclosing_classes, imports_of
from codeintel.languages.parsing import parse
from codeintel.linking import fitting, members, overloads
from codeintel.linking.language import NO_IDIOMS, Idioms
from codeintel.linking.values import (
    CLASS,
    EXTERNAL,
    FOREIGN,
    FUNCTION,
    INSTANCE,
    NAMESPACE,
    RECEIVER,
    UNKNOWN_ATOM,
    UNKNOWN_VALUE,
    VARIABLE,
    Atom,
    Value,
    join,
)
from codeintel.model.facts import EXTENDED, written_name
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node, Tree

    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit
    from codeintel.model.facts import Definition, FileFacts

# Topics of `derive`, each followed by a key.
_EXTENSIONS = "extensions "  # those that a file can see
_ROOT_PACKAGES = ("java", "javax", "kotlin", "kotlinx", "android", "androidx", "org", "com")
_JAVA_CLASSES = {"Object": "Any", "Integer": "Int", "Character": "Char", "Array_": "Array"} | {
    f"{name.lower()}_": name for name in ("Int", "Long", "Float", "Double", "Boolean", "Char")
}


class Kotlin(Jvm):
    name = "kotlin"
    library_stub = "library.kt.txt"
    extensions_overload = True
    calls_classes = True
    implicit_packages = ("kotlin", "kotlin.collections", "kotlin.text", "kotlin.sequences", "kotlin.io")
    stubbed_packages = re.compile(
        r"kotlin(\.(collections|sequences|reflect))?|java\.(lang(\.ref)?|util(\.concurrent(\.atomic)?)?)"
    )
    overloading = replace(
        Jvm.overloading,
        root_type="Any",
        # A literal takes the integer type that is expected of it.
        conversions=CONVERSIONS
        | {"Int": (*CONVERSIONS["Int"], "Long", "Short", "Byte", "UInt", "ULong", "UByte")},
    )

    @cached_property
    def grammar(self) -> Grammar:
        import tree_sitter_kotlin

        return Grammar(tree_sitter_kotlin.language())

    def parse(self, path: str, data: bytes) -> Tree:
        return parse(self.grammar, data)  # unrepaired, so that no token is missing

    def extract(self, path: str, data: bytes, idioms: Idioms = NO_IDIOMS) -> FileFacts:
        parsed = parse_tolerantly(self.grammar, data)
        return KotlinReader(path, data, parsed, self.grammar).read_module(parsed.tree.root_node)

    # Names

    def token(self, node: Node, data: bytes) -> bytes | None:
        # At the start of a line a sign begins a new statement, though the grammar may join the two.
        if (
            node.type in ("-", "+")
            and not data[data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte].strip()
        ):
            return b"\n" + node.type.encode()
        return super().token(node, data)

    def resolve_name(self, evaluator: Evaluator, unit: Unit, scope: Definition, name: str) -> Value:
        written = written_name(name)
        if name.startswith(TYPE):
            return self.find_type(evaluator, unit, scope, written)
        if name.startswith(FULL):
            return evaluator.derived(unit.module, name)
        if name.startswith(ACTUAL):
            found = evaluator.provided(package_key(imports_of(unit).get(PACKAGE, [""])[0], written))
            return tuple([atom for atom in found if may_implement(evaluator.symbols[atom[1]], scope)])
        meanings = self._meanings(evaluator, unit, scope, name)
        if name == written:
            # A function, a constructor, or else a property that holds something callable.
            held = self._meanings(evaluator, unit, scope, VALUE + name)
            return _callables(evaluator, meanings) or next(filter(None, held), UNKNOWN_VALUE)
        if found := next(filter(None, meanings), ()):
            return found
        if written[:1].isupper():
            return ((EXTERNAL, 0, written),)
        package: Atom = (NAMESPACE, 0, written)
        return (package,) if written in _ROOT_PACKAGES else (package, UNKNOWN_ATOM)

    def _meanings(self, evaluator: Evaluator, unit: Unit, scope: Definition, key: str) -> Iterator[Value]:
        """What a key means in each scope, from the innermost outward."""
        for class_ in enclosing_classes(unit, scope):
            receiver = (RECEIVER, class_.id, None)
            own = _plain(evaluator, evaluator.lookup(class_.id, key))
            yield members.bound(own, receiver) + self._added(evaluator, unit, receiver, key, own)
            for ancestor in evaluator.ancestry(class_.id):
                yield self._of_companion(evaluator, ancestor[1], key) if ancestor[1] > 0 else ()
        yield evaluator.derived(unit.module, key)

    def _of_companion(self, evaluator: Evaluator, class_: int, key: str) -> Value:
        return join(
            members.bound(_plain(evaluator, evaluator.lookup(companion[1], key)), companion)
            for companion in evaluator.own_member(class_, COMPANION)
            if companion[1]
        )

    def derive(self, evaluator: Evaluator, unit: Unit, symbol: Definition, topic: str) -> Value:
        if topic.startswith(_EXTENSIONS):
            return self._extensions(evaluator, unit, topic.removeprefix(_EXTENSIONS))
        if topic.startswith((FULL, TYPE)):
            return super().derive(evaluator, unit, symbol, topic)
        levels = (_plain(evaluator, level) for level in self.top_levels(evaluator, unit, topic))
        return next(filter(None, levels), ()) if topic.startswith(VALUE) else _callables(evaluator, levels)

    def among_namesakes(self, evaluator: Evaluator, unit: Unit, found: Value) -> Value:
        """Overloads may be spread over a package's files. Of each one's twins, the nearest is meant."""
        return nearest_twins(evaluator, unit, found)

    # Members

    def extension_member(self, evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
        own = evaluator.lookup(receiver[1], name) if receiver[0] != FOREIGN else ()
        found = self._added(evaluator, unit, receiver, name, own)
        if found or own:
            return found
        if receiver[0] == CLASS and (companions := evaluator.own_member(receiver[1], COMPANION)):
            return members.member(evaluator, unit, companions, name)
        if ":" not in name and receiver[0] != FOREIGN:
            # A property that is called, a nested Java class, or what a data class is given.
            held = members.bound(evaluator.lookup(receiver[1], VALUE + name), receiver)
            if held:
                return as_accessor(held, name) if name.startswith("component") else held
            if name == "copy" and evaluator.lookup(receiver[1], VALUE + "component1"):
                return members.bound(evaluator.library(self, "copy_"), receiver)
        # It may be a smart cast that was not followed, or an extension in a receiver that was not.
        is_vague = receiver[1] < 0 and evaluator.symbols[receiver[1]].name in ("Any", "Throwable")
        return UNKNOWN_VALUE if is_vague or evaluator.provided(extension_key(written_name(name))) else ()

    def _added(self, evaluator: Evaluator, unit: Unit, receiver: Atom, key: str, own: Value) -> Value:
        """What Kotlin adds to a receiver's members: Java's getters as properties, and extensions."""
        if UNKNOWN_ATOM in own:
            return ()
        if key.startswith(VALUE):
            is_foreign = bool(own) and evaluator.world.unit_of(own[0][1]).language is not self
            if own and not (is_foreign and evaluator.symbols[own[0][1]].flags & Flag.PRIVATE):
                return ()
            if found := self._java_getter(evaluator, receiver, written_name(key)):
                return found
        candidates = evaluator.derived(unit.module, _EXTENSIONS + key)
        if receiver[1] < 0 and evaluator.world.unit_of(receiver[1]).language is not self:
            receiver = self._as_kotlin_sees(evaluator, receiver)
            candidates = evaluator.lookup(receiver[1], key) + candidates if not own else candidates
        if not candidates or UNKNOWN_ATOM in candidates:
            return candidates and UNKNOWN_VALUE
        ranked = []
        for atom in candidates:
            extended = evaluator.own_member(atom[1], EXTENDED) or (receiver,)
            if fit := fitting.closeness(evaluator, self, extended, (receiver,)):
                ranked.append((fit, atom))
        closest = [
            atom
            for fit, atom in ranked
            if evaluator.symbols[atom[1]].parent  # a member comes first, however close others are
            or not any(f > fit and overloads.same_signature(evaluator, a[1], atom[1]) for f, a in ranked)
        ]
        return members.bound(tuple(closest), receiver)

    def _java_getter(self, evaluator: Evaluator, receiver: Atom, name: str) -> Value:
        if receiver[1] <= 0 or name[:1].isupper():
            return ()
        getter = name if re.match("is[A-Z]", name) else f"get{name[:1].upper()}{name[1:]}"
        return tuple(
            (VARIABLE, node, receiver)
            for tag, node, _ in evaluator.lookup(receiver[1], getter)
            if tag == FUNCTION and not evaluator.symbols[node].parameters
        )[:1]

    def _as_kotlin_sees(self, evaluator: Evaluator, receiver: Atom) -> Atom:
        """A class of Java's library, as its nearest ancestor in Kotlin's."""
        for ancestor in evaluator.ancestry(receiver[1]):
            name = evaluator.symbols[ancestor[1]].name if ancestor[1] else ""
            for tag, node, _ in evaluator.library(self, TYPE + _JAVA_CLASSES.get(name, name)):
                if tag == CLASS:
                    return (INSTANCE, node, receiver[2] or ())
        return receiver

    def _extensions(self, evaluator: Evaluator, unit: Unit, key: str) -> Value:
        if not evaluator.provided(extension_key(written_name(key))):
            found = evaluator.library(self, key)
        else:
            classes = [d.id for d in unit.definitions if d.kind == Kind.CLASS]
            ancestors = {a[1]: None for class_ in classes for a in evaluator.ancestry(class_) if a[1] > 0}
            classes += [atom[1] for each in ancestors for atom in evaluator.own_member(each, COMPANION)]
            inherited = [evaluator.lookup(class_, key) for class_ in classes if class_]
            found = join((*inherited, *self.top_levels(evaluator, unit, key)))
        return tuple([(*atom[:2], None) for atom in found if _is_extension(evaluator, atom)])


def _is_extension(evaluator: Evaluator, atom: Atom) -> bool:
    return atom[0] in (FUNCTION, VARIABLE) and bool(evaluator.own_member(atom[1], EXTENDED))


def _plain(evaluator: Evaluator, found: Value) -> Value:
    return tuple([atom for atom in found if not _is_extension(evaluator, atom)])


def _callables(evaluator: Evaluator, levels: Iterable[Value]) -> Value:
    """The overloads of all scopes, less those that a nearer one hides."""
    kept: list[Atom] = []
    for level in levels:
        nearer = [atom for atom in kept if atom[0] == FUNCTION]
        for atom in level:
            if atom[0] == FUNCTION:
                if not any(_hides(evaluator, each[1], atom[1]) for each in nearer):
                    kept.append(atom)
            elif not nearer or atom[0] == CLASS:
                kept.append(atom)
        if any(atom[0] != FUNCTION for atom in kept):
            break
    # A function that is named after an interface makes one.
    concrete = [
        atom
        for atom in kept
        if atom[0] != CLASS or not evaluator.symbols[atom[1]].flags & (Flag.INTERFACE | Flag.ABSTRACT)
    ]
    return join((tuple(concrete or kept),))


def _hides(evaluator: Evaluator, nearer: int, further: int) -> bool:
    modes = [[mode for _, mode, _ in evaluator.symbols[node].parameters] for node in (nearer, further)]
    return modes[0] == modes[1] and overloads.same_signature(evaluator, nearer, further)


LANGUAGE = Kotlin()
