"""Where one graph's queries break a rule on data, or may."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Final

from codeintel.analysis.sql.access import read_access
from codeintel.analysis.sql.catalog import read_catalog
from codeintel.analysis.sql.facts import Access
from codeintel.analysis.sql.rules import DataRule
from codeintel.analysis.sql.templates import Template, template_of
from codeintel.features.gate.breaches import Breach
from codeintel.features.gate.built_queries import BuiltQueries
from codeintel.features.gate.exemptions import Exemptions
from codeintel.languages import is_document, is_test_path
from codeintel.resources.data.findings import Action, Lookup, Query, Step
from codeintel.resources.data.migrations import has_only_a_number, histories, is_history
from codeintel.resources.findings import Fault, Finding
from codeintel.resources.joining import Join, findings_of
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Confidence
from codeintel_graphstore.records import Symbol

_WRITING: Final = re.compile(r"(?i)(?<!for )\b(?:insert|update|delete|merge|truncate|replace\s+into)\b")
_PLAIN_INSERT: Final = re.compile(
    r"(?is)\s*insert\s+into\b(?!.*\b(?:select|table|update|returning|output)\b)"
)
_WIDENING: Final = re.compile(r"(?i)^[\s\0]*(?:or|union)\b")  # of a clause
_VERBS: Final = {Action.DROP: "drops", Action.RENAME: "renames", Action.CHANGE: "alters"}
_SPELL_IT_OUT: Final = "write the query out in one string, with placeholders for its values"


class Queries:
    """Migrations and schema files are exempt, and so is test code unless `tests` is set."""

    def __init__(self, graph: Graph, dialects: Sequence[str], *, tests: bool) -> None:
        self._graph, self._dialects, self._tests = graph, dialects, tests
        found = Join(graph, findings_of(graph, Finding))
        self._catalog = read_catalog(graph, found)
        self._read = cache(self._read_statement)
        self._built = BuiltQueries(found)
        queries = [each for each in found.findings(Query) if each.sql and not each.view]
        self._statements = [each for each in queries if not each.is_clause]
        self._clauses: dict[int, list[str]] = defaultdict(list)
        for each in (each for each in queries if each.is_clause):
            self._clauses[each.node].append(each.sql)
        steps, self._faults = found.findings(Step), found.findings(Fault)
        # Code that creates tables defines the schema, and may drop and alter them as it goes.
        builders = {each.node for each in steps if each.action == Action.CREATE and not each.column}
        self._alterations = [each for each in steps if each.action in _VERBS and each.node not in builders]
        users = (*found.findings(Query), *found.findings(Lookup), *steps, *self._faults)
        self._symbols = graph.symbols({each.node for each in users})
        self._exempt = _exempt_files(self._symbols, steps)

    def breaches(self, rule: DataRule) -> list[Breach]:
        names = self._leading_to(rule.tables)
        found = [
            (self._symbols[query.node], breach)
            for query in self._statements
            if self._symbols[query.node].path not in self._exempt and self._may_touch(query, names)
            for breach in self._in_statement(query, rule)
        ]
        others = (*self._built.breaches(rule), *self._altering(rule), *self._unread())
        found += ((user, breach) for user, breach in others if user.path not in self._exempt)
        tests = set() if self._tests else self._test_code([user for user, _ in found])
        return sorted({breach for user, breach in found if user.node not in tests})

    def unjudged(self, rule: DataRule) -> list[tuple[str, int]]:
        """The places where an ORM reads its tables, of which the rule can be checked only in part."""
        users = (
            each for table in rule.tables if rule.kind != "read_only" for each in self._built.readers(table)
        )
        return sorted({(user.path, line) for user, line in users if self._tests or not user.in_test_file})

    def _leading_to(self, tables: set[str]) -> set[str]:
        """With the views of them."""
        names, views = set(tables), self._catalog.views
        while more := {v for v in views.keys() - names if names & {*re.findall(r"\w+", views[v].lower())}}:
            names |= more
        return names

    def _may_touch(self, query: Query, names: set[str]) -> bool:
        """By its words, since a statement that does not parse has no list of tables."""
        if not names.isdisjoint(re.findall(r"\w+", query.sql.lower())):
            return True
        return query.statement.computed and bool(template_of(query.sql).hidden_tables(names))

    def _test_code(self, users: list[Symbol]) -> set[int]:
        fixtures = {each.node for each in users if is_document(each.path) and is_test_path(each.path)}
        return fixtures | Exemptions(self._graph).run_only_by_tests(users)

    def _read_statement(self, sql: str) -> tuple[Template, Access]:
        template = template_of(sql)
        return template, read_access(template.text, self._catalog, self._dialects)[0]

    def _in_statement(self, query: Query, rule: DataRule) -> Iterator[Breach]:
        is_spared = (
            not _WRITING.search(query.sql) if rule.kind == "read_only" else _PLAIN_INSERT.match(query.sql)
        )
        if is_spared:
            return
        user, (template, access) = self._symbols[query.node], self._read(query.sql)
        broken = sorted({message for _, message in rule.breaches(access)})
        doubt = template.doubt(rule, access, self._leading_to(rule.tables))
        confidence = Confidence.EXACT
        if rule.kind == "filtered_by" and not is_document(user.path):
            confidence = Confidence.LIKELY  # other code may add to the string
            clauses = self._clauses[query.node]
            if any(rule.column in each.lower() if broken else _WIDENING.match(each) for each in clauses):
                doubt = doubt or "it is put together from clauses"
        if rule.kind == "filtered_by" and doubt:
            broken = []
        for message in broken:
            yield Breach(user.id, query.line, message, f"{user.id} {message}", confidence, remedy=rule.remedy)
        if doubt and not broken:
            message = f"{user.id} has a query that is not fully known ({doubt})"
            yield Breach(user.id, query.line, doubt, message, remedy=_SPELL_IT_OUT)

    def _altering(self, rule: DataRule) -> Iterator[tuple[Symbol, Breach]]:
        for step in self._alterations if rule.kind == "read_only" else ():
            user = self._symbols[step.node]
            what = f"{_VERBS[step.action]} {step.table}{step.column and '.'}{step.column}"
            if {(step.table, ""), (step.table, step.column)} & rule.guarded and not is_document(user.path):
                message = f"{user.id} {what}"
                yield user, Breach(user.id, step.line, what, message, Confidence.LIKELY, remedy=rule.remedy)

    def _unread(self) -> Iterator[tuple[Symbol, Breach]]:
        for fault in self._faults:
            user = self._symbols[fault.node]
            yield user, Breach(user.id, fault.line, "", fault.message)


def _exempt_files(symbols: Mapping[int, Symbol], steps: Sequence[Step]) -> set[str]:
    """Schema files and migrations. A number makes a file a migration only if its folder has some schema."""
    paths, with_steps = {each.path for each in symbols.values()}, {symbols[each.node].path for each in steps}
    folders = histories({*filter(has_only_a_number, paths), *with_steps}, {})
    only_numbered = {path for folder in folders if with_steps.isdisjoint(folder) for path in folder}
    creating = {symbols[each.node].path for each in steps if each.action == Action.CREATE}
    return {
        *filter(is_document, creating),
        *(p for p in paths - only_numbered if is_history(p, p in with_steps)),
    }
