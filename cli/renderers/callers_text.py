from collections.abc import Iterator

from codeintel.features.impact.navigate import Callers
from codeintel.model.wording import count, some
from codeintel_cli.renderers.rows import doubt_rows, heading, left_out, table, user_row
from codeintel_cli.terminal import Line, Styled


def render(result: Callers) -> Iterator[Line]:
    omitted = result.omitted
    total = len(result.callers) + omitted.get("callers", 0)
    targets = [target.id for target in result.targets]
    yield Styled(count(total, "caller") if total else "No known caller", "bold"), f" of {some(targets)}"
    yield from table(user_row(user, targets[0] if len(targets) == 1 else None) for user in result.callers)
    if result.possible or result.gaps:
        yield from heading("Not resolved", "there may be more")
        yield from table(doubt_rows(result.possible, result.gaps))
    nouns = {"callers": "caller", "possible": "possible use", "gaps": "blind spot"}
    yield from left_out({nouns[name]: number for name, number in omitted.items()})
