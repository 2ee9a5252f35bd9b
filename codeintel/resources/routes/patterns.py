"""Routes that are made by filling in a pattern, as `{controller=Home}/{action=Index}/{id?}` is in ASP.NET."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from codeintel.resources.findings import Finding
from codeintel.resources.routes.findings import Route

if TYPE_CHECKING:
    from codeintel.resources.joining import Join

_PARAMETER: Final = re.compile(r"\{(\w+)(?::[^=?]*)?(?:=(.*)|(\?))?\}")


class Pattern(Finding, frozen=True):
    path: str
    defaults: tuple[tuple[str, str], ...] = ()


class Unrouted(Finding, frozen=True):
    """A route that has a path for each pattern which takes its values."""

    route: Route
    values: tuple[tuple[str, str], ...]  # it is empty for one that the pattern must not ask for
    parameters: tuple[str, ...] = ()


def join(joined: "Join") -> None:
    for pattern in joined.findings(Pattern):
        for each in joined.findings(Unrouted):
            for path in _filled(pattern, each):
                joined.add(replace(each.route, path=path))


def _filled(pattern: Pattern, unrouted: Unrouted) -> Iterator[str]:
    """The whole path, and then each that is left as defaults are dropped from its end."""
    values, defaults = dict(unrouted.values), dict(pattern.defaults)
    segments: list[tuple[str, bool]] = []
    for text in pattern.path.strip("/").split("/"):
        name, default, optional = found.groups() if (found := _PARAMETER.fullmatch(text)) else ("", "", "")
        if name in values:
            if not (value := values.pop(name)):
                return
            segments.append((value, value.lower() == (default or defaults.get(name, "")).lower()))
        elif not optional or name in unrouted.parameters:
            segments.append((text, False))
    if all(value.lower() == defaults.get(name, "").lower() for name, value in values.items()):
        yield "/".join(text for text, _ in segments)
        while segments and segments.pop()[1]:
            yield "/".join(text for text, _ in segments)
