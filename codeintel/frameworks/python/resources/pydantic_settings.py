"""Pydantic's settings: each field reads the variable of its name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE
from codeintel.resources.keys.findings import ENVIRONMENT, KeyUse
from codeintel.resources.rules import Classes, Description, arguments_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined

_MAX_NESTING = 3


def _option(class_: Defined, name: str) -> str:
    """From the nearest `model_config` or `class Config` that gives it."""
    for member in class_.all_members():
        values = []
        if member.name == "model_config":
            values = [v for each in member.values() for v in each.entry(name) or arguments_at(each, name)]
        elif member.name == "Config":
            values = [value for each in member.member(name) for value in each.values()]
        if values:
            return values[0].constant() or ""
    return ""


def _aliases(field: Defined) -> list[str]:
    given = [each for value in field.values() for each in arguments_at(value, "validation_alias alias env")]
    choices = [
        c for each in given for c in (each.positional() if each.name == "AliasChoices" else each.each())
    ]
    return [text for each in choices for text in each.texts(from_callers=False) if HOLE not in text]


def _variables(class_: Defined) -> Iterator[KeyUse]:
    keeps_case, separator = (
        _option(class_, "case_sensitive") == "True",
        _option(class_, "env_nested_delimiter"),
    )

    def within(model: Defined, prefix: str, depth: int) -> Iterator[KeyUse]:
        for field in model.all_members():
            is_declared = (
                field.kind == Kind.FIELD and field.file.owner(field.facts.start_byte).node == field.node
            )
            if not is_declared or field.name.startswith(("_", "model_config")):
                continue
            for name in [prefix * bool(depth) + each for each in _aliases(field)] or [prefix + field.name]:
                yield KeyUse(
                    field.node, field.line, ENVIRONMENT, name if keeps_case else name.upper(), is_field=True
                )
                for inner in field.types() if separator and depth < _MAX_NESTING else ():
                    if any("pydantic" in base for base in inner.library_bases()):
                        yield from within(inner, name + separator, depth + 1)

    return within(class_, _option(class_, "env_prefix"), 0)


DESCRIPTION = Description((Classes("pydantic*.BaseSettings", _variables),), imports="pydantic")
