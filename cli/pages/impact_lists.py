"""The lists of the impact page. Each holds the rows that the text report counts under the same title."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codeintel.analysis.namesakes import describe_unresolved
from codeintel.changes.broken import BrokenElsewhere
from codeintel.features.impact.change_reports import DiffImpact, WhatIf
from codeintel.features.impact.report import Impact, is_product
from codeintel.lessons.results import FoundLesson, RelevantLesson, is_undone
from codeintel_cli.pages.document import fields_of
from codeintel_cli.views.diff import headlines
from codeintel_cli.views.elsewhere import command_in
from codeintel_cli.views.found import origin_of
from codeintel_cli.views.impact import MAY_FAIL, UNANALYSED
from codeintel_cli.views.rows import product_first

Row = dict[str, Any]


@dataclass
class Listed:
    rows: list[Row]
    total: int  # before a limit cut them


Lists = dict[str, Listed]


@dataclass
class Part:
    """An approach of a what-if, or another repository."""

    about: Mapping[str, object]
    lists: Lists


def lists_of(report: Impact, limit: int | None) -> Lists:
    gaps = [use for use in report.gaps if use.kind not in (MAY_FAIL, UNANALYSED)]
    possible = [_with(use, reason=describe_unresolved(use.name)) for use in product_first(report.possible)]
    whole: dict[str, Sequence[object]] = {
        "handlers": report.handlers,
        "direct": [*filter(is_product, report.direct)],
        "direct_in_tests": [user for user in report.direct if user.in_test_file],
        "exports": [user for user in report.direct if not (user.in_test_file or is_product(user))],
        "importers": report.importers,
        "endpoints": report.endpoints,
        "first_tests": report.first_tests,
        "lessons": [_lesson(each) for each in report.lessons_by_need() if not is_undone(each)],
        "untraced": [*product_first(gaps), *possible],
        "broken_elsewhere": product_first(
            each for each in report.broken if isinstance(each, BrokenElsewhere)
        ),
        "elsewhere": _unbroken_elsewhere(report),
    }
    return _limited(whole | (_of_diff(report) if isinstance(report, DiffImpact) else {}), limit)


def _of_diff(report: DiffImpact) -> dict[str, Sequence[object]]:
    packages = {each.id for each in report.dependencies}
    return {
        "broken": product_first(report.broken_here()),
        "api_breaks": [each for each in report.api if each.breaking],
        "api_others": [each for each in report.api if not each.breaking],
        "undone": [*map(_lesson, filter(is_undone, report.lessons))],
        "may_fail": product_first(use for use in report.gaps if use.kind == MAY_FAIL),
        "changes": [each for each in headlines(report.changes) if each.id not in packages],
        "files": sorted(report.files, key=lambda file: not file.unanalysed),
        "dependencies": report.dependencies,
        "mentions": report.mentions,
        "not_updated": report.not_updated,
        "untested": report.untested,
        "co_changes": report.co_changes,
        "updated": report.updated,
    }


def _unbroken_elsewhere(report: Impact) -> list[object]:
    failing = {(each.repository, each.id) for each in report.broken if isinstance(each, BrokenElsewhere)}
    return [each for each in report.elsewhere if (each.repository, each.id) not in failing]


def approaches_of(report: Impact, limit: int | None) -> Iterator[Part]:
    for each in report.approaches if isinstance(report, WhatIf) else ():
        whole: dict[str, Sequence[object]] = {
            "edits": product_first(each.edits),
            "would_break": product_first(each.broken),
            "may_break": product_first(each.may_break),
            "checks": product_first(each.checks),
            "named_in_text": each.mentions,
            "left_dead": each.left_dead,
        }
        yield Part({"action": each.action, "risk": each.risk, "counts": each.counts}, _limited(whole, limit))


def repositories_of(report: Impact, subject: str, limit: int | None) -> Iterator[Part]:
    for other in report.repositories:
        whole: dict[str, Sequence[object]] = {
            "may_fail": product_first(other.may_fail),
            "guarded": other.guarded,
            "their_tests": [_with(each, repository=other.name) for each in other.tests],
            "lessons": [_lesson(each) | {"repository": other.name} for each in other.lessons],
        }
        command = command_in(other, subject).text if other.commands else None
        about = {"name": other.name, "path": other.path, "problem": other.problem, "command": command}
        yield Part(about, _limited(whole, limit))


def _lesson(lesson: RelevantLesson) -> Row:
    origin = origin_of(lesson) if isinstance(lesson, FoundLesson) else None
    return _with(lesson, caveats=lesson.caveats, origin=origin)


def _with(row: object, **more: object) -> Row:
    return (row if isinstance(row, dict) else fields_of(row)) | more


def _limited(whole: Mapping[str, Sequence[object]], limit: int | None) -> Lists:
    return {name: Listed([*map(_with, rows[:limit])], len(rows)) for name, rows in whole.items()}
