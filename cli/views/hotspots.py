from codeintel.features.overview.hotspots import Hotspot, Hotspots
from codeintel.model.wording import count, some
from codeintel_cli.views.document import Document, Layout, Section, Verdict
from codeintel_cli.views.rows import not_shown, row


def hotspots(result: Hotspots, _: Layout) -> Document:
    if not result.hotspots:
        yield Verdict("No hotspots", ": nothing here has a dependent outside tests, or a pitfall.")
        return
    has_history = result.commits > 1
    history = f"churn in {count(result.commits, 'commit')}, " if has_history else ""
    note = "" if has_history else " There is no history to give churn."
    order = f", the riskiest first, by dependents, {history}missing tests and pitfalls.{note}"
    yield Verdict(count(len(result.hotspots), "hotspot"), order)
    yield from ("", Section(entries=[row(each, _evidence(each, has_history)) for each in result.hotspots]))
    yield from not_shown({"symbol": result.omitted})


def _evidence(hotspot: Hotspot, has_history: bool) -> str:
    steps = hotspot.nearest_test
    facts = [
        f"{count(hotspot.dependents, 'dependent')} in {count(hotspot.files, 'file')}",
        f"file changed {count(hotspot.churn, 'time')}" if has_history else "",
        "no test known" if steps is None else f"nearest test {steps} steps away" if steps > 1 else "",
        f"pitfall {some(hotspot.pitfalls)}" if hotspot.pitfalls else "",
    ]
    return f"{hotspot.score:.1f}: {', '.join(filter(None, facts))}"
