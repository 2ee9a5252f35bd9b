"""Eloquent's models: their tables, relations and attributes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import pluralize, underscore

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.frameworks.php.resources import _queries as queries
from codeintel.languages.php.names import PROPERTY
from codeintel.model.facts import Op, Use, in_fours
from codeintel.resources.data.findings import Field, Lookup, Model
from codeintel.resources.data.rules import lookups
from codeintel.resources.definitions import Defined
from codeintel.resources.files import SourceFile
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.rules import Calls, Classes, Description, Files, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_LISTS = ("fillable", "guarded", "hidden", "visible", "casts", "dates", "attributes", "primaryKey", "with")
_PLURALS = {"feedback": "feedback", "police": "police", "hero": "heroes"}  # where Laravel differs from Rails


def _plural(name: str) -> str:
    head, joint, last = name.rpartition("_")
    return head + joint + (_PLURALS.get(last) or pluralize(last))


def _model(class_: Defined) -> Iterator[Finding]:
    """Unlike Active Record, each subclass has a table of its own name unless one is set."""
    given = [value for each in calls.methods_of(class_, "getTable") for value in each.results()]
    given += [value for each in class_.member(PROPERTY + "table") for value in each.values()]
    name = underscore(class_.name)
    is_pivot = any(base.endswith("Pivot") for base in class_.library_bases())
    table = next(filter(None, (each.constant() for each in given)), name if is_pivot else _plural(name))
    is_abstract = bool(class_.facts.flags & Flag.ABSTRACT) or name in ("model", "base_model")
    yield Model(class_.node, class_.line, table, abstract=is_abstract, columns_are_fields=True)
    for member in (each for each in class_.own_members() if each.name in _LISTS):
        for value in (*member.values(), *member.results()):
            for key, item in value.entries() or [(None, value)]:
                if (text := key or item.constant()) and text != "*":
                    yield from lookups(item, [class_.node], [text.split(".")], member.name == "fillable")


def _relation(call: Expression) -> Iterator[Finding]:
    class_, name, kind = calls.class_around(call), call.owner.name, call.name
    if not class_:
        return
    related = [each for value in call.positional()[:1] for each in calls.classes_in(value)]
    own, through = underscore(class_.name), ""
    if kind == "belongsTo":
        keys = [(class_, texts_at(call, "1 foreignKey", f"{underscore(name)}_id")[0])]
    elif kind in ("hasOne", "hasMany"):
        keys = [(each, texts_at(call, "1 foreignKey", f"{own}_id")[0]) for each in related]
    elif kind in ("morphTo", "morphOne", "morphMany"):
        holders, at = ([class_], 0) if kind == "morphTo" else (related, 1)
        stem = texts_at(call, f"{at} name", underscore(name))[0].replace(HOLE, underscore(name))
        ends = enumerate(("type", "id"), at + 1)
        keys = [
            (each, texts_at(call, f"{n} {end}", f"{stem}_{end}")[0]) for n, end in ends for each in holders
        ]
    else:
        keys = []
        if kind == "belongsToMany":
            through = texts_at(
                call, "1 table", "_".join(sorted([own, *(underscore(c.name) for c in related)]))
            )[0]
        elif "morph" in kind:
            through = texts_at(call, "2 table", _plural(texts_at(call, "1 name")[0]))[0]
    target = related[0].node if related else ""
    yield Field(*call.place, class_.node, name, related=target, through=through * (HOLE not in through))
    for holder, key in keys:
        yield from lookups(call, [holder.node], [[key]])


def _attributes(file: SourceFile) -> Iterator[Lookup]:
    """The properties that are taken from a known model. The facts have them all, which spares a parse."""
    evaluator, frame = file.code.evaluator, file.frame()
    for owner, used, how, line in in_fours(frame.unit.facts.uses):
        op, receiver, key, _ = frame.expressions[used]
        if op == Op.MEMBER and key.startswith(PROPERTY):
            frame = file.frame()
            for each in file.code.classes(evaluator.value(frame, receiver)):
                if queries.is_model(each):
                    node, path = (
                        Defined(file.code, frame.unit.definitions[owner]).node,
                        (key[len(PROPERTY) :],),
                    )
                    yield Lookup(node, line, each.node, path, how == Use.STORE, member=True)


DESCRIPTION = Description(
    (
        Classes(queries.MODELS, _model),
        Calls(
            queries.RELATIONS,
            _relation,
            receiver=r"^\$this$",
            mentions="->belongsTo ->hasOne ->hasMany ->morph",
            in_tests=False,
        ),
        Files("*.php", _attributes, mentions="->"),
        *queries.RULES,
    ),
    imports="Illuminate",
)
