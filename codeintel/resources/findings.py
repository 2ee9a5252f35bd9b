"""What a rule says about one place in a file."""

import re
from typing import Final

import msgspec

HOLE: Final = "\0"  # in a text, a part that is computed
PATH_HOLE: Final = "\2"  # in a URL, one whose name says that it may be more than one segment
_MAX_HOLES: Final = 4  # each multiplies the time that a near miss takes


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
    pieces = computed.split(HOLE, _MAX_HOLES)
    return re.fullmatch(".*".join(map(re.escape, pieces)), text) is not None
