"""How two versions of one function or variable differ for its users."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from codeintel.changes.api.declarations import Declaration, Parameter, Words, spelled
from codeintel.changes.api.results import How
from codeintel.changes.api.surface import Surface
from codeintel.changes.api.types import MemberChange, Types
from codeintel.languages.traits import traits_of
from codeintel.model.facts import Definition, Hidden, Mode
from codeintel.model.paths import shared_start
from codeintel.model.wording import clip, some
from codeintel_graphstore.model import Flag, Kind

NEW_OPTIONAL: Final = "has a new optional parameter"
_RESTS: Final = Mode.REST | Mode.KEYWORD_REST
_DOUBT: Final = "; whether that fits was not checked"
_ADAPTER: Final = r"(?i)(?<!a)sync|coro|defer|future|blocking"  # as in `@async_to_sync`
_LONGEST_TYPE: Final = 60  # characters shown
# JavaScript has no mark for an optional parameter, but the body then tests it.
_TESTED: Final = rb"(typeof |if \(|!|\[)%b\b|\b%b\s*(\|\||\?|&&|[=!]=)"


class Difference(NamedTuple):
    change: How
    breaking: bool
    text: str  # what follows the name in a sentence


class Signature(NamedTuple):
    definition: Definition
    declaration: Declaration

    def __str__(self) -> str:
        listed = (spelled(each.type) or each.name for each in self.declaration.parameters or ())
        return f"({', '.join(listed)})"


class Signatures:
    def __init__(self, old: Surface, new: Surface, types: Types) -> None:
        self._old, self._new, self._types, self._rules = old, new, types, old.rules

    def overloads(self, old: list[Signature], new: list[Signature]) -> Iterator[tuple[Signature, Difference]]:
        """Each old one has to have a successor. The likeliest is the one that breaks least."""
        found = [[list(self.differences(was, now)) for now in new] for was in old]
        kept = {at for row in found for at, differences in enumerate(row) if not differences}
        matched = set(kept)
        for was, row in zip(old, found, strict=True):
            # One that is just as it was has not taken the place of another, unless it suits all its calls.
            choices = [at for at, each in enumerate(row) if at not in kept or not _breaks(each)]
            if choices:
                at = min(
                    choices, key=lambda at: (_breaks(row[at]), _count(was) != _count(new[at]), len(row[at]))
                )
                matched.add(at)
                yield from ((new[at], each) for each in row[at])
            elif self._rules.type_place != "none" and was.declaration.parameters is not None:
                yield new[0], Difference("removed", True, f"has lost the overload `{clip(str(was), 90)}`")
        for at, now in enumerate(new if self._rules.type_place != "none" else ()):
            if at not in matched and now.declaration.parameters is not None:
                yield now, Difference("added", False, f"has a new overload `{clip(str(now), 90)}`")

    def differences(self, was: Signature, now: Signature) -> Iterator[Difference]:
        old, new = was.declaration, now.declaration
        is_alike = was.definition.kind == now.definition.kind and was.definition.flags == now.definition.flags
        if is_alike and old == new:
            return
        is_called = [each.declaration.parameters is not None and not _is_read(each) for each in (was, now)]
        if is_called[0] != is_called[1]:
            yield from self._new_kind(was, now, is_called[0])
            return
        yield from self.modifiers(was, now)
        if is_called[0]:
            yield from self._parameters(was, now)
        if demands := sorted(self._demands(new) - self._demands(old)):
            text = f"now declares `{'`, `'.join(demands)}` as a bound or an exception"
            # One of Go's constraints may be wider than the one, or the plain type, that it replaces.
            may_fit = self._rules.type_place == "after" and (
                old.demands or not was.definition.type_parameters
            )
            yield Difference("signature", not (self._rules.is_structural or may_fit), text)
        if not _suits_receiver(old.receiver, new.receiver):
            yield Difference(
                "signature", True, f"now takes its receiver as `{spelled(new.receiver) or 'none'}`"
            )
        if ("async" in old.modifiers) != ("async" in new.modifiers) and _is_awaitable(was, now):
            return  # the result is only spelt another way
        if is_called[0] and not was.definition.flags & Flag.CONSTRUCTOR:
            none = self._rules.no_result
            yield from self._retyped(was, now, old.type or none, new.type or none, "returns", False)
        elif not (was.definition.flags | now.definition.flags) & Flag.SETTER:
            # Users both give and receive an alias, or an interface's field. Widening is the usual change.
            holder = self._old.holder(was.definition)
            is_given = was.definition.kind == Kind.TYPE or bool(holder.flags & Flag.STRUCTURAL)
            is_given |= self._rules.is_structural and holder.kind == Hidden.PART
            none = self._rules.no_result if "enum" in self._old.declaration(holder).modifiers else ()
            yield from self._retyped(was, now, old.type or none, new.type or none, "has the type", is_given)

    def meanings(self, was: Definition, now: Definition, is_input: bool) -> list[Difference]:
        """Of two versions of an alias or an interface, whose values users give if `is_input`."""
        if (found := self.shapes(was, now, is_input)) is not None:
            return found
        old, new = self._old.declaration(was), self._new.declaration(now)
        both = Signature(was, old), Signature(now, new)
        return [*self._retyped(*both, old.type, new.type, "has the type", is_input)]

    def shapes(self, was: Definition, now: Definition, is_input: bool = True) -> list[Difference] | None:
        """None unless each is an interface, or an alias for an object type."""
        old, new = self._types.shape(self._old, was), self._types.shape(self._new, now)
        if not (old and new):
            return None
        found = [*map(_member_difference, self._types.member_changes(old, new, is_input))]
        if old.others != new.others and was.kind == now.kind:  # an interface's bases lack their arguments
            texts = _contrasted(
                *(" & ".join(sorted(map(spelled, each.others))) or "{}" for each in (old, new))
            )
            found.append(Difference("type", False, f"includes `{texts[1]}`, and not `{texts[0]}`{_DOUBT}"))
        return found

    def modifiers(self, was: Signature, now: Signature) -> Iterator[Difference]:
        old, new = was.declaration.modifiers, now.declaration.modifiers
        for word in self._rules.restricting:
            if word in new - old and not (word == "readonly" and "const" in old):
                yield Difference("visibility" if word == "protected" else "kind", True, restricted_to(word))
        for word in self._rules.permitting:
            if word in old - new and "override" not in new:
                yield Difference(
                    "kind", True, "can no longer be set" if word == "set" else f"is no longer `{word}`"
                )
        before, after = was.definition.flags, now.definition.flags
        is_field = was.definition.kind == Kind.FIELD and self._rules.type_place != "none"
        is_field &= "static" in old ^ new and "const" not in old | new
        is_field &= not self._new.holder(now.definition).flags & Flag.INTERFACE
        is_method = was.definition.kind == Kind.METHOD and not before & Flag.CONSTRUCTOR
        if was.definition.kind == now.definition.kind and (is_method or is_field):
            on_class = [bool(flags & (Flag.STATIC | Flag.CLASS_BOUND)) for flags in (before, after)]
            if on_class == [True, False]:
                yield Difference("kind", True, "now needs an instance")
            elif on_class == [False, True] and not self._rules.has_statics_on_instances:
                yield Difference("kind", True, "is now static")
        is_async = [
            bool(flags & Flag.ASYNC) or "async" in words for flags, words in ((before, old), (after, new))
        ]
        is_typed = self._rules.type_place == "before" or (self._rules.is_structural and was.declaration.type)
        if is_async[0] != is_async[1] and not is_typed and not (self._rules.is_structural and is_async[0]):
            text = f"is {'now' if is_async[1] else 'no longer'} async"
            is_unsure = _is_adapted(*((now, was) if is_async[1] else (was, now)))
            text += " under a decorator of its own" + _DOUBT if is_unsure else ""
            yield Difference("kind", not (is_unsure or _is_awaitable(was, now)), text)

    def _new_kind(self, was: Signature, now: Signature, was_called: bool) -> Iterator[Difference]:
        """A variable may hold a function, unless its value or its type shows otherwise."""
        value = now if was_called else was
        is_plain = re.search(r"= (?:[\d\"'\[{]|True|False|true|false)", " ".join(value.declaration.words))
        is_field = self._rules.type_place == "before" and value.definition.kind == Kind.FIELD
        is_property = _is_read(value) and not re.search(r"Callable|=>", " ".join(value.declaration.words))
        if is_plain or is_field or is_property:
            kinds = ["property" if _is_read(each) else each.definition.kind for each in (was, now)]
            yield Difference("kind", True, f"was a {kinds[0]}, and is now a {kinds[1]}")

    def _demands(self, declaration: Declaration) -> set[str]:
        return {each for each in declaration.demands if not re.search(self._rules.unchecked, each)}

    def _parameters(self, was: Signature, now: Signature) -> Iterator[Difference]:
        old, new = (list(each.declaration.parameters or ()) for each in (was, now))
        language = self._new.unit(now.definition).language.name
        by_language = re.fullmatch(r"__(?!init__|call__|new__)\w+__", now.definition.name)
        has_names = traits_of(language).names_arguments and not by_language
        rests = sum({each.mode & _RESTS for each in new})
        places = [
            [each for each in listed if not each.mode & (Mode.KEYWORD_ONLY | _RESTS)] for listed in (old, new)
        ]
        named = {each.name: each for each in new if each.name and not each.mode & _RESTS}
        old_names = {each.name for each in old}
        keeps_names = all(each.name in named for each in places[0])
        taken: list[Parameter] = []
        shifted: list[str] = []
        for one in old:
            at = next((at for at, each in enumerate(places[0]) if each is one), None)
            is_named = bool(one.mode & Mode.KEYWORD_ONLY) or (
                has_names and not one.mode & Mode.POSITIONAL_ONLY and not one.name.startswith("_")
            )
            in_place = places[1][at] if at is not None and at < len(places[1]) else None
            goes_by_name = (
                is_named or keeps_names or (len(places[1]) < len(places[0]) and "" not in old_names)
            )
            other = named.get(one.name) if goes_by_name else None
            if one.mode & _RESTS:
                other = next((each for each in new if each.mode & one.mode & _RESTS), None)
            elif other is None and in_place and not (goes_by_name and in_place.name in old_names):
                other = in_place
            label = f"`{one.name or spelled(one.type)}`"
            if other is None:
                needs = (Mode.REST if at is not None else 0) | (Mode.KEYWORD_REST if is_named else 0)
                if one.mode & _RESTS or needs & ~rests:
                    stars = "**" if one.mode & Mode.KEYWORD_REST else "*" if one.mode & Mode.REST else ""
                    yield Difference("signature", True, f"no longer takes `{stars}{label[1:]}")
                continue
            taken.append(other)
            if not one.mode & _RESTS:
                has_place = at is not None and not other.mode & Mode.KEYWORD_ONLY
                if has_place and other is not in_place and (is_named or len(places[1]) >= len(places[0])):
                    shifted.append(label)
                yield from self._passing(one, other, label, is_named, now)
            yield from self._retyped(
                was, now, one.type or self._rules.no_type, other.type, f"takes {label} as", True
            )
        if shifted:
            where = "other positions" if shifted[1:] else "another position"
            yield Difference("signature", True, f"takes {some(shifted)} at {where}")
        for each in new:
            if not any(each is other for other in taken):
                is_required = not each.mode & (Mode.OPTIONAL | _RESTS) and not self._is_tested(each, now)
                text = "has a new required parameter" if is_required else NEW_OPTIONAL
                yield Difference("signature", is_required, f"{text} `{each.name or spelled(each.type)}`")

    def _passing(
        self, old: Parameter, new: Parameter, label: str, is_named: bool, now: Signature
    ) -> Iterator[Difference]:
        if is_named and old.name != new.name:
            # A decorator that is given the old name keeps it working.
            is_kept = any(word.strip("\"'") == old.name for word in now.declaration.annotations)
            yield Difference("signature", not is_kept, f"has renamed the parameter {label} to `{new.name}`")
        elif new.mode & ~old.mode & Mode.KEYWORD_ONLY:
            yield Difference("signature", True, f"now takes {label} only by name")
        elif is_named and new.mode & ~old.mode & Mode.POSITIONAL_ONLY:
            yield Difference("signature", True, f"now takes {label} only by position")
        # Kotlin's `actual` takes its defaults from the `expect`.
        if old.mode & ~new.mode & Mode.OPTIONAL and "actual" not in now.declaration.modifiers:
            yield Difference("signature", not self._is_tested(new, now), f"now requires {label}")
        elif new.mode & ~old.mode & Mode.OPTIONAL:
            yield Difference("signature", False, f"no longer requires {label}")
        elif old.default and new.default:
            was, is_now = _contrasted(*(spelled(each.default).replace("'", '"') for each in (old, new)))
            if was != is_now:
                yield Difference(
                    "signature", False, f"has the default `{is_now}` for {label}, and not `{was}`"
                )

    def _is_tested(self, parameter: Parameter, now: Signature) -> bool:
        name = re.escape(parameter.name.encode())
        is_untyped = self._rules.is_structural and not parameter.type and name
        return bool(is_untyped and re.search(_TESTED % (name, name), self._new.text(now.definition)))

    def _retyped(
        self, was: Signature, now: Signature, old: Words, new: Words, verb: str, is_input: bool
    ) -> Iterator[Difference]:
        if old == new or not (old and new):
            return
        one, other = (
            self._types.plain(self._old, was.definition, old),
            self._types.plain(self._new, now.definition, new),
        )
        # What a generic base's `T` stands for in the class is not worked out.
        is_lifted = self._old.holder(was.definition).name != self._new.holder(now.definition).name
        if not (one and other) or one == other or (is_lifted and "#" in "".join(one + other)):
            return
        if not self._types.are_same(one, other):
            yield _new_type(verb, old, new, self._types.breaks(one, other, is_input))


def restricted_to(modifier: str) -> str:
    return f"is now `{modifier}`"


def _new_type(verb: str, old: Words, new: Words, breaks: bool | None) -> Difference:
    was, now = _contrasted(spelled(old), spelled(new))
    return Difference("type", bool(breaks), f"{verb} `{now}`, and not `{was}`{_DOUBT * (breaks is None)}")


def _member_difference(change: MemberChange) -> Difference:
    name, old, new, breaks = change
    if not new:
        return Difference("removed", bool(breaks), f"no longer has `{name}`{_DOUBT * (breaks is None)}")
    if new.is_required and not (old and old.is_required) and breaks is not False:
        return Difference("abstract", bool(breaks), f"now requires `{name}`{_DOUBT * (breaks is None)}")
    if not old:
        return Difference("added", False, f"has a new {'optional ' * (not new.is_required)}member `{name}`")
    if old.is_required and not new.is_required and old.type == new.type:
        return Difference("type", bool(breaks), f"may now lack `{name}`")
    return _new_type(f"has `{name}` as", old.type, new.type, breaks)


def _suits_receiver(old: Words, new: Words) -> bool:
    """Go can call a value's method on a pointer, and Rust can lend `&self` from any receiver."""
    return old == new or (old, new) == (("*",), ()) or new[:2] == ("&", "self")


def _is_awaitable(*versions: Signature) -> bool:
    """Whether the one that is not async returns what can be awaited."""
    plain = (each.declaration for each in versions if "async" not in each.declaration.modifiers)
    return any(re.search(r"Awaitable|Coroutine|Future|Async", " ".join(each.words)) for each in plain)


def _is_adapted(coroutine: Signature, plain: Signature) -> bool:
    """Whether only the async version has a decorator, which may let it be called as the other is."""
    own = set(coroutine.declaration.annotations) - set(plain.declaration.annotations)
    return any(re.search(_ADAPTER, word) for word in own)


def _contrasted(old: str, new: str) -> list[str]:
    """Each cut short, around where they begin to differ."""
    start = shared_start(old, new) - _LONGEST_TYPE // 3 if max(len(old), len(new)) > _LONGEST_TYPE else 0
    return [clip(f"...{each[start:]}" if start > 0 else each, _LONGEST_TYPE) for each in (old, new)]


def _breaks(differences: list[Difference]) -> int:
    return sum(each.breaking for each in differences)


def _count(signature: Signature) -> int:
    return len(signature.declaration.parameters or ())


def _is_read(signature: Signature) -> bool:
    return bool(signature.definition.flags & (Flag.PROPERTY | Flag.SETTER))
