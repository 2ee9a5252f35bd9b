"""The tables and columns that the database has once all migrations have run. Names are in lower case."""

from collections.abc import Iterable
from typing import NamedTuple

from codeintel.resources.data.findings import Action, Step


class Site(NamedTuple):
    node: int
    line: int


class Table:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.latest = ("", site)  # as what and where it was last created, as a view is when it is replaced
        self.columns: dict[str, Site] = {}
        self.dropped: set[str] = set()
        self.is_partial = False  # it may have other columns too
        self.former: dict[str, list[str]] = {}  # a column's earlier names, the latest first; "" has its own


class Schema:
    def __init__(self, baseline: Iterable[Step] = (), histories: Iterable[Iterable[Step]] = ()) -> None:
        """The `baseline`, such as schema.sql, is there for each history of migrations to change.

        A repository may have a history for each of several databases. A table that two of them create has
        the columns of both.
        """
        self.tables: dict[str, Table] = {}
        self.dropped: set[str] = set()
        self.merged: set[str] = set()  # the tables to which histories give different columns
        # A table, a column or none, and the node that alters it.
        self.changes: list[tuple[str, str, int]] = []
        start = _History(self, {}).run(baseline)
        self.tables.update(start)
        for steps in histories:
            for name, table in _History(self, start).run(steps).items():
                merged = self.tables.setdefault(name, table)
                if merged.columns.keys() != table.columns.keys():
                    self.merged.add(name)
                merged.columns = table.columns | merged.columns
                merged.former = table.former | merged.former
                merged.is_partial |= table.is_partial

    def owner(self, column: str, candidates: Iterable[str]) -> str | None:
        """The first of these tables that has the column."""
        return next((name for name in candidates if column in self.columns(name)), None)

    def columns(self, table: str) -> dict[str, Site]:
        return self.tables[table].columns if table in self.tables else {}

    def assume(self, table: str, column: str, site: Site) -> None:
        """Adds a table or column that a model speaks of, unless the migrations say otherwise."""
        if table not in self.tables:
            if table in self.dropped:
                return
            self.tables[table] = Table(site)
            self.tables[table].is_partial = True
        found = self.tables[table]
        if column and found.is_partial and column not in found.dropped:
            found.columns.setdefault(column, site)


class _History:
    def __init__(self, schema: Schema, baseline: dict[str, Table]) -> None:
        self._schema = schema
        self._baseline = baseline  # shared: the first history to create one of these tables takes it over
        self._tables: dict[str, Table] = {}
        self._stored_as: dict[tuple[str, str], str] = {}  # by the names that steps use

    def run(self, steps: Iterable[Step]) -> dict[str, Table]:
        for step in steps:
            if step.action == Action.RESET:
                self._tables.clear()
            elif step.table:
                self._apply(step, step.table.lower(), step.column.lower(), step.to.lower())
        for table in self._tables.values():
            table.is_partial |= not table.columns
        return self._tables

    def _apply(self, step: Step, table: str, column: str, to: str) -> None:
        old = self._name(table, column)
        if step.action == Action.CHANGE:
            new = old
        elif step.action == Action.RENAME:
            for key in [key for key in self._stored_as if key[0] == table and column in ("", key[1])]:
                self._stored_as[(table, to) if column else (to, key[1])] = self._stored_as.pop(key)
            new = self._name(table, to) if column else self._name(to, "")
        elif step.action == Action.DROP:
            self._stored_as.pop((table, column), None)
            new = ""
        else:
            self._stored_as.pop((table, column), None)
            if to:
                self._stored_as[table, column] = to
            new = self._name(table, column)
            old = "" if step.action == Action.CREATE else old
        site = Site(step.node, step.line)
        if old == new:
            self._schema.changes.append((self._name(table, ""), column and old, step.node))
        elif column:
            self._move_column(self._name(table, ""), old, new, site)
        else:
            self._move_table(old, new, site)

    def _name(self, table: str, column: str) -> str:
        """As the database has it."""
        return self._stored_as.get((table, column), "{}").replace("{}", column or table)

    def _move_table(self, old: str, new: str, site: Site) -> None:
        """With no old name it is created, and with no new name it is dropped."""
        if old:
            table = self._tables.pop(old, None) or self._take_over(old)
            self._schema.dropped.add(old)
        else:
            table = self._tables.get(new) or self._take_over(new)
        if new:
            self._tables[new] = table or self._tables.get(new) or Table(site)
        if new and old:
            former = self._tables[new].former
            former[""] = [old, *former.get("", ())]
        elif new:
            self._tables[new].latest = (new, site)

    def _take_over(self, name: str) -> Table | None:
        return self._schema.tables.pop(name, None) if self._baseline.pop(name, None) else None

    def _move_column(self, name: str, old: str, new: str, site: Site) -> None:
        table = self._tables.get(name) or self._schema.tables.get(name)
        if table is None:  # made where we can't see, as by a library
            table = self._tables[name] = Table(site)
            table.is_partial = True
        former = [old, *table.former.pop(old, ())] if old else []
        if old:
            table.dropped.add(old)
            if not table.columns.pop(old, None) and not table.is_partial:
                return
        if new == "*":
            table.is_partial = True
        elif new:
            table.columns.setdefault(new, site)
            table.former.setdefault(new, former)
