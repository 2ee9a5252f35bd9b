"""The page of packages, with the hotspots and dead code in each."""

from typing import Final

from codeintel import Project
from codeintel.overview.packages import PackageMap

from ..pages.document import document

SCRIPTS: Final = ("packages.js", "web.js", "package.js", "map.js")
HOTSPOTS: Final = 100  # more would make every package look hot


def render(result: PackageMap, *, project: Project, paths: list[str]) -> str:
    hotspots, dead = project.hotspots(*paths, limit=HOTSPOTS), project.dead(*paths)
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
