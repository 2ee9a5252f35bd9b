"""The fields that a constructor's keywords and a literal's keys set."""

from codeintel.linking import calls
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.frame import Frame
from codeintel.linking.values import INSTANCE, RECEIVER, VARIABLE, our_nodes
from codeintel.model.facts import Definition, Hidden, Mode
from codeintel_graphstore.model import Confidence, EdgeKind, Flag, Kind


def initialised(evaluator: Evaluator, frame: Frame, made: int, name: str) -> tuple[tuple[int, int, int], ...]:
    """The edges of giving `name` to the value that is being `made`: target, kind and confidence."""
    edges: tuple[tuple[int, int, int], ...] = ()
    for tag, class_, _ in evaluator.value(frame, made):
        if class_ <= 0 or tag not in (INSTANCE, RECEIVER):
            continue
        constructors = our_nodes(calls.constructors(evaluator, class_))
        if not all(_passes_on(evaluator.symbols[each], name) for each in constructors):
            continue
        confidence = Confidence.LIKELY if constructors else Confidence.EXACT
        for found, node, _ in evaluator.lookup(class_, name):
            if found == VARIABLE and node > 0 and _is_declared(evaluator, evaluator.symbols[node]):
                edges += ((node, EdgeKind.WRITES, confidence),)
    return edges


def _passes_on(constructor: Definition, name: str) -> bool:
    """Whether a written constructor leaves the keyword to a generated one, as with `**kwargs`."""
    modes = {parameter: mode for parameter, mode, _ in constructor.parameters}
    return name not in modes and any(mode & Mode.KEYWORD_REST for mode in modes.values())


def _is_declared(evaluator: Evaluator, field: Definition) -> bool:
    """By a class or a type literal: no constructor is generated from what methods assign."""
    is_in_literal = field.flags & Flag.INLINE and evaluator.world.parent_of(field).kind == Hidden.PART
    return field.kind == Kind.FIELD or bool(is_in_literal)
