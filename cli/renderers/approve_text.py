"""What an approval covers, and what it leaves."""

from collections.abc import Iterator

from codeintel.features.gate.results import Approval
from codeintel.model.wording import count
from codeintel_cli.renderers.check_text import findings
from codeintel_cli.renderers.rows import heading, table
from codeintel_cli.terminal import Line, Styled


def render(approval: Approval) -> Iterator[Line]:
    if approved := approval.approved:
        yield (
            Styled("Approved", "green"),
            f": {count(len(approved), 'finding')}, by {approved[0].approved_by}",
        )
        yield from table((f"{each.path}:{each.line}", each.message, each.lesson or "") for each in approved)
        yield from heading("Commit with the change")
        yield from (f"  {path}" for path in approval.records)
    else:
        yield "Nothing in this change needs approval. For a branch's commits, pass --diff with its base."
    if approval.remaining:
        yield from heading("Still failing", count(len(approval.remaining), "finding"))
        yield from findings(approval.remaining)
