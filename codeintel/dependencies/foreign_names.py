"""The names from outside the repository that some files use. The index lacks them, so they are evaluated."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from codeintel.indexing.by_file import CachedByFile
from codeintel.indexing.parsing import all_languages
from codeintel.indexing.workspace import Workspace
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.frame import Frame
from codeintel.linking.values import EXTERNAL, FOREIGN, FOREIGN_MEMBER, UNKNOWN_VALUE
from codeintel.linking.world import World
from codeintel.model.facts import Hidden, Op, Use, decode_facts, in_fours, written_name
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.links import LinkStore

_CALLEE: Final = 1  # where a CALL holds it


class ForeignName(NamedTuple):
    """At one site."""

    text: str
    tag: int  # EXTERNAL if the code spells it, and not only holds a value of that type
    node: int
    line: int
    use: int
    is_sure: bool  # it is not in a string, and can't be ours


def foreign_names_by_file(
    graph: Graph, files: list[int], workspace: Workspace | None
) -> dict[int, list[ForeignName]]:
    evaluator = Evaluator(World(LinkStore(graph), all_languages()), knows_flows=True)

    def evaluate(file: int) -> list[ForeignName]:
        return list(dict.fromkeys(_foreign_names(graph, evaluator, file)))

    if not workspace:
        return {file: evaluate(file) for file in files}
    return CachedByFile(workspace, graph, "foreign-names", uses_meanings=True).get(
        files, list[ForeignName], evaluate
    )


def _foreign_names(graph: Graph, evaluator: Evaluator, file: int) -> Iterator[ForeignName]:
    if not (facts := graph.facts(file)):
        return
    frame = evaluator.enter(file)
    definitions = frame.unit.definitions
    for owner, index, use, line in dict.fromkeys(in_fours(decode_facts(facts).uses)):
        subject = frame.expressions[index][_CALLEE] if use == Use.CALL else index
        try:
            denoted = evaluator.denote(frame, subject)
        except RecursionError:  # a chain of thousands of steps, as in the linker
            evaluator.enter(file)
            continue
        while definitions[owner].kind in Hidden.KINDS:
            owner = definitions[owner].parent
        node, (op, _, member, _) = definitions[owner].id, frame.expressions[subject]
        if denoted == UNKNOWN_VALUE and (written := _unknown_name(evaluator, frame, subject)):
            yield ForeignName(
                written, EXTERNAL if "." in written or use == Use.IMPORT else 0, node, line, use, False
            )
        elif denoted == UNKNOWN_VALUE and use == Use.CALL and op == Op.MEMBER:
            yield ForeignName(f".{written_name(member)}", FOREIGN_MEMBER, node, line, use, False)
        for tag, _, detail in denoted:
            if tag in (FOREIGN, EXTERNAL, FOREIGN_MEMBER) and use != Use.IMPLICIT:
                yield ForeignName(detail, tag, node, line, use, use != Use.MENTION)


def _unknown_name(evaluator: Evaluator, frame: Frame, index: int) -> str:
    """A dotted name whose start the linker could not place, as when one of our files has it too."""
    (op, first, second, _), members = frame.expressions[index], list[str]()
    while op in (Op.FIRST, Op.MEMBER):
        members = [written_name(second), *members] if op == Op.MEMBER else members
        index = first if op == Op.MEMBER else first[-1]
        op, first, second, _ = frame.expressions[index]
    is_unplaced = op in (Op.NAME, Op.IMPORT) and evaluator.denote(frame, index) == UNKNOWN_VALUE
    return ".".join([written_name(first), *members]) if is_unplaced else ""
