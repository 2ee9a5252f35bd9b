"""NuGet."""

import re
from collections.abc import Callable, Iterator

from codeintel.dependencies.ecosystem import (
    Dependency,
    Ecosystem,
    Locked,
    Manifest,
    Role,
    as_utf8_xml,
    line_of,
    string,
)
from codeintel.languages.csharp.projects import Projects
from codeintel.languages.manifests import parsed, parsed_xml, table
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph

_ROLES = {
    "PackageReference": Role.RUNTIME,
    "package": Role.RUNTIME,
    "GlobalPackageReference": Role.TOOL,
    "PackageVersion": Role.PIN,
}
_PLATFORM = re.compile(r"(?i)(System|Microsoft)(\.(Extensions|AspNetCore|NET|Text|IO))?")


class NuGet(Ecosystem):
    family = "csharp"
    # The platform's own packages add methods to namespaces that every project has open.
    loaded = (
        r"^(microsoft|system|runtime)\.|analyzer|runner|adapter|coverlet|generator|native"
        r"|\.(sdk|tools|build)\b|aspnetcore|extensions"
    )
    shares_names = opens_namespaces = True

    def manifest(self, name: str, text: str) -> Manifest:
        project = parsed_xml(as_utf8_xml(text))
        properties = {each.tag: (each.text or "").strip() for each in project.iterfind("PropertyGroup/*")}

        def expanded(value: str) -> str:
            return re.sub(r"\$\((\w+)\)", lambda found: properties.get(found[1], found[0]), value)

        def own(*keys: str) -> str:
            return next((v for key in keys if (v := expanded(properties.get(key, ""))) and "$" not in v), "")

        found = []
        for each in (each for each in project.iter() if each.tag in _ROLES):
            values = {
                key.lower(): value for key, value in [*((e.tag, e.text or "") for e in each), *each.items()]
            }
            if package := values.get("include") or values.get("update") or values.get("id"):
                role = Role.TOOL if values.get("privateassets", "").lower() == "all" else _ROLES[each.tag]
                version = expanded(values.get("versionoverride") or values.get("version", ""))
                found.append(Dependency(package, version, line_of(text, f'{package}"'), role))
        stem = name.removesuffix(".csproj") if name.endswith(".csproj") else ""
        package, version = (
            own("PackageId", "AssemblyName") or stem,
            own("PackageVersion", "Version", "VersionPrefix"),
        )
        return Manifest(package, version, found, (own("RootNamespace") or stem,) if stem else ())

    def lock(self, name: str, text: str) -> Iterator[Locked]:
        for framework in table(parsed(name, text), "dependencies").values():
            for package, each in table(framework).items():
                yield Locked(package, string(table(each).get("resolved")), list(table(each, "dependencies")))

    def names(self, package: str) -> tuple[list[str], list[str]]:
        """An add-on puts its types in the namespaces of what it adds to."""
        parts = package.split(".")
        parents = (".".join(parts[:count]) for count in range(1, len(parts)))
        return [package], [each for each in parents if not _PLATFORM.fullmatch(each)]

    def wildcard_imports(self, graph: Graph, text: Callable[[str], str]) -> dict[int, list[str]]:
        projects, files = Projects(project_texts(graph)), [f for f in graph.files() if f.language == "csharp"]
        folders = {file: file.path.rpartition("/")[0] for file in files}
        homes = {folder: projects.home(folder) for folder in set(folders.values())}
        shared = {home: projects.implicit_usings(home or "") for home in set(homes.values())}
        for file, folder in folders.items():
            shared[homes[folder]] += re.findall(r"global using (?:static )?([\w.]+);", text(file.path))
        return {file.id: shared[homes[folder]] for file, folder in folders.items()}


ECOSYSTEM = NuGet()
