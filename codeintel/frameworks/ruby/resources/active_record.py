"""Active Record's models: their tables, associations and validations, and reads of their attributes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from inflection import camelize, pluralize, singularize, underscore

from codeintel.frameworks.ruby._rails.methods import COMMON
from codeintel.frameworks.ruby.resources import _queries as queries
from codeintel.languages.ruby.names import SINGLETON
from codeintel.languages.ruby.vocabulary import COMMON_METHODS, GIVES_MANY, GIVES_ONE
from codeintel.languages.words import words
from codeintel.linking.values import INSTANCE, RECEIVER, UNKNOWN_ATOM, our_nodes
from codeintel.model.facts import OP, Op, in_fours
from codeintel.resources.data.findings import Field, Lookup, Model, ModelName
from codeintel.resources.definitions import Defined
from codeintel.resources.files import SourceFile
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.rules import Calls, Classes, Description, Files, arguments_at, texts_at
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.linking.world import Unit
    from codeintel.resources.expressions import Expression

# The methods that each attribute has.
_ATTRIBUTE = re.compile(
    r"(?:saved_change_to_|will_save_change_to_)?([a-z]\w*?)"
    r"(?:_previously)?(?:_changed|_was|_before_last_save|_before_type_cast|_in_database|_will_change)?[?=!]?"
)
_INDEXED = ("arel_table", re.compile(rb"self(?=\[)"))
_NO_ATTRIBUTES = (
    COMMON
    | GIVES_ONE
    | GIVES_MANY
    | words("""
    save send tap dup class raise each map nil? is_a? include? any? empty? to_s to_i to_sym to_json
    expect to eq assert assert_equal transaction
""")
)
_ON_ATTRIBUTES = (
    r"validates\w* enum serialize store attribute encrypts normalizes attr_readonly alias_attribute"
)


def _setting(class_: Defined, name: str) -> str:
    """What its body assigns to `self.name`, less any prefix that is configured."""
    file, facts = class_.file, class_.facts
    for leaf in file.occurrences(name, facts.start_byte, facts.end_byte):
        member = file.expression_named(leaf)
        holder = next(member.around(), member)
        if member.owner.node == class_.node and holder.source.startswith(f"self.{name} "):
            return "".join(value.texts()[0].replace(HOLE, "") for _, value in holder.parts())
    return ""


def _default_table(class_: Defined) -> str:
    outer, prefix = class_.parent, ""
    if outer.kind == Kind.CLASS:
        results = (
            each for method in outer.member(SINGLETON + "table_name_prefix") for each in method.results()
        )
        own = f"{underscore(outer.name)}_" * queries.is_model(outer)
        prefix = next((each.constant() or "" for each in results), own)
    return prefix + pluralize(underscore(class_.name))


def _as_model(class_: Defined) -> Model:
    file = class_.file
    if (key := ("table", class_.node)) not in file.memo:
        is_abstract = _setting(class_, "abstract_class") == "true" or b"primary_abstract_class" in file.data
        is_abstract |= bool(class_.facts.flags & Flag.ABSTRACT)  # a module that models include
        tables = _setting(class_, "table_name").rpartition(".")[2], _default_table(class_)
        file.memo[key] = Model(class_.node, class_.line, *tables, is_abstract, columns_are_fields=True)
    model: Model = file.memo[key]
    return model


def _model(class_: Defined) -> Iterator[Finding]:
    yield _as_model(class_)
    for each in class_.own_members():
        if each.facts.flags & Flag.OVERRIDE:  # it may be an attribute's, and call `super`
            yield Lookup(each.node, each.line, class_.node, (each.name.rstrip("?="),), member=True)


def _table_name(call: Expression) -> Iterator[str]:
    for class_ in call.receiver_types():
        lineage = (each for each in class_.ancestors() if not each.facts.flags & Flag.ABSTRACT)
        if models := [m for m in map(_as_model, filter(queries.is_model, lineage)) if not m.abstract]:
            yield next((each.table for each in models if each.table), models[-1].default_table)


def _association(call: Expression) -> Iterator[Finding]:
    class_, kind = call.owner, call.name
    for given in call.positional()[:1] if class_.kind == Kind.CLASS else ():
        name, place = given.texts()[0], given.place  # the place of the method that it defines
        related, own = queries.related_model(call), underscore(class_.name)
        role, through = texts_at(call, "as", own)[0], texts_at(call, "through")[0]
        key = texts_at(call, "foreign_key", f"{name if kind == 'belongs_to' else role}_id")[0]
        if kind == "belongs_to":
            yield Field(*place, class_.node, name, key, related=related)
            if call.argument("polymorphic"):
                yield Lookup(*place, class_.node, (f"{name}_type",))
        elif kind == "has_and_belongs_to_many":
            usual = "_".join(
                sorted(pluralize(underscore(each.rpartition(":")[2])) for each in (own, related))
            )
            table = texts_at(call, "join_table", usual)[0].replace(HOLE, "")
            yield Field(*place, class_.node, name, related=related, through=table)
        else:
            yield Field(*place, class_.node, name, related=related, related_column="" if through else key)
            if through:
                yield Lookup(*place, class_.node, (through, texts_at(call, "source", singularize(name))[0]))
            elif role != own:
                yield Lookup(*place, related, (f"{role}_type",))


def _declaration(call: Expression) -> Iterator[Lookup]:
    named = [*call.positional(), *arguments_at(call, "scope uniqueness.scope")]
    names = [
        text
        for each in named[: 1 if call.name == "enum" else None]
        for i in each.each()
        for text in i.texts()
    ]
    for name in names or [key for key, _ in call.parts()[:1] if key]:
        if call.owner.kind == Kind.CLASS and name.isidentifier():
            yield Lookup(*call.place, call.owner.node, (name,), member=True)


def _permitted(call: Expression) -> Iterator[Lookup]:
    """`params.require(:story).permit(:title)`, and `params.expect(story: [:title])`."""
    required = call.receiver if call.name == "permit" and call.receiver else None
    lists = (
        [(texts_at(required, "0")[0], call.positional())]
        if required
        else [(k, v.items()) for k, v in call.parts()]
    )
    for model, items in lists:
        for each in items if model and model.isidentifier() else ():
            yield Lookup(*call.place, camelize(model or ""), (each.texts()[0],), written=True, member=True)


@cache
def _attribute(method: str) -> str:
    found = _ATTRIBUTE.fullmatch(method)
    return found[1] if found and method not in _NO_ATTRIBUTES else ""


def _members(unit: Unit) -> Iterator[tuple[int, int, int]]:
    """The owner, expression and line of each. A bare name in a block may be the class's or a record's."""
    for owner, used, _, line in in_fours(unit.facts.uses):
        op, first, _, _ = unit.expressions[used]
        op, options, _, _ = unit.expressions[named := first if op == Op.CALL else used]
        for each in options if op in (Op.UNION, Op.FIRST) else (named,):
            if unit.expressions[each][OP] == Op.MEMBER:
                yield owner, each, line


def _uses(file: SourceFile) -> Iterator[Finding]:
    """The facts have each member with its receiver, so only a file that holds a query need be parsed."""
    code, unit = file.code, file.frame().unit
    querying: set[str] = set()

    @cache
    def receiver_is(receiver: int) -> tuple[list[int], list[int], bool]:
        """The models that it is a record of, those that it is or holds, and whether it may be others."""
        value = code.evaluator.value(file.frame(), receiver)
        models = [each.node for each in code.classes(value) if queries.may_be_model(each)]
        records = [node for tag, node, _ in value if tag in (INSTANCE, RECEIVER) and node in models]
        return records, models, UNKNOWN_ATOM in value

    for owner, named, line in _members(unit):
        _, receiver, key, _ = unit.expressions[named]
        name = key.removeprefix(SINGLETON)
        if queries.is_query(name):
            if name not in querying and (name in queries.TELLING or receiver_is(receiver)[1]):
                querying.add(name)
        elif name == key and (attribute := _attribute(name)):
            records, _, is_open = receiver_is(receiver)
            models: list[ModelName] = [*records] or [""] * (is_open and name not in COMMON_METHODS)
            if models and not any(our_nodes(code.evaluator.denote(file.frame(), named))):
                node = Defined(code, unit.definitions[owner]).node
                yield from (
                    Lookup(node, line, each, (attribute,), name[-1] == "=", member=True) for each in models
                )
    for pattern in _INDEXED:
        for leaf in file.occurrences(pattern):
            yield from queries.indexed(file.expression_named(leaf))
    for name in sorted(querying):
        for leaf in file.occurrences(name):
            yield from queries.query(file.expression_named(leaf))


_MODELS = "*.rb !**/db/"
DESCRIPTION = Description(
    (
        Classes(queries.BASE, _model, files=_MODELS),
        Calls(" ".join(queries.ASSOCIATIONS), _association, receiver="^$", files=_MODELS),
        Calls(_ON_ATTRIBUTES, _declaration, receiver="^$", files="**/models/", in_tests=False),
        Calls("permit expect", _permitted, receiver=r"^params\b", mentions="params"),
        Calls("table_name quoted_table_name", lambda _: (), mentions="table_name", value=_table_name),
        Calls(
            "create build build_stubbed create_list",
            queries.made_by_factory,
            receiver="^$|^FactoryBot$",
            in_tests=True,
        ),
        Files("*.rb *.rake *.erb *.jbuilder !**/db/*migrat*/ !**/db/*schema.rb", _uses),
    ),
    files="/db/schema.rb /db/structure.sql /config/database.yml /application_record.rb /config/routes.rb",
)
