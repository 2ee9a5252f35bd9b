"""What a rule says about one place in a file."""

import re
from fnmatch import translate
from functools import lru_cache
from typing import Final

import msgspec

HOLE: Final = "\0"  # in a text, a part that is computed
PATH_HOLE: Final = "\2"  # in a URL, one whose name says that it may be more than one segment


class Finding(msgspec.Struct, tag=True, array_like=True, frozen=True):
    """Subclasses add plain, hashable data. No two may have one name, since that is what is stored."""

    node: int  # the symbol that it belongs to
    line: int


class UseFinding(Finding, frozen=True):
    """One that only uses what others declare, so that a change to it breaks nothing elsewhere."""


class Fault(Finding, frozen=True):
    """The scan of this file failed, so it may use any resource."""

    message: str


def may_be(computed: str, text: str) -> bool:
    """Whether a text with holes could turn out as this one."""
    return _pattern(computed).match(text) is not None


@lru_cache(maxsize=1024)
def _pattern(computed: str) -> re.Pattern[str]:
    """By way of a glob, whose stars don't multiply the time that a near miss takes."""
    return re.compile(translate(re.sub(r"[*?[]", r"[\g<0>]", computed).replace(HOLE, "*")))
