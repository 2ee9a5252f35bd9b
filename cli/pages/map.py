"""The page of packages, with the hotspots and dead code in each."""

from typing import Final

from codeintel import Project
from codeintel.features.overview.packages import PackageMap
from codeintel_cli.pages.document import document

SCRIPTS: Final = ("packages.js", "dependencies.js", "package.js", "map.js")
# Every symbol with a dependent has a score. Only the top few count, or every package would look hot.
HOT_SHARE: Final = 0.02
MIN_HOTSPOTS: Final = 10
MAX_HOTSPOTS: Final = 100


def render(result: PackageMap, *, project: Project, paths: list[str]) -> str:
    hot = round(HOT_SHARE * sum(package.symbols for package in result.packages))
    limit = min(max(hot, MIN_HOTSPOTS), MAX_HOTSPOTS)
    hotspots, dead = project.hotspots(*paths, limit=limit), project.dead(*paths)
    data = {
        **vars(result),
        "repository": project.root.name,
        "only": paths,
        "hotspots": hotspots.hotspots,
        "commits": hotspots.commits,
        "dead": dead.dead,
        "uncertain": dead.uncertain,
        "baselined": dead.baselined,
    }
    return document(f"Map of {project.root.name}", data, SCRIPTS)
