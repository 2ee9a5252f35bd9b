"""The tables, columns and relations that are named to Laravel's query builder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from inflection import underscore

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.model import globs
from codeintel.resources.chains import earlier_calls, later_calls
from codeintel.resources.data.rules import column_use, lookups
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Data, Strings, Where, arguments_at, texts_at
from codeintel_graphstore.model import Flag

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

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
_IS_MODEL = globs.tails(MODELS.split())
_MAX_STEPS = 100


class _Source(NamedTuple):
    """What a query is of: a table, or a model with the relations that lead on from it."""

    model: int = 0
    path: tuple[str, ...] = ()
    table: str = ""


def is_model(class_: Defined) -> bool:
    """A trait may be a model's."""
    memo, key = class_.file.memo, ("is_model", class_.node)
    if key not in memo:
        bases = class_.library_bases()
        memo[key] = any(map(_IS_MODEL, bases)) if bases else class_.facts.flags & Flag.ABSTRACT
    return bool(memo[key])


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
    is_library = is_call and all(each.name.startswith("scope") for each in value.known_symbols())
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


def _chained(call: Expression, *names: str) -> list[Expression]:
    return [each for each in (*earlier_calls(call)[0], *later_calls(call)) if each.name in names]


def _column(call: Expression, sources: list[_Source], text: str, written: bool = False) -> Iterator[Finding]:
    """Such as `title`, `pages.title as name`, `options->size` or `pages.*`."""
    table, _, name = re.split(r"\s|->", text.strip())[0].rpartition(".")
    if not re.fullmatch(r"(?!\d)[\w\0]+|\*", name):
        return
    if table and HOLE not in table:
        named = (texts_at(each, "0")[0].split() for each in _chained(call, "table", "from", *_JOINS.split()))
        yield column_use(call, next((own[0] for own in named if own[-1:] == [table]), table), name, written)
        return
    for each in [_Source()] if table else sources:
        if each.table:
            yield column_use(call, each.table, name, written)
        elif each.model or name.isidentifier():
            yield from lookups(call, [each.model or ""], [(*each.path, name)], written)


def _names_in(value: Expression, *, only_keys: bool = False) -> Iterator[str]:
    """A name, those in a list, the keys of a map, or the words of a piece of SQL."""
    for key, item in value.entries() or [(None, value)]:
        if key:
            yield key
        elif item.shape == Shape.ITEMS:  # one of several rows, or of several conditions
            keys = [key for key, _ in item.parts() if key]
            yield from keys or (text for first in item.positional()[:1] for text in first.texts())
        elif item.shape == Shape.CALL and item.name == "raw":
            yield from _words(item)
        elif item.shape != Shape.FUNCTION and not only_keys:
            yield from item.texts()


def _words(call: Expression) -> list[str]:
    """Those of a piece of SQL that may be columns: no string, function or new name."""
    pieces = (re.sub(r"(?i)'[^']*'|\w+\(|\bas\s+\w+", " ", text) for text in texts_at(call, "0"))
    return [word for piece in pieces for word in re.findall(r"[\w.]+", piece)]


class _Columns(Data, frozen=True):
    """A method of the builder that is given columns."""

    at: Where = "0"
    is_telling: bool = False  # its name shows that it is the builder's, whatever it is called on
    writes: bool = False

    def __call__(self, call: Expression) -> Iterator[Finding]:
        given = [each for at in self.at.split() for each in arguments_at(call, at)]
        if not given or call.known_symbols() or not ((sources := _queried(call)) or self.is_telling):
            return
        joins = _chained(call, *_JOINS.split()) if not self.writes else []
        sources = (sources or [_Source()]) + [_Source(table=name) for each in joins for name in _tables(each)]
        for text in (text for each in given for text in _names_in(each, only_keys=self.writes)):
            yield from _column(call, sources, text, self.writes)


def _fetches(call: Expression) -> Iterator[Finding]:
    """Most methods of these names take a key or a URL, and not a list."""
    return _Columns()(call) if any(each.shape == Shape.ITEMS for each in call.positional()[:1]) else iter(())


def _raw(call: Expression) -> Iterator[Finding]:
    sources = _queried(call)
    return (found for word in _words(call) for found in _column(call, sources, word))


def _relations(call: Expression) -> Iterator[Finding]:
    """Such as `book.shelf` or `book:id,title`."""
    is_one = call.name in ("has", "doesntHave") or "here" in call.name
    given = [] if call.known_symbols() else arguments_at(call, "0" if is_one else "0:")
    for source in (_queried(call) or [_Source()] * ("here" in call.name)) if given else ():
        for text in (text for each in given for text in _names_in(each) if HOLE not in text):
            path = (*source.path, *re.split(r"[:\s]", text)[0].split("."), "")
            yield from lookups(call, [source.model or ""], [path]) if not source.table else ()


def _where(call: Expression) -> Iterator[Finding]:
    """`whereEmail` names its column itself."""
    rest = call.name.partition("here")[2]
    if re.fullmatch(f"{_OPERATOR}|Column", rest):
        yield from _Columns("0:" if rest == "Column" else "0", is_telling=True)(call)
    elif not re.fullmatch(_NO_COLUMN, rest) and not call.known_symbols():
        yield from _column(call, _queried(call), underscore(rest))


def _table(call: Expression) -> Iterator[Finding]:
    is_join = call.name in _JOINS.split()
    if not call.known_symbols() and (call.argument(1) or not is_join):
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


_METHOD = Calls(rf"{_WHERE}\w*", _where, mentions="-> ::")  # which spares parsing tables of translations
RULES = (
    _METHOD,
    _METHOD.but(names="orderBy orderByDesc firstWhere", action=_Columns(is_telling=True)),
    _METHOD.but(names="groupBy addSelect", action=_Columns("0:", is_telling=True)),
    Calls("get first", _fetches, mentions="get([ first(["),
    _METHOD.but(names="select only", action=_Columns("0:")),
    _METHOD.but(
        names="pluck value sum avg min max latest oldest having increment decrement",
        action=_Columns(),
    ),
    _METHOD.but(
        names="""create forceCreate make fill forceFill insert insertGetId update upsert firstOrCreate
                 firstOrNew updateOrCreate updateOrInsert""",
        action=_Columns("0 1", writes=True),
    ),
    _METHOD.but(names="with load loadMissing withCount loadCount has doesntHave", action=_relations),
    Calls(_BY_RELATION, _relations, mentions="hereHas hereDoesntHave hereRelation"),
    Calls(f"({_WHERE}|select|orderBy|groupBy|having)Raw", _raw, mentions="Raw("),
    Calls("table", _table, receiver=r"(?i)\b(db|connection\(.*\)|connection)\s*$", mentions="table("),
    Calls(
        f"{_JOINS} from",
        _table,
        receiver=r"(?i)quer|builder|::|->(where|select)|^\$q$",
        mentions="oin( ->from(",
    ),
    Calls("assertDatabase(Has|Missing|Count) assert(Not)?SoftDeleted", _asserts, in_tests=True),
    Strings(rb"(?:exists|unique):\w", _validates, mentions="exists: unique:"),
)
