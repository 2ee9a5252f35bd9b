"""Rails' views: that of an action or a mailer's method, `render`, partials and layouts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import singularize, underscore

from codeintel.resources.definitions import Defined
from codeintel.resources.files import SourceFile
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Files, arguments_at
from codeintel.resources.templates.findings import Rendering, TemplateFile
from codeintel_graphstore.model import Flag, Kind

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression

_FOLDER = re.compile(
    r"(?:^|/)app/(?:(?:controllers|mailers|models)/(.+?)(?:_controller|(?<=mailer))\.rb|views/(.+)/)"
)
_RESPONDS = re.compile(rb"\b(render|redirect_|head|send_|respond_|template_name)")


def _folder(file: SourceFile) -> list[str]:
    return [found[1] or found[2]] if (found := _FOLDER.search(file.path)) else []


def _folders(class_: Defined) -> list[str]:
    """Where its views are looked for, in turn."""
    return [folder for each in class_.ancestors() for folder in _folder(each.file)]


def _view(place: tuple[int, int], name: str, folders: list[str], mark: str = "", **more: bool) -> Rendering:
    """In any format. `mark` starts the file's name."""
    folder, _, base = name.lstrip("/").rpartition("/")
    file = f"{mark}{base.partition('.')[0]}.{HOLE}"
    paths = tuple(f"views/{each}/{file}" for each in ([folder] if folder else folders))
    # A bare name is looked up for whichever controller is running.
    guesses = (file,) * (not folder and (bool(mark) or not folders))
    return Rendering(
        *place, name if folder or not folders else f"{folders[0]}/{name}", paths, guesses, "", **more
    )


def implicit_view(action: Defined, class_: Defined, name: str) -> Iterator[Rendering]:
    if name.isidentifier() and (folders := _folders(class_)):
        responds = _RESPONDS.search(action.file.data, action.facts.start_byte, action.facts.end_byte)
        is_optional = bool(responds) and action.kind == Kind.METHOD
        yield _view((action.node, action.line), name, folders, is_optional=is_optional)


def _implicit(file: SourceFile) -> Iterator[Rendering]:
    for each in file.definitions if _folder(file) else ():
        if each.kind == Kind.CLASS:
            yield _view((each.node, each.line), f"layouts/{_folder(file)[0]}", [], is_optional=True)
        elif each.kind == Kind.METHOD and not each.facts.flags & Flag.PRIVATE:
            yield from implicit_view(each, each.parent, each.name)


def _named(value: Expression, mark: str = "", folder: str = "") -> Iterator[Rendering]:
    owner = value.owner if value.owner.kind == Kind.CLASS else value.owner.parent
    folders = _folders(owner) if owner.kind == Kind.CLASS else [*_folder(value.file), "application"]
    for name in value.texts() if value.origins() else ():
        if name not in ("true", "false"):
            yield _view(value.place, name, [folder] if folder else folders, mark)


def _render(call: Expression) -> Iterator[Rendering]:
    renderer = call.receiver.source if call.receiver else call.file.path
    mark = "" if re.search("Controller|controllers/|mailers/", renderer) else "_"
    for value in call.positional()[:1]:
        if any(text.strip(HOLE) for text in value.texts(from_callers=False)) or not mark:
            yield from _named(value, mark)
        elif value.name != "new" and value.shape != Shape.ITEMS:  # records, whose class names their partial
            words = [*(underscore(each.name) for each in value.types()), singularize(value.name.lstrip("@"))]
            yield from (_view(call.place, word, [], "_", is_optional=True) for word in words if word)
    for value in arguments_at(call, "template action template_name"):
        yield from _named(value)
    for value in arguments_at(call, "layout"):
        yield from _named(value, mark, "" if mark else "layouts")


def _partials(file: SourceFile) -> Iterator[Rendering]:
    """Many calls besides `render` take this option, those of jbuilder and Turbo among them."""
    for leaf in file.occurrences("partial"):
        pair = leaf.parent
        if pair and pair.type == "pair" and (value := pair.child_by_field_name("value")) and value != leaf:
            yield from _named(file.expression(value), "_")


def _layout(call: Expression) -> Iterator[Rendering]:
    """A symbol names the method that chooses it."""
    for value in call.positional()[:1]:
        methods = call.owner.member(value.texts()[0]) if value.node.type == "simple_symbol" else []
        for name in (
            text for each in [r for m in methods for r in m.results()] or [value] for text in each.texts()
        ):
            if name not in ("true", "false"):
                yield _view(call.place, "layouts/" + name.removeprefix("layouts/"), [])


def _template(file: SourceFile) -> list[TemplateFile]:
    is_read = file.path.endswith((".erb", ".jbuilder", ".rb", ".html"))
    return [TemplateFile(file.module, 1, file.path, problem="" if is_read else "its language is not read")]


DESCRIPTION = Description(
    (
        Files("**/app/views/**", _template),
        Files("**/app/controllers/**/*.rb **/app/**/*mailer.rb", _implicit),
        Files("**/app/**/*.rb *.erb *.jbuilder", _partials, mentions="partial"),
        Calls(
            "render render_to_string",
            _render,
            receiver=r"^$|Controller(\.renderer)?$|^(self|helpers|view\w*)$",
        ),
        Calls("partial!", _render, mentions="partial!"),
        Calls("mail", _render, receiver="^$", mentions="template_name"),
        Calls("layout", _layout, receiver="^$", files="**/app/controllers/ **/app/mailers/"),
    ),
)
