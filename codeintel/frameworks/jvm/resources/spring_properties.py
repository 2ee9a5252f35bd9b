"""Spring's properties: the files that define them, and the placeholders and classes that read them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.keys.documents import entries_in
from codeintel.resources.keys.findings import ENVIRONMENT, Key, KeyUse, System
from codeintel.resources.keys.rules import UsesKey, bound_fields
from codeintel.resources.rules import Calls, Description, Files, Strings, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_PLACEHOLDER = re.compile(r"\$\{([\w.\0-]+)(?:\[\w*\][\w.\[\]-]*)?(:|(?=\}))")
_FILES = "application*.yml application*.yaml application*.properties bootstrap*.yml bootstrap*.properties"
_BUILT_IN = ("spring.", "server.", "logging.", "management.")
_SYSTEM = System("spring", is_relaxed=True)
_USE = UsesKey(_SYSTEM, default="2")


def _placeholders(text: str, node: int, line: int) -> Iterator[KeyUse]:
    for name, colon in _PLACEHOLDER.findall(text):
        if not name.startswith("random."):
            is_variable = name.isupper() and "." not in name
            yield KeyUse(node, line, ENVIRONMENT if is_variable else _SYSTEM, name, has_default=bool(colon))


def _file(file: SourceFile) -> Iterator[Finding]:

    is_variant = file.is_test or "-" in file.path.rpartition("/")[2]
    for name, first, last, value in entries_in(file):
        is_loaded = name.startswith(_BUILT_IN)
        yield Key(file.module, first, _SYSTEM, name, last, is_loaded=is_loaded, is_variant=is_variant)
        yield from _placeholders(value, file.module, first)


def _in_annotation(string: Expression) -> Iterator[KeyUse]:
    if any(each.is_decorator() for each in string.around()):
        yield from (use for text in string.texts() for use in _placeholders(text, *string.place))


def _bound(annotation: Expression) -> Iterator[KeyUse]:
    """On a method, it binds what the method makes."""
    owner = annotation.owner
    for prefix in texts_at(annotation, "prefix value 0"):
        if owner.kind == Kind.CLASS:
            yield from bound_fields(owner, _SYSTEM, prefix and f"{prefix}.")
        else:
            yield from _USE.but(has_default=True).named(annotation, [prefix])


def _conditional(annotation: Expression) -> Iterator[KeyUse]:
    prefix = texts_at(annotation, "prefix")[0].removesuffix(".")
    use = _USE.but(prefix=prefix and f"{prefix}.", has_default=True)
    return use.named(annotation, texts_at(annotation, "name value 0", HOLE))


def _property(call: Expression) -> Iterator[KeyUse]:
    """The second argument is a type or a default."""
    second = call.argument(1)
    return _USE.but(
        has_default=call.name == "containsProperty" or bool(second and "class" not in second.source)
    )(call)


DESCRIPTION = Description(
    (
        Files(_FILES, _file),
        Strings(rb"\$\{", _in_annotation, mentions="springframework"),
        Calls("ConfigurationProperties", _bound),
        Calls("ConditionalOnProperty ConditionalOnBooleanProperty", _conditional),
        Calls(
            "getProperty getRequiredProperty containsProperty",
            _property,
            of="org.springframework.*",
            receiver=r"(?i)env(ironment)?(\(\))?$",
        ),
    ),
    imports="org.springframework",
)
