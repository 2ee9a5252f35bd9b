"""Whether a commit says that it fixes a fault, as the risk model counts fixes.

The model's weights were fitted to this test. Found lessons have a finer one of their own.
"""

import re
from typing import Final

_FIX: Final = r"(?i)\b(?:fix(?:e[sd])?|bug-?fix|hotfix)\b(?!-up)"
_COSMETIC: Final = (
    r"(?i)\b(?:typos?|spelling|grammar|docs?|docstrings?|documentation|comments?|lint\w*|style|format(?:ting)?|"
    r"whitespace|flake8|pep ?8|mypy|pyright|ruff|typing|type (?:hints?|annotations?)|annotations?|tests?|ci|"
    r"warnings?|readme|changelog)\b"
)


def is_fix(subject: str) -> bool:
    return bool(re.search(_FIX, subject)) and not re.search(_COSMETIC, subject) and subject[:6] != "Revert"
