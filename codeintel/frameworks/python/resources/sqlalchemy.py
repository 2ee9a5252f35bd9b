"""SQLAlchemy, with Flask-SQLAlchemy and SQLModel. The linker itself sees `Order.total` in a query."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import underscore

from codeintel.frameworks.python.resources._classes import written_bases
from codeintel.resources.chains import members_read
from codeintel.resources.data.findings import Field, Lookup, Model, ModelName
from codeintel.resources.data.rules import column_use, lookups
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Files, Reads
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_COLUMNS = ("Column", "mapped_column")
_RELATIONS = ("relationship", "Relationship")
_STARTS = ("query", "select", "insert", "update", "delete", "get", "get_or_404")
_GIVING_ROWS = (
    "first one one_or_none all get get_or_404 first_or_404 scalar scalars scalar_one scalar_one_or_none"
)
_MAX_CHAIN = 16


def column_name(column: Expression) -> str:
    """Of a `Column(...)`, if it gives one."""
    given = column.argument("name", 0)
    return (
        (given.constant() or "")
        if given and all(each.shape == Shape.TEXT for each in given.origins())
        else ""
    )


def _models(file: SourceFile) -> Iterator[Finding]:
    for model in (each for each in file.definitions if each.kind == Kind.CLASS):
        members = {each.name: each for each in model.own_members()}
        bases, head = " ".join(model.library_bases()), written_bases(model)
        is_sqlmodel = "SQLModel" in bases
        fields = [field for each in members.values() for field in _field(model, each, is_sqlmodel)]
        if "__table__" in members or "__tablename__" in members:
            given = (members.get("__table__") or members["__tablename__"]).values()
            table = next((column_name(v) if v.shape == Shape.CALL else v.constant() or "" for v in given), "")
        else:
            table = model.name if re.search(r"table\s*=\s*True", head) else ""
        # Flask-SQLAlchemy names a table after its class, as does the usual `declared_attr`.
        inherited = [
            each for each in model.ancestors()[1:] if ".Model" in written_bases(each) or _names_tables(each)
        ]
        default = underscore(model.name) if (".Model" in head or inherited) and fields else ""
        is_abstract = "__abstract__" in members or not (table or default or model.ancestors()[1:])
        if table or fields:
            yield Model(model.node, model.line, table, default, is_abstract or (is_sqlmodel and not table))
            yield from fields


def _names_tables(model: Defined) -> bool:
    return any(each.name == "__tablename__" and each.kind == Kind.METHOD for each in model.own_members())


def _field(model: Defined, member: Defined, is_sqlmodel: bool) -> Iterator[Field]:
    if member.kind not in (Kind.FIELD, Kind.CONSTANT, Kind.METHOD) or member.name.startswith("__"):
        return
    is_method = member.kind == Kind.METHOD
    given = (member.results() if member.decorators("declared_attr") else []) if is_method else member.values()
    given += [origin for value in given if value.symbols() for origin in value.origins()]  # a helper's result
    calls = [
        each for value in given for each in (value, value.argument("sa_column"), value.argument(0)) if each
    ]
    annotation = "" if is_method else member.file.text(member.syntax).partition("=")[0].partition(":")[2]
    place, name = (member.node, member.line), member.name
    if relation := next((each for each in calls if each.name in _RELATIONS), None):
        yield _relation(model, member, relation, annotation)
    elif column := next((each for each in calls if each.name in _COLUMNS), None):
        yield Field(*place, model.node, name, column_name(column) or name)
    elif ("Mapped[" in annotation and not calls) or (
        is_sqlmodel and annotation and "ClassVar" not in annotation
    ):
        yield Field(*place, model.node, name, name)


def _relation(model: Defined, member: Defined, call: Expression, annotation: str) -> Field:
    other, backref, secondary = call.argument(0), call.argument("backref"), call.argument("secondary")
    names = re.findall(r"\b(?!None|Optional|List|Set|\w*Mapped)[A-Z]\w*", annotation)
    classes: list[ModelName] = [each.node for each in (other.types() if other else member.types())]
    related = [*classes, (other.constant() if other else "") or "".join(names[-1:])][0]
    texts = [(each.argument(0) or each).constant() or "" for each in filter(None, [backref])]
    through = next(
        (column_name(e) or e.constant() or "" for e in (secondary.origins() if secondary else ())), ""
    )
    return Field(
        member.node, member.line, model.node, member.name, "", (), related, tuple(texts), "", through
    )


def _table(call: Expression) -> Iterator[Finding]:
    """The variable that holds a `Table` stands for it, as a class would."""
    owner, table = call.owner, column_name(call)
    node = owner.parent.node if owner.name == "__table__" else owner.node
    if table and owner.kind in (Kind.CONSTANT, Kind.FIELD):
        if node == owner.node:
            yield Model(node, call.line, table)
        columns = (each for each in call.positional() if each.name == "Column")
        yield from (
            Field(node, each.line, node, name, name) for each in columns if (name := column_name(each))
        )


def _foreign_key(call: Expression) -> Iterator[Finding]:
    given = call.argument("foreign_key") if call.name == "Field" else call.argument(0, "column")
    *_, table, column = f".{given.constant() if given else ''}".split(".")
    if table and call.owner.kind == Kind.FIELD:
        yield column_use(call, table, column)


def _named(given: Expression | None) -> list[ModelName]:
    """The model or `Table` that is named, or whose column is."""
    if not given:
        return []
    if given.source == "cls":
        return [each.node for each in given.types()] or [given.owner.parent.node]
    found: list[ModelName] = [e.node for e in given.symbols() if e.kind in (Kind.CLASS, Kind.CONSTANT)]
    return found or (_named(given.receiver) if given.shape == Shape.MEMBER else [])


def _subjects(query: Expression | None, depth: int = 0) -> list[ModelName]:
    """What a query is last said to be of."""
    found: list[ModelName] = []
    for origin in query.origins() if query and depth < _MAX_CHAIN else ():
        name, first = origin.name, origin.argument(0) if origin.shape == Shape.CALL else None
        if name == "query" and origin.shape == Shape.MEMBER:
            found += _named(origin.receiver)
        elif name in ("exec", "execute", "scalar", "scalars") and first:
            found += _subjects(first, depth + 1)
        elif (name.startswith("get") and (own := _subjects(origin.receiver, depth + 1))) or (
            name in (*_STARTS, "join", "outerjoin", "select_from") and (own := _named(first))
        ):
            found += own
        else:
            own = (
                _named(origin.receiver)
                if name in _STARTS and origin.receiver and not origin.receiver.receiver
                else []
            )
            found += own or _subjects(origin.receiver, depth + 1)
    return list(dict.fromkeys(found))


def _start(call: Expression) -> list[Lookup]:
    given = call.positional()
    if call.name.startswith("get"):  # what is given to any other `get` is a key
        given = [each for each in given[:1] if any(named.kind == Kind.CLASS for named in each.symbols())]
    models = [model for each in given for model in _named(each)]
    return lookups(call, models, written=call.name in ("insert", "update", "delete"))


def _by_name(call: Expression) -> list[Lookup]:
    names = [key for key, _ in call.parts() if key and key != "synchronize_session"]
    if call.name in ("values", "update"):
        names += [
            key for each in call.positional() for key, _ in each.entries() if key and key.isidentifier()
        ]
    elif call.name != "filter_by":
        names = [text for each in call.positional() if each.shape == Shape.TEXT for text in each.texts()]
    models = (_subjects(call.receiver) or [""] * (call.name == "filter_by")) if names else []
    return lookups(call, models, ([name] for name in names), call.name in ("values", "update"))


def _rows(call: Expression) -> Iterator[Lookup]:
    read = list(members_read(call))
    for model in _subjects(call) if read else ():
        yield from (Lookup(*at.place, model, path, at.is_assigned(), member=True) for at, path in read)


def _table_column(columns: Expression) -> list[Lookup]:
    """`orders.c.total`."""
    column = columns.outer()
    return lookups(column, _named(columns.receiver), [[column.name]]) if column and column.name else []


DESCRIPTION = Description(
    (
        Files(
            "*.py",
            _models,
            mentions="__table Column( Mapped[ mapped_column SQLModel table=True",
            in_tests=False,
        ),
        Calls("Table", _table, mentions="Column", in_tests=False),
        Calls("ForeignKey Field", _foreign_key, mentions="ForeignKey foreign_key", in_tests=False),
        Calls(" ".join(_STARTS), _start, of_models=True),
        Calls("filter_by", _by_name),
        Calls("values update order_by group_by", _by_name, of_models=True),
        Calls(_GIVING_ROWS, _rows, of_models=True),
        Reads("query", lambda query: lookups(query, _named(query.receiver)), receiver=r"\w", of_models=True),
        Reads("c", _table_column, receiver=r"\w", mentions=".c."),
    ),
    imports="sqlalchemy flask_sqlalchemy sqlmodel",
)
