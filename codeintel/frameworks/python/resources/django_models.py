"""Django's models."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._classes import written_bases
from codeintel.frameworks.python.resources._django_fields import (
    app_label,
    column_of,
    meta_option,
    option,
    relation_of,
)
from codeintel.resources.data.findings import Field, Model, ModelName
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Classes, Description
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_MODELS = "*Model Abstract*User *_Node"
_REVERSE_NAMES = ("related_name", "related_query_name")
_NOT_STORED = ("GenericForeignKey", "CompositePrimaryKey")
_LIBRARY_FIELDS = {
    "AbstractBaseUser": "password last_login",
    "PermissionsMixin": "is_superuser",
    "AbstractUser": "password last_login is_superuser username first_name last_name email is_staff is_active "
    "date_joined",
}


def _meta_text(model: Defined, name: str) -> str:
    return next((value.constant() or "" for value in meta_option(model, name)), "")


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


def _model(model: Defined) -> Iterator[Finding]:
    fields = _declared_fields(model)
    names = (*model.library_bases(), *(name for _, call in fields for name in call.library()))
    if not _has_library_base(model) or not any(name.startswith("django.") for name in names):
        return
    if _meta_text(model, "abstract") == "True" or _meta_text(model, "proxy") == "True":
        yield Model(model.node, model.line, abstract=_meta_text(model, "abstract") == "True")
    else:
        label = _meta_text(model, "app_label") or app_label(model.file)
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
    if any(option(call, "primary_key") == "True" for each in ancestors for _, call in _declared_fields(each)):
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
    name, relation, own = symbol.name, relation_of(call), model.name.lower()
    place, column = (symbol.node, symbol.line), column_of(call).replace("{}", name)
    aliases = ("pk",) * (option(call, "primary_key") == "True")
    other = call.argument(0, "to")
    if not relation or not other:
        return Field(*place, model.node, name, column, aliases)
    related = _named_model(other, model)
    names = [(option(call, each) or "").replace("%(class)s", "{}") for each in _REVERSE_NAMES]
    default = (names[1] or "{}", *("{}_set",) * (relation != "one"))
    reverse = tuple(filter(None, names)) if names[0] else default
    if relation != "many":
        return Field(*place, model.node, name, column, (*aliases, f"{name}_id"), related, reverse)
    if call.argument("through"):  # a model of its own
        return Field(*place, model.node, name, related=related, reverse=reverse)
    target = (other.constant() or other.name).rpartition(".")[2].lower().replace("auth_user_model", "user")
    keys = (f"from_{own}_id", f"to_{own}_id") if related == model.node else (f"{own}_id", f"{target}_id")
    through = option(call, "db_table") or f"{{}}_{name}"
    return Field(
        *place,
        model.node,
        name,
        related=related,
        reverse=reverse,
        through=through,
        through_columns=("id", *keys),
    )


def _named_model(other: Expression, owner: Defined) -> ModelName:
    classes = [each.node for each in other.types()]
    name = other.constant() or ("User" if "user" in other.source.lower() else "")
    return classes[0] if classes else owner.node if name == "self" else name


DESCRIPTION = Description((Classes(_MODELS, _model),), imports="django.db")
