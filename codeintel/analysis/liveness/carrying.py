"""Carrying a list of dead code over an edit, where spreading liveness would take the very same steps."""

from typing import Any

from codeintel.analysis.liveness.steps import Steps
from codeintel.indexing.difference import Difference
from codeintel.languages import family_of
from codeintel_graphstore.graph import USES, Graph
from codeintel_graphstore.journal import Rows
from codeintel_graphstore.model import EdgeKind, is_module, is_resource


def carried(graph: Graph, plain: dict[str, Any], steps: str, difference: Difference) -> dict[str, Any]:
    """`plain` is a `DeadCode`. Raises KeyError unless it still holds."""
    if not _takes_the_same_steps(graph, steps, difference):
        raise KeyError
    return plain | {
        "dead": [_moved(each, difference) for each in plain["dead"]],
        "uncertain": [_moved(each, difference) for each in plain["uncertain"]],
        "files": [each | {"lines": difference.line(each["path"], each["lines"])} for each in plain["files"]],
    }


def _takes_the_same_steps(graph: Graph, packed_steps: str, difference: Difference) -> bool:
    """A use changes nothing if its user is never reached, or only after all that the use leads to."""

    def changed(table: str, kinds: tuple[int, ...] | None = None) -> set[tuple[int, Any]]:
        def pairs(rows: Rows) -> set[tuple[int, Any]]:
            return {(user, used) for user, used, kind, *_ in rows[table] if kinds is None or kind in kinds}

        return pairs(difference.old) ^ pairs(difference.new)

    uses, names = changed("edges", USES), changed("unresolved")
    if changed("edges", (EdgeKind.OVERRIDES,)):
        return False
    if not uses and not names:
        return True
    steps = Steps.unpacked(packed_steps)
    turns = {node: turn for turn, node in enumerate(steps.followed)}
    entered = {node: at for at, node in enumerate(steps.entered)}
    for user, used in uses:
        is_followed = user in turns and not is_module(used) and not is_resource(used)
        if is_followed and entered.get(used, len(steps.entered)) >= steps.entered_by_then[turns[user]]:
            return False
    for user, name in names:
        if user in turns and graph.named(name):
            first = steps.names.get(family_of(graph.symbol(user).language), {}).get(name)
            if first is None or first >= turns[user]:
                return False
    return True


def _moved(finding: dict[str, Any], difference: Difference) -> dict[str, Any]:
    path = finding["path"]
    difference.text(finding["reason"])  # raises KeyError if the reason may cite a line that has moved
    if path not in difference.moves and not finding["also_remove"]:
        return finding
    lines = {key: difference.line(path, finding[key]) for key in ("line", "start_line", "end_line")}
    size, places = lines["end_line"] - lines["start_line"] + 1, []
    for place in finding["also_remove"]:
        file, _, span = place.rpartition(":")
        ends = [difference.line(file, int(each)) for each in span.split("-")]
        size += ends[1] - ends[0] + 1 if len(ends) > 1 else 0
        places.append(f"{file}:{'-'.join(map(str, ends))}")
    return finding | lines | {"lines": size, "also_remove": places}
