"""Environment variables in Go: read by name, by the tags of a struct, or from a table of options."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import TYPE_CHECKING

from codeintel.resources.keys.findings import ENVIRONMENT, KeyUse, WholeEnvironment
from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Strings

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_TAG = r'\b(?:env|envconfig):"(\w+)'


def _tagged(tag: Expression) -> Iterator[KeyUse]:
    return READS_VARIABLE.named(tag, re.findall(_TAG, tag.source))


def _whole(call: Expression) -> Iterator[WholeEnvironment]:
    """Most such calls only hand it to another program."""
    around = next(call.around(), None)
    if around and not call.file.is_test and "Env" not in around.source.replace(call.source, ""):
        yield WholeEnvironment(*call.place, dirname(call.file.path))


def _option(name: Expression) -> Iterator[KeyUse]:
    if text := name.constant():
        yield KeyUse(*name.place, ENVIRONMENT, text, folder=dirname(name.file.path))


DESCRIPTION = Description(
    (
        Calls("Getenv LookupEnv", READS_VARIABLE),
        Calls("Setenv Unsetenv", SETS_VARIABLE),
        Calls("BindEnv", READS_VARIABLE.but(name="1:")),
        Strings(_TAG.encode(), _tagged, mentions='env:" envconfig:"'),
        Calls("Environ", _whole, receiver="^os$"),
        Strings(rb'"(?<=\[")[A-Z][A-Z\d_]{2,}"(?=\])', _option, in_tests=False),
    )
)
