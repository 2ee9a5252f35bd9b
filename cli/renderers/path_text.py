from collections.abc import Iterator
from itertools import pairwise

from codeintel.features.impact.navigate import Chain, Step
from codeintel.model.wording import count
from codeintel_cli.renderers.rows import Row, short, table
from codeintel_cli.terminal import Line, Styled


def render(chain: Chain) -> Iterator[Line]:
    ends = f" from {chain.source} to {chain.target}"
    if not chain.steps:
        yield Styled("No known chain", "bold"), f"{ends}. Uses on receivers of unknown type are not followed."
        if chain.reverse_exists:
            yield "There is one the other way round: swap the two."
        return
    last = chain.steps[-1]
    yield Styled(count(len(chain.steps) - 1, "step"), "bold"), ends
    rows = [_row(step, following) for step, following in pairwise(chain.steps)]
    yield from table([*rows, (f"{last.path}:{last.line}", short(last.id), "")])


def _row(step: Step, following: Step) -> Row:
    assert step.site
    remark = f"{step.site.kind} {short(step.site.target)}"
    if step.site.target != following.id:
        remark += ", which the next overrides"
    elif step.site.confidence != "exact":
        remark += f"; {step.site.confidence}"
    return f"{step.site.path}:{step.site.line}", short(step.id), remark
