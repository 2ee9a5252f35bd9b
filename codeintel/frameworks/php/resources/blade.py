"""Blade's templates and components, and what renders them. PHP's reader links the code that they hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from inflection import underscore

from codeintel.frameworks.php.resources import _calls as calls
from codeintel.resources.chains import earlier_calls
from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Classes, Description, Files, Strings, arguments_at
from codeintel.resources.templates.findings import Provided, Rendering
from codeintel.resources.templates.outline import Outline, blank, line_finder
from codeintel.resources.templates.rules import Naming, Template

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile


def _path(name: str) -> str:
    """A package's view, such as `mail::button`, is here only if the application overrides it."""
    package, _, name = name.replace(".", "/").rpartition("::")
    return f"vendor/{package}{HOLE}/{name}" if package else name


_VIEWS = Naming("views/{name}.blade.php views/{name}.php", "{name}.blade.php", normalise=_path)
_OF_MODULE = _VIEWS.but(is_nearest=True, normalise=lambda name: _path(name.partition("::")[2]))
_COMPONENTS = Naming(
    """views/components/{name}.blade.php components/{name}/index.blade.php
       components/{name}/{base}.blade.php""",
    "{name}.blade.php {name}/index.blade.php",
    normalise=_path,
)
_ECHO = re.compile(r"\{\{--(?:.*?--\}\}|.*)|\{\{(?:.*?\}\}|.*)|\{!!(?:.*?!!\}|.*)", re.DOTALL)
_TAG = re.compile(r"""<(x[-:]|livewire:)(?!slot\b)([\w.:-]+)|@livewire\(\s*["']([\w.:-]+)["']""")
_DIRECTIVES = "extends(First)? include(If|First|When|Unless)? component(First)? each"
_NAMES_AT = {"includeWhen": "1", "includeUnless": "1", "each": "0 3"}
_FACTORY = r"(\bView|\bview\(\)|(?i:view(factory)?))$"


def _read(file: SourceFile) -> Outline:
    outline, markup = Outline(), _ECHO.sub(lambda echo: blank(echo[0]), file.content)
    line_at = line_finder(markup)
    for tag in _TAG.finditer(markup):
        name, line = tag[2] or tag[3], line_at(tag.start())
        is_blade = tag[0].startswith("<x")
        outline.functions.setdefault(f"{'component' if is_blade else 'livewire'} {name}", line)
        path = re.sub(r"-?\b(\w)", lambda start: start[1].upper(), name).replace(".", "/")
        if is_blade and not file.imported(f"app/View/Components/{path}.php"):
            outline.includes.setdefault(HOLE if name == "dynamic-component" else name, line)
        elif not is_blade:  # it may be a single file
            outline.optional.setdefault(f"livewire.{name}", line)
    outline.link_markup(markup)
    # A form is sent as a POST whatever its `@method`.
    outline.links = {
        (method.replace("POST", ""), path): line for (method, path), line in outline.links.items()
    }
    return outline


def _named(call: Expression, where: str, *, optional: bool = False) -> Iterator[Rendering]:
    for names in (each for at in where.split() for each in arguments_at(call, at)):
        # Mail may be given `['html' => ..., 'text' => ...]`.
        values = [value for _, value in names.entries()] or [names]
        for name in (text for each in values if each.shape != Shape.NOTHING for text in each.texts() if text):
            is_optional = HOLE not in name and (optional or len(values) > 1 or "::" in name)
            for naming in (_VIEWS, _OF_MODULE) if "::" in name else (_VIEWS,):
                yield naming.of(*call.place, name, call.file.path, optional=is_optional)


def _directive(call: Expression) -> Iterator[Rendering]:
    if call.file.data[: call.node.start_byte].endswith(b"@"):
        yield from _named(call, _NAMES_AT.get(call.name, "0"), optional=call.name == "includeIf")


def _renders(call: Expression) -> Iterator[Rendering]:
    """Many other things have methods of these names, so a method must be given some of a name."""
    start = earlier_calls(call)[1]
    if not call.known_symbols():
        found = _named(call, "1 view" if start and start.name == "Route" else "0 view")
        is_sure = not call.receiver or re.search(
            rf"{_FACTORY}|response\(\)|Mail|PDF|Pdf", call.receiver.source
        )
        yield from (each for each in found if is_sure or each.name != HOLE)


def _held(text: Expression) -> Iterator[Rendering]:
    """A library reads a property such as `$view`."""
    class_ = calls.class_around(text) or text.owner
    return (_VIEWS.mentioned(class_.node, text.line, name, text.file.path) for name in text.texts())


def _component(class_: Defined) -> Iterator[Finding]:
    """Its tag is its path below the folder of components."""
    kind = "livewire" if any("Livewire" in base for base in class_.library_bases()) else "component"
    path = re.split("/(?:View/Components|Livewire)/", class_.file.path)[-1].removesuffix(".php")
    name = underscore(path).replace("_", "-").replace("/", ".")
    renders = calls.methods_of(class_, "render")
    for each in (class_, *renders, *calls.methods_of(class_, "mount")):
        yield Provided(class_.node, class_.line, f"{kind} {name}", each.node)
    if not renders:
        yield _VIEWS.of(class_.node, class_.line, f"livewire.{name}", class_.file.path, optional=True)


def _registers(call: Expression) -> Iterator[Finding]:
    """`Blade::component` takes a tag and a class or a view, in either order."""
    given = call.positional()
    classes = [class_ for each in given for class_ in calls.classes_in(each)]
    kind = "livewire" if call.receiver and call.receiver.name == "Livewire" else "component"
    for name in filter(None, (each.constant() for each in given)):
        for target in (each for own in classes for each in (own, *calls.methods_of(own, "render"))):
            yield Provided(*call.place, f"{kind} {name}", target.node)
        yield _VIEWS.mentioned(*call.place, name, call.file.path)


DESCRIPTION = Description(
    (
        Files("*.blade.php **/resources/views/**/*.php", Template("", _read, _COMPONENTS)),
        Calls(_DIRECTIVES, _directive, files="*.blade.php", mentions="@inc @ext @each @component"),
        Calls("view markdown loadView layout", _renders, mentions="view( View( ->markdown( ->layout("),
        Calls("text", _renders, mentions="Mailable MailMessage"),
        Calls("make first exists renderEach", _renders, receiver=_FACTORY, mentions="View:: view() iew->"),
        Calls("send queue", _renders, receiver=r"\bMail$", mentions="Mail::send Mail::queue"),
        Calls("Content", lambda call: _named(call, "0 view html text markdown"), mentions="Mailables"),
        Calls("Layout", _renders, mentions="Livewire"),
        Calls(
            "component include aliasComponent",
            _registers,
            receiver="(Blade|Livewire)$",
            mentions="Blade:: Livewire::",
        ),
        Strings(rb"""(?<=\$view = ['"])\w""", _held, mentions="$view"),
        Classes("Illuminate.View.Component Livewire.Component", _component),
    ),
    imports="Illuminate",
    files=calls.TELL_TALES,
)
