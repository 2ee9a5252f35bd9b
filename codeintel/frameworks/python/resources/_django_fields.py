"""What the descriptions of Django's data ask about its apps, models and fields."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.resources.forms import Shape

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile


def app_label(file: SourceFile) -> str:
    """The name of the app's folder, unless its configuration gives another."""
    *folders, _ = file.path.split("/")
    inner = next(
        (at for at in range(len(folders))[::-1] if folders[at] in ("models", "migrations")), len(folders)
    )
    modules = file.imported("." * (len(folders) - inner + 1) + "apps")
    labels = (each for module in modules for each in module.file.definitions if each.name == "label")
    given = (value.constant() for each in labels for value in each.values())
    return next(filter(None, given), "".join(folders[inner - 1 : inner]))


def relation_of(field: Expression) -> str:
    """`many`, `one`, `key` or nothing."""
    names = " ".join((field.name, *(base for each in field.symbols() for base in each.library_bases())))
    kinds = {"ManyToMany": "many", "OneToOne": "one", "ForeignKey": "key"}
    return next((kind for word, kind in kinds.items() if word in names), "")


def option(call: Expression, *where: int | str) -> str | None:
    """Empty if it is not given, and None if it is computed."""
    given = call.argument(*where)
    return given.constant() if given and given.shape != Shape.NOTHING else ""


def column_of(field: Expression) -> str:
    """With `{}` for the field's name. Empty if it has none."""
    relation = relation_of(field)
    return "" if relation == "many" else option(field, "db_column") or ("{}_id" if relation else "{}")


def meta_option(model: Defined, name: str) -> list[Expression]:
    """What its own `Meta` assigns to this name."""
    options = (each for meta in model.own_members() if meta.name == "Meta" for each in meta.own_members())
    return [value for each in options if each.name == name for value in each.values()]
