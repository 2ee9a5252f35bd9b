"""Files whose change puts no code at risk."""

import re
from typing import Final

from codeintel.languages import is_test_path
from codeintel.languages.traits import CACHE_FOLDERS

# Prose and repository housekeeping. Text further inside a package may be a template or a fixture.
_INERT: Final = (
    r"(?i)^([^/]+\.(md|rst|adoc)|docs?/.*\.(md|mdx|rst|adoc|txt|png|jpe?g|gif|svg)"
    # The fragments of a changelog, as towncrier, scriv, changesets, reno and changie keep them.
    r"|((.*/)?(\.?changelogs?(\.d)?|\.changesets?|news(fragments|\.d)|release-?_?notes)|\.?changes|news)"
    r"/(.*\.(md|mdx|rst|adoc|txt)|(.*/)?[\w+-]+\.(feature|bugfix|doc|removal|misc|added|changed|fixed)(\.\d+)?)"
    r"|(changelogs|\.changes|releasenotes)/(unreleased|fragments|notes)/.*\.ya?ml"
    r"|(\.lessons|\.github|\.vscode|\.idea)/.*|codeintel\.toml|\.coverage(\.[^/]*)?"
    r"|\.(pre-commit-config|readthedocs|codecov)\.ya?ml|\.git-blame-ignore-revs|renovate\.json5?"
    r"|(.*/)?((readme|changelog|changes|licen[cs]e|copying|notice|authors|contributing|codeowners|agents|claude)"
    r"(\.(md|rst|adoc|txt))?|\.git(ignore|keep)|\.editorconfig|\.mailmap))$"
)


def is_inert(path: str) -> bool:
    """Whether only a test that names the file could depend on it."""
    is_cached = not CACHE_FOLDERS.isdisjoint(path.split("/")[:-1])
    return not is_test_path(path) and (is_cached or re.match(_INERT, path) is not None)
