"""How two versions of one class differ for those who make it, derive from it or match on it."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from codeintel.changes.api.declarations import Declaration, Parameter, spelled
from codeintel.changes.api.signatures import NEW_OPTIONAL, Difference, Signature, restricted_to
from codeintel.changes.api.surface import CONSTRUCTOR, UNKNOWN_BASE, Item, Surface
from codeintel.languages.traits import traits_of
from codeintel.model.facts import Definition, Mode
from codeintel.model.wording import count
from codeintel_graphstore.model import Flag, Kind


def new_kind(old: Surface, new: Surface, was: Definition, now: Definition) -> Iterator[Difference]:
    kinds = [_keyword(old, was), _keyword(new, now)]
    if kinds[0] != kinds[1] and all(kinds):
        yield Difference(
            "kind",
            kinds[0] != "interface" or not old.rules.is_structural,
            f"is no longer a{'n' * (kinds[0][0] in 'eio')} {kinds[0]}",
        )
    elif now.flags & ~was.flags & Flag.ABSTRACT and constructors(old, was):
        yield Difference("abstract", True, "is now abstract")
    (least, most), (now_least, now_most) = _type_arguments(old, was), _type_arguments(new, now)
    if (now_least > least or now_most < most) and (most or not old.rules.has_raw_types):
        yield Difference("signature", True, f"now takes {count(now_most, 'type argument')}, and not {most}")
    if (
        now.flags & was.flags & Flag.INTERFACE
        and not new.rules.has_constructors
        and can_be_extended(old, was)
    ):
        for base in sorted(_demanded(new, now) - _demanded(old, was)):
            yield Difference("abstract", True, f"now needs `{base}` of every implementation")
        for base in sorted(_demanded(old, was) - _demanded(new, now)) if not new.rules.has_subtypes else ():
            yield Difference("base", True, f"no longer embeds `{base}`")
    derived = [_derived(surface, each) for surface, each in ((old, was), (new, now))]
    for trait in sorted(derived[0] - derived[1] - set(map(_last, new.foreign_bases(now.id)))):
        yield Difference("base", True, f"no longer derives `{trait}`")


def lost_bases(
    old: Surface, new: Surface, was: Definition, now: Definition, successors: Mapping[int, set[int]]
) -> Iterator[Difference]:
    """`successors` has, for each public class of the base, what its names now stand for."""
    rules = old.rules
    if not rules.has_subtypes or was.flags & Flag.STRUCTURAL:
        return
    lineage, foreign = new.lineage(now.id), new.foreign_bases(now.id)
    kept = {new.evaluator.symbols[node].name for node in lineage} | set(map(_last, foreign))
    kept |= _derived(new, now) | rules.empty_bases | {UNKNOWN_BASE}
    kept |= {"Display", "From"} if "Error" in _derived(new, now) else set()  # as thiserror writes them
    kept.update(name for base in foreign for name in rules.foreign_ancestors(base) or ())
    # A new base from outside may itself derive from the one that it replaces.
    gained = set(foreign) - set(old.foreign_bases(was.id)) - rules.empty_bases
    is_sure = all(rules.foreign_ancestors(base) is not None and base != UNKNOWN_BASE for base in gained)
    lost = [(name, is_sure) for name in map(_last, old.foreign_bases(was.id)) if name not in kept]
    for base in map(old.evaluator.symbols.__getitem__, old.lineage(was.id)[1:]):
        is_public = base.id in successors or rules.is_named_directly(old.unit(base), base)
        is_kept = base.name in kept or not successors.get(base.id, set()).isdisjoint(lineage)
        if is_public and not is_kept and not base.flags & Flag.STRUCTURAL:
            lost.insert(0, (base.name, UNKNOWN_BASE not in gained))
    verb, shown = ("derives from", lost[:1]) if rules.inherits_members else ("implements", lost)
    for name, breaks in shown:
        yield Difference("base", breaks, f"no longer {verb} `{name}`")


def constructors(surface: Surface, class_: Definition) -> list[Signature] | None:
    """The ways in which outsiders can make one. None if they are not known."""
    language, members = surface.unit(class_).language, surface.members(class_.id)
    if item := members.get(CONSTRUCTOR):
        offered = item.definitions if item.access else ()
        return [Signature(each, one) for each in offered for one in surface.declarations(each)]
    traits = traits_of(language.name)
    if any(name in members for name in traits.custom_creators) or class_.flags & Flag.INTERFACE:
        return None
    if _is_made_from_fields(surface, class_) and (
        traits.plain_constructors or "record" in surface.declaration(class_).words
    ):
        return [Signature(class_, Declaration(parameters=tuple(_fields(surface, class_))))]
    is_inherited = set(map(_last, surface.foreign_bases(class_.id))) - surface.rules.empty_bases
    is_unknown = (is_inherited and language.inherits_constructors) or not surface.rules.has_constructors
    return None if is_unknown else [Signature(class_, Declaration(parameters=()))]


def burden(old: Surface, new: Surface, was: Definition, now: Definition, name: str) -> Difference | None:
    """How a member that is new, or newly abstract or required, breaks the code that others have."""
    item, before = new.members(now.id)[name], old.members(was.id).get(name)
    member = item.definitions[0]
    is_abstract = any(_is_abstract(new, each) for each in item.definitions)
    if is_abstract and _abstract(new, item) > (_abstract(old, before) if before else 0):
        is_inherited = new.rules.type_place == "none" and member.flags & Flag.ABSTRACT
        is_incomplete = now.flags & (Flag.INTERFACE | Flag.ABSTRACT) or new.holder(member) is now
        if not (can_be_extended(old, was) and (is_incomplete or is_inherited)):
            return None
        return Difference("abstract", True, "is abstract, so every implementation needs it")
    if member.kind != Kind.FIELD or not _is_made_from_fields(old, was) or constructors(new, now):
        return None
    if (
        before
        and before.definitions
        and (before.definitions[0].kind != Kind.FIELD or _is_required(old, was, before.definitions[0]))
    ):
        return None
    fields = [
        each
        for each in old.members(was.id).values()
        if each.definitions and each.definitions[0].kind == Kind.FIELD
    ]
    if (
        not _is_required(new, now, member)
        or not all(each.access for each in fields)
        or member.flags & Flag.STATIC
    ):
        return None
    if new.holder(member).kind != Kind.CLASS:
        return None
    if _keyword(new, now) == "enum":
        return Difference("added", True, "is a new variant, which every exhaustive match needs")
    return Difference("abstract", True, f"is required, so all code that makes a `{now.name}` must give it")


def for_subclasses(surface: Surface, class_: Definition, member: Definition, found: Difference) -> Difference:
    """What suits every caller may break those who implement a member, and `final` breaks only them."""
    if found.text == restricted_to("final") and member.kind == Kind.METHOD:
        return found._replace(breaking=not member.flags & Flag.STATIC and can_be_extended(surface, class_))
    is_exact = surface.rules.type_place != "none" and not surface.rules.is_structural
    is_respelt = found.change == "type" or found.text.startswith(NEW_OPTIONAL)
    suits_callers = is_exact and is_respelt and not found.breaking
    if suits_callers and _is_abstract(surface, member) and can_be_extended(surface, class_):
        return Difference(found.change, True, f"{found.text}, and every implementation must follow")
    return found


def _is_abstract(surface: Surface, member: Definition) -> bool:
    if member.flags & Flag.ABSTRACT:
        return "default" not in surface.declaration(member).words
    is_open = surface.holder(member).flags & Flag.INTERFACE
    return bool(is_open) and surface.rules.is_demanded(member, surface.declaration(member).words)


def _abstract(surface: Surface, item: Item) -> int:
    """How many of its overloads an implementation must supply."""
    nearest: dict[object, bool] = {}
    for each in item.definitions:
        declaration = surface.declaration(each)
        is_abstract = _is_abstract(surface, each) or "abstractproperty" in declaration.modifiers
        types = tuple(
            one.type for one in declaration.parameters or () if surface.unit(each).language.overloads
        )
        nearest.setdefault(types, bool(is_abstract))
    return sum(nearest.values())


def can_be_extended(surface: Surface, class_: Definition) -> bool:
    if re.search(surface.rules.sealed, " ".join(surface.declaration(class_).words)):
        return False
    hidden = (item for item in surface.members(class_.id).values() if not item.access)
    is_closed = (
        any(each.flags & Flag.ABSTRACT for item in hidden for each in item.definitions)
        and not surface.rules.hiding_is_advice
    )
    return not is_closed and constructors(surface, class_) != []


def _makers(surface: Surface, class_: Definition) -> list[str]:
    """The annotations, keywords and outside bases of a class, which say how it is made."""
    declaration = surface.declaration(class_)
    return [spelled(declaration.annotations), *declaration.words, *surface.foreign_bases(class_.id)]


def _is_made_from_fields(surface: Surface, class_: Definition) -> bool:
    return re.search(surface.rules.made_from_fields, " ".join(_makers(surface, class_))) is not None


def _is_required(surface: Surface, class_: Definition, field: Definition) -> bool:
    text = "".join(f"{word} " for word in surface.declaration(field).words if word not in "()")
    makers = _makers(surface, class_)
    if re.search(r"total = False", " ".join(makers)):
        return False
    patterns = traits_of(surface.unit(class_).language.name).field_constructors
    return any(
        re.search(needed, text) for maker, needed in patterns if any(re.match(maker, m) for m in makers)
    )


def _fields(surface: Surface, class_: Definition) -> Iterator[Parameter]:
    """Those of a data class or a record, as its constructor's parameters."""
    order = {node: -at for at, node in enumerate(surface.lineage(class_.id))}
    members = (each for item in surface.members(class_.id).values() for each in item.definitions[:1])
    fields = [
        each for each in members if each.kind == Kind.FIELD and not each.flags & (Flag.INFERRED | Flag.STATIC)
    ]
    by_name = re.search(r"kw_only ?= ?True|BaseModel|TypedDict", " ".join(_makers(surface, class_)))
    for field in sorted(fields, key=lambda each: (order.get(surface.holder(each).id, 0), each.start_byte)):
        declaration = surface.declaration(field)
        by_name = by_name or re.search(r"KW_ONLY", " ".join(declaration.words))
        if not re.search(r"ClassVar|KW_ONLY|init = False", " ".join(declaration.words)):
            mode = 0 if _is_required(surface, class_, field) else Mode.OPTIONAL
            yield Parameter(field.name, mode | (Mode.KEYWORD_ONLY if by_name else 0), declaration.type)


def _type_arguments(surface: Surface, class_: Definition) -> tuple[int, int]:
    """The fewest and the most that it takes. Python never checks them."""
    names = class_.type_parameters if surface.rules.type_place != "none" else ()
    listed = " ".join(surface.declaration(class_).words)
    optional = sum(re.search(rf"[<,] {re.escape(name)}\b[^,]* = ", listed) is not None for name in names)
    return len(names) - optional, len(names)


def _demanded(surface: Surface, interface: Definition) -> set[str]:
    """The interfaces that it extends, less those whose members are compared one by one."""
    ours = () if surface.rules.inherits_members else surface.lineage(interface.id)[1:]
    names = {surface.evaluator.symbols[node].name for node in ours}
    return names | set(map(_last, surface.foreign_bases(interface.id))) - {UNKNOWN_BASE, "Sized"}


def _keyword(surface: Surface, class_: Definition) -> str:
    kinds = ("enum", "interface", "trait", "struct", "class", "object")
    declaration = surface.declaration(class_)
    words = (
        takewhile("{".__ne__, declaration.words)
        if surface.rules.type_place == "after"
        else declaration.modifiers
    )
    return min(set(words).intersection(kinds), key=kinds.index, default="")


def _derived(surface: Surface, class_: Definition) -> set[str]:
    lists = re.findall(r"\bderive \(([^)]*)", " ".join(surface.declaration(class_).annotations))
    return set(re.findall(r"\b[A-Z]\w*", " ".join(lists)))


def _last(dotted: str) -> str:
    return dotted.rpartition(".")[2]
