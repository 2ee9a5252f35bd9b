from collections.abc import Iterator

from codeintel.analysis.search import Matches
from codeintel.model.wording import count
from codeintel_cli.renderers.rows import left_out, short, table
from codeintel_cli.terminal import Line, Styled


def render(result: Matches) -> Iterator[Line]:
    if not result.symbols:
        yield (
            Styled("No match", "bold"),
            f" for {result.text}.",
            " Did you mean:" if result.suggestions else "",
        )
        yield from (f"  {suggestion}" for suggestion in result.suggestions)
        return
    yield (
        Styled(count(len(result.symbols) + result.omitted, "match", "matches"), "bold"),
        f" for {result.text}",
    )
    yield from table((f"{match.path}:{match.line}", short(match.id), match.kind) for match in result.symbols)
    yield from left_out({"symbol": result.omitted})
