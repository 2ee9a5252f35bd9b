from codeintel.overview.packages import PackageMap

from .diagrams import as_dot, of_packages


def render(result: PackageMap) -> str:
    return as_dot(of_packages(result))
