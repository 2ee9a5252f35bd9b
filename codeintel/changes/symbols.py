"""From changed files to changed symbols. This needs no index."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Final

from codeintel.changes import comparable, file_uses
from codeintel.changes.diffs import FileChange
from codeintel.changes.lines import changed_lines, within
from codeintel.changes.renames import take_equal, take_similar
from codeintel.changes.results import (
    EXCLUDED,
    FLAWED,
    NEW_SIDE,
    OLD_SIDE,
    UNREADABLE,
    ChangedFile,
    CodeChanges,
    How,
    Lines,
    SymbolChange,
)
from codeintel.changes.top_level import describe_top_level
from codeintel.indexing.digest import digest_of
from codeintel.indexing.discovery import Selection, is_unicode
from codeintel.indexing.outline import Outline, Outlined
from codeintel.indexing.sources import source_of
from codeintel.indexing.workers import prove_parsable
from codeintel.languages import language_of
from codeintel.languages.tokens import is_shape
from codeintel.languages.traits import traits_of
from codeintel.model import ids
from codeintel.model.errors import UnindexableError
from codeintel.model.facts import FileFacts, decode_facts
from codeintel.model.settings import IndexSettings
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Flag, Kind

# With fewer tokens than this, equal code is weak evidence: every `return None` is alike.
_DISTINCTIVE_TOKENS: Final = 12
_SIMILAR_CODE: Final = 0.7  # the share of token pairs that an edited and renamed definition keeps


Versions = dict[str, tuple[Outlined, Outlined]]  # by id, each changed definition before and after


def compare(files: Iterable[FileChange], settings: IndexSettings | None = None) -> CodeChanges:
    """What these changes do to definitions. Comments, docstrings and formatting are no change."""
    return compare_versions(files, settings or IndexSettings(), None)[0]


def compare_versions(
    files: Iterable[FileChange], settings: IndexSettings, graph: Graph | None
) -> tuple[CodeChanges, Versions, dict[str, FileFacts]]:
    """Also the facts of each file as it was. The `graph` of the changed side only saves time."""
    comparison = _Comparison(settings, graph)
    changed_files = [comparison.read(file) for file in files]
    symbols = sorted(comparison.changes(), key=lambda symbol: (symbol.path, symbol.line, symbol.id))
    touched = {symbol.path for symbol in symbols}
    touched |= {ids.path_of(symbol.old_id) for symbol in symbols if symbol.old_id}
    for file in changed_files:
        file.cosmetic = file.status == "modified" and not file.unanalysed and file.path not in touched
    return CodeChanges(changed_files, symbols, comparison.renumbered), comparison.versions, comparison.bases


class _Comparison:
    def __init__(self, settings: IndexSettings, graph: Graph | None) -> None:
        self._graph = graph
        self._settings = settings
        self._selection = Selection(settings)
        self._hunks: dict[Outline, Lines] = {}
        self._predecessors: dict[Outline, dict[str, str]] = {}
        self._early_uses: dict[Outline, dict[str, set[str]]] = {}
        self._gone: list[Outlined] = []
        self._come: list[Outlined] = []
        self.renumbered: dict[str, str] = {}
        self.versions: Versions = {}
        self.bases: dict[str, FileFacts] = {}
        self._obscured: list[Outlined] = []  # their file can no longer be read, so any of them may differ
        self._now: dict[Outlined, Outlined] = {}  # what each old definition has become

    def read(self, change: FileChange) -> ChangedFile:
        file = ChangedFile(change.path, change.old_path, change.status, [])
        if change.opaque:
            file.unanalysed = f"it is {change.opaque}"
            return file
        old_hunks, hunks = changed_lines(change.before or b"", change.after or b"")
        file.lines = hunks if change.after is not None else []
        old = self._outline(change.old_path, change.before, file, OLD_SIDE)
        new = self._outline(change.path, change.after, file, NEW_SIDE)
        if old and not new and change.after is not None and self._is_source(change.path, change.after):
            self._obscured += old.definitions
            return file
        if old:
            self.bases[old.path] = old.facts
        for side, lines, pool in ((old, old_hunks, self._gone), (new, hunks, self._come)):
            if side:
                self._hunks[side] = lines
                pool += side.definitions
        if old and new:
            self._now[old.definitions[0]] = new.definitions[0]
            if _undecoded(old, change.before) != _undecoded(new, change.after):
                file.unanalysed = file.unanalysed or "bytes in it that are not UTF-8 changed"
        return file

    def _is_source(self, path: str, content: bytes) -> bool:
        return language_of(path, content) is not None and self._selection.takes_file(path)

    def _outline(self, path: str, content: bytes | None, file: ChangedFile, subject: str) -> Outline | None:
        if content is None:
            return None
        if not self._is_source(path, content):
            file.unanalysed = EXCLUDED if language_of(path, content) else "it is not source code"
            return None
        if not is_unicode(path):
            file.unanalysed = "its name is not valid Unicode"
            return None
        if (source := source_of(path, content, self._settings.max_file_bytes)) and source.problem:
            file.unanalysed = f"{subject} {source.problem}"
            return None
        try:
            facts = self._stored_facts(path, content)
            if not facts:
                prove_parsable(path, content)
            outline = Outline(path, content, facts)
        except UnindexableError as error:
            file.unanalysed = f"{subject} {UNREADABLE}: {error}"
            return None
        if outline.facts.problem:
            file.unanalysed = f"{subject} {FLAWED} {outline.facts.problem}"
        return outline

    def _stored_facts(self, path: str, content: bytes) -> FileFacts | None:
        stored = self._graph and self._graph.facts_of_content(path, digest_of(content))
        return decode_facts(stored) if stored else None

    def changes(self) -> Iterator[SymbolChange]:
        self._pair()
        was = {new: old for old, new in self._now.items()}
        for old, new in self._now.items():
            if change := self._compared(old, new, was):
                self.versions[change.id] = old, new
                yield change
            elif old.key != new.key:
                self.renumbered[_id(old)] = _id(new)
        taken = {_id(new) for new in (*was, *self._come)}
        for old in self._gone:
            # The overloads that remain are numbered afresh, so one of them may have its id now.
            name = f"{_id(old)}#deleted" if _id(old) in taken else _id(old)
            lines = [(old.start_line, old.end_line)]
            yield SymbolChange(
                name, *_place(old)[1:], "deleted", _id(old), True, [], lines, runs_on_import=_runs(old)
            )
        for old in self._obscured:
            yield SymbolChange(*_place(old), "changed", _id(old), True, [], [(old.start_line, old.end_line)])
        for new in (each for each in self._come if not each.is_inline):
            lines = [(new.start_line, new.end_line)]
            yield SymbolChange(*_place(new), "added", None, True, lines, [], runs_on_import=_runs(new))

    # Pairing the old definitions with the new

    def _pair(self) -> None:
        """By name where that stayed; then by code, and the members of what that pairs by name again."""
        paired = {*self._now, *self._now.values()}
        self._gone = [each for each in self._gone if each not in paired]
        self._come = [each for each in self._come if each not in paired]
        self._pair_by_name()
        self._pair_by(lambda d: (d.kind, d.name, d.fingerprint) if d.outer else None)
        self._pair_by(lambda d: (self._home(d), d.kind, d.fingerprint) if d.outer else None)
        self._pair_by(lambda d: d.fingerprint if d.outer and _is_distinctive(d) else None)
        self._now.update(take_similar(self._gone, self._come, self._token_pairs, _SIMILAR_CODE))
        self._pair_by_name()

    def _pair_by(self, key: Callable[[Outlined], Hashable]) -> None:
        while pairs := take_equal(self._gone, self._come, key):
            self._now.update(pairs)
            self._pair_by_name()

    def _pair_by_name(self) -> None:
        """Level by level, as each needs its parents paired. Overloads go by their code, then in order."""

        def name(d: Outlined) -> Hashable:
            return (self._home(d), _local_name(d), d.kind) if d.outer else None

        def same(detail: Callable[[Outlined], Hashable]) -> Callable[[Outlined], Hashable]:
            return lambda d: (name(d), detail(d)) if name(d) in rivals else None

        while True:
            pairs = take_equal(self._gone, self._come, name)
            rivals = {name(d) for d in self._gone} & {name(d) for d in self._come} - {None}
            if rivals and not pairs:
                for detail in (
                    lambda d: tuple(d.own_text),
                    lambda d: d.own_fingerprint,
                    _parameters,
                    lambda _: 0,
                ):
                    pairs += take_equal(self._gone, self._come, same(detail), in_order=True)
            if not pairs:
                # A function that became a constant, say.
                pairs = take_equal(
                    self._gone, self._come, lambda d: d.outer and (self._home(d), _local_name(d))
                )
            if not pairs:
                return
            self._now.update(pairs)

    def _home(self, outlined: Outlined) -> Outlined | None:
        """What it is defined in, as that is after the change."""
        return outlined.outer and self._now.get(outlined.outer, outlined.outer)

    def _token_pairs(self, outlined: Outlined) -> set[Hashable]:
        if not outlined.outer or not _is_distinctive(outlined):
            return set()
        words = _words(outlined)
        return {(outlined.kind == Kind.CLASS, *pair) for pair in pairwise(words)}

    # Describing a pair

    def _compared(self, old: Outlined, new: Outlined, was: dict[Outlined, Outlined]) -> SymbolChange | None:
        edited = old.own_text != new.own_text and old.own_fingerprint != new.own_fingerprint
        edited = edited or (old.name == new.name and self._by_place(old) != self._by_place(new))
        edited = edited or self._comes_too_early(old, new)
        if new.kind == Kind.CLASS:
            # A class's fields are its layout, and often its constructor.
            edited = edited or _fields(old) != _fields(new)
        how: How = "changed"
        if old.name != new.name and new.outer:
            how = "renamed"
        elif (old.file.path, old.qualname) != (new.file.path, new.qualname):
            follows = new.outer in was and was[new.outer] is old.outer and old.file.path == new.file.path
            how = "renamed" if follows else "moved"
        elif new.kind == Kind.CLASS and _changed_namespace(old, new):
            how = "moved"
        elif not edited or (old.is_inline and new.is_inline and _is_assigned(new)):
            return None
        lines = (self._own_lines(new), self._own_lines(old)) if edited or how == "renamed" else ([], [])
        change = SymbolChange(*_place(new), how, _id(old), edited, *lines)
        if new.outer is None:
            describe_top_level(old, new, change)
        elif old.kind == new.kind == Kind.CLASS:
            bases = [comparable.bases(each.file.facts, each.definition) for each in (old, new)]
            change.old_signature, change.signature = bases if bases[0] != bases[1] else (None, None)
        elif any(each.kind in Kind.CALLABLE for each in (old, new)) and _parameters(old) != _parameters(new):
            texts = [comparable.signature(each.definition) for each in (old, new)]
            if all(text.endswith(("/)", "()")) for text in texts):  # as in every language without keywords
                texts = [text.replace(", /)", ")") for text in texts]
            change.old_signature, change.signature = texts
        return change

    def _by_place(self, outlined: Outlined) -> Hashable:
        """What can change by moving things, with its own tokens the same: as past a `private` line."""
        file, definition = outlined.file, outlined.definition
        if file not in self._predecessors:
            self._predecessors[file] = comparable.predecessors(file.facts)
        parameters = tuple(name for name, _, _ in definition.parameters)
        return definition.flags & Flag.PRIVATE, parameters, self._predecessors[file].get(outlined.key)

    def _comes_too_early(self, old: Outlined, new: Outlined) -> bool:
        """Whether a definition that it needs as the file loads has moved past it, either way."""
        traits = traits_of(language_of(new.file.path))
        if not traits.runs_in_order or old.file.path != new.file.path:
            return False
        kinds = (Kind.CONSTANT, Kind.CLASS, *(() if traits.hoists_functions else (Kind.FUNCTION,)))
        for file in {old.file, new.file} - self._early_uses.keys():
            self._early_uses[file] = file_uses.early_uses(file.facts, kinds)
        before, after = (self._early_uses[each.file].get(each.key, set()) for each in (old, new))
        return any(
            all(any(each.key == name for each in file.definitions) for file in (old.file, new.file))
            for name in before ^ after
        )

    def _own_lines(self, outlined: Outlined) -> Lines:
        hunks, span = self._hunks[outlined.file], (outlined.start_line, outlined.end_line)
        holes = [(inner.start_line, inner.end_line) for inner in outlined.inner]
        return within(hunks, *span, holes) or within(hunks, *span) or [(span[0], span[0])]


def _undecoded(file: Outline, content: bytes | None) -> list[str]:
    """The bytes that all read as the same replacement character."""
    if not content or "\ufffd".encode() not in file.data:
        return []
    return re.findall("[\udc80-\udcff]+", content.decode(errors="surrogateescape"))


def _is_assigned(field: Outlined) -> bool:
    """An edit to `self.x = 1` is one of its method, through which it reaches all that it can."""
    return field.outer is not None and field.outer.kind != Kind.TYPE


def _id(outlined: Outlined) -> str:
    return ids.join(outlined.file.path, outlined.key)


def _place(outlined: Outlined) -> tuple[str, str, int, str]:
    return _id(outlined), outlined.file.path, outlined.definition.line, outlined.kind


def _changed_namespace(old: Outlined, new: Outlined) -> bool:
    before, after = (comparable.full_names(each.file.facts, each.definition) for each in (old, new))
    return bool(before and after) and before.isdisjoint(after)


def _runs(outlined: Outlined) -> bool:
    return outlined.outer is None and file_uses.runs_code(outlined.file.facts)


def _local_name(outlined: Outlined) -> str:
    """The name, with its type's where it is defined apart from that."""
    return outlined.qualname.removeprefix(f"{outlined.outer.qualname}." if outlined.outer else "")


def _words(outlined: Outlined) -> list[bytes]:
    return [token for token in outlined.tokens if not is_shape(token)]


def _is_distinctive(outlined: Outlined) -> bool:
    return len(_words(outlined)) >= _DISTINCTIVE_TOKENS


def _fields(class_: Outlined) -> list[str]:
    """With those that a constructor's parameters declare."""
    members = (each for inner in class_.inner for each in (inner, *inner.inner))
    return [m.name for m in members if is_field(m) and m.qualname == f"{class_.qualname}.{m.name}"]


def is_field(member: Outlined) -> bool:
    """A property counts too if whoever makes the object must set it, as with C#'s `required`."""
    if member.kind == Kind.FIELD or not member.definition.flags & Flag.PROPERTY:
        return member.kind == Kind.FIELD
    constructors = traits_of(language_of(member.file.path)).field_constructors
    return any(not maker and re.search(required, own_words(member)) for maker, required in constructors)


def own_words(outlined: Outlined) -> str:
    """As the patterns of a language's `field_constructors` see them."""
    return "".join(f"{each.decode(errors='replace')} " for each in outlined.own_tokens if not is_shape(each))


def _parameters(outlined: Outlined) -> Hashable:
    types = comparable.parameter_types(outlined.file.facts, outlined.definition)
    return comparable.signature(outlined.definition), tuple(types)
