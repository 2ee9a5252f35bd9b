"""A definition of the repository, as a rule sees it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.linking import members
from codeintel.model.facts import Definition, Hidden
from codeintel.resources.forms import children
from codeintel_graphstore.model import Kind, file_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import Code, SourceFile


class Defined:
    """A definition of the repository."""

    def __init__(self, code: Code, facts: Definition) -> None:
        self.code = code
        self.facts = facts
        self.name, self.kind, self.line = facts.name, facts.kind, facts.line

    @property
    def file(self) -> SourceFile:
        return self.code.file(file_of(self.facts.id), self.facts.id)

    @property
    def node(self) -> int:
        """In the graph. A definition that is hidden there stands for the one round it."""
        return self.parent.node if self.kind in Hidden.KINDS else self.facts.id

    @property
    def parent(self) -> Defined:
        return Defined(self.code, self.code.evaluator.world.parent_of(self.facts))

    @property
    def syntax(self) -> Node:
        return self.file.covering(self.facts.start_byte, self.facts.end_byte)

    def own_members(self) -> list[Defined]:
        return self.file.members.get(self.facts.id, [])[:]

    def all_members(self) -> list[Defined]:
        """Its own, then those of each ancestor, overridden or not."""
        return [each for ancestor in self.ancestors() for each in ancestor.own_members()]

    def member(self, name: str) -> list[Defined]:
        """Of a file or a class, inherited ones included. The name is as the language's facts have it."""
        evaluator, node = self.code.evaluator, self.facts.id
        self.file.frame()
        find = evaluator.module_member if self.kind == Kind.MODULE else evaluator.lookup
        return self.code.definitions(find(node, name))

    def ancestors(self) -> list[Defined]:
        """In the repository, in the order of lookup, starting with itself."""
        self.file.frame()
        return self.code.definitions(self.code.evaluator.ancestry(self.facts.id))

    def other_parts(self) -> list[Defined]:
        """Of a class that is declared in several places."""
        self.file.frame()
        return self.code.definitions(self.code.evaluator.parts(self.facts.id))

    def library_bases(self) -> list[str]:
        return self.file.library_bases.get(self.facts.id, [])

    def types(self) -> list[Defined]:
        """The classes in what a variable holds or a function returns."""
        self.file.frame()
        evaluator = self.code.evaluator
        return self.code.classes(members.read(evaluator, evaluator.result(self.facts.id)))

    def parameter_types(self) -> list[list[Defined]]:
        self.file.frame()
        return [self.code.classes(each) for each in self.code.evaluator.parameter_types(self.facts.id)]

    def decorators(self, *names: str) -> list[Expression]:
        """Each is a call. With names, only those."""
        file, facts = self.file, self.facts
        kinds, lists = file.syntax.decorators.split(), file.syntax.decorator_lists.split()

        def within(node: Node) -> Iterator[Expression]:
            for child in children(node):
                if facts.start_byte <= child.start_byte < facts.end_byte and child.type in kinds:
                    yield file.expression(child).plain()
                elif facts.start_byte <= child.start_byte < facts.end_byte and child.type in lists:
                    yield from within(child)

        return [each for each in within(self.syntax) if not names or each.name in names]

    def values(self) -> list[Expression]:
        """What is assigned to a variable or a field."""
        from codeintel.resources.expressions import Inquiry
        from codeintel.resources.following import assigned_to

        return assigned_to(self, Inquiry())

    def results(self) -> list[Expression]:
        """What a function returns."""
        from codeintel.resources.scopes import function_of, results_of

        file, function = self.file, function_of(self)
        return [file.expression(each) for each in results_of(file, function)] if function else []
