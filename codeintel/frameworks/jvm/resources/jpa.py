"""JPA, and the repositories of Spring Data."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.jvm.resources import _jpql
from codeintel.frameworks.jvm.resources._entities import entity, fields_of
from codeintel.resources.data.findings import Lookup
from codeintel.resources.data.rules import lookups
from codeintel.resources.rules import Calls, Classes, Description, Files, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_DERIVED = re.compile(
    r"(find|read|get|query|search|stream|count|exists|delete|remove)(?:[A-Z]\w*?)??By([A-Z]\w*)"
)
_BETWEEN_PROPERTIES = re.compile(r"OrderBy|(?<=[a-z\d])(?:And|Or|Asc|Desc)(?=[A-Z]|$)")
_OPERATOR = re.compile(
    r"""(?x) (?<=.)(?:(?:Is)?(?:Not)?(?:Between|Null|(?:Less|Greater)Than(?:Equal)?|Before|After|Like|Empty
        |In|Near|(?:Start|End)(?:ing|s)With|Contain(?:ing|s)|Within|(?:Matches)?Regex|Exists|True|False|Equals)?)
        (?:(?:All)?Ignor(?:e|ing)Case)?$"""
)
_READS = "findAll findById findAllById findOne getById getOne getReferenceById existsById count"
_WRITES = (
    "save saveAll saveAndFlush saveAllAndFlush delete deleteAll deleteById deleteAllById deleteAllInBatch"
)
_GENERIC = re.compile(rb"\w+(?=<)")


def _entity_of(repository: Defined) -> Defined | None:
    """The first that is a type argument of a base."""
    for each in repository.ancestors():
        end = min((member.facts.start_byte for member in each.own_members()), default=each.facts.end_byte)
        for base in each.file.occurrences(_GENERIC, each.facts.start_byte, end):
            for class_ in (c for given in each.file.expression(base).type_arguments() for c in given.types()):
                if class_.decorators("Entity", "MappedSuperclass"):
                    return class_
    return None


def _paths(class_: Defined | None, words: str) -> list[tuple[str, ...]]:
    """`OwnerLastName` is the longest field that it starts with, and a path from there.

    If there is none, each start is given, so that a diff can tell which field was lost.
    """
    fields = fields_of(class_) if class_ else {}
    ends = [found.start() for found in re.finditer(r"(?<=.)(?=[A-Z_]|$)", words)]
    starts = [(words[:end] if words[:2].isupper() else words[0].lower() + words[1:end], end) for end in ends]
    for name, end in reversed(starts):
        if name in fields:
            rest, related = words[end:].lstrip("_"), next(reversed(fields[name].types()), None)
            return [(name, *path) for path in _paths(related, rest)] if rest and related else [(name,)]
    return [(name,) for name, _ in starts]


def _repository(repository: Defined) -> Iterator[Lookup]:
    if not (class_ := _entity_of(repository)):
        return
    yield Lookup(repository.node, repository.line, class_.node)
    for method in repository.own_members():
        paths = [
            tuple(path.split("."))
            for graph in method.decorators("EntityGraph")
            for path in texts_at(graph, "attributePaths")
            if path
        ]
        derived = _DERIVED.fullmatch(method.name)
        is_derived = method.facts.flags & Flag.ABSTRACT and not method.decorators("Query", "NativeQuery")
        if derived and is_derived:
            for words in filter(None, _BETWEEN_PROPERTIES.split(derived[2])):
                paths += _paths(class_, _OPERATOR.sub("", words, count=1))
            yield Lookup(method.node, method.line, class_.node, written=derived[1] in ("delete", "remove"))
        elif method.name in _READS.split():
            paths.append(())
        yield from (Lookup(method.node, method.line, class_.node, path) for path in paths)


def _inherited_call(call: Expression) -> list[Lookup]:
    repositories = (
        each
        for each in call.receiver_types()
        if any(base.endswith("Repository") for base in each.library_bases())
    )
    entities = [each.node for each in map(_entity_of, repositories) if each]
    return lookups(call, entities, written=call.name in _WRITES.split())


def _managed(call: Expression) -> list[Lookup]:
    """By an `EntityManager`, which is given an entity or its class."""
    classes = [class_.node for each in call.positional()[:1] for class_ in each.types()]
    return lookups(call, classes, written=call.name in ("persist", "merge", "remove"))


DESCRIPTION = Description(
    (
        Calls("Entity MappedSuperclass", entity, mentions=".persistence.", in_tests=False),
        Files("*.java *.kt", _jpql.lookups),
        Classes("*Repository", _repository),
        Calls(f"{_READS} {_WRITES}", _inherited_call, mentions="Repo Dao DAO"),
        Calls(
            "find getReference persist merge remove",
            _managed,
            of="*EntityManager.*",
            mentions="EntityManager",
        ),
    ),
    imports="jakarta.persistence javax.persistence org.springframework org.hibernate",
)
