from collections.abc import Iterator

from codeintel.analysis.liveness.results import DeadCode
from codeintel.model.wording import count
from codeintel_cli.renderers.ci.annotation import Annotation


def annotate(result: DeadCode) -> Iterator[Annotation]:
    """Only what is safe to delete, the largest first."""
    for each in sorted(result.dead, key=lambda each: -each.lines):
        also = f"Remove with it: {', '.join(each.also_remove)}" if each.also_remove else ""
        message = f"{each.id} ({each.kind}, {count(each.lines, 'line')}): {each.reason}", also
        yield Annotation(
            "warning", "dead_code", each.path, each.line, f"{each.name} is dead", message, each.id
        )
