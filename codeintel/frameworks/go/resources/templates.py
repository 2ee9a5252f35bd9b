"""The templates of Go's standard library, and the frameworks and helpers that render them by name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Files
from codeintel.resources.templates.findings import FRAGMENT, SELF, Provided
from codeintel.resources.templates.rules import Naming, Template, given, gives, provided

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline

_EXTENSIONS = ("html", "tmpl", "gohtml", "gotmpl", "tpl", "txt")
_BY_PATH = Naming("{here}/{name} {name}", is_nearest=True)
_BY_NAME = Naming(
    " ".join([FRAGMENT + "{name}", "{name}", *(f"{{name}}.{each}" for each in _EXTENSIONS)]), is_nearest=True
)
_NAME = re.compile(r"(?i)name|te?mpl|tpl|view|page")


def _read(file: SourceFile) -> Outline:
    from codeintel.frameworks.go.resources._template_reader import read_go

    return read_go(file.content)


def _parses(call: Expression) -> Iterator[Finding]:
    for argument in call.positional()[call.name == "ParseFS" :]:
        for text in (text for each in argument.each() for text in each.texts()):
            pattern = re.sub(r"(\*|\?|\[.*?\])+", HOLE, text)
            yield _BY_PATH.of(*call.place, re.sub(r"^(\.+/)+", "", pattern), call.file.path)


def _renders(call: Expression) -> Iterator[Finding]:
    """The name may come after a writer or a status, and the data follows it."""
    arguments = call.positional()
    for at, argument in enumerate(arguments[:3]):
        is_spelled = any(
            re.match(rf"[{HOLE}/]*[a-zA-Z_]", text) for text in argument.texts(from_callers=False)
        )
        is_name = at == 1 if call.name == "ExecuteTemplate" else is_spelled or _NAME.search(argument.source)
        if is_name and not argument.types():
            names = [name for name in argument.texts() if name and " " not in name]
            # Only the library's call is sure to be about templates.
            is_sure = call.name == "ExecuteTemplate"
            for name in names:
                yield _BY_NAME.of(*call.place, name, call.file.path, optional=not is_sure and HOLE in name)
            yield from (each for data in arguments[at + 1 : at + 2] for each in _data(data, call))
            return


def _data(data: Expression, call: Expression) -> Iterator[Finding]:
    return given([(SELF, data), *data.entries()], *call.place)


def _executes(call: Expression) -> Iterator[Finding]:
    return (each for data in call.positional()[1:] for each in _data(data, call))


def _function_maps(file: SourceFile) -> Iterator[Provided]:
    for leaf in file.occurrences(re.compile(rb"FuncMap\b")):
        if (named := file.named_by(leaf)) and file.form(named).shape == Shape.ITEMS:
            yield from provided("function", file.expression(named).entries())


def _adds_functions(call: Expression) -> Iterator[Provided]:
    return provided("function", (entry for each in call.positional() for entry in each.entries()))


DESCRIPTION = Description(
    (
        Files(" ".join(f"*.{each}" for each in _EXTENSIONS), Template("go", _read, _BY_NAME)),
        Calls("ParseFiles ParseGlob ParseFS LoadHTMLFiles LoadHTMLGlob", _parses),
        Calls(r"ExecuteTemplate HTML [rR]ender\w*", _renders),
        Calls("Execute", _executes, mentions="/template"),
        Calls("Set", gives, mentions="Render("),
        Files("*.go", _function_maps, mentions="FuncMap"),
        Calls("Funcs SetFuncMap", _adds_functions),
    ),
    imports="html/template text/template github.com/gin-gonic/gin github.com/gofiber/template",
)
