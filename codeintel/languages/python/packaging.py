"""What a Python project's packaging says: which folders are installable, and what they declare as run."""

import re
from dataclasses import dataclass, field

from codeintel.languages.conventions import Repository
from codeintel.languages.manifests import parsed, strings_in, table
from codeintel.languages.python.package_dirs import MANIFESTS, package_dirs
from codeintel.model.paths import join_path

_OBJECT_REFERENCE = re.compile(r"([A-Za-z_][\w.]*)\s*:\s*([A-Za-z_][\w.]*)")
_SCRIPTS_IN_SETUP = re.compile(r"(console|gui)_scripts")


@dataclass
class Distribution:
    has_scripts: bool = False
    # The `module:object` references of its scripts and plugins. No object means the whole module.
    entry_points: list[tuple[str, str]] = field(default_factory=list)


def distributions(repository: Repository) -> dict[str, Distribution]:
    """By folder."""
    found: dict[str, Distribution] = {}
    for folder, text in repository.project_files("pyproject.toml").items():
        is_run_in_place = any(repository.text(join_path(folder, name)) for name in ("uv.lock", "manage.py"))
        if distribution := _from_pyproject(text, is_run_in_place=is_run_in_place):
            found[folder] = distribution
    configured = repository.project_files("setup.cfg").items()
    setups = [(folder, text) for folder, text in configured if "[metadata]" in text or "[options" in text]
    for path, file in repository.files.items():
        folder, _, name = path.rpartition("/")
        if (
            name == "setup.py"
            and not file.is_test
            and re.search("setuptools|distutils", repository.text(path))
        ):
            setups.append((folder, repository.text(path)))
    for folder, text in setups:
        distribution = found.setdefault(folder, Distribution())
        distribution.has_scripts |= _SCRIPTS_IN_SETUP.search(text) is not None
        distribution.entry_points += _OBJECT_REFERENCE.findall(text)
    for manifest in MANIFESTS:
        for folder, text in repository.project_files(manifest).items():
            if folder in found:
                _add_moved_entry_points(found[folder], package_dirs(manifest, text))
    return found


def _add_moved_entry_points(distribution: Distribution, homes: list[tuple[str, str]]) -> None:
    """Entry points are looked up by path, so name each by its package's real folder too."""
    distribution.entry_points += [
        (
            (join_path("", home).replace("/", ".") + module.removeprefix(package)).strip(".") or "__init__",
            name,
        )
        for module, name in distribution.entry_points
        for package, home in homes
        if f"{module}.".startswith(f"{package}.")
    ]


def _from_pyproject(text: str, *, is_run_in_place: bool) -> Distribution | None:
    try:
        document = parsed("pyproject.toml", text)
    except ValueError:
        # Taking it for a library claims the least.
        return Distribution(False, _OBJECT_REFERENCE.findall(text))
    project, poetry = table(document, "project"), table(document, "tool", "poetry")
    scripts = [*strings_in([project.get("scripts"), project.get("gui-scripts"), poetry.get("scripts")])]
    plugins = [*strings_in([project.get("entry-points"), poetry.get("plugins")])]
    is_packaged = project or poetry or "build-system" in document
    is_never_built = False in (poetry.get("package-mode"), table(document, "tool", "uv").get("package"))
    # To uv, a project that names no build tool is an application.
    says_how = plugins or "build-system" in document or table(document, "tool", "setuptools")
    is_never_built |= is_run_in_place and not (says_how or table(document, "tool", "uv").get("package"))
    if not is_packaged or (is_never_built and not scripts):
        return None
    references = [each.partition("[")[0].replace(" ", "").partition(":") for each in (*scripts, *plugins)]
    return Distribution(bool(scripts), [(module, name) for module, _, name in references])
