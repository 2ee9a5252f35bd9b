"""The tables, columns and relations that are named to Laravel's query builder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.model import globs
from codeintel.resources.data.names import snake_case
from codeintel.resources.data.rules import column_use, lookups
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Data, Strings, Where, arguments_at, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import Defined

MODELS = "Eloquent.Model Foundation.Auth.User Relations.*Pivot"
RELATIONS = """
    belongsTo belongsToMany hasOne hasMany hasOneThrough hasManyThrough morphTo morphOne morphMany morphToMany
    morphedByMany
"""
_WHERE = "(?:orW|w)here"
_BY_RELATION = "(?:or)?(?:withW|[Ww])here(?:Has|DoesntHave|Relation)(?:Morph)?"
_OPERATOR = (
    r"(Not)?(In|Null|Between|Like)?|Integer(Not)?InRaw|Date|Day|Month|Year|Time|Json\w+|FullText|Any|All"
)
_NO_COLUMN = (
    r"(Not)?Exists|Key(Not)?|BelongsTo|Pivot\w*|Number|Uuid|Alpha\w*|Raw|(Has|DoesntHave|Relation)\w*"
)
_JOINS = "join leftJoin rightJoin crossJoin"
_MAX_STEPS = 100


class _Source(NamedTuple):
    """What a query is of: a table, or a model with the relations that lead on from it."""

    model: int = 0
    path: tuple[str, ...] = ()
    table: str = ""


def is_model(class_: Defined) -> bool:
    """A trait may be a model's."""
    bases = class_.library_bases()
    return any(map(globs.tails(MODELS.split()), bases)) or bool(
        class_.facts.flags & Flag.ABSTRACT and not bases
    )


def _models(classes: list[Defined]) -> list[_Source]:
    return [_Source(each.node) for each in classes if is_model(each)]


def _tables(call: Expression) -> list[str]:
    """Less any alias. A subquery has none."""
    given = call.argument(0, "table")
    is_named = given and all(each.shape != Shape.FUNCTION for each in given.origins())
    return [re.split(r"\s", each.strip())[0] for each in texts_at(call, "0 table")] if is_named else []


def _queried(call: Expression, seen: set[str] | None = None) -> list[_Source]:
    """What the query is of that a call is made on."""
    return _models(call.receiver_types()) or _sources(call.receiver, set() if seen is None else seen)


def _sources(value: Expression | None, seen: set[str]) -> list[_Source]:
    """A query that is built up under many conditions leads to the same places again and again."""
    if not value or len(seen) > _MAX_STEPS:
        return []
    value = value.plain()
    if value.parameter_of:
        return _given(value.at(value.parameter_of), seen) or _models(value.types())
    if value.key in seen:
        return []
    seen.add(value.key)
    is_call = value.shape == Shape.CALL
    is_library = is_call and all(each.name.startswith("scope") for each in value.symbols())
    if is_library and value.name in ("table", "from") and value.receiver:
        return [_Source(table=each) for each in _tables(value)]
    if is_library and value.name in RELATIONS.split():
        return _models([each for first in value.positional()[:1] for each in calls.classes_in(first)])
    if is_library:
        return _queried(value, seen)
    found = [each for origin in value.step() or () for each in _sources(origin, seen)]
    return list(dict.fromkeys(found)) or _models(value.file.code.classes(value.file.held(value.meaning)))


def _given(function: Expression, seen: set[str]) -> list[_Source]:
    """What a scope is given, or a closure that is given to the builder."""
    call = next(function.around(), None)
    if call and call.shape == Shape.CALL and re.fullmatch(_BY_RELATION, call.name):
        path = tuple(texts_at(call, "0")[0].split("."))
        return [each._replace(path=each.path + path) for each in _queried(call, seen) if each.model]
    if call and call.shape == Shape.CALL:
        return _queried(call, seen) if re.fullmatch(f"{_WHERE}(Not)?|when|unless|tap", call.name) else []
    class_ = calls.class_around(function)
    return _models([class_]) if class_ and function.owner.name.startswith("scope") else []


def _column(call: Expression, sources: list[_Source], text: str, written: bool = False) -> Iterator[Finding]:
    """Such as `title`, `pages.title as name`, `options->size` or `pages.*`."""
    table, _, name = re.split(r"\s|->", text.strip())[0].rpartition(".")
    if not re.fullmatch(r"[\w\0]+|\*", name):
        return
    if table and HOLE not in table:
        yield column_use(call, table, name, written)
        return
    for each in sources:
        if each.table:
            yield column_use(call, each.table, name, written)
        elif each.model or name.isidentifier():
            yield from lookups(call, [each.model or ""], [(*each.path, name)], written)


class _Columns(Data, frozen=True):
    """A method of the builder that is given columns, in a list or as the keys of a map."""

    at: Where = "0"
    is_telling: bool = False  # its name shows that it is the builder's, whatever it is called on
    writes: bool = False
    are_relations: bool = False
    is_sql: bool = False

    def __call__(self, call: Expression) -> Iterator[Finding]:
        given = [each for at in self.at.split() for each in arguments_at(call, at)]
        sources = _queried(call) if given and not call.symbols() else None
        if sources is None or not (sources or self.is_telling):
            return
        earlier = calls.earlier_calls(call)[0] if sources and not self.writes else []
        joins = (each for each in (*earlier, *calls.later_calls(call)) if each.name in _JOINS.split())
        sources = [*sources, *(_Source(table=t) for each in joins for t in _tables(each))] or [_Source()]
        for text in (text for each in given for text in self._texts(each)):
            if self.are_relations:
                for each in (each for each in sources if not each.table and HOLE not in text):
                    path = (*each.path, *re.split(r"[:\s]", text)[0].split("."), "")
                    yield from lookups(call, [each.model or ""], [path])
            for word in re.findall(r"[\w.]+", text) if self.is_sql else [text] * (not self.are_relations):
                yield from _column(
                    call, sources if sources[0] != _Source() or not self.is_sql else [], word, self.writes
                )

    def _texts(self, value: Expression) -> Iterator[str]:
        for key, item in value.entries() or [(None, value)]:
            if key:
                yield key
            elif item.shape == Shape.ITEMS:  # one of several conditions, or of several rows
                inner = item.parts()
                yield from [key for key, _ in inner if key] or (
                    text for _, first in inner[:1] for text in first.texts()
                )
            elif item.shape == Shape.CALL and item.name == "raw":
                yield from (word for text in texts_at(item, "0") for word in re.findall(r"[\w.]+", text))
            elif item.shape != Shape.FUNCTION and not self.writes:
                yield from item.texts()


def _where(call: Expression) -> Iterator[Finding]:
    """`whereEmail` names its column itself."""
    rest = call.name.partition("here")[2]
    if re.fullmatch(f"{_OPERATOR}|Column", rest):
        yield from _Columns("0:" if rest == "Column" else "0", is_telling=True)(call)
    elif not re.fullmatch(_NO_COLUMN, rest) and not call.symbols():
        yield from _column(call, _queried(call), snake_case(rest))


def _table(call: Expression) -> Iterator[Finding]:
    is_join = call.name in _JOINS.split()
    if not call.symbols() and (call.argument(1) or not is_join):
        yield from (column_use(call, each) for each in _tables(call) if each != HOLE or call.name == "table")
        for text in texts_at(call, "1:") if is_join else ():
            yield from _column(call, [], text)


def _asserts(call: Expression) -> Iterator[Finding]:
    first = call.argument(0, "table")
    named = [_Source(table=each) for each in texts_at(call, "0 table")]
    sources = _models(first.types()) or named if first else []
    yield from (column_use(call, each.table) for each in sources if each.table)
    for key, _ in (entry for each in arguments_at(call, "1 data") for entry in each.entries()):
        yield from _column(call, sources, key or "")


def _validates(rules: Expression) -> Iterator[Finding]:
    for text in rules.texts(from_callers=False):
        for table, column in re.findall(r"\b(?:exists|unique):([a-z_\d]+)\b(?:,(\w+))?", text):
            yield column_use(rules, table, column)


RULES = (
    Calls(rf"{_WHERE}\w*", _where, mentions="here"),
    Calls("orderBy orderByDesc groupBy addSelect firstWhere", _Columns("0", is_telling=True)),
    Calls("select only", _Columns("0:"), mentions="select( only("),
    Calls("pluck value sum avg min max latest oldest having get first", _Columns()),
    Calls("increment decrement", _Columns(), mentions="crement("),
    Calls(
        r"create forceCreate update(Or\w+)? fill forceFill insert(GetId)? upsert make firstOr(Create|New)",
        _Columns("0 1", writes=True),
    ),
    Calls("with load loadMissing withCount loadCount", _Columns("0:", are_relations=True)),
    Calls(f"has doesntHave {_BY_RELATION}", _Columns(are_relations=True)),
    Calls(
        r"(where|orWhere|select|orderBy|groupBy|having)Raw",
        _Columns(is_telling=True, is_sql=True),
        mentions="Raw(",
    ),
    Calls("table", _table, receiver=r"(?i)\b(db|connection\(.*\)|connection)\s*$", mentions="table("),
    Calls(
        f"{_JOINS} from",
        _table,
        receiver=r"(?i)quer|builder|DB::|->(where|select)|^\$q$|::",
        mentions="oin( ->from(",
    ),
    Calls(r"assertDatabase(Has|Missing|Count) assert(Not)?SoftDeleted", _asserts, in_tests=True),
    Strings(rb"(?:exists|unique):\w", _validates, mentions="exists: unique:"),
)
