"""The models, each with its table and with all the fields that a lookup can name on it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from codeintel.resources.data.findings import Field, Model, ModelName
from codeintel.resources.data.schema import Schema, Site
from codeintel.resources.joining import Join
from codeintel_graphstore.model import EdgeKind, Kind
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import distances, steps_from


class Member(NamedTuple):
    """A field, as one model has it."""

    symbol: int  # 0 if it has none
    table: str
    column: str = ""
    related: "Entity | None" = None
    related_column: str = ""
    through: str = ""


class Entity:
    """A model, or an ancestor of one."""

    def __init__(self, model: Model, symbol: Symbol) -> None:
        self.model = model
        self.symbol = symbol
        self.name = model.name or symbol.name
        self.table = ""
        self.bases: list[Entity] = []
        self.fields: list[Field] = []  # its own
        self.members: dict[str, Member] = {}

    @cached_property
    def lineage(self) -> list["Entity"]:
        """Itself, then its ancestors, nearest first."""
        return list(distances([self], lambda level: (base for each in level for base in each.bases)))


class Models:
    def __init__(self, join: Join, symbols: Mapping[int, Symbol], schema: Schema) -> None:
        """Adds to the schema what the models declare. `symbols` has the nodes of the findings."""
        self._symbols = symbols
        self._by_node: dict[int, Entity] = {}
        self._by_name: dict[str, list[Entity]] = defaultdict(list)
        self.all = [self._add(model) for model in _merged(join.findings(Model))]
        self.foreign: list[Entity] = []
        self._add_ancestors(join)
        renamed = {(each.model, each.name) for each in join.findings(Field) if each.column != each.name}
        for field in join.findings(Field):
            is_replaced = field.column == field.name and (field.model, field.name) in renamed
            if not is_replaced and (owner := self.find(field.model, field.node)):
                owner.fields.append(field)
        for entity in self.all:
            entity.table = "" if entity.model.abstract else _spelled(entity, _table_of(entity), schema.tables)
        for entity in self.all:
            for field, table in _fields_of(entity):
                self._add_member(entity, field, table, schema)
        for entity in self.all:
            for column in schema.columns(entity.table) if entity.model.columns_are_fields else ():
                entity.members.setdefault(column, Member(0, entity.table, column))
        for entity in self.all:  # a subclass has the reverse relations of its bases too
            for base in entity.lineage[1:]:
                entity.members = base.members | entity.members

    def find(self, name: ModelName, asker: int) -> Entity | None:
        """Of several with one name, the one whose path holds the prefix, or else the nearest."""
        if isinstance(name, int):
            return self._by_node.get(name)
        *prefix, last = re.split(r"[.:\\]+", name.lower())
        found = self._by_name.get(last, [])
        if len(found) < 2:
            return next(iter(found), None)
        folders = self._symbols[asker].path.split("/")

        def fit(entity: Entity) -> tuple[int, int]:
            words = re.split(r"\W+", entity.symbol.id.lower())
            shared = sum(map(str.__eq__, folders, entity.symbol.path.split("/")))
            return sum(word in words for word in prefix), shared

        return max(found, key=fit)

    def below(self, ancestor: Entity) -> list[Entity]:
        return [each for each in self.all if each.table and ancestor in each.lineage]

    def _add(self, model: Model) -> Entity:
        entity = Entity(model, self._symbols[model.node])
        self._by_node.setdefault(model.node, entity)
        self._by_name[entity.name.lower()].append(entity)
        return entity

    def _add_ancestors(self, join: Join) -> None:
        graph = join.graph
        bases = steps_from(self._by_node, lambda level: graph.used_by(level, [EdgeKind.INHERITS]))
        for node, symbol in graph.symbols(bases.keys() - self._by_node.keys()).items():
            self._by_node[node] = Entity(Model(node, symbol.line, abstract=True), symbol)
        for node, above in bases.items():
            self._by_node[node].bases = sorted(
                (self._by_node[n] for n in above), key=lambda base: base.symbol.id
            )

    def _add_member(self, entity: Entity, field: Field, table: str, schema: Schema) -> None:
        has_symbol = field.node not in self._by_node and self._symbols[field.node].kind != Kind.MODULE
        related = self.find(field.related, field.node) if field.related else None
        if not related and field.reverse and isinstance(field.related, str) and field.related:
            # A library's model, such as its user: all that we know of it is the way back.
            related = Entity(Model(field.node, field.line, name=field.related), self._symbols[field.node])
            self._by_name[field.related.rpartition(".")[2].lower()].append(related)
            self.foreign.append(related)
        column = _spelled(entity, field.column, schema.columns(table))
        through = _spelled(entity, field.through.replace("{}", table) if table else "", schema.tables)
        member = Member(
            field.node if has_symbol else 0, table, column, related, field.related_column.lower(), through
        )
        entity.members.update(dict.fromkeys((field.name, *field.aliases), member))
        if not table or table != entity.table:
            return
        site = Site(field.node, field.line)
        if column and not (entity.model.columns_are_fields and schema.tables):
            schema.assume(table, "", Site(entity.model.node, entity.model.line))
            schema.assume(table, column, site)
        for name in field.through_columns if through else ():
            schema.assume(through, name.lower(), site)
        for name in field.reverse if related else ():
            assert related
            back = Member(0, related.table, "", entity, column, through)
            related.members.setdefault(name.replace("{}", entity.name.lower()), back)


def _merged(models: Iterable[Model]) -> Iterable[Model]:
    found: dict[tuple[int, str], Model] = {}
    for each in models:
        first = found.setdefault((each.node, each.name), each)
        table, default = first.table or each.table, first.default_table or each.default_table
        found[each.node, each.name] = replace(first, table=table, default_table=default)
    return found.values()


def _spelled(entity: Entity, name: str, known: Collection[str]) -> str:
    """As the database has it."""
    name = name.lower()
    if not name or name in known or not entity.model.may_be_respelled:
        return name
    return next((each for each in known if each.replace("_", "") == name.replace("_", "")), name)


def _table_of(entity: Entity) -> str:
    concrete = [each.model for each in entity.lineage if not each.model.abstract]
    return next((model.table for model in concrete if model.table), concrete[-1].default_table)


def _fields_of(entity: Entity) -> Iterator[tuple[Field, str]]:
    """Inherited ones first. Each is stored by the furthest ancestor that has both it and a table."""
    lineage = entity.lineage[::-1]
    for owner in lineage:
        holders = (each.table for each in lineage if each.table and owner in each.lineage)
        table = next(holders, "") if owner.fields else ""
        yield from ((field, table) for field in owner.fields)
