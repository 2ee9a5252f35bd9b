"""Django's models and migrations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._classes import written_bases
from codeintel.resources.data.findings import Action, Field, Model, ModelName, Step
from codeintel.resources.data.rules import step
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Classes, Description
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_MODELS = "*Model Abstract*User *_Node"
_REVERSE_NAMES = ("related_name", "related_query_name")
_NOT_STORED = ("GenericForeignKey", "CompositePrimaryKey")
_LIBRARY_FIELDS = {
    "AbstractBaseUser": "password last_login",
    "PermissionsMixin": "is_superuser",
    "AbstractUser": "password last_login is_superuser username first_name last_name email is_staff is_active "
    "date_joined",
}


def meta_option(model: Defined, name: str) -> list[Expression]:
    """What its own `Meta` assigns to this name."""
    options = (each for meta in model.own_members() if meta.name == "Meta" for each in meta.own_members())
    return [value for each in options if each.name == name for value in each.values()]


def _meta_text(model: Defined, name: str) -> str:
    return next((value.constant() or "" for value in meta_option(model, name)), "")


def _app_label(file: SourceFile) -> str:
    """The name of the app's folder, unless its configuration gives another."""
    *folders, _ = file.path.split("/")
    inner = next(
        (at for at in range(len(folders))[::-1] if folders[at] in ("models", "migrations")), len(folders)
    )
    modules = file.imported("." * (len(folders) - inner + 1) + "apps")
    labels = (each for module in modules for each in module.file.definitions if each.name == "label")
    given = (value.constant() for each in labels for value in each.values())
    return next(filter(None, given), "".join(folders[inner - 1 : inner]))


def _declared_fields(model: Defined) -> list[tuple[Defined, Expression]]:
    variables = (each for each in model.own_members() if each.kind in (Kind.FIELD, Kind.CONSTANT))
    calls = ((each, value) for each in variables for value in each.values() if value.shape == Shape.CALL)
    return [(each, call) for each, call in calls if _is_field(call)]


def _is_field(call: Expression) -> bool:
    if call.name in _NOT_STORED:
        return False
    bases = (base for each in call.symbols() if each.kind == Kind.CLASS for base in each.library_bases())
    return any(
        re.search(r"\w(Field|ForeignKey)$|^ForeignKey$|\.(Field|ForeignKey)$", name)
        for name in (call.name, *bases)
    )


def _relation(field: Expression) -> str:
    """`many`, `one`, `key` or nothing."""
    names = " ".join((field.name, *(base for each in field.symbols() for base in each.library_bases())))
    kinds = {"ManyToMany": "many", "OneToOne": "one", "ForeignKey": "key"}
    return next((kind for word, kind in kinds.items() if word in names), "")


def _option(call: Expression, *where: int | str) -> str | None:
    """Empty if it is not given, and None if it is computed."""
    given = call.argument(*where)
    return given.constant() if given and given.shape != Shape.NOTHING else ""


def _column(field: Expression) -> str:
    """With `{}` for the field's name. Empty if it has none."""
    relation = _relation(field)
    return "" if relation == "many" else _option(field, "db_column") or ("{}_id" if relation else "{}")


def _model(model: Defined) -> Iterator[Finding]:
    fields = _declared_fields(model)
    names = (*model.library_bases(), *(name for _, call in fields for name in call.library()))
    if not _has_library_base(model) or not any(name.startswith("django.") for name in names):
        return
    if _meta_text(model, "abstract") == "True" or _meta_text(model, "proxy") == "True":
        yield Model(model.node, model.line, abstract=_meta_text(model, "abstract") == "True")
    else:
        label = _meta_text(model, "app_label") or _app_label(model.file)
        table = _meta_text(model, "db_table") or f"{label}_{model.name}"
        yield Model(model.node, model.line, table.rpartition(".")[2].strip('"'))
        yield from _implicit_key(model)
    for base in re.findall(r"\w+", written_bases(model)):
        inherited = _LIBRARY_FIELDS.get(base, "").split()
        yield from (Field(model.node, model.line, model.node, name, name) for name in inherited)
    for symbol, call in fields:
        yield _field(model, symbol, call)


def _has_library_base(model: Defined) -> bool:
    """A plain mixin has none, though the linker lends it those of the classes that use it."""
    ancestors = model.ancestors()
    written = {name for each in ancestors for name in re.findall(r"(\w+)\s*(?:,|$)", written_bases(each))}
    return bool(written - {each.name for each in ancestors} - {"object"})


def _implicit_key(model: Defined) -> Iterator[Field]:
    ancestors = model.ancestors()
    if any(
        _option(call, "primary_key") == "True" for each in ancestors for _, call in _declared_fields(each)
    ):
        return
    parents = (
        each for each in ancestors[1:] if _has_library_base(each) and _meta_text(each, "abstract") != "True"
    )
    place = (model.node, model.line, model.node)
    if parent := next(parents, None):
        name = f"{parent.name.lower()}_ptr"
        yield Field(*place, name, f"{name}_id", ("pk", f"{name}_id"), parent.node, ("{}",))
    else:
        yield Field(*place, "id", "id", ("pk",))


def _field(model: Defined, symbol: Defined, call: Expression) -> Field:
    name, relation, own = symbol.name, _relation(call), model.name.lower()
    place, column = (symbol.node, symbol.line), _column(call).replace("{}", name)
    aliases = ("pk",) * (_option(call, "primary_key") == "True")
    other = call.argument(0, "to")
    if not relation or not other:
        return Field(*place, model.node, name, column, aliases)
    related = _named_model(other, model)
    names = [(_option(call, each) or "").replace("%(class)s", "{}") for each in _REVERSE_NAMES]
    default = (names[1] or "{}", *("{}_set",) * (relation != "one"))
    reverse = tuple(filter(None, names)) if names[0] else default
    if relation != "many":
        return Field(*place, model.node, name, column, (*aliases, f"{name}_id"), related, reverse)
    if call.argument("through"):  # a model of its own
        return Field(*place, model.node, name, related=related, reverse=reverse)
    target = (other.constant() or other.name).rpartition(".")[2].lower().replace("auth_user_model", "user")
    keys = (f"from_{own}_id", f"to_{own}_id") if related == model.node else (f"{own}_id", f"{target}_id")
    through = _option(call, "db_table") or f"{{}}_{name}"
    return Field(*place, model.node, name, "", (), related, reverse, "", through, ("id", *keys))


def _named_model(other: Expression, owner: Defined) -> ModelName:
    classes = [each.node for each in other.types()]
    name = other.constant() or ("User" if "user" in other.source.lower() else "")
    return classes[0] if classes else owner.node if name == "self" else name


# Migrations. Their steps call a table `app_model` and a column by its field, whatever the database does.


def _table(operation: Expression, *where: int | str) -> str | None:
    name = _option(operation, *where)
    return name and f"{_app_label(operation.file)}_{name}"


def _create_model(call: Expression) -> Iterator[Step]:
    table, fields, given = _table(call, 0, "name"), call.argument(1, "fields"), call.argument(2, "options")
    options = {key: value.constant() for key, value in given.entries()} if given else {}
    if options.get("proxy") != "True" and options.get("managed") != "False":
        yield from step(call, Action.CREATE, table, to=options.get("db_table") or "")
        for name, field in (
            pair[:2] for each in (fields.items() if fields else ()) if len(pair := each.items()) > 1
        ):
            if column := _column(field):
                yield from step(name, Action.CREATE, table, name.constant(), column)


def _field_operation(call: Expression) -> list[Step]:
    table, field = _table(call, 0, "model_name"), call.argument(2, "field")
    column = _column(field.origins()[0]) if field and field.origins() else ""
    action = Action.CREATE if call.name == "AddField" else Action.STORE_AS
    return step(call, action, table, _option(call, 1, "name"), column) if column else []


def _removal(call: Expression) -> list[Step]:
    states = (
        each.argument(1, "state_operations")
        for each in call.around()
        if each.name == "SeparateDatabaseAndState"
    )
    if any(each.node == call.node for listed in states if listed for each in listed.items()):
        return []
    column = _option(call, 1, "name") if call.name == "RemoveField" else ""
    return step(call, Action.DROP, _table(call, 0, "model_name", "name"), column)


def _rename_field(call: Expression) -> list[Step]:
    old, new = _option(call, 1, "old_name"), _option(call, 2, "new_name")
    return step(call, Action.RENAME, _table(call, 0, "model_name"), old, new)


def _rename_model(call: Expression) -> list[Step]:
    return step(call, Action.RENAME, _table(call, 0, "old_name"), to=_table(call, 1, "new_name"))


def _alter_table(call: Expression) -> list[Step]:
    return step(call, Action.STORE_AS, _table(call, 0, "name"), to=_option(call, 1, "table"))


_OPERATIONS = {
    "CreateModel": _create_model,
    "AddField AlterField": _field_operation,
    "DeleteModel RemoveField": _removal,
    "RenameField": _rename_field,
    "RenameModel": _rename_model,
    "AlterModelTable": _alter_table,
}

DESCRIPTION = Description(
    (
        Classes(_MODELS, _model),
        *(
            Calls(names, action, mentions="Migration", in_tests=False)
            for names, action in _OPERATIONS.items()
        ),
    ),
    imports="django.db",
)
