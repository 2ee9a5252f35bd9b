"""What MSBuild's project files say about the sources below them."""

import re
from collections.abc import Iterable

_USING = re.compile(r"<Using\s[^>]*?\bInclude\s*=\s*[\"']([\w.]+)[\"']")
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


def is_application(text: str) -> bool:
    return bool(_APPLICATION.search(text))
