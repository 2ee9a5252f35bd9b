"""Judges a statement before anything runs it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from codeintel.analysis.sql.access import read_access
from codeintel.analysis.sql.catalog import read_catalog
from codeintel.analysis.sql.columns import fields_of, id_of, table_and_column
from codeintel.analysis.sql.dialects import dialects_of
from codeintel.analysis.sql.facts import EVERY, Access
from codeintel.analysis.sql.rules import DataRule, data_rule, why_unenforceable
from codeintel.features.sql.results import SqlFinding, SqlVerdict
from codeintel.indexing.workspace import Workspace
from codeintel.lessons.anchor_index import AnchorIndex, open_anchor_index
from codeintel.lessons.binding import StatedRule, require_readable, stated_rules
from codeintel.lessons.ranking import Ranking
from codeintel.lessons.results import RelevantLesson
from codeintel.model import ids
from codeintel_graphstore.model import Kind
from codeintel_knowledge.model import DATA_RULES

_PLACE: Final = "statement"


def validate(workspace: Workspace, statement: str, dialect: str | None) -> SqlVerdict:
    with open_anchor_index(workspace) as anchor_index:
        graph = anchor_index.graph
        warnings, stated = require_readable(anchor_index.library), stated_rules(anchor_index.library)
        access, read_in = read_access(statement, read_catalog(graph), dialects_of(workspace, graph, dialect))
        tables = {table for table, _ in access.named} | {each.table for each in access.writes}
        findings = [
            SqlFinding(kind, None, _PLACE, line, message, nearest=nearest)
            for kind, message, line, nearest in dict.fromkeys(access.problems)
        ]
        rules = 0
        for each in (each for each in stated if each.kind in DATA_RULES):
            rule, flaws = _bind(anchor_index, each)
            rules += not tables.isdisjoint(rule.tables)
            findings[:0] = _against(each, rule, [text for text, at in flaws if not at or at & tables], access)
        lessons = _lessons(anchor_index, access)
    return SqlVerdict(not findings, findings, read_in, sorted(tables), rules, lessons, warnings)


def _bind(anchor_index: AnchorIndex, stated: StatedRule) -> tuple[DataRule, list[tuple[str, set[str]]]]:
    """Also why it can't be enforced, each with the tables that this concerns: none if that could be any."""
    graph, locator = anchor_index.graph, anchor_index.locator
    moved = {
        each.anchor: each.target for each in anchor_index.of([stated.lesson.id]) if each.status == "moved"
    }
    names, flaws = [], []
    for anchor in (link.object for link in stated.lesson.anchors):
        place = locator.locate(moved.get(anchor, anchor))[0]
        if place.status == "ok":
            names.append(place.target)
        elif ids.is_resource(anchor) or not any(map(anchor.__contains__, ("/", ids.SEPARATOR))):
            holder = locator.locate(ids.holder_of(anchor) or anchor)[0]
            is_known = holder.kind == "resource" and holder.status == "ok"
            tables = {ids.name_of(holder.target)} if is_known else set()
            flaws.append((f"{anchor} names nothing in the schema", tables))
    rule = data_rule(graph, stated.kind, "".join(stated.targets), names)
    if not flaws and (flaw := why_unenforceable(graph, rule)):
        flaws.append((flaw, rule.tables))
    return rule, flaws


def _against(stated: StatedRule, rule: DataRule, flaws: list[str], access: Access) -> Iterator[SqlFinding]:
    lesson = stated.lesson

    def finding(kind: str, line: int, message: str, remedy: str) -> SqlFinding:
        return SqlFinding(kind, lesson.id, _PLACE, line, message, remedy, None, lesson.title, lesson.summary)

    for flaw in flaws:
        remedy = f"correct the lesson at {lesson.path}:{lesson.line}"
        yield finding("missing_anchor", 1, f"`{stated}` can't be enforced, as {flaw}", remedy)
    for line, message in sorted(set(rule.breaches(access))):
        yield finding(rule.kind, line, f"this {message}", rule.remedy)


def _lessons(anchor_index: AnchorIndex, access: Access) -> list[RelevantLesson]:
    """On its tables, on the columns that it uses, and on their models' fields."""
    graph = anchor_index.graph
    whole = {each.table for each in (*access.selections, *access.writes) if EVERY in each.columns}
    wanted = {id_of(table, column) for table, column in access.named}
    used = [
        each
        for each in graph.resources([Kind.TABLE, Kind.COLUMN])
        if each.id in wanted or table_and_column(each.id)[0] in whole
    ]
    ranking = Ranking(anchor_index, None, [])
    ranking.add_callees([*used, *fields_of(graph, used).values()])
    return [
        replace(each, why=f"on {each.anchor}") if each.anchor else each for each in ranking.result().lessons
    ]
