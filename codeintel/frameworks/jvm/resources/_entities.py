"""JPA's entities: their tables and fields. Names are made as Spring Boot makes them, in snake case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from inflection import underscore
from msgspec.structs import replace

from codeintel.resources.data.findings import Field, Model
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.rules import arguments_at, texts_at
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_MAX_NESTING = 4
_SINGLE = ("ManyToOne", "OneToOne")
_MANY = ("OneToMany", "ManyToMany", "ElementCollection")


def fields_of(class_: Defined) -> dict[str, Defined]:
    """Inherited ones too."""
    return {each.name: each for ancestor in reversed(class_.ancestors()) for each in _own_fields(ancestor)}


def entity(annotation: Expression) -> Iterator[Finding]:
    class_ = annotation.owner
    if not annotation.is_decorator() or class_.kind != Kind.CLASS:
        return
    name = texts_at(annotation, "name", class_.name)[0]
    strategies = [each.source for base in class_.ancestors()[1:] for each in base.decorators("Inheritance")]
    has_own_table = any("JOINED" in each or "TABLE_PER_CLASS" in each for each in strategies)
    table = _name(class_.decorators("Table")) or underscore(name) * has_own_table
    yield Model(
        class_.node,
        class_.line,
        table,
        underscore(name),
        annotation.name != "Entity",
        name,
        may_be_respelled=True,
    )
    for field in _own_fields(class_):
        yield from _stored(class_, field, "", {}, 0)


def _own_fields(class_: Defined) -> list[Defined]:
    members = class_.own_members()
    return [each for each in members if each.kind == Kind.FIELD and not each.facts.flags & Flag.STATIC]


def _name(annotations: Sequence[Expression]) -> str:
    names = (text for each in annotations for text in texts_at(each, "name") if HOLE not in text)
    return underscore(next(names, "").strip('`"[]'))


def _inside(annotations: Sequence[Expression], where: str) -> list[Expression]:
    """The annotations that are given to these."""
    return [
        item.plain() for each in annotations for given in arguments_at(each, where) for item in given.each()
    ]


def _stored(
    class_: Defined, field: Defined, prefix: str, renamed: dict[str, str], depth: int
) -> Iterator[Field]:
    accessors = [f"{verb}{field.name[:1].upper()}{field.name[1:]}" for verb in ("get", "is")]
    holders = [field, *(each for each in field.parent.own_members() if each.name in accessors)]
    annotations = [each for holder in holders for each in holder.decorators()]

    def named(*names: str) -> list[Expression]:
        return [each for each in annotations if each.name in names]

    own, name = underscore(field.name), prefix + field.name
    is_transient = any(word.type == "transient" for each in field.syntax.children for word in each.children)
    if named("Transient") or is_transient:
        return
    found = Field(field.node, field.line, class_.node, name)
    joins = named("JoinColumn") + _inside(named("JoinColumns"), "0 value")
    embedded = next((each for each in field.types() if each.decorators("Embeddable")), None)
    if embedded and not named(*_MANY) and depth < _MAX_NESTING:
        yield found
        for each in named("AttributeOverride") + _inside(named("AttributeOverrides"), "0: value"):
            renamed = {f"{name}.{texts_at(each, 'name')[0]}": _name(_inside([each], "column"))} | renamed
        for inner in fields_of(embedded).values():
            yield from _stored(class_, inner, f"{name}.", renamed, depth + 1)
    elif relations := named(*_SINGLE, *_MANY):
        targets = [c for each in _inside(relations, "targetEntity") for c in each.types()] or field.types()
        found = replace(found, related=targets[-1].node if targets else "")
        tables = named("JoinTable", "CollectionTable")
        if arguments_at(relations[0], "mappedBy") or named("PrimaryKeyJoinColumn"):
            yield found
        elif relations[0].name in _SINGLE and not tables:
            yield replace(found, column=_name(joins) or f"{own}_id")
        elif joins and not tables:
            yield replace(found, related_column=_name(joins))
        else:
            other = _name(named("Column")) or own if relations[0].name == "ElementCollection" else f"{own}_id"
            columns = (
                _name(_inside(tables, "joinColumns")) or f"{underscore(class_.name)}_id",
                _name(_inside(tables, "inverseJoinColumns")) or other,
            )
            yield replace(found, through=_name(tables) or f"{{}}_{own}", through_columns=columns)
    else:
        yield replace(
            found, column="" if named("Formula") else renamed.get(name) or _name(named("Column")) or own
        )
