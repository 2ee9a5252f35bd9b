"""Entity Framework Core: its entities and its migrations. A query names properties, which are symbols."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.languages.csharp.names import full_key
from codeintel.resources.chains import calls_behind
from codeintel.resources.data.findings import Action, Field, Lookup, Model, Step
from codeintel.resources.data.rules import lookups, step
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Reads, arguments_at, texts_at
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

# Each migration has a copy of the model of its day.
_CURRENT = "*.cs !*.Designer.cs"
# An action, and where its table, its column and its new name are given.
_OPERATIONS = {
    "CreateTable": (Action.CREATE, "name 0", "", ""),
    "DropTable": (Action.DROP, "name 0", "", ""),
    "RenameTable": (Action.RENAME, "name 0", "", "newName 2 name 0"),
    "AddColumn": (Action.CREATE, "table 1", "name 0", ""),
    "DropColumn": (Action.DROP, "table 1", "name 0", ""),
    "AlterColumn": (Action.CHANGE, "table 1", "name 0", ""),
    "RenameColumn": (Action.RENAME, "table 1", "name 0", "newName 2"),
}


def _operation(call: Expression) -> Iterator[Step]:
    action, *places = _OPERATIONS[call.name]
    table, column, to = (
        None if HOLE in text else text for each in places for text in texts_at(call, each)[:1]
    )
    yield from step(call, action, table, column, to)
    for function in arguments_at(call, "columns 1") if call.name == "CreateTable" else ():
        for key, value in function.receiver.entries() if function.receiver else ():
            yield from step(value, action, table, texts_at(calls_behind(value)[-1], "name", key or "*")[0])


def _entity(class_: Defined, table: str = "", default: str = "") -> Iterator[Finding]:
    named = next((texts_at(each, "0 name")[0] for each in class_.decorators("Table")), "")
    yield Model(class_.node, class_.line, (table or named).replace(HOLE, ""), default, may_be_respelled=True)
    for each in class_.all_members():
        if each.facts.flags & (Flag.PROPERTY | Flag.STATIC) == Flag.PROPERTY and _is_stored(each):
            related = [other for other in each.types() if other.syntax.type != "enum_declaration"]
            given = next((texts_at(column, "0 name")[0] for column in each.decorators("Column")), "")
            column = "" if related else given or each.name
            yield Field(
                each.node,
                each.line,
                each.parent.node,
                each.name,
                column,
                related=related[-1].node if related else "",
            )


def _is_stored(member: Defined) -> bool:
    """It has no code, or has a setter."""
    accessors = member.syntax.child_by_field_name("accessors")
    parts = accessors.named_children if accessors else []
    is_computed = not parts or (len(parts) == 1 and parts[0].child_by_field_name("body") is not None)
    return not is_computed and not member.decorators("NotMapped")


def _classes_given(generic: Expression) -> list[Defined]:
    return [each for given in generic.type_arguments()[:1] for each in given.types()[:1]]


def _set(name: Expression) -> Iterator[Finding]:
    """`DbSet<Order> Orders { get; }`."""
    owner = name.owner
    for class_ in _classes_given(name):
        if owner.facts.flags & Flag.PROPERTY:
            yield from _entity(class_, default=owner.name)
        yield Lookup(*name.place, class_.node)


def _configured(call: Expression) -> list[Defined]:
    """The entity whose builder a call is made on: in a chain from `Entity`, or as a parameter."""
    chain = calls_behind(call)
    receiver = chain[-1].receiver
    if any(each.name.startswith("Owns") for each in chain):
        return []
    for function in (each.parameter_of for each in receiver.origins()) if receiver else ():
        if function and function.type == "lambda_expression":
            chain += [each for each in call.at(function).around() if each.shape == Shape.CALL][:1]
        elif function:
            named = call.file.occurrences("EntityTypeBuilder", *function.byte_range)
            if found := [class_ for each in named for class_ in _classes_given(call.at(each))]:
                return found[:1]
    for each in (each for each in chain if each.name == "Entity"):
        # The snapshot of the model names its classes in strings.
        provided = call.file.provided(full_key("", texts_at(each, "0")[0]))
        return _classes_given(each) or [one for one in provided if one.kind == Kind.CLASS][:1]
    return []


def _to_table(call: Expression) -> Iterator[Finding]:
    return (each for class_ in _configured(call) for each in _entity(class_, texts_at(call, "0 name")[0]))


def _column_name(call: Expression) -> Iterator[Field]:
    chosen = [
        given for each in calls_behind(call) if each.name == "Property" for given in each.positional()[:1]
    ]
    for class_, given in zip(_configured(call), chosen, strict=False):
        name = given.receiver.name if given.shape == Shape.FUNCTION and given.receiver else given.constant()
        for each in class_.member(name or "")[:1]:
            yield Field(
                each.node, each.line, class_.node, each.name, texts_at(call, "0")[0].replace(HOLE, "")
            )


DESCRIPTION = Description(
    (
        Calls(" ".join(_OPERATIONS), _operation, of="MigrationBuilder.*", mentions="MigrationBuilder"),
        Reads("DbSet", _set, in_tests=False),
        Calls(
            "Set", lambda call: lookups(call, [each.node for each in _classes_given(call)]), mentions="Set<"
        ),
        Calls("ToTable", _to_table, files=_CURRENT, in_tests=False),
        Calls("HasColumnName", _column_name, files=_CURRENT, in_tests=False),
        Calls(
            "Table",
            lambda call: _entity(call.owner) if call.is_decorator() else (),
            mentions="[Table(",
            in_tests=False,
        ),
    ),
    imports="Microsoft.EntityFrameworkCore",
)
