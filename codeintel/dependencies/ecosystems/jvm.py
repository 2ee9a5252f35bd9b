"""Maven and Gradle."""

import re
from collections.abc import Callable, Iterator, Mapping

from codeintel.dependencies.ecosystem import (
    Dependency,
    Ecosystem,
    Locked,
    Manifest,
    Role,
    as_utf8_xml,
    line_at,
    line_of,
    string,
)
from codeintel.languages.java.gradle import without_comments
from codeintel.languages.manifests import parsed, parsed_xml, strings_in, table
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Mark, file_of

_SCOPES = {"test": Role.DEVELOPMENT, "runtime": Role.TOOL, "provided": Role.PEER, "import": Role.PIN}
_IN_SCRIPT = re.compile(
    r"""(\w+)["']?[ \t(]+(?:(\w*[pP]latform)\s*\(\s*)?(?:group\s*[:=]\s*)?["']([\w.-]+)"""
    r"""(?::|["']\s*,\s*name\s*[:=]\s*["'])([\w.-]+)"""
    r"""(?:(?::|["']\s*,\s*version\s*[:=]\s*["']?)([^"'\s)]+)|["'])"""
)
_CONFIGURATION = re.compile(r"(?i)implementation|api$|compile|runtime|processor|kapt|ksp|classpath|platform")
_PLUGIN = re.compile(r"""\bid[ (]+["']([\w.-]+)["')]+ version[ (]+["']([^"']+)""")
_FILLERS = ("starter", "api", "java", "jvm", "android", "ktx", "kotlin", "library")
_VARIABLE = re.compile(r"""(?m)([\w.]+)["')\]]*[ \t]*=[ \t]*["']([^"'\n]*)["']""")


class Jvm(Ecosystem):
    family = "jvm"
    loaded = (
        r"starter|runtime|driver|jdbc|connector|engine|plugin|processor|compiler|provider|agent|\bimpl|bom$|devtools"
        r"|webjars|logback|log4j|slf4j|postgres|mysql|mariadb|\bh2|hsqldb|sqlite|derby|liquibase|flyway|jaxb|imageio"
    )
    opens_namespaces = True

    def manifest(self, name: str, text: str) -> Manifest:
        if name == "pom.xml":
            return _pom(text)
        if name.endswith(".toml"):
            return Manifest("", "", list(_catalogue(text)))
        if name == "gradle.properties":
            values = dict(re.findall(r"(?m)^\s*([\w.]+)\s*=\s*(\S+)", text))
            return Manifest("", values.get("version") or values.get("VERSION_NAME", ""), [])
        return _script(without_comments(text))

    def lock(self, name: str, text: str) -> Iterator[Locked]:
        return (Locked(*each) for each in re.findall(r"(?m)^([\w.-]+:[\w.-]+):([^=\n]+)=", text))

    def names(self, package: str) -> tuple[list[str], list[str]]:
        """Mostly its group, or that group's parent, and then the words that its artifact adds."""
        group, _, artifact = package.partition(":")
        if not artifact:  # one of Gradle's plug-ins
            return [], []
        words = [word for word in re.split(r"[-._]", artifact) if word not in _FILLERS] or [artifact]
        own = [word for word in words if f".{word}" not in f".{group}"]
        parent, _, last = group.rpartition(".")
        bases = [group, parent] if "." in parent and own else [group]
        usual = [".".join([base, *own]) for base in bases]
        shorter = [".".join([base, *own[:count]]) for base in bases for count in range(1, len(own))]
        if group.startswith("commons-"):  # Apache's, from before groups were domains
            usual.append(f"org.apache.{group.replace('-', '.')}")
        if group == "org.apache.commons":  # its libraries have nothing to do with each other
            return usual, [f"{group}.{word.rstrip('0123456789')}" for word in own[:1]]
        below = [f"{bases[-1]}.*.{word}" for word in own[-1:]]
        return usual, [group, last, *shorter, *below, f"*.{''.join(words)}", f"*.{'.'.join(words[:2])}"]

    def wildcard_imports(self, graph: Graph, text: Callable[[str], str]) -> dict[int, list[str]]:
        opened: dict[int, list[str]] = {}
        for mark in graph.marks(Mark.OPENED):
            opened.setdefault(file_of(mark.node), []).append(mark.text)
        return opened


def _expanded(value: str, variables: Mapping[str, str]) -> str:
    for _ in range(3):  # one variable may be set from another
        value = re.sub(r"\$\{?([\w.-]+)\}?", lambda found: variables.get(found[1], found[0]), value)
    return value


def _pom(text: str) -> Manifest:
    project = parsed_xml(as_utf8_xml(text))
    variables = {each.tag: (each.text or "").strip() for each in project.iterfind(".//properties/*")}
    for key in ("groupId", "artifactId", "version"):
        variables[f"project.{key}"] = (project.findtext(key) or project.findtext(f"parent/{key}", "")).strip()
    places = {"parent": Role.TOOL, "dependencyManagement/*/dependency": Role.PIN}
    places |= {"dependencies/dependency": "", "profiles/*/dependencies/dependency": ""}
    found = []
    for place, role in (
        places | dict.fromkeys((".//plugins/plugin", ".//plugin//dependency"), Role.TOOL)
    ).items():
        for each in project.iterfind(place):
            written = [each.findtext(key, "").strip() for key in ("groupId", "artifactId", "version")]
            group, artifact, version = (_expanded(value, variables) for value in written)
            name = f"{group or 'org.apache.maven.plugins'}:{artifact}"
            line = line_of(text, each.tag, f"{written[1]}</artifactId")
            found.append(
                Dependency(name, version, line, role or _SCOPES.get(each.findtext("scope", ""), Role.RUNTIME))
            )
    name = _expanded("${project.groupId}:${project.artifactId}", variables)
    version = _expanded("${project.version}", variables)
    return Manifest(name, "" if "$" in version else version, found)


def _script(text: str) -> Manifest:
    variables = {name.removeprefix("ext."): value for name, value in _VARIABLE.findall(text)}
    found = []
    for each in _IN_SCRIPT.finditer(text):
        configuration = f"{each[1]} {each[2]}" if each[2] else each[1]
        if _CONFIGURATION.search(configuration):
            version = _expanded(each[5] or "", variables)
            found.append(
                Dependency(f"{each[3]}:{each[4]}", version, line_at(text, each.start()), _role(configuration))
            )
    for each in _PLUGIN.finditer(text):
        found.append(
            Dependency(each[1], _expanded(each[2], variables), line_at(text, each.start()), Role.TOOL)
        )
    own = dict(
        re.findall(r"""(?m)^\s{0,4}(group|version|rootProject\.name)\s*=?\s*["']([^"'$\n]+)["']""", text)
    )
    return Manifest(
        own.get("rootProject.name", ""),
        own.get("version", ""),
        found,
        tuple(filter(None, [own.get("group")])),
    )


def _role(configuration: str) -> str:
    if "platform" in configuration.lower():
        return Role.PIN
    if re.search(r"(?i)runtime|processor|kapt|ksp|classpath", configuration):
        return Role.TOOL
    return Role.DEVELOPMENT if "test" in configuration.lower() else Role.RUNTIME


def _catalogue(text: str) -> Iterator[Dependency]:
    data = parsed("libs.versions.toml", text)
    for section, role, parts_of_name in (("libraries", Role.RUNTIME, 2), ("plugins", Role.TOOL, 1)):
        for key, value in table(data, section).items():
            details = table(value)
            written = strings_in(
                [string(value) or None, *map(details.get, ("module", "id", "group", "name"))]
            )
            parts = ":".join(written).split(":")
            shared = table(data, "versions").get(string(table(details, "version").get("ref")))
            version = next(strings_in([*parts[parts_of_name:], shared, details.get("version")]), "")
            yield Dependency(
                ":".join(parts[:parts_of_name]), version, line_of(text, f"[{section}]", key), role
            )


ECOSYSTEM = Jvm()
