"""Laravel's configuration. A file of the folder `config` gives the keys that start with its name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.resources.forms import children
from codeintel.resources.keys.findings import Key, KeyUse, System
from codeintel.resources.keys.rules import UsesKey, keys_in
from codeintel.resources.rules import Calls, Description, Files, Strings

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_SYSTEM = System("laravel")
_BUILT_IN = r"""(?x) app\.(env|debug|url|asset_url|timezone|(fallback_)?locale|key|cipher|providers|aliases)\b
    | (auth|broadcasting|cache|cors|database|filesystems|hashing|logging|mail|queue|session|view)\."""
_READS = UsesKey(_SYSTEM, "0 key")
_REPOSITORY = r"""(\bConfig|\bconfig\(\)|["']config["'][])]|app(\(\))?->config)\s*$"""
_MENTIONS = "Config:: config() 'config' \"config\" ->config->"


def _keys(file: SourceFile) -> Iterator[Key]:
    """A module's `Config/config.php` goes by the module's name."""
    *_, folder, name = re.split(r"(?:^|/)[Cc]onfig/", file.path.removesuffix(".php"))
    name = folder.rpartition("/")[2].lower() if name == "config" else name.replace("/", ".")
    for statement in (each for each in children(file.root) if each.type == "return_statement"):
        for value in (each for node in children(statement) for each in file.expression(node).origins()):
            # What is not written out, such as a merge of arrays, is one key.
            for key in keys_in(value if value.file is file else file.expression(statement), _SYSTEM, name):
                yield replace(key, is_loaded=re.match(_BUILT_IN, key.name) is not None)


def _indexed(name: Expression) -> Iterator[KeyUse]:
    """As in `$app['config']['mail.from']`."""
    return _READS.member(next(name.around(), name))


DESCRIPTION = Description(
    (
        Files("**/[Cc]onfig/**/*.php !*.blade.php", _keys, mentions="return", in_tests=False),
        Calls("config", _READS, receiver="^$", mentions="config("),
        Calls(
            "get string integer float boolean array collection",
            _READS,
            receiver=_REPOSITORY,
            mentions=_MENTIONS,
        ),
        Calls("has", _READS.but(has_default=True), receiver=_REPOSITORY, mentions=_MENTIONS),
        Calls("set push prepend", _READS.but(writes=True), receiver=_REPOSITORY, mentions=_MENTIONS),
        Strings(rb"""config(?=["'][])]\[)""", _indexed, mentions="config'][ config')["),
    ),
    imports="Illuminate",
    files=calls.TELL_TALES,
)
