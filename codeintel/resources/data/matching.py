"""Declares the tables and columns, and links the models, lookups and queries to them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product, starmap

from codeintel.resources.data import migrations
from codeintel.resources.data.findings import Action, Field, Lookup, Model, Query, Revision, Statement, Step
from codeintel.resources.data.models import Entity, Member, Models
from codeintel.resources.data.schema import Schema, Site
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.joining import Join
from codeintel_graphstore.model import EdgeKind, Kind, file_of
from codeintel_graphstore.records import Symbol


def join(joined: Join) -> None:
    kinds: tuple[type[Finding], ...] = (Step, Revision, Model, Field, Lookup, Query)
    nodes = {each.node for kind in kinds for each in joined.findings(kind)}
    if nodes:
        _Matcher(joined, joined.graph.symbols(nodes)).run()


def migrated_schema(joined: Join, symbols: Mapping[int, Symbol]) -> Schema:
    """What the steps make, before the models add to it."""
    by_path: dict[str, list[Step]] = defaultdict(list)
    builders = {step.node for step in joined.findings(Step) if step.action != Action.DROP}
    for step in sorted(joined.findings(Step), key=lambda step: step.line):
        owner = symbols[step.node]
        # Outside migrations, code that only drops tables is there to clean up.
        cleans_up = not (step.column or step.node in builders or migrations.is_migration(owner.path))
        if not (owner.in_test_file or cleans_up or migrations.goes_down(owner.path, owner.qualname)):
            by_path[owner.path].append(step)
    revisions = {symbols[each.node].path: each for each in joined.findings(Revision)}
    histories = migrations.histories(filter(migrations.is_migration, by_path), revisions)
    in_history = {path for paths in histories for path in paths}
    # A file that only alters tables comes after those that create them.
    others = sorted(
        by_path.keys() - in_history, key=lambda path: (all(s.column for s in by_path[path]), path)
    )
    return Schema(
        (step for path in others for step in by_path[path]),
        ([step for path in paths for step in by_path[path]] for paths in histories),
    )


class _Matcher:
    def __init__(self, joined: Join, symbols: dict[int, Symbol]) -> None:
        self._join = joined
        self._symbols = symbols
        self._schema = migrated_schema(joined, symbols)
        self._models = Models(joined, symbols, self._schema)
        self._is_implied = not self._schema.tables  # by the queries, as no step or model declares a table
        self._views = {query.view: query.statement for query in joined.findings(Query) if query.view}
        self._with_steps = {symbols[step.node].path for step in joined.findings(Step)}
        self._nearby: dict[int, dict[str, None]] = defaultdict(dict)  # the tables of each symbol and file
        for query in joined.findings(Query):
            for place in (query.node, -file_of(query.node)):
                self._nearby[place].update(dict.fromkeys(query.statement.tables))
        self._by_name: dict[str, list[tuple[Entity, Member]]] = defaultdict(list)
        for entity in (*(each for each in self._models.all if each.table), *self._models.foreign):
            for name, member in entity.members.items():
                self._by_name[name].append((entity, member))

    def run(self) -> None:
        # A migration speaks of the schema of its day, so what changes later does not concern it.
        queries = [each for each in self._join.findings(Query) if not each.view and self._is_current(each)]
        if self._is_implied:
            self._imply_schema(queries)
        self._declare()
        for entity in self._models.all:
            self._link_model(entity)
        for query in queries:
            self._use_statement(query, query.statement)
        for lookup in filter(self._is_current, self._join.findings(Lookup)):
            self._use_lookup(lookup)
        self._use_unresolved_members()

    def _is_current(self, finding: Finding) -> bool:
        path = self._symbols[finding.node].path
        return not migrations.is_history(path, path in self._with_steps)

    def _imply_schema(self, queries: Iterable[Query]) -> None:
        """Where the schema is kept elsewhere, the queries are all that tells of it."""
        for query in queries:
            statement, site = query.statement, Site(query.node, query.line)
            is_whole = not statement.computed and all(column.tables for column in statement.columns)
            if is_whole and not self._symbols[query.node].in_test_file:
                named = [(table, "") for table in statement.tables]
                named += [
                    (c.tables[0], c.name) for c in statement.columns if len(c.tables) == 1 and c.name != "*"
                ]
                for table, column in named:
                    self._schema.assume(table, column, site)

    def _declare(self) -> None:
        joined = self._join
        for name, table in self._schema.tables.items():
            node = joined.declare(_id(name), *table.site)
            earlier = table.former.get("", [])
            joined.former_ids[_id(name)] = [*map(_id, earlier)]
            for column, site in table.columns.items():
                joined.link(joined.declare(_id(name, column), *site), node, site.line)
                names = product((name, *earlier), (column, *table.former.get(column, ())))
                own, *former = starmap(_id, names)
                joined.former_ids[own] = former
        for name, column, changer in self._schema.changes:
            for node in self._nodes(name, column):
                self._depend(node, changer)

    def _depend(self, resource: int, node: int) -> None:
        self._join.link(resource, node, self._join.result.nodes[resource][1])

    def _nodes(self, table: str, column: str = "") -> list[int]:
        """The one node, if there is such a table or column."""
        node = self._join.nodes.get(_id(table, column))
        return [] if node is None else [node]

    def _use(
        self, at: Finding, table: str, column: str = "", written: bool = False, likely: bool = False
    ) -> None:
        if not table:
            return
        targets = self._nodes(table, column)
        if column == "*":
            targets = [node for name in self._schema.columns(table) for node in self._nodes(table, name)]
        kind = EdgeKind.WIRED_WRITES if written else EdgeKind.WIRED
        if self._is_implied:  # nothing declares them, so no change can take them away
            for target in targets:
                self._join.link(at.node, target, at.line, kind, likely)
            targets = []
        self._join.use(at.node, at.line, _id(table, column), targets, kind, likely=likely, optional=likely)

    # Models

    def _link_model(self, entity: Entity) -> None:
        self._use(entity.model, entity.table)
        for member in dict.fromkeys(entity.members.values()):
            if member.symbol:
                field = Finding(member.symbol, self._symbols[member.symbol].line)
                self._use_storage(field, member)
                self._use(field, member.related.table if member.related else "")  # reading it loads that row
                for column in self._nodes(member.table, member.column) if member.column else ():
                    self._depend(column, member.symbol)

    def _use_storage(self, at: Finding, member: Member, written: bool = False, likely: bool = False) -> None:
        if member.column:
            self._use(at, member.table, member.column, written, likely)
        elif member.related:
            self._use(at, member.related.table, likely=likely)
            if member.related_column:
                self._use(at, member.related.table, member.related_column, likely=likely)
        if member.through:
            self._use(at, member.through, written=written, likely=likely)
            self._use(at, member.through, "*", written, likely)

    # Lookups

    def _use_lookup(self, lookup: Lookup) -> None:
        if lookup.model == "":
            self._use_by_name(lookup)
        elif entity := self._models.find(lookup.model, lookup.node):
            # An abstract class's own code runs for each of its subclasses.
            for each in [entity] if entity.table else self._models.below(entity) or [entity]:
                if not lookup.member:
                    self._use(lookup, each.table, written=lookup.written)
                self._follow(lookup, each, lookup.path, likely=each is not entity)

    def _follow(self, lookup: Lookup, entity: Entity, path: tuple[str, ...], likely: bool) -> None:
        if path[1:] and (embedded := ".".join(path[:2])) in entity.members:
            self._follow(lookup, entity, (embedded, *path[2:]), likely)
        for name in filter(None, path[:1]):
            if name == "*" or HOLE in name:
                self._use_any(lookup, entity, name, likely)
                return
            member, written = entity.members.get(name), lookup.written and len(path) == 1
            # A field with no symbol is met by whatever stores it.
            targets = [] if not member else [member.symbol] if member.symbol else self._stored(member)
            kind = EdgeKind.WIRED_WRITES if written else EdgeKind.WIRED
            key = f"field:{entity.name}.{name}"
            if member is None and entity.model.columns_are_fields:
                self._use(lookup, entity.table, name.lower(), written, likely)
            elif not (member and member.column == name and entity.model.columns_are_fields):
                self._join.use(lookup.node, lookup.line, key, targets, kind, likely=likely, optional=likely)
            if member:
                self._use_storage(lookup, member, written, likely)
            if member and member.related and path[1:]:
                if path[1] in member.related.members or path[1] in ("", "*"):
                    self._use(lookup, member.related.table, likely=likely)
                self._follow(lookup, member.related, path[1:], likely)

    def _stored(self, member: Member) -> list[int]:
        if member.column or not member.related:
            return self._nodes(member.table, member.column)
        return self._nodes(member.related.table)

    def _use_any(self, lookup: Lookup, entity: Entity, name: str, likely: bool) -> None:
        if name == "*":
            self._use(lookup, entity.table, "*", lookup.written, likely)
        else:
            self._join.unresolved(lookup.node, lookup.line, Kind.COLUMN, f"{entity.table}.*")

    def _use_by_name(self, lookup: Lookup) -> None:
        """The model is one of those that have the path's first field, and its second if any of them does."""
        name, *rest = lookup.path or ("",)
        language = self._symbols[lookup.node].language
        found = [
            each for each in self._by_name.get(name, ()) if each[0].symbol.language in (language, "document")
        ]
        found = [(e, m) for e, m in found if rest and m.related and rest[0] in m.related.members] or found
        # A member such as `title` is as likely to be something else's, as is any where rows have no class.
        is_telling = not lookup.member or all(
            entity.symbol.kind != Kind.MODULE
            and (re.search("[a-z][A-Z_]", name) or (rest and not member.column))
            for entity, member in found
        )
        if len({member for _, member in found}) == 1 and is_telling:
            self._follow(lookup, found[0][0], lookup.path, likely=True)
            return
        for column in {member.column for _, member in found if member.column}:
            self._join.unresolved(lookup.node, lookup.line, Kind.COLUMN, f"*.{column}")
        related = {m.related: m for _, m in found if m.related and m.related.table}
        for entity, member in related.items():
            if len(related) > 1 or not is_telling:
                self._join.unresolved(lookup.node, lookup.line, Kind.TABLE, entity.table)
            elif not member.column or (rest and rest[0] in entity.members):
                self._use(lookup, entity.table, likely=True)
                self._follow(lookup, entity, tuple(rest), likely=True)

    def _use_unresolved_members(self) -> None:
        """The linker matches a member of an unknown receiver to symbols only."""
        names = [
            name
            for name, found in self._by_name.items()
            if any(not each.symbol or self._symbols[each.symbol].name != name for _, each in found)
        ]
        uses = self._join.graph.unresolved_named(names) if names else []
        self._symbols |= self._join.graph.symbols({use.source for use in uses} - self._symbols.keys())
        for use in uses:
            lookup = Lookup(use.source, use.line, "", (use.name,), use.kind == EdgeKind.WRITES, member=True)
            if self._is_current(lookup):
                self._use_by_name(lookup)

    # Queries

    def _use_statement(self, query: Query, statement: Statement, within: tuple[str, ...] = ()) -> None:
        for table in statement.tables:
            self._use(query, table, written=table in statement.written)
            if table in self._views and table not in within:
                self._use_statement(query, self._views[table], (*within, table))
        for name, candidates, written in statement.columns:
            owner = self._schema.owner(name, candidates)
            if not candidates:
                self._use_nearby(query, name)
            for table in [owner] if owner else candidates:
                self._use(query, table, name, written)
        if statement.computed:
            self._join.unresolved(query.node, query.line, Kind.TABLE)
            self._join.unresolved(query.node, query.line, Kind.COLUMN)

    def _use_nearby(self, query: Query, written: str) -> None:
        """A column of a clause. An alias is taken for the first letters of its table, where one fits."""
        alias, _, name = written.rpartition(".")
        tables = self._nearby[query.node] or self._nearby[-file_of(query.node)]
        owners = [table for table in tables if name in self._schema.columns(table)]
        for table in [table for table in owners if table.startswith(alias[:1])] or owners:
            self._use(query, table, name, likely=True)


def _id(table: str, column: str = "") -> str:
    return f"{Kind.COLUMN}:{table}.{column}" if column else f"{Kind.TABLE}:{table}"
