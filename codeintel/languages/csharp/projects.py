"""What MSBuild's project files say about the sources below them."""

import re
from collections.abc import Iterable

_USING = re.compile(r"<Using\s[^>]*?\bInclude\s*=\s*[\"']([\w.]+)[\"']")
_REFERENCE = re.compile(r"<ProjectReference\s[^>]*?\bInclude\s*=\s*[\"'][^\"']*?([\w. -]+\.csproj)")
_LINK = re.compile(r"<(?:Compile\s[^>]*?\bInclude|Import\s[^>]*?\bProject)\s*=\s*[\"']([^\"']+)")
_APPLICATION = re.compile(
    r"<OutputType>\s*(Win)?Exe\b|Sdk\s*=\s*\"Microsoft\.NET\.Sdk\.(Web|Worker|BlazorWebAssembly)",
    re.IGNORECASE,
)


def by_folder(texts: Iterable[tuple[str, str]], suffix: str) -> dict[str, str]:
    """The text of the project files with that ending, joined for each folder."""
    found: dict[str, str] = {}
    for path, text in texts:
        if path.endswith(suffix):
            folder = path.rpartition("/")[0]
            found[folder] = found.get(folder, "") + text
    return found


def implicit_usings(text: str) -> list[str]:
    return _USING.findall(text)


def referenced_files(text: str) -> list[str]:
    """By name alone, since their paths may hold variables."""
    return _REFERENCE.findall(text)


def linked_folders(text: str) -> set[str]:
    """The names of the folders on the way to the files that it takes in."""
    return {step for path in _LINK.findall(text) for step in re.split(r"[\\/);]", path)}


def is_application(text: str) -> bool:
    return bool(_APPLICATION.search(text))
