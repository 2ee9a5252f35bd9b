"""Reading pytest's settings."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from posixpath import basename
from typing import Final

from codeintel.languages.manifests import parsed, strings_in, table
from codeintel.model.paths import folders_up, join_path

OWN_FILES: Final = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
# In the order in which pytest tries them, each with its section.
FILES: Final = {
    **dict.fromkeys(OWN_FILES, "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
_NOT_SEARCHED: Final = "*.egg .* _darcs build CVS dist node_modules venv {arch}"
_COLLECT_IGNORE: Final = re.compile(
    r"(?m)^collect_ignore(?:_glob)?(?: *\+?= *|\.\w+)[\[(]([^\[\]()]*)[\])]+ *$"
)

Options = dict[str, list[str]]


def options_in(name: str, text: str) -> Options | None:
    """The words of each option; None if pytest would pass over the file."""
    section = FILES[name]
    if f"[{section}" not in text:
        return None
    values = {}
    if name.endswith(".toml"):
        with suppress(ValueError):
            values = table(parsed(name, text), *section.split("."))
        values = table(values, "ini_options") or values
    elif found := re.search(rf"(?ms)^\[{section}\](.*?)(?=^\[|\Z)", re.sub(r"(?m)^\s*[#;].*", "", text)):
        values = dict(re.findall(r"(?m)^(\w+)[ \t]*[=:](.*(?:\n+[ \t].*)*)", found[1]))
    return {
        key: [word for each in strings_in(value) for word in _words(each)] for key, value in values.items()
    }


def _words(text: str) -> list[str]:
    """As a shell would split it."""
    return [re.sub("[\"']", "", word) for word in re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", text)]


def is_left_out(path: str, home: str, options: Options) -> bool:
    """Whether a run with the settings in the folder `home` passes over a file. Naming it would run it."""
    words = [part for word in options.get("addopts", ()) for part in word.split("=", 1)]
    given = [(flag, join_path(home, value)) for flag, value in pairwise(words)]
    paths, patterns = ([v for flag, v in given if flag == each] for each in ("--ignore", "--ignore-glob"))
    # The search starts at these, whatever they are called.
    starts = [home, *(join_path(home, each) for each in options.get("testpaths", ()))]
    searched = list(takewhile(lambda each: not _matches(each, starts), folders_up(path)))
    skipped = options.get("norecursedirs", _NOT_SEARCHED.split())
    return any(each in paths or _matches(each, patterns) for each in searched) or any(
        fnmatchcase(f"/{folder}", f"*/{pattern}")
        if "/" in pattern
        else fnmatchcase(basename(folder), pattern)
        for folder in searched[1:]
        for pattern in skipped
    )


def is_ignored_by_conftest(path: str, folder: str, conftest: str) -> bool:
    """What is added under a condition may well run."""
    return any(
        _matches(each, [join_path(folder, entry) for entry in re.findall(r"""["']([^"']+)["']""", listed)])
        for listed in _COLLECT_IGNORE.findall(re.sub("#.*", "", conftest) if "collect_ig" in conftest else "")
        for each in folders_up(path)
    )


def _matches(path: str, patterns: list[str]) -> bool:
    """To pytest, `*` matches slashes too."""
    return any(fnmatchcase(path, pattern) for pattern in patterns)
