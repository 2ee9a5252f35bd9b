"""Rails' routes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import singularize

from codeintel.frameworks.ruby.resources._mapper import Mapped, Mapper, Scope, options_of
from codeintel.frameworks.ruby.resources.rails_views import implicit_view
from codeintel.languages.ruby import names
from codeintel.resources.definitions import Defined
from codeintel.resources.files import SourceFile
from codeintel.resources.findings import Finding
from codeintel.resources.handlers.rules import handlers_in
from codeintel.resources.routes.findings import Mount, Route
from codeintel.resources.rules import Description, Files, texts_at
from codeintel.resources.syntax.ruby import BLOCK
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_APPLICATION = "rails"  # the key of its router. An engine's is its class
_DEVISE_PATHS = {"sessions": "sign_in sign_out", "registrations": "sign_up edit cancel /"}


def _routes(file: SourceFile) -> Iterator[Finding]:
    for leaf in file.occurrences("routes"):
        holder = file.expression_named(leaf)
        draw = holder.outer() or holder
        if not holder.receiver or not draw.argument(BLOCK):
            continue
        engine = holder.receiver.source.lstrip(":") if holder.receiver.name == "Engine" else ""
        mapper = Mapper(file)
        mapper.read(draw.argument(BLOCK), Scope())
        yield from _declared(file, mapper.routes, engine)
        for call, scope in mapper.others:
            yield from _mounted(call, scope) if call.name == "mount" else ()
            yield from _devise(file, call, scope) if call.name == "devise_for" else ()


def _declared(file: SourceFile, routes: list[Mapped], engine: str) -> Iterator[Finding]:
    # A name stands for a path, so it serves each of the path's methods. One that is taken is not made again.
    named: dict[str, list[str]] = defaultdict(list)
    taken = {""}
    for each in routes:
        if each.is_name_given or each.name not in taken:
            named[_paths(each.path)[0]].append(each.name)
            taken.add(each.name)
    for each in routes:
        classes = _controllers(file, each.controller, engine)
        actions = [action for class_ in classes for action in _actions(class_, each.action)]
        handlers = tuple(handler.node for handler in (*actions, *classes))
        # Without a controller it is a redirect or a Rack application.
        own, spans = ((), ()) if each.controller else handlers_in(value for _, value in each.call.parts())
        for path in (variants := _paths(each.path)):
            for name in named[variants[0]] or [""]:
                routers, methods = ((engine or _APPLICATION,),), tuple(each.methods)
                yield Route(
                    *each.call.place, routers, methods, path, handlers + own, spans, name, is_ordered=True
                )
        for class_ in classes:  # an action needs no method if it has a template
            yield from implicit_view(next(iter(actions), class_), class_, each.action)


def _paths(path: str) -> list[str]:
    """With and without each part in parentheses. The first has them all."""
    path = path.replace("(.:format)", "").replace(".:format", ".{format}")
    optional = re.search(r"\(([^()]*)\)", path)
    if optional and path.count("(") < 6:
        before, after = path[: optional.start()], path[optional.end() :]
        return list(dict.fromkeys(_paths(before + optional[1] + after) + _paths(before + after)))
    return [re.sub("/+", "/", f"/{path}").rstrip("/") or "/"]


def _controllers(file: SourceFile, controller: str, engine: str = "") -> list[Defined]:
    if not controller:
        return []
    words = [*engine.split("::")[:-1], *f"{controller}_controller".split("/")]
    provided = file.provided(names.CONSTANT + ".".join(map(names.camel_case, words)))
    # Its file's name serves where the application spells a word its own way, as `API`.
    return provided or [
        each
        for module in file.imported(f"../app/controllers/{controller}_controller")
        for each in module.file.definitions
        if each.kind == Kind.CLASS and names.squeezed(each.name) == names.squeezed(words[-1])
    ]


def _actions(controller: Defined, action: str) -> list[Defined]:
    """One that is computed, or is a parameter of the path, may be any."""
    if action.isidentifier():
        return controller.member(action)
    return [each for each in controller.own_members() if each.kind == Kind.METHOD]


def _mounted(call: Expression, scope: Scope) -> Iterator[Finding]:
    """An engine of the repository's, or any Rack application."""
    for key, value in call.parts()[:1]:
        app = (
            call.at(call.form.parts[0][0])
            if key and not isinstance(call.form.parts[0][0], str | None)
            else value
        )
        path = _paths(f"{scope.path}/{(value.texts() if key else texts_at(call, 'at'))[0]}")[0]
        if app.name == "Engine" and app.symbols():
            yield Mount(*call.place, ((app.source.lstrip(":"),),), ((_APPLICATION,),), path)
        elif path != "/":
            handlers = tuple(
                each.node for class_ in app.symbols() for each in (class_, *class_.member("call"))
            )
            yield Route(*call.place, ((_APPLICATION,),), (), f"{path}/*", handlers)


def _devise(file: SourceFile, call: Expression, scope: Scope) -> Iterator[Route]:
    """Its routes to the application's own controllers. Each may run any of their methods."""
    word, options = texts_at(call, "0")[0], options_of(call)
    one, base = singularize(word), f"{scope.path}/{''.join(options.get('path', [word]))}"
    for kind, given in (
        entry for each in call.parts() if each[0] == "controllers" for entry in each[1].entries()
    ):
        part = singularize(kind or "")
        classes = _controllers(file, given.texts()[0])
        handlers = tuple(each.node for class_ in classes for each in (class_, *_actions(class_, "")))
        ends = _DEVISE_PATHS.get(kind or "", "auth/*" if "omniauth" in part else f"{part}/*").split()
        for path in (_paths(f"{base}/{end}")[0] for end in ends):
            for prefix in ("", "new_", "edit_", "destroy_"):
                yield Route(*call.place, ((_APPLICATION,),), (), path, handlers, name=f"{prefix}{one}_{part}")


DESCRIPTION = Description(
    (Files("**/config/routes.rb **/config/routes/**/*.rb", _routes),), files="/config/routes.rb"
)
