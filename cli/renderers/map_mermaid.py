from codeintel.overview.packages import PackageMap

from .diagrams import as_mermaid, of_packages


def render(result: PackageMap) -> str:
    return as_mermaid(of_packages(result))
