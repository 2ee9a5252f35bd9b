from collections.abc import Iterator

from codeintel.features.impact.navigate import Callees
from codeintel.model.wording import count, some
from codeintel_cli.renderers.rows import heading, left_out, short, site_row, table
from codeintel_cli.terminal import Line, Styled


def render(result: Callees) -> Iterator[Line]:
    total = len(result.callees) + result.omitted.get("callees", 0)
    targets = some([target.id for target in result.targets])
    yield (
        Styled(count(total, "callee") if total else "No known callee", "bold"),
        f" of {targets} in this repository",
    )
    yield from table(
        site_row(callee, callee.id, "" if callee.sites[0].kind == "calls" else callee.sites[0].kind)
        for callee in result.callees
    )
    if result.unresolved:
        yield from heading("Not resolved", "members of receivers whose type is unknown")
        yield from table(
            (f"{use.path}:{use.line}", f".{use.name}", f"in {short(use.id)}") for use in result.unresolved
        )
    nouns = {"callees": "callee", "unresolved": "unresolved use"}
    yield from left_out({nouns[name]: number for name, number in result.omitted.items()})
