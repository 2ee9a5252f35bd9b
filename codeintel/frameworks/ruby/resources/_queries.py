"""The columns and associations that the arguments of Active Record's methods name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

import msgspec
from inflection import camelize, singularize

from codeintel.languages.words import words
from codeintel.resources.chains import later_uses
from codeintel.resources.data.findings import Lookup, ModelName
from codeintel.resources.data.rules import column_use, place_in
from codeintel.resources.data.sql_queries import read_fragment
from codeintel.resources.data.sql_text import without_comments
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import texts_at
from codeintel.resources.syntax.ruby import BLOCK
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

BASE: Final = "ActiveRecord.Base"
ASSOCIATIONS: Final = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")

_JOINING: Final = words("joins left_joins left_outer_joins includes preload eager_load missing associated")
_LISTING: Final = words("order reorder pluck pick select group sum minimum maximum average count")
_FILTERING: Final = words(
    "where not rewhere having find_by exists delete_by destroy_by find_or_initialize_by"
)
_WRITING: Final = words("""
    new build create update update_all update_columns assign_attributes find_or_create_by create_with
    first_or_create insert upsert
""")
_WRITING_ONE: Final = words("update_attribute update_column write_attribute increment decrement toggle touch")
_ALL: Final = _JOINING | _LISTING | _FILTERING | _WRITING | _WRITING_ONE | {"read_attribute"}
# Whatever has one of these is a relation or a record.
TELLING: Final = words("""
    where not order reorder pluck joins left_joins includes preload eager_load find_by find_by! update_all
    update_column update_columns update_attribute update! find_or_create_by find_or_create_by!
""")
_KEYWORDS: Final = words("""
    and or not is null in like as asc desc on join inner left outer select from where distinct true false by
    between case when then else end exists
""")
_MAX_DEPTH: Final = 4


def is_model(class_: Defined) -> bool:
    memo = class_.file.memo
    if (key := ("model", class_.node)) not in memo:
        memo[key] = BASE in class_.library_bases()
    return bool(memo[key])


def may_be_model(class_: Defined) -> bool:
    """A module among the models is taken for one of their concerns."""
    return is_model(class_) or bool(class_.facts.flags & Flag.ABSTRACT and "models/" in class_.file.path)


def is_query(name: str) -> bool:
    return name.rstrip("!?") in _ALL or name.startswith("find_by_")


def related_model(association: Expression) -> str:
    name = texts_at(association, "source 0")[0]
    usual = camelize(singularize(name) if association.name.endswith("many") else name)
    return (
        ""
        if association.argument("polymorphic")
        else texts_at(association, "class_name source_type", usual)[0]
    )


def query(call: Expression) -> Iterator[Finding]:
    name = call.name.rstrip("!?")
    if call.shape != Shape.CALL or not (call.form.parts or name.startswith("find_by_")):
        return
    models, node = _subject(call)
    for model in models or [""] * (call.name in TELLING):
        # A method of the application's own may take any arguments.
        for each in _arguments(call, name, model) if name == "new" or not call.symbols() else ():
            yield msgspec.structs.replace(each, node=node)


def _arguments(call: Expression, name: str, model: ModelName) -> Iterator[Finding]:
    if name.startswith("find_by_"):
        yield from (Lookup(*call.place, model, (each,)) for each in name[8:].split("_and_") if each != "sql")
        return
    given = call.positional()[: None if name in _LISTING or name in _JOINING else 1]
    for value in given if name in _WRITING_ONE else (call.rest(-1), *given):
        yield from _named(call, value, model, (), name in _WRITING or name in _WRITING_ONE)


def indexed(holder: Expression) -> Iterator[Lookup]:
    """`self[:title]` and `Story.arel_table[:title]`."""
    models = _subject(holder)[0] if holder.name else [holder.owner.parent.node]
    for index in filter(None, (each.outer() for each in (holder, *later_uses(holder)))):
        for name in texts_at(index, "0") if index.shape == Shape.INDEX else ():
            yield from (Lookup(*index.place, model, (name,)) for model in models)


def made_by_factory(call: Expression) -> Iterator[Lookup]:
    """FactoryBot's `create(:story, title: "A")`."""
    model = texts_at(call, "0")[0]
    for key, _ in call.parts() if model.isidentifier() else ():
        if key and key.isidentifier():
            yield Lookup(*call.place, camelize(model), (key,), written=True, member=True)


def _subject(call: Expression) -> tuple[list[ModelName], int]:
    """The models that it is called on, and the symbol that it belongs to."""
    chain = [call]  # a relation keeps its model along the library's methods
    while (receiver := chain[-1].receiver) and is_query(receiver.name):
        chain.append(receiver)
    owner, is_bare = call.owner, not chain[-1].receiver
    for outer in call.around() if is_bare and owner.kind == Kind.CLASS else ():
        if outer.name in ASSOCIATIONS and (
            name := outer.argument(0)
        ):  # in its scope, `self` is the other model
            return [related_model(outer)], name.owner.node
    classes = next(filter(None, (each.receiver_types() for each in chain)), [owner] * is_bare)
    return [*dict.fromkeys(each.node for each in classes if may_be_model(each))], owner.node


def _named(
    call: Expression, value: Expression, model: ModelName, path: tuple[str, ...], written: bool
) -> Iterator[Finding]:
    name = call.name.rstrip("!?")
    for origin in value.origins() if value.form.shape != Shape.ITEMS else [value]:
        place = place_in(call, origin)
        if origin.shape == Shape.ITEMS:
            entries = origin.entries()
            if name in _FILTERING and not path and entries[:1] and entries[0][0] is None:
                entries = entries[:1]  # SQL, and then its values
            for key, inner in entries if len(path) < _MAX_DEPTH else ():
                if key is None:
                    yield from _named(call, inner, model, path, written)
                elif "." in key:
                    yield column_use(call, key.split(".")[-2], key.split(".")[-1])
                elif key != BLOCK:
                    yield Lookup(*place_in(call, inner), model, (*path, key), written)
                    if path and name not in _JOINING:  # `where(tags: {name: "a"})` may name a table
                        yield column_use(call, path[-1], key)
                    if name in _JOINING or (not written and inner.node.type == "hash"):
                        yield from _named(call, inner, model, (*path, key), written)
            continue
        for text in _texts(origin):
            if text.isidentifier() or text in ("*", HOLE):
                if model or text.isidentifier():
                    yield Lookup(*place, model, (*path, text, *[""] * (name in _JOINING)), written)
            else:
                yield from _in_sql(call, text, model)


def _texts(value: Expression) -> list[str]:
    if value.name in ("sql", "sanitize_sql", "sanitize_sql_array") and (given := value.argument(0)):
        return _texts((given.items() or [given])[0])
    if value.receiver and value.receiver.shape == Shape.TEXT:
        value = value.receiver
    texts = value.texts(from_callers=False)
    # These name their columns where they are written.
    return [] if texts == [HOLE] and re.search(r"\barel|\.require\(|\.expect\(", value.source) else texts


def _in_sql(call: Expression, sql: str, model: ModelName) -> Iterator[Finding]:
    """A fragment. Its bare words are taken for the model's columns."""
    if tables := read_fragment(sql).tables:
        yield from (column_use(call, table) for table in tables)
    if model and re.search(r"(?:^|\.)\0(?!\.)", sql):
        yield Lookup(*call.place, model, (HOLE,))
    plain = re.sub(r'["`]', "", without_comments(re.sub(r"'\w*'", "''", sql)))
    for table, word in re.findall(r"(?<![\w:.])(?:([\w\0]+)\.)?([A-Za-z_]\w*\b|(?<=\.)\*)(?![.(])", plain):
        if table.isidentifier():
            yield column_use(call, table, word)
        elif word.lower() not in _KEYWORDS:
            yield Lookup(*call.place, "" if table else model, (word,), member=True)
