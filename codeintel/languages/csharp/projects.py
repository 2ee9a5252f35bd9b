"""What MSBuild's project files say about the sources below them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from codeintel.languages.conventions import is_product, nearest
from codeintel_graphstore.walks import closure

_USING = re.compile(r"<Using\s[^>]*?\bInclude\s*=\s*[\"']([\w.]+)[\"']")
# By name alone, since a path may hold variables.
_REFERENCE = re.compile(r"<ProjectReference\s[^>]*?\bInclude\s*=\s*[\"'][^\"']*?([\w. -]+\.csproj)")
_LINK = re.compile(r"<(?:Compile\s[^>]*?\bInclude|Import\s[^>]*?\bProject)\s*=\s*[\"']([^\"']+)")
_APPLICATION = re.compile(
    r"<OutputType>\s*(Win)?Exe\b|Sdk\s*=\s*\"Microsoft\.NET\.Sdk\.(Web|Worker|BlazorWebAssembly)",
    re.IGNORECASE,
)
# Settings that are imported are not read, so they may make a package too.
_MAY_BE_PACKED = re.compile(
    r"<(IsPackable|GeneratePackageOnBuild)>\s*true|<(Package(Id|Tags|License|Readme|Icon)|Nuspec|Import\s)",
    re.IGNORECASE,
)


class Projects:
    """A project is known by its folder."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        self._named: dict[str, list[str]] = defaultdict(list)
        for path, text in texts.items():
            folder, _, name = path.rpartition("/")
            if name.endswith(".csproj"):
                self.texts[folder] = self.texts.get(folder, "") + text
                self._named[name].append(folder)
            elif name == "Directory.Build.props":
                self._shared[folder] = text

    def home(self, folder: str) -> str | None:
        return nearest(f"{folder}/", self.texts)

    def implicit_usings(self, folder: str) -> list[str]:
        return _USING.findall(self._settings(folder))

    def referenced(self, *homes: str) -> set[str]:
        """These projects and all whose code they can name."""
        return closure(homes, lambda level: [each for home in level for each in self._references[home]])

    @cached_property
    def linked(self) -> dict[str, list[str]]:
        """The projects of whose files each may compile some, itself included."""
        found = {}
        for home in self.texts:
            paths = _LINK.findall(self._settings(home))
            steps = {step for path in paths for step in re.split(r"[\\/);]", path)} | (
                {""} if paths else set()
            )
            found[home] = [each for each in self.texts if each == home or each.rpartition("/")[2] in steps]
        return found

    @cached_property
    def unpublished(self) -> set[str]:
        """The applications, and the libraries that are only parts of them."""
        applications = {home for home, text in self.texts.items() if _APPLICATION.search(text)}
        products = [home for home in applications if is_product(home)]
        packed = [home for home in self.texts if _MAY_BE_PACKED.search(self._settings(home))]
        return applications | (self.referenced(*products) - self.referenced(*set(packed) - applications))

    @cached_property
    def _references(self) -> dict[str, list[str]]:
        return {
            home: [each for name in _REFERENCE.findall(self._settings(home)) for each in self._named[name]]
            + linked
            for home, linked in self.linked.items()
        }

    def _settings(self, folder: str) -> str:
        home = self.home(folder)
        above = [text for each, text in self._shared.items() if nearest(f"{folder}/", [each]) is not None]
        return "".join([*above, "" if home is None else self.texts[home]])
