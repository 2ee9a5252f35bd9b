"""Which of the things that we can't see bear on a diff.

An edit inside a function can't break a call to it, seen or not. A new name or signature can.
"""

import re
from collections.abc import Iterator
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.reporting import ReportedUse, quick_uses
from codeintel.analysis.namesakes import possible_users
from codeintel.analysis.resources import outside_uses
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.reshaping import is_reshaped
from codeintel.changes.results import SymbolChange
from codeintel.features.impact.report import is_export_list
from codeintel.features.impact.risk_factors import unknowns_of
from codeintel.languages import is_document, is_test_path, language_of
from codeintel.languages.traits import EXPORT_LISTS
from codeintel.model.wording import some
from codeintel_graphstore.model import Kind
from codeintel_graphstore.records import Symbol

Edited = list[tuple[SymbolChange, Symbol]]

# Prose, looks and a developer's tools: no code depends on what is in them.
_NOT_PRODUCT: Final = r"""(?ix)
    \.(md|mdx|rst|adoc|png|jpe?g|gif|svg|ico|s?css|less)$ | (^|/)(docs?/.*|contributors)\.txt$
    | (^|/)\.(git\w*|travis|circleci|coveragerc|prettier\w*|eslint\w*|flake8|pylintrc|golangci|rubocop)\b
    | (^|/)(requirements[/_-](dev|docs?|lint|tests?)|(dev|docs?|test)[_-]requirements)\.(txt|in)$
    | (^|/)(tox|pytest|mypy)\.ini$
"""
# Their top-level code is a body, which runs when they are shown.
_TEMPLATES: Final = (".vue", ".svelte", ".erb", ".blade.php")
_VALUES: Final = (Kind.CONSTANT, Kind.FIELD, *Kind.RESOURCES)


def is_beside_product(path: str) -> bool:
    return re.search(_NOT_PRODUCT, path) is not None


def product_gaps(change: AnalysedDiff) -> Iterator[ReportedUse]:
    """Outside tests: the files and the top-level code whose effects are not traced, and what may fail."""
    symbols = change.changes.symbols
    tests = {symbol.path for symbol in change.target.symbols if symbol.in_test_file}
    # Such a file's new imports are there to be exported, not for their effects.
    exporting = {each.path for each in symbols if is_export_list(each.id)}
    exporting &= {each.path for each in symbols if each.rebound}
    gone = {file.path for file in change.changes.files if file.status in ("deleted", "renamed")}
    for use in change.gaps:
        path = use.path
        if use.kind == "unanalysed":
            is_read = is_document(path) or language_of(path) or path in gone
            bears = bool(is_read) or not is_beside_product(path)
        else:
            bears = use.kind != "import" or not (path in exporting or path.endswith(_TEMPLATES))
        if bears and path not in tests and not is_test_path(path):
            yield use


def describe(gaps: list[ReportedUse]) -> list[str]:
    unread = [use.path for use in gaps if use.kind == "unanalysed"]
    others = unknowns_of([], [use for use in gaps if use.kind != "unanalysed"])
    return [f"what depends on {some(unread)} is not traced", *others] if unread else others


def unseen_users(code: Codebase, edited: Edited) -> list[str]:
    reshaped = [symbol for each, symbol in edited if is_reshaped(each, symbol)]
    if not (asked := [*reshaped, *(symbol for each, symbol in edited if _is_redeclared(each, symbol))]):
        return []
    possible = possible_users(code.graph, reshaped, ignoring={symbol.node for _, symbol in edited})
    return unknowns_of(possible, [*quick_uses(code, asked), *outside_uses(code.graph, asked)])


def _is_redeclared(change: SymbolChange, symbol: Symbol) -> bool:
    """Whether it has a new value, decorator or modifier, which is all that a framework may know of it."""
    is_value = symbol.kind in _VALUES and symbol.name not in EXPORT_LISTS
    # A new signature is judged by itself, so that leaves only the decorators above it.
    is_heading = change.first_changed_line < symbol.line + (change.signature is None)
    return change.change == "changed" and (is_value or (is_heading and symbol.kind != Kind.MODULE))
