"""Finding the places in a file that the rules ask about, by searching its text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from codeintel.model import globs
from codeintel.resources.files import SourceFile, whole_word
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Reads, Rule, Strings

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Expression


def rules_in(file: SourceFile) -> list[Rule]:
    if "rules" not in file.memo:
        file.memo["rules"] = [rule for rule in file.code.rules_for(file.record) if _mentions(rule, file.data)]
    found: list[Rule] = file.memo["rules"]
    return found


def fits_path(rule: Rule, path: str, is_test: bool) -> bool:
    if rule.in_tests is not None and rule.in_tests != is_test:
        return False
    patterns = rule.files.split()
    return not patterns or (globs.may_match(patterns, path) and globs.paths(*patterns)(path))


def sites(file: SourceFile, start: int, end: int) -> Iterator[tuple[Node, Calls | Strings]]:
    """Each expression between these bytes that a rule is for."""
    for rule in rules_in(file) if file.syntax.forms else ():
        if isinstance(rule, Calls):
            for node in dict.fromkeys(
                each for word in _patterns(rule.names) for each in file.named_like(word)
            ):
                if start <= node.start_byte < end and _fits(rule, file.expression(node)):
                    yield node, rule
        elif isinstance(rule, Strings):
            inside = file.occurrences(re.compile(rule.pattern), start, end)
            yield from ((node, rule) for node in dict.fromkeys(whole_string(file, n) for n in inside) if node)


def valued_rules(expression: Expression) -> Iterator[Callable[[Expression], Iterable[str]]]:
    for rule in rules_in(expression.file):
        if isinstance(rule, Calls) and rule.value and _fits(rule, expression):
            yield rule.value


def _mentions(rule: Rule, data: bytes) -> bool:
    return not rule.mentions or any(word in data for word in rule.mentions.encode().split())


@cache
def _patterns(names: str) -> list[re.Pattern[bytes]]:
    return [
        whole_word(each) if each.isidentifier() else re.compile(rb"\b%b" % each.encode())
        for each in names.split()
    ]


@cache
def _name_test(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()))


@cache
def _library_test(patterns: str) -> globs.Matcher:
    return globs.tails(patterns.split())


def _fits(rule: Calls, found: Expression) -> bool:
    shapes = (Shape.NAME, Shape.MEMBER) if isinstance(rule, Reads) else (Shape.CALL,)
    if found.shape not in shapes or not _name_test(rule.names).fullmatch(found.name):
        return False
    receiver = found.form.receiver
    if rule.receiver and re.search(rule.receiver, found.file.text(receiver)[-200:] if receiver else ""):
        return True
    return any(map(_library_test(rule.of), found.library())) if rule.of else not rule.receiver


def whole_string(file: SourceFile, leaf: Node) -> Node | None:
    found = None
    for count, node in enumerate(chain((leaf,), file.ancestors(leaf))):
        form = file.form(node)
        is_format = form.shape == Shape.CALL and form.name and "format" in file.text(form.name)
        if (form.shape == Shape.TEXT and not found) or (
            found
            and (
                form.shape == Shape.SUM
                or ((form.shape == Shape.FORMAT or is_format) and form.receiver == found)
            )
        ):
            found = node
        elif (found and form.shape not in (Shape.EITHER, Shape.MEMBER)) or (not found and count > 1):
            break
    return found
