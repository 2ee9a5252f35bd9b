"""The strings that an expression may be, with a mark for each part that is computed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Final

from codeintel.languages.words import words
from codeintel.resources.findings import HOLE, PATH_HOLE
from codeintel.resources.forms import SPREAD, How, Shape

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

GIVEN: Final = "\1"  # stands before a hole that the function's callers could fill

_MAX_TEXTS: Final = 24
_MAX_LENGTH: Final = 100_000
_PATH_NAME: Final = re.compile(r"(?i)(path|ur[li]|endpoint|route|href|link|prefix|resource|suffix)s?$")
_PLACEHOLDER: Final = re.compile(r"%%|\{\{|\}\}|%(?:\((\w+)\))?[-+#\d.]*[a-z]|\{(\w*)[^{}]*\}")
_FORMATS: Final = ("format", "formatted", "Format", "Sprintf", "sprintf")
_KEEP_RECEIVER: Final = words(
    """strip lstrip rstrip trim Trim TrimEnd toString ToString String to_s freeze squish trimIndent trimMargin
    stripIndent"""
)
_KEEP_ARGUMENT: Final = words(
    "str String URL Uri URI create dedent encodeURI string Request Parse TrimSuffix"
)
_JOIN_PATHS: Final = ("urljoin", "JoinPath", "Join")


def marked_texts(expression: Expression) -> list[str]:
    """Never empty. Besides HOLE, they may hold GIVEN and PATH_HOLE."""
    inquiry = expression.inquiry
    if not inquiry.enter():
        return [HOLE]
    try:
        found = list(dict.fromkeys(_texts(expression)))
    finally:
        inquiry.leave()
    return found if 0 < len(found) <= _MAX_TEXTS else [_hole(expression)]


def plain(text: str) -> str:
    return re.sub(f"[{HOLE}{GIVEN}{PATH_HOLE}]+", HOLE, text)


def _hole(expression: Expression) -> str:
    return PATH_HOLE if _PATH_NAME.search(expression.name) else HOLE


def _texts(expression: Expression) -> Iterable[str]:
    shape = expression.shape
    if shape in (Shape.TEXT, Shape.SUM):
        return _joined(_terms(expression))
    if shape == Shape.FORMAT and expression.receiver:
        return _formatted(expression.receiver, expression.parts())
    if expression.parameter_of:
        return [GIVEN + _hole(expression) if expression.is_given() else _hole(expression)]
    if shape in (Shape.CALL, Shape.NAME) and (known := _by_rule(expression) or _by_library(expression)):
        return known
    values = expression.step()
    if values is None:
        return [_hole(expression)]
    found = [
        text
        for each in values
        if not each.added and each.shape != Shape.NOTHING
        for text in marked_texts(each)
    ]
    for each in values:
        if each.added == How.EXTENDS:
            found = _joined([found or [HOLE], marked_texts(each) + [""] * (not each.is_certain)])
    return [_hole(expression) if text == HOLE else text for text in found]


def _terms(expression: Expression) -> list[list[str]]:
    """Those of `a + b + c` all at once, so that too many choices cost only the terms that have them."""
    terms, left = [], [part for _, part in reversed(expression.form.parts) if part]
    while left:
        part = left.pop()
        if isinstance(part, str):
            terms.append([part])
        elif (inner := expression.at(part)).shape == Shape.SUM:
            left += [each for _, each in reversed(inner.form.parts) if each]
        else:
            terms.append(marked_texts(inner))
    return terms


def _joined(parts: Sequence[Sequence[str]]) -> list[str]:
    if prod(map(len, parts)) > _MAX_TEXTS:
        parts = [each if len(each) == 1 else [PATH_HOLE if "/" in "".join(each) else HOLE] for each in parts]
    return [text if len(text) < _MAX_LENGTH else HOLE for text in map("".join, product(*parts))]


def _by_rule(expression: Expression) -> list[str]:
    from codeintel.resources.sites import valued_rules

    return [text for value in valued_rules(expression) for text in value(expression)]


def _by_library(call: Expression) -> list[str]:
    name, receiver = call.name, call.receiver
    if call.shape != Shape.CALL:
        return []
    parts = call.parts()
    if name in _FORMATS:
        if receiver and plain("".join(marked_texts(receiver))) != HOLE:
            return _formatted(receiver, parts)
        if parts and parts[0][1].source.startswith(("CultureInfo.", "Locale.")):
            parts = parts[1:]
        return _formatted(parts[0][1], parts[1:]) if parts else []
    if name in ("trim", "ltrim", "rtrim") and parts and not receiver:
        ends = (parts[1][1].constant() or "") if parts[1:] else " \n"
        strip = {"trim": str.strip, "ltrim": str.lstrip, "rtrim": str.rstrip}[name]
        return [strip(text, ends) for text in marked_texts(parts[0][1])]
    if name == "implode" and parts[1:] and (items := parts[1][1].items()):
        return _joined([each for item in items for each in map(marked_texts, (parts[0][1], item))][1:])
    if name in _KEEP_RECEIVER and receiver and (not parts or name not in _KEEP_ARGUMENT):
        return marked_texts(receiver)
    if (
        name in _JOIN_PATHS
        and len(parts) > 1
        and (not receiver or receiver.name not in ("strings", "string"))
    ):
        pieces = [piece for _, part in parts for piece in (["/"], marked_texts(part))][1:]
        return [re.sub("(?<!:)//+", "/", text) for text in _joined(pieces)]
    return marked_texts(parts[0][1]) if name in _KEEP_ARGUMENT and parts and not call.symbols() else []


def _formatted(template: Expression, given: Sequence[tuple[str | None, Expression]]) -> list[str]:
    values: list[tuple[str | None, Expression]] = []
    for key, value in given:
        values += value.parts() if key == SPREAD and value.shape == Shape.ITEMS else [(key, value)]
    found: list[str] = []
    for text in marked_texts(template):
        pieces: list[list[str]] = []
        start = position = 0
        for mark in _PLACEHOLDER.finditer(text):
            pieces.append([text[start : mark.start()]])
            start, key = mark.end(), mark[1] or mark[2]
            if mark[0] in ("%%", "{{", "}}"):
                pieces.append([mark[0][0]])
                continue
            if key and not key.isdigit():
                chosen = [value for name, value in values if name == key]
            else:
                chosen = [value for _, value in values[int(key[:9]) if key else position :]]
                position += 1
            pieces.append(marked_texts(chosen[0]) if chosen else [HOLE])
        found += _joined([*pieces, [text[start:]]])
    return found
