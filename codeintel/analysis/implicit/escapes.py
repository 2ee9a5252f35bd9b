"""Following a class and its instances through the repository, to where they can be followed no further.

The search goes from holder to holder: a class, a variable, a function's result, or one expression of a file,
such as a parameter. `flows.py` says where a value goes within one file.
"""

from collections.abc import Iterator
from functools import cache
from typing import Final

from codeintel.analysis.implicit import files, libraries, lookups
from codeintel.analysis.implicit.codebase import Codebase, base_name
from codeintel.analysis.implicit.file_flows import FileFlows, evaluator_of
from codeintel.analysis.implicit.flows import Flow
from codeintel.analysis.implicit.holders import Escape, Held, Holder
from codeintel.analysis.implicit.mentions import in_text
from codeintel.analysis.implicit.outside import Outside, from_outside
from codeintel.analysis.implicit.uses import Strength
from codeintel.languages import family_of
from codeintel.linking.values import our_nodes
from codeintel.model.facts import Definition, Hidden, Op, written_name
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of, is_module, module_of
from codeintel_graphstore.records import File, Symbol
from codeintel_graphstore.walks import with_ancestors, with_descendants

# What goes through more holders than this does not plainly stay at home.
_MAX_HOLDERS: Final = 400
# The rules by which code that we can't see may get at a holder.
_UNSEEN_USERS: Final = (
    libraries.by_looks,
    libraries.by_decorator,
    from_outside,
    lookups.by_whole_module,
    lookups.by_computed_name,
    files.by_path,
    files.by_unresolved_import,
)
_FUNCTIONS: Final = (Kind.FUNCTION, Kind.METHOD)


class Escapes:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._evaluator = evaluator_of(code)
        self._world = self._evaluator.world
        self._flows = cache(lambda file: FileFlows(code, self._evaluator, file))
        self._files_spelling = cache(self._find_files_spelling)
        self._stored_facts = cache(self._read_stored_facts)
        self.of = cache(self._search)

    def _search(self, class_: Symbol) -> list[Escape]:
        """It ends at the first escape that counts whenever the class is in use."""
        graph, world = self._code.graph, self._world
        lineage = with_ancestors(graph, with_descendants(graph, [class_.node]))
        names = {member.name for member in graph.members(*lineage) if member.parent in lineage}
        found: list[Escape] = []
        for node, escape in self._walk(class_, names):
            if not escape.user:
                # What tests hand over counts only once they are in use.
                is_late = world.is_test(node) and not class_.in_test_file
                return [*found, escape._replace(user=module_of(file_of(node)) if is_late else 0)]
            found.append(escape)
        return found

    def _walk(self, class_: Symbol, names: set[str]) -> Iterator[tuple[int, Escape]]:
        """Each escape with its holder's node: first in the product, then in the tests."""
        start = Holder(class_.node, Held.ITSELF)
        seen, product, tests = {start}, [start], list[Holder]()
        for waiting in (product, tests):
            for holder in waiting:
                if len(waiting) > _MAX_HOLDERS:
                    yield holder.node, self._escape(holder.node, "goes through too much code to follow")
                for step in self._steps(holder, names):
                    if isinstance(step, Escape):
                        yield holder.node, step
                    elif step not in seen:
                        seen.add(step)
                        is_test = self._world.is_test(step.node) and not class_.in_test_file
                        (tests if is_test else waiting).append(step)
            # Last, since these read the whole graph.
            for node in dict.fromkeys(each.node for each in waiting if not is_module(each.node)):
                yield from ((node, escape) for escape in self._unseen_users(node))

    def _steps(self, holder: Holder, names: set[str]) -> Iterator[Holder | Escape]:
        node, held, expression, named, lines = holder
        if expression or named:
            flows = self._flows(file_of(node))
            seeds = [expression] if expression else flows.naming(named)
            return Flow(flows, names, lines).follow(seeds, held)
        definition = self._world.symbols[node]
        return self._from_class(definition, held) if definition.kind == Kind.CLASS else self._from(holder)

    def _from_class(self, class_: Definition, held: int) -> Iterator[Holder | Escape]:
        """An instance may be of a subclass, and is the `self` of all that this inherits from."""
        code, graph = self._code, self._code.graph
        parts = [class_.id, *our_nodes(self._evaluator.parts(class_.id))]
        subclasses = graph.symbols(with_descendants(graph, parts)).values()
        for subject in code.subjects(sorted(subclasses, key=lambda each: each.id)):
            symbol = subject.symbol
            yield Holder(symbol.node, held)
            for base in subject.bases:
                if not code.known(symbol.language).is_inert_base(base):
                    yield self._escape(symbol.node, f"may be used by {base_name(base)}")
        for ancestor in self._in_order(with_ancestors(graph, parts)):
            for expression in self._flows(file_of(ancestor)).selves.get(ancestor, ()):
                yield Holder(module_of(file_of(ancestor)), held, expression)
        yield from self._readers(class_, held)

    def _from(self, holder: Holder) -> Iterator[Holder | Escape]:
        """From a variable or a function's result."""
        graph, held, definition = self._code.graph, holder.held, self._world.symbols[holder.node]
        if definition.kind in _FUNCTIONS and not definition.flags & Flag.PROPERTY:
            held = Held.RESULT if held == Held.ITSELF else Held.INSIDE
        yield from self._readers(definition, held)
        overridden = with_ancestors(graph, [holder.node], EdgeKind.OVERRIDES)
        yield from (holder._replace(node=each) for each in self._in_order(overridden))
        owner = self._world.parent_of(definition)
        is_private = definition.flags & Flag.PRIVATE or definition.name[:1] in ("#", "@")
        # Whoever has the owner can take it out, though no test runner does.
        if owner.kind == Kind.CLASS and not is_private and not self._is_suite(owner):
            yield Holder(owner.id, Held.OWNER)

    def _is_suite(self, class_: Definition) -> bool:
        return any(each.flags & Flag.TEST for each in self._code.graph.members(class_.id))

    def _unseen_users(self, node: int) -> Iterator[Escape]:
        """How code that we can't see may get at a holder."""
        code = self._code
        symbol = code.symbols.get(node)
        if not symbol or symbol.flags & Flag.FIXTURE:
            return
        op, *_ = self._world.unit_of(node).expressions[self._world.symbols[node].value]
        if symbol.flags & Flag.IMPLICIT and op == Op.SELF:
            return  # whoever calls it has the object already
        subjects = code.subjects([symbol])
        uses = [use for rule in _UNSEEN_USERS for use in rule(code, subjects)]
        # Settings name what a library is to load. Prose and a template's words prove less.
        named = () if subjects[0].owner else in_text(code, subjects)
        uses += [use for use in named if use.strength == Strength.CERTAIN]
        if any(use.strength >= Strength.POSSIBLE for use in uses):
            yield self._escape(node, f"may go to code outside the repository through {symbol.name}")
        elif not self._is_explained(symbol):
            # If it is in use all the same, something that we don't know takes its value.
            yield self._escape(node, f"goes to whatever uses {symbol.name}")._replace(user=node)

    def _is_explained(self, symbol: Symbol) -> bool:
        code = self._code
        if symbol.flags & (Flag.IMPLICIT | Flag.LOCAL) or symbol.kind == Kind.FIELD:
            return True
        if any(member.node in code.view(Outside).entries for member in code.members.get(symbol.node, ())):
            return True
        return any(code.graph.uses_of(with_ancestors(code.graph, [symbol.node], EdgeKind.OVERRIDES)))

    def _readers(self, holder: Definition, held: int) -> Iterator[Holder]:
        graph, file = self._code.graph, file_of(holder.id)
        family = family_of(self._world.units[file].language.name)
        if holder.kind in Hidden.KINDS:
            reading = self._files_spelling(holder.name, family)
        else:
            users = [user for user, _ in graph.uses_of([holder.id])]
            users += [use.source for use in graph.unresolved_named([holder.name])]
            using = graph.files_by_id({file, *map(file_of, users)})
            reading = [each for each in using if each.language and family_of(each.language) == family]
        for each in sorted(reading, key=lambda each: (each.id != file, each.path)):
            yield Holder(module_of(each.id), held, named=holder.id)

    def _find_files_spelling(self, name: str, family: str) -> list[File]:
        """An attribute is no node, so no edge leads to it. Stored facts hold each name as it is written."""
        written = written_name(name).encode()
        return [file for file, facts in self._stored_facts(family) if written in facts]

    def _read_stored_facts(self, family: str) -> list[tuple[File, bytes]]:
        graph = self._code.graph
        sources = (file for file in graph.files() if file.language and family_of(file.language) == family)
        return [(file, graph.facts(file.id) or b"") for file in sources]

    def _in_order(self, nodes: set[int]) -> list[int]:
        return sorted(nodes, key=self._world.order)

    def _escape(self, node: int, what: str) -> Escape:
        return Escape(0, what, self._world.unit_of(node).path, self._world.symbols[node].line)
