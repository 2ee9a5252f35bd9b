"""Which files a test runner's settings take in. A value that they compute is taken to allow any file."""

import posixpath
import re
from typing import Any, Final, NamedTuple

from codeintel.languages.manifests import strings_in, table
from codeintel.languages.typescript.literals import Computed, Literals, Pattern, searches
from codeintel.model.paths import join_path

# These runners' globs have braces and groups, which those of .gitignore lack.
_GLOB_PIECE: Final = re.compile(r"\*\*/|/\*\*$|[?*+@]?\([^()]*\)|\{[^{}]*\}|\[[^\]]+\]|.")
_WILDCARDS: Final = {"**/": "(?:.*/)?", "/**": "(?:/.*)?", "*": "[^/]*", "?": "[^/]"}


class Keys(NamedTuple):
    """What one runner calls its settings."""

    section: str = ""  # that holds the others
    folder: str = ""  # where it looks, and where its globs start
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    anywhere: bool = False  # a glob may start in any folder


def _is_regex(key: str, value: str) -> bool:
    return isinstance(value, Pattern) or key.endswith(("Regex", "Patterns"))


def _regex_of(glob: str) -> str:
    def piece(found: re.Match[str]) -> str:
        text = found[0]
        if len(text) > 1 and text[-1] in ")}":
            inside = text[:-1].partition("(" if text[-1] == ")" else "{")[2]
            either = "|".join(map(_regex_of, re.split("[,|]", inside)))
            return f"(?:{either})" + (text[0] if text[0] in "?*+" else "")
        return _WILDCARDS.get(text) or (text if len(text) > 1 else re.escape(text))

    return _GLOB_PIECE.sub(piece, glob)


class Suite:
    """One way to start a runner: in a folder, with some options, and so with one file of settings."""

    def __init__(self, folder: str, options: tuple[str, ...], file: str, text: str, keys: Keys) -> None:
        self.folder = folder
        self.options = options
        self._keys = keys
        literals = Literals(text)
        sections = literals.under(keys.section) if keys.section else literals.outermost()
        found = [each for each in sections if isinstance(each, dict)]
        projects = [literals.strings()] if ".workspace." in file else literals.under("projects", "workspace")
        self._projects = [*strings_in([*projects])]
        self.tests_sources = "includeSource" in text
        # Where there are several, we can't tell which holds for a file.
        self.settings: dict[str, Any] = table(found[0]) if len(found) == 1 else {}
        inner = self.settings.get(keys.folder)
        self.names_folder = type(inner) is str
        self._home = join_path(posixpath.dirname(file), str(inner) if self.names_folder else "")

    def takes(self, path: str) -> bool:
        if self._projects:  # each has settings of its own
            return True
        wanted = self._patterns(self._keys.include)
        is_plain = not any(isinstance(each, Computed) or "!" in each for _, each in wanted)
        if wanted and is_plain and not any(self._matches(key, each, path) for key, each in wanted):
            return False
        unwanted = self._patterns(self._keys.exclude)
        if any(each.startswith("!") for _, each in unwanted):
            unwanted = []
        return self.holds(path) and not any(
            each and not isinstance(each, Computed) and self._matches(key, each, path)
            for key, each in unwanted
        )

    def lists(self, folder: str) -> bool:
        """Whether it runs the package in this folder as one of its projects."""
        globs = (re.sub(r"/[^/]*\.config\b[^/]*$", "", each) for each in self._projects)
        return any(glob and self._matches("", glob, folder) for glob in globs)

    def holds(self, path: str) -> bool:
        is_bounded = self.names_folder and self._home and "roots" not in self.settings
        return not is_bounded or path.startswith(f"{self._home}/")

    def _patterns(self, keys: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(key, each) for key in keys for each in strings_in(self.settings.get(key))]

    def _matches(self, key: str, pattern: str, path: str) -> bool:
        if _is_regex(key, pattern):
            home = re.escape(f"/{self._home}".rstrip("/"))
            return bool(searches(pattern.replace("<rootDir>", f"^{home}"), f"/{path}"))
        glob = _regex_of(join_path(pattern.removeprefix("<rootDir>/")))
        is_anchored = not (self._keys.anywhere or pattern.startswith("**"))
        starts = "|".join(re.escape(f"{each}/".lstrip("/")) for each in (self._home, self.folder))
        if "../" in pattern:
            starts, glob = "", _regex_of(join_path(self._home, pattern.removeprefix("<rootDir>/")))
        return bool(searches(f"^(?:{starts if is_anchored else '.*/|'}){glob}(/|$)", path))
