"""The wrappers that users describe in their settings, as rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from codeintel.model.settings import Wrapper
from codeintel.resources.data.findings import Action, Query, Step
from codeintel.resources.data.rules import column_use, sql_string, step
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.keys.findings import ANY_SYSTEM, ENVIRONMENT, Key, KeyUse, System
from codeintel.resources.keys.rules import UsesKey
from codeintel.resources.messages.findings import Handler, Sending
from codeintel.resources.messages.rules import HandlesName
from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import Requests
from codeintel.resources.routes.findings import Request, Route
from codeintel.resources.routes.rules import Declares
from codeintel.resources.rules import Calls, Files, Rule, Stated, arguments_at, texts_at
from codeintel.resources.templates.findings import Rendering
from codeintel.resources.templates.rules import Naming, is_template

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

_TEMPLATES: Final = "*.htm *html *.jinja* *.j2 *tmpl *.tpl *.txt *.md *.xml *.eml *.svg"
_USES: Final = {
    "route": Request,
    "sql": Query,
    "table": Query,
    "template": Rendering,
    "env": KeyUse,
    "setting": KeyUse,
    "message": Sending,
}
_PROVIDES: Final = {
    "route": Route,
    "sql": Query,
    "table": Step,
    "env": Key,
    "setting": Key,
    "message": Handler,
}


def rules_for(wrapper: Wrapper) -> Iterator[Rule]:
    name = _words(wrapper.call)[-1]
    yield Calls(re.escape(name), _Described(wrapper), mentions=name)
    if wrapper.uses == "template":
        yield Files(_TEMPLATES, is_template)  # their language may be one that no description reads


def _words(name: str) -> list[str]:
    return re.findall(r"[\w$]+[?!]?", name)


class _Described(Stated, frozen=True):
    wrapper: Wrapper

    def __call__(self, call: Expression) -> Iterator[Finding]:
        wanted = _words(self.wrapper.call)
        written = f"{call.receiver.source[-200:] if call.receiver else ''}.{call.name}"
        is_named = any(_words(each)[-len(wanted) :] == wanted for each in (written, *call.library()))
        if is_named or any(map(self._is_wrapper, call.symbols())):
            yield from self._uses(call) if self.wrapper.uses else self._provides(call)

    def replaces(self, finding: Finding, owner: Defined) -> bool:
        kind = _USES[self.wrapper.uses] if self.wrapper.uses else _PROVIDES[self.wrapper.provides or ""]
        return (
            isinstance(finding, kind)
            and owner.name == _words(self.wrapper.call)[-1]
            and self._is_wrapper(owner)
        )

    def _is_wrapper(self, function: Defined) -> bool:
        """Whether its path and its name hold the words of `call`, in order."""
        own = iter(_words(f"{function.file.path} {function.facts.qualname}"))
        return all(word in own for word in _words(self.wrapper.call))

    def _uses(self, call: Expression) -> Iterator[Finding]:
        kind, where, prefix = self.wrapper.uses, str(self.wrapper.argument), self.wrapper.prefix
        if kind == "route":
            for each in Requests(where, takes_words=True)(call):
                url = paths.joined(prefix, each.url) if prefix else each.url
                yield replace(each, url=url, methods=self._methods() or each.methods)
        elif kind == "sql":
            yield from self._statements(call)
        elif kind in ("env", "setting"):
            # Its other arguments may hold a default.
            use = UsesKey(self._system(), prefix=prefix, has_default=len(call.parts()) > 1)
            yield from use.named(call, texts_at(call, where, HOLE))
        else:
            for name in (prefix + each for each in texts_at(call, where, HOLE)):
                if kind == "template":
                    yield Naming("{name}", "{name}.\0").of(*call.place, name, call.file.path)
                else:
                    yield (
                        column_use(call, name)
                        if kind == "table"
                        else Sending(*call.place, name, needs_handler=True)
                    )

    def _provides(self, call: Expression) -> Iterator[Finding]:
        kind, where, prefix = self.wrapper.provides, str(self.wrapper.argument), self.wrapper.prefix
        after = int(where) + 1 if where.isdigit() else 0
        handlers = f"{after}: handler" if self.wrapper.handler is None else str(self.wrapper.handler)
        if kind == "route":
            for route in Declares(where, handlers)(call):
                yield replace(
                    route, path=paths.joined(prefix, route.path), methods=self._methods() or route.methods
                )
        elif kind == "message":
            yield from (replace(each, name=prefix + each.name) for each in HandlesName(where, handlers)(call))
        elif kind == "sql":
            yield from self._statements(call)
        else:
            for name in (prefix + each for each in texts_at(call, where) if each and HOLE not in each):
                if kind == "table":
                    yield from step(call, Action.CREATE, name)
                else:
                    yield Key(*call.place, self._system(), name, call.node.end_point[0] + 1)

    def _statements(self, call: Expression) -> Iterator[Finding]:
        return (each for text in arguments_at(call, str(self.wrapper.argument)) for each in sql_string(text))

    def _methods(self) -> tuple[str, ...]:
        return tuple(self.wrapper.method.upper().split())

    def _system(self) -> System:
        return ENVIRONMENT if "env" in (self.wrapper.uses, self.wrapper.provides) else ANY_SYSTEM
