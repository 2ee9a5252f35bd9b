"""Changes that the graph can't follow, and the tests that they could touch."""

import re
from collections.abc import Iterable
from typing import Final

from codeintel.languages import is_test_path
from codeintel.selection.catalogue import Catalogue, Run
from knowledge.globs import covers

# Prose and repository housekeeping. Text further inside a package may be a template or a fixture.
_INERT: Final = (
    r"(?i)^([^/]+\.(md|rst|adoc)|(docs?|changelog\.d|\.changeset)/.*\.(md|mdx|rst|adoc|txt|png|jpe?g|gif|svg)"
    r"|(\.lessons|\.github|\.vscode|\.idea)/.*|codeintel\.toml|\.coverage(\.[^/]*)?"
    r"|(.*/)?((readme|changelog|changes|licen[cs]e|copying|notice|authors|contributing|codeowners|agents|claude)"
    r"(\.(md|rst|adoc|txt))?|\.git(ignore|keep)|\.editorconfig|\.mailmap|__pycache__/.*|\.pytest_cache/.*))$"
)


def is_inert(path: str) -> bool:
    """Whether only a test that names the file could depend on it."""
    return not is_test_path(path) and re.match(_INERT, path) is not None


def could_touch(catalogue: Catalogue, path: str) -> list[Run]:
    """Data among tests belongs to that tree of tests; anything else may matter to every test."""
    file = catalogue.file(path)
    if file and path in catalogue.by_path:
        return catalogue.by_path[path]
    language = file.language if file else None
    if is_test_path(path):
        return catalogue.nearest_to(_tree_of_tests(path), language)
    return catalogue.under("", language)


def _tree_of_tests(path: str) -> str:
    """The path cut to one step inside its outermost folder of tests."""
    while (folder := path.rpartition("/")[0]) and is_test_path(folder):
        path = folder
    return path


def matching(catalogue: Catalogue, pattern: str) -> list[Run]:
    in_files = [runs for path, runs in catalogue.by_path.items() if covers(pattern.partition("::")[0], path)]
    return [run for runs in in_files for run in runs if "::" not in pattern or covers(pattern, run.id)]


def any_covers(patterns: Iterable[str], name: str) -> bool:
    return any(covers(pattern, name) for pattern in patterns)
