"""What a rule says about one place in a file."""

from typing import Final

import msgspec

HOLE: Final = "\0"  # in a text, a part that is computed
PATH_HOLE: Final = "\2"  # in a URL, one whose name says that it may be more than one segment


class Finding(msgspec.Struct, tag=True, array_like=True, frozen=True):
    """Subclasses add plain, hashable data. No two may have one name, since that is what is stored."""

    node: int  # the symbol that it belongs to
    line: int


class Fault(Finding, frozen=True):
    """The scan of this file failed, so it may use any resource."""

    message: str
