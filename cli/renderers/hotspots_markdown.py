from codeintel.features.overview.hotspots import Hotspots
from codeintel_cli.renderers.ci.markdown import document
from codeintel_cli.renderers.hotspots_text import evidence
from codeintel_cli.renderers.impact_markdown import sites
from codeintel_cli.renderers.rows import short


def render(result: Hotspots) -> str:
    rows = [(f"{h.path}:{h.line}", short(h.id), evidence(h, result.commits > 1)) for h in result.hotspots]
    table = sites("The riskiest first", "Score and evidence", rows, len(rows) + result.omitted)
    return document(["## Hotspots" if rows else "## No hotspots", table])
