"""Files whose change puts no code at risk."""

import re
from typing import Final

from codeintel.languages import is_test_path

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
