"""What pytest's settings add to the tests that are known by their usual names."""

import re
from fnmatch import fnmatchcase
from typing import Final

from codeintel.languages import is_test_path
from codeintel.languages.python.pytest_settings import FILES

SETTINGS: Final = tuple(FILES)


class Naming:
    def __init__(self, settings: str) -> None:
        """`settings` is INI or TOML; both spell these options alike."""
        self._files = _patterns(settings, "python_files")
        self._classes = _patterns(settings, "python_classes")
        self._functions = _patterns(settings, "python_functions")
        self.is_custom = bool(self._files or self._classes or self._functions)
        self.runs_doctests = "--doctest-modules" in settings

    def is_test_file(self, path: str) -> bool:
        if not self._files:
            return is_test_path(path)
        return any(fnmatchcase(f"/{path}", f"*/{glob}") for glob in self._files if "/" in glob) or any(
            fnmatchcase(path.rpartition("/")[2], glob) for glob in self._files
        )

    def is_unusual(self, path: str, name: str) -> bool:
        """Whether only the settings make a test, or a class of tests, of this name in a test file."""
        if name.startswith(("test", "Test")):
            return not is_test_path(path)
        return _matches(name, self._functions) or _matches(name, self._classes)

    def is_unusual_function(self, name: str) -> bool:
        return not name.startswith("test") and _matches(name, self._functions)


def _patterns(settings: str, option: str) -> list[str]:
    values = re.findall(rf"(?m)^{option}\s*[=:](.*(?:\n[ \t].*)*)", settings)
    return re.findall(r"[\w*?./-]+", re.sub("#.*", "", "\n".join(values)))


def _matches(name: str, patterns: list[str]) -> bool:
    """Each pattern is a prefix or a glob."""
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)
