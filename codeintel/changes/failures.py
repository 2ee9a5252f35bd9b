"""Which stale uses must fail, because nothing stands in for what they used."""

from collections.abc import Iterator
from typing import Final

from codeintel.changes import file_uses
from codeintel.changes.broken import IMPORTS, Broken
from codeintel.changes.hierarchy import Hierarchy
from codeintel.changes.results import ANY_NAME, AtRisk
from codeintel.changes.stale_uses import StaleUse, StaleUses
from codeintel.languages import load
from codeintel.languages.conventions import conventions_of
from codeintel.languages.traits import traits_of
from codeintel.model import globs, ids
from codeintel.model.facts import decode_facts
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind, Mark, file_of, module_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import closure, with_ancestors, with_descendants

# By EdgeKind.
VERBS: Final = ("calls", "uses", IMPORTS, "extends", "overrides", "writes", "uses", "writes", "links to")


class Failures:
    def __init__(self, stale: StaleUses) -> None:
        self._sites, self._sides = stale.sites, stale.sides
        self._before, self._after = self._sides.before.graph, self._sides.after.graph
        self._hierarchy = Hierarchy(self._after)
        self._rebound = {change.id: change.rebound for change in self._sides.changes.symbols}

    def __iter__(self) -> Iterator[Broken]:
        failing_imports = self._failing_imports()
        for site in self._sites:
            fails = (file_of(site.user.node), site.used.node) in failing_imports or self._fails_here(site)
            if fails and not self._is_still_a_package(site.used):
                yield Broken(site.user.id, site.user.path, site.line, _reason(site))

    def possible(self) -> Iterator[AtRisk]:
        """The sites, failing or not, for whose target nothing is known to stand in."""
        for site in self._sites:
            used = site.used
            if used.kind == Kind.MODULE:
                is_served = self._finds_another_module(site) or self._is_still_a_package(used)
            else:
                is_served = self._has_stand_in(site) or _needs_no_base(site)
            if (
                not is_served
                and site.edge.source != used.parent
                and not self._sides.drops(site.user.path, used.name)
            ):
                yield AtRisk(site.user.id, site.user.path, site.line, _reason(site), used.id)

    def _fails_here(self, site: StaleUse) -> bool:
        """Whether the site itself shows that the name now leads nowhere."""
        user, used, edge, cause = site.user, site.used, site.edge, site.cause
        if cause.change == "changed" and cause.old_id == used.id:
            return False  # its file could not be read, so it may well be there
        if used.kind == Kind.MODULE:
            return edge.kind == EdgeKind.IMPORTS and not self._finds_another_module(site)
        if self._no_longer_compiles(site) or self._is_lost_from_enumeration(site):
            return True
        if self._is_undefined(site):
            return True
        if edge.kind == EdgeKind.OVERRIDES or not site.dangles:
            return False
        if any(m.kind == Mark.MISSING and m.text == used.name for m in self._after.marks_on([user.node])):
            return True
        is_exact_field = used.kind == Kind.FIELD and edge.confidence == Confidence.EXACT
        if not is_exact_field and any(
            use.name == used.name for use in self._before.unresolved_from([edge.source])
        ):
            return False  # it was only a guess that it meant this
        holder = self._before.symbol(used.parent)
        if holder.kind in (Kind.CLASS, Kind.TYPE):
            if any(now.name == used.name for now in site.reaches) or self._has_other_receiver(site):
                return False
            class_ = self._sides.now(holder) if cause.old_id == used.id else self._sides.after.get(cause.id)
            return (
                class_ is not None and not self._may_have(class_, used) and not self._is_alias(site, class_)
            )
        # Where any name may be a global, none is ever marked as missing. But this one was the file's own.
        return holder.id == user.path and edge.confidence == Confidence.EXACT and not self._has_stand_in(site)

    def _is_alias(self, site: StaleUse, class_: Symbol) -> bool:
        """Whether a constructor may still take the old keyword, as after `Field(alias="old")`."""
        if site.edge.kind != EdgeKind.WRITES or class_.id not in self._sides.versions:
            return False
        _, outlined = self._sides.versions[class_.id]
        return any(
            f'"{site.used.name}'.encode() in each.own_tokens
            for each in outlined.inner
            if each.kind == Kind.FIELD
        )

    def _has_other_receiver(self, site: StaleUse) -> bool:
        """Whether the line was rewritten, and takes a member of that name from something else."""
        stored = self._before.facts(file_of(site.edge.source))
        if not stored or self._sides.line_now(self._before.symbol(site.edge.source), site.edge.line):
            return False
        old = file_uses.receivers(decode_facts(stored), site.used.name)
        new = file_uses.receivers(self._sides.facts(file_of(site.user.node)), site.used.name)
        return bool(old and new) and old.isdisjoint(new)

    def _no_longer_compiles(self, site: StaleUse) -> bool:
        """Where declared types bind names, one that had a target and now has none is an error, though
        it looks just like a library's."""
        language = load(site.user.language)
        is_bound = site.edge.confidence == Confidence.EXACT and site.edge.kind != EdgeKind.OVERRIDES
        if not (language.typed and language.overloads and is_bound) or self._has_stand_in(site):
            return False
        holder = self._before.symbol(site.used.parent)
        if holder.kind != Kind.CLASS:
            return True
        # If the class went too, the sites that name the class are the ones that certainly fail.
        class_ = self._sides.now(holder)
        return class_ is not None and not self._hierarchy.is_open(class_)

    def _is_undefined(self, site: StaleUse) -> bool:
        """Whether a global name is gone, and no library can have one like it."""
        conventions = conventions_of(site.used.language)
        is_run = site.edge.kind not in (EdgeKind.IMPORTS, EdgeKind.OVERRIDES)
        return (
            is_run
            and site.edge.confidence == Confidence.EXACT
            and conventions.is_irreplaceable(site.used, site.user, self._before, self._after)
            and bool(self._sides.line_now(self._before.symbol(site.edge.source), site.edge.line))
            and not self._has_stand_in(site)
            and not any(globs.paths(*conventions.supplying_files)(f.path) for f in self._sides.changes.files)
        )

    def _has_stand_in(self, site: StaleUse) -> bool:
        """Whether the name now means something else there, or a changed import may supply it."""
        setter = site.used.flags & Flag.SETTER  # a getter is no stand-in for one
        reached = (now for now in site.reaches if now.kind != Kind.METHOD or now.flags & setter == setter)
        names = {*self._rebound.get(site.user.path, ()), *(now.name for now in reached)}
        return not names.isdisjoint((site.used.name, ANY_NAME))

    def _may_have(self, class_: Symbol, lost: Symbol) -> bool:
        """As an attribute that is only assigned, from an ancestor, or because the object is of a subclass."""
        name = lost.name
        family = with_ancestors(self._after, [class_.node]) | with_descendants(self._after, [class_.node])
        declared = {member.name for member in self._hierarchy.members(family)}
        return (
            name in declared
            or any(self._sides.has_member(node, name) for node in family)
            or self._hierarchy.is_open(class_, lost)
        )

    def _is_lost_from_enumeration(self, site: StaleUse) -> bool:
        """Its base is a library's, but one that supplies no capitalised member in place of ours."""
        if site.used.kind != Kind.FIELD or not site.used.name.isupper() or self._has_stand_in(site):
            return False
        class_ = self._sides.now(self._before.symbol(site.used.parent))
        bases = traits_of(site.used.language).enum_bases
        marks = self._after.marks_on([class_.node] if class_ and site.user != class_ else [])
        return site.edge.confidence == Confidence.EXACT and any(
            mark.kind == Mark.FOREIGN_BASE and mark.text.startswith(bases) for mark in marks
        )

    def _finds_another_module(self, site: StaleUse) -> bool:
        """As when a module became a package. The line may import others too, as it did before."""
        edges = self._before.edges_from([site.edge.source], [EdgeKind.IMPORTS])
        known = self._before.symbols(edge.target for edge in edges if edge.line == site.edge.line)
        return bool({s.id for s in site.reaches if s.kind == Kind.MODULE} - {s.id for s in known.values()})

    def _is_still_a_package(self, lost: Symbol) -> bool:
        folder, _, name = lost.id.rpartition("/")
        return name == traits_of(lost.language).optional_package_file and bool(
            self._after.files_under(folder)
        )

    def _failing_imports(self) -> set[tuple[int, int]]:
        """(file, lost symbol) where the file gets the symbol by an import that fails, there or further on."""
        failed = [s for s in self._sites if s.edge.kind == EdgeKind.IMPORTS and self._fails_here(s)]
        modules = {(file_of(s.user.node), s.used.path) for s in failed if s.used.kind == Kind.MODULE}
        importable = {
            (file_of(s.user.node), s.used.node): s.used.path
            for s in self._sites
            if s.edge.confidence == Confidence.EXACT and "." not in s.used.qualname
        }
        failing = {(file_of(s.user.node), s.used.node) for s in failed}
        failing |= {use for use, path in importable.items() if (use[0], path) in modules}

        def passed_on(uses: set[tuple[int, int]]) -> set[tuple[int, int]]:
            importers: dict[int, set[int]] = {}
            for edge in self._after.edges_into({module_of(file) for file, _ in uses}, [EdgeKind.IMPORTS]):
                importers.setdefault(file_of(edge.target), set()).add(file_of(edge.source))
            return {
                (user, node) for file, node in uses for user in importers.get(file, ())
            } & importable.keys()

        return closure(failing, passed_on)


def _needs_no_base(site: StaleUse) -> bool:
    """An override outlives its base, unless it says that it has one or is no longer called in its place."""
    is_left_behind = site.cause.change == "renamed" and ids.name_of(site.cause.id) != site.user.name
    says_so = site.user.flags & Flag.OVERRIDE and site.cause.change == "deleted"
    return site.edge.kind == EdgeKind.OVERRIDES and not (is_left_behind or says_so)


def _reason(site: StaleUse) -> str:
    used, cause = site.used, site.cause
    action = f"{VERBS[site.edge.kind]} `{used.qualname or used.path}`"
    new_name = ids.key_of(cause.id)
    if cause.old_id != used.id:
        return f"{action}, which `{new_name}` no longer inherits"
    if cause.change == "changed":
        return f"{action}, whose file can no longer be read"
    if cause.change == "deleted":
        return f"{action}, which was deleted"
    if cause.change == "renamed" and cause.path == used.path:
        return f"{action}, which was renamed to `{new_name}`"
    if cause.id == used.id:
        return f"{action}, which moved to another namespace"
    return f"{action}, which moved to {cause.path if new_name == used.qualname else cause.id}"
