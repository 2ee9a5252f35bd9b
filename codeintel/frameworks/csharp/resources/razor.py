"""Razor's views and pages, and Blazor's components."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.model.paths import folders_up
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.rules import Calls, Description, Files, texts_at
from codeintel.resources.templates.findings import SELF, Provided, Rendering
from codeintel.resources.templates.rules import Naming, Template
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline


def _file_name(name: str) -> str:
    if name.startswith("<"):
        return f"{name[1:-1]}.razor"
    return name.lstrip("~/").removesuffix(".cshtml") + ".cshtml"


_IN_VIEW = Naming(
    "{here}/{name} {here}/../{name} Shared/{name}", "{name}", is_nearest=True, normalise=_file_name
)
_IN_CONTROLLER = _IN_VIEW.but(paths="Views/{owner}/{name} Shared/{owner}/{name} Shared/{name} Views/{name}")
_BY_PATH = _IN_VIEW.but(paths="{here}/{name} {name}", guesses="")
_COMPONENT_USERS = "MapRazorComponents Add Render RenderComponent OpenComponent Show ShowAsync"


def _read(file: SourceFile) -> Outline:
    from codeintel.frameworks.csharp.resources._razor_reader import read_razor

    outline, (folder, name) = read_razor(file.content), posixpath.split(file.path)
    stem, _, extension = name.rpartition(".")
    outline.functions[f"code {file.path}"] = 1
    if extension == "razor":
        outline.types.add((SELF, stem))
    else:
        outline.routes = {_page_route(file.path, path): line for path, line in outline.routes.items()}
    outline.actions = {
        (f"{controller or posixpath.basename(folder)}Controller", action): line
        for (controller, action), line in outline.actions.items()
    }
    return outline


def _page_route(path: str, given: str) -> str:
    if given.startswith(("/", "~/")):
        return given.lstrip("~")
    area = re.search(r"(?:^|/)Areas(/[^/]+)/Pages/", path)
    own = re.sub(r"(/Index)?\.cshtml$", "", "/" + f"/{path}".partition("/Pages/")[2])
    return f"{area[1] if area else ''}{own}/{given}".rstrip("/") or "/"


def _surroundings(file: SourceFile) -> Iterator[Rendering]:
    """The files in its folder and those above that the compiler puts before it."""
    folder, name = posixpath.split(file.path)
    names = ["_Imports.razor"] if name.endswith(".razor") else ["_ViewImports.cshtml"]
    names += ["_ViewStart.cshtml"] * (name.endswith(".cshtml") and not name.startswith("_"))
    for each in folders_up(folder):
        for other in names:
            yield Rendering(file.module, 1, other, (posixpath.join("/", each, other),), is_optional=True)


def _view(call: Expression) -> Iterator[Finding]:
    """Its first argument is the name or the model. With no name, the view is called as the action is."""
    method, arguments = call.owner, call.positional()
    owner = re.sub(
        r"Controller$|^(\w+)ViewComponent$",
        lambda m: f"Components/{m[1]}" if m[1] else "",
        method.parent.name,
    )
    first = call.argument("viewName", 0)
    is_named = len(arguments) > 1 or (first and re.search("(?i)view(name|path)?$", first.name))
    if first and (is_named or first.texts(from_callers=False) not in ([HOLE], [""])):
        names = first.texts()
    elif "/" in owner:
        names = ["Default"]
    else:
        renamed = [name for each in method.decorators("ActionName") for name in texts_at(each, "0")]
        names = renamed or [method.name.removesuffix("Async")]
    for name in names:
        naming = _BY_PATH if name.startswith(("~", "/")) else _IN_CONTROLLER
        yield naming.of(*call.place, name, call.file.path, owner)


def _component(call: Expression) -> Iterator[Rendering]:
    if named := re.search(rf"\b{call.name}<(?:\w+\.)*(\w+)>", call.source):
        yield _BY_PATH.of(*call.place, f"<{named[1]}>", call.file.path)


def _code_behind(file: SourceFile) -> Iterator[Provided]:
    """The methods that run when its page or component does."""
    for each in file.definitions:
        if each.kind == Kind.CLASS or re.match(r"On[A-Z]|Dispose|SetParameters|ShouldRender", each.name):
            yield Provided(each.node, each.line, f"code {file.path.removesuffix('.cs')}", each.node)


DESCRIPTION = Description(
    (
        Files("*.cshtml", Template("csharp", _read, _IN_VIEW)),
        Files("*.razor", Template("csharp", _read, _BY_PATH)),
        Files("*.cshtml *.razor", _surroundings),
        Files("*.cshtml.cs *.razor.cs", _code_behind),
        Calls("View PartialView Partial", _view, receiver=r"(?i)^(|this|base|\w*controller)$"),
        Calls(_COMPONENT_USERS, _component, mentions="Component Bunit bunit Dialog Modal"),
    ),
    files=".cshtml .razor",
)
