"""Environment variables in Node, Vite, Bun and Deno, and those that Next.js passes on under other names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape
from codeintel.resources.keys.findings import ENVIRONMENT, Key, KeyUse
from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Files, Reads

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_VALIDATORS = ("parse", "safeParse", "validate", "cleanEnv", "createEnv", "parseEnv")
_MAX_NESTING = 5


def _in_schema(schema: Expression, depth: int = 0) -> Iterator[str]:
    """The keys in capitals of the maps that it is made from."""
    for origin in schema.origins() if depth < _MAX_NESTING else ():
        for key, part in [*origin.parts(), *([(None, origin.receiver)] if origin.receiver else [])]:
            yield from [key] if key and key.isupper() else _in_schema(part, depth + 1)


def _reads(env: Expression) -> Iterator[KeyUse]:
    yield from READS_VARIABLE.member(env)
    call = next((each for each in env.around() if each.shape != Shape.ITEMS), None)
    if call and call.shape == Shape.CALL and call.name in _VALIDATORS and not env.outer():
        yield from READS_VARIABLE.named(call, _in_schema(call))


def _through_variable(env: Expression) -> Iterator[KeyUse]:
    if env.outer() and [each.source for each in env.origins()] == ["process.env"]:
        yield from READS_VARIABLE.member(env)


def _passed_on(file: SourceFile) -> Iterator[Key]:
    for leaf in file.occurrences("env"):
        table = leaf.next_named_sibling if leaf.parent and leaf.parent.type == "pair" else None
        for name, value in file.expression(table).entries() if table else ():
            yield from (Key(each.node, each.line, ENVIRONMENT, name) for each in value.symbols() if name)


DESCRIPTION = Description(
    (
        Reads(
            "env",
            _reads,
            of="*process.env $env/dynamic/*",
            receiver=r"(\bprocess|^import\.meta|^Bun)$",
            mentions="process import.meta.env Bun.env $env/",
        ),
        Reads("env ENV", _through_variable, receiver="^$", mentions="process.env"),
        Calls("get has", READS_VARIABLE, receiver=r"^Deno\.env$", mentions="Deno.env"),
        Calls("stubEnv", SETS_VARIABLE),
        Files("next.config.*", _passed_on),
    )
)
