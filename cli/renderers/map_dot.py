from codeintel.features.overview.packages import PackageMap
from codeintel_cli.renderers.diagrams import as_dot, of_packages


def render(result: PackageMap) -> str:
    return as_dot(of_packages(result))
