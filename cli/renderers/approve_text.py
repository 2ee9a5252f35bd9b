"""What an approval covers, and what it leaves."""

from collections.abc import Iterator

from codeintel.gate.results import Approval
from codeintel.wording import count

from ..terminal import Line, Styled
from .check_text import findings
from .rows import heading, table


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
