"""The two sides' public names, walked together. What a name stands for counts, and not where that lies."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Final, NamedTuple

from codeintel.changes.api import classes
from codeintel.changes.api.declarations import CALL
from codeintel.changes.api.hidden_types import exposures
from codeintel.changes.api.results import ApiChange
from codeintel.changes.api.signatures import Difference, Signature, Signatures
from codeintel.changes.api.surface import CONSTRUCTOR, Item, Surface
from codeintel.changes.api.types import Types
from codeintel.languages.api import Access
from codeintel.model import ids
from codeintel.model.facts import Definition, Hidden
from codeintel.model.wording import some
from codeintel_graphstore.model import Flag, Kind

_ADDED: Final = Difference("added", False, "was added")
_REMOVED: Final = Difference("removed", True, "was removed")


class _Name(NamedTuple):
    text: str
    access: int  # the least along the way to it
    holder: Definition | None = None  # the module or class that offers it, after the change


class Comparison:
    def __init__(
        self, old: Surface, new: Surface, changed: set[str], affected: set[str], names: set[str]
    ) -> None:
        """These top-level `names` may differ, in the `changed` files and in others that are `affected`."""
        self._old, self._new, self._rules = old, new, old.rules
        self._changed, self._affected, self._names = changed, affected, names
        self._signatures = Signatures(old, new, Types(old, new, changed))
        self._waiting: deque[tuple[_Name, Item | None, Item | None]] = deque()
        self._seen: set[tuple[int, int, int]] = set()
        self._classes: list[tuple[_Name, Definition, Definition]] = []
        self._successors: dict[int, set[int]] = defaultdict(set)
        self._offered: list[tuple[_Name, Definition]] = []  # by both sides
        self._removed: list[tuple[_Name, Item]] = []
        # By a definition of the base, a declared name that it keeps.
        self._still_declared: dict[int, str] = {}
        self._rows: dict[tuple[str, str, bool], ApiChange] = {}

    def changes(self) -> list[ApiChange]:
        olds, news = self._old.roots(self._affected), self._new.roots(self._affected)
        for name in sorted(olds.keys() | news.keys(), key=lambda name: (_steps(name), name)):
            outer = name.rpartition(self._rules.separator)[0]
            if (outer in olds) == (outer in news):  # else it comes or goes with that
                self._waiting.append((_Name(name, Access.DECLARED), olds.get(name), news.get(name)))
        while self._waiting:
            self._compare(*self._waiting.popleft())
        for named, item in self._removed:
            self._came_or_went(named, self._old, item, self._removal(item))
        for named, was, now in self._classes:
            self._add(
                named, self._new, now, classes.lost_bases(self._old, self._new, was, now, self._successors)
            )
        if self._rules.is_structural:
            self._hidden_types()
        return _with_moves(list(self._best_rows()))

    def _hidden_types(self) -> None:
        offered = [(name.text, each) for name, each in self._offered]
        access = {name.text: name.access for name, _ in self._offered}
        for user, was, now, is_input in exposures(self._old, self._new, self._changed, offered):
            name = _Name(user, access.get(user) or access[user.rpartition(".")[0]])
            found = self._signatures.meanings(was, now, is_input)
            if was.kind == now.kind == Kind.CLASS:
                calls = _calls(self._old, was), _calls(self._new, now)
                found += (each for _, each in self._signatures.overloads(*calls)) if all(calls) else ()
            told = (each._replace(text=f"uses `{now.name}`, which {each.text}") for each in found)
            self._add(name, self._new, now, told)

    def _compare(self, name: _Name, old: Item | None, new: Item | None) -> None:
        if not (old and old.access):
            if new and new.access and not any(each.kind == Hidden.ATTRIBUTE for each in new.definitions):
                self._came_or_went(name, self._new, new, _ADDED)
            return
        if new is None:
            self._removed.append((name, old))
            return
        if min(name.access, old.access, new.access) == Access.DECLARED and self._is_in_module(name):
            self._still_declared |= {each.id: name.text for each in old.definitions}
        if not new.access and (old.access == Access.DECLARED or not self._rules.hiding_is_advice):
            text = "is no longer exported" if self._rules.hiding_is_advice else "is no longer public"
            if new.definitions or self._is_in_module(name):
                self._came_or_went(name, self._old, old, Difference("visibility", True, text))
            if not self._rules.hiding_is_advice:
                return
        if old.definitions and new.definitions:
            name = name._replace(access=min(name.access, old.access))
            self._offered += ((name, each) for each in new.definitions)
            if old.definitions[0].kind == new.definitions[0].kind == Kind.FIELD:  # a value, and no alias
                self._definitions(name, old.definitions, new.definitions)
            else:
                self._definitions(name, self._old.meant(old), self._new.meant(new))

    def _removal(self, item: Item) -> Difference:
        if other := next(
            filter(None, (self._still_declared.get(each.id) for each in item.definitions)), None
        ):
            return Difference("moved", True, f"is gone, and is now only `{other}`")
        return _REMOVED

    def _definitions(self, name: _Name, olds: tuple[Definition, ...], news: tuple[Definition, ...]) -> None:
        old, new = self._old, self._new
        holders = [
            [d for d in each if d.kind == Kind.CLASS or self._rules.is_module(d)] for each in (olds, news)
        ]
        is_alias = Kind.TYPE in (olds[0].kind, news[0].kind) and self._is_edited(olds, news)
        if is_alias and (found := self._signatures.shapes(olds[0], news[0])) is not None:
            self._successors[olds[0].id].add(news[0].id)
            self._add(name, new, news[0], found)
            return
        if all(holders):
            # Of a class that each platform defines, the same platform's.
            pairs = product(*holders)
            was, now = min(pairs, key=lambda pair: old.unit(pair[0]).path != new.unit(pair[1]).path)
            self._successors[was.id].add(now.id)
            if (key := (was.id, now.id, name.access)) not in self._seen:
                self._seen.add(key)
                if self._rules.is_module(was) and self._rules.is_module(now):
                    self._modules(name, was, now)
                elif was.kind == now.kind and (was.id != now.id or old.unit(was).path in self._affected):
                    self._class(name, was, now)
        elif holders[0] and news[0].kind in Kind.CALLABLE and holders[0][0].kind == Kind.CLASS:
            self._add(name, new, news[0], [Difference("kind", True, "was a class, and is now a function")])
        elif holders[1] and olds[0].kind in Kind.CALLABLE and holders[1][0].kind == Kind.CLASS:
            is_break = self._rules.type_place != "none"  # elsewhere a class is called just as a function is
            self._add(
                name, new, news[0], [Difference("kind", is_break, "was a function, and is now a class")]
            )
            if not is_break:
                self._overloads(name, _signatures(old, olds), classes.constructors(new, holders[1][0]) or [])
        if any(holders) and not all(holders):
            return
        olds, news = (
            tuple(d for d in each if d not in held) for each, held in zip((olds, news), holders, strict=True)
        )
        if olds and news and self._is_edited(olds, news):
            self._literal(name, olds[0], news[0])
            self._overloads(name, _signatures(old, olds), _signatures(new, news))
            is_set = [any(each.flags & Flag.SETTER for each in side) for side in (olds, news)]
            if is_set == [True, False] and all(each.flags & Flag.PROPERTY for each in news):
                self._add(name, new, news[0], [Difference("kind", True, "can no longer be set")])

    def _is_edited(self, olds: tuple[Definition, ...], news: tuple[Definition, ...]) -> bool:
        if olds == news and all(self._old.unit(each).path not in self._changed for each in olds):
            return False
        return list(map(self._old.text, olds)) != list(map(self._new.text, news))

    def _literal(self, name: _Name, was: Definition, now: Definition) -> None:
        if (olds := self._old.literal(was)) is not None and (news := self._new.literal(now)) is not None:
            self._waiting += ((self._inner(name, key, now), olds[key], news.get(key)) for key in sorted(olds))

    def _overloads(self, name: _Name, olds: list[Signature], news: list[Signature]) -> None:
        for now, difference in self._signatures.overloads(olds, news) if olds and news else ():
            if name.holder and name.holder.kind == Kind.CLASS:
                difference = classes.for_subclasses(self._new, name.holder, now.definition, difference)
            self._add(name, self._new, now.definition, [difference])

    def _modules(self, name: _Name, was: Definition, now: Definition) -> None:
        olds, news = (self._rules.module_names(s.code, d) for s, d in ((self._old, was), (self._new, now)))
        keys = olds.keys() | news.keys()
        if (
            self._rules.has_modules_as_roots
            and was.id == now.id
            and self._new.unit(now).path not in self._changed
        ):
            keys = {key for key in keys if key in self._names or olds.get(key) != news.get(key)}
        for key in sorted(keys):
            old = self._old.exported(was, key, olds[key]) if key in olds else None
            new = self._new.exported(now, key, news.get(key) or self._rules.unlisted(now, key))
            if not (old and new is None and self._may_be_unread(now, key)):
                self._waiting.append((self._inner(name, key, now), old, new))

    def _class(self, name: _Name, was: Definition, now: Definition) -> None:
        old, new = self._old, self._new
        olds, news = old.members(was.id), new.members(now.id)
        if self._rules.is_added_to(new.code, now):  # so only what both spell out can be compared
            self._waiting += (
                (self._inner(name, key, now), olds[key], news[key])
                for key in sorted(olds.keys() & news.keys() - {CONSTRUCTOR})
            )
            return
        self._classes.append((name, was, now))
        headings = Signature(was, old.declaration(was)), Signature(now, new.declaration(now))
        made = classes.constructors(old, was), classes.constructors(new, now)
        if made[0] != []:  # else no outsider could derive from it
            self._add(name, new, now, self._signatures.differences(*headings))
        self._add(name, new, now, classes.new_kind(old, new, was, now))
        if made[0] and made[1] == []:
            self._add(name, new, now, [Difference("visibility", True, "has no public constructor any more")])
        self._overloads(name, made[0] or [], made[1] or [])
        for key in sorted((olds.keys() | news.keys()) - {CONSTRUCTOR}):
            before, after, inner = olds.get(key), news.get(key), self._inner(name, key, now)
            if after and after.definitions and (burden := classes.burden(old, new, was, now, key)):
                self._add(inner, new, after.definitions[0], [burden])
                if not (before and before.access):
                    continue
            if key in self._rules.universal_members and not (before and after):
                continue
            is_protected = (
                before and before.definitions and all(d.flags & Flag.PROTECTED for d in before.definitions)
            )
            if is_protected and not classes.can_be_extended(old, was):
                continue
            if not (before and before.access and after is None and self._is_supplied(now, key, before)):
                self._waiting.append((inner, before, after))

    def _is_supplied(self, class_: Definition, key: str, lost: Item) -> bool:
        new, foreign = self._new, self._new.foreign_bases(class_.id)
        overrode = any(self._rules.calls_inherited(self._old.unit(each), each) for each in lost.definitions)
        lineage = map(new.evaluator.symbols.__getitem__, new.lineage(class_.id))
        return (
            bool(
                foreign and (overrode or any(node < 0 for _, node, _ in new.evaluator.lookup(class_.id, key)))
            )
            or any(
                self._rules.supplies(new.code, each, foreign, key, self._old.meant(lost)[0])
                for each in lineage
            )
            or self._may_be_unread(class_, key)
        )

    def _may_be_unread(self, holder: Definition, key: str) -> bool:
        unit = self._new.unit(holder)
        word = rb"(?<!\w)%b(?!\w)" % re.escape(key.encode())
        return bool(unit.facts.problem and re.search(word, self._new.code.source(unit)))

    def _is_in_module(self, name: _Name) -> bool:
        return name.holder is not None and self._rules.is_module(name.holder)

    def _inner(self, name: _Name, key: str, holder: Definition) -> _Name:
        return _Name(f"{name.text}{self._rules.separator}{key}", name.access, holder)

    def _came_or_went(self, name: _Name, side: Surface, item: Item, difference: Difference) -> None:
        subject, access = next(iter(item.definitions), None), min(name.access, item.access)
        if subject and difference.breaking:
            self._successors.setdefault(subject.id, set())
        if subject and self._rules.is_module(subject):
            if not (offered := self._rules.module_names(side.code, subject)):
                return
            access = min(access, max(offered.values()))
            difference = difference._replace(text=f"{difference.text}, with {some(sorted(offered))}")
        elif subject and name.holder is None and difference.change == "removed":
            now = self._new.code.unit(side.unit(subject).path)
            if now and self._may_be_unread(now.definitions[0], subject.name):
                return
        self._add(name._replace(access=access), side, subject, [difference])

    def _add(
        self, name: _Name, side: Surface, subject: Definition | None, found: Iterable[Difference]
    ) -> None:
        """One row for each thing that differs, under the best of its names."""
        for change, breaking, text in found:
            path, line = (side.unit(subject).path, subject.line) if subject else ("", 1)
            holder_path = self._new.unit(name.holder).path if name.holder else ""
            id_ = side.id_of(subject) if subject else ids.join(holder_path, re.split(r"\.|::", name.text)[-1])
            if holder_path and (
                not path or (side is self._old and holder_path in self._changed and path != holder_path)
            ):
                path, line = holder_path, name.holder.line if name.holder else 1
            declared = name.access == Access.DECLARED
            row = ApiChange(
                id_, change, breaking, f"`{name.text}` {text}", path, max(line, 1), name.text, declared
            )
            key = id_, text, _is_own(row, subject)
            known = self._rows.setdefault(key, row)
            self._rows[key] = min(known, row, key=lambda each: (not each.declared, _steps(each.name)))

    def _best_rows(self) -> Iterator[ApiChange]:
        """What a class inherits goes under its base, and under the class too if only that is declared."""
        for (id_, text, is_own), row in self._rows.items():
            own = self._rows.get((id_, text, True))
            if is_own or own is None or row.declared > own.declared:
                yield row


def _is_own(row: ApiChange, subject: Definition | None) -> bool:
    """Whether it is named as it is defined, and not by a subclass or an alias."""
    key = ids.key_of(row.id).partition("#")[0]
    key = key.rpartition(".")[0] if subject and subject.flags & Flag.CONSTRUCTOR else key
    return re.search(rf"(?<!\w){re.escape(key)}$", row.name.replace("::", ".")) is not None


def _steps(name: str) -> int:
    return len(re.findall(r"\W+", name))


def _signatures(surface: Surface, definitions: Iterable[Definition]) -> list[Signature]:
    """Less those that are overridden, and those that a syntax error has left with an open bracket."""
    found: dict[object, Signature] = {}
    for each in (each for each in definitions if not each.flags & Flag.SETTER):
        for one in surface.declarations(each):
            key = None if one.parameters is None else tuple(each.type for each in one.parameters)
            if one.words.count("(") == one.words.count(")"):
                found.setdefault(key if surface.unit(each).language.overloads else one, Signature(each, one))
    return list(found.values())


def _calls(surface: Surface, interface: Definition) -> list[Signature]:
    item = surface.members(interface.id).get(CALL)
    return _signatures(surface, item.definitions if item else ())


def _with_moves(rows: list[ApiChange]) -> list[ApiChange]:
    """A top-level name that goes, while one namesake comes, has moved."""
    added = defaultdict(list)
    for row in rows:
        if row.reason.endswith(_ADDED.text):
            added[ids.key_of(row.id)].append(row)
    for row in rows:
        if row.reason.endswith(_REMOVED.text) and len(others := added.get(ids.key_of(row.id), [])) == 1:
            row.change, row.reason = "moved", f"`{row.name}` has moved to `{others[0].name}`"
    return rows
