"""Environment variables in .NET, and its configuration: `appsettings.json`, `IConfiguration` and options."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.chains import later_uses
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.keys.documents import json_keys
from codeintel.resources.keys.findings import Key, KeyUse, System
from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE, UsesKey, bound_fields
from codeintel.resources.rules import Calls, Description, Files, Reads, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_SECTIONS = ("GetSection", "GetRequiredSection")
_READS = (*_SECTIONS, "GetValue", "GetConnectionString")
_SYSTEM = System("dotnet", is_relaxed=True, separator=":")
_USE = UsesKey(_SYSTEM, "0 key", "1 defaultValue")


def _keys(file: SourceFile) -> Iterator[Key]:
    for name, line in json_keys(file.content):
        yield Key(
            file.module,
            line,
            _SYSTEM,
            name.replace(":", "."),
            is_variant=not file.path.endswith("appsettings.json"),
        )


def _prefixes(section: Expression | None, depth: int = 0) -> list[str]:
    """The paths that a section may have, each with its colon. That of the whole configuration is empty."""
    found: list[str] = []
    for each in section.origins() if section and depth < 6 else ():
        if each.name in _SECTIONS:
            outer = _prefixes(each.receiver, depth + 1)
            found += [f"{start}{name}:" for start in outer for name in texts_at(each, "0", HOLE)]
        elif each.is_given():
            each.inquiry.ask_callers(moves=False)
        if each.name not in _SECTIONS and "section" in each.name.lower():
            found.append(f"{HOLE}:")
    return found or [""]


def _is_read_by_key(section: Expression) -> bool:
    """Whether only parts of it are taken, at once or through a local."""
    taken = [each.outer() for each in later_uses(section) or [section]]
    taken = [each for each in taken if not each or each.name != "Exists"]
    return bool(taken) and all(
        each and (each.name in ("", *_READS) or (each.symbols() and texts_at(each, "0")[0].strip(HOLE)))
        for each in taken
    )


def _reads(site: Expression, use: UsesKey = _USE) -> Iterator[KeyUse]:
    if site.name in _SECTIONS and _is_read_by_key(site):
        return
    if site.name == "GetValue" and not site.type_arguments():  # many classes have one
        use = use.but(is_guess=not (site.receiver and "onfig" in site.receiver.name))
    use = use.but(has_default=site.name == "GetSection")
    for prefix in _prefixes(site.receiver):
        yield from use.but(prefix=prefix + "ConnectionStrings:" * (site.name == "GetConnectionString"))(site)


def _indexed(holder: Expression) -> Iterator[KeyUse]:
    """A variable called `config` may be any map."""
    if (taken := holder.outer()) and taken.shape == Shape.INDEX:
        is_sure = holder.name in _SECTIONS or re.fullmatch("_?[cC]onfiguration", holder.name)
        yield from _reads(taken, _USE.but(is_guess=not is_sure))


def _binds(call: Expression) -> Iterator[KeyUse]:
    """Each property of an options class reads the key of its name."""
    given, receiver = call.argument(0), call.receiver
    if call.name == "BindConfiguration":
        prefixes = [f"{name}:" for name in texts_at(call, "0", HOLE)]
    else:
        prefixes = [each for side in (given, receiver) for each in _prefixes(side) if each]
    classes = given.types() if given and call.name == "Bind" and prefixes else []
    holder: Expression | None = call
    while holder and prefixes and not classes:
        classes = [class_ for each in holder.type_arguments() for class_ in each.types()]
        holder = holder.receiver if holder.name not in ("AddOptions", "Configure", "Get") else None
    for class_ in classes:
        yield from (
            use for prefix in prefixes for use in bound_fields(class_, _SYSTEM, prefix.replace(":", "."))
        )


DESCRIPTION = Description(
    (
        Calls("GetEnvironmentVariable", READS_VARIABLE),
        Calls("SetEnvironmentVariable", SETS_VARIABLE),
        Files("appsettings*.json", _keys),
        Calls(" ".join(_READS), _reads),
        Calls(" ".join(_SECTIONS), _indexed),
        Reads(r"\w*([cC]onfig(uration)?|[sS]ection)(?=\??\[|$)", _indexed, mentions="Configuration"),
        Calls("BindConfiguration Bind Configure Get", _binds, mentions="Section BindConfiguration"),
    )
)
