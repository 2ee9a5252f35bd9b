from codeintel.features.overview.packages import PackageMap
from codeintel_cli.renderers.diagrams import as_mermaid, of_packages


def render(result: PackageMap) -> str:
    return as_mermaid(of_packages(result))
