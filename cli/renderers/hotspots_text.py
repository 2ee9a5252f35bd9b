from collections.abc import Iterator

from codeintel.features.overview.hotspots import Hotspot, Hotspots
from codeintel.model.wording import count, some
from codeintel_cli.renderers.rows import left_out, short, table
from codeintel_cli.terminal import Line, Styled


def render(result: Hotspots) -> Iterator[Line]:
    if not result.hotspots:
        yield Styled("No hotspots", "bold"), ": nothing here has a dependent outside tests, or a pitfall."
        return
    has_history = result.commits > 1
    history = f"churn in {count(result.commits, 'commit')}, " if has_history else ""
    note = "" if has_history else " There is no history to give churn."
    yield (
        Styled(count(len(result.hotspots), "hotspot"), "bold"),
        f", the riskiest first, by dependents, {history}missing tests and pitfalls.{note}",
    )
    yield ""
    yield from table((f"{h.path}:{h.line}", short(h.id), evidence(h, has_history)) for h in result.hotspots)
    yield from left_out({"symbol": result.omitted})


def evidence(hotspot: Hotspot, has_history: bool) -> str:
    steps = hotspot.nearest_test
    facts = [
        f"{count(hotspot.dependents, 'dependent')} in {count(hotspot.files, 'file')}",
        f"file changed {count(hotspot.churn, 'time')}" if has_history else "",
        "no test known" if steps is None else f"nearest test {steps} steps away" if steps > 1 else "",
        f"pitfall {some(hotspot.pitfalls)}" if hotspot.pitfalls else "",
    ]
    return f"{hotspot.score:.1f}: {', '.join(filter(None, facts))}"
